"""Distances between rows, as in Weka: numbers are scaled to their range, and categories differ by 0 or 1."""

import numpy as np

from ..jit import inline
from .problem import Matrix


def cells(matrix: Matrix, columns: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The values by column and row, with NaN for missing. Categories are their codes."""
    return np.stack([matrix.values_of(column)[matrix.codes[column].take(rows)] for column in columns])


@inline
def rescale(scaled: np.ndarray, values: np.ndarray, low: float, high: float) -> None:
    span = high - low if high - low > 1e-6 else np.inf
    for at in range(len(values)):
        scaled[at] = (values[at] - low) / span


@inline
def difference(first: float, second: float, gap: float) -> float:
    """Between two scaled cells. A missing number is as far away as it can be.

    ``gap`` is the difference that a missing category makes, and is negative for a numeric column.
    """
    missing = np.isnan(first) | np.isnan(second)
    if gap >= 0:
        return gap if missing else 1.0 if first != second else 0.0
    known = second if np.isnan(first) else first
    farthest = 1.0 if np.isnan(known) else max(known, 1 - known)
    return farthest if missing else abs(first - second)


@inline
def add_differences(totals: np.ndarray, others: np.ndarray, own: float, gap: float, gappy: bool, squared: bool) -> None:
    """Add one column's part of the distance from one row to others. Columns without gaps take a shorter way."""
    if gappy:
        for at in range(len(others)):
            part = difference(own, others[at], gap)
            totals[at] += part * part if squared else part
    elif gap >= 0:
        for at in range(len(others)):
            totals[at] += 1.0 if others[at] != own else 0.0
    else:
        for at in range(len(others)):
            part = abs(others[at] - own)
            totals[at] += part * part if squared else part
