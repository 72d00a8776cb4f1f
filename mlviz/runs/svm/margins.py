"""`mlviz.widest_margin`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mlviz.algorithms import svm as algorithm
from mlviz.algorithms.counting import confusion
from mlviz.algorithms.perceptron import scores
from mlviz.datasets import Dataset
from mlviz.datasets.inputs import Inputs
from mlviz.datasets.targets import Sides
from mlviz.runs.checks import check_whole
from mlviz.runs.perceptron import perceptron
from mlviz.runs.svm.machine import Fit, check_size, fit, reach_of, two_sides

HARD = 1e10  # C × ‖x‖²: so dear that no slack is bought where a line can do without


@dataclass(frozen=True, eq=False, repr=False)
class MarginRun:
    """Several boundaries: one for each perceptron, then the SVM's."""

    data: Dataset
    inputs: Inputs
    sides: Sides
    y: np.ndarray
    weights: np.ndarray  # shaped (boundaries, d + 1), with b last
    fit: Fit

    @property
    def separable(self) -> bool:
        return not self.fit.slack.any()

    @cached_property
    def score(self) -> np.ndarray:
        """Shaped (boundaries, rows)."""
        perceptrons = scores(self.inputs.X, self.weights[:-1, :-1].T, self.weights[:-1, -1]).T
        return np.vstack([perceptrons + 0.0, self.fit.score])

    @property
    def lengths(self) -> np.ndarray:
        return np.linalg.norm(self.weights[:, :-1], axis=1)

    @cached_property
    def distances(self) -> np.ndarray:
        """Shaped (boundaries, rows). With w = 0 there is no boundary, and they are NaN."""
        return algorithm.distances(self.score, self.y, np.where(self.lengths, self.lengths, np.nan)[:, None])

    @property
    def margins(self) -> np.ndarray:
        """The distance from each boundary to its nearest row; negative if a row is on the wrong side."""
        return self.distances.min(1) + 0.0

    @property
    def counts(self) -> np.ndarray:
        return confusion(self.y < 0, self.score < 0, 2)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "model": [*(f"Perceptron {place}" for place in range(1, len(self.weights))), "SVM"],
                "margin": self.margins,
                "wrong": len(self.y) - self.counts.trace(axis1=1, axis2=2),
                **{f"w[{name}]": self.weights[:, column] for column, name in enumerate(self.inputs.names)},
                "b": self.weights[:, -1],
            }
        )

    def __repr__(self) -> str:
        return f"<Widest margin: {self.margins[-1]:g}, against {len(self.weights) - 1} perceptrons>"


def widest_margin(
    data: Dataset, *, perceptrons: int = 5, seed: int = 0, standardise: bool = False
) -> MarginRun:
    """Train perceptrons from random starts in random orders, then find the boundary with the widest margin."""
    check_whole("The number of perceptrons", perceptrons, 1, 30)
    check_whole("The seed", seed, 0, 2**63)
    inputs, sides, y = two_sides(data, standardise)
    check_size(inputs.X)
    reach = max(reach_of(inputs.X), 1e-200)
    widest = fit(inputs.X, y, HARD / reach)
    # Where no line will do, more epochs are wasted.
    epochs = int(np.clip((1_000 if widest.slack.any() else 30_000) // len(y), 1, 300))
    starts = np.random.default_rng(seed).uniform(-1, 1, (perceptrons, len(inputs.names)))
    runs = [
        perceptron(
            data,
            w=(start * min(2 * reach**0.5, 1e99)).round(1).tolist(),
            at_zero="mistake",
            epochs=epochs,
            shuffle=True,
            seed=seed + place,
            standardise=standardise,
        )
        for place, start in enumerate(starts)
    ]
    weights = np.array([*([*run.w, run.b] for run in runs), [*widest.w, widest.b]])
    return MarginRun(data, inputs, sides, y, weights, widest)
