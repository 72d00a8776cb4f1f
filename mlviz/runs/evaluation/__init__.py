"""Judging predictions: labels, typed counts, scores, sets of labels and numbers."""

from mlviz.runs.evaluation.labels import evaluate, evaluate_counts, evaluate_multilabel
from mlviz.runs.evaluation.numbers import evaluate_regression
from mlviz.runs.evaluation.scores import evaluate_scores

__all__ = ["evaluate", "evaluate_counts", "evaluate_multilabel", "evaluate_regression", "evaluate_scores"]
