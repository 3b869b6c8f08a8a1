"""Whether a set of rows may be a group: its members' own k, l-diversity and t-closeness."""

import math

import numpy as np

from ...jit import as_int, helper
from .layout import Rules, Scratch

_CHECKS = 40  # a cut is checked only after 1/40 as many rows as there are sensitive values have passed


@helper
def _diverse(rules: Rules, counts: np.ndarray) -> bool:
    for secret in range(len(rules.ordered)):
        low, high = rules.starts[secret], rules.starts[secret + 1] - 1
        known = distinct = 0
        for value in range(low, high):
            known += counts[value]
            distinct += counts[value] > 0
        if rules.l > 1 and distinct < rules.l:
            return False
        entropy = distance = carried = 0.0
        for value in range(low, high if known and (rules.entropy or rules.t < math.inf) else low):
            share = counts[value] / known
            entropy -= share * math.log(share) if rules.entropy and share > 0 else 0.0
            carried += share - rules.overall[value]
            distance += abs(carried) if rules.ordered[secret] else abs(share - rules.overall[value]) / 2
        if rules.entropy and entropy < math.log(rules.l) - 1e-12:
            return False
        if distance / (max(high - low - 1, 1) if rules.ordered[secret] else 1) > rules.t + 1e-12:
            return False
    return True


@helper
def _sort(cells: np.ndarray, column: int, count: int, scratch: Scratch) -> None:
    """List the rows by their code's place in ``scratch.order``."""
    start = 0
    for code in scratch.order[:count]:
        scratch.slot[code] = start
        start += scratch.sizes[code]
    for row in range(len(cells)):
        scratch.sorted[scratch.slot[cells[row, column]]] = row
        scratch.slot[cells[row, column]] += 1


@helper
def _sweep(
    cells: np.ndarray, axes: int, rules: Rules, scratch: Scratch, first: int, last: int, step: int, start: int
) -> bool:
    """Gather the codes from place ``first`` towards ``last``, and forbid each cut that would end a bad side.

    Returns whether all of them together may be a group.
    """
    counts = scratch.secrets
    for value in range(len(counts)):
        counts[value] = 0
    rows = need = checked = 0
    good = False
    for place in range(first, last, step):
        for _ in range(scratch.sizes[scratch.order[place]]):
            row = cells[scratch.sorted[start + step * rows]]
            need = max(need, as_int(row[axes + 1]))
            for secret in range(len(rules.ordered)):
                counts[rules.starts[secret] + row[axes + 2 + secret]] += 1
            rows += 1
        good = rows >= max(need, rules.k) and ((rows - checked) * _CHECKS >= len(counts) or place + step == last)
        if good:
            good, checked = _diverse(rules, counts), rows
        scratch.allowed[place + (step > 0)] &= good
    return good


@helper
def allow_cuts(cells: np.ndarray, axes: int, column: int, count: int, rules: Rules, scratch: Scratch) -> None:
    """Set ``allowed[place]``: whether both sides pass when the order is cut before that place."""
    _sort(cells, column, count, scratch)
    for place in range(count + 1):
        scratch.allowed[place] = True
    zero, one = as_int(0), as_int(1)
    _sweep(cells, axes, rules, scratch, zero, count, one, zero)
    _sweep(cells, axes, rules, scratch, count - 1, -one, -one, len(cells) - 1)


@helper
def allow_branches(
    cells: np.ndarray,
    axes: int,
    column: int,
    count: int,
    branch_of: np.ndarray,
    rules: Rules,
    scratch: Scratch,
) -> bool:
    """Whether every run of places with the same ``branch_of`` passes."""
    _sort(cells, column, count, scratch)
    first = start = rows = as_int(0)
    for place in range(count):
        rows += scratch.sizes[scratch.order[place]]
        if place + 1 == count or branch_of[place + 1] != branch_of[place]:
            if not _sweep(cells, axes, rules, scratch, first, place + 1, as_int(1), start):
                return False
            first, start = place + 1, rows
    return True
