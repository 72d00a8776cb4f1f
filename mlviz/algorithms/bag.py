"""A bag of balls: other ways to reach entropy, Gini and information gain, and how high they can go."""

from typing import NamedTuple

import numpy as np

from mlviz.algorithms.impurity import entropy, shares


def surprise(counts: np.ndarray) -> np.ndarray:
    """log₂(1/p) for each class: entropy is its average. A class that never comes up counts as 0."""
    p = shares(counts)
    return np.log2(1 / np.where(p > 0, p, 1))


def pairs(counts: np.ndarray) -> np.ndarray:
    """The ways to draw class i, put it back and draw class j. Gini is the share that is off the diagonal."""
    return np.outer(counts, counts)


def peaks(classes: int) -> dict[str, float]:
    """Each measure is greatest when all the classes are equally common."""
    return {"entropy": float(np.log2(classes)), "gini": 1 - 1 / classes, "error": 1 - 1 / classes}


def with_first_share(counts: np.ndarray, p: np.ndarray) -> np.ndarray:
    """For each p, the shares if the first class had p and the others kept their proportions."""
    others = counts[1:] if counts[1:].any() else np.ones(max(len(counts) - 1, 1))
    return np.column_stack([p, np.outer(1 - p, shares(others))])


def peaked_to_flat(classes: int, moves: int) -> np.ndarray:
    """Bags from all of the first class to none. A move turns one ball into each other class; `moves` make it flat."""
    each_other = np.arange(classes * moves + 1)
    return np.column_stack([each_other[::-1] * (classes - 1), *[each_other] * (classes - 1)])


class Information(NamedTuple):
    of_branch: float  # H(X)
    of_class: float  # H(Y)
    joint: float  # H(X, Y)
    expected: np.ndarray  # the counts if branch and class were independent
    independent: bool


def information(counts: np.ndarray) -> Information:
    """counts: (branch, class). The mutual information H(X) + H(Y) − H(X, Y) is the split's information gain."""
    branches, classes = counts.sum(1), counts.sum(0)
    products = np.outer(branches, classes)
    return Information(
        float(entropy(branches)),
        float(entropy(classes)),
        float(entropy(counts.ravel())),
        products / counts.sum(),
        bool((products == counts * counts.sum()).all()),
    )
