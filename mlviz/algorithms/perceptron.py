"""The perceptron: on a mistake, add ηyx to w and ηy to b."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

AtZero = Literal["positive", "negative", "mistake"]
NOISE = 1e-12
LOOK_AHEAD = 64


def exact(total: np.ndarray, size: np.ndarray) -> np.ndarray:
    """A sum whose terms add up to `size` in absolute value. What is only rounding noise is 0, as by hand."""
    return total * (np.abs(total) > NOISE * size)


def scores(X: np.ndarray, w: np.ndarray, b: np.ndarray | float) -> np.ndarray:
    return exact(X @ w + b, np.abs(X) @ np.abs(w) + np.abs(b))


def predicts_positive(score: np.ndarray, at_zero: AtZero) -> np.ndarray:
    return score > 0 if at_zero == "negative" else score >= 0


def is_mistake(score: np.ndarray, y: np.ndarray, at_zero: AtZero) -> np.ndarray:
    return y * score <= 0 if at_zero == "mistake" else predicts_positive(score, at_zero) != (y > 0)


def epoch(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, rate: float, at_zero: AtZero
) -> Iterator[tuple[int, np.ndarray, float]]:
    """One pass over the rows. Yields each row that was a mistake, with the new w and b."""
    row = 0
    while row < len(X):
        # Nothing changes between mistakes, so many rows can be tested at once.
        ahead = slice(row, row + LOOK_AHEAD)
        wrong = is_mistake(scores(X[ahead], w, b), y[ahead], at_zero)
        if not wrong.any():
            row += LOOK_AHEAD
            continue
        row += int(wrong.argmax())
        w = exact(w + rate * y[row] * X[row], np.abs(w))
        b = float(exact(b + rate * y[row], np.abs(b)))
        yield row, w, b
        row += 1
