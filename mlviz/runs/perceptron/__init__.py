"""The perceptron and its variants."""

from mlviz.runs.perceptron.binary import PerceptronRun, perceptron
from mlviz.runs.perceptron.classes import multiclass_perceptron
from mlviz.runs.perceptron.margin import separable_points
from mlviz.runs.perceptron.stream import online_perceptron

__all__ = ["PerceptronRun", "multiclass_perceptron", "online_perceptron", "perceptron", "separable_points"]
