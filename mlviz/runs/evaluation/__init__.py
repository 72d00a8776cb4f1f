"""Judging predictions: labels, typed counts, scores, sets of labels, numbers, and models on held-out rows."""

from mlviz.runs.evaluation.labels import evaluate, evaluate_counts, evaluate_multilabel
from mlviz.runs.evaluation.models import compare_models, evaluate_model
from mlviz.runs.evaluation.numbers import evaluate_regression
from mlviz.runs.evaluation.scores import evaluate_scores

__all__ = [
    "compare_models",
    "evaluate",
    "evaluate_counts",
    "evaluate_model",
    "evaluate_multilabel",
    "evaluate_regression",
    "evaluate_scores",
]
