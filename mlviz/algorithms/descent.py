"""Gradient descent: θ ← θ − η∇L. Batch, mini-batch and stochastic descent differ only in the rows they see."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mlviz.algorithms.losses import Loss

Rows = np.ndarray | slice
Gradient = Callable[[np.ndarray, Rows], np.ndarray]  # (θ, a batch's rows) -> ∇L, shaped like θ


class Step(NamedTuple):
    epoch: int  # from 0
    batch: int  # from 0, within the epoch
    rows: Rows
    rate: np.ndarray
    gradient: np.ndarray
    velocity: np.ndarray  # the gradient itself, unless there is momentum
    before: np.ndarray
    after: np.ndarray
    ends_epoch: bool
    settled: np.ndarray  # the tolerance has been met


def batches(
    n: int, batch_size: int | None, epochs: int, rng: np.random.Generator | None = None
) -> Iterator[Sequence[Rows]]:
    """Each epoch's batches: shuffle (given `rng`), then sweep. No `batch_size` means all the rows at once."""
    size = batch_size or n
    in_order = [slice(first, first + size) for first in range(0, n, size)]
    for _ in range(epochs):
        if rng is None or size >= n:
            yield in_order
        else:
            order = rng.permutation(n)
            yield [order[places] for places in in_order]


def descend(
    gradient_of: Gradient,
    theta: np.ndarray,
    rate: float | np.ndarray,
    epochs: Iterable[Sequence[Rows]],
    *,
    momentum: float = 0.0,
    decay: float = 0.0,
    tolerance: float = 0.0,
) -> Iterator[Step]:
    """Yield every update. After k of them the rate is η / (1 + decay × k).

    It stops after an epoch whose mean gradient, with any momentum left, is shorter than `tolerance`.
    Given several rates, θ has a first axis with a start for each, and they all descend at once.
    """
    own_axes = tuple(range(np.ndim(rate), theta.ndim))
    first_rate = np.expand_dims(rate, own_axes)
    velocity, settled, done = np.zeros_like(theta), np.zeros(first_rate.shape, dtype=bool), 0

    def length(vector: np.ndarray) -> np.ndarray:
        return np.sqrt((vector**2).sum(own_axes, keepdims=True))

    for epoch, its_batches in enumerate(epochs):
        total, count = np.zeros_like(theta), len(its_batches)
        for batch, rows in enumerate(its_batches):
            gradient = gradient_of(theta, rows)
            velocity = momentum * velocity + gradient if momentum else gradient
            eta = first_rate / (1 + decay * done) if decay else first_rate
            before, theta, done = theta, theta - eta * velocity, done + 1
            if tolerance:
                total += gradient
                if batch == count - 1:
                    settled = settled | (length(total / count) + momentum * length(velocity) < tolerance)
                    first_rate = np.where(settled, 0, first_rate)
            yield Step(
                epoch, batch, rows, eta, gradient, velocity, before, theta, batch == count - 1, settled
            )
        if tolerance and settled.all():
            return


def linear_gradient(X: np.ndarray, y: np.ndarray, loss: Loss) -> Gradient:
    """For predictions X·θ: each row adds its slope times its inputs. A column of ones in X gives a bias."""

    def gradient(theta: np.ndarray, rows: Rows) -> np.ndarray:
        # On small batches, take and dot cost half as much as X[rows] and @.
        batch = X[rows] if isinstance(rows, slice) else X.take(rows, 0)
        return loss.slope(theta.dot(batch.T), y[rows]).dot(batch)

    return gradient


def largest_stable_rate(curvature: float, momentum: float = 0.0) -> float:
    """On a bowl of this curvature in its steepest direction, any larger rate overshoots more each step."""
    return 2 * (1 + momentum) / curvature
