"""The 18 identifiers of the HIPAA Safe Harbor method, 45 CFR 164.514(b)(2)(i)."""

from .column import Column
from .recognise import recognise
from .table import Table

_ITEMS = {
    "Names": ("name",),
    "Places smaller than a state": ("address", "place"),
    "Dates finer than a year, and ages over 89": ("date", "old"),
    "Telephone numbers": ("phone",),
    "Fax numbers": ("fax",),
    "E-mail addresses": ("email",),
    "Social security numbers": ("ssn",),
    "Medical record numbers": ("record",),
    "Health plan beneficiary numbers": ("plan",),
    "Account numbers": ("account",),
    "Certificate or licence numbers": ("licence",),
    "Vehicle identifiers and plates": ("vehicle",),
    "Device identifiers and serial numbers": ("device",),
    "Web addresses": ("url",),
    "IP addresses": ("ip",),
    "Biometric identifiers": ("biometric",),
    "Full-face photographs": ("photo",),
    "Any other unique number, trait or code": ("code", "text"),
}


def _topic(column: Column) -> str:
    topic = recognise(column).topic
    if topic != "age" or not column.size:
        return topic
    old = column.numbers[-1] > 89 if column.is_numeric else column.levels.str.contains(r"\b(?:9\d|1\d\d)\b").any()
    return "old" if old else topic


def safe_harbor(table: Table) -> dict[str, list[str]]:
    """Each identifier, with the columns that seem to match it."""
    topics = {name: _topic(column) for name, column in table.columns.items()}
    return {item: [name for name, topic in topics.items() if topic in wanted] for item, wanted in _ITEMS.items()}
