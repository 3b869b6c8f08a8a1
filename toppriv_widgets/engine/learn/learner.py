"""What the evaluator asks of a classifier."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .problem import Problem


@dataclass(frozen=True, eq=False)
class Fold:
    """Row numbers, as uint32."""

    train: np.ndarray
    test: np.ndarray


class Guesses(NamedTuple):
    labels: np.ndarray  # subset × test row
    chances: np.ndarray  # subset × test row × class; empty unless asked for

    @classmethod
    def blank(cls, subsets: int, rows: int, classes: int, chances: bool) -> "Guesses":
        return cls(np.zeros((subsets, rows), np.uint16), np.zeros((subsets if chances else 0, rows, classes)))


class Learner(ABC):
    """A classifier bound to a problem. Several threads may use it at once."""

    batch = 1  # how many subsets it likes to be given at a time

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @abstractmethod
    def guess(self, subsets: np.ndarray, fold: Fold, chances: bool, stop: np.ndarray) -> Guesses:
        """Train on the fold with each subset (a line of booleans), and classify its test rows.

        The result is thrown away if ``stop[0]`` becomes true, so the work may end early then.
        """

    @abstractmethod
    def seconds(self, subsets: np.ndarray, fold: Fold) -> float:
        """A rough guess at the time that `guess` takes, to decide whether threads are worth it."""

    def forecast(self, subsets: np.ndarray, fold: Fold) -> float:
        """Like `seconds`, but worth a moment's work to get right: it is shown to the user."""
        return self.seconds(subsets, fold)
