"""What a method set out to achieve, and the check that it did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from . import measures

_SLACK = 1e-9


class Achieved(NamedTuple):
    """The weakest figure in any group. Those that were not promised are None."""

    k: int
    l: float | None
    t: float | None
    confidence: float | None
    personal: bool  # whether each row's own k is met


@dataclass(frozen=True)
class Promise:
    quasi: tuple[str, ...]
    k: int
    sensitive: tuple[str, ...] = ()
    l: float = 1
    entropy: bool = False  # l is entropy l-diversity, not a count of distinct values
    t: float | None = None
    L: int | None = None  # the attacker knows at most this many quasi-identifiers
    C: float | None = None
    listed: Mapping[str, Sequence[object]] = field(default_factory=dict, repr=False)  # the values that C limits

    def measure(self, frame: pd.DataFrame, personal_k: np.ndarray | None = None) -> Achieved:
        ks, ls, ts, confidences, personal = [], [], [], [], True
        # Fewer columns only merge groups, so the largest combinations are the ones to check.
        for known in combinations(self.quasi, min(self.L or len(self.quasi), len(self.quasi))):
            groups = measures.groups_of(frame, known)
            sizes = measures.group_sizes(groups)
            ks.append(int(sizes.min()))
            personal &= personal_k is None or bool((sizes[groups] >= personal_k).all())
            for name in self.sensitive:
                if self.l > 1:
                    ls.append((measures.entropy_l if self.entropy else measures.distinct_l)(groups, frame[name]))
                if self.t is not None:
                    ts.append(measures.t_distance(groups, frame[name]))
                if self.C is not None:
                    confidences.append(measures.highest_confidence(groups, frame[name], self.listed.get(name)))
        return Achieved(min(ks), min(ls, default=None), max(ts, default=None), max(confidences, default=None), personal)

    def broken(self, achieved: Achieved) -> list[str]:
        """The names of the settings that are not met."""
        failures = {
            "k": achieved.k < self.k or not achieved.personal,
            "l": achieved.l is not None and achieved.l < self.l - _SLACK,
            "t": achieved.t is not None and achieved.t > (self.t or 0) + _SLACK,
            "C": achieved.confidence is not None and achieved.confidence > (self.C or 0) + _SLACK,
        }
        return [name for name, failed in failures.items() if failed]
