"""Why trees are grown greedily: there are too many to try."""

import math


def log_tree_count(features: int) -> float:
    """log₁₀ of the number of trees over yes/no features. A tree is a leaf, or a feature and two smaller trees."""
    log = 0.0
    for d in range(1, features + 1):
        log = 2 * log + math.log10(d + 10 ** (-2 * log))
    return log
