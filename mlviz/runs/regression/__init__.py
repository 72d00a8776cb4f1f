"""Least squares in closed form and by descent, and the ways to keep it from overfitting."""

from mlviz.runs.regression.by_descent import early_stopping, least_squares_by_sgd
from mlviz.runs.regression.cost import least_squares_cost
from mlviz.runs.regression.fit import least_squares
from mlviz.runs.regression.paths import penalty_path, polynomial_fits

__all__ = [
    "early_stopping",
    "least_squares",
    "least_squares_by_sgd",
    "least_squares_cost",
    "penalty_path",
    "polynomial_fits",
]
