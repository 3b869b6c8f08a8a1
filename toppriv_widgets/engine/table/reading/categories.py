"""Categories: one spelling for each, in a fixed order."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ..column import Column
from ..patterns import replaced


def tidy(column: Column, gaps: np.ndarray, merge: bool) -> tuple[Column, dict[str, tuple[str, ...]]]:
    """Sort the labels, without the ``gaps``. Also return the spellings that were merged."""
    if column.declared:
        codes = np.where(gaps, -1, np.cumsum(~gaps) - 1)
        return column.recoded(codes, column.levels[~gaps], declared=True, ordered=column.ordered), {}
    labels, merges = column.levels, dict[str, tuple[str, ...]]()
    if merge:
        labels = _commonest_spellings(column, gaps)
        changed = ~gaps & (labels != column.levels)
        for label, spelling in zip(labels[changed], column.levels[changed], strict=True):
            merges[label] = (*merges.get(label, ()), spelling)
    return column.recoded(*pd.factorize(_without(labels, gaps, None), sort=True)), merges


def _without(texts: pd.Index, gaps: np.ndarray, blank: str | None) -> pd.Index:
    return texts.where(~gaps, blank) if gaps.any() else texts


def _plain(labels: pd.Index) -> pd.Index:
    plain = labels.str.strip(" \t\r\n\0\xa0\u200b\u3000")
    return plain if plain.str.isascii().all() else plain.str.normalize("NFC").str.replace("\xa0", " ")


def spelling_keys(labels: pd.Index) -> pd.Index:
    """Equal for labels that differ only in case, spaces, width or a final full stop."""
    keys = _plain(labels)
    keys = (keys if keys.str.isascii().all() else keys.str.normalize("NFKC")).str.lower()
    return replaced(replaced(keys, r"\s\s+|[\t\r\n]", " "), r"([a-z])\.$", r"\1")


def _commonest_spellings(column: Column, gaps: np.ndarray) -> pd.Index:
    plain, keys = _plain(column.levels), spelling_keys(column.levels)
    groups, distinct = pd.factorize(_without(keys, gaps, ""))
    if len(distinct) == len(keys):
        return plain
    spellings = pd.DataFrame({"group": groups, "label": plain, "rows": column.counts[:-1]})
    totals = spellings.groupby(["group", "label"], as_index=False)["rows"].sum()
    winners = totals.sort_values(["group", "rows"], ascending=[True, False], kind="stable").drop_duplicates("group")
    return pd.Index(winners["label"].array.take(groups))


def in_order(column: Column, order: Sequence[str]) -> Column:
    """Put the listed labels first. The others follow as they were."""
    if column.is_numeric:
        raise InputError(f"order: “{column.name}” is not a category. Set its type to category first.")
    levels = pd.Index([*map(str, order), *column.levels], dtype="str").unique()
    return replace(column.recoded(levels.get_indexer(column.levels), levels), declared=True, ordered=True)
