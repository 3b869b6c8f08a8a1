"""Functions from a result to an Altair chart. They are given figures, never rows or cell values."""
