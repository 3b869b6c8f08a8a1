"""Scores for single columns, which need no classifier (Jafer, section 6.2)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..errors import check_option
from ..progress import current
from ..table.column import Column
from ..table.information import crosstab, entropy, information_gain, mdl_cuts
from ..table.intervals import binned
from .relief import relief

FILTERS = {
    "info_gain": "Information gain",
    "gain_ratio": "Gain ratio",
    "chi_squared": "Chi-squared",
    "symmetric_uncertainty": "Symmetric uncertainty",
    "relieff": "ReliefF",
}
CORRELATIONS = ("symmetric_uncertainty", "mutual_information")


def discrete(column: Column, target: Column) -> Column:
    return binned(column, mdl_cuts(column, target, count_gaps=True).tolist()) if column.is_numeric else column


def _from_table(method: str, table: np.ndarray) -> float:
    lines, classes, total = table.sum(axis=1), table.sum(axis=0), table.sum()
    if method == "chi_squared":
        expected = np.outer(lines, classes) / max(total, 1)
        return float(((table - expected)[expected > 0] ** 2 / expected[expected > 0]).sum())
    scale = {
        "gain_ratio": entropy(lines),
        "symmetric_uncertainty": (entropy(lines) + entropy(classes)) / 2,
    }.get(method, 1)
    return information_gain(table) / scale if scale > 1e-12 else 0.0


def _against(column: Column, target: Column) -> np.ndarray:
    """Rows without a value are spread over the values, in proportion to how common each is."""
    table = crosstab(column.codes, column.size + 1, target.codes, target.size + 1)[:, :-1]
    known = table[:-1]
    return known + np.outer(known.sum(axis=1) / max(known.sum(), 1), table[-1])


def filter_scores(columns: Sequence[Column], target: Column, method: str) -> np.ndarray:
    check_option("method", method, FILTERS)
    if method == "relieff":
        return relief(columns, target)
    return np.array([_from_table(method, _against(discrete(column, target), target)) for column in columns])


def best_first(columns: Sequence[Column], scores: np.ndarray) -> list[str]:
    return [columns[at].name for at in np.argsort(-scores.round(12), kind="stable")]


def correlations(columns: Sequence[Column], target: Column, measure: str = "symmetric_uncertainty") -> pd.DataFrame:
    """Between each pair of columns, on their MDL bins. Missing is a value here."""
    check_option("correlation", measure, CORRELATIONS)
    bins = [discrete(column, target) for column in columns]
    own = np.array([entropy(column.counts) for column in bins])
    shared = np.diag(own)
    for at, first in enumerate(bins):
        current().check()
        for other, second in enumerate(bins[:at]):
            if own[at] > 0 and own[other] > 0:
                pairs = first.codes.astype(np.int64) * (second.size + 1) + second.codes
                joint = np.bincount(pairs if first.size * second.size < 2**20 else pd.factorize(pairs)[0])
                shared[at, other] = shared[other, at] = max(own[at] + own[other] - entropy(joint), 0)
    if measure == "symmetric_uncertainty":
        shared = 2 * shared / np.maximum(own[:, None] + own, 1e-12)
    names = [column.name for column in columns]
    return pd.DataFrame(shared.round(12), names, names)
