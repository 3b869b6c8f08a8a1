"""Finding the subsets, methods and settings that meet the user's limits.

A third of the rows is set aside first. The subsets are found, and the plans put in order, on the
other two thirds alone. Every release here is a trial: none spends budget, and none can be saved.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..progress import current
from ..release.job import Job, Method
from ..release.methods import METHODS
from ..release.release import Release
from ..select.candidates import candidates
from ..select.ranking import allowed, rank_subsets
from ..select.request import Request, Subset
from ..select.scorer import Scorer
from .holdout import Learning, Trial, hold_out

_LEANINGS = ((1, 1, 1), (8, 1, 1), (1, 8, 1), (1, 1, 8))
_NEAREST = 5


def _subsets(scorer: Scorer, request: Request, alpha: float | None) -> list[Subset]:
    found = candidates(scorer, request)
    found = found[allowed(found, alpha)] if allowed(found, alpha).any() else found.nsmallest(1, "pbi")
    return list(dict.fromkeys(rank_subsets(found, weights)["subset"][0] for weights in _LEANINGS))


def _options(job: Job, subsets: Sequence[Subset], now: Method, max_risk: float) -> Iterator[tuple[Subset, Method]]:
    """Methods without a guarantee are not proposed. The study's own l or t is kept."""
    least = max(math.ceil(1 / max_risk - 1e-9), 2)
    for kind in METHODS.values():
        method = now if type(now) is kind else kind()
        if kind.private:
            yield from ((job.task.features, replace(method, **{kind.dial: value})) for value in (0.25, 1.0))
        elif kind.dial == "k":
            most = max(job.rows * 4 // 9 - 1, 1)  # the rows that the plans are ordered on
            ks = dict.fromkeys(min(k, most) for k in (least, 2 * least, 5 * least))
            yield from ((subset, replace(method, **{kind.dial: k})) for subset in subsets for k in ks)


def _risk(release: Release, rows: int) -> float:
    """A private release can raise the chance of picking out one person from 1/n by a factor of e^ε at most."""
    if release.guarantee.epsilon is not None:
        return min(math.exp(release.guarantee.epsilon) / rows, 1.0)
    return 1 / (release.guarantee.k or 1) if release.job.quasi else 1 / rows


def plan(
    job: Job,
    scorer: Scorer,
    request: Request,
    learning: Learning,
    now: Method,
    alpha: float | None,
    min_accuracy: float,
    max_risk: float,
    known: Subset,
) -> pd.DataFrame:
    """Every column in ``known`` is blurred, so that a plan's risk holds against the audit's attacker too."""
    job = replace(job, task=replace(job.task, roles={**job.task.roles, **dict.fromkeys(known, "quasi")}))
    monitor, rows = current(), hold_out(job, learning.seed).train
    with monitor.part("Searching subsets on two thirds of the rows", 0, 0.3):
        options = list(_options(job, _subsets(scorer.on_rows(rows), request, alpha), now, max_risk))
    inner = replace(job, task=replace(job.task, table=job.task.table.take(rows)))
    lines, tried = [], set()
    for done, (subset, method) in enumerate(options):
        if not method.private and not set(subset) & set(job.task.quasi) and subset in tried:
            continue  # with nothing to blur, every setting gives the same release
        tried.add(subset)
        try:
            with monitor.part(
                "Trying methods and settings", 0.3 + 0.7 * done / len(options), 0.3 + 0.7 * (done + 1) / len(options)
            ):
                merit = Trial(method, replace(inner, attributes=subset), learning).accuracy().score
                trial = Trial(method, replace(job, attributes=subset), learning)
                outcome, release = trial.accuracy(), trial.release
        except InputError:
            continue
        blurred = () if release.synthetic else release.job.quasi
        lines.append(
            (subset, method, outcome.score, outcome.low, outcome.high, _risk(release, job.rows), blurred, merit)
        )
    if not lines:
        raise InputError("No method can be tried on so few rows with these settings. Load more rows, or relax l and t.")

    plans = pd.DataFrame(lines, columns=["subset", "method", "perf", "low", "high", "risk", "blurred", "merit"])
    short, over = (min_accuracy - plans["perf"]).clip(lower=0), (plans["risk"] - max_risk - 1e-12).clip(lower=0)
    plans["meets"] = (short == 0) & (over == 0)
    plans["binding"] = np.array(["", "accuracy", "risk", "accuracy and risk"])[(short > 0) + 2 * (over > 0)]
    order = np.lexsort((plans["risk"], -plans["merit"].round(3), short + over))
    plans = plans.iloc[order].drop(columns="merit").reset_index(drop=True)
    return plans[plans["meets"]] if plans["meets"].any() else plans.head(_NEAREST)
