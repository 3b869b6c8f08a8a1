"""The tests behind "not worse" and "better than guessing"."""

import numpy as np
from scipy.special import ndtri, stdtr

LEVEL = 0.05


def paired_p_values(folds: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Two-sided paired t-tests of each line of fold scores against the reference."""
    differences = folds - reference
    count = differences.shape[-1]
    mean, error = differences.mean(axis=-1), differences.std(axis=-1, ddof=1) / np.sqrt(count)
    return np.where(np.abs(mean) < 1e-12, 1.0, 2 * stdtr(count - 1, -np.abs(mean) / np.maximum(error, 1e-300)))


def margin(error: np.ndarray | float, tried: int = 1) -> np.ndarray:
    """Half the width of a 95% interval that holds for all of ``tried`` figures at once (Bonferroni)."""
    return -ndtri(LEVEL / 2 / max(tried, 1)) * np.asarray(error)
