"""The perceptron: on a mistake, add ηyx to w and ηy to b.

Weights are one vector with b last, so a row gets a last input of 1 and both updates are one addition.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np

AtZero = Literal["positive", "negative", "mistake"]
NOISE = 1e-12  # of a score, against the size of its terms
DRIFT = 1e-15  # of a weight, against the size of all that was ever added to it
LOOK_AHEAD = 32


def epoch(X: np.ndarray, y: np.ndarray, tally: np.ndarray, rate: float, at_zero: AtZero) -> Iterator[int]:
    """One pass over the rows. Updates the `tallied` weights in place, and yields each mistake's row."""
    signed = y[:, None] * with_one(X)
    updates = tallied(rate * signed)
    weights, sizes = np.split(tally, 2)
    close = np.array(NOISE * np.abs(signed).max() * (sizes.sum() + rate * np.abs(signed).sum()))
    clearly_wrong, row = -float(close), 0
    while row < len(X):
        # Nothing changes between mistakes, so many rows are tested at once.
        margins = signed[row : row + LOOK_AHEAD].dot(weights)
        skip = (margins <= close).tobytes().find(1)
        if skip < 0:
            row += LOOK_AHEAD
            continue
        row += skip
        if margins[skip] < clearly_wrong or is_mistake(
            paired_scores(X[row], settled(tally)), y[row], at_zero
        ):
            tally += updates[row]
            yield row
        row += 1


def predicts_positive(score: np.ndarray, at_zero: AtZero) -> np.ndarray:
    return score > 0 if at_zero == "negative" else score >= 0


def is_mistake(score: np.ndarray, y: np.ndarray, at_zero: AtZero) -> np.ndarray:
    return y * score <= 0 if at_zero == "mistake" else predicts_positive(score, at_zero) != (y > 0)


def joint_epoch(X: np.ndarray, y: np.ndarray, weights: np.ndarray, rate: float) -> Iterator[tuple[int, int]]:
    """One pass with a row of `weights` for each class. Yields each mistake's row and the class that won."""
    inputs, row = with_one(X), 0
    updates = rate * inputs
    while row < len(X):
        ahead = slice(row, row + LOOK_AHEAD)
        winners = winner(inputs[ahead].dot(weights.T))
        skip = (winners != y[ahead]).tobytes().find(1)
        if skip < 0:
            row += LOOK_AHEAD
            continue
        row += skip
        weights[y[row]] += updates[row]
        weights[winners[skip]] -= updates[row]
        yield row, int(winners[skip])
        row += 1


def winner(score: np.ndarray) -> np.ndarray:
    """The class with the highest score. Of those that tie, to within rounding, the first."""
    return (score + np.abs(score) * np.arange(0, -score.shape[-1], -1) * NOISE).argmax(-1)


def averaged(weights: np.ndarray, late: np.ndarray, visits: np.ndarray) -> np.ndarray:
    """The mean of the weights after each visit. `late` sums each update × the visits made before it."""
    return weights - late / np.maximum(visits, 1)[..., None]


def mistake_bound(X: np.ndarray, y: np.ndarray, separator: np.ndarray) -> tuple[float, float]:
    """R and γ. From a zero start there are at most (R/γ)² mistakes, if γ > 0 (Block and Novikoff)."""
    inputs = with_one(X)
    margin = (y * (inputs @ separator)).min() / np.linalg.norm(separator)
    return float(np.linalg.norm(inputs, axis=1).max()), float(margin)


def polar(X: np.ndarray) -> np.ndarray:
    return np.column_stack([np.hypot(X[:, 0], X[:, 1]), np.arctan2(X[:, 1], X[:, 0])])


def product(X: np.ndarray) -> np.ndarray:
    return np.column_stack([X, X[:, 0] * X[:, 1]])


def with_one(X: np.ndarray) -> np.ndarray:
    return np.concatenate([X, np.ones((*X.shape[:-1], 1))], axis=-1)


# In floating point 0.1 + 0.2 − 0.3 is not 0. What follows keeps such sums as they would be by hand.


def scores(X: np.ndarray, w: np.ndarray, b: np.ndarray | float) -> np.ndarray:
    return exact(X @ w + b, np.abs(X) @ np.abs(w) + np.abs(b))


def scores_under(X: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Shaped (sets of weights, rows)."""
    return scores(X, weights[..., :-1].T, weights[..., -1]).T


def paired_scores(X: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """w·x + b for each row with weights of its own."""
    terms = with_one(X) * weights
    return exact(terms.sum(-1), np.abs(terms).sum(-1))


def tallied(terms: np.ndarray) -> np.ndarray:
    """Terms followed by their sizes, so that a sum of them knows how much rounding it may hold."""
    return np.concatenate([terms, np.abs(terms)], axis=-1)


def settled(tally: np.ndarray) -> np.ndarray:
    half = tally.shape[-1] // 2
    return exact(tally[..., :half], tally[..., half:], DRIFT)


def exact(total: np.ndarray, size: np.ndarray, noise: float = NOISE) -> np.ndarray:
    """A sum whose terms add up to `size` in absolute value. What is only rounding noise is 0."""
    return np.where(np.abs(total) > noise * size, total, 0.0)
