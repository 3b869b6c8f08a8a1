"""Scoring and searching subsets."""

import os
import subprocess

import numpy as np
from measure import SCRATCH, benchmark, fresh_process, peer, timed, versus, weka

import toppriv_widgets as tp
from toppriv_widgets.engine.select.pareto import hypervolume


def plain(name: str, **choices: object) -> tp.Study:
    return tp.demo(name, sensitive=None, **choices)


@benchmark
def cross_validation() -> None:
    ours = timed(lambda study: study.results().scorer.get().task[0].scores(range(1, 256)), lambda: plain("pima"), 15)
    theirs = weka("all", plain("pima").table, "warm=1", "reps=2")
    versus("C4.5, all 255 Pima subsets, evaluator", ours, "Weka", theirs)
    versus(
        "the same through study.frontier()",
        timed(lambda study: study.frontier(), lambda: plain("pima")),
        "Weka",
        theirs,
    )
    ours = timed(lambda study: study.evaluate(list(study.roles)[:-1]), lambda: plain("adult"))
    versus("C4.5, 10 folds of Adult", ours, "Weka", weka("cv", plain("adult").table, "warm=1"))


@benchmark
def adult_candidates() -> None:
    """Weka gets only the subsets that the method needs, not those that we score ahead and discard."""
    study = tp.demo("adult")
    ranks, found = study.leave_one_out(), list(study.candidates()["subset"])
    needed = {found[0], *(tuple(name for name in found[0] if name != left_out) for left_out in found[0])}
    attacked, tested = needed | set(found), set(needed)
    for order in ("perf_rank", "priv_rank"):
        subset = found[0]
        for dropped in ranks.sort_values(order, ascending=False)["column"]:
            tested.add(trial := tuple(name for name in subset if name != dropped))
            subset = trial if trial in found else subset
    theirs = sum(
        weka("cv", study.table, f"target={target}", "subsets=" + ";".join(map(",".join, subsets)))
        for target, subsets in ((study.target, tested - {()}), (study.sensitive[0], attacked))
    )
    ours = timed(lambda study: study.candidates(), lambda: tp.demo("adult"), 2)
    versus(f"Adult's candidates, {len(tested) + len(attacked)} cross-validations", ours, "Weka", theirs)
    print(f"  peak memory: {fresh_process('import toppriv_widgets as tp; tp.demo().candidates()')[1]:.0f} MB")


@benchmark
def wrappers() -> None:
    for name, classifier, theirs in (("german", "c45", "J48"), ("adult", "nb", "NB")):
        table = plain(name).table
        ours = timed(lambda _, c=classifier, t=table: tp.WrapperSelector(c).fit(t.iloc[:, :-1], t.iloc[:, -1]))
        versus(f"wrapper, {name}, {classifier}", ours, "Weka", weka("wrapper", table, f"clf={theirs}", "warm=1"))


@benchmark
def relieff() -> None:
    table = plain("german").table
    table.apply(lambda values: values.cat.codes if values.dtype == "category" else values).to_csv(
        SCRATCH / "codes.csv", index=False
    )
    ours = timed(lambda _: tp.FilterSelector("relieff").fit(table.iloc[:, :-1], table.iloc[:, -1]), runs=9)
    versus("ReliefF, German", ours, "fast-select", peer("run_fast_select.py", SCRATCH / "codes.csv"))


@benchmark
def exact_frontiers() -> None:
    for name, choices in (
        ("pima", {}),
        ("adult", {"classifier": "nb"}),
        ("adult", {"classifier": "nb", "sensitive": "income"}),
    ):
        cpu, wall = timed(lambda study: study.frontier(600), lambda n=name, c=choices: tp.demo(n, **c), 3)
        print(f"  {name} {choices}: {cpu:.2f} s CPU ({wall:.2f} wall)")


@benchmark
def slow_hypervolume() -> None:
    """The corner is guessing's accuracy, the frontier's highest PBI or 0, and one more than all the columns."""
    study = tp.demo("adult")
    quick = study.frontier(60)
    cpu, _ = timed(lambda _: study.frontier(3600), runs=1)
    exact = study.frontier(0)
    points = [frame[["perf", "pbi", "num"]].to_numpy() for frame in (quick, exact, study.candidates())]
    worst = np.array([study.results().scorer.get().task[0].guessing, max(points[1][:, 1].max(), 0), 14])
    shares = [hypervolume(some, worst) / hypervolume(points[1], worst) for some in points]
    common = len(set(quick["subset"]) & set(exact["subset"]))
    print(f"  in 60 s: {shares[0]:.3%} of the volume, {common} of {len(exact)} points, {quick.attrs['tried']} subsets")
    print(f"  the candidates: {shares[2]:.1%}. The rest took {cpu:.0f} s CPU; exact: {exact.attrs['exact']}")


@benchmark
def starting() -> None:
    clock = (
        "import time; began = time.perf_counter(); import toppriv_widgets as tp; {}; "
        "print(round(time.perf_counter() - began, 3))"
    )
    print(f"  import: {fresh_process(clock.format('pass'))[0]} s")
    empty_cache = os.environ | {"NUMBA_CACHE_DIR": str(SCRATCH / "numba")}
    for run in ("the first run ever", "a new process after that"):
        seconds, _ = fresh_process(
            clock.format("tp.demo('pima').candidates()"), env=empty_cache, stderr=subprocess.DEVNULL
        )
        print(f"  Pima's candidates, {run}: {seconds} s")
