"""Making up rows from the private tree's leaves. Only the histograms read the table; the rest is post-processing."""

import secrets
from collections.abc import Container, Sequence

import numpy as np
import pandas as pd

from ...table.column import Column
from ...table.labels import LISTED
from ..recoding import unchanged
from ..regions import MISSING, Region
from . import noise
from .method import Drawn
from .public import PublicAxis
from .tree import HISTOGRAMS, Leaf

_REQUIRED_BINS = 10


def _cells(column: Column, lefts: Sequence[np.ndarray], required: bool) -> np.ndarray:
    """By code, its cell: codes share one if no split parts them. Missing cells get the last."""
    codes = np.arange(column.size + 1)
    extra = codes * _REQUIRED_BINS // max(column.size, 1) if column.is_numeric else codes
    marks = np.column_stack([*lefts, codes == column.size, extra * required])
    return pd.factorize(np.unique(marks, axis=0, return_inverse=True)[1].ravel())[0]


def _region(axis: PublicAxis, codes: np.ndarray) -> Region:
    """The label for some codes, with missing among them or not."""
    known, missing = codes[codes < axis.column.size], bool((codes == axis.column.size).any())
    if not len(known):
        return Region(MISSING, True, values=(), breadth=0.0)
    if axis.column.is_numeric:
        return axis.regions(known[:1], known[-1:] + 1, np.array([missing]))[0]
    values = tuple(axis.column.levels[known])
    region = axis.listing(known.tolist()) if len(known) <= LISTED else Region("(other)", False, values=values)
    assert region
    return region._replace(label="(not missing)", values=values) if region.label == "*" else region


def _histogram(column: Column, cells: np.ndarray, epsilon: float) -> tuple[np.ndarray, float]:
    """Noisy weights by cell. Missing cells are made up only where their count stands clear of the noise."""
    counts, cost = noise.counts(np.bincount(cells, column.counts).astype(np.int64), epsilon)
    weights = np.maximum(counts, 0) + 1 / epsilon
    weights[-1] *= 1 if counts[-1] > 4 / epsilon else 1e-12
    return weights, cost


def synthesise(
    columns: Sequence[Column], classes: Column, leaves: Sequence[Leaf], epsilon: float, required: Container[str]
) -> Drawn:
    splits = {id(split): split for leaf in leaves for split, _ in leaf.path}.values()
    used = [at for at, column in enumerate(columns) if column.name in required or any(s.column == at for s in splits)]
    random, sizes = np.random.default_rng(secrets.randbits(128)), [int(leaf.counts.sum()) for leaf in leaves]
    recoding, made, spent = unchanged(), {}, max(leaf.spent for leaf in leaves)
    for at in used:
        column = columns[at]
        cells = _cells(column, [split.left for split in splits if split.column == at], column.name in required)
        weights, cost = _histogram(column, cells, HISTOGRAMS * epsilon / len(used))
        spent += cost
        parts = []
        for leaf, size in zip(leaves, sizes, strict=True):
            allowed = np.unique(cells[_allowed(column, at, leaf)])
            parts.append(random.choice(allowed, size, p=weights[allowed] / weights[allowed].sum()))
        drawn = np.concatenate(parts)
        # The commonest goes last, where new rows go if no label fits. So does missing, if no row has it.
        order = [
            cell
            for cell in np.argsort(weights).tolist()
            if cell < len(weights) - 1 or cell in drawn or len(weights) == 1
        ]
        axis, number = PublicAxis(column), np.zeros(len(weights), np.int64)
        number[order] = np.arange(1, len(order) + 1)
        recoding = recoding.with_column(column.name, [_region(axis, np.flatnonzero(cells == cell)) for cell in order])
        made[column.name] = number[drawn]
    labels = np.concatenate([np.repeat(np.arange(classes.size), leaf.counts) for leaf in leaves])
    return Drawn(
        recoding,
        made,
        labels,
        spent,
        {"The tree's leaves, with their noisy counts": _described(columns, classes, leaves)},
    )


def _allowed(column: Column, at: int, leaf: Leaf) -> np.ndarray:
    sides = [split.left == side for split, side in leaf.path if split.column == at]
    return np.logical_and.reduce([np.ones(column.size + 1, bool), *sides])


def _described(columns: Sequence[Column], classes: Column, leaves: Sequence[Leaf]) -> pd.DataFrame:
    def step(at: int, left: np.ndarray, side: bool) -> str:
        column, codes = columns[at], np.flatnonzero(left[:-1])
        if not column.is_numeric:
            return f"{column.name} {'is' if side else 'is not'} {column.levels[codes[0]] if len(codes) else 'missing'}"
        if len(codes) == column.size:
            return f"{column.name} {'is not' if side else 'is'} missing"
        return f"{column.name} {_region(PublicAxis(column, False), np.flatnonzero(left[:-1] == side)).label}"

    steps = {(id(split), side): (split, side) for leaf in leaves for split, side in leaf.path}
    words = {key: step(*split, side) for key, (split, side) in steps.items()}
    paths = pd.Series([" → ".join(words[id(split), side] for split, side in leaf.path) for leaf in leaves], name="Path")
    return pd.concat([paths, pd.DataFrame([leaf.counts for leaf in leaves], columns=classes.levels)], axis=1)
