"""The one place where subsets are cross-validated. It works in batches and remembers the answers."""

import threading
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from ..errors import InputError
from ..parallel import run_all
from ..progress import current
from ..table.column import Column
from . import metrics
from .classifiers import learner_for
from .folds import partitions
from .learner import Fold, Guesses
from .problem import Matrix, Problem

T = TypeVar("T")

_KEPT = 300_000  # subsets per evaluator, at about 250 bytes each
_BATCH_CELLS = 2**25  # held-out guesses in memory at once, per thread


def as_booleans(masks: Sequence[int], columns: int) -> np.ndarray:
    """Subsets travel as integers with one bit per column."""
    size = -(-columns // 8)
    packed = np.frombuffer(b"".join(mask.to_bytes(size, "little") for mask in masks), np.uint8)
    return np.unpackbits(packed.reshape(len(masks), size), axis=1, count=columns, bitorder="little").view(bool)


class Evaluator:
    """Scores subsets of a matrix's columns by how well one classifier predicts one column from them.

    Rows whose class is missing can be neither learnt from nor scored, and are left out.
    """

    def __init__(self, matrix: Matrix, classes: Column, classifier: Any, metric: str, folds: int, seed: int) -> None:
        self.classes, self.classifier, self.counts = classes, classifier, classes.counts[:-1]
        self.known = classes.codes < classes.size
        if self.counts.sum() < folds:
            raise InputError(
                f"Only {self.counts.sum()} rows have a value of “{classes.name}”, fewer than the {folds} folds. "
                "Lower folds, or load more rows."
            )
        self.metric = metrics.resolve(metric, self.counts)
        self.guessing = metrics.by_guessing(self.metric, self.counts)
        if classes.missing:
            matrix = Matrix(np.compress(self.known, matrix.codes, axis=1), matrix.numeric, matrix.sizes, matrix.values)
        labels = classes.codes[self.known].astype(np.uint32)
        self.problem = Problem(matrix, labels, classes.size, self.metric == "balanced_accuracy")
        self.learner = learner_for(classifier, self.problem)
        self._seed = seed
        self._folds = folds
        self._partitions: dict[tuple[int, int], list[Fold]] = {}
        self._scores: dict[tuple[int, int], dict[int, bytes]] = {}
        self._lock = threading.Lock()

    def partition(self, folds: int | None = None, repeat: int = 0) -> list[Fold]:
        count = folds or self._folds
        with self._lock:
            if (count, repeat) not in self._partitions:
                made = islice(partitions(self.problem.labels, count, self._seed), 2 * repeat + 1)
                for number, partition in enumerate(made):
                    self._partitions.setdefault((count, number), partition)
            return self._partitions[count, repeat]

    def scores(self, masks: Sequence[int], folds: int | None = None, repeat: int = 0) -> np.ndarray:
        """A line per subset: its score over all rows, then its score in each fold."""
        partition = self.partition(folds, repeat)
        with self._lock:
            kept = self._scores.setdefault((len(partition), repeat), {})
            lines = {mask: kept.get(mask) for mask in masks}
        new = [mask for mask, line in lines.items() if line is None]
        size = self._batch_size(partition)
        for start in range(0, len(new), size):
            batch = new[start : start + size]
            scored = dict(zip(batch, map(bytes, self._score(batch, partition)), strict=True))
            lines.update(scored)
            with self._lock:
                kept.update(scored)
                for oldest in list(islice(kept, max(len(kept) - _KEPT, 0))):
                    del kept[oldest]
            current().advance((start + len(batch)) / len(new))
        return np.frombuffer(b"".join(lines[mask] or b"" for mask in masks)).reshape(len(masks), len(partition) + 1)

    def predictions(self, mask: int) -> np.ndarray:
        """Each row's held-out class, or -1 where its class is missing."""
        partition, labels = self.partition(), np.empty(len(self.problem.labels), np.int64)
        for fold, guesses in zip(
            partition, self._each_fold([mask], partition, lambda guesses, _: guesses), strict=True
        ):
            labels[fold.test] = guesses.labels[0]
        everyone = np.full(len(self.known), -1)
        everyone[self.known] = labels
        return everyone

    def forecast(self, masks: Sequence[int]) -> float:
        """A rough guess at the processor time for these subsets."""
        partition = self.partition()
        return len(partition) * self.learner.forecast(as_booleans(masks, len(self.problem.matrix.sizes)), partition[0])

    def _batch_size(self, partition: list[Fold]) -> int:
        cells = len(partition[0].test) * (8 * self.problem.classes if self.metric == "auc" else 1)
        return max(1, min(self.learner.batch, _BATCH_CELLS // cells))

    def _score(self, masks: list[int], partition: list[Fold]) -> np.ndarray:
        def tally(guesses: Guesses, fold: Fold) -> tuple[np.ndarray, np.ndarray]:
            return metrics.tally(self.metric, guesses, self.problem.labels[fold.test], self.problem.classes)

        parts, wholes = (np.stack(side, axis=1) for side in zip(*self._each_fold(masks, partition, tally), strict=True))
        pooled = metrics.score(self.metric, parts.sum(axis=1), wholes.sum(axis=1))
        return np.column_stack([pooled, metrics.score(self.metric, parts, wholes)])

    def _each_fold(self, masks: list[int], partition: list[Fold], digest: Callable[[Guesses, Fold], T]) -> list[T]:
        subsets, stop = as_booleans(masks, len(self.problem.matrix.sizes)), current().stop
        seconds = self.learner.seconds(subsets, partition[0]) * len(partition)
        return run_all(lambda fold: digest(self.guess(subsets, fold, stop), fold), partition, seconds)

    def guess(self, subsets: np.ndarray, fold: Fold, stop: np.ndarray) -> Guesses:
        """The learner's guesses, or the commonest class where there is nothing to learn."""
        chances, labels = self.metric == "auc", self.problem.labels
        varied = np.count_nonzero(self.counts > len(fold.test)) > 1 or len(np.unique(labels[fold.train])) > 1
        able = subsets.any(axis=1) & varied
        if able.all():
            return self.learner.guess(subsets, fold, chances, stop)
        guesses = Guesses.blank(len(subsets), len(fold.test), self.problem.classes, chances)
        guesses.labels[:] = np.bincount(labels[fold.train], minlength=1).argmax()
        if able.any():
            learnt = self.learner.guess(subsets[able], fold, chances, stop)
            guesses.labels[able] = learnt.labels
            if chances:
                guesses.chances[able] = learnt.chances
        return guesses
