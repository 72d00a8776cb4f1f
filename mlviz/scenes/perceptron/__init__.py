"""The perceptron's scenes."""

from mlviz.scenes.perceptron import binary, classes

__all__ = ["binary", "classes"]
