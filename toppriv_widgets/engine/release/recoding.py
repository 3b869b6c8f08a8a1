"""How a release's labels follow from raw values, in the form that the recipient gets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..table.column import Column
from .export import recode
from .regions import Region


class Branches(NamedTuple):
    """The branches of one or more trees of splits. Each comes after the one that it grows from."""

    parent: np.ndarray  # -1 at the top of a tree
    column: np.ndarray  # the place among the generalised columns of the one that was split
    region: np.ndarray
    rows: np.ndarray


@dataclass(frozen=True, eq=False, repr=False)
class Recoding:
    """A column's region 0 is the whole of it."""

    regions: Mapping[str, Sequence[Region]]
    branches: Branches

    @cached_property
    def labels(self) -> dict[str, pd.Index]:
        return {
            name: pd.Index([region.label for region in regions], dtype="str") for name, regions in self.regions.items()
        }

    def column(self, name: str, regions: np.ndarray) -> Column:
        return Column(
            name,
            "category",
            regions.astype(np.min_scalar_type(len(self.labels[name]))),
            self.labels[name],
            True,
        )

    @cached_property
    def trees(self) -> dict[str, Any]:
        """The ``roots`` and ``splits`` of the recoding file. A split lists its largest branch last."""
        names = list(self.regions)
        splits: list[Any] = []
        roots: list[int] = []
        parents, columns, regions, rows = (part.tolist() for part in self.branches)
        split_of: dict[tuple[int, int], int] = {}
        entries = [[region, None] for region in regions]
        for branch in sorted(range(len(rows)), key=lambda branch: (parents[branch], columns[branch], rows[branch])):
            parent, column = parents[branch], columns[branch]
            if (parent, column) not in split_of:
                split_of[parent, column] = len(splits)
                if parent < 0:
                    roots.append(len(splits))
                else:
                    entries[parent][1] = len(splits)
                splits.append([names[column], []])
            splits[split_of[parent, column]][1].append(entries[branch])
        return {"roots": roots, "splits": splits}

    def described(self, name: str, kind: str) -> dict[str, Any]:
        return {"name": name, "kind": kind, "regions": [region.described() for region in self.regions[name]]}

    def apply(self, columns: Mapping[str, Column]) -> dict[str, Column]:
        """Recode the generalised ones among these raw columns, by the same code as the recipient does."""
        if not self.regions:
            return dict(columns)
        raw = pd.DataFrame({name: columns[name].series() for name in self.regions})
        described = [self.described(name, columns[name].kind) for name in self.regions]
        found = recode.locate(raw, {"columns": described, **self.trees})
        return {name: self.column(name, found[name]) if name in found else column for name, column in columns.items()}


def unchanged() -> Recoding:
    return Recoding({}, Branches(*np.empty((4, 0), int)))
