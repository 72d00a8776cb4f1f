"""The L1-penalised SVM: minimise ‖w‖₁ + C Σξ. Its optimum is a corner, where many weights are exactly 0."""

from collections.abc import Iterable, Iterator

import numpy as np

TOLERANCE = 1e-10


def path(X: np.ndarray, y: np.ndarray, prices: Iterable[float]) -> Iterator[np.ndarray]:
    """w for each C in turn, by the simplex method. Each search starts from the corner before.

    The objective is a sum of kinked terms, |w| for each weight and Cξ for each row. Each has a residual
    target − A·(w, b), and one slope on either side of its kink at 0. A corner is d + 1 terms at their kinks.
    """
    n, d = X.shape
    spread = np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 1)  # for accuracy only: the slopes undo it
    A = np.vstack([np.eye(d, d + 1), y[:, None] * np.column_stack([(X - X[0]) / spread, np.ones(n)])])
    target = np.append(np.zeros(d), np.ones(n))
    nudged = target + 1e-8 * np.cos(np.arange(d + n) ** 2.0)  # parts tied corners, so the search cannot cycle
    corner = np.arange(d + 1)
    for C in prices:
        below, above = np.append(-1 / spread, np.zeros(n)), np.append(1 / spread, np.full(n, C))
        while _walk(A, nudged, below, above, corner, TOLERANCE * C * n):
            pass
        w = np.linalg.solve(A[corner], target[corner])[:d]
        w[corner[corner < d]] = 0
        yield np.where(np.abs(w) > TOLERANCE, w / spread, 0.0)


def _walk(
    A: np.ndarray, target: np.ndarray, below: np.ndarray, above: np.ndarray, corner: np.ndarray, noise: float
) -> bool:
    """Move `corner` downhill along up to 100 edges, after which rounding builds up. False at the optimum."""
    edges = np.linalg.inv(A[corner])  # column i leaves kink i and stays on the others
    for _ in range(100):
        residual = target - A @ (edges @ target[corner])
        slope = np.where(residual > 0, above, below)
        slope[corner] = 0
        pull = -(slope @ A) @ edges
        fall = np.maximum(pull - above[corner], below[corner] - pull)  # of the objective, along each edge
        steepness = fall / np.linalg.norm(edges, axis=0)
        leaving = steepness.argmax()
        if steepness[leaving] <= noise:
            return False
        edge = edges[:, leaving].copy()
        change = A @ edge * (1 if pull[leaving] > above[corner[leaving]] else -1)
        change[corner] = 0
        # Each kink on the way flattens the descent. Stop at the one that ends it.
        ahead = np.flatnonzero(np.where(residual > 0, -change, change) > TOLERANCE * np.abs(edge).max())
        ahead = ahead[np.argsort(-residual[ahead] / change[ahead])]
        flattened = np.cumsum((above - below)[ahead] * np.abs(change[ahead]))
        corner[leaving] = ahead[np.searchsorted(flattened[:-1], fall[leaving] * (1 - TOLERANCE))]
        row = A[corner[leaving]] @ edges
        edges -= np.outer(edge, row / row[leaving])
        edges[:, leaving] = edge / row[leaving]
    return True
