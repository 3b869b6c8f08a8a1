"""A global recoding that grows from the top: each label that may be replaced by finer ones, and how.

Top-down specialisation and DiffGen differ only in how they choose among these moves.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..table.column import Column
from .recoding import Branches, Recoding
from .regions import Axis, TreeAxis


class Move(NamedTuple):
    """Replace a label by those between ``bounds``. ``missing`` is the child that takes the missing cells.

    It is one past the last if they get a label of their own.
    """

    bounds: np.ndarray
    missing: int

    @property
    def children(self) -> int:
        return max(len(self.bounds) - 1, self.missing + 1)

    def child_of(self, codes: np.ndarray, size: int) -> np.ndarray:
        return np.append(np.searchsorted(self.bounds[1:-1], np.arange(size), "right"), self.missing)[codes]


@dataclass(frozen=True, eq=False)
class Label:
    """A range of codes on one axis, and the rows in it."""

    column: int
    low: int
    high: int
    missing: bool
    rows: np.ndarray
    number: int = -1  # among the branches
    parent: int = -1


class Specialisation:
    def __init__(self, axes: Sequence[Axis], rows: int) -> None:
        self.axes = axes
        self.tops = [Label(place, 0, axis.column.size, True, np.arange(rows)) for place, axis in enumerate(axes)]
        self.labels: list[Label] = []

    def codes(self, label: Label) -> np.ndarray:
        return self.axes[label.column].column.codes[label.rows]

    def along_hierarchy(self, label: Label) -> np.ndarray | None:
        axis = self.axes[label.column]
        return axis.children(label.low, label.high) if isinstance(axis, TreeAxis) else None

    def apply(self, label: Label, move: Move) -> list[Label]:
        child_of = move.child_of(self.codes(label), self.axes[label.column].column.size)
        parts = np.split(
            label.rows[np.argsort(child_of.astype(np.min_scalar_type(move.children)), kind="stable")],
            np.bincount(child_of, minlength=move.children).cumsum()[:-1],
        )
        spans = [*zip(move.bounds[:-1].tolist(), move.bounds[1:].tolist(), strict=True), (0, 0)]
        children = [
            Label(
                label.column,
                *spans[child],
                label.missing and child == move.missing,
                rows,
                len(self.labels) + child,
                label.number,
            )
            for child, rows in enumerate(parts)
        ]
        self.labels += children
        return children

    def recoding(self, keep_empty: bool = False) -> tuple[Recoding, dict[str, Column]]:
        """Labels without rows are left out, so that new rows get labels that the release has."""
        labels = [label for label in self.labels if keep_empty or len(label.rows)]
        renumber = {-1: -1} | {label.number: place for place, label in enumerate(labels)}
        regions, of_rows, own = {}, {}, np.zeros(len(labels), np.int64)
        for top, axis in zip(self.tops, self.axes, strict=True):
            keys = {(top.low, top.high, True): 0}
            of_rows[axis.column.name] = found = np.zeros(len(top.rows), np.int32)
            for label in labels:
                if label.column == top.column:
                    key = label.low, label.high, label.missing or not axis.gappy
                    found[label.rows] = own[renumber[label.number]] = keys.setdefault(key, len(keys))
            regions[axis.column.name] = axis.regions(*map(np.array, zip(*keys, strict=True)))
        lines = [(renumber[label.parent], label.column, 0 if keep_empty else len(label.rows)) for label in labels]
        parents, columns, sizes = np.array(lines, np.int64).reshape(-1, 3).T
        recoding = Recoding(regions, Branches(parents, columns, own, sizes))
        return recoding, {name: recoding.column(name, found) for name, found in of_rows.items()}
