"""A table as a regression problem: the columns to weigh, the target, and the rows that are held out."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mlviz.algorithms.losses import mse
from mlviz.datasets import Dataset
from mlviz.datasets.inputs import LARGEST_VALUE, Inputs, inputs_of
from mlviz.datasets.targets import numbers_of
from mlviz.errors import InputError
from mlviz.player.notation import number
from mlviz.runs.checks import check_data, check_whole
from mlviz.runs.regression.condensing import blocks, condensed
from mlviz.runs.training import held_out, standardised

MOST_DEGREE = 15
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Problem:
    """A model is θ: a weight for each column, then b."""

    data: Dataset
    features: Inputs  # as in the table
    columns: Inputs  # what is weighed: the features or their powers, perhaps standardised
    y: np.ndarray
    degree: int
    span: tuple[float, float]  # the middle and half the range of a feature that is raised to powers
    parts: list[np.ndarray]  # the training rows, then any validation rows

    def part(self, index: int = 0) -> tuple[np.ndarray, np.ndarray]:
        rows = self.parts[index] if len(self.parts) > 1 else slice(None)
        return self.columns.X[rows], self.y[rows]

    @cached_property
    def centred(self) -> tuple[np.ndarray, np.ndarray]:
        """The training rows about their means. Many rows are condensed, which keeps means but not sums."""
        return condensed(*self.part())

    @property
    def rows_for_each(self) -> float:
        """How many training rows a row of `centred` stands for."""
        return len(self.parts[0]) / len(self.centred[1])

    def eigenvalues(self) -> np.ndarray:
        """Of XᵀX about the means, smallest first. XXᵀ has the same ones but for zeros, and may be far smaller."""
        X, _ = self.centred
        found = np.abs(np.linalg.eigvalsh(X.T @ X if len(X) >= X.shape[1] else X @ X.T))
        return np.sort(np.pad(found, (X.shape[1] - len(found), 0))) * self.rows_for_each

    def with_bias(self, w: np.ndarray) -> np.ndarray:
        """θ for each w, with the b that takes the fit through the means."""
        if not np.abs(w).max(initial=0) < 1e140:
            raise InputError("The weights are too large to work with. Standardise, or rescale the target.")
        X, y = self.part()
        return np.concatenate([w, (y.mean() - w @ X.mean(0))[..., None]], axis=-1) + 0.0

    def predict(self, thetas: np.ndarray, features: np.ndarray) -> np.ndarray:
        """Shaped (..., rows), for θ shaped (..., columns + 1)."""
        columns = _powers(features, self.degree, self.span)
        return _linear(thetas, (columns - self.columns.centre) / self.columns.spread)

    def errors(self, thetas: np.ndarray) -> np.ndarray:
        """The MSE on each part of the rows, shaped (..., parts)."""
        tables = map(self.part, range(len(self.parts)))
        with np.errstate(over="ignore"):
            return np.stack([_mse(thetas, X, y) for X, y in tables], axis=-1)

    def weights_frame(self, thetas: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(thetas, columns=[*(f"w[{name}]" for name in self.columns.names), "b"])

    def models_frame(self, thetas: np.ndarray, **first: np.ndarray) -> pd.DataFrame:
        errors = dict(zip(("training_mse", "validation_mse"), self.errors(thetas).T, strict=False))
        return pd.DataFrame(first | errors).join(self.weights_frame(thetas))


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What every regression run has: the problem, and the θ that it settled on."""

    problem: Problem
    theta: np.ndarray

    @property
    def w(self) -> np.ndarray:
        return self.theta[:-1]

    @property
    def b(self) -> float:
        return float(self.theta[-1])

    @property
    def mse(self) -> float:
        """On the training rows."""
        return float(self.problem.errors(self.theta)[0])

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        return self.problem.predict(self.theta, self.problem.features.transform(frame))


def problem_of(
    data: Dataset, *, degree: int = 1, standardise: bool = False, validation: float = 0.0, seed: int = 0
) -> Problem:
    check_data(data)
    check_whole("The degree", degree, 1, MOST_DEGREE)
    targets, features = numbers_of(data), inputs_of(data, drop_first=True)
    y = targets[features.rows]
    if not (np.abs(y) <= LARGEST_VALUE).all():
        raise InputError(f"“{data.target}” has values beyond ±{LARGEST_VALUE:g}. Rescale the column.")
    parts = held_out(len(y), validation, seed)
    low, high = features.X[:, 0].min(), features.X[:, 0].max()
    span = ((low + high) / 2, (high - low) / 2 or 1.0)
    columns = _polynomial(features, degree, span) if degree > 1 else features
    columns = standardised(columns, parts[0]) if standardise else columns
    return Problem(data, features, columns, y, degree, span, parts)


def _polynomial(features: Inputs, degree: int, span: tuple[float, float]) -> Inputs:
    if list(features.features.values()) != [None]:
        raise InputError("A polynomial needs exactly one feature, and it must hold numbers. Choose one.")
    shift = f"{'−' if span[0] >= 0 else '+'} {number(abs(span[0]), 6)}"
    note = f"The powers are of u = ({features.names[0]} {shift}) / {number(span[1], 6)}, which runs from −1 to 1."
    return replace(
        features,
        X=_powers(features.X, degree, span),
        names=["u", *(f"u{power}".translate(_SUPERSCRIPT) for power in range(2, degree + 1))],
        notes=(*features.notes, note),
        centre=np.zeros(degree),
        spread=np.ones(degree),
    )


def _powers(X: np.ndarray, degree: int, span: tuple[float, float]) -> np.ndarray:
    return X if degree == 1 else np.vander((X[:, 0] - span[0]) / span[1], degree + 1, increasing=True)[:, 1:]


def _linear(thetas: np.ndarray, X: np.ndarray) -> np.ndarray:
    return thetas[..., :-1] @ X.T + thetas[..., -1:]


def _mse(thetas: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A block of rows at a time, since every model's prediction for every row would fill the memory."""
    squares = [mse.row_value(_linear(thetas, X[rows]), y[rows]).sum(-1) for rows in blocks(*X.shape)]
    return np.sum(squares, axis=0) / len(y)
