"""Counting predictions against the truth."""

import numpy as np


def confusion(actual: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Class codes shaped (..., rows) to counts shaped (..., true class, predicted class)."""
    cell = np.asarray(actual, dtype=np.intp) * classes + predicted
    counts = [np.bincount(line, minlength=classes**2) for line in cell.reshape(-1, cell.shape[-1])]
    return np.reshape(counts, (*cell.shape[:-1], classes, classes))
