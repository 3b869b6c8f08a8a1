"""Putting the rows on axes that were fixed without looking at them.

A value outside its bounds falls in the open first or last bin. An undeclared category counts as missing.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...table.classes import Bins, given_cuts, group_of
from ...table.column import Column
from ...table.hierarchy import Hierarchy
from ...table.intervals import binned, parsed
from ...table.reading.categories import spelling_keys
from ...table.reading.markers import NOT_A_CATEGORY
from ..job import Job
from ..regions import Axis, Region, single
from .domains import Bounds

_TWO_DIGITS = [float(f"{digits}e{power}") for power in range(-4, 8) for digits in range(10, 100)]


class PublicAxis(Axis):
    """For numbers, each level is the cut that begins its bin."""

    def __init__(self, column: Column, gappy: bool = True) -> None:
        self.column, self.gappy = column, gappy

    def cuts(self, gaps: np.ndarray) -> np.ndarray:
        return self.column.levels.to_numpy(float)[gaps]


def as_written(job: Job, name: str) -> Column:
    """Merging spellings and finding missing markers look at all rows, so one row could change how others are read."""
    return job.pick(job.task.table.texts.get(name) or job.task.table[name])


def grid(kind: str, domain: Bounds | Sequence[str] | None) -> np.ndarray:
    """The cuts on offer: about a hundred round ones between the bounds, or without bounds a fixed ladder."""
    if domain is None and kind == "date":
        return np.arange("1900-01", "2050-01", dtype="datetime64[M]").astype("datetime64[D]").astype(float)
    if domain is None:
        return np.array([*(-value for value in reversed(_TWO_DIGITS)), 0.0, *_TWO_DIGITS])
    if not isinstance(domain, Bounds):
        return np.unique([parsed(label, kind) for label in domain])[1:]
    span = domain.high - domain.low
    power = math.floor(math.log10(span / 150))
    step = next(size * 10.0**power for size in (1, 2, 5, 10) if span / (size * 10.0**power) <= 150)
    step = max(step, 1) if domain.whole and span >= 10 else step
    steps = np.arange(math.floor(domain.low / step) + 1, math.floor(domain.high / step) + 1)
    return np.unique(np.round(steps * step, max(-power, 0)))


def on_grid(column: Column, cuts: np.ndarray) -> Column:
    return column.recoded(np.searchsorted(cuts, column.numbers, "right"), pd.Index([-np.inf, *cuts]), column.kind)


def on_list(column: Column, labels: Sequence[str]) -> Column:
    levels = pd.Index(labels, dtype="str")
    if column.is_numeric:
        values = {parsed(label, column.kind): code for code, label in enumerate(labels)}
        return column.recoded(np.array([values.get(value, -1) for value in column.numbers.tolist()], int), levels)
    loose = {key: code for code, key in enumerate(spelling_keys(levels))}
    exact = levels.get_indexer(column.levels)
    codes = np.where(exact >= 0, exact, [loose.get(key, -1) for key in spelling_keys(column.levels)])
    return column.recoded(codes.astype(int), levels)


def labels_of(domain: Sequence[str] | Hierarchy) -> list[str]:
    return [line[0] for line in domain.lines] if isinstance(domain, Hierarchy) else list(domain)


def rows_by_spelling(column: Column) -> Counter[str]:
    """In lower case, since one row could change which spelling is the commonest."""
    tally: Counter[str] = Counter()
    for key, rows in zip(spelling_keys(column.levels), column.counts.tolist(), strict=False):
        tally[key] += 0 if key in NOT_A_CATEGORY else rows
    return +tally


class PublicTarget:
    """The target's classes, from the user's own bins or from a list of its values."""

    def __init__(self, column: Column, labels: Sequence[str] | None, bins: Bins | None) -> None:
        self._labels, self._cuts = labels or [], None
        if column.is_numeric and bins is not None:
            self._cuts = given_cuts(column, bins)
        elif column.is_numeric and labels is None:
            raise InputError(
                f"The target “{column.name}” has no public classes: its default bins come from the rows. "
                "Set its bins yourself, or list its values as its domain."
            )
        groups = {} if bins is None or column.is_numeric else group_of(column, bins)
        self._group, names = pd.factorize(pd.Index([groups.get(label, label) for label in self._labels], dtype="str"))
        self._names = pd.Index([single(name) for name in names], dtype="str")
        self._kind = column.kind

    def __call__(self, column: Column) -> Column:
        if self._cuts is not None:
            return binned(column, self._cuts)
        return on_list(column, self._labels).recoded(self._group, self._names, declared=True)

    def regions(self, classes: Column) -> list[Region]:
        if self._cuts is not None:
            edges = [None, *self._cuts, None]
            return [Region(label, False, edges[at], edges[at + 1]) for at, label in enumerate(classes.levels)]
        values: list[Any] = [label if self._kind == "category" else parsed(label, self._kind) for label in self._labels]
        members = [
            [value for value, group in zip(values, self._group, strict=True) if group == at]
            for at in range(classes.size)
        ]
        return [Region(name, False, values=tuple(some)) for name, some in zip(self._names, members, strict=True)]


def without_unlabelled(columns: Sequence[Column], classes: Column) -> tuple[list[Column], Column]:
    """A row whose class is missing or undeclared has no count to add to."""
    known = classes.codes < classes.size
    return [column.take(known) for column in columns], replace(classes, codes=classes.codes[known])
