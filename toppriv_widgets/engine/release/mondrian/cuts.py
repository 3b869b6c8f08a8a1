"""The best way to divide a part on one column.

For the task, a division is worth the bits that it saves in naming the rows' classes, less those
spent in naming the division. Otherwise it is worth more the smaller the final groups can be.
"""

import math

import numpy as np
from numpy import uint64

from ...histogram import drain, mark
from ...jit import as_int, helper, inline
from .layout import FREE, TREE, Rows, Rules, Scratch
from .rules import allow_branches, allow_cuts

NONE = -math.inf
# Among cuts that crowd alike, a column offers its most even one. Among columns the most lopsided
# goes first: rare values can be set apart only while there are still k of them together.
_BALANCE = 0.05


@inline
def _count(cells: np.ndarray, column: int, axes: int, size: int, scratch: Scratch) -> int:
    histogram, dense = scratch.histogram, size * 4 < len(cells)
    for row in range(len(cells)):
        histogram[cells[row, uint64(column)], cells[row, uint64(axes)]] += 1
    for at in range(size + 1 if dense else len(cells)):
        mark(scratch.marks, at if dense else as_int(cells[at, uint64(column)]), size)
    count = 0
    for code in scratch.seen[: drain(scratch.marks, size, scratch.seen)]:
        rows = 0
        for label in range(histogram.shape[1]):
            rows += histogram[code, label]
        scratch.sizes[code], scratch.seen[count] = rows, code
        count += rows > 0
    return count


@inline
def _disorder(counts: np.ndarray, table: np.ndarray) -> float:
    rows, cells = 0, 0.0
    for count in counts:
        rows += count
        cells += table[count]
    return table[rows] - cells


@inline
def _crowding(rows: int, k: int) -> float:
    """The discernibility of these rows, if they could be shared evenly among as many groups as k allows."""
    return rows * rows / (rows // k)


@inline
def _arrange(scratch: Scratch, count: int, task: bool) -> None:
    """Order free categories so that a single cut is a good one: by class, or to weigh the same."""
    order, sizes, classes = scratch.order, scratch.sizes, scratch.histogram.shape[1]
    common = 0
    for label in range(classes):
        common = label if scratch.classes[classes + label] > scratch.classes[classes + common] else common
    for place in range(count):
        code, at = scratch.seen[place], place
        while at > 0 and (
            scratch.histogram[code, common] * sizes[order[at - 1]]
            > scratch.histogram[order[at - 1], common] * sizes[code]
            if task
            else sizes[code] > sizes[order[at - 1]]
        ):
            order[at] = order[at - 1]
            at -= 1
        order[at] = code
    if not task:
        front = lead = 0
        for place in range(count):
            code = order[place]
            if lead <= 0:
                for at in range(place, front, -1):
                    order[at] = order[at - 1]
                order[front] = code
                front += 1
            lead += sizes[code] if lead <= 0 else -sizes[code]


@helper
def _best_cut(
    cells: np.ndarray, axes: int, column: int, count: int, task: bool, rules: Rules, scratch: Scratch
) -> tuple[float, int]:
    """The worth of the best cut of ``scratch.order``, and the place before which it falls."""
    classes, table, total = scratch.histogram.shape[1], scratch.entropy, len(cells)
    checked = rules.personal or len(rules.ordered) > 0
    if checked:
        allow_cuts(cells, axes, column, count, rules, scratch)
    counts = scratch.classes
    for label in range(classes):
        counts[label] = 0
    before = _disorder(counts[classes:], table)
    best, winner, left, tried, evenness = NONE, 0, 0, 0, 0.0
    for place in range(1, count):
        code = scratch.order[place - 1]
        left += scratch.sizes[code]
        for label in range(classes if task else 0):
            counts[label] += scratch.histogram[code, label]
        if left < rules.k or total - left < rules.k or (checked and not scratch.allowed[place]):
            continue
        tried += 1
        if task:
            worth = before - table[left] - table[total - left]
            for label in range(classes):
                worth += table[counts[label]] + table[counts[classes + label] - counts[label]]
        else:
            worth = -(_crowding(left, rules.k) + _crowding(total - left, rules.k)) / (total * rules.k)
            worth += _BALANCE * min(left, total - left) / total
        if worth > best:
            best, winner, evenness = worth, place, min(left, total - left) / total
    if task:
        return best - math.log2(max(tried, 1)), winner
    return best - 2 * _BALANCE * evenness, winner


@inline
def _remember(scratch: Scratch, count: int) -> None:
    for place in range(count):
        scratch.best[0, place], scratch.best[1, place] = scratch.order[place], scratch.branch[place]


@inline
def _in_two(
    cells: np.ndarray,
    rows: Rows,
    column: int,
    count: int,
    task: bool,
    best: float,
    rules: Rules,
    scratch: Scratch,
) -> float:
    axis, order, seen = rows.axes[column], scratch.order, scratch.seen
    free = axis["mode"] == FREE
    # On an ordered axis, missing cells are tried at the top end, then at the bottom.
    for shift in range(2 if seen[count - 1] == axis["size"] and not free else 1):
        if free:
            _arrange(scratch, count, task)
        else:
            order[0] = seen[count - 1]
            for place in range(shift, count):
                order[place] = seen[place - shift]
        worth, cut = _best_cut(cells, len(rows.axes), column, count, task, rules, scratch)
        worth -= count - 2 if free and task else 0
        if worth > best:
            best = worth
            for place in range(count):
                scratch.branch[place] = place >= cut
            _remember(scratch, count)
    return best


@inline
def splitting_level(rows: Rows, column: int, low: int, high: int) -> int:
    """Where in ``ends`` the highest level begins that parts two codes; failing that, the lowest level."""
    axis = rows.axes[column]
    start = axis["ends"]
    while rows.ends[start + low] > high and start < axis["ends"] + (axis["levels"] - 1) * axis["size"]:
        start += axis["size"]
    return start


@inline
def _worth_of_branches(scratch: Scratch, count: int, total: int, task: bool, k: int) -> float:
    classes, counts = scratch.histogram.shape[1], scratch.classes
    worth = _disorder(counts[classes:], scratch.entropy) if task else 0.0
    size = largest = 0
    for place in range(count):
        for label in range(classes):
            counts[label] = (counts[label] if size else 0) + scratch.histogram[scratch.order[place], label]
        size += scratch.sizes[scratch.order[place]]
        if place + 1 == count or scratch.branch[place + 1] != scratch.branch[place]:
            if size < k or size == total:
                return NONE
            worth -= _disorder(counts[:classes], scratch.entropy) + 1 if task else _crowding(size, k) / (total * k)
            size, largest = 0, max(largest, size)
    return worth if task else worth - _BALANCE * min(1 - largest / total, 0.5)


@inline
def _along_hierarchy(
    cells: np.ndarray,
    rows: Rows,
    column: int,
    count: int,
    task: bool,
    best: float,
    rules: Rules,
    scratch: Scratch,
) -> float:
    """A branch for each label. Missing cells get their own if they can, or else join the largest."""
    order, branch, seen = scratch.order, scratch.branch, scratch.seen
    known = count - (seen[count - 1] == rows.axes[column]["size"])
    ends = rows.ends[splitting_level(rows, column, seen[0], seen[known - 1]) :]
    size = most = after = 0
    for place in range(known):
        new = place > 0 and ends[seen[place]] != ends[seen[place - 1]]
        order[place], branch[place] = seen[place], (branch[place - 1] + new if place else 0)
        size = (0 if new else size) + scratch.sizes[seen[place]]
        most, after = (size, place + 1) if size > most else (most, after)
    order[known], branch[known] = seen[count - 1], branch[known - 1] + 1
    for attempt in range(1 + count - known):
        if attempt:
            for place in range(known, after, -1):
                order[place], branch[place] = order[place - 1], branch[place - 1]
            order[after], branch[after] = seen[known], branch[after - 1]
        worth = _worth_of_branches(scratch, count, len(cells), task, rules.k)
        if worth > best and allow_branches(cells, len(rows.axes), column, count, branch, rules, scratch):
            _remember(scratch, count)
            return worth
    return best


@helper
def best_division(
    cells: np.ndarray, rows: Rows, column: int, task: bool, best: float, rules: Rules, scratch: Scratch
) -> tuple[float, int]:
    """If the column beats ``best``, put its codes and their branches in ``scratch.best``.

    Returns the best worth now, and the number of codes.
    """
    count = _count(cells, column, len(rows.axes), rows.axes[column]["size"], scratch)
    if count > 1 and rows.axes[column]["mode"] == TREE:
        best = _along_hierarchy(cells, rows, column, count, task, best, rules, scratch)
    elif count > 1:
        best = _in_two(cells, rows, column, count, task, best, rules, scratch)
    for code in scratch.seen[:count]:
        for label in range(scratch.histogram.shape[1]):
            scratch.histogram[code, label] = 0
    return best, count
