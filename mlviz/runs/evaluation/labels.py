"""`mlviz.evaluate`, `mlviz.evaluate_counts` and `mlviz.evaluate_multilabel`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from mlviz.algorithms import metrics
from mlviz.algorithms.counting import confusion
from mlviz.algorithms.metrics import Outcomes
from mlviz.datasets import Dataset
from mlviz.datasets.dataset import label_name
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_number
from mlviz.runs.evaluation.columns import MOST_LABELS, coded, in_order, paired, with_positive

Average = Literal["macro", "micro", "weighted"]
AVERAGES: tuple[Average, ...] = ("macro", "weighted", "micro")
LARGEST_COUNT = 10**12
UNDEFINED_WHEN = {
    "precision": "no row was predicted positive",
    "recall": "no row is truly positive",
    "specificity": "no row is truly negative",
    "f1": "no row is, or was predicted, positive",
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Judged:
    """The figures are the `positive` label's, or else the `average` over the labels."""

    labels: list[str]
    positive: str | None
    average: Average | None
    beta: float
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_choice("average", self.average, (None, *AVERAGES))
        check_number("β", self.beta, 0, 1000, above=True)

    @property
    def outcomes(self) -> Outcomes:
        """TP, FN, FP and TN of each label against the rest."""
        raise NotImplementedError

    def figure(self, name: str, average: Average | None = None) -> float:
        """One of "precision", "recall", "specificity", "f1" and "f_beta", under this or the run's average."""
        average = average or self.average
        counts = metrics.pooled(self.outcomes) if average == "micro" else self.outcomes
        each = counts.f(self.beta) if name == "f_beta" else getattr(counts, name)
        if average == "macro":
            return float(metrics.macro(each))
        if average == "weighted":
            return float(metrics.weighted(each, counts.support))
        return float(each if average else each[self.labels.index(str(self.positive))])

    @property
    def precision(self) -> float:
        return self.figure("precision")

    @property
    def recall(self) -> float:
        return self.figure("recall")

    @property
    def specificity(self) -> float:
        return self.figure("specificity")

    @property
    def f1(self) -> float:
        return self.figure("f1")

    @property
    def f_beta(self) -> float:
        return self.figure("f_beta")

    @property
    def f1_of_macros(self) -> float:
        """The other "macro F1": the harmonic mean of macro precision and macro recall."""
        both = self.figure("precision", "macro"), self.figure("recall", "macro")
        return float(np.nan_to_num(metrics.harmonic(*both)))

    @property
    def undefined(self) -> dict[str, str]:
        """For each figure that is undefined, or that averages an undefined one, the reason."""
        reasons = {}
        for name, reason in UNDEFINED_WHEN.items():
            lacking = np.array(self.labels)[np.isnan(getattr(self.outcomes, name))]
            if np.isnan(self.figure(name)):
                reasons[name] = f"Undefined: {reason}."
            elif len(lacking) and self.average in ("macro", "weighted"):
                reasons[name] = f"Undefined for {', '.join(lacking)}, where {reason}; counted as 0."
        return reasons

    def to_frame(self) -> pd.DataFrame:
        """A row for each label against the rest, then one for each average."""
        counts, names = self.outcomes, ("precision", "recall", "specificity", "f1")
        each = {name: getattr(counts, name) for name in names} | {"f_beta": counts.f(self.beta)}
        averages = [
            {"label": f"{average} average"} | {name: self.figure(name, average) for name in each}
            for average in AVERAGES
        ]
        labelled = pd.DataFrame({"label": self.labels, **counts._asdict(), **each})
        whole = dict.fromkeys(counts._fields, "Int64")
        return pd.concat([labelled, pd.DataFrame(averages)], ignore_index=True).astype(whole)

    def __repr__(self) -> str:
        about = f"{self.average} average" if self.average else f"positive {self.positive}"
        return f"<Evaluation, {about}: precision {self.precision:.3f}, recall {self.recall:.3f}, F1 {self.f1:.3f}>"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Evaluation(Judged):
    matrix: np.ndarray  # rows are true and columns predicted, both in the order of `labels`

    @cached_property
    def outcomes(self) -> Outcomes:
        return metrics.fold(self.matrix)

    @property
    def accuracy(self) -> float:
        return float(self.matrix.trace() / self.matrix.sum())

    @property
    def error_rate(self) -> float:
        return float((self.matrix.sum() - self.matrix.trace()) / self.matrix.sum())

    @property
    def baseline(self) -> "Evaluation":
        """The same figures for always answering with the commonest class."""
        return Evaluation(
            matrix=metrics.baseline(self.matrix),
            labels=self.labels,
            positive=self.positive,
            average=self.average,
            beta=self.beta,
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MultilabelEvaluation(Judged):
    actual: np.ndarray  # shaped (rows, labels): whether the row has the label
    predicted: np.ndarray

    @cached_property
    def outcomes(self) -> Outcomes:
        return metrics.fold(confusion(~self.actual.T, ~self.predicted.T, 2)).pick(0)

    @property
    def accuracy(self) -> float:
        """The share of rows with exactly the right set of labels."""
        return float((self.actual == self.predicted).all(1).mean())

    @property
    def hamming_loss(self) -> float:
        return float(metrics.pooled(self.outcomes).error_rate)


def evaluate(
    actual: Any,
    predicted: Any,
    *,
    positive: object = None,
    average: Average | None = None,
    beta: float = 1.0,
    labels: Sequence[object] | None = None,
    data: Dataset | None = None,
) -> Evaluation:
    """Count predicted labels against true ones. With `data`, the first two arguments name its columns.

    The figures are those of the `positive` class, or an `average`: "macro" if there are over two classes and
    neither is given. `labels` lists the classes in order, with any that no row has.
    """
    first, second, notes = paired(actual, predicted, data)
    codes, found = coded(first, second)
    seen = {*found[0], *found[1]}
    names = in_order(seen) if labels is None else _names(labels)
    if missing := sorted(seen - set(names)):
        raise InputError(f"“{missing[0]}” occurs, and is not among the labels.")
    # A lone class gets an empty partner, except in an average, which that partner would drag down.
    lone = len(names) == 1 and average is not None and positive is None
    names, chosen = (names, None) if lone else with_positive(names, positive)
    true, guessed = (
        pd.Index(names).get_indexer(pd.Index(own))[code] for code, own in zip(codes, found, strict=True)
    )
    return _evaluation(confusion(true, guessed, len(names)), names, chosen, average, beta, notes)


def evaluate_counts(
    counts: Any,
    labels: Sequence[object] | None = None,
    *,
    positive: object = None,
    average: Average | None = None,
    beta: float = 1.0,
) -> Evaluation:
    """As `evaluate`, from a finished matrix whose rows are true: [[TP, FN], [FP, TN]] for two classes."""
    try:
        matrix = np.array(counts, dtype=float)
    except (TypeError, ValueError, OverflowError):
        matrix = np.zeros(0)
    if matrix.ndim != 2 or not 2 <= len(matrix) == matrix.shape[1]:
        raise InputError("The counts must make a square: a row and a column for each of two or more classes.")
    if not ((matrix >= 0) & (matrix <= LARGEST_COUNT) & (matrix == matrix.round())).all():
        raise InputError(f"Each count must be a whole number from 0 to {LARGEST_COUNT:,}.")
    if not matrix.any():
        raise InputError("Every count is 0, so there is nothing to judge.")
    given = _names(labels) if labels is not None else _usual_names(len(matrix))
    if len(given) != len(matrix):
        raise InputError(
            f"The matrix has {len(matrix)} classes, so it needs {len(matrix)} names, not {len(given)}."
        )
    names, chosen = with_positive(given, positive)
    order = [given.index(name) for name in names]
    return _evaluation(matrix.astype(np.int64)[np.ix_(order, order)], names, chosen, average, beta)


def evaluate_multilabel(
    actual: Sequence[Collection[object]],
    predicted: Sequence[Collection[object]],
    *,
    average: Average = "macro",
    beta: float = 1.0,
) -> MultilabelEvaluation:
    """Each row has a set of labels, which may be empty. Each label is a yes-or-no problem of its own."""
    check_choice("average", average, AVERAGES)
    first, second, _ = paired(actual, predicted, None)
    if not all(pd.api.types.is_list_like(row) for row in (*first, *second)):
        raise InputError("Give each row's labels as a list or a set, such as ['sport', 'money'].")
    sides = [[set(map(label_name, row)) for row in side] for side in (first, second)]
    names = _names(sorted(set().union(*sides[0], *sides[1])))
    true, guessed = (np.array([[name in row for name in names] for row in side]) for side in sides)
    return MultilabelEvaluation(
        actual=true, predicted=guessed, labels=names, positive=None, average=average, beta=beta
    )


def _evaluation(
    matrix: np.ndarray,
    names: list[str],
    positive: str | None,
    average: Average | None,
    beta: float,
    notes: tuple[str, ...] = (),
) -> Evaluation:
    average = "macro" if average is None and positive is None else average
    return Evaluation(matrix=matrix, labels=names, positive=positive, average=average, beta=beta, notes=notes)


def _names(labels: Sequence[object]) -> list[str]:
    names = [label_name(label) for label in labels]
    if not 0 < len(names) <= MOST_LABELS or len(set(names)) < len(names):
        raise InputError(f"There must be from 1 to {MOST_LABELS:,} labels, all different.")
    return names


def _usual_names(count: int) -> list[str]:
    if count == 2:
        return ["positive", "negative"]
    return [chr(ord("A") + place) if count <= 26 else str(place + 1) for place in range(count)]
