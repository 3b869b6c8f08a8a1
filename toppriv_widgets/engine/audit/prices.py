"""Turning a release's measured figures into money (Khokhar, section 4.2)."""

import math
from dataclasses import dataclass

import pandas as pd

from ..errors import check_number, check_option


@dataclass(frozen=True)
class Prices:
    """``price`` is per row, and ``sensitivity`` multiplies it. ``use`` is "classification" or "general"."""

    price: float = 0.2
    sensitivity: float = 3
    expenses: float = 100
    lawsuit: float = 1000
    use: str = "classification"

    def __post_init__(self) -> None:
        for name in ("price", "sensitivity", "expenses", "lawsuit"):
            check_number(name, getattr(self, name), 0)
        check_option("use", self.use, ("classification", "general"))

    def value(self, rows: int) -> float:
        return self.sensitivity * rows * self.price


def priced(settings: pd.DataFrame, prices: Prices) -> pd.DataFrame:
    value = prices.value(settings.attrs["rows"])
    loss = settings["distortion"] if prices.use == "general" else settings.attrs["baseline"] - settings["perf"]
    revenue = value - value * loss - prices.expenses
    damage = (settings["breach"] + settings["attack"]).map(math.exp) * prices.lawsuit
    net = revenue - damage
    return settings.assign(value=value, revenue=revenue, damage=damage, net=net, best=net.index == net.idxmax())
