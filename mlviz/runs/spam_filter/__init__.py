"""A spam filter from start to end, and how it improves with experience."""

from mlviz.runs.spam_filter.experience import learning_curve
from mlviz.runs.spam_filter.process import spam_filter

__all__ = ["learning_curve", "spam_filter"]
