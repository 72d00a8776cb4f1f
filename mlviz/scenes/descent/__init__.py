"""The scenes of gradient descent: on a curve, on a table, and as a race."""

from mlviz.scenes.descent import curves, linear, race

__all__ = ["curves", "linear", "race"]
