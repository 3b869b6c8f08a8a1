"""k, l, t and confidence. Each takes the rows' group numbers, from `groups_of`."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd


def groups_of(frame: pd.DataFrame, columns: Sequence[str]) -> np.ndarray:
    """Rows that agree on all the columns share a number, from 0 up."""
    groups, span = np.zeros(len(frame), np.int64), 1
    for name in columns:
        values = frame[name].astype("category").array
        if span * (len(values.categories) + 1) >= 2**62:
            groups, span = pd.factorize(groups)[0], len(frame)
        groups *= len(values.categories) + 1
        groups += values.codes
        span *= len(values.categories) + 1
    return pd.factorize(groups)[0]


def group_sizes(groups: np.ndarray) -> np.ndarray:
    return np.bincount(groups)


def _counts(groups: np.ndarray, values: pd.Series) -> pd.DataFrame:
    """Rows per group and known value. Values are numbered in their order."""
    codes, distinct = pd.factorize(values, sort=True)
    pairs = pd.Series((groups * len(distinct) + codes)[codes >= 0]).value_counts(sort=False).sort_index()
    group, value = np.divmod(pairs.index.to_numpy(), max(len(distinct), 1))
    counts = pd.DataFrame({"group": group, "value": value, "rows": pairs.to_numpy()})
    return counts.assign(share=counts["rows"] / counts.groupby("group")["rows"].transform("sum"))


def distinct_l(groups: np.ndarray, values: pd.Series) -> int:
    return int(np.bincount(_counts(groups, values)["group"], minlength=groups.max() + 1).min())


def entropy_l(groups: np.ndarray, values: pd.Series) -> float:
    """The exponential of the lowest entropy in any group."""
    counts = _counts(groups, values)
    entropies = (-counts["share"] * np.log(counts["share"])).groupby(counts["group"]).sum()
    return float(np.exp(entropies.min())) if len(entropies) > groups.max() else 0.0


def t_distance(groups: np.ndarray, values: pd.Series) -> float:
    """The greatest earth mover's distance from a group's distribution to the table's."""
    counts = _counts(groups, values)
    overall = (counts.groupby("value")["rows"].sum() / counts["rows"].sum()).to_numpy()
    if len(overall) < 2:
        return 0.0
    value, by_group = counts["value"].to_numpy(), counts["group"]
    if not (values.dtype.kind in "iufM" or getattr(values.dtype, "ordered", False)):
        return float((counts["share"] - overall[value]).clip(lower=0).groupby(by_group).sum().max())

    # A group's cumulative share is flat from one of its values to the next, while the table's rises.
    table = np.cumsum(overall)
    area = np.append(0, np.cumsum(table))
    level = counts["share"].groupby(by_group).cumsum().to_numpy()
    end = counts["value"].groupby(by_group).shift(-1, fill_value=len(table)).to_numpy()
    cross = np.clip(np.searchsorted(table, level), value, end)
    between = level * (2 * cross - value - end) + area[value] + area[end] - 2 * area[cross]
    before = np.where(by_group.duplicated(), 0, area[value])
    return float(pd.Series(between + before).groupby(by_group).sum().max() / (len(table) - 1))


def highest_confidence(groups: np.ndarray, values: pd.Series, listed: Collection[object] | None = None) -> float:
    """The largest share of any group's rows that have one of the ``listed`` values (by default, any)."""
    counts = _counts(groups, values if listed is None else values.where(values.isin(listed)))
    return float((counts["rows"] / group_sizes(groups)[counts["group"]]).max()) if len(counts) else 0.0
