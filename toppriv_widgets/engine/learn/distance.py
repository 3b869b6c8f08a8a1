"""Distances between rows, as in Weka: numbers are scaled to their range, and categories differ by 0 or 1."""

import numpy as np

from ..jit import inline
from .problem import Matrix


def cells(matrix: Matrix, columns: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The values by column and row, with NaN for missing. Categories are their codes."""
    return np.stack([matrix.values_of(column)[matrix.codes[column].take(rows)] for column in columns])


@inline
def add_differences(
    totals: np.ndarray,
    others: np.ndarray,
    own: float,
    low: float,
    high: float,
    gap: float,
    gappy: bool,
    squared: bool,
) -> None:
    """Add one column's part of the distance from one row to all others.

    ``gap`` is the difference made by a missing category, and is negative for a numeric column.
    A missing number is as far away as it can be.
    """
    scale = 1 / (high - low) if high - low > 1e-6 else 0.0
    if gap >= 0:
        for at in range(len(others)):
            differs = 1.0 if others[at] != own else 0.0
            totals[at] += gap if np.isnan(own) | np.isnan(others[at]) else differs
    elif not gappy:
        for at in range(len(others)):
            difference = abs(others[at] - own) * scale
            totals[at] += difference * difference if squared else difference
    else:
        for at in range(len(others)):
            difference = numeric_difference(own, others[at], low, scale)
            totals[at] += difference * difference if squared else difference


@inline
def numeric_difference(first: float, second: float, low: float, scale: float) -> float:
    known = ((second if np.isnan(first) else first) - low) * scale
    farthest = 1.0 if np.isnan(known) else max(known, 1 - known)
    return farthest if np.isnan(first) | np.isnan(second) else abs(first - second) * scale
