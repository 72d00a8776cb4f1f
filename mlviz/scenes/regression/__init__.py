"""The scenes of the regression lesson."""

from mlviz.scenes.regression import by_descent, closed_form, cost, paths

__all__ = ["by_descent", "closed_form", "cost", "paths"]
