"""Attacks on the private mechanisms. Passing is no proof, but each known mistake must fail.

Two tables differ by one canary row. For each event that a recipient can see, the loss is the log of
the ratio of its chances under the two, taken from Clopper-Pearson limits so that luck cannot fail it.
"""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

import toppriv_widgets as tp
from toppriv_widgets.engine.release.private import method, noise, public, synthesis, tree
from toppriv_widgets.engine.release.private.domains import Bounds

VALUES = np.linspace(10, 90, 200)
TABLE = pd.DataFrame({"one": VALUES, "two": VALUES, "kind": "plain", "y": np.where(VALUES > 50, "high", "low")})
DOMAINS = {"one": (0, 100), "two": (0, 100), "kind": ["plain", "odd"], "y": ["low", "high"]}
FAR, ASKEW, GAP, STRANGE = [999, 999, "plain"], [90, 10, "plain"], [np.nan, 30, "plain"], [30, 30, "Strange"]
FAR_ROW = tp.Study(pd.DataFrame([FAR], columns=TABLE.columns[:3])).typed


def events(release):
    data, regions = release.data, release.recoding.regions
    canary = release.recoding.apply({name: FAR_ROW[name] for name in release.attributes})
    in_cell = np.all([release.columns[name].codes == column.codes[0] for name, column in canary.items()], axis=0)
    bounds = [region.high or region.low or 0 for name in ("one", "two") for region in regions.get(name, ())]
    labels = " ".join(str(label) for name in release.attributes for label in data[name].unique()).lower()
    return {
        "the canary's cell has rows": (in_cell & (data["y"] == "low")).any(),
        "it has, beyond the last low row": (in_cell & (data["y"] == "low")).any() and max(bounds, default=0) > 50,
        "a bound is far out": max(bounds, default=0) > 100,
        "column two is split": "two" in data and data["two"].nunique() > 1,
        "missing cells show": "(missing)" in labels,
        "the strange label shows": "strange" in labels,
        "odd rows are made up": "odd" in labels,
    }


def loss(release_by, canary, runs, domains=DOMAINS, **choices):
    counts = []
    for table in (TABLE, pd.concat([TABLE, pd.DataFrame([[*canary, "low"]], columns=TABLE.columns)])):
        study = tp.Study(table, target="y", quasi_identifiers=[], population=None, domains=domains, **choices)
        job = study.results().job(("one", "two", "kind")).get()
        counts.append(pd.DataFrame([events(release_by.apply(job)) for _ in range(runs)]).sum().to_numpy())
    hits, tail = np.hstack([counts, runs - np.array(counts)]), 0.001 / 56
    lower = np.nan_to_num(beta.ppf(tail, hits, runs - hits + 1))
    upper = np.nan_to_num(beta.ppf(1 - tail, hits + 1, runs - hits), nan=1.0)
    return np.log(max((lower / upper[::-1]).max(), 1))


@pytest.mark.parametrize("canary", [FAR, ASKEW, GAP, STRANGE], ids=str)
def test_top_diff_passes(canary):
    assert loss(tp.TopDiff(1), canary, 250, required=["kind"]) <= 1


def test_diff_gen_passes():
    assert loss(tp.DiffGen(1, specialisations=2), FAR, 200) <= 1


def test_discovery_passes():
    domains = {name: domain for name, domain in DOMAINS.items() if name != "kind"}
    assert loss(tp.TopDiff(1, discover=True), STRANGE, 200, domains, required=["kind"]) <= 1


def test_the_printed_version_fails():
    assert loss(tp.PrintedTopDiff(1), FAR, 150) > 1


def unnoised_zeros(patch):
    honest = tree.Grower._leaf_counts
    patch.setattr(
        tree.Grower, "_leaf_counts", lambda self, rows, e: (honest(self, rows, e)[0] * (self._count(rows) > 0), 0)
    )


def greedy_splits(patch):
    patch.setattr(noise, "best", lambda scores, *_: (int(scores.argmax()), 0))


def bounds_from_the_rows(patch):
    on_grid = public.on_grid
    patch.setattr(public, "on_grid", lambda c, _: on_grid(c, public.grid("number", Bounds(*c.numbers[[0, -1]], False))))


def exact_histograms(patch):
    patch.setattr(
        synthesis,
        "_histogram",
        lambda c, cells, _: (
            np.bincount(cells, c.counts) * np.where(np.arange(cells.max() + 1) == cells.max(), 1e3, 1) + 1e-9,
            0,
        ),
    )


def lists_from_the_rows(patch):
    patch.setattr(noise, "common", lambda rows, *_: (sorted(rows), 0, 0))


@pytest.mark.parametrize(
    ("mutate", "canary"),
    [
        (unnoised_zeros, FAR),
        (greedy_splits, ASKEW),
        (bounds_from_the_rows, FAR),
        (exact_histograms, GAP),
        (lists_from_the_rows, STRANGE),
    ],
)
def test_each_mutant_fails(mutate, canary, monkeypatch):
    mutate(monkeypatch)
    discover = mutate is lists_from_the_rows
    domains = {name: domain for name, domain in DOMAINS.items() if name != "kind" or not discover}
    runs, required = 1300 if mutate is unnoised_zeros else 150, ["one" if mutate is bounds_from_the_rows else "kind"]
    assert loss(tp.TopDiff(1, discover=discover), canary, runs, domains, required=required) > 1


@pytest.mark.parametrize("epsilon", [0.05, 1, 8])
def test_every_path_is_within_the_budget(epsilon, monkeypatch):
    """Halved noise would pass the attack, so OpenDP's own accounts are added up too."""
    study, leaves = tp.demo("adult"), []
    honest = synthesis.synthesise
    monkeypatch.setattr(
        synthesis, "synthesise", lambda *given: leaves.append((given[2], honest(*given))) or leaves[-1][1]
    )
    study.release(tp.TopDiff(epsilon))
    ((found, drawn),) = leaves
    assert [leaf.spent for leaf in found] == pytest.approx([0.9 * epsilon] * len(found))
    assert 0.999 * epsilon < drawn.spent <= epsilon


def test_halved_noise_is_caught(monkeypatch):
    honest = noise._laplace
    monkeypatch.setattr(noise, "_laplace", lambda epsilon: honest(2 * epsilon))
    with pytest.raises(RuntimeError, match="more than its budget"):
        tp.demo("pima").release(tp.TopDiff(1))


def test_the_threshold_trap():
    """A label that one person has must show no more often than δ allows."""
    kept, _, delta = noise.common({str(number): 1 for number in range(6000)}, 1.0, 0.04)
    assert 0.03 < delta <= 0.04
    assert 0.02 < len(kept) / 6000 < 0.05
    assert method.DISCOVERY_DELTA <= 1e-6
