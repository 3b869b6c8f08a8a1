"""Turning the target, or a sensitive column, into classes that can be predicted."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from .column import Column
from .information import mdl_cuts
from .intervals import binned, parsed, quantile_cuts, round_cuts

FEW = 20  # a numeric target with more values than this is binned

# Cuts for numbers and dates; for categories, each group's name with its labels.
Bins = Sequence[Any] | Mapping[str, Sequence[str]]


def given_cuts(column: Column, bins: Bins) -> list[float]:
    try:
        if isinstance(bins, Mapping | str):
            raise TypeError
        cuts = sorted({parsed(str(cut), column.kind) for cut in bins})
        if not cuts or not np.isfinite(cuts).all():
            raise ValueError
    except (TypeError, ValueError):
        raise InputError(
            f"The bins of “{column.name}” must be a list of one or more {column.kind}s to cut at."
        ) from None
    return cuts


def default_cuts(column: Column, against: Column | None) -> list[float] | None:
    """Cuts for the target, or with ``against`` for a sensitive column. None keeps each value a class."""
    if against is None:
        return None if column.distinct <= FEW else quantile_cuts(column, 4)
    values = column.trimmed().numbers
    gaps = np.searchsorted(values, mdl_cuts(column, against))
    return round_cuts(values, gaps, column.kind).tolist() or quantile_cuts(column, 4)


def cuts_of(column: Column, bins: Bins | None, against: Column | None) -> list[float] | None:
    return default_cuts(column, against) if bins is None else given_cuts(column, bins)


def as_classes(column: Column, bins: Bins | None = None, against: Column | None = None) -> Column:
    if column.is_numeric:
        cuts = cuts_of(column, bins, against)
        return replace(column.trimmed(), ordered=True) if cuts is None else binned(column, cuts)
    return column if bins is None else _grouped(column, bins)


def group_of(column: Column, groups: Bins) -> dict[str, str]:
    if not isinstance(groups, Mapping) or any(
        isinstance(labels, str) or not isinstance(labels, Iterable) for labels in groups.values()
    ):
        raise InputError(f"“{column.name}” holds categories, so its bins are groups: {{'name': [labels]}}.")
    found: dict[str, str] = {}
    for group, labels in groups.items():
        for label in map(str, labels):
            if label not in column.levels:
                raise InputError(f"The bins of “{column.name}” list a label that it does not have. Check the spelling.")
            if found.setdefault(label, str(group)) != str(group):
                raise InputError(f"The bins of “{column.name}” put a label in two groups. Choose one.")
    return found


def _grouped(column: Column, groups: Bins) -> Column:
    """Labels that no group lists stay as they are."""
    group = group_of(column, groups)
    codes, names = pd.factorize(pd.Index([group.get(label, label) for label in column.levels], dtype="str"))
    return column.recoded(codes, names, declared=column.declared)
