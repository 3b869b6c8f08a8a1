import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from reference import random_table, shared

import toppriv_widgets as tp
from toppriv_widgets.engine.release.export import formats

RECIPIENT = """
import sys
sys.modules["toppriv_widgets"] = None
sys.path.insert(0, "out")
import pandas as pd, recode
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

recoding = recode.load()
data, new = recode.read(recoding), pd.read_csv("new.csv")
model = make_pipeline(StandardScaler(), LogisticRegression()).fit(recode.features(data, recoding), data["income"])
labels = recode.transform(new.drop(columns="income"), recoding)
labels.to_csv("labels.csv", index=False)
print((model.predict(recode.features(labels, recoding)) == new["income"]).mean())
"""


@pytest.mark.parametrize("method", [tp.Mondrian(k=20), tp.TopDown(k=20)], ids=repr)
def test_a_recipient_without_our_package(method):
    table = tp.demo("adult").table
    new = table[9000:11000].astype({"occupation": str, "age": float})
    new.iloc[:5, new.columns.get_indexer(["occupation", "age"])] = ["Astronaut", 140]
    new.iloc[5:9, new.columns.get_indexer(["occupation", "age", "capital_gain"])] = None
    new.to_csv("new.csv", index=False)
    study = tp.Study(table[:9000], target="income", quasi_identifiers=["age", "occupation", "relationship"])
    release = study.release(method, ["age", "occupation", "relationship", "education", "capital_gain"])
    release.save("out")
    assert float(subprocess.check_output([sys.executable, "-c", RECIPIENT])) > 0.8
    labels = pd.read_csv("labels.csv")
    assert set(labels["occupation"]) <= set(release.data["occupation"])
    assert list(labels["age"]) == list(release.transform(new)["age"])


@pytest.mark.parametrize("format", formats.WRITERS)
def test_each_format_reads_back(format):
    study = tp.Study(random_table(5, 80), target="y", quasi_identifiers=["whole", "many"])
    release = study.release(tp.Mondrian(k=4), ["whole", "real", "day", "few", "many"])
    path = release.save("out", format)
    assert {file.name for file in Path("out").iterdir()} >= {
        f"data.{format}",
        "dictionary.csv",
        "recoding.json",
        "recode.py",
    }
    pd.testing.assert_frame_equal(tp.read_table(path).astype(object), release.data.astype(object))


def test_labels_stay_text_in_a_spreadsheet():
    awkward = ["=1+1", "3-4", "+49", "@SUM(A1)", "-x", "1/2", "MARCH1", "007", "1E5", "\t=2", "12:30"]
    table = pd.DataFrame({name: pd.Categorical(awkward * 4) for name in ("=blurred", "kept", "target")})
    release = tp.Study(table, target="target", quasi_identifiers=["=blurred"]).release(
        tp.Mondrian(k=2), ["=blurred", "kept"]
    )
    with release.save("csv").open(newline="") as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert cells == {f"{{{text}}}" for text in [*awkward, "=blurred"]} | {"kept", "target"}
    sheet = openpyxl.load_workbook(release.save("sheet", "xlsx")).active
    assert {cell.data_type for row in sheet for cell in row} == {"s"}


def test_the_awkward_file_survives():
    study = tp.Study(shared("files/differs-awkward-text.csv"), target="readmitted")
    columns = [*list(study.roles)[7:9], "allergy"]
    release = study.release(tp.Mondrian(k=2), columns)
    assert '{"<b>a | b</b>" | =1+1}' in set(release.data["allergy"]) or "{=1+1}" in set(release.data["allergy"])
    assert list(pd.read_csv(release.save("out")))[:2] == columns[:2]


def test_nothing_is_overwritten_silently(pima):
    release = pima.release()
    Path("out").mkdir()
    Path("out/mine.txt").write_text("mine")
    release.save("out")
    with pytest.raises(tp.InputError, match="overwrite=True"):
        release.save("out", "parquet")
    release.save("out", "parquet", overwrite=True)
    assert [path.name for path in Path("out").glob("data.*")] == ["data.parquet"]
    assert Path("out/mine.txt").read_text() == "mine"


def test_a_failed_write_leaves_what_was_there(pima, monkeypatch):
    def full_disk(frame, path):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    before = pima.release().save("old").read_bytes()
    monkeypatch.setitem(formats.WRITERS, "csv", full_disk)
    for folder in ("old", "new"):
        with pytest.raises(tp.InputError, match="No space left"):
            pima.release().save(folder, overwrite=True)
    assert [path.name for path in Path().iterdir()] == ["old"]
    assert Path("old/data.csv").read_bytes() == before and not list(Path("old").glob(".*"))


def test_changing_the_frame_does_not_change_the_file(pima):
    release = pima.release(attributes=["age"])
    data = release.data
    data["age"] = pima.table["age"]
    assert pd.read_csv(release.save("out"))["age"].value_counts().min() >= 10


@pytest.mark.parametrize("method", [tp.Mondrian(k=5), tp.TopDown(k=5)], ids=repr)
@pytest.mark.parametrize("with_hierarchy", [False, True])
def test_the_side_files_name_nothing_that_the_data_does_not(method, with_hierarchy):
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {"code": random.choice([f"A{n:03}" for n in range(90)], 900), "town": random.choice(list("xyz"), 900)}
    )
    table = table.assign(y=random.choice(list("ab"), 900), secret="hidden", email="who@example.org", age=30)
    table.loc[0, ["code", "town", "secret"]] = "A0455PLANT", "TOWNPLANT", "SECRETPLANT"
    table.loc[1, ["town", "age"]] = "FILTERPLANT", 10
    study = tp.Study(table, target="y", sensitive="secret", rows="age > 17")
    if with_hierarchy:
        towns = [["x", "west"], ["y", "west"], ["z", "east"], ["TOWNPLANT", "east"]]
        study.hierarchies = {"code": study.hierarchy("code"), "town": towns}
    data = study.release(method, ["code", "town"]).save("out").read_text()
    for path in Path("out").iterdir():
        for planted in ("A0455PLANT", "TOWNPLANT", "SECRETPLANT", "FILTERPLANT", "who@"):
            assert planted not in path.read_text() or (planted == "TOWNPLANT" and planted in data), (path, planted)
    assert json.loads(Path("out/recoding.json").read_text())["version"] == 1
