"""A long table as a few rows that give every w the same MSE, so that it is read once however often it is solved."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from mlviz import progress
from mlviz.algorithms.regression import WELL_CONDITIONED, centred

_FEWEST_CELLS = 500_000  # a smaller table is quick as it is
_BLOCK_CELLS = 200_000


def blocks(rows: int, width: int) -> Iterator[slice]:
    size = max(_BLOCK_CELLS // width, 2 * width)
    for first in range(0, rows, size):
        if first:
            progress.report(first / rows)
        yield slice(first, first + size)


def condensed(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """X and y about their means; or, for a long table, the triangle R in [X y] = QR, scaled for its fewer rows."""
    n, d = X.shape
    if X.size < _FEWEST_CELLS or n < 4 * d:
        return centred(X), centred(y)
    means, varies = np.append(X.mean(0), y.mean()), np.append(np.ptp(X, axis=0), np.ptp(y)) > 0

    def pieces() -> Iterator[np.ndarray]:
        return ((np.column_stack([X[rows], y[rows]]) - means) * varies for rows in blocks(n, d))

    products = reduce(np.add, (piece.T @ piece for piece in pieces()))
    if _well_conditioned(products):
        R = np.linalg.cholesky(products).T
    else:  # slower, but it loses no digits
        R = reduce(lambda R, piece: np.linalg.qr(np.vstack([R, piece]), "r"), pieces(), products[:0])
    R = R * np.sqrt(len(R) / n)
    return R[:, :-1], R[:, -1]


def _well_conditioned(products: np.ndarray) -> bool:
    lengths = np.sqrt(np.diag(products))
    if lengths.min() < 1e-100:
        return False
    eigenvalues = np.linalg.eigvalsh(products / np.outer(lengths, lengths))
    return bool(eigenvalues[0] * WELL_CONDITIONED > eigenvalues[-1])
