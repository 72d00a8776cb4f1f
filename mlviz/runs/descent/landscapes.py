"""What descent walks on: a curve, or a linear model's loss on a table. θ is shaped (..., parameters)."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz import progress
from mlviz.algorithms import losses
from mlviz.algorithms.curves import Curve
from mlviz.algorithms.descent import Gradient, batches, descend, largest_stable_rate, linear_gradient

ALL = slice(None)
MAP_ROWS = 600
_CELLS_AT_ONCE = 1_000_000


def length(vectors: np.ndarray) -> np.ndarray:
    """Along the last axis, with no overflow."""
    return np.hypot.reduce(np.abs(vectors), axis=-1)


@dataclass(frozen=True, eq=False)
class CurveLandscape:
    curve: Curve
    bowl: bool  # it is quadratic, so the largest stable rate is exact
    n = 1
    knows_distance = True
    narrow = False
    usual_share = 0.2  # of `top_rate`

    @property
    def has_corners(self) -> bool:
        return self.curve.curvature == np.inf

    @property
    def curvature(self) -> float:
        return self.curve.curvature

    @property
    def gradient(self) -> Gradient:
        return lambda theta, _: self.curve.slope(theta)

    def top_rate(self, _batch_size: int) -> float:
        """About where descent stops working."""
        return 1.0 if self.has_corners else largest_stable_rate(self.curvature)

    def in_range(self, theta: np.ndarray) -> np.ndarray:
        return length(theta) < 1e50

    def losses(self, theta: np.ndarray) -> np.ndarray:
        return self.curve.value(theta)

    def slopes(self, theta: np.ndarray) -> np.ndarray:
        return self.curve.slope(theta)

    def distance(self, theta: np.ndarray) -> np.ndarray:
        """To the nearest minimum."""
        return length(theta[..., None, :] - self.curve.minima).min(-1)


@dataclass(frozen=True, eq=False)
class LinearLandscape:
    X: np.ndarray  # with a last column of ones, if there is a bias
    y: np.ndarray
    loss: losses.Loss

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def has_corners(self) -> bool:
        return self.loss is losses.mae

    @property
    def bowl(self) -> bool:
        return self.loss not in (losses.mae, losses.logistic)

    @property
    def knows_distance(self) -> bool:
        return self.bowl

    @property
    def usual_share(self) -> float:
        return 0.25 if self.bowl else 0.05

    @cached_property
    def gradient(self) -> Gradient:
        return linear_gradient(self.X, self.y, self.loss)

    @cached_property
    def moments(self) -> np.ndarray:
        """XᵀX / n, which gives the landscape its shape."""
        return self.X.T @ self.X / self.n

    @cached_property
    def _steepness(self) -> np.ndarray:
        return np.linalg.eigvalsh(self.moments)

    @property
    def _steepest(self) -> float:
        return max(float(self._steepness[-1]), 1e-250)

    @property
    def narrow(self) -> bool:
        """Is it a narrow valley that standardising would round off?"""
        spreads = np.diag(self.moments)
        return not np.allclose(spreads[spreads > 0], 1) and bool(self._steepness[0] < self._steepest / 200)

    @cached_property
    def _inverse(self) -> np.ndarray:
        # Scaling the columns first stops a feature in large units from hiding the others.
        size = np.sqrt(np.diag(self.moments))
        scales = np.outer(*[np.where(size > 1e-120, size, 1)] * 2)
        return np.linalg.pinv(self.moments / scales, 1e-13, hermitian=True) / scales

    @cached_property
    def _extremes(self) -> np.ndarray:
        return np.maximum(self.X.max(0), -self.X.min(0))

    @property
    def curvature(self) -> float:
        """In the steepest direction: exact for a squared loss, and an upper bound for the logistic."""
        return self.loss.curvature * self._steepest * self.n / self.loss.divisor(self.n)

    def top_rate(self, batch_size: int) -> float:
        """About where descent stops working. A small batch can be as steep as its rows, not their mean."""
        steepest = self._steepest
        if batch_size < self.n:
            steepest += (np.einsum("ij,ij->i", self.X, self.X).max() - steepest) / batch_size / 2
        if self.has_corners:
            return float(np.abs(self.y).mean() or 1) / steepest
        top = largest_stable_rate(self.loss.curvature * steepest * batch_size / self.loss.divisor(batch_size))
        return top if self.bowl else 16 * top

    def in_range(self, theta: np.ndarray) -> np.ndarray:
        """Small enough that the loss and its gradient are finite."""
        return (np.abs(theta) @ self._extremes < 1e120) & (length(theta) < 1e300)

    def in_parts(self, measure: Callable[[np.ndarray], np.ndarray], theta: np.ndarray) -> np.ndarray:
        """`measure` of a stack of θ, taken a few at a time so that their predictions fit in memory."""
        stack = theta.reshape(-1, theta.shape[-1])
        few = max(1, _CELLS_AT_ONCE // self.n)
        parts = [measure(stack[:few])]
        for first in range(few, len(stack), few):
            progress.report(first / len(stack))
            parts.append(measure(stack[first : first + few]))
        found = np.concatenate(parts)
        return found.reshape(theta.shape[:-1] + found.shape[1:])

    def losses(self, theta: np.ndarray) -> np.ndarray:
        return self.in_parts(lambda stack: self.loss.value(stack @ self.X.T, self.y), theta)

    def slopes(self, theta: np.ndarray) -> np.ndarray:
        return self.in_parts(lambda stack: self.gradient(stack, ALL), theta)

    def distance(self, theta: np.ndarray) -> np.ndarray:
        """In proportion to the distance to the minimum. With no closed form, the slope in common units."""
        slopes = self.slopes(theta)
        way = slopes @ self._inverse
        return length(way) if self.bowl else np.sqrt(np.abs((way * slopes).sum(-1)))

    @cached_property
    def least_squares(self) -> np.ndarray:
        return self._inverse @ (self.y @ self.X / self.n)

    @cached_property
    def _sample(self) -> "LinearLandscape":
        rows = np.random.default_rng(0).permutation(self.n)[:MAP_ROWS]
        return LinearLandscape(self.X[rows], self.y[rows], self.loss)

    @cached_property
    def lowest(self) -> np.ndarray:
        """Where a map is centred: the minimum, or for a loss with no closed form a point close to it."""
        if self.bowl:
            return self.least_squares
        sample, start = self._sample, self.least_squares
        rate = float(sample.losses(start)) if self.has_corners else 4.0
        steps = descend(
            lambda theta, rows: sample.gradient(theta, rows) @ self._inverse,
            start,
            rate,
            batches(sample.n, None, 150),
            momentum=0.7,
            decay=0.3 * self.has_corners,
        )
        return deque(steps, 1)[0].after

    def heights(self, theta: np.ndarray) -> np.ndarray:
        """The loss at the many points of a map: exact for a squared loss, else on at most MAP_ROWS rows."""
        if not self.bowl:
            return self._sample.losses(theta)
        away = theta - self.lowest
        rise = np.maximum(((away @ self.moments) * away).sum(-1), 0)
        return self.losses(self.lowest) + rise * (self.curvature / self._steepest / 2)


Landscape = CurveLandscape | LinearLandscape
