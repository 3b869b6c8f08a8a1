"""What the Mondrian kernels are given."""

from typing import NamedTuple

import numpy as np

ORDERED, FREE, TREE = 0, 1, 2

AXIS = np.dtype(
    [
        ("mode", "i8"),
        ("size", "i8"),  # also the code of a missing cell
        ("first", "i8"),  # the whole axis, as a part
        ("second", "i8"),
        ("ends", "i8"),  # where its hierarchy begins in ``Rows.ends``
        ("levels", "i8"),
    ]
)

PART = np.dtype(
    [
        ("parent", "i8"),
        ("column", "i8"),  # the one that was cut to make this part
        ("first", "i8"),  # its region of that column, as the axis counts
        ("second", "i8"),
        ("missing", "i8"),
        ("low", "i8"),  # its rows
        ("high", "i8"),
    ]
)


class Rows(NamedTuple):
    """A line per row: its code on each axis, its class, its own k, its sensitive values, and its number.

    Lines are moved, so that each part's lie together in memory.
    """

    cells: np.ndarray
    spare: np.ndarray
    axes: np.ndarray
    ends: np.ndarray
    part_of: np.ndarray  # the result, by row number


class Rules(NamedTuple):
    k: int
    personal: bool
    l: float
    entropy: bool
    t: float  # infinite if there is none
    starts: np.ndarray  # where each sensitive column's values begin in ``overall``, with missing last
    ordered: np.ndarray
    overall: np.ndarray  # the table's share of each value


class Scratch(NamedTuple):
    histogram: np.ndarray  # code × class
    marks: np.ndarray
    seen: np.ndarray  # the codes in the part
    sizes: np.ndarray  # rows by code
    order: np.ndarray  # the codes, in the order in which they are being cut
    branch: np.ndarray  # by place in that order
    best: np.ndarray  # the order and the branches of the best division so far
    slot: np.ndarray  # by code, while rows are sorted
    sorted: np.ndarray
    allowed: np.ndarray
    classes: np.ndarray  # class counts: of the left side, then of the part
    secrets: np.ndarray  # counts of sensitive values
    entropy: np.ndarray  # n·log2(n)
