"""Nearest neighbours, with the rules of Weka's IBk."""

import numpy as np

from ..jit import kernel
from .distance import add_differences, cells, rescale
from .learner import Fold, Guesses, Learner
from .problem import Problem

_BLOCK = 1024


@kernel
def _vote(
    train: np.ndarray,
    test: np.ndarray,
    gaps: np.ndarray,
    gappy: np.ndarray,
    lows: np.ndarray,
    highs: np.ndarray,
    labels: np.ndarray,
    count: int,
    votes: np.ndarray,
    stop: np.ndarray,
) -> None:
    """Count, by class, the training rows that are no farther than the ``count`` nearest."""
    rows = train.shape[1]
    distances, nearest = np.empty(rows), np.empty(count)
    scaled, own = train.copy(), np.empty(len(test))
    for place in range(test.shape[1]):
        if stop[0]:
            return
        for column in range(len(test)):
            value = own[column] = test[column, place]
            if gaps[column] < 0:
                if place == 0 or value < lows[column] or value > highs[column]:  # a test row widens the range
                    lows[column], highs[column] = np.fmin(lows[column], value), np.fmax(highs[column], value)
                    rescale(scaled[column], train[column], lows[column], highs[column])
                rescale(own[column:], test[column, place : place + 1], lows[column], highs[column])
        for rank in range(count):
            nearest[rank] = np.inf
        for start in range(0, rows, _BLOCK):
            block = distances[start : start + _BLOCK]
            for at in range(len(block)):
                block[at] = 0.0
            for column in range(len(test)):
                others = scaled[column, start : start + _BLOCK]
                add_differences(block, others, own[column], gaps[column], gappy[column], True)
            for distance in block:
                if distance < nearest[count - 1]:
                    for rank in range(count):
                        nearest[rank], distance = min(nearest[rank], distance), max(nearest[rank], distance)
        limit = nearest[count - 1]
        for at in range(rows):
            if distances[at] <= limit:
                votes[place, labels[at]] += 1


class Neighbours(Learner):
    def __init__(self, problem: Problem, count: int = 3) -> None:
        """Three neighbours reproduce the thesis's baselines."""
        super().__init__(problem)
        self._count = count

    def seconds(self, subsets: np.ndarray, fold: Fold) -> float:
        return 3e-10 * len(fold.train) * len(fold.test) * float(subsets.sum() + 2 * len(subsets))

    def guess(self, subsets: np.ndarray, fold: Fold, chances: bool, stop: np.ndarray) -> Guesses:
        problem, matrix = self.problem, self.problem.matrix
        votes = np.zeros((len(subsets), len(fold.test), problem.classes))
        for subset, tally in zip(subsets, votes, strict=True):
            columns = np.flatnonzero(subset)
            train, test = cells(matrix, columns, fold.train), cells(matrix, columns, fold.test)
            lows, highs = (
                np.fmin.reduce(train, axis=1, initial=np.inf),
                np.fmax.reduce(train, axis=1, initial=-np.inf),
            )
            gaps = np.where(matrix.numeric[columns], -1.0, 1.0)
            _vote(
                train,
                test,
                gaps,
                matrix.gappy[columns],
                lows,
                highs,
                problem.labels[fold.train],
                self._count,
                tally,
                stop,
            )
        votes *= problem.class_weights(fold.train)
        return Guesses(
            votes.argmax(axis=2).astype(np.uint16),
            votes / np.maximum(votes.sum(axis=2, keepdims=True), 1e-12),
        )
