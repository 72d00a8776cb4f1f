"""The public functions on support vector machines."""

from mlviz.runs.svm.lift import kernel_trick
from mlviz.runs.svm.machine import svm
from mlviz.runs.svm.margins import widest_margin

__all__ = ["kernel_trick", "svm", "widest_margin"]
