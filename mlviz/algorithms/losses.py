"""Losses that can be swapped for each other. Each knows its value and its slope in the prediction.

Predictions are shaped (..., rows) and targets (rows,). For softmax, predictions are (..., rows, classes).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

OfRows = Callable[[np.ndarray, np.ndarray], np.ndarray]  # (prediction, target) -> an answer for each row


@dataclass(frozen=True)
class Loss:
    row_value: OfRows
    row_slope: OfRows
    curvature: float  # the most that a row's slope changes for a unit of prediction
    summed: bool = False  # the rows are added up, not averaged

    def divisor(self, rows: int) -> int:
        return 1 if self.summed else rows

    def value(self, prediction: np.ndarray, target: np.ndarray) -> np.ndarray:
        return self.row_value(prediction, target).sum(-1) / self.divisor(target.shape[-1])

    def slope(self, prediction: np.ndarray, target: np.ndarray) -> np.ndarray:
        """The derivative of `value` in each prediction. The chain rule takes it on to the weights."""
        return self.row_slope(prediction, target) / float(self.divisor(target.shape[-1]))


def sigmoid(score: np.ndarray) -> np.ndarray:
    """1 / (1 + e^−score), in a form that cannot overflow."""
    small = np.exp(-np.abs(score))
    return np.where(score >= 0, 1.0, small) / (1 + small)


def softplus(score: np.ndarray) -> np.ndarray:
    """ln(1 + e^score), in a form that cannot overflow."""
    return np.maximum(score, 0) + np.log1p(np.exp(-np.abs(score)))


def log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def softmax(scores: np.ndarray) -> np.ndarray:
    return np.exp(log_softmax(scores))


def _one_hot(codes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return codes[..., None] == np.arange(scores.shape[-1])


mse = Loss(lambda guess, y: (guess - y) ** 2, lambda guess, y: 2.0 * (guess - y), curvature=2)
sse = Loss(mse.row_value, mse.row_slope, curvature=2, summed=True)
half_mse = Loss(lambda guess, y: (guess - y) ** 2 / 2, lambda guess, y: guess - y, curvature=1)
mae = Loss(lambda guess, y: np.abs(guess - y), lambda guess, y: np.sign(guess - y), curvature=np.inf)

# These two take raw scores. The target is 0 or 1 for `logistic`, and a class's number for `cross_entropy`.
logistic = Loss(
    lambda score, y: softplus((1 - 2 * y) * score), lambda score, y: sigmoid(score) - y, curvature=0.25
)
cross_entropy = Loss(
    lambda scores, y: -(log_softmax(scores) * _one_hot(y, scores)).sum(-1),
    lambda scores, y: softmax(scores) - _one_hot(y, scores),
    curvature=0.5,
)

REGRESSION_LOSSES = {"mse": mse, "sse": sse, "half_mse": half_mse, "mae": mae}
