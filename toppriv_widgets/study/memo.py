"""Results kept under the choices that they depend on, so that a change drops only what it affects."""

import dataclasses
import math
import threading
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from cachetools import LRUCache

from ..engine.progress import current

T = TypeVar("T")

DRAWN = "drawn"  # releases that hold noise. They are never dropped, since drawing again would tell more


class _Identity:
    """Stands for an object that cannot be hashed, and keeps it alive so that its id stays its own."""

    def __init__(self, thing: object) -> None:
        self.thing = thing

    def __hash__(self) -> int:
        return id(self.thing)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.thing is self.thing


def frozen(value: Any) -> Hashable:
    if isinstance(value, Mapping):
        return tuple((key, frozen(item)) for key, item in value.items())
    try:
        hash(value)
    except TypeError:
        if isinstance(value, list | tuple):
            return tuple(map(frozen, value))
        if dataclasses.is_dataclass(value):
            return type(value).__name__, frozen(vars(value))
        return _Identity(value)
    return value


class Recipe(NamedTuple, Generic[T]):
    """A result that has not been asked for yet. Equal keys give equal results."""

    name: str
    key: Hashable
    get: Callable[[], T]


class Memo:
    """Keeps the last few results of each name. Two threads that want the same one compute it once."""

    def __init__(self) -> None:
        self._results: dict[str, LRUCache[Hashable, Any]] = {}
        self._running: set[Hashable] = set()
        self._changed = threading.Condition()

    def recipe(self, name: str, depends_on: Any, compute: Callable[[], T]) -> Recipe[T]:
        key = name, frozen(depends_on)
        return Recipe(name, key, lambda: self._get(name, key, compute))

    def peek(self, recipe: Recipe[T]) -> T | None:
        with self._changed:
            return next((kept[recipe.key] for kept in self._results.values() if recipe.key in kept), None)

    def _get(self, name: str, key: Hashable, compute: Callable[[], T]) -> T:
        with self._changed:
            results = self._results.setdefault(name, LRUCache(math.inf if name == DRAWN else 3))
            while key in self._running:
                current().check()
                self._changed.wait(0.05)
            if key in results:
                return results[key]
            self._running.add(key)
        try:
            result = compute()
            with self._changed:
                results[key] = result
            return result
        finally:
            with self._changed:
                self._running.discard(key)
                self._changed.notify_all()
