"""Points with a known margin, and the bound on mistakes that a margin gives."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlviz.algorithms.perceptron import mistake_bound
from mlviz.datasets import Dataset
from mlviz.datasets.synthetic import MOST_GENERATED
from mlviz.errors import InputError
from mlviz.runs.checks import check_number, check_whole
from mlviz.runs.perceptron.space import Rows, numbers

SEPARATOR = (0.6, 0.8, 0.0)  # of length 1, so that a score is a distance
_RADIUS = 3.0


@dataclass(frozen=True)
class Bound:
    radius: float  # R: the length of the longest (x, 1)
    margin: float  # γ

    @property
    def mistakes(self) -> float:
        return (self.radius / self.margin) ** 2


def bound_of(rows: Rows, separator: Sequence[float]) -> Bound:
    line = numbers("The separator", separator, rows.X.shape[1] + 1, "w and then b")
    radius, margin = mistake_bound(rows.X, rows.y, line / np.abs(line).max()) if line.any() else (1.0, 0.0)
    if margin <= radius * 1e-100:
        raise InputError("That line does not separate the classes, so it gives no margin and no bound.")
    return Bound(radius, margin)


def separable_points(n: int = 60, margin: float = 0.3, seed: int = 0) -> Dataset:
    """Points in a disc, either side of 0.6 x1 + 0.8 x2 = 0. The nearest of each class is `margin` from it."""
    check_whole("The number of points", n, 2, MOST_GENERATED)
    check_number("The margin", margin, 0.001, 2)
    check_whole("The seed", seed, 0, 2**63)
    rng = np.random.default_rng(seed)
    y = np.where(np.arange(n) % 2, -1, 1)
    # Crowded near the margin, where the mistakes are made.
    away = margin + ((_RADIUS - margin) * rng.random(n) ** 2 * (np.arange(n) > 1) * 0.9).round(1)
    along = (np.sqrt(_RADIUS**2 - away**2) * rng.uniform(-1, 1, n)).round(1)
    first, second = SEPARATOR[:2]
    columns = {"x1": y * away * first - along * second, "x2": y * away * second + along * first, "y": y}
    frame = pd.DataFrame(columns).round(12).iloc[rng.permutation(n)].reset_index(drop=True)
    return Dataset(frame, ["x1", "x2"], "y", "Separable points")
