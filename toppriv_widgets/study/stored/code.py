"""A study as the Python that would make it again."""

import datetime
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...engine.table.reading import Upload
from ...engine.table.roles import default_role, with_role
from ..choices import CHOICES
from ..memo import frozen
from ..tagging import Tagging
from . import values
from .file import demo_name

_WIDTH = 100
_SET_BY_TAGS = ("roles", "target_is_sensitive", "gifts")
_IN_CALL = ("rows", "classifier", "metric", "folds", "seed")


class _Writer:
    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.needed: list[str] = []  # names that the user must define

    def joined(self, opening: str, parts: list[str], closing: str, indent: int) -> str:
        line = opening + ", ".join(parts) + closing
        if len(line) + indent <= _WIDTH - 20 * bool(indent) and "\n" not in line:
            return line
        inner, rows = " " * (indent + 4), list[str]()
        for part in parts:  # short items share a line; arguments and nested values do not
            shares = opening == "[" and rows and part[0] not in "[{" and len(rows[-1]) + len(part) < _WIDTH - 2
            rows[len(rows) - bool(shares) :] = [f"{rows[-1]} {part}," if shares else f"{inner}{part},"]
        return "\n".join([opening, *rows, " " * indent + closing])

    def call(self, name: str, first: list[str], arguments: Mapping[str, Any], indent: int = 0) -> str:
        named = [f"{key}={self.text(value, indent + 4)}" for key, value in arguments.items()]
        return self.joined(f"{name}(", [*first, *named], ")", indent)

    def text(self, value: Any, indent: int = 0) -> str:
        if isinstance(value, np.generic | np.ndarray | pd.Series):
            value = value.tolist()
        if isinstance(value, str | datetime.date):
            return json.dumps(str(value), ensure_ascii=False) if str(value).isprintable() else ascii(str(value))
        if isinstance(value, float) and not np.isfinite(value):
            return f'float("{value}")'
        if value is None or isinstance(value, int | float):
            return repr(value)
        if isinstance(value, Mapping):
            return self.joined(
                "{", [f"{self.text(key)}: {self.text(item, indent + 4)}" for key, item in value.items()], "}", indent
            )
        if isinstance(value, tuple) and len(value) in (2, 3) and not any(isinstance(item, tuple) for item in value):
            return self.joined("(", [self.text(item, indent + 4) for item in value], ")", indent)
        if isinstance(value, list | tuple | set | range):
            return self.joined("[", [self.text(item, indent + 4) for item in value], "]", indent)
        package, _, module = type(value).__module__.partition(".")
        if package == "toppriv_widgets":
            return self.call(f"tp.{type(value).__name__}", [], values.parts_of(value), indent)
        if values.is_known_estimator(value):
            self.imports.add(f"from sklearn.{module.split('.')[0]} import {type(value).__name__}")
            return self.call(type(value).__name__, [], values.parts_of(value), indent)
        name = getattr(value, "__name__", "")
        self.needed.append(name if name.isidentifier() else f"my_{type(value).__name__.lower()}")
        return self.needed[-1]


def _tags(study: Tagging) -> tuple[dict[str, Any], list[str]]:
    """The arguments that give these roles, and the columns to tag as other despite their looks."""
    roles, sensitive = study.roles, list(study.sensitive)
    suspect = {name for name in roles if default_role(study.typed, name) == "identifier"}
    quasi, others = with_role(roles, "quasi"), with_role(roles, "other")
    arguments = {
        "target": study.target,
        "sensitive": sensitive[0] if len(sensitive) == 1 else sensitive or None,
        "quasi_identifiers": list(quasi) if others or suspect & set(quasi) else None,
        "identifiers": [name for name in study.identifiers if name not in suspect] or None,
    }
    return arguments, [name for name in others if name in suspect]


def to_code(study: Tagging, demo: Tagging | None) -> str:
    """``demo`` is the study that `tp.demo` gives, if this one began so."""
    writer, (arguments, others), choices = _Writer(), _tags(study), vars(study.choices())
    if demo:
        before, defaults = _tags(demo)[0], vars(demo.choices())
        arguments = {name: value for name, value in arguments.items() if value != before[name]}
        if arguments.keys() & {"target", "sensitive"}:  # the demo's own list has its sensitive column too
            arguments["quasi_identifiers"] = _tags(study)[0]["quasi_identifiers"]
        settings = {name: choices[name] for name in CHOICES if frozen(choices[name]) != frozen(defaults[name])}
        first = writer.text(demo_name(study))
    else:
        arguments, settings = (
            {name: value for name, value in arguments.items() if value is not None},
            values.changed(choices),
        )
        first = (
            "table"
            if study.source is None
            else writer.text(study.source.name if isinstance(study.source, Upload) else str(study.source))
        )
        writer.needed += ["table"] * (study.source is None)
    arguments |= values.parts_of(study.reading) | {name: settings[name] for name in _IN_CALL if name in settings}

    lines = ["study = " + writer.call("tp.demo" if demo else "tp.Study", [first], arguments)]
    lines += [f'study.tag({writer.text(others)}, "other")'] if others else []
    for name, value in settings.items():
        if name not in (*_SET_BY_TAGS, *arguments):
            value = list(value) if name in ("pinned", "required", "known") else value
            lines.append(f"study.{name.replace('pinned', 'selected')} = {writer.text(value)}")
    if study.target:
        lines.append(
            "# release = study.release()  # draws fresh noise" if study.method.random else "release = study.release()"
        )
    needs = [f"# Define {', '.join(dict.fromkeys(writer.needed))} first."] if writer.needed else []
    return "\n".join([*sorted(writer.imports), "import toppriv_widgets as tp", "", *needs, *lines, ""])
