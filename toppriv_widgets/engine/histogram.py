"""Listing the distinct codes of a node in order, without sorting.

Codes are marked in a bitmap, and the bitmap's words in a second one. Reading both back
costs little more than the number of distinct codes, however many the column has.
"""

import numpy as np
from numpy import uint64

from .jit import inline, lowest_bit


def new_marks(size: int) -> np.ndarray:
    """A clear bitmap for the codes from 0 to ``size``."""
    return np.zeros((2, size // 64 + 1), np.int64)


@inline
def mark(marks: np.ndarray, code: int, size: int) -> None:
    marks[0, uint64(code >> 6)] |= 1 << (code & 63)
    if size >= 1024:
        marks[1, uint64(code >> 12)] |= 1 << ((code >> 6) & 63)


@inline
def drain(marks: np.ndarray, size: int, codes: np.ndarray) -> int:
    """Write the marked codes in rising order, clear the marks, and return the count."""
    if size < 1024:
        marks[1, 0] = (2 << (size >> 6)) - 1
    count = 0
    for upper in range((size >> 12) + 1):
        words = marks[1, upper]
        marks[1, upper] = 0
        while words:
            word = (upper << 6) + lowest_bit(words)
            words &= words - 1
            bits = marks[0, uint64(word)]
            marks[0, uint64(word)] = 0
            while bits:
                codes[uint64(count)] = (word << 6) + lowest_bit(bits)
                bits &= bits - 1
                count += 1
    return count
