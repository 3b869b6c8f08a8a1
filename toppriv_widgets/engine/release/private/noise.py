"""The three measurements that private releases use. OpenDP draws all of the noise, and takes no seed.

Each returns its result with what it cost, as OpenDP's own privacy map reports it for one added row.
"""

import functools
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from opendp import domains, measurements, measures, metrics, mod

mod.enable_features("contrib")

_INTEGER = domains.atom_domain(T="i64")
_VECTOR = domains.vector_domain(_INTEGER)
_ROUNDING = 1 + 1e-9  # the maps round up, so a hair more noise keeps them within the budget


class Measurement(NamedTuple):
    run: Any
    epsilon: float
    delta: float = 0.0


@functools.lru_cache(256)
def _laplace(epsilon: float) -> Measurement:
    made = measurements.make_laplace(_VECTOR, metrics.l1_distance(T="i64"), scale=_ROUNDING / epsilon)
    return Measurement(made, made.map(1))


@functools.lru_cache(256)
def _noisy_max(epsilon: float, sensitivity: int) -> Measurement:
    distance = metrics.linf_distance(T="i64", monotonic=True)
    made = measurements.make_noisy_max(
        _VECTOR, distance, measures.max_divergence(), scale=_ROUNDING * sensitivity / epsilon
    )
    return Measurement(made, made.map(sensitivity))


@functools.lru_cache(256)
def _threshold(epsilon: float, delta: float) -> Measurement:
    def at(threshold: int) -> Any:
        space = domains.map_domain(domains.atom_domain(T=str), _INTEGER)
        distance = metrics.l01inf_distance(metrics.absolute_distance(T="i64"))
        return measurements.make_laplace_threshold(space, distance, scale=_ROUNDING / epsilon, threshold=threshold)

    least = max(math.floor(math.log(0.5 / delta) / epsilon), 1)
    while at(least).map((1, 1, 1))[1] > delta:
        least += 1
    # OpenDP keeps counts at or above the threshold, but its map gives δ for those above it.
    return Measurement(at(least + 1), *at(least).map((1, 1, 1)))


def counts(true: np.ndarray, epsilon: float) -> tuple[np.ndarray, float]:
    """Discrete Laplace noise on every count. One row may change only one of them, by 1."""
    made = _laplace(epsilon)
    return np.array(made.run(true.ravel().tolist()), np.int64).reshape(true.shape), made.epsilon


def best(scores: np.ndarray, sensitivity: int, epsilon: float) -> tuple[int, float]:
    """The place of a high score. One more row may only raise scores, each by ``sensitivity`` at most."""
    made = _noisy_max(epsilon, sensitivity)
    return made.run(scores.tolist()), made.epsilon


def common(rows_by_label: Mapping[str, int], epsilon: float, delta: float) -> tuple[list[str], float, float]:
    """The labels that enough rows have, sorted."""
    made = _threshold(epsilon, delta)
    return sorted(made.run(dict(rows_by_label))) if rows_by_label else [], made.epsilon, made.delta
