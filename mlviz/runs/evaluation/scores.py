"""`mlviz.evaluate_scores`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlviz.algorithms import metrics
from mlviz.algorithms.metrics import Outcomes
from mlviz.datasets import Dataset
from mlviz.datasets.targets import REST
from mlviz.runs.checks import check_number
from mlviz.runs.evaluation.columns import coded, finite, in_order, paired, with_positive
from mlviz.runs.evaluation.labels import Evaluation, evaluate_counts


@dataclass(frozen=True, eq=False, repr=False)
class ScoresEvaluation:
    """A row is predicted positive when its score is at or above the threshold, so tied scores move together."""

    labels: list[str]  # positive, negative
    places: tuple[int, int]  # among the table's classes, for their colours; −1 for the rest
    is_positive: np.ndarray
    scores: np.ndarray
    thresholds: np.ndarray  # each distinct score, rising, and last ∞
    swept: Outcomes  # at each of them
    threshold: float  # the usual one
    beta: float
    notes: tuple[str, ...]

    @property
    def roc_area(self) -> float:
        return metrics.roc_area(self.swept)

    @property
    def average_precision(self) -> float:
        return metrics.average_precision(self.swept)

    def outcomes(self, thresholds: ArrayLike) -> Outcomes:
        return self.swept.pick(np.searchsorted(self.thresholds, thresholds))

    def at(self, threshold: float) -> Evaluation:
        check_number("The threshold", threshold, -1e300, 1e300)
        return evaluate_counts(np.reshape(self.outcomes(threshold), (2, 2)), self.labels, beta=self.beta)

    def to_frame(self) -> pd.DataFrame:
        """A row for each threshold at which a prediction changes."""
        names = ("accuracy", "error_rate", "precision", "recall", "specificity", "f1")
        figures = {name: getattr(self.swept, name) for name in names} | {"f_beta": self.swept.f(self.beta)}
        return pd.DataFrame({"threshold": self.thresholds, **self.swept._asdict(), **figures})

    def __repr__(self) -> str:
        return (
            f"<Scores of {len(self.scores):,} rows, positive {self.labels[0]}: ROC area {self.roc_area:.3f}, "
            f"average precision {self.average_precision:.3f}>"
        )


def evaluate_scores(
    actual: Any,
    scores: Any,
    *,
    positive: object = None,
    threshold: float | None = None,
    beta: float = 1.0,
    data: Dataset | None = None,
) -> ScoresEvaluation:
    """Judge scores, higher for `positive`, at every threshold. With `data`, the first two name its columns.

    `threshold` is where the picture opens: unless given, 0.5 for scores from 0 to 1, else 0 or near their median.
    """
    check_number("β", beta, 0, 1000, above=True)
    truth, given, notes = paired(actual, scores, data)
    values = finite(given)
    (codes,), (found,) = coded(truth)
    usual = in_order(set(found))
    names, chosen = with_positive(usual, positive)
    chosen = chosen or names[0]
    labels = names if len(names) == 2 else [chosen, REST if chosen != REST else "others"]
    usual = usual if len(usual) > 1 else names
    first, second = (usual.index(name) if name in usual else -1 for name in labels)
    is_positive = (np.array(found) == chosen)[codes]
    threshold = _usual_threshold(values) if threshold is None else threshold
    check_number("The threshold", threshold)
    thresholds, swept = metrics.sweep(is_positive, values)
    return ScoresEvaluation(
        labels, (first, second), is_positive, values, thresholds, swept, threshold, beta, notes
    )


def _usual_threshold(scores: np.ndarray) -> float:
    if scores.min() >= 0 and scores.max() <= 1:
        return 0.5
    return 0.0 if scores.min() < 0 < scores.max() else float(f"{np.median(scores):.2g}")
