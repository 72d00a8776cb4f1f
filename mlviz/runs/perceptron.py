"""`mlviz.perceptron`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from mlviz import progress
from mlviz.algorithms import perceptron as algorithm
from mlviz.algorithms.counting import confusion
from mlviz.algorithms.perceptron import AtZero
from mlviz.datasets import Dataset
from mlviz.datasets.inputs import Inputs, inputs_of
from mlviz.datasets.targets import Sides, sides_of
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_data, check_number, check_whole

__all__ = ["perceptron"]

MOST_VISITS = 20_000_000


@dataclass(frozen=True, eq=False)
class Visits:
    """Some visits to a row, in full. Weights are shaped (visits, d + 1), with b last."""

    row: np.ndarray
    score: np.ndarray
    mistake: np.ndarray
    updates: np.ndarray  # so far, this visit's included
    before: np.ndarray
    after: np.ndarray
    new_score: np.ndarray
    still_wrong: np.ndarray


@dataclass(frozen=True, eq=False, repr=False)
class PerceptronRun:
    """A visit is one test of one row; visits are numbered from 0 across the epochs."""

    data: Dataset
    inputs: Inputs
    sides: Sides
    y: np.ndarray
    rate: float
    at_zero: AtZero
    start: np.ndarray
    order: np.ndarray  # the row of each visit
    mistakes: np.ndarray  # the visits that were mistakes
    w: np.ndarray
    b: float
    outcome: Literal["converged", "limit"]
    threshold: float = 0.0  # the score at which the prediction changes

    @property
    def updates(self) -> int:
        return len(self.mistakes)

    @property
    def epochs(self) -> int:
        return len(self.order) // len(self.y)

    def weights(self, updates: np.ndarray) -> np.ndarray:
        """w and b after these numbers of updates. Only the mistakes are stored, so memory stays small."""
        wanted, places = np.unique(updates, return_inverse=True)
        total, size, done, found = self.start, np.abs(self.start), 0, []
        for count in wanted:
            rows = self.order[self.mistakes[done:count]]
            signs, X = self.rate * self.y[rows], self.inputs.X[rows]
            total = total + np.append(signs @ X, signs.sum())
            size = size + self.rate * np.append(np.abs(X).sum(0), len(rows))
            found.append(algorithm.exact(total, size / 1000) + 0.0)
            done = count
        return np.reshape(found, (len(wanted), len(self.start)))[places]

    def visits(self, numbers: np.ndarray) -> Visits:
        earlier, updates = (np.searchsorted(self.mistakes, numbers, side) for side in ("left", "right"))
        before, after = np.split(self.weights(np.concatenate([earlier, updates])), 2)
        row = self.order[numbers]
        terms = np.stack([before, after]) * np.column_stack([self.inputs.X[row], np.ones(len(row))])
        score, new_score = algorithm.exact(terms.sum(2), np.abs(terms).sum(2)) + 0.0
        still_wrong = algorithm.is_mistake(new_score, self.y[row], self.at_zero)
        return Visits(row, score, updates > earlier, updates, before, after, new_score, still_wrong)

    def sign(self, score: np.ndarray) -> np.ndarray:
        return np.where(algorithm.predicts_positive(score, self.at_zero), 1, -1)

    def predicts_positive(self, weights: np.ndarray, X: np.ndarray) -> np.ndarray:
        """Shaped (sets of weights, rows)."""
        return algorithm.predicts_positive(
            algorithm.scores(X, weights[:, :-1].T, weights[:, -1]).T, self.at_zero
        )

    def confusions(self, weights: np.ndarray) -> np.ndarray:
        """The matrix on all the rows, positive first, for each set of weights."""
        batches = np.array_split(weights, 1 + len(weights) * len(self.y) // 2_000_000)
        return np.concatenate(
            [confusion(self.y < 0, ~self.predicts_positive(batch, self.inputs.X), 2) for batch in batches]
        )

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        weights = np.append(self.w, self.b)[None]
        return self.sides.labels(self.predicts_positive(weights, self.inputs.transform(frame))[0])

    def scores(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A column for each class; the higher, the more the model favours it."""
        score = algorithm.scores(self.inputs.transform(frame), self.w, self.b)
        return pd.DataFrame(dict(zip(self.sides.names, (score, -score), strict=True)))

    def to_frame(self) -> pd.DataFrame:
        """A row for each visit: the example, its score, the prediction, and the new w and b."""
        numbers = np.arange(len(self.order))
        visits = self.visits(numbers)
        return pd.DataFrame(
            {
                "epoch": numbers // len(self.y) + 1,
                "row": self.inputs.rows[visits.row] + 1,
                "y": self.y[visits.row],
                "score": visits.score,
                "prediction": self.sign(visits.score),
                "mistake": visits.mistake,
                **{f"w[{name}]": visits.after[:, column] for column, name in enumerate(self.inputs.names)},
                "b": visits.after[:, -1],
            }
        )

    def __repr__(self) -> str:
        return f"<Perceptron: {self.outcome} after {self.updates:,} updates, w={self.w}, b={self.b:g}>"


def perceptron(
    data: Dataset,
    *,
    rate: float = 1.0,
    w: Sequence[float] | None = None,
    b: float = 0.0,
    at_zero: AtZero = "positive",
    epochs: int = 100,
    shuffle: bool = False,
    seed: int = 0,
    standardise: bool = False,
) -> PerceptronRun:
    """Train until an epoch has no mistake, or for `epochs` passes. `w` and `b` are the start.

    A score of exactly 0 predicts +1 ("positive"), predicts −1 ("negative") or is always a "mistake".
    """
    check_data(data)
    check_number("The rate", rate, 0, 1e9, above=True)
    check_choice("at_zero", at_zero, ("positive", "negative", "mistake"))
    inputs, sides = inputs_of(data, standardise=standardise), sides_of(data)
    X, y = inputs.X, sides.y[inputs.rows]
    check_whole("The number of epochs", epochs, 1, MOST_VISITS // len(X))
    start = _start(w, b, inputs.names)
    weights, rng = start[:-1], np.random.default_rng(seed)
    orders, mistakes = [], []
    for done in range(epochs):
        order = rng.permutation(len(X)) if shuffle else np.arange(len(X))
        wrong = []
        for place, weights, b in algorithm.epoch(X[order], y[order], weights, b, rate, at_zero):  # noqa: B007, B020
            wrong.append(done * len(X) + place)
        orders.append(order.astype(np.int32))
        mistakes.append(np.array(wrong, dtype=np.int32))
        progress.report((done + 1) / epochs)
        if not wrong:
            break
    visited = np.concatenate(orders)
    return PerceptronRun(
        data,
        inputs,
        sides,
        y,
        rate,
        at_zero,
        start,
        visited,
        np.concatenate(mistakes),
        weights + 0.0,
        b + 0.0,
        "limit" if wrong else "converged",
    )


def _start(w: Sequence[float] | None, b: float, names: list[str]) -> np.ndarray:
    given = [0.0] * len(names) if w is None else np.atleast_1d(w).tolist()
    if len(given) != len(names):
        raise InputError(
            f"The starting w needs {len(names)} numbers, one for each input, and has {len(given)}."
        )
    for value in (*given, b):
        check_number("A starting weight", value)
    return np.array([*given, b], dtype=float)
