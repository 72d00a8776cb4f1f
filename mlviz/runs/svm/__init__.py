"""The public functions on support vector machines."""

from mlviz.runs.svm.machine import svm

__all__ = ["svm"]
