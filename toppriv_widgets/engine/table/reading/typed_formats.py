"""Formats that store their columns' types: Parquet, ARFF, SPSS and Stata."""

import io
import re
from typing import Any

import arff
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from ...errors import InputError
from . import limits
from .cells import Cells, cell_text, from_frame
from .delimited import decode
from .options import ReadOptions

_DATE_ATTRIBUTE = re.compile(r"""^(\s*@attribute\s+(?:"[^"]*"|'[^']*'|\S+)\s+)date\b.*$""", re.I | re.M)


def read_parquet(data: bytes, name: str, options: ReadOptions) -> Cells:
    file = pa.parquet.ParquetFile(pa.BufferReader(data))
    about = file.metadata
    limits.check_shape(about.num_rows, about.num_columns)
    limits.check_unpacked(sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups)), len(data))
    # Text stays in its dictionary, or one long cell repeated in every row could fill the memory.
    text = [field.name for field in file.schema_arrow if field.type in (pa.string(), pa.large_string())]
    frame = pa.parquet.ParquetFile(pa.BufferReader(data), read_dictionary=text).read().to_pandas()
    return from_frame(frame.reset_index(drop=True), name, undeclared=text)


def read_arff(data: bytes, name: str, options: ReadOptions) -> Cells:
    text = decode(data, name, options.encoding)
    limits.check_shape(text.count("\n"), 1)
    # The library lacks the date type. Such cells are text to it, and are typed like any other text.
    text = _DATE_ATTRIBUTE.sub(r"\1string", text)
    try:
        parsed = arff.loads(text)
    except arff.ArffException as error:  # its message would quote the line
        raise InputError(f"Line {error.line} of {name} is not valid ARFF. Compare it with the header.") from None
    frame = pd.DataFrame(parsed["data"], columns=[column for column, _ in parsed["attributes"]])
    for place, (_, kind) in enumerate(parsed["attributes"]):
        if isinstance(kind, list):
            frame.isetitem(place, pd.Categorical(frame.iloc[:, place], kind))
    return from_frame(frame, name)


def read_statistics(data: bytes, name: str, options: ReadOptions) -> Cells:
    try:
        import pyreadstat
    except ImportError:
        raise InputError(
            "SPSS and Stata files need the “stats” extra of toppriv-widgets. Install it with: pip install pyreadstat"
        ) from None
    load: Any = pyreadstat.read_dta if ".dta" in name.lower() else pyreadstat.read_sav
    _, about = load(io.BytesIO(data), metadataonly=True)
    limits.check_shape(about.number_rows or 0, about.number_columns)
    frame, about = load(io.BytesIO(data), encoding=options.encoding)
    for column, labels in about.variable_value_labels.items():
        # Labels on a few values only, such as 99 for "99 or older", leave a number a number.
        present = frame[column].dropna()
        if present.isin(labels).mean() > 0.5:
            codes = sorted(
                {
                    *present.unique(),
                    *(code for code in labels if isinstance(code, str) == (present.dtype.kind not in "iuf")),
                }
            )
            names = {code: labels.get(code, cell_text(code)) for code in codes}
            frame[column] = pd.Categorical(frame[column].map(names), list(dict.fromkeys(names.values())))
    return from_frame(frame, name)
