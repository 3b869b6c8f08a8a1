"""Numbers as people write them."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ..patterns import contain, match, replaced


def _pattern(decimal: str, grouping: str) -> str:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{grouping}' ’]\d{{3}})+|\d+)"
    return rf"[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?"


class Figures(NamedTuple):
    """Texts without their currency or percent signs, and which decimal mark each would fit."""

    texts: pd.Index
    point: np.ndarray
    comma: np.ndarray

    @classmethod
    def of(cls, texts: pd.Index) -> "Figures":
        point = match(texts, r"\d+")
        if point.all():
            return cls(texts, point, point)
        point = match(texts, _pattern(".", ","))
        if not point.all():
            texts = replaced(texts.str.normalize("NFKC"), "−", "-")
            # One unit for the column. A cell in another is then no number, and is asked about.
            unit = re.escape(max("$€£¥₹", key="".join(texts[:200]).count))
            texts = replaced(texts, rf"^([+-]?){unit} ?| ?{unit}$", r"\1")
            percent = contain(texts, "%$")
            if percent.any() and (percent | ~contain(texts, r"\d")).all():
                texts = replaced(texts, " ?%$", "")
            point = match(texts, _pattern(".", ","))
        return cls(texts, point, match(texts, _pattern(",", ".")))

    @property
    def fits(self) -> np.ndarray:
        return self.point | self.comma

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some text proves to be in use."""
        proof = {".": self.point & ~self.comma, ",": self.comma & ~self.point}
        return {mark for mark, texts in proof.items() if texts.any()}

    @property
    def in_doubt(self) -> bool:
        """Whether a text such as 1,234 has another value under each mark."""
        return bool(contain(self.texts[self.point & self.comma], "[.,]").any())

    @property
    def are_codes(self) -> bool:
        """Leading zeros, a dialling prefix or more digits than a float holds: a number would lose them."""
        return bool(match(self.texts, r"0\d+|\+\d[\d ]{8,}|\d{16,}").any())

    def values(self, decimal: str) -> np.ndarray:
        """NaN where a text is no number. ``decimal`` settles the texts in doubt."""
        numbers = np.full(len(self.texts), np.nan)
        with_comma = self.comma & (~self.point | (decimal == ","))
        for rows, grouping in ((self.point & ~with_comma, ","), (with_comma, ".")):
            if rows.any():
                plain = replaced(replaced(self.texts[rows], f"[{grouping}' ’+]", ""), ",", ".")
                numbers[rows] = pa.array(plain.array).cast(pa.float64())
        return numbers
