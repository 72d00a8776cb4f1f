"""Least squares, ridge and lasso: the w that minimises the MSE, plus λ‖w‖² or λ‖w‖₁.

Every function takes X and y with their means taken away. That leaves b = ȳ − w·x̄ out of the penalty.
"""

from collections.abc import Iterator

import numpy as np

NOISE = 1e-11  # a share so small that it is only rounding
WELL_CONDITIONED = 1e5


def centred(values: np.ndarray) -> np.ndarray:
    """A constant column becomes exactly 0, however its mean was rounded."""
    return (values - values.mean(0)) * (np.ptp(values, axis=0) > 0)


def closed_form(X: np.ndarray, y: np.ndarray, ridge: float = 0.0) -> tuple[np.ndarray, int]:
    """The shortest w that solves (XᵀX + nλI) w = Xᵀy, and that matrix's rank."""
    n, d = X.shape
    # Columns of like size, so that their units cannot pass for a dependence between them.
    scale = np.hypot(np.abs(X).max(0), np.sqrt(n * ridge))
    scale[scale == 0] = 1
    X, lift = X / scale, np.diag(np.sqrt(n * ridge) / scale)
    if ridge or n > d:
        matrix = X.T @ X + lift**2
        eigenvalues = np.linalg.eigvalsh(matrix)
        if eigenvalues[0] * WELL_CONDITIONED > eigenvalues[-1]:
            return np.linalg.solve(matrix, X.T @ y) / scale, d
    # Forming XᵀX doubles the digits that are lost, so a hard problem is solved from X itself.
    rows = np.vstack([X, lift]) if ridge else X
    U, sizes, V = np.linalg.svd(rows, full_matrices=len(rows) < d)
    rank = int((sizes > NOISE * sizes[0]).sum())
    w = (y @ U[:n, :rank] / sizes[:rank]) @ V[:rank] / scale
    # These directions change no prediction. The shortest w has no part in them.
    idle = np.linalg.qr((V[rank:] * (np.abs(V[rank:]) > NOISE / 100) / scale).T).Q
    return w - idle @ (w @ idle), rank


def ridge_path(X: np.ndarray, y: np.ndarray, strengths: np.ndarray) -> np.ndarray:
    """A w for each λ. Ridge shrinks each of X's directions by s² / (s² + nλ), so one SVD serves them all."""
    U, sizes, V = np.linalg.svd(X, full_matrices=False)
    return (y @ U * sizes / (sizes**2 + len(X) * strengths[:, None])) @ V


def lasso_knots(X: np.ndarray, y: np.ndarray, least: float) -> Iterator[tuple[float, np.ndarray]]:
    """(λ, w) wherever a weight leaves 0 or returns to it, as λ falls to `least`. Between them w is linear in λ.

    A weight stays at exactly 0 while the MSE pulls on it by less than λ; on the others the pull is ±λ.
    """
    curvature, pull = 2 * X.T @ X / len(X), 2 * X.T @ y / len(X)
    signs, strength = np.zeros(len(pull)), np.inf
    for _ in range(50 * len(pull)):  # a bound that only an exact tie, going round and round, could reach
        free = signs != 0
        base, drift = np.zeros((2, len(pull)))  # w = base − λ × drift
        base[free], drift[free] = np.linalg.solve(curvature[free][:, free], np.c_[pull, signs][free]).T
        left, growth = pull - curvature @ base, curvature @ drift  # the pull is left + λ × growth
        useful = np.abs(left) > NOISE * (np.abs(pull) + np.abs(curvature) @ np.abs(base))
        gap = 1 - np.sign(left) * growth
        events = np.zeros(len(pull))
        np.divide(np.abs(left), gap, out=events, where=~free & useful & (gap > NOISE))
        np.divide(base, drift, out=events, where=signs * drift < 0)
        column = events.argmax()
        strength = max(min(strength, events[column]), least)
        w = base - strength * drift
        if strength == least:
            yield least, w * (w * signs > 0)
            return
        w[column] = 0
        yield strength, w * (w * signs > 0)
        signs[column] = 0 if free[column] else np.sign(left[column])


def closed_form_products(n: np.ndarray, d: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The leading count of multiplications to form XᵀX, and to solve by elimination."""
    return n * d**2, d**3 / 3


def sgd_products(n: np.ndarray, d: np.ndarray, epochs: int) -> np.ndarray:
    """Each visit to a row takes d multiplications to predict and d to update."""
    return 2 * epochs * n * d
