"""Naive Bayes, with Weka's smoothing and its rounded normal densities.

Log-likelihoods add up by column, so a subset's are those of the one before it, plus and minus
the columns in which they differ. They are kept as integers, for which that is exact.
"""

import math
import threading
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from numpy import uint64

from ..jit import helper, kernel
from .learner import Fold, Guesses, Learner
from .problem import Problem

SCALE = 2.0**42
_TIE = 2**6  # rounding each column's term must not break a tie, which goes to the first class
_BLOCK = 1024  # rows that are scored together, to stay in the processor's cache
_KEPT_BYTES = 2**27


class Normals(NamedTuple):
    """A numeric column's model."""

    precision: float
    means: np.ndarray
    deviations: np.ndarray


@kernel
def _tally(codes: np.ndarray, labels: np.ndarray, rows: np.ndarray, counts: np.ndarray) -> None:
    for row in rows:
        counts[codes[row], labels[row]] += 1


@kernel
def _moments(values: np.ndarray, counts: np.ndarray, means: np.ndarray, deviations: np.ndarray) -> float:
    lowest, highest, distinct = np.inf, -np.inf, 0
    for code in range(len(counts)):
        rows = 0.0
        for label in range(len(means)):
            rows += counts[code, label]
        if rows > 0:
            lowest, highest, distinct = min(lowest, values[code]), values[code], distinct + 1
    precision = (highest - lowest) / (distinct - 1) if distinct > 1 else 0.01
    for label in range(len(means)):
        rows = total = squares = 0.0
        for code in range(len(counts)):
            rows += counts[code, label]
            total += counts[code, label] * (np.rint(values[code] / precision) * precision)
        means[label] = total / rows if rows > 0 else 0.0
        for code in range(len(counts)):
            squares += counts[code, label] * (np.rint(values[code] / precision) * precision - means[label]) ** 2
        deviations[label] = max(math.sqrt(squares / rows) if rows > 0 else 0.0, precision / 6)
    return precision


@helper
def _below(z: float) -> float:
    """The normal distribution function. Like Weka's, it reaches exactly 1 far above the mean."""
    tail = 0.5 * math.erfc(abs(z) * math.sqrt(0.5))
    return 1.0 - tail if z > 0 else tail


@kernel
def _densities(
    values: np.ndarray, precision: float, means: np.ndarray, deviations: np.ndarray, logs: np.ndarray
) -> None:
    previous = np.nan
    for at in range(len(values)):
        rounded = np.rint(values[at] / precision) * precision
        for label in range(len(means)):
            if rounded == previous:
                logs[at, label] = logs[at - 1, label]
            elif not math.isnan(rounded):
                offset, deviation = rounded - means[label], deviations[label]
                mass = _below((offset + precision / 2) / deviation) - _below((offset - precision / 2) / deviation)
                logs[at, label] = math.log(max(mass, 1e-75))
        previous = rounded


def fit_column(problem: Problem, column: int, rows: np.ndarray) -> Normals | np.ndarray:
    """Normals for numbers; for categories, a log-likelihood by code and class."""
    matrix, classes = problem.matrix, problem.classes
    counts = np.zeros((matrix.sizes[column] + 1, classes))
    _tally(matrix.codes[column], problem.labels, rows, counts)
    known = counts[:-1]
    if matrix.numeric[column]:
        means, deviations = np.empty(classes), np.empty(classes)
        return Normals(_moments(matrix.values_of(column), known, means, deviations), means, deviations)
    known[:] = np.log((known + 1) / np.maximum(known.sum(axis=0) + len(known), 1))
    counts[-1] = 0
    return counts


def log_likelihoods(model: Normals | np.ndarray, cells: np.ndarray) -> np.ndarray:
    """By cell and class. The cells are values for numbers, and codes for categories."""
    if not isinstance(model, Normals):
        return model[cells]
    logs = np.zeros((len(cells), len(model.means)))
    _densities(cells, model.precision, np.array(model.means), np.array(model.deviations), logs)
    return logs


def log_prior(problem: Problem, rows: np.ndarray) -> np.ndarray:
    counts = np.bincount(problem.labels[rows], minlength=problem.classes) * problem.class_weights(rows)
    return np.log((counts + 1) / (len(rows) + problem.classes))


def fixed(logs: np.ndarray) -> np.ndarray:
    """Each later class's lead over the first, as integers, by class and cell."""
    return np.ascontiguousarray(np.rint((logs[:, 1:] - logs[:, :1]).T * SCALE), dtype=np.int64)


def chances_from(leads: np.ndarray) -> np.ndarray:
    """Class probabilities, from leads that have the classes on their last axis."""
    logs = np.concatenate([np.zeros((*leads.shape[:-1], 1)), leads / SCALE], axis=-1)
    odds = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


@kernel
def _vote(prior: np.ndarray, terms: np.ndarray, subsets: np.ndarray, labels: np.ndarray, leads: np.ndarray) -> None:
    columns, others, rows = terms.shape
    sums, best = np.empty((others, _BLOCK), np.int64), np.empty(_BLOCK, np.int64)
    for start in range(0, rows, _BLOCK):
        count = uint64(min(_BLOCK, rows - start))
        for label in range(others):
            for at in range(count):
                sums[label, at] = prior[label]
        for subset in range(len(subsets)):
            for column in range(columns):
                sign = np.int64(subsets[subset, column]) - np.int64(subset > 0 and subsets[subset - 1, column])
                for label in range(others if sign else 0):
                    term, total = terms[column, label, start:], sums[label]
                    for at in range(count):
                        total[at] += term[at] if sign > 0 else -term[at]
            winners = labels[subset, start:]
            for label in range(others):
                total = sums[label]
                for at in range(count):
                    lead = best[at] if label else 0
                    wins = total[at] > lead + _TIE
                    best[at] = total[at] if wins else lead
                    winners[at] = label + 1 if wins else winners[at]
                for at in range(count if len(leads) else uint64(0)):
                    leads[subset, start + np.int64(at), label] = total[at]


class NaiveBayes(Learner):
    batch = 1024

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._terms: LRUCache[tuple[Fold, int], np.ndarray] = LRUCache(_KEPT_BYTES, lambda term: term.nbytes + 200)
        self._lock = threading.Lock()

    def seconds(self, subsets: np.ndarray, fold: Fold) -> float:
        return 5e-10 * len(subsets) * len(fold.test) * self.problem.classes + 1e-9 * len(fold.train)

    def guess(self, subsets: np.ndarray, fold: Fold, chances: bool, stop: np.ndarray) -> Guesses:
        classes, used = self.problem.classes, np.flatnonzero(subsets.any(axis=0))
        terms = np.empty((len(used), classes - 1, len(fold.test)), np.int64)
        for place, column in enumerate(used.tolist()):
            if not stop[0]:
                terms[place] = self._term(fold, column)
        labels, leads = Guesses.blank(len(subsets), len(fold.test), classes - 1, chances)
        _vote(self._term(fold, -1)[:, 0].copy(), terms, np.ascontiguousarray(subsets[:, used]), labels, leads)
        return Guesses(labels, chances_from(leads))

    def _term(self, fold: Fold, column: int) -> np.ndarray:
        """What the column, or for -1 the prior, adds to each test row."""
        with self._lock:
            term = self._terms.get((fold, column))
        if term is None:
            term = self._column_term(fold, column) if column >= 0 else fixed(log_prior(self.problem, fold.train)[None])
            with self._lock:
                if term.nbytes < _KEPT_BYTES / 2:
                    self._terms[fold, column] = term
        return term

    def _column_term(self, fold: Fold, column: int) -> np.ndarray:
        matrix = self.problem.matrix
        model, codes = fit_column(self.problem, column, fold.train), matrix.codes[column].take(fold.test)
        if not isinstance(model, Normals):
            return fixed(model).take(codes, axis=1)
        values = matrix.values_of(column)
        if len(values) > len(codes):
            return fixed(log_likelihoods(model, values[codes]))
        return fixed(log_likelihoods(model, values)).take(codes, axis=1)
