"""Scoring features one at a time (filters), and searching for a good set of them (wrappers)."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from mlviz.algorithms import impurity
from mlviz.algorithms.kernels import squared_distances
from mlviz.algorithms.metrics import ratio
from mlviz.algorithms.tree.cuts import midway

Direction = Literal["forward", "backward"]
Predictor = Callable[
    [np.ndarray], np.ndarray
]  # trains on these columns alone, and answers for the asked rows
RIDGE = 0.01
NEIGHBOURS = 5


class Pearson(NamedTuple):
    """Its working, with an entry for each column."""

    x_mean: np.ndarray
    xy: np.ndarray  # Σ (x − x̄)(y − ȳ)
    xx: np.ndarray
    yy: np.ndarray
    r: np.ndarray  # NaN where x or y is constant


def deviations(values: np.ndarray) -> np.ndarray:
    """From the mean. What is only rounding noise is 0, as by hand."""
    apart = values - values.mean(0)
    return np.where(np.abs(apart) > 1e-13 * np.abs(values).max(0), apart, 0.0) * (np.ptp(values, axis=0) > 0)


def pearson(X: np.ndarray, y: np.ndarray) -> Pearson:
    dx, dy = deviations(X), deviations(y)
    xx, yy = (dx**2).sum(0), np.full(X.shape[1], dy @ dy)
    most = np.sqrt(xx) * np.sqrt(yy)
    xy = np.where(np.abs(dy @ dx) > 1e-13 * most, dy @ dx, 0.0)
    return Pearson(X.mean(0), xy, xx, yy, np.clip(ratio(xy, most), -1, 1))


def best_cut(x: np.ndarray, positive: np.ndarray) -> float:
    """The t for which x ≤ t has most information gain. A constant column has only its own value."""
    order = np.argsort(x)
    x, left = x[order], np.cumsum(np.column_stack([positive, ~positive])[order], axis=0)
    cuts = np.flatnonzero(x[:-1] < x[1:])
    if not len(cuts):
        return float(x[0])
    gains = impurity.gain(np.stack([left[cuts], left[-1] - left[cuts]], axis=1)).gain
    best = cuts[gains.round(12).argmax()]
    return float(midway(x[best], x[best + 1]))


def linear(X: np.ndarray, y: np.ndarray, asked: np.ndarray) -> Predictor:
    """Least squares, with a slight ridge so that it has an answer for more features than rows."""
    centred, asked, mean = deviations(X), asked - X.mean(0), y.mean()
    gram, moment = centred.T @ centred, centred.T @ (y - mean)
    size = np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), 1))
    gram, moment, asked = gram / np.outer(size, size) + RIDGE * np.eye(len(size)), moment / size, asked / size
    return lambda columns: (
        asked[:, columns] @ np.linalg.solve(gram[columns][:, columns], moment[columns]) + mean
    )


def neighbours(X: np.ndarray, y: np.ndarray, asked: np.ndarray) -> Predictor:
    """The mean target of the nearest rows. With y = ±1, its sign is their vote."""
    count = min(NEIGHBOURS, len(y))

    def predict(columns: np.ndarray) -> np.ndarray:
        if not len(columns):
            return np.full(len(asked), y.mean())
        apart = squared_distances(asked[:, columns], X[:, columns])
        return y[np.argpartition(apart, count - 1, axis=1)[:, :count]].mean(1)

    return predict


MODELS = {"linear": linear, "neighbours": neighbours}


def folds_of(rows: int, folds: int) -> np.ndarray:
    """Which rows each fold holds back. They are dealt out like cards, so a sorted table does no harm."""
    return np.arange(rows) % folds == np.arange(folds)[:, None]


class Round(NamedTuple):
    held: list[int]  # the features in the set as the round begins
    standing: float  # their score
    candidates: list[int]
    scores: np.ndarray  # shaped (candidates, folds)
    best: int  # a place among the candidates
    taken: bool


def search(
    cross_validate: Callable[[list[int]], np.ndarray], count: int, direction: Direction, keep: int | None
) -> Iterator[Round]:
    """Try adding, or dropping, each feature, and take the best change.

    It goes on until `keep` features are held, or else while adding helps or dropping does no harm.
    """
    forward = direction == "forward"
    held = [] if forward else list(range(count))
    standing = cross_validate(held).mean()
    while len(held) != (keep or (count if forward else 1)):
        candidates = [feature for feature in range(count) if (feature in held) != forward]
        scores = np.array([cross_validate(sorted({*held} ^ {feature})) for feature in candidates])
        best = int(scores.mean(1).round(12).argmax())
        gain = round(scores[best].mean() - standing, 12)
        taken = bool(keep or gain > 0 or (gain == 0 and not forward))
        yield Round(held, standing, candidates, scores, best, taken)
        if not taken:
            return
        held, standing = sorted({*held} ^ {candidates[best]}), scores[best].mean()
