"""Wrapper selection (Kohavi and John, "Wrappers for Feature Subset Selection"), with Weka's defaults."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..errors import check_option
from ..learn.evaluator import Evaluator
from ..progress import current
from .request import Request
from .scorer import Scorer

DIRECTIONS = ("forward", "backward", "bidirectional")
SEARCHES = ("best_first", "greedy")
FOLDS = 5
_REPEATS = 5
_STEADY = 0.01  # repeats stop once the errors' deviation is this share of their mean
_PATIENCE = 5  # also the number of subsets kept open


class Wrapped(NamedTuple):
    mask: int
    merit: float
    merits: dict[int, float]  # of every subset tried, in order


def _merits(evaluator: Evaluator, masks: Sequence[int]) -> np.ndarray:
    errors, going = np.zeros((len(masks), _REPEATS)), np.arange(len(masks))
    merits = np.empty(len(masks))
    for repeat in range(_REPEATS):
        errors[going, repeat] = 1 - evaluator.scores([masks[at] for at in going.tolist()], FOLDS, repeat)[:, 0]
        if repeat:
            so_far = errors[going, : repeat + 1]
            mean = so_far.mean(axis=1)
            merits[going] = 1 - mean
            going = going[so_far.std(axis=1) > _STEADY * mean]
    return merits.round(12)


def wrapper(scorer: Scorer, request: Request, direction: str = "forward", search: str = "best_first") -> Wrapped:
    check_option("direction", direction, DIRECTIONS)
    check_option("search", search, SEARCHES)
    bits = [scorer.mask([name]) for name in scorer.names if name not in request.required]
    backward, patience = direction == "backward", _PATIENCE if search == "best_first" else 1
    scorer.warn_if_long(len(bits) * (len(bits) if backward else 10) / 2)
    merits: dict[int, float] = {}

    def score(masks: list[int]) -> None:
        if new := [mask for mask in masks if mask not in merits]:
            merits.update(zip(new, np.min([_merits(task, new) for task in scorer.task], axis=0).tolist(), strict=True))

    best = scorer.everything if backward else scorer.mask(request.required)
    score([best])
    waiting, stale = [best], 0
    while waiting and stale < patience:
        current().stage(f"Wrapper search: {len(merits):,} subsets tried", 0, 0)
        centre = waiting.pop(0)
        larger = [] if backward else [centre | bit for bit in bits if not centre & bit]
        smaller = [] if direction == "forward" else [centre ^ bit for bit in bits if centre & bit]
        score(larger + smaller)
        stale += 1
        for mask in larger + smaller:
            gain = merits[mask] - merits[best]
            if gain > 1e-5 if mask > centre else gain > 0 or (gain == 0 and mask.bit_count() < best.bit_count()):
                best, stale = mask, 0
        waiting = sorted(waiting + larger + smaller, key=lambda mask: -merits[mask])[:patience]
    return Wrapped(best, merits[best], merits)
