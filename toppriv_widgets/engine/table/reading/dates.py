"""Dates as people write them."""

import datetime
import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..patterns import match

_TIME = r"(?:,?[ T]\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?(?: ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?))?)?"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_YEAR = r"(?:\d{4}|\d\d)"

_YEAR_FIRST = rf"\d{{4}}[-/.]\d{{1,2}}[-/.]\d{{1,2}}{_TIME}"
_YEAR_LAST = rf"(\d{{1,2}})[-/.] ?(\d{{1,2}})[-/.] ?({_YEAR})({_TIME})"
_IN_WORDS = rf"(?:[A-Za-z]{{3,9}},? )?(?:{_DAY}[- /]?{_MONTH}|{_MONTH}[- ]{_DAY}),?[- /]?{_YEAR}{_TIME}"
SERIAL = r"(?:[1-5]\d|[3-9])\d{3}(?:\.\d+)?"  # a spreadsheet's count of days, from 1908 to 2064
NAMES = "date|datum|dob|birthdate|born|admitted|discharged"


def fits(texts: pd.Index) -> np.ndarray:
    return match(texts, f"{_YEAR_FIRST}|{_YEAR_LAST}|{_IN_WORDS}")


class Dates(NamedTuple):
    texts: pd.Index
    year_last: np.ndarray  # the texts such as 01/02/2024
    parts: pd.DataFrame  # their two numbers, year and time

    @classmethod
    def of(cls, texts: pd.Index) -> "Dates":
        year_last = match(texts, _YEAR_LAST)
        return cls(texts, year_last, texts[year_last].str.extract(f"^{_YEAR_LAST}$"))

    @property
    def orders(self) -> set[bool]:
        """The values of ``dayfirst`` that some text proves."""
        return {place == 0 for place in (0, 1) if (self.parts[place].astype(int) > 12).any()}

    @property
    def in_doubt(self) -> bool:
        return bool((self.parts[0].astype(int) != self.parts[1].astype(int)).any())

    def values(self, dayfirst: bool) -> pd.DatetimeIndex:
        """NaT where a text is no date."""
        texts = pd.Series(self.texts.where(fits(self.texts)))
        day, month = (0, 1) if dayfirst else (1, 0)
        year, parts = self.parts[2].map(_full_year).astype("str"), self.parts.fillna("")
        ordered = year + "-" + parts[month].str.zfill(2) + "-" + parts[day].str.zfill(2) + parts[3]
        texts[self.year_last] = ordered.to_numpy()
        compact = match(self.texts, r"\d{8}")
        texts[compact] = self.texts[compact]
        moments = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")

        # The general parser is slow, and would swap day and month to make a date fit.
        rest = moments.isna() & texts.notna() & ~texts.str.match(r"\d{4}[-/.](?:1[3-9]|[2-9]\d)[-/.]")
        spelt = texts[rest].str.replace(rf"^([^:]*[A-Za-z][^:]*?)(?<![\d:])(\d\d)({_TIME})$", _with_century, regex=True)
        moments[rest] = pd.to_datetime(spelt, format="mixed", errors="coerce", utc=True).dt.as_unit("us")
        serial = match(self.texts, SERIAL)
        seconds = np.round(self.texts[serial].astype(float) * 86_400)
        moments[serial] = pd.to_datetime(seconds, unit="s", origin="1899-12-30", utc=True).as_unit("us")
        return pd.DatetimeIndex(moments)


def _full_year(year: str) -> str:
    """Two digits mean the latest such year that is not far ahead: tables of people look back."""
    latest = datetime.date.today().year + 5
    return year if len(year) == 4 else str(latest - (latest - int(year)) % 100)


def _with_century(found: re.Match[str]) -> str:
    return f"{found[1]}{_full_year(found[2])}{found[3]}"
