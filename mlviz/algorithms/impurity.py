"""How mixed a set of rows is, and how much a split unmixes it.

Every formula takes counts with the classes on the last axis and broadcasts over the rest, so one function
explains one split and scores ten thousand. An empty set has no impurity.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Impurity = Callable[[ArrayLike], np.ndarray]


def shares(counts: ArrayLike) -> np.ndarray:
    """p, for each class."""
    counts = np.asarray(counts, dtype=float)
    total = counts.sum(-1, keepdims=True)
    return counts / np.where(total > 0, total, 1)


def bits(p: np.ndarray) -> np.ndarray:
    """−p log₂ p, with 0 log 0 = 0."""
    return 0.0 - p * np.log2(np.where(p > 0, p, 1))


def entropy_terms(counts: ArrayLike) -> np.ndarray:
    """Each class's part of the entropy."""
    return bits(shares(counts))


def entropy(counts: ArrayLike) -> np.ndarray:
    """−Σ p log₂ p, in bits."""
    return entropy_terms(counts).sum(-1)


def gini(counts: ArrayLike) -> np.ndarray:
    """Σ p (1 − p) = 1 − Σ p²: the chance that two rows drawn with replacement differ."""
    p = shares(counts)
    return (p * (1 - p)).sum(-1)


def error(counts: ArrayLike) -> np.ndarray:
    """1 − max p: the share of rows that the majority class gets wrong."""
    p = shares(counts)
    return np.where(p.any(-1), 1 - p.max(-1), 0.0)


IMPURITIES: dict[str, Impurity] = {"entropy": entropy, "gini": gini, "error": error}


class Gain(NamedTuple):
    before: np.ndarray  # the impurity of all the rows together
    share: np.ndarray  # of the rows, for each branch
    after: np.ndarray  # the impurity of each branch
    weighted: np.ndarray  # Σ share × after
    gain: np.ndarray  # before − weighted


def gain(counts: ArrayLike, impurity: Impurity = entropy) -> Gain:
    """counts: (..., branch, class)."""
    counts = np.asarray(counts, dtype=float)
    share, before, after = shares(counts.sum(-1)), impurity(counts.sum(-2)), impurity(counts)
    weighted = (share * after).sum(-1)
    return Gain(before, share, after, weighted, settled(before - weighted, before))


def settled(gain: np.ndarray, before: np.ndarray) -> np.ndarray:
    """No split makes things worse, and a gain that is only rounding noise is exactly 0."""
    return np.where(gain > 1e-12 * before, gain, 0.0)
