"""A typed table, with a record of what reading did to it."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..errors import InputError, quoted
from .column import Column


class Skipped(NamedTuple):
    """A line of the file that is not in the table."""

    place: str  # "title" above the header, or "extra": units, a total, a footnote, a repeated header
    line: int | None
    text: str


class Tidying(NamedTuple):
    """What typing a column changed."""

    merges: Mapping[str, tuple[str, ...]] = {}  # a label, and the other spellings that became it
    markers: tuple[str, ...] = ()  # the texts that were read as missing
    guessed: bool = False  # its type was worked out from its cells
    dayfirst: bool | None = None  # set when the dates were written with the year last


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    name: str
    columns: Mapping[str, Column]
    skipped: tuple[Skipped, ...] = ()
    tidying: Mapping[str, Tidying] = field(default_factory=dict)
    texts: Mapping[str, Column] = field(default_factory=dict)  # categories as written, before any tidying
    options: Any = None  # the ReadOptions that made it
    index: pd.Index | None = None  # that of the DataFrame that it came from

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values())).codes)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def in_order(self, names: object, argument: str) -> tuple[str, ...]:
        """Check one name or several, and put them in table order."""
        if names is None:
            return ()
        listed = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
        wanted = {column_name(name) for name in listed}
        for name in sorted(wanted - self.columns.keys()):
            near = difflib.get_close_matches(name, self.columns, 1)
            way_out = f"Did you mean {quoted(near)}?" if near else f"Choose from {quoted(self.columns, 20)}."
            raise InputError(f"{argument}: the table has no column “{name}”. {way_out}")
        return tuple(name for name in self.columns if name in wanted)

    def take(self, rows: np.ndarray) -> "Table":
        columns, texts = (
            {name: column.take(rows) for name, column in part.items()} for part in (self.columns, self.texts)
        )
        return replace(self, columns=columns, texts=texts, index=None)

    def frame(self, names: Iterable[str] | None = None) -> pd.DataFrame:
        return pd.DataFrame({name: self[name].series() for name in (self.columns if names is None else names)})


def column_name(label: object) -> str:
    """Column names are text, whatever a DataFrame calls them."""
    parts = label if isinstance(label, tuple) else (label,)
    return " ".join(str(part) for part in parts).strip()
