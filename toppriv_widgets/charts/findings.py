"""A finding, ready to be laid out by the Audit step or by the report."""

from typing import Any

from ..engine.audit.finding import Finding
from .auditing import shares
from .style import spec
from .tables import as_cells


def shown(found: Finding, rows: int) -> dict[str, Any]:
    return {
        "title": found.title,
        "sentence": found.sentence,
        "within": all(check.within for check in found.checks) if found.checks else None,
        "chart": spec(shares(found.bars, found.limit)) if found.bars else None,
        "tables": [
            {"title": title, "cells": as_cells(table, rows, shares=True)}
            for title, table in found.tables.items()
            if len(table)
        ],
    }
