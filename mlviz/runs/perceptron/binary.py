"""`mlviz.perceptron`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from mlviz.algorithms import perceptron as algorithm
from mlviz.algorithms.perceptron import AtZero
from mlviz.datasets import Dataset
from mlviz.datasets.targets import Sides, sides_of
from mlviz.errors import InputError
from mlviz.runs.checks import check_data, check_number, check_whole
from mlviz.runs.perceptron.margin import Bound, bound_of
from mlviz.runs.perceptron.space import Lift, Rows, Space, numbers, prepared
from mlviz.runs.perceptron.trail import MOST_VISITS, Learner, Trail, batches, check_rule, epoch_orders

Outcome = Literal["converged", "limit", "stopped"]
MOST_FRAME_CELLS = 5_000_000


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
    space: Space
    sides: Sides
    training: Rows
    held: Rows | None
    rate: float
    at_zero: AtZero
    order: np.ndarray  # the row of each visit
    trail: Trail
    outcome: Outcome
    average: bool = False
    patience: int | None = None
    held_out_mistakes: tuple[int, ...] = ()  # after each epoch, with early stopping
    threshold: float = 0.0  # the score at which the prediction changes

    @cached_property
    def best_epochs(self) -> np.ndarray:
        """After 0, 1, 2, ... epochs, the first one so far with the fewest held-out mistakes."""
        record = np.diff(np.minimum.accumulate(self.held_out_mistakes), prepend=np.inf) < 0
        return np.maximum.accumulate(np.append(0, record) * np.arange(len(record) + 1))

    @property
    def best_epoch(self) -> int | None:
        """The one whose weights early stopping keeps."""
        return int(self.best_epochs[-1]) if self.patience else None

    @cached_property
    def weights(self) -> np.ndarray:
        """The model that training gives, with b last."""
        done = np.array([self.best_epoch * len(self.training) if self.best_epoch else len(self.order)])
        found = self.trail.averages(done) if self.average else self.trail.weights(self.trail.updates(done))
        return found[0]

    @property
    def w(self) -> np.ndarray:
        return self.weights[:-1]

    @property
    def b(self) -> float:
        return float(self.weights[-1])

    @property
    def updates(self) -> int:
        return len(self.trail.visits)

    @property
    def epochs(self) -> int:
        return -(-len(self.order) // len(self.training))

    @property
    def mistakes_per_epoch(self) -> np.ndarray:
        return np.bincount(self.trail.visits // len(self.training), minlength=self.epochs)

    @property
    def held_out_error(self) -> float:
        """The share of the held-out rows that the model gets wrong; NaN if there are none."""
        return float(self.errors(self.weights[None], self.held)[0] / len(self.held)) if self.held else np.nan

    def bound(self, separator: Sequence[float]) -> Bound:
        """The most mistakes that are possible, given the w and b of a line that separates the rows."""
        if self.trail.start.any():
            raise InputError("The bound (R/γ)² holds from a zero start. Clear the starting w and b.")
        return bound_of(self.training, separator)

    def visits(self, numbers: np.ndarray) -> Visits:
        earlier, updates = self.trail.updates(numbers), self.trail.updates(numbers + 1)
        both = self.trail.weights(np.concatenate([earlier, updates])).reshape(2, len(numbers), -1)
        row = self.order[numbers]
        score, new_score = self.score_each(self.training.X[row], both)
        still_wrong = algorithm.is_mistake(new_score, self.training.y[row], self.at_zero)
        return Visits(row, score, updates > earlier, updates, both[0], both[1], new_score, still_wrong)

    score_each = staticmethod(algorithm.paired_scores)
    score_all = staticmethod(algorithm.scores_under)

    def sign(self, score: np.ndarray) -> np.ndarray:
        return np.where(algorithm.predicts_positive(score, self.at_zero), 1, -1)

    def predicts_positive(self, weights: np.ndarray, X: np.ndarray) -> np.ndarray:
        """Shaped (sets of weights, rows)."""
        return algorithm.predicts_positive(algorithm.scores_under(X, weights), self.at_zero)

    def confusions(self, weights: np.ndarray, rows: Rows) -> np.ndarray:
        """The matrix, positive first, for each set of weights."""
        lines = []
        for X in (rows.X[rows.y > 0], rows.X[rows.y < 0]):
            called = np.concatenate(
                [self.predicts_positive(some, X).sum(1) for some in batches(weights, len(X))]
            )
            lines.append(np.column_stack([called, len(X) - called]))
        return np.stack(lines, axis=1)

    def errors(self, weights: np.ndarray, rows: Rows) -> np.ndarray:
        counts = self.confusions(weights, rows)
        return counts[:, 0, 1] + counts[:, 1, 0]

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        return self.sides.labels(self.predicts_positive(self.weights, self.space.encode(frame)))

    def scores(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A column for each class; the higher, the more the model favours it."""
        score = algorithm.scores_under(self.space.encode(frame), self.weights)
        return pd.DataFrame(dict(zip(self.sides.names, (score, 0.0 - score), strict=True)))

    def to_frame(self) -> pd.DataFrame:
        """A row for each visit: the example, its score, the prediction, and the new w and b."""
        numbers = spread_visits(len(self.order), len(self.weights) + 7)
        visits = self.visits(numbers)
        return pd.DataFrame(
            {
                "visit": numbers + 1,
                "epoch": numbers // len(self.training) + 1,
                "row": self.training.places[visits.row] + 1,
                "y": self.training.y[visits.row],
                "score": visits.score,
                "prediction": self.sign(visits.score),
                "mistake": visits.mistake,
                **{f"w[{name}]": visits.after[:, column] for column, name in enumerate(self.space.names)},
                "b": visits.after[:, -1],
            }
        )

    def __repr__(self) -> str:
        w = np.array2string(self.w, threshold=8)
        return f"<Perceptron: {self.outcome} after {self.updates:,} updates, w={w}, b={self.b:g}>"


def spread_visits(count: int, columns: int) -> np.ndarray:
    """Every visit; or, where their table would be too large, some spread evenly from first to last."""
    return np.linspace(0, count - 1, min(count, MOST_FRAME_CELLS // columns)).round().astype(int)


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
    average: bool = False,
    held_out: float = 0.0,
    patience: int | None = None,
    lift: Lift = None,
    centre: Sequence[float] = (0.0, 0.0),
) -> PerceptronRun:
    """Train until an epoch has no mistake, or for `epochs` passes. `w` and `b` are the start.

    A score of exactly 0 predicts +1 ("positive"), predicts −1 ("negative") or is always a "mistake".
    `average` gives the mean of the weights after every visit. `held_out` is a share of the rows to keep from
    training; `patience` stops after that many epochs with no new best on them, and keeps the best.
    `lift` learns from two inputs' "polar" coordinates about `centre`, or from them and their "product".
    """
    check_data(data)
    check_rule(rate, at_zero, seed)
    check_number("The starting b", b)
    sides = sides_of(data)
    space, training, held = prepared(
        data, sides.y, standardise=standardise, held_out=held_out, seed=seed, lift=lift, centre=centre
    )
    n, d = training.X.shape
    check_whole(f"With {n:,} rows, the number of epochs", epochs, 1, MOST_VISITS // n)
    if patience is not None:
        check_whole("The patience", patience, 1, MOST_VISITS)
        if average or not held:
            raise InputError("Early stopping needs held_out above 0, and does not go with average=True.")
    start = np.append(np.zeros(d) if w is None else numbers("The starting w", w, d), b)
    learner = Learner(training.X, training.y, start, rate, at_zero)
    orders: list[np.ndarray] = []
    outcome: Outcome = "limit"
    judged: list[int] = []
    best = 0
    for epoch, order in enumerate(epoch_orders(n, epochs, shuffle, seed)):
        mistakes = learner.sweep(order, epoch * n, epochs * n)
        orders.append(order)
        if patience and held:
            positive = algorithm.predicts_positive(algorithm.scores_under(held.X, learner.weights), at_zero)
            judged.append(int(np.count_nonzero(positive != (held.y > 0))))
            best = epoch if judged[epoch] < judged[best] else best
        if not mistakes or epoch - best == patience:
            outcome = "stopped" if mistakes else "converged"
            break
    visited = np.concatenate(orders)
    trail = learner.trail(visited)
    return PerceptronRun(
        data,
        space,
        sides,
        training,
        held,
        rate,
        at_zero,
        visited,
        trail,
        outcome,
        average,
        patience,
        tuple(judged),
    )
