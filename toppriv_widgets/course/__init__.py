"""A course of eight lessons on privacy for tables. `install` copies it to a folder of your own."""

from .exercises import check
from .folder import install
from .town import messy_spreadsheet, town

__all__ = ["check", "install", "messy_spreadsheet", "town"]
