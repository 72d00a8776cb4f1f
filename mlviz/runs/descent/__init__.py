"""The public functions on descent."""

from mlviz.runs.descent.curves import curve_descent
from mlviz.runs.descent.linear import descent, logistic
from mlviz.runs.descent.race import descent_race

__all__ = ["curve_descent", "descent", "descent_race", "logistic"]
