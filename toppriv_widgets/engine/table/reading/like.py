"""Reading more rows in the way that a table was read."""

from collections.abc import Container, Iterable
from dataclasses import replace

import pandas as pd

from ...errors import InputError, Question, quoted
from ..table import Table
from .infer import typed
from .options import ReadOptions
from .sources import Source, read_cells


def typed_like(source: Source, table: Table, wanted: Container[str], needed: Iterable[str]) -> Table:
    """The ``wanted`` columns, with the table's types, markers and spellings. The ``needed`` ones must be there."""
    given: ReadOptions = table.options
    cells = read_cells(source, ReadOptions(header=0) if given.header == 0 else ReadOptions())
    present = [column for column in cells.columns if column.name in wanted]
    names = [column.name for column in present]
    if absent := [name for name in needed if name not in names]:
        raise InputError(f"The new rows lack {quoted(absent)}. Give them the columns of the original table.")
    labels = [name for name in names if not table[name].is_numeric]
    options = ReadOptions(
        decimal=given.decimal,
        types={name: table[name].kind for name in names if name in labels or given.of("types", name)},
        dayfirst={name: order for name in names if (order := table.tidying[name].dayfirst) is not None},
        # A label of the table stays a label, even if it looks like a gap among these few rows.
        missing={name: table.tidying[name].markers if name in labels else given.of("missing", name) for name in names},
        merge=False,
    )
    try:
        found = typed(replace(cells, columns=present), options)
    except Question as error:
        raise InputError(
            f"The new rows cannot be read as the table was. Open them with read_table first. {error}"
        ) from None
    columns = dict(found.columns)
    for name, column in found.columns.items():
        if column.size and column.kind != table[name].kind:
            raise InputError(f"In the new rows, “{name}” does not hold {table[name].kind}s. Correct them.")
        if name in labels:
            merged = {other: label for label, others in table.tidying[name].merges.items() for other in others}
            columns[name] = column.recoded(
                *pd.factorize(pd.Index([merged.get(v, v) for v in column.levels], dtype="str"))
            )
        elif not column.size:
            columns[name] = column.like(table[name])
    return replace(found, columns=columns)
