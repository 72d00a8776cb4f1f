"""The public functions on feature selection."""

from mlviz.runs.feature_selection.comparison import compare_selection
from mlviz.runs.feature_selection.embedded import penalise_features
from mlviz.runs.feature_selection.filter import filter_features
from mlviz.runs.feature_selection.overfit import add_features
from mlviz.runs.feature_selection.task import selection_task
from mlviz.runs.feature_selection.wrapper import search_features

__all__ = [
    "add_features",
    "compare_selection",
    "filter_features",
    "penalise_features",
    "search_features",
    "selection_task",
]
