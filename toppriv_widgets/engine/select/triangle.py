"""Where in the triangle of weights each subset wins.

E(S) is linear in the weights, so each winner has one convex polygon.
"""

from typing import NamedTuple

import numpy as np


class Territory(NamedTuple):
    winner: int
    corners: np.ndarray  # weights, in order around the polygon
    share: float  # of the triangle's area


def letters(number: int) -> str:
    """A subset's name in the triangle and beside it: A, B, …, Z, AA, AB, …"""
    return (letters(number // 26 - 1) if number >= 26 else "") + chr(65 + number % 26)


def _clip(corners: np.ndarray, lead: np.ndarray) -> np.ndarray:
    """The part of a polygon where ``corners @ lead`` is not negative."""
    heights, kept = corners @ lead, []
    for at in range(len(corners)):
        before, here = heights[at - 1], heights[at]
        if before * here < 0:
            kept.append(corners[at - 1] + (corners[at] - corners[at - 1]) * before / (before - here))
        if here >= 0:
            kept.append(corners[at])
    return np.array(kept).reshape(-1, 3)


def territories(scores: np.ndarray, ties: np.ndarray) -> list[Territory]:
    """``scores`` has a line per subset: its E(S) at the three corners."""
    found = []
    for subset, own in enumerate(scores):
        no_worse = (scores >= own).all(axis=1)
        if (no_worse & ((scores > own).any(axis=1) | (ties < ties[subset]))).any():
            continue
        corners, leads = np.eye(3), own - scores
        while len(corners) and (worst := (corners @ leads.T).min(axis=0)).min() < -1e-9:
            corners = _clip(corners, leads[worst.argmin()])
        x, y = corners[:, 0], corners[:, 1]
        if (share := abs(float(x @ np.roll(y, 1) - y @ np.roll(x, 1)))) > 1e-9:
            found.append(Territory(subset, corners, share))
    return found
