"""A model for each degree, or for each λ: `mlviz.polynomial_fits` and `mlviz.penalty_path`."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from mlviz import progress
from mlviz.algorithms import regression as algorithm
from mlviz.datasets import Dataset
from mlviz.runs.checks import check_choice, check_number, check_whole
from mlviz.runs.regression.fit import lasso_path, solved
from mlviz.runs.regression.problem import MOST_DEGREE, Model, Problem, problem_of

Penalty = Literal["ridge", "lasso"]
_ROUND_FIGURES = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)


@dataclass(frozen=True, eq=False, repr=False)
class PolynomialFits(Model):
    """`w`, `b` and `predict` are those of the best degree."""

    thetas: np.ndarray  # one for each degree from 0
    errors: np.ndarray
    best_degree: int

    def to_frame(self) -> pd.DataFrame:
        return self.problem.models_frame(self.thetas, degree=np.arange(len(self.thetas)))

    def __repr__(self) -> str:
        return f"<Polynomial fits: degree {self.best_degree} is the best of 0 to {len(self.thetas) - 1}>"


@dataclass(frozen=True, eq=False, repr=False)
class PenaltyPath(Model):
    """`w`, `b` and `predict` are those at `strength`: the λ asked for, or else the one with the least error."""

    penalty: Penalty
    strengths: np.ndarray
    thetas: np.ndarray
    errors: np.ndarray
    best: int  # a place among the strengths
    asked: int | None

    @property
    def strength(self) -> float:
        return float(self.strengths[self.best if self.asked is None else self.asked])

    @property
    def norms(self) -> np.ndarray:
        """‖w‖² or ‖w‖₁ at each λ."""
        return (np.abs(self.thetas[:, :-1]) ** (2 if self.penalty == "ridge" else 1)).sum(1)

    @property
    def costs(self) -> np.ndarray:
        return self.errors[:, 0] + self.strengths * self.norms

    def bowl(self) -> tuple[np.ndarray, np.ndarray]:
        """The w with no penalty, and the C for which the MSE is its least plus (w − that)ᵀ C (w − that)."""
        X, _ = self.problem.centred
        return solved(self.problem)[0][:-1], X.T @ X / len(X)

    def rival(self) -> np.ndarray:
        """At each λ, the w with the same training error that the other penalty would choose."""
        other: Penalty = "lasso" if self.penalty == "ridge" else "ridge"
        low, high = _reach(self.problem, other)
        w = _weights(self.problem, other, np.geomspace(low / 100, high * 100, 1000))
        X, y = self.problem.centred
        # From X's sums, so that a thousand models cost the same on any number of rows.
        risks = (y @ y - 2 * w @ (y @ X) + (w @ (X.T @ X) * w).sum(1)) / len(y)
        return np.column_stack([np.interp(self.errors[:, 0], risks, path) for path in w.T])

    def to_frame(self) -> pd.DataFrame:
        return self.problem.models_frame(self.thetas, strength=self.strengths, cost=self.costs)

    def __repr__(self) -> str:
        return f"<{self.penalty.title()} path: λ from {self.strengths[0]:g} to {self.strengths[-1]:g}>"


def polynomial_fits(
    data: Dataset, *, degree: int = 12, validation: float = 0.0, seed: int = 0
) -> PolynomialFits:
    """Fit one feature with each degree from 0 to `degree`. `validation` is the share of rows to judge them on."""
    check_whole("The highest degree", degree, 1, MOST_DEGREE)
    problem = problem_of(data, degree=max(degree, 2), validation=validation, seed=seed)
    X, y = problem.centred
    w = np.zeros((degree + 1, problem.degree))
    for powers in range(1, degree + 1):
        w[powers, :powers], _ = algorithm.closed_form(X[:, :powers], y)
        progress.report(powers / degree)
    thetas = problem.with_bias(w)
    errors = _errors(problem, thetas)
    best = int(errors[:, -1].argmin())
    return PolynomialFits(problem, thetas[best], thetas, errors, best)


def penalty_path(
    data: Dataset,
    penalty: Penalty = "ridge",
    *,
    at: float | None = None,
    degree: int = 1,
    validation: float = 0.0,
    seed: int = 0,
    standardise: bool = False,
) -> PenaltyPath:
    """Fit with λ from too small to matter to large enough to flatten the model, and also with λ = `at`.

    A `degree` above 1 weighs the powers of a single feature.
    """
    check_choice("penalty", penalty, ("ridge", "lasso"))
    if at is not None:
        check_number("λ", at, 1e-100)
    problem = problem_of(data, degree=degree, standardise=standardise, validation=validation, seed=seed)
    return path_of(problem, penalty, at)


def path_of(problem: Problem, penalty: Penalty, at: float | None) -> PenaltyPath:
    low, high = _reach(problem, penalty)
    powers = range(int(np.floor(np.log10(low))), int(np.log10(high)) + 2)
    round_values = np.array([float(f"{figure}e{power}") for power in powers for figure in _ROUND_FIGURES])
    strengths = np.union1d(round_values[(low <= round_values) & (round_values <= high)], [at] if at else [])
    thetas = problem.with_bias(_weights(problem, penalty, strengths))
    errors = _errors(problem, thetas)
    best, asked = int(errors[:, -1].argmin()), int(np.searchsorted(strengths, at)) if at else None
    theta = thetas[best if asked is None else asked]
    return PenaltyPath(problem, theta, penalty, strengths, thetas, errors, best, asked)


def _errors(problem: Problem, thetas: np.ndarray) -> np.ndarray:
    """An exact fit has an error of 0, not of rounding noise."""
    errors = problem.errors(thetas)
    return errors * (np.sqrt(errors) > 1e-9 * problem.y.std() + 1e-15 * np.abs(problem.y).max())


def _weights(problem: Problem, penalty: Penalty, strengths: np.ndarray) -> np.ndarray:
    if penalty == "lasso":
        return lasso_path(problem, strengths)
    return algorithm.ridge_path(*problem.centred, strengths)


def _reach(problem: Problem, penalty: Penalty) -> tuple[float, float]:
    """The range of λ over which the weights go from nearly free to nothing."""
    X, y = problem.centred
    curvatures = problem.eigenvalues() / len(problem.parts[0])
    steepest = max(curvatures[-1], 1e-250) if curvatures[-1] > 0 else 1.0
    flattest = curvatures[curvatures > 1e-12 * steepest].min(initial=steepest)
    ratio = max(flattest / steepest, 1e-8 if problem.degree == 1 else 1e-5)
    if penalty == "ridge":
        return steepest * ratio / 100, steepest * 100
    strongest_pull = max(2 * np.abs(y @ X).max() / len(X), 1e-250) if (y @ X).any() else 1.0
    return strongest_pull * max(ratio / 50, 1e-6), strongest_pull * 1.7
