"""Studies that are ready to explore."""

from typing import Any

from ..datasets import DATASETS
from ..engine.errors import check_option
from .study import Study


def demo(name: str = "adult", **choices: Any) -> Study:
    """A tagged Study of "pima", "german" or "adult". Any argument of `Study` may be changed."""
    check_option("name", name, DATASETS)
    data = DATASETS[name]
    tags: dict[str, Any] = {
        "target": data.target,
        "sensitive": data.sensitive,
        "quasi_identifiers": data.quasi_identifiers,
    }
    study = Study(data.path, **{**tags, "population": None, **choices})
    # These tables are public, and so are the category lists that their documentation declares.
    lists = {name: list(column.levels) for name, column in study.typed.columns.items() if column.declared}
    study.domains = {**data.bounds, **lists, **study.domains}
    return study
