import numpy as np
import pandas as pd
import pytest
from pycanon import anonymity
from worked_example import TABLE_2

from toppriv_widgets.engine import guarantees as checks
from toppriv_widgets.engine.guarantees import Promise


@pytest.mark.parametrize("seed", range(10))
def test_measures_equal_pycanons(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"a": random.integers(0, 3, 90), "b": random.integers(0, 3, 90), "number": random.integers(0, 12, 90)}
    )
    frame["label"] = random.choice(list("pqr"), 90).astype(object)
    frame = frame.astype({"label": object})
    quasi, groups = ["a", "b"], checks.groups_of(frame, ["a", "b"])
    assert checks.group_sizes(groups).min() == anonymity.k_anonymity(frame, quasi)
    assert checks.highest_confidence(groups, frame["label"]) == pytest.approx(
        anonymity.alpha_k_anonymity(frame, quasi, ["label"])[0]
    )
    for name in ("label", "number"):
        assert checks.distinct_l(groups, frame[name]) == anonymity.l_diversity(frame, quasi, [name])
        assert checks.t_distance(groups, frame[name]) == pytest.approx(anonymity.t_closeness(frame, quasi, [name]))


def test_entropy_l():
    groups = np.array([0, 0, 0, 0, 1, 1, 1])
    assert checks.entropy_l(groups, pd.Series(list("aaababc"))) == pytest.approx(4 / 3**0.75)


def test_missing_is_a_value_of_a_quasi_identifier():
    frame = pd.DataFrame({"a": ["x", "x", None], "b": [1, 1, 1]})
    assert Promise(("a", "b"), 2).measure(frame).k == 1


@pytest.mark.parametrize("secrets", [[None, None], ["flu", None]])
@pytest.mark.parametrize("entropy", [False, True])
def test_missing_is_no_sensitive_value(secrets, entropy):
    frame = pd.DataFrame({"q": list("aabb"), "s": ["flu", "gout", *secrets]})
    promise = Promise(("q",), 2, ("s",), l=2, entropy=entropy)
    assert promise.broken(promise.measure(frame)) == ["l"]


def test_lkc_checks_every_pair_of_columns():
    frame = pd.DataFrame({"a": [0] * 6, "b": [0, 0, 0, 1, 1, 1], "c": [0, 0, 1, 1, 1, 0]})
    assert Promise(("a", "b", "c"), 3, L=1).measure(frame).k == 3
    assert Promise(("a", "b", "c"), 3, L=2).measure(frame).k == 1


def test_khokhars_table_2_breaks_its_own_confidence():
    promise = Promise(("Age", "Gender", "Occupation"), 2, ("Disease",), L=2, C=0.5, listed={"Disease": ["HIV"]})
    achieved = promise.measure(TABLE_2)
    assert (promise.broken(achieved), achieved.confidence) == (["C"], 1.0)
    sizes = checks.group_sizes(checks.groups_of(TABLE_2, promise.quasi))
    assert (sizes**2).sum() / 17**2 == pytest.approx(0.217993, abs=1e-6)
