"""From a file or a DataFrame to a typed table: first the cells, as they are, and then their types."""

from .cells import Cells
from .infer import typed
from .options import ReadOptions
from .sources import SUFFIXES, Source, Upload, read_cells, read_table

__all__ = ["SUFFIXES", "Cells", "ReadOptions", "Source", "Upload", "read_cells", "read_table", "typed"]
