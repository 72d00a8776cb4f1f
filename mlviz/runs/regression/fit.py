"""`mlviz.least_squares`."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mlviz import progress
from mlviz.algorithms import regression as algorithm
from mlviz.algorithms.perceptron import exact
from mlviz.datasets import Dataset
from mlviz.errors import InputError
from mlviz.runs.checks import check_number
from mlviz.runs.regression.problem import Model, Problem, problem_of

MOST_LASSO_COLUMNS = 500


@dataclass(frozen=True, eq=False, repr=False)
class LeastSquaresFit(Model):
    ridge: float
    lasso: float
    rank: int  # of XᵀX + nλI, with the column of ones in X

    @property
    def singular(self) -> bool:
        return self.rank < len(self.theta)

    @property
    def notes(self) -> tuple[str, ...]:
        shortest = "XᵀX is singular, so many w fit equally well. This is the minimum-norm one."
        return (*self.problem.columns.notes, *[shortest] * (self.singular and not self.lasso))

    @cached_property
    def unpenalised(self) -> "LeastSquaresFit":
        if not (self.ridge or self.lasso):
            return self
        theta, rank = solved(self.problem)
        return LeastSquaresFit(self.problem, theta, 0.0, 0.0, rank)

    def row_by_row(self) -> list[np.ndarray]:
        """The unpenalised θ of the first row, the first two, and so on."""
        rows = self.problem.parts[0]
        return [solved(replace(self.problem, parts=np.split(rows, [count])))[0] for count in rows + 1]

    @cached_property
    def eigenvalues(self) -> np.ndarray:
        """Of XᵀX about the means, smallest first."""
        found = self.problem.eigenvalues()
        found[: len(self.theta) - self.unpenalised.rank] = 0
        return found

    def normal_equations(self, rows: slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        """XᵀX and Xᵀy of these rows, where X ends in a column of ones."""
        X, y = (values[rows] for values in self.problem.part())
        X = np.column_stack([X, np.ones(len(X))])
        lengths = np.linalg.norm(X, axis=0)
        return exact(X.T @ X, np.outer(lengths, lengths)), exact(y @ X, np.abs(y) @ np.abs(X))

    def centred_sums(self) -> tuple[np.ndarray, np.ndarray]:
        """The same about the means, with no column of ones: Σ(x − x̄)² and Σ(x − x̄)(y − ȳ) for one feature."""
        X, y = self.problem.centred
        times = self.problem.rows_for_each
        return times * (X.T @ X), times * exact(y @ X, np.abs(y) @ np.abs(X))

    def means(self) -> np.ndarray:
        """Of each column, then of the target."""
        table = np.column_stack(self.problem.part())
        return exact(table.mean(0), np.abs(table).max(0))

    def fitted(
        self, theta: np.ndarray | None = None, rows: np.ndarray | slice = slice(None)
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each row's prediction and residual y − ŷ, by this fit or by another θ."""
        X, y = (values[rows] for values in self.problem.part())
        w, b = np.split(self.theta if theta is None else theta, [-1])
        size = (np.abs(X) @ np.abs(w) + np.abs(b) + np.abs(y).max()) / 10
        prediction = exact(X @ w + b, size)
        return prediction, exact(y - prediction, size)

    def to_frame(self) -> pd.DataFrame:
        prediction, residual = self.fitted()
        rows = self.problem.features.rows + 1
        return pd.DataFrame(
            {"row": rows, "y": self.problem.y, "prediction": prediction, "residual": residual}
        )

    def __repr__(self) -> str:
        shortest = " (XᵀX is singular: the minimum-norm answer)" * (self.singular and not self.lasso)
        return f"<Least squares: w={self.w}, b={self.b:g}{shortest}>"


def least_squares(
    data: Dataset, *, ridge: float = 0.0, lasso: float = 0.0, standardise: bool = False
) -> LeastSquaresFit:
    """Minimise MSE + ridge × ‖w‖², or MSE + lasso × ‖w‖₁. The bias b is not penalised.

    Where XᵀX is singular, the fit says so and has the shortest of the best w.
    """
    check_number("λ for ridge", ridge, 0)
    check_number("λ for lasso", lasso, 0)
    if ridge and lasso:
        raise InputError("Give a λ for ridge or for lasso, not both.")
    problem = problem_of(data, standardise=standardise)
    theta, rank = solved(problem, ridge)
    if lasso:
        theta = problem.with_bias(lasso_path(problem, np.array([lasso]))[0])
    return LeastSquaresFit(problem, theta, ridge, lasso, rank)


def solved(problem: Problem, ridge: float = 0.0) -> tuple[np.ndarray, int]:
    """θ by the closed form, and the rank. What is only rounding noise is 0, as by hand."""
    X, y = problem.centred
    with np.errstate(over="ignore", invalid="ignore"):
        w, rank = algorithm.closed_form(X, y, ridge)
    theta = problem.with_bias(w)
    effect = np.abs(w) * np.abs(X).max(0)
    theta[:-1] *= effect > 1e-14 * (effect.max() + np.abs(y).max() * (not ridge))
    raw, _ = problem.part()
    largest = np.maximum(raw.max(0), -raw.min(0))
    theta[-1] = exact(theta[-1], (np.abs(problem.y).max() + np.abs(w) @ largest) / 100)
    return theta + 0.0, rank + 1


def lasso_path(problem: Problem, strengths: np.ndarray) -> np.ndarray:
    """A w for each λ."""
    X, y = problem.centred
    if X.shape[1] > MOST_LASSO_COLUMNS:
        raise InputError(
            f"Lasso takes at most {MOST_LASSO_COLUMNS} columns, and this table makes {X.shape[1]:,}."
        )
    knots = []
    with np.errstate(over="ignore", invalid="ignore"):
        for strength, w in algorithm.lasso_knots(X, y, strengths.min()):
            knots.append((strength, w))
            progress.report(np.count_nonzero(w) / min(X.shape))
        places, weights = map(np.array, zip(*knots[::-1], strict=True))
        return np.column_stack([np.interp(strengths, places, path) for path in weights.T]) + 0.0
