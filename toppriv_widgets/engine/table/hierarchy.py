"""A generalisation hierarchy: for each value, ever coarser labels, ending in ``*``."""

import csv
import io
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..files import write_file
from .column import Column
from .intervals import parsed, written

TOP = "*"
Lines = Sequence[Sequence[str]]


class HierarchyError(InputError):
    """``fix`` says what `Hierarchy.repaired` would do about it."""

    def __init__(self, message: str, fix: str) -> None:
        super().__init__(message)
        self.fix = fix


@dataclass(frozen=True, repr=False)
class Hierarchy:
    """Lines as in ARX's files: a value first, and its most general label last.

    >>> Hierarchy([["Paris", "France", "*"], ["Lyon", "France", "*"], ["Rome", "Italy", "*"]])
    Hierarchy(3 values, 3 levels)
    """

    lines: tuple[tuple[str, ...], ...]

    def __init__(self, lines: Iterable[Iterable[object]]) -> None:
        cells = [tuple(str(cell).strip() for cell in line) for line in lines]
        _check(cells)
        if len({line[-1] for line in cells}) > 1 or len(cells[0]) == 1:
            cells = [(*line, TOP) for line in cells]
        object.__setattr__(self, "lines", tuple(dict.fromkeys(cells)))

    def __repr__(self) -> str:
        return f"Hierarchy({len(self.lines)} values, {len(self.lines[0])} levels)"

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Hierarchy":
        """Read ARX's format: no header, and semicolons between the cells."""
        from .reading.sources import contents

        return cls(parse_lines(contents(Path(path)), Path(path).name))

    def write(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=";", lineterminator="\n").writerows(self.lines)
        write_file(Path(path), text.getvalue().encode(), overwrite)

    @classmethod
    def repaired(cls, lines: Lines, column: Column) -> "Hierarchy":
        """Short lines repeat their value, a label keeps its first parent, and absent values go under the top."""
        kept = [[cell for cell in line if cell.strip()] for line in lines if any(map(str.strip, line))]
        depth = max([2, *map(len, kept)])
        parents: dict[tuple[int, str], str] = {}
        mended = [[line[0]] * (depth - len(line)) + line for line in kept]
        for line in mended:
            for level in range(depth - 1):
                line[level + 1] = parents.setdefault((level, line[level]), line[level + 1])
        whole = cls(mended).lines if mended else ((TOP, TOP),)
        absent = [value for value, place in zip(value_texts(column), _places(whole, column), strict=True) if place < 0]
        return cls(
            [
                *(whole if mended else ()),
                *([value] * (len(whole[0]) - 1) + [whole[0][-1]] for value in absent),
            ]
        )

    def places(self, column: Column) -> np.ndarray:
        """The line of each of the column's levels; -1 for one that no row has and no line lists."""
        places = _places(self.lines, column)
        if len(absent := np.flatnonzero((places < 0) & (column.counts[:-1] > 0))):
            row = int(np.isin(column.codes, absent).argmax()) + 1
            raise HierarchyError(
                f"The hierarchy of “{column.name}” misses {len(absent):,} of its values, first the one in row {row:,}. "
                "Add a line for each.",
                "Add the missing values under the top",
            )
        return places


def parse_lines(data: bytes, name: str) -> list[list[str]]:
    from .reading.delimited import decode

    text = decode(data, name, None).removeprefix("\ufeff")
    separator = next((mark for mark in ";\t," if mark in text), ";")
    return [
        line for line in csv.reader(io.StringIO(text, newline=None), delimiter=separator) if any(map(str.strip, line))
    ]


def value_texts(column: Column) -> list[str]:
    return [written(value, column.kind) for value in column.numbers] if column.is_numeric else list(column.levels)


def line_values(lines: Lines, kind: str) -> np.ndarray:
    """The number or date that begins each line; NaN where it is neither."""

    def value(text: str) -> float:
        try:
            return parsed(text.replace(",", "."), kind)
        except ValueError:
            return np.nan

    return np.array([value(line[0]) for line in lines])


def _places(lines: Lines, column: Column) -> np.ndarray:
    if column.is_numeric:
        place_of = {value: place for place, value in enumerate(line_values(lines, column.kind).round(9).tolist())}
        return np.array([place_of.get(value, -1) for value in column.numbers.round(9).tolist()], int)
    labels = pd.Index([line[0] for line in lines], dtype="str")
    loose = {label.lower(): place for place, label in enumerate(labels)}
    exact = labels.get_indexer(column.levels)
    return np.where(exact >= 0, exact, [loose.get(label.lower(), -1) for label in column.levels]).astype(int)


def _check(lines: Lines) -> None:
    if not lines or not lines[0]:
        raise InputError("The hierarchy is empty. Give a line for each value, with its coarser labels after it.")
    parents: dict[tuple[int, str], tuple[str, int]] = {}
    for number, line in enumerate(lines, 1):
        if len(line) != len(lines[0]) or not all(line):
            raise HierarchyError(
                f"The hierarchy is ragged: line {number} has {sum(map(bool, line))} labels, but line 1 has "
                f"{len(lines[0])} places. Repeat a label to fill a level.",
                "Fill the short lines",
            )
        for level in range(len(line) - 1):
            parent, first = parents.setdefault((level, line[level]), (line[level + 1], number))
            if parent != line[level + 1]:
                raise HierarchyError(
                    "The hierarchy gives a label two parents: "
                    f"the one in place {level + 1} of lines {first} and {number}. "
                    "Choose one parent.",
                    "Keep each label's first parent",
                )
