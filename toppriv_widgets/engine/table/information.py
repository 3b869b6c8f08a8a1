"""Contingency tables, entropy, and the cuts that entropy suggests."""

import numpy as np

from .column import Column


def crosstab(first: np.ndarray, first_size: int, second: np.ndarray, second_size: int) -> np.ndarray:
    cells = np.bincount(first.astype(np.int64) * second_size + second, minlength=first_size * second_size)
    return cells.reshape(first_size, second_size)


def disorder(counts: np.ndarray) -> np.ndarray:
    """Entropy in bits times the total count, along the last axis."""

    def bits(amounts: np.ndarray) -> np.ndarray:
        return amounts * np.log2(np.where(amounts > 0, amounts, 1))

    return bits(counts.sum(axis=-1)) - bits(counts).sum(axis=-1)


def entropy(counts: np.ndarray) -> float:
    total = counts.sum()
    return float(disorder(counts.ravel()) / total) if total else 0.0


def information_gain(table: np.ndarray) -> float:
    """What the lines of a contingency table tell of its columns, in bits."""
    total = table.sum()
    return max(float(disorder(table.sum(axis=0)) - disorder(table).sum()) / total, 0.0) if total else 0.0


def mdl_cuts(column: Column, classes: Column, count_gaps: bool = False) -> np.ndarray:
    """Cuts by Fayyad and Irani, "Multi-Interval Discretization of Continuous-Valued Attributes".

    Naming a cut costs the logarithm of the rows less one, as in the paper, or with ``count_gaps``
    that of the gaps between values, as in Weka's attribute scores.
    """
    table = crosstab(column.codes, column.size + 1, classes.codes, classes.size + 1)[:-1, :-1]
    present = table.any(axis=1)
    values, table = column.numbers[present], table[present]
    cuts, pending = [], [(0, len(values))]
    while pending:
        low, high = pending.pop()
        if high - low < 2:
            continue
        running = table[low:high].cumsum(axis=0)
        whole, rows = running[-1], running[-1].sum()
        at = int(np.argmin(np.round(disorder(running[:-1]) + disorder(whole - running[:-1]), 9)))
        left, right = running[at], whole - running[at]
        kinds = [int(np.count_nonzero(part)) for part in (whole, left, right)]
        saved = kinds[0] * entropy(whole) - kinds[1] * entropy(left) - kinds[2] * entropy(right)
        rule = kinds[0] * np.log2(3) + np.log2(1 - 2 * 3.0 ** -kinds[0])
        cost = np.log2(high - low - 1 if count_gaps else rows - 1) + rule - saved
        gain = information_gain(np.stack([left, right]))
        if gain > 0 and gain > cost / rows:
            cuts.append((values[low + at] + values[low + at + 1]) / 2)
            pending += [(low, low + at + 1), (low + at + 1, high)]
    return np.sort(cuts)
