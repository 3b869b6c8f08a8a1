"""What each column is for."""

from collections.abc import Mapping
from typing import Literal, get_args

from ..errors import InputError, quoted
from .recognise import mentions, recognise
from .table import Table

Role = Literal["identifier", "quasi", "sensitive", "target", "other"]
ROLES: tuple[str, ...] = get_args(Role)

_OUTCOMES = "class|target|label|outcome|y|readmit(ted)?|readmission|default|churn|survived|result|response|income"
_SECRETS = (
    "diag(nosis)?|disease|condition|hiv|preg(nant|nancy|nancies)?|mental|religion|orientation|"
    "salary|income|debt|criminal|conviction|disability|political|union|abuse"
)


def default_role(table: Table, name: str, rest: str = "quasi") -> str:
    """The role of a column that nobody tagged."""
    return "identifier" if recognise(table[name]).role == "identifier" else rest


def assign_roles(
    table: Table, target: object, sensitive: object, quasi_identifiers: object, identifiers: object
) -> dict[str, str]:
    tagged: dict[str, str] = {}
    for role, argument, names in (
        ("target", "target", target),
        ("sensitive", "sensitive", sensitive),
        ("identifier", "identifiers", identifiers),
        ("quasi", "quasi_identifiers", quasi_identifiers),
    ):
        for name in table.in_order(names, argument):
            # The target may be sensitive. A published list of quasi-identifiers may include either.
            if name in tagged and "identifier" in (role, tagged[name]):
                raise InputError(f"“{name}” is in identifiers and has another role too. Give it one of them.")
            tagged.setdefault(name, role)
    rest = "quasi" if quasi_identifiers is None else "other"
    return {name: tagged.get(name) or default_role(table, name, rest) for name in table.columns}


def check_roles(table: Table, roles: Mapping[str, str]) -> None:
    table.in_order(roles, "roles")
    if any(role not in ROLES for role in roles.values()):
        raise InputError(f"A role must be one of {', '.join(ROLES)}.")
    if len(targets := with_role(roles, "target")) > 1:
        raise InputError(f"There can be one target only. Choose among {quoted(targets)}.")


def with_role(roles: Mapping[str, str], *wanted: str) -> tuple[str, ...]:
    return tuple(name for name, role in roles.items() if role in wanted)


def likely_targets(table: Table, roles: Mapping[str, str]) -> list[str]:
    """Columns to ask the user about: those named like an outcome, then the last one."""
    usable = [name for name in with_role(roles, "quasi", "other", "sensitive") if table[name].distinct > 1]
    named = [name for name in reversed(usable) if mentions(name, _OUTCOMES)]
    return list(dict.fromkeys([*named, *usable[-1:]]))[:3]


def likely_sensitive(table: Table, roles: Mapping[str, str]) -> list[str]:
    return [name for name in with_role(roles, "quasi", "other", "target") if mentions(name, _SECRETS)][:3]
