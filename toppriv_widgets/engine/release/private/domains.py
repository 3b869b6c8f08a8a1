"""What is publicly known of a column's values, whoever is in the table."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...table.column import Column
from ...table.hierarchy import Hierarchy
from ...table.intervals import parsed
from ...table.reading.cells import cell_text
from ...table.reading.sources import contents

# Bounds are a tuple, and values are a list.
Domain = tuple[Any, Any] | list[Any] | Hierarchy


@dataclass(frozen=True)
class Bounds:
    low: float
    high: float
    whole: bool


def checked_domain(column: Column, domain: Any) -> Bounds | list[str] | Hierarchy:
    if isinstance(domain, Hierarchy):
        return domain if not column.is_numeric else [line[0] for line in domain.lines]
    try:
        if column.is_numeric and isinstance(domain, tuple):
            low, high = (parsed(str(bound), column.kind) for bound in domain)
            if not -1e18 < low < high < 1e18:
                raise ValueError
            return Bounds(low, high, column.kind == "date" or all(isinstance(bound, int) for bound in domain))
        labels = list(dict.fromkeys(cell_text(label).strip() for label in domain))
        if isinstance(domain, str | Mapping) or not labels or not all(labels):
            raise ValueError
        for label in labels if column.is_numeric else ():
            parsed(label, column.kind)
    except (TypeError, ValueError):
        form = f"(low, high), or a list of its {column.kind}s" if column.is_numeric else "a list of its categories"
        raise InputError(f"The domain of “{column.name}” must be {form}.") from None
    return labels


def parse_schema(data: bytes) -> dict[str, Domain]:
    """Domains from JSON: a Frictionless Table Schema, or ``columns`` with ``values``, or ``min`` and ``max``."""
    try:
        schema = json.loads(data)
        domains: dict[str, Domain] = {}
        for column in schema.get("fields") or schema["columns"]:
            facts = {**column, **column.get("constraints", {})}
            bounds = facts.get("minimum", facts.get("min")), facts.get("maximum", facts.get("max"))
            if labels := facts.get("enum") or facts.get("values"):
                domains[column["name"]] = list(labels)
            elif None not in bounds:
                domains[column["name"]] = bounds
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            'This is not a schema. It must be JSON such as {"columns": [{"name": "age", "min": 0, "max": 110}, '
            '{"name": "sex", "values": ["F", "M"]}]}, or a Frictionless Table Schema.'
        ) from None
    return domains


def as_domains(given: Any) -> dict[Any, Domain]:
    """A dict by column, or the path of a schema. A column's own path is that of a hierarchy."""
    if isinstance(given, str | os.PathLike):
        return dict(parse_schema(contents(Path(given))))
    if not isinstance(given, Mapping | None):
        raise InputError("domains must be a dict, as in {'age': (0, 110), 'sex': ['F', 'M']}, or a schema's path.")
    return {
        name: Hierarchy.read(one) if isinstance(one, str | os.PathLike) else one for name, one in (given or {}).items()
    }
