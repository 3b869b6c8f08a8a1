"""Stratified folds that equal Weka's for the same seed, so that published figures reproduce."""

from collections.abc import Iterator

import numpy as np

from ..jit import helper, kernel
from .learner import Fold

_MULTIPLIER = 0x5DEECE66D
_MASK = (1 << 48) - 1


@helper
def _shuffle(rows: np.ndarray, state: int) -> int:
    """Shuffle with Java's linear congruential generator, and return its new state."""
    for last in range(len(rows) - 1, 0, -1):
        bound = last + 1
        while True:
            state = (state * _MULTIPLIER + 11) & _MASK
            bits = state >> 17
            draw = (bound * bits) >> 31 if bound & last == 0 else bits % bound
            if bound & last == 0 or bits - draw + last < 1 << 31:
                break
        rows[last], rows[draw] = rows[draw], rows[last]
    return state


@kernel
def _deal(labels: np.ndarray, folds: int, state: int, order: np.ndarray) -> int:
    """Shuffle ``order`` and group it by class. Position p then belongs to fold p mod ``folds``."""
    state = _shuffle(order, state)
    free = 0
    while free < len(order):
        label = labels[order[free]]
        for at in range(free, len(order)):
            if labels[order[at]] == label:
                order[free], order[at] = order[at], order[free]
                free += 1
    # Weka shuffles each training set too. Order does not matter to our learners, but the
    # draws decide the folds of the next repeat.
    unused = np.empty(len(order), np.uint32)
    for fold in range(folds):
        state = _shuffle(unused[: len(order) - len(range(fold, len(order), folds))], state)
    return state


def partitions(labels: np.ndarray, folds: int, seed: int) -> Iterator[list[Fold]]:
    """The folds of a cross-validation, then those of each repeat."""
    state = (seed ^ _MULTIPLIER) & _MASK
    while True:
        order = np.arange(len(labels), dtype=np.uint32)
        state = _deal(labels, folds, state, order)
        fold_of = np.empty(len(labels), np.int32)
        fold_of[order] = np.arange(len(labels)) % folds
        yield [
            Fold(np.flatnonzero(fold_of != fold).astype(np.uint32), order[fold::folds].copy()) for fold in range(folds)
        ]
