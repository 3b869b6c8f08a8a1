"""How much the raw table gives away, for the user who is tagging it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..progress import current
from .column import Column
from .intervals import binned, quantile_cuts
from .task import Task

_SAMPLE = 20_000


class Uniqueness(NamedTuple):
    share: float  # of the rows, that no other row equals
    steps: list[tuple[str, float]]  # the most telling columns, each with the share reached by adding it


def refine(groups: np.ndarray, column: Column, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """Split groups of rows, numbered from 0, by one more column."""
    return pd.factorize(groups.astype(np.int64) * (column.size + 1) + column.codes[rows])[0]


def group_numbers(columns: Iterable[Column], rows: int) -> np.ndarray:
    groups = np.zeros(rows, np.int64)
    for column in columns:
        groups = refine(groups, column)
    return groups


def _singled_out(columns: Sequence[Column], rows: int) -> list[float]:
    """The share of unique rows after each column. Rows drop out of the work once they are unique."""
    remaining, groups, shares = np.arange(rows), np.zeros(rows, np.int64), []
    for column in columns:
        current().check()
        groups = refine(groups, column, remaining)
        shared = np.bincount(groups)[groups] > 1
        remaining, groups = remaining[shared], groups[shared]
        shares.append(1 - len(remaining) / rows)
    return shares


def uniqueness(columns: Sequence[Column], most: int = 6) -> Uniqueness:
    """The share is exact. The columns are picked greedily on a sample, by how many pairs they tell apart."""
    if not columns:
        return Uniqueness(0.0, [])
    rows = len(columns[0].codes)
    sample = slice(None, None, rows // _SAMPLE + 1)
    rest = sorted(columns, key=lambda column: int((column.counts.astype(np.int64) ** 2).sum()))
    groups, picked = np.zeros(rows, np.int64)[sample], list[Column]()
    while rest and len(picked) < most:
        options = [refine(groups, column, sample) for column in rest[:30]]
        best = int(np.argmin([(np.bincount(option) ** 2).sum() for option in options]))
        groups = options[best]
        picked.append(rest.pop(best))
    shares = _singled_out([*picked, *rest], rows)
    steps = [
        (column.name, share)
        for at, (column, share) in enumerate(zip(picked, shares, strict=False))
        if at == 0 or shares[at - 1] < shares[-1]
    ]
    return Uniqueness(shares[-1], steps)


class Giveaway(NamedTuple):
    column: str
    reveals: str
    accuracy: float


def giveaways(task: Task) -> list[Giveaway]:
    """Columns that alone fix nine in ten of a guesser's errors. Learnt on half the rows, tried on the rest."""
    rows = np.random.default_rng(0).permutation(task.table.rows)[:_SAMPLE]
    found = []
    for name in task.features:
        current().check()
        column = task.table[name].take(rows)
        for secret, classes in task.classes.items():
            labels = classes.take(rows)
            known = labels.codes < labels.size
            views = [column]
            if column.is_numeric and column.distinct > 20:
                views += [binned(column, quantile_cuts(column, min(len(rows) // 8 + 2, 40)))]
            right = max(_lookup_accuracy(view.codes[known], labels.codes[known]) for view in views)
            guessing = labels.counts[:-1].max() / max(known.sum(), 1)
            if known.sum() >= 20 and 1 - right < 0.1 * (1 - guessing):
                found.append(Giveaway(name, secret, right))
    return found


def _lookup_accuracy(codes: np.ndarray, labels: np.ndarray) -> float:
    if len(codes) < 2:
        return 0.0
    half, classes = len(codes) // 2, int(labels.max()) + 1
    pairs, counts = np.unique(codes[:half].astype(np.int64) * classes + labels[:half], return_counts=True)
    by_count = pairs[np.argsort(counts, kind="stable")]
    guess = np.full(int(codes.max()) + 1, np.bincount(labels[:half]).argmax())
    guess[by_count // classes] = by_count % classes  # the commonest class is written last
    return float((guess[codes[half:]] == labels[half:]).mean())
