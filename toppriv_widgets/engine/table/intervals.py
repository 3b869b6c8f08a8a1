"""Choosing cuts between numbers or dates, and writing the intervals that they make."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from .column import Column

_DAY = 86_400


def round_cuts(values: np.ndarray, gaps: np.ndarray, kind: str) -> np.ndarray:
    """The roundest cut between ``values[gap - 1]`` and ``values[gap]``, so that no cut shows a cell's digits.

    A cut is above the first and at most the second.
    """
    below, above = values[gaps - 1], values[gaps]
    cuts, open_ = above.copy(), np.arange(len(gaps))
    for options in _round_dates(above) if kind == "date" else _round_numbers(below, above):
        fits = (below[open_] < options[open_]) & (options[open_] <= above[open_])
        cuts[open_[fits]] = options[open_[fits]]
        if not len(open_ := open_[~fits]):
            break
    return cuts + 0.0


def _round_dates(days: np.ndarray) -> Iterator[np.ndarray]:
    moments = np.round(days * _DAY * 1e6).astype(np.int64).astype("datetime64[us]")
    for unit in "YMDhms":
        yield moments.astype(f"datetime64[{unit}]").astype("datetime64[us]").astype(np.int64) / (_DAY * 1e6)


def _round_numbers(below: np.ndarray, above: np.ndarray) -> Iterator[np.ndarray]:
    coarsest = min(math.floor(math.log10(np.abs([below, above]).max(initial=1e-9))), 22)
    for power in range(coarsest, -22, -1):
        for step in (10, 5):
            # Dividing by a power of ten, unlike multiplying by its inverse, gives the nearest float.
            times, over = step * 10.0 ** max(power - 1, 0), 10.0 ** max(1 - power, 0)
            yield np.round((below / 2 + above / 2) / times * over) * times / over
            yield np.round(above / times * over) * times / over


def quantile_cuts(column: Column, parts: int) -> list[float]:
    """Cuts that share the rows as evenly as ties allow."""
    column = column.trimmed()
    if column.size < 2:
        return []
    shares = np.cumsum(column.counts[:-2]) / column.counts[:-1].sum()
    gaps = np.unique([np.abs(shares - part / parts).argmin() + 1 for part in range(1, parts)])
    return round_cuts(column.numbers, gaps, column.kind).tolist()


def written(value: float, kind: str) -> str:
    if kind == "date":
        return str(pd.Timestamp(round(value * _DAY * 1e6), unit="us")).removesuffix(" 00:00:00")
    return str(int(value)) if abs(value) < 1e15 and value == int(value) else repr(float(value))


def parsed(text: str, kind: str) -> float:
    """The inverse of `written`. Raises a ValueError."""
    return (
        (pd.Timestamp(text) - pd.Timestamp(0).as_unit("us")) / pd.Timedelta(days=1) if kind == "date" else float(text)
    )


def interval(low: str | None, high: str | None) -> str:
    if low is None:
        return "*" if high is None else f"< {high}"
    return f">= {low}" if high is None else f"[{low}, {high})"


def binned(column: Column, cuts: Sequence[float]) -> Column:
    """Each cut begins a bin."""
    edges = [None, *(written(cut, column.kind) for cut in cuts), None]
    labels = pd.Index([interval(low, high) for low, high in pairwise(edges)], dtype="str")
    return column.recoded(np.searchsorted(cuts, column.numbers, "right"), labels, declared=True, ordered=True)
