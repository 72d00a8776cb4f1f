"""The same MSE minimised by descent: `mlviz.least_squares_by_sgd` and `mlviz.early_stopping`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlviz.algorithms.descent import batches, descend, linear_gradient
from mlviz.algorithms.losses import mse
from mlviz.datasets import Dataset
from mlviz.errors import InputError
from mlviz.runs.checks import check_number
from mlviz.runs.regression.fit import solved
from mlviz.runs.regression.problem import Model, Problem, problem_of
from mlviz.runs.training import Training, check_effort, train


@dataclass(frozen=True, eq=False, repr=False)
class Descended(Model):
    rate: float
    training: Training

    @property
    def outcome(self) -> str:
        return self.training.outcome

    def to_frame(self) -> pd.DataFrame:
        """A row for each recorded epoch."""
        return self.problem.models_frame(self.training.thetas, epoch=self.training.epochs)


@dataclass(frozen=True, eq=False, repr=False)
class SgdFit(Descended):
    decay: float
    exact: np.ndarray  # θ by the closed form

    def rate_after(self, updates: np.ndarray) -> np.ndarray:
        return self.rate / (1 + self.decay * updates)

    def curvature(self) -> np.ndarray:
        """The MSE is its least plus (θ − exact)ᵀ curvature (θ − exact)."""
        X, _ = _with_ones(self.problem)
        return X.T @ X / len(X)

    def __repr__(self) -> str:
        return f"<SGD: w={self.w}, b={self.b:g}; closed form: w={self.exact[:-1]}, b={self.exact[-1]:g}>"


@dataclass(frozen=True, eq=False, repr=False)
class EarlyStopping(Descended):
    """`w`, `b` and `predict` are those of the best epoch."""

    patience: int | None

    @property
    def best_epoch(self) -> int:
        return self.training.best

    def __repr__(self) -> str:
        return f"<Early stopping: epoch {self.best_epoch:,} is the best of {self.training.last:,}>"


def least_squares_by_sgd(
    data: Dataset, *, rate: float | None = None, epochs: int = 100, seed: int = 0, standardise: bool = False
) -> SgdFit:
    """SGD from zero, a row at a time with a falling rate, beside the closed form. No `rate` means a safe one."""
    problem = problem_of(data, standardise=standardise, seed=seed)
    X, y = _with_ones(problem)
    check_effort(len(X), X.shape[1], 1, epochs, None)
    rate = _rate(rate, safe=0.1 / (X**2).sum(1).max())
    # A rate that falls faster than the flattest direction allows would stall short of the answer.
    curvatures = _curvatures(X)
    decay = float(f"{rate * curvatures[curvatures > 1e-12 * curvatures[-1]][0] / 3:.1g}")
    order = batches(len(X), 1, epochs, np.random.default_rng(seed))
    steps = descend(linear_gradient(X, y, mse), np.zeros(X.shape[1]), rate, order, decay=decay)
    training = train(steps, lambda theta: [float(mse.value(X @ theta, y))], epochs, per_epoch=len(X))
    return SgdFit(problem, training.thetas[-1], rate, training, decay, solved(problem)[0])


def early_stopping(
    data: Dataset,
    *,
    validation: float = 0.3,
    patience: int | None = None,
    degree: int = 1,
    rate: float | None = None,
    epochs: int = 2000,
    seed: int = 0,
    standardise: bool = False,
) -> EarlyStopping:
    """Batch descent from zero, keeping the epoch with the least error on the validation rows.

    It stops after `patience` epochs with no new best. No `rate` means a safe one.
    """
    if not validation:
        raise InputError("Early stopping watches validation rows, so their share must be above 0.")
    problem = problem_of(data, degree=degree, standardise=standardise, validation=validation, seed=seed)
    tables = [_with_ones(problem, part) for part in (0, 1)]
    X, y = tables[0]
    check_effort(len(X), X.shape[1], None, epochs, patience)
    rate = _rate(rate, safe=1 / _curvatures(X)[-1])
    steps = descend(
        linear_gradient(X, y, mse),
        np.zeros(X.shape[1]),
        rate,
        batches(len(X), None, epochs),
    )
    training = train(
        steps, lambda theta: [float(mse.value(X @ theta, y)) for X, y in tables], epochs, patience
    )
    return EarlyStopping(problem, training.theta(training.best), rate, training, patience)


def _with_ones(problem: Problem, part: int = 0) -> tuple[np.ndarray, np.ndarray]:
    X, y = problem.part(part)
    return np.column_stack([X, np.ones(len(X))]), y


def _curvatures(X: np.ndarray) -> np.ndarray:
    return np.linalg.eigvalsh(mse.curvature * X.T @ X / len(X))


def _rate(rate: float | None, safe: float) -> float:
    if rate is None:
        return float(f"{safe:.1g}")
    check_number("The rate", rate, 0, 1e6, above=True)
    return rate
