"""DiffGen (Khokhar, section 3.3.2): top-down specialisation with private choices, and a noisy table of counts."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from ...errors import check_integer
from ...table.column import Column
from ...table.hierarchy import Hierarchy
from ...table.information import crosstab
from ..job import Job, setting
from ..regions import Axis, TreeAxis
from ..specialise import Label, Move, Specialisation
from .method import Drawn, PrivateMethod
from .public import PublicAxis

MOST_CELLS = 20_000  # every cell of the table gets noise, empty or not


@dataclass(frozen=True, repr=False)
class DiffGen(PrivateMethod):
    """Refines labels ``specialisations`` times with half of ε, and publishes noisy counts with the other half.

    Categories follow the hierarchy that is their domain, or else are halved in their declared order.
    The other settings are those of `TopDiff`.
    """

    title: ClassVar[str] = "Publish noisy counts"
    summary: ClassVar[str] = "DiffGen. As private as TOP_Diff, on one grid of labels. Usually less accurate."

    specialisations: int = setting(
        8, "Refinements", "How many times a label is split. More give finer labels, and noisier counts.",
        steps=(2, 4, 6, 8, 10, 13, 16), expert=True,
    )  # fmt: skip

    def __post_init__(self) -> None:
        super().__post_init__()
        check_integer("specialisations", self.specialisations, 1)

    def draw(
        self, columns: Sequence[Column], classes: Column, epsilon: float, job: Job, hierarchies: Mapping[str, Hierarchy]
    ) -> Drawn:
        from . import noise
        from .tree import without_negatives

        tree = Specialisation([_axis(column, hierarchies.get(column.name)) for column in columns], len(classes.codes))
        options = {label: list(_moves(tree, label, classes)) for label in tree.tops}
        widths, spent = [1] * len(columns), 0.0
        for _ in range(self.specialisations):
            room = MOST_CELLS / (classes.size * math.prod(widths))
            offered = [
                (label, move, score)
                for label, moves in options.items()
                for move, score in moves
                if (widths[label.column] + move.children - 1) / widths[label.column] <= room
            ]
            if not offered:
                break
            chosen, cost = noise.best(np.array([score for *_, score in offered]), 1, epsilon / 2 / self.specialisations)
            label, move, _ = offered[chosen]
            del options[label]
            options |= {child: list(_moves(tree, child, classes)) for child in tree.apply(label, move)}
            widths[label.column] += move.children - 1
            spent += cost

        recoding, of_rows = tree.recoding(keep_empty=True)
        used = [
            column.name
            for column, width in zip(columns, widths, strict=True)
            if width > 1 or column.name in job.required
        ]
        finest = [recoding.finest(name) for name in used]
        shape = [*map(len, finest), classes.size]
        places = [np.searchsorted(regions, of_rows[name].codes) for name, regions in zip(used, finest, strict=True)]
        true = np.bincount(np.ravel_multi_index((*places, classes.codes), shape), minlength=math.prod(shape))
        counts, cost = noise.counts(true, epsilon / 2)
        *made, labels = np.unravel_index(np.repeat(np.arange(len(counts)), without_negatives(counts)), shape)
        regions = {name: some[place] for name, some, place in zip(used, finest, made, strict=True)}
        grid = pd.DataFrame(
            {
                "Column": used,
                "Labels": [", ".join(recoding.labels[name][some]) for name, some in zip(used, finest, strict=True)],
            }
        )
        return Drawn(recoding.only(used), regions, labels, spent + cost, {"The labels that it chose": grid})


def _axis(column: Column, hierarchy: Hierarchy | None) -> Axis:
    axis = PublicAxis(column.as_ordered()) if hierarchy is None else TreeAxis(column, hierarchy)
    axis.gappy = False  # whether any cell is missing is not public
    return axis


def _moves(tree: Specialisation, label: Label, classes: Column) -> Iterator[tuple[Move, int]]:
    """Each refinement, scored by the rows that its children's commonest classes get right.

    Missing cells go with the last child.
    """
    column, width = tree.axes[label.column].column, label.high - label.low
    if width < 2:
        return
    codes = np.minimum(tree.codes(label).astype(np.int64) - label.low, width - 1)
    below = np.vstack(
        [
            np.zeros(classes.size, np.int64),
            crosstab(codes, width, classes.codes[label.rows], classes.size).cumsum(axis=0),
        ]
    )
    cuts = range(1, width) if column.is_numeric else [width // 2]
    along = tree.along_hierarchy(label)
    for bounds in [np.array([0, cut, width]) for cut in cuts] if along is None else [along - label.low]:
        yield Move(bounds + label.low, len(bounds) - 2), int((below[bounds[1:]] - below[bounds[:-1]]).max(axis=1).sum())
