"""The private partition tree.

Why it is ε-differentially private: an added row changes one count of each vector by 1, and raises
each split's score by 0 to 100. The depth, the weights and the stopping read only noisy counts. The
nodes of a level share no rows, so a row pays only along its own path, which `Leaf.spent` adds up.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...table.column import Column
from . import noise

ROOT, SPLITS, INNER, HISTOGRAMS = 0.03, 0.6, 0.12, 0.1  # shares of ε; the leaves get the rest
FULL = 100  # the most that one row adds to a score
_DEEPEST = 10


class Split(NamedTuple):
    column: int
    left: np.ndarray  # by code, with missing last


class Leaf(NamedTuple):
    path: tuple[tuple[Split, bool], ...]
    counts: np.ndarray  # noisy, by class
    spent: float


class _Node(NamedTuple):
    rows: np.ndarray
    possible: tuple[np.ndarray, ...]  # by column, the codes that its path allows
    path: tuple[tuple[Split, bool], ...]
    spent: float


def depth_for(rows: float, epsilon: float, classes: int) -> int:
    """Several classes seldom divide evenly, so they get a level more than they strictly need."""
    for_classes = math.ceil(math.log2(classes)) + (classes > 2)
    return min(max(round(math.log(max(rows * epsilon / 100, 1))), for_classes, 1), _DEEPEST)


def without_negatives(counts: np.ndarray) -> np.ndarray:
    """The nearest counts that are not negative and have the same total. Clipping alone would invent rows."""
    ranked = np.sort(counts)[::-1]
    excess = (np.cumsum(ranked) - max(counts.sum(), 0)) / np.arange(1, len(counts) + 1)
    return np.maximum(np.rint(counts - excess.max()), 0).astype(np.int64)


class Grower:
    def __init__(self, columns: Sequence[Column], classes: Column, epsilon: float) -> None:
        self._columns, self._classes, self._epsilon = columns, classes, epsilon
        self._cells = [column.codes.astype(np.int32) * classes.size + classes.codes for column in columns]

    def leaves(self) -> Iterator[Leaf]:
        rows = np.arange(len(self._classes.codes))
        counts, cost = noise.counts(self._count(rows), ROOT * self._epsilon)
        self._depth = depth_for(float(counts.sum()), self._epsilon, self._classes.size)
        self._for_split = SPLITS * self._epsilon / self._depth
        self._for_counts = INNER * self._epsilon / max(self._depth - 1, 1)
        possible = tuple(np.ones(column.size + 1, bool) for column in self._columns)
        yield from self._grow(_Node(rows, possible, (), cost), counts)

    def _count(self, rows: np.ndarray) -> np.ndarray:
        return np.bincount(self._classes.codes[rows], minlength=self._classes.size)

    def _grow(self, node: _Node, counts: np.ndarray | None) -> Iterator[Leaf]:
        if counts is None and len(node.path) < self._depth:
            counts, cost = noise.counts(self._count(node.rows), self._for_counts)
            node = node._replace(spent=node.spent + cost)
            counts = counts if np.maximum(counts, 0).sum() * self._for_split >= 10 else None
        if counts is None or not any(codes.sum() > 1 for codes in node.possible):
            left_over = round((1 - HISTOGRAMS) * self._epsilon - node.spent - 1e-12 * self._epsilon, 15)
            if left_over < HISTOGRAMS * self._epsilon:
                raise RuntimeError("The mechanism spent more than its budget. Please report this fault.")
            counts, cost = self._leaf_counts(node.rows, left_over)
            yield Leaf(node.path, counts, node.spent + cost)
            return
        split, cost = self._choose(node, counts)
        goes_left = split.left[self._columns[split.column].codes[node.rows]]
        for side in (True, False):
            possible = list(node.possible)
            possible[split.column] = possible[split.column] & (split.left == side)
            child = _Node(node.rows[goes_left == side], tuple(possible), (*node.path, (split, side)), node.spent + cost)
            yield from self._grow(child, None)

    def _leaf_counts(self, rows: np.ndarray, epsilon: float) -> tuple[np.ndarray, float]:
        """Every class gets noise, including those that no row has."""
        counts, cost = noise.counts(self._count(rows), epsilon)
        return without_negatives(counts), cost

    def _weights(self, counts: np.ndarray, last: bool) -> tuple[np.ndarray, int]:
        """Each class's weight, and how many classes a child may count.

        With two classes in play, the larger weighs less, so that a split which only enriches the
        smaller still scores. With more, each child counts half of them, so that they are dealt evenly.
        """
        sizes, weights = np.maximum(counts, 0) + 1 / self._for_counts, np.full(len(counts), FULL)
        counted = 1 if last else math.ceil((sizes >= sizes.max() / 4).sum() / 2)
        if not last and counted == 1:
            weights[sizes.argmax()] = max(25, round(FULL * math.sqrt(np.sort(sizes)[-2] / sizes.max())))
        return weights, counted

    def _choose(self, node: _Node, counts: np.ndarray) -> tuple[Split, float]:
        weights, counted = self._weights(counts, len(node.path) == self._depth - 1)
        total, lefts, options = self._count(node.rows), [], []
        for place, (column, possible) in enumerate(zip(self._columns, node.possible, strict=True)):
            table = np.bincount(self._cells[place][node.rows], minlength=len(possible) * len(total)).reshape(
                -1, len(total)
            )
            for codes, with_missing, left in _candidates(table, possible, column.is_numeric):
                lefts.append(left)
                options.append(np.column_stack(np.broadcast_arrays(place, codes, with_missing)))
        left = np.concatenate(lefts)
        scores = sum(np.sort(side * weights, axis=1)[:, -counted:].sum(axis=1) for side in (left, total - left))
        chosen, cost = noise.best(np.asarray(scores), FULL, self._for_split)
        place, code, with_missing = np.concatenate(options)[chosen].tolist()
        codes = np.arange(self._columns[place].size + 1)
        goes_left = codes <= code if self._columns[place].is_numeric else codes == code
        goes_left[-1] |= bool(with_missing)
        return Split(place, goes_left), cost


def _candidates(
    table: np.ndarray, possible: np.ndarray, numeric: bool
) -> Iterator[tuple[np.ndarray, bool, np.ndarray]]:
    """Codes, whether missing cells join them, and the class counts that they send left.

    Which splits exist depends only on the path: a cut with the missing cells on either side, or
    one category against the rest.
    """
    if not numeric:
        codes = np.flatnonzero(possible)
        codes = codes if len(codes) > 2 else codes[: len(codes) - 1]
        yield codes, False, table[codes]
        return
    codes, below = np.flatnonzero(possible[:-1]), table[:-1].cumsum(axis=0)
    yield codes[:-1], False, below[codes[:-1]]
    if possible[-1]:
        yield codes[-1:], False, below[codes[-1:]]
        yield codes[:-1], True, below[codes[:-1]] + table[-1]
