"""How large a table may be."""

from ...errors import InputError

BYTES = 4 * 2**30
ROWS = 20_000_000
COLUMNS = 5_000
CELLS = 1_000_000_000
SHEET_CELLS = 100_000_000  # a sheet is unpacked into a full rectangle
CELL_LENGTH = 100_000
EXPANSION = 200  # a compressed file may unpack to this many times its size,
SMALL = 200 * 2**20  # or to this many bytes


def check_bytes(size: int) -> None:
    if size > BYTES:
        raise InputError(f"The file is larger than the limit of {BYTES >> 30} GB. Split it, or drop columns.")


def unpacked_limit(packed: int) -> int:
    return min(BYTES, max(SMALL, EXPANSION * packed))


def check_unpacked(size: int, packed: int) -> None:
    if size > unpacked_limit(packed):
        raise InputError(
            f"The file unpacks to more than {unpacked_limit(packed) >> 20:,} MB, the limit for a compressed file "
            "of its size. If that is right, save it as an uncompressed CSV file."
        )


def check_shape(rows: int, columns: int, cells: int = CELLS) -> None:
    if rows > ROWS:
        raise InputError(f"The table has more than the limit of {ROWS:,} rows. Split it, or take a sample.")
    if columns > COLUMNS:
        raise InputError(f"The table has {columns:,} columns; the limit is {COLUMNS:,}. Drop some.")
    if rows * columns > cells:
        raise InputError(
            f"The table spans {rows:,} rows and {columns:,} columns, over the limit of {cells:,} cells. "
            "Delete stray cells far from the data, or take a sample."
        )


def check_cell(length: int, where: str) -> None:
    if length > CELL_LENGTH:
        raise InputError(
            f"{where} has a cell longer than the limit of {CELL_LENGTH:,} characters. "
            "Look for a quote that is never closed, or drop the column."
        )
