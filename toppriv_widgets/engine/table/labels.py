"""Writing a set of categories as one label."""

import json
from collections.abc import Iterable

LISTED = 62  # a column with more categories is generalised to ranges or prefixes, not to lists


def listed(values: Iterable[str]) -> str:
    """``{a | b}``. A value that holds one of those marks is quoted, so that no two sets read alike."""
    quoted = (json.dumps(value, ensure_ascii=False) if set(value) & set('{|}"') else value for value in values)
    return "{" + " | ".join(quoted) + "}"
