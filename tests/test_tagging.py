import numpy as np
import pandas as pd
import pytest
from reference import SMALL, dataset, shared

import toppriv_widgets as tp
from toppriv_widgets.engine.table import exposure
from toppriv_widgets.engine.table.safe_harbor import safe_harbor

RANDOM = np.random.default_rng(0)
N = 300


def role_of(values, name="col7"):
    return tp.Study(pd.DataFrame({name: values})).roles[name]


def test_identifiers_are_caught_by_their_values(clinic):
    cases = [
        *(clinic.table[name] for name in ("mrn", "name", "email")),
        [f"+44 20 7946 {n:04}" for n in range(N)],
        [f"(555) 010-{n:04}" for n in range(N)],
        [f"123-45-{n:04}" for n in range(N)],
        [f"10.0.{n % 7}.{n % 200}" for n in range(N)],
        [RANDOM.bytes(16).hex() for _ in range(N)],
        [f"Seen today with pain in the knee, day {n}" for n in range(N)],
        np.arange(N),
        RANDOM.permutation(N) + 5000,
        RANDOM.integers(10**8, 10**9, N),
        RANDOM.choice([f"P{n:06}" for n in range(100)], N),
    ]
    assert [role_of(values) for values in cases] == ["identifier"] * len(cases)


def test_measurements_with_many_values_are_not():
    cases = [
        RANDOM.normal(size=N),
        RANDOM.lognormal(11, 0.5, N).astype(int),
        np.sort(RANDOM.normal(size=N)),
        pd.date_range("2020", periods=N),
    ]
    assert [role_of(values) for values in cases] == ["quasi"] * len(cases)
    assert role_of(RANDOM.choice(["yes", "no"], N), "own_telephone") == "quasi"


@pytest.mark.parametrize("name", [*SMALL, "adult"])
def test_no_public_table_has_an_identifier(name):
    assert tp.Study(dataset(name)).identifiers == ()


def test_diabetes130_from_file_to_export():
    study = tp.Study(shared("data/diabetes130.csv.gz"), target="readmitted", classifier="nb")
    assert study.identifiers == ("encounter_id", "patient_nbr")
    assert study.typed["diag_1"].kind == "category"
    path = study.release(attributes=[*study.selected, "diag_1", "medical_specialty"]).save("out")
    assert len(pd.read_csv(path)) == 101_766
    assert path.stat().st_size < 60e6


def test_untagged_columns_and_nothing_guessed(clinic):
    study = tp.Study(clinic.table, quasi_identifiers=["age"])
    assert (study.target, study.sensitive, study.roles["bmi"], study.roles["email"]) == (
        None,
        (),
        "other",
        "identifier",
    )
    assert clinic.roles["bmi"] == "quasi"


def test_uniqueness_equals_pandas(clinic):
    for names in (["sex"], ["age", "sex"], ["age", "postcode", "smoker", "allergy", "city"]):
        found = exposure.uniqueness([clinic.typed[name] for name in names])
        assert found.share == pytest.approx(1 - clinic.table.duplicated(names, keep=False).mean())
        assert found.steps[0][0] == names[0]


def test_safe_harbor(clinic):
    items = safe_harbor(clinic.typed)
    assert len(items) == 18 and clinic.table["age"].max() > 89
    assert [names for names in items.values() if names] == [
        ["name"],
        ["postcode", "city"],
        ["admitted", "age"],
        ["email"],
        ["mrn"],
    ]


def test_a_column_that_gives_the_answer_away(clinic):
    table = clinic.table.assign(
        drug=clinic.table["diagnosis"].str[::-1], cost=(clinic.table["readmitted"] == "yes") * 900 + RANDOM.random(160)
    )
    found = tp.Study(table, target="readmitted", sensitive="diagnosis").results().giveaways.get()
    assert [(one.column, one.reveals) for one in found] == [("drug", "diagnosis"), ("cost", "readmitted")]


def test_bins(pima):
    def counts(study, name):
        return list(study.results().task.get().classes[name].counts[:-1])

    assert counts(pima, "preg") == [599, 169]
    pima.bins = {"preg": [1, 4]}
    assert counts(pima, "preg") == list(pd.cut(pima.table["preg"], [0, 1, 4, 99], right=False).value_counts(sort=False))
    assert all(170 < count < 215 for count in counts(tp.demo("pima", target="mass", sensitive=None), "mass"))


def test_grouping_a_categorical_target(clinic):
    clinic.bins = {"diagnosis": {"chronic": ["diabetes", "hypertension"]}}
    assert list(clinic.results().task.get().classes["diagnosis"].levels) == ["asthma", "chronic", "migraine"]


@pytest.mark.parametrize(
    "rows",
    ["age >= 40 and sex == 'female'", "(40 <= `age`) & (sex in ['female'])", "not (age < 40 or sex != 'female')",
     lambda table: (table["age"] >= 40) & (table["sex"] == "female"), {"sex": "female", "age": list(range(40, 99))}],
)  # fmt: skip
def test_row_filters(clinic, rows):
    kept = clinic.table.query("age >= 40 and sex == 'female'")
    clinic.rows = rows
    expected = tp.Study(kept, target="readmitted", sensitive="diagnosis", identifiers=clinic.identifiers)
    assert clinic.evaluate(["glucose"]).fold_perf == expected.evaluate(["glucose"]).fold_perf
    assert len(clinic.release(attributes=["age"]).data) == len(kept)


@pytest.mark.parametrize(
    "rows",
    ["__import__('os').system('true')", "age.mean() > 1", "age >", "agee > 3", "sex == 'Q'", "age > 200", [True]],
)
def test_bad_row_filters(clinic, rows):
    with pytest.raises(tp.InputError):
        clinic.rows = rows
    assert clinic.rows is None


def test_a_series_filter_follows_its_index(clinic):
    table = clinic.table.set_index("mrn")
    study = tp.Study(table, target="readmitted", rows=(table["age"] > 50).sort_values())
    assert study.results().table.get()["age"].numbers.min() > 50
