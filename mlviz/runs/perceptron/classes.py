"""`mlviz.multiclass_perceptron`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from mlviz import progress
from mlviz.algorithms import perceptron as algorithm
from mlviz.algorithms.counting import confusion
from mlviz.algorithms.perceptron import AtZero
from mlviz.datasets import Dataset
from mlviz.datasets.inputs import Inputs, inputs_of
from mlviz.datasets.targets import Classes, classes_of
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_data, check_whole
from mlviz.runs.perceptron.binary import spread_visits
from mlviz.runs.perceptron.trail import MOST_VISITS, Learner, Trail, batches, check_rule, chunks, epoch_orders

Strategy = Literal["one-vs-rest", "joint"]


@dataclass(frozen=True, eq=False)
class ClassVisits:
    """Weights are shaped (visits, classes, d + 1), with b last."""

    row: np.ndarray
    scores: np.ndarray
    winner: np.ndarray
    moves: np.ndarray  # for each class: +1 if ηx was added to its weights, −1 if taken away, else 0
    before: np.ndarray
    after: np.ndarray


@dataclass(frozen=True, eq=False, repr=False)
class MulticlassRun:
    data: Dataset
    inputs: Inputs
    classes: Classes
    y: np.ndarray  # each row's class, by its place
    strategy: Strategy
    rate: float
    at_zero: AtZero
    order: np.ndarray
    trails: list[Trail]
    outcome: Literal["converged", "limit"]

    @cached_property
    def weights(self) -> np.ndarray:
        return self.weights_after(np.array([len(self.order)]))[0]

    @property
    def w(self) -> np.ndarray:
        """A row for each class."""
        return self.weights[:, :-1]

    @property
    def b(self) -> np.ndarray:
        return self.weights[:, -1]

    @cached_property
    def mistakes(self) -> np.ndarray:
        """The visits at which some weights changed."""
        changed = np.zeros(len(self.order), dtype=bool)
        for trail in self.trails:
            changed[trail.visits] = True
        return np.flatnonzero(changed)

    @property
    def updates(self) -> int:
        return len(self.mistakes)

    @property
    def epochs(self) -> int:
        return len(self.order) // len(self.y)

    def weights_after(self, done: np.ndarray) -> np.ndarray:
        return np.stack([trail.weights(trail.updates(done)) for trail in self.trails], axis=1)

    def score_each(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return algorithm.paired_scores(self.inputs.X[rows, None], weights)

    def visits(self, numbers: np.ndarray) -> ClassVisits:
        before, after = np.split(self.weights_after(np.concatenate([numbers, numbers + 1])), 2)
        row = self.order[numbers]
        scores = self.score_each(row, before)
        moved = np.column_stack(
            [trail.updates(numbers + 1) - trail.updates(numbers) for trail in self.trails]
        )
        own = self.y[row, None] == np.arange(len(self.trails))
        return ClassVisits(row, scores, algorithm.winner(scores), np.where(own, moved, -moved), before, after)

    def winners(self, weights: np.ndarray, X: np.ndarray) -> np.ndarray:
        """Shaped (sets of weights, rows)."""
        scores = algorithm.scores_under(X, weights.reshape(-1, weights.shape[-1]))
        return algorithm.winner(scores.reshape(*weights.shape[:2], len(X)).swapaxes(1, 2))

    def confusions(self, weights: np.ndarray) -> np.ndarray:
        k = len(self.trails)
        some = batches(weights, len(self.y) * k)
        return np.concatenate([confusion(self.y, self.winners(few, self.inputs.X), k) for few in some])

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """The class with the highest score, also where no class or several claim the row."""
        return self.classes.values[self.winners(self.weights[None], self.inputs.transform(frame))[0]]

    def scores(self, frame: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame(
            algorithm.scores_under(self.inputs.transform(frame), self.weights).T, columns=self.classes.names
        )

    def to_frame(self) -> pd.DataFrame:
        """A row for each visit, with every class's score and new weights."""
        numbers = spread_visits(len(self.order), self.weights.size + len(self.trails) + 6)
        visits, names = self.visits(numbers), self.classes.names
        parts = [*(f"w[{name}]" for name in self.inputs.names), "b"]
        told = {
            "visit": numbers + 1,
            "epoch": numbers // len(self.y) + 1,
            "row": self.inputs.rows[visits.row] + 1,
            "class": self.classes.values[self.y[visits.row]],
            "prediction": self.classes.values[visits.winner],
            "update": visits.moves.any(1),
        }
        scores = pd.DataFrame(visits.scores, columns=[f"{name}: score" for name in names])
        weights = pd.DataFrame(
            visits.after.reshape(len(numbers), -1),
            columns=[f"{name}: {part}" for name in names for part in parts],
        )
        return pd.concat([pd.DataFrame(told), scores, weights], axis=1)

    def __repr__(self) -> str:
        return f"<Perceptron for {len(self.trails)} classes, {self.strategy}: {self.outcome} after {self.updates:,} updates>"


class _JointLearner:
    def __init__(self, X: np.ndarray, y: np.ndarray, classes: int, rate: float) -> None:
        self.X, self.y, self.rate = X, y, rate
        self._weights = np.zeros((classes, X.shape[1] + 1))
        self._mistakes: list[np.ndarray] = []

    def sweep(self, order: np.ndarray, first_visit: int, planned: int) -> int:
        count = 0
        for part in chunks(len(order), self._weights.shape[1]):
            progress.report((first_visit + part.start) / planned)
            wrong = algorithm.joint_epoch(self.X[order[part]], self.y[order[part]], self._weights, self.rate)
            found = np.array(list(wrong), dtype=np.int32).reshape(-1, 2)
            found[:, 0] += first_visit + part.start
            self._mistakes.append(found)
            count += len(found)
        return count

    def trails(self, order: np.ndarray) -> list[Trail]:
        visits, winners = np.concatenate(self._mistakes).T
        rows, trails = order[visits], []
        for place, weights in enumerate(self._weights):
            move = (self.y[rows] == place).astype(int) - (winners == place)
            own = move != 0
            trails.append(
                Trail(self.X, np.zeros_like(weights), visits[own], rows[own], self.rate * move[own])
            )
        return trails


class _OneVsRest:
    def __init__(self, X: np.ndarray, y: np.ndarray, classes: int, rate: float, at_zero: AtZero) -> None:
        start = np.zeros(X.shape[1] + 1)
        self._all = [
            Learner(X, np.where(y == place, 1, -1), start, rate, at_zero) for place in range(classes)
        ]

    def sweep(self, order: np.ndarray, first_visit: int, planned: int) -> int:
        return sum(learner.sweep(order, first_visit, planned) for learner in self._all)

    def trails(self, order: np.ndarray) -> list[Trail]:
        return [learner.trail(order) for learner in self._all]


def multiclass_perceptron(
    data: Dataset,
    *,
    strategy: Strategy = "one-vs-rest",
    rate: float = 1.0,
    at_zero: AtZero = "positive",
    epochs: int = 30,
    shuffle: bool = False,
    seed: int = 0,
    standardise: bool = False,
) -> MulticlassRun:
    """A weight vector for each class, from a zero start.

    "one-vs-rest" trains each as its own perceptron. "joint" trains them together: when the wrong class
    scores highest, ηx is added to the right class's weights and taken from the winner's.
    """
    check_data(data)
    check_rule(rate, at_zero, seed)
    check_choice("strategy", strategy, ("one-vs-rest", "joint"))
    classes, inputs = classes_of(data.frame[data.target]), inputs_of(data, standardise=standardise)
    X, y, k = inputs.X, classes.codes[inputs.rows], len(classes.names)
    if k < 2:
        raise InputError(f"“{data.target}” has only one class, so there is nothing to tell apart.")
    most = max(1, MOST_VISITS // (len(X) * k))
    check_whole(f"With {len(X):,} rows and {k} classes, the number of epochs", epochs, 1, most)
    learner = _JointLearner(X, y, k, rate) if strategy == "joint" else _OneVsRest(X, y, k, rate, at_zero)
    orders: list[np.ndarray] = []
    for order in epoch_orders(len(X), epochs, shuffle, seed):
        mistakes = learner.sweep(order, len(orders) * len(X), epochs * len(X))
        orders.append(order)
        if not mistakes:
            break
    visited = np.concatenate(orders)
    trails = learner.trails(visited)
    return MulticlassRun(
        data,
        inputs,
        classes,
        y,
        strategy,
        rate,
        at_zero,
        visited,
        trails,
        "limit" if mistakes else "converged",
    )
