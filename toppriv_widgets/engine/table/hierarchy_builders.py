"""Making a hierarchy for a column that has none."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..errors import InputError, check_option
from .column import Column
from .hierarchy import TOP, Hierarchy, value_texts
from .information import crosstab, disorder
from .intervals import interval, written
from .labels import LISTED, listed
from .patterns import match

STYLES = ("auto", "intervals", "prefix", "groups")


def build_hierarchy(column: Column, target: Column | None = None, style: str = "auto", least: int = 1) -> Hierarchy:
    """Numbers and dates nest in round intervals, codes lose their last characters, and categories pair up.

    Categories that go with the same classes of ``target`` are grouped first, into groups
    of ``least`` rows or more where that can be done.
    """
    check_option("style", style, STYLES)
    column = column.trimmed()
    if not column.size:
        raise InputError(f"“{column.name}” is empty, so it needs no hierarchy.")
    if style == "auto":
        is_code = (
            not column.is_numeric and match(column.levels, r"\S{0,4}\d[\w .-]*").mean() > 0.9 and not column.ordered
        )
        style = "intervals" if column.is_numeric else "prefix" if is_code or column.size > LISTED else "groups"
    if column.is_numeric != (style == "intervals"):
        raise InputError(
            f"“{column.name}” holds {column.kind} values. Intervals suit numbers and dates, and only those."
        )
    if style == "intervals":
        levels = list(_calendar(column) if column.kind == "date" else _intervals(column))
    else:
        levels = list(_prefixes(column) if style == "prefix" else _groups(column, target, least))
    useful, count = [], column.size + 1
    for labels in levels:
        if 1 < len(set(labels)) < count:
            useful.append(labels)
            count = len(set(labels))
    return Hierarchy(zip(value_texts(column), *useful, [TOP] * column.size, strict=True))


def _labels(kind: str, lows: np.ndarray, highs: np.ndarray) -> list[str]:
    """The outermost intervals are open, so that they show no extreme and take in new values."""
    distinct, first, places = np.unique(lows, return_index=True, return_inverse=True)
    names = [
        interval(
            written(low, kind) if low > distinct[0] else None,
            written(high, kind) if low < distinct[-1] else None,
        )
        for low, high in zip(distinct, highs[first], strict=True)
    ]
    return [names[place] for place in places]


def _intervals(column: Column) -> Iterator[list[str]]:
    values = column.numbers
    power = math.floor(math.log10(np.ptp(values) or 1)) - 1
    power = max(power, 0) if column.levels.dtype.kind == "i" else power
    for width in (5, 10, 20, 40) if np.ptp(values) > 30 * 10.0**power else (2, 4, 8, 16):
        steps = np.floor(np.round(values / (width * 10.0**power), 9))
        yield _labels("number", *(np.round(edge * width * 10.0**power, max(-power, 0)) for edge in (steps, steps + 1)))


def _calendar(column: Column) -> Iterator[list[str]]:
    months = column.levels.to_numpy("datetime64[M]").astype(np.int64)
    for length in (1, 3, 12, 60, 120):
        starts = months // length * length
        yield _labels(
            "date",
            *(edge.astype("datetime64[M]").astype("datetime64[D]").astype(float) for edge in (starts, starts + length)),
        )


def _prefixes(column: Column) -> Iterator[list[str]]:
    for length in range(min(column.levels.str.len().max() - 1, 6), 0, -1):
        yield [f"{label[:length]}*" for label in column.levels]


def _groups(column: Column, target: Column | None, least: int) -> Iterator[list[str]]:
    """Halve the categories again and again, then read the levels from the bottom up."""
    counts = column.counts[:-1, None].astype(float)
    if target is not None and len(target.codes) == len(column.codes):
        counts = crosstab(column.codes, column.size + 1, target.codes, target.size + 1)[:-1].astype(float)
    rates = (counts + counts.mean(axis=0) / counts.mean(axis=0).sum()) / (counts.sum(axis=1, keepdims=True) + 1)
    key = rates[:, counts.sum(axis=0).argmax()] if counts.shape[1] > 1 else -counts[:, 0]
    groups, levels = [np.arange(column.size) if column.ordered else np.argsort(key, kind="stable")], list[list[str]]()
    while any(len(group) > 2 for group in groups) and len(levels) < 6:
        groups = [half for group in groups for half in _halves(group, counts, least)]
        labels = pd.Series("", range(column.size), object)
        for group in groups:
            labels[group] = listed(column.levels[np.sort(group)]) if len(group) > 1 else column.levels[group[0]]
        levels.append(list(labels))
    return reversed(levels)


def _halves(group: np.ndarray, counts: np.ndarray, least: int) -> list[np.ndarray]:
    if len(group) < 2:
        return [group]
    left = counts[group].cumsum(axis=0)
    left, right = left[:-1], left[-1] - left[:-1]
    imbalance = np.abs(left.sum(axis=1) - right.sum(axis=1))
    too_small = np.minimum(left.sum(axis=1), right.sum(axis=1)) < least
    cut = np.lexsort((imbalance, (disorder(left) + disorder(right)).round(6), too_small))[0] + 1
    return [group[:cut], group[cut:]]
