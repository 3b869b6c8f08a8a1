"""A table before its types are known."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...errors import InputError, quoted
from ..column import Column
from ..table import Skipped, column_name
from . import limits


@dataclass(frozen=True, eq=False, repr=False)
class Cells:
    """Columns of text are undeclared categories. Others come with the type that their source gave."""

    name: str
    columns: Sequence[Column]
    skipped: tuple[Skipped, ...] = ()
    decimal: str | None = "."  # the mark that such a source usually has
    index: pd.Index | None = None

    def __post_init__(self) -> None:
        if not self.columns or not len(self.columns[0].codes):
            raise InputError(f"{self.name} has no rows. Check that the export finished, and had no filter on.")
        repeated = [name for name, count in Counter(c.name for c in self.columns).items() if count > 1]
        if repeated:
            raise InputError(f"Duplicate column names: {quoted(repeated)}. Rename them so that each is unique.")
        for column in self.columns:
            if column.kind == "category" and column.size:
                limits.check_cell(column.levels.str.len().max(), f"Column “{column.name}”")


def from_frame(frame: pd.DataFrame, name: str, undeclared: Container[str] = ()) -> Cells:
    """The index is left behind, and the frame is not changed.

    ``undeclared`` names the Categoricals that are only a compact way to hold text.
    """
    limits.check_shape(*frame.shape)
    columns = [from_series(column_name(label), values) for label, values in frame.items()]
    return Cells(name, [replace(c, declared=False) if c.name in undeclared else c for c in columns], index=frame.index)


def from_series(name: str, values: pd.Series) -> Column:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return _declared(name, values.array)
    if isinstance(values.dtype, np.dtype) and values.dtype.kind == "i":
        codes, distinct = pd.factorize(values.to_numpy(), sort=True)
        if np.abs(distinct).max(initial=0) <= 2**53:
            return Column.from_codes(name, "number", codes, pd.Index(distinct, dtype=np.int64))
    try:
        codes, distinct = pd.factorize(values)
    except (TypeError, NotImplementedError):  # cells that hold lists or dictionaries
        codes, distinct = pd.factorize(values.astype(object).map(str, na_action="ignore"))
    found = Column.from_codes(name, "category", codes, distinct)
    holds = pd.api.types.infer_dtype(distinct if distinct.dtype.kind in "iufbmM" else distinct.to_numpy(object))
    if holds in ("integer", "floating", "mixed-integer-float", "decimal"):
        return as_numbers(found, np.asarray(distinct, dtype=float), integers=distinct if holds == "integer" else None)
    if holds in ("timedelta", "timedelta64"):
        return as_numbers(found, np.asarray(pd.to_timedelta(distinct) / pd.Timedelta(days=1), dtype=float))
    if holds in ("date", "datetime", "datetime64", "period"):
        return as_dates(found, pd.PeriodIndex(distinct).to_timestamp() if holds == "period" else distinct)
    return Column(name, "category", found.codes, as_text(distinct))


def _declared(name: str, values: pd.Categorical) -> Column:
    found = Column.from_codes(
        name, "category", values.codes, values.categories, declared=True, ordered=bool(values.ordered)
    )
    if values.categories.dtype == "str":
        return found
    codes, labels = pd.factorize(as_text(values.categories))  # 1 and "1" become one
    return found.recoded(codes, labels, declared=True, ordered=bool(values.ordered))


def as_text(values: pd.Index) -> pd.Index:
    if isinstance(values.dtype, pd.StringDtype):
        return values.astype("str")
    return pd.Index([cell_text(value) for value in values], dtype="str")


def cell_text(value: object) -> str:
    if isinstance(value, float | np.floating) and float(value).is_integer() and abs(float(value)) < 2**63:
        return str(int(value))
    return str(value).removesuffix(" 00:00:00") if hasattr(value, "hour") else str(value)


def as_numbers(column: Column, numbers: np.ndarray, integers: pd.Index | None = None) -> Column:
    """Give each level its number. Infinities cannot be modelled or binned, and count as missing."""
    finite = np.isfinite(numbers)
    largest = np.abs(numbers[finite]).max(initial=0)
    if integers is not None and largest > 2**53:  # a code, whose last digits a float would lose
        return Column(column.name, "category", column.codes, as_text(integers))
    codes, levels = pd.factorize(np.where(finite, numbers + 0.0, np.nan), sort=True)
    whole = largest <= 2**53 and bool((levels == np.floor(levels)).all())
    return column.recoded(codes, pd.Index(levels.astype(np.int64) if whole else levels), "number")


def as_dates(column: Column, moments: pd.Index) -> Column:
    """Give each level its date. Times with a zone become UTC."""
    plain = pd.DatetimeIndex(pd.to_datetime(moments, utc=True)).tz_localize(None).as_unit("us")
    codes, levels = pd.factorize(plain, sort=True)
    return column.recoded(codes, levels, "date")
