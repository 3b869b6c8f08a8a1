"""What the holder and the recipient ask of every subset."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

Subset = tuple[str, ...]


@dataclass(frozen=True)
class Request:
    quasi: Subset = ()
    required: Subset = ()
    weights: Mapping[str, float] = field(default_factory=dict)  # how risky a quasi-identifier is; 1 if not given

    def weight(self, name: str) -> float:
        return self.weights.get(name, 1.0) if name in self.quasi else 1.0

    def size(self, subset: Iterable[str]) -> float:
        """The number of columns, with each quasi-identifier counted by its weight."""
        return round(sum(map(self.weight, subset)), 9)

    def removable_quasi(self, name: str) -> bool:
        return name in self.quasi and name not in self.required
