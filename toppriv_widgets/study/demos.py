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
    return Study(data.path, **(tags | choices))
