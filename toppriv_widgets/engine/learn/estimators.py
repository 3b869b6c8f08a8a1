"""C4.5 and naive Bayes as scikit-learn classifiers, on the kernels that the searches use."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from ..errors import InputError
from ..table.column import Column
from . import bayes
from .c45 import C45
from .c45.memory import EPSILON
from .inputs import classes_of, columns_of
from .problem import Matrix, Problem


class _Classifier(ClassifierMixin, BaseEstimator):
    def __init__(self, balanced: bool = False) -> None:
        self.balanced = balanced

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        columns = columns_of(self, X, reset=True)
        classes, self.classes_ = classes_of(columns[0].codes, y)
        self._levels = [column.take(np.empty(0, int)) for column in columns]
        self._learn(Problem(Matrix.of(columns), classes.codes.astype(np.uint32), classes.size, bool(self.balanced)))
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        columns = columns_of(self, X, reset=False)
        return self._chances([_cells(new, known) for new, known in zip(columns, self._levels, strict=True)])

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).round(12).argmax(axis=1)
        return self.classes_[best]

    def _learn(self, problem: Problem) -> None:
        raise NotImplementedError

    def _chances(self, cells: list[np.ndarray]) -> np.ndarray:
        raise NotImplementedError


def _cells(new: Column, known: Column) -> np.ndarray:
    """Values for a numeric column; for categories the training codes, with unseen ones as missing."""
    if new.size and known.size and new.kind != known.kind:
        raise InputError(f"Column “{new.name}” was a {known.kind} in fit, and is now a {new.kind}.")
    if known.is_numeric:
        return new.values()
    codes = np.append(known.levels.get_indexer(new.levels), -1)
    return np.where(codes < 0, known.size, codes)[new.codes]


class C45Classifier(_Classifier):
    """A pruned C4.5 tree that predicts what Weka's J48 does with its defaults.

    It takes missing cells, and a DataFrame's categories, as they are. ``balanced=True``
    gives each class the same total weight. After `fit`, ``n_nodes_`` and ``n_leaves_`` give its size.
    """

    learner_name = "c45"

    def _learn(self, problem: Problem) -> None:
        self._tree = C45(problem).fit()
        self.n_nodes_, self.n_leaves_ = self._tree.measure()

    def _chances(self, cells: list[np.ndarray]) -> np.ndarray:
        codes = np.empty((len(cells), len(cells[0])), np.uint32)
        for line, values, known in zip(codes, cells, self._levels, strict=True):
            if known.is_numeric:  # thresholds are training values, so the next one up goes the same way
                ranks = np.searchsorted(known.numbers[:-1] + EPSILON, values)
                values = np.where(np.isnan(values), known.size, ranks)
            line[:] = values
        return self._tree.chances(codes, np.array([known.size for known in self._levels]))


class NaiveBayesClassifier(_Classifier):
    """Naive Bayes for numbers and categories together, which predicts what Weka's does.

    Missing cells are skipped. ``balanced=True`` makes the classes equally likely beforehand.
    """

    learner_name = "nb"

    def _learn(self, problem: Problem) -> None:
        rows = np.arange(len(problem.labels), dtype=np.uint32)
        self._prior = bayes.log_prior(problem, rows)
        self._models = [bayes.fit_column(problem, column, rows) for column in range(self.n_features_in_)]

    def _chances(self, cells: list[np.ndarray]) -> np.ndarray:
        logs = sum(map(bayes.log_likelihoods, self._models, cells), self._prior)
        return bayes.chances_from(bayes.fixed(logs).T)
