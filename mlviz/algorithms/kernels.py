"""Kernels: the dot product φ(x)·φ(z) of two lifted rows, found without lifting them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

KernelName = Literal["linear", "poly", "rbf"]
Lift = Literal["bowl", "squares"]


@dataclass(frozen=True)
class Kernel:
    name: KernelName
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 1.0

    def __call__(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        """Shaped (rows of X, rows of Z)."""
        if self.name == "rbf":
            return np.exp(-self.gamma * squared_distances(X, Z))
        return self._of_dot(X @ Z.T)

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        """K(x, x) for each row."""
        return np.ones(len(X)) if self.name == "rbf" else self._of_dot((X**2).sum(1))

    def _of_dot(self, dot: np.ndarray) -> np.ndarray:
        return (self.gamma * dot + self.coef0) ** self.degree if self.name == "poly" else dot


def squared_distances(X: np.ndarray, Z: np.ndarray) -> np.ndarray:
    X, Z = X - Z[:1].sum(0), Z - Z[:1]  # far from the origin, the squares below would lose their digits
    return np.maximum((X**2).sum(1)[:, None] - 2 * X @ Z.T + (Z**2).sum(1), 0)


def coordinates(
    kernel: Kernel, X: np.ndarray, most: int, watch: Callable[[float], None]
) -> np.ndarray | None:
    """Rows Φ with ΦΦᵀ = K, so that a linear solver can do a kernel's work (a pivoted Cholesky factor).

    None if that takes more than `most` columns.
    """
    missing = kernel.diagonal(X)
    enough = 1e-13 * missing.max()
    columns = np.zeros((min(most, len(X)), len(X)))
    for rank, column in enumerate(columns):
        watch(rank / len(columns))
        row = int(missing.argmax())
        if missing[row] <= enough:
            return columns[: max(rank, 1)].T
        column[:] = (kernel(X, X[[row]])[:, 0] - columns[:rank, row] @ columns[:rank]) / np.sqrt(missing[row])
        missing = missing - column**2
    return columns.T if most >= len(X) or missing.max() <= enough else None


def lift(X: np.ndarray, how: Lift) -> np.ndarray:
    """φ(x), from two dimensions into three."""
    x1, x2 = X.T
    return np.column_stack([x1, x2, x1**2 + x2**2] if how == "bowl" else [x1**2, np.sqrt(2) * x1 * x2, x2**2])


def lifted_dot(X: np.ndarray, Z: np.ndarray, how: Lift) -> np.ndarray:
    """φ(x)·φ(z) for each pair of rows, by the kernel of that lift."""
    dot = (X * Z).sum(1)
    return dot + (X**2).sum(1) * (Z**2).sum(1) if how == "bowl" else dot**2
