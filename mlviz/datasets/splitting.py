"""Holding rows out."""

import numpy as np

from mlviz.datasets.dataset import Dataset
from mlviz.errors import InputError


def split_rows(count: int, test: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Positions of the training and the held-out rows, each in file order."""
    if not 0 < test < 1:
        raise InputError("The share of rows to hold out must be between 0 and 1.")
    if count < 2:
        raise InputError("Holding rows out needs a table of at least two rows.")
    held = min(max(1, round(count * test)), count - 1)
    order = np.random.default_rng(seed).permutation(count)
    return np.sort(order[held:]), np.sort(order[:held])


def split(data: Dataset, test: float = 0.3, seed: int = 0) -> tuple[Dataset, Dataset]:
    """A training table and a test table, with the share `test` of the rows drawn at random for the test."""
    training, held_out = split_rows(len(data), test, seed)
    return data.take(training), data.take(held_out)
