"""What the user can say about a file, where it cannot be worked out."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar

from ...errors import InputError, check_integer, check_option
from ..column import KINDS


@dataclass(frozen=True)
class ReadOptions:
    """See `read_table` for what each means."""

    LAYOUT: ClassVar = ("sheet", "header", "separator", "encoding", "trim")

    sheet: str | None = None
    header: int | None = None
    separator: str | None = None
    encoding: str | None = None
    trim: bool = True
    decimal: str | None = None
    dayfirst: bool | Mapping[str, bool] | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    missing: Sequence[str] | Mapping[str, Sequence[str]] | None = None
    order: Mapping[str, Sequence[str]] = field(default_factory=dict)
    merge: bool | Mapping[str, bool] = True

    def __post_init__(self) -> None:
        check_option("decimal", self.decimal, (None, ".", ","))
        if self.header is not None:
            check_integer("header (a line number, or 0 for none)", self.header, 0)
        if self.separator is not None and (len(self.separator.encode()) != 1 or self.separator in '"\r\n'):
            raise InputError("separator must be one character, such as ';' or '\\t'.")
        if not isinstance(self.types, Mapping) or not isinstance(self.order, Mapping):
            raise InputError("types and order are given by column, as in types={'postcode': 'category'}.")
        if not all(isinstance(labels, list | tuple | None) for labels in self.order.values()):
            raise InputError("order gives each column a list of its categories.")
        for kind in self.types.values():
            check_option("A column's type", kind, KINDS)
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise InputError("encoding is not one that Python knows. Try 'utf-8' or 'cp1252'.") from None

    def updated(self, **changes: Any) -> "ReadOptions":
        """With these changes. Settings by column are added to those already made."""
        known = [option.name for option in fields(self)]
        for name, value in changes.items():
            if name not in known:
                raise InputError(f"There is no option “{name}”. The reading options are {', '.join(known)}.")
            if isinstance(value, Mapping):
                before = getattr(self, name)
                earlier = before if isinstance(before, Mapping) else {}
                changes[name] = {**earlier, **{str(column): setting for column, setting in value.items()}}
        return replace(self, **changes)

    def of(self, option: str, column: str) -> Any:
        """One column's setting, whether it was made by column or for all."""
        value = getattr(self, option)
        return value.get(column) if isinstance(value, Mapping) else value

    @property
    def layout(self) -> tuple[object, ...]:
        """The options that decide the cells. The rest decide only their types."""
        return tuple(getattr(self, name) for name in self.LAYOUT)
