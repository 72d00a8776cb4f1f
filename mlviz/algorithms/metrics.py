"""How good predictions are. A figure whose denominator is 0 is undefined, which is NaN."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


def ratio(top: ArrayLike, bottom: ArrayLike) -> np.ndarray:
    return np.divide(top, np.where(np.equal(bottom, 0), np.nan, bottom))


class Outcomes(NamedTuple):
    """One class against the rest. The counts may be arrays: one entry for each class, or each threshold."""

    tp: np.ndarray
    fn: np.ndarray
    fp: np.ndarray
    tn: np.ndarray

    @property
    def total(self) -> np.ndarray:
        return self.tp + self.fn + self.fp + self.tn

    @property
    def support(self) -> np.ndarray:
        return self.tp + self.fn

    @property
    def accuracy(self) -> np.ndarray:
        return ratio(self.tp + self.tn, self.total)

    @property
    def error_rate(self) -> np.ndarray:
        return ratio(self.fp + self.fn, self.total)

    @property
    def precision(self) -> np.ndarray:
        return ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> np.ndarray:
        return ratio(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> np.ndarray:
        return ratio(self.tn, self.tn + self.fp)

    @property
    def f1(self) -> np.ndarray:
        return self.f(1)

    def f(self, beta: ArrayLike) -> np.ndarray:
        """`harmonic(precision, recall, beta)`, from the counts, so that it is 0 where precision is undefined."""
        weight = np.square(beta, dtype=float)
        return ratio((1 + weight) * self.tp, (1 + weight) * self.tp + weight * self.fn + self.fp)

    def pick(self, place: ArrayLike) -> "Outcomes":
        return Outcomes(*(count[..., np.asarray(place)] for count in self))


def harmonic(precision: np.ndarray | float, recall: np.ndarray | float, beta: ArrayLike = 1) -> np.ndarray:
    """Their harmonic mean, with recall counting β times as much as precision."""
    weight = np.square(beta, dtype=float)
    return ratio((1 + weight) * precision * recall, weight * precision + recall)


def fold(matrix: np.ndarray) -> Outcomes:
    """Counts shaped (..., true, predicted) to each class's outcomes against the rest, shaped (..., class)."""
    tp = np.diagonal(matrix, axis1=-2, axis2=-1)
    fn, fp = matrix.sum(-1) - tp, matrix.sum(-2) - tp
    return Outcomes(tp, fn, fp, matrix.sum((-2, -1))[..., None] - tp - fn - fp)


def macro(figures: np.ndarray) -> np.ndarray:
    """Each class counts the same. An undefined figure counts as 0."""
    return np.nan_to_num(figures).mean(-1)


def weighted(figures: np.ndarray, support: np.ndarray) -> np.ndarray:
    """Each class counts by its number of true rows."""
    return ratio((np.nan_to_num(figures) * support).sum(-1), support.sum(-1))


def pooled(classes: Outcomes) -> Outcomes:
    """The micro average adds up the counts first, and divides once."""
    return Outcomes(*(count.sum(-1) for count in classes))


def baseline(matrix: np.ndarray) -> np.ndarray:
    """The matrix of a model that always answers with the commonest class."""
    support = matrix.sum(1)
    return np.outer(support, np.arange(len(support)) == support.argmax())


def sweep(positive: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, Outcomes]:
    """Each distinct score as a threshold, rising, and last ∞. A row at or above it is predicted positive."""
    thresholds = np.append(np.unique(scores), np.inf)
    fn = np.searchsorted(np.sort(scores[positive]), thresholds)
    tn = np.searchsorted(np.sort(scores[~positive]), thresholds)
    return thresholds, Outcomes(fn[-1] - fn, fn, tn[-1] - tn, tn)


def roc_area(swept: Outcomes) -> float:
    """By trapezia, so that a positive and a negative with the same score count as half right."""
    return float((np.diff(swept.specificity) * (swept.recall[1:] + swept.recall[:-1]) / 2).sum())


def average_precision(swept: Outcomes) -> float:
    """The area under the steps of the precision-recall curve."""
    return float((-np.diff(swept.recall) * swept.precision[:-1]).sum())


def mean_absolute_error(errors: np.ndarray) -> float:
    return float(np.abs(errors).mean())


def mean_squared_error(errors: np.ndarray) -> float:
    return float(np.square(errors).mean())
