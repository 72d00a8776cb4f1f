"""`mlviz.filter_features`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from mlviz import progress
from mlviz.algorithms import impurity
from mlviz.algorithms.feature_selection import Pearson, best_cut, deviations, pearson
from mlviz.datasets import Dataset
from mlviz.datasets.inputs import inputs_of
from mlviz.runs.checks import check_choice, check_whole
from mlviz.runs.feature_selection.task import Marks, Task, sizes_up_to, task_of

Measure = Literal["correlation", "gain"]


@dataclass(frozen=True, eq=False)
class Split:
    """One feature's branches: its categories, or the two sides of its best cut."""

    cut: float | None
    categories: list[str]
    counts: np.ndarray  # shaped (branches, 2), positive first
    gain: impurity.Gain


@dataclass(frozen=True, eq=False, repr=False)
class FilterRun:
    task: Task
    by: Measure
    keep: int
    X: np.ndarray  # the training rows as written, never standardised
    y: np.ndarray  # the target as written if it holds numbers, else ±1
    column: np.ndarray  # for each feature, the column of X that correlates most
    pearson: Pearson  # of those columns
    splits: list[Split]  # for each feature, when ranking by gain

    @cached_property
    def merits(self) -> np.ndarray:
        """|r| or the gain, for each feature. An undefined r counts as 0."""
        if self.by == "gain":
            return np.array([split.gain.gain for split in self.splits])
        return np.nan_to_num(np.abs(self.pearson.r))

    @cached_property
    def order(self) -> np.ndarray:
        return np.argsort(-self.merits.round(12), kind="stable")

    @property
    def chosen(self) -> list[str]:
        return self.task.named(self.order[: self.keep])

    @property
    def sizes(self) -> np.ndarray:
        return sizes_up_to(len(self.order), self.keep)

    @cached_property
    def marks(self) -> tuple[Marks, Marks]:
        """On the training and the test rows, for each of `sizes`."""
        return self.task.trained([self.order[:size] for size in self.sizes])

    def apart(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """x − x̄ shaped (features, rows), and y − ȳ."""
        return deviations(self.X[:, self.column[features]]).T + 0.0, deviations(self.y) + 0.0

    def to_frame(self) -> pd.DataFrame:
        """A row for each feature, best first."""
        measures = (
            {"gain": self.merits, "cut": [split.cut for split in self.splits]}
            if self.by == "gain"
            else {"r": self.pearson.r, "abs_r": self.merits}
        )
        frame = pd.DataFrame({"feature": self.task.features, **measures}).iloc[self.order]
        return frame.reset_index(drop=True).assign(kept=np.arange(len(frame)) < self.keep)

    def __repr__(self) -> str:
        return f"<Filter by {self.by}: {self.chosen}>"


def filter_features(task: Dataset | Task, *, by: Measure = "correlation", keep: int = 3) -> FilterRun:
    """Score each feature alone, by |Pearson r| or information gain, and keep the best `keep`."""
    task = task_of(task)
    check_choice("by", by, ("correlation", "gain"))
    check_whole("The number of features to keep", keep, 1, 10**6)
    table = task.data.take(task.inputs.rows)
    X, y = inputs_of(table).X, task.y
    if table.is_numeric(table.target) and not (task.sides and task.sides.places[1] < 0):
        y = table.frame[table.target].to_numpy(dtype=float)
    every = pearson(X, y)
    ranked = np.lexsort((-np.nan_to_num(np.abs(every.r)), task.owner))
    column = ranked[np.searchsorted(task.owner, np.arange(len(task.features)))]
    splits: list[Split] = []
    if by == "gain":
        task.classes("Information gain")
        for feature in task.features:
            splits.append(_split(table, feature, task.y > 0))
            progress.report(len(splits) / len(task.features))
    working = Pearson(*(part[column] for part in every))
    return FilterRun(task, by, min(keep, len(column)), X, y, column, working, splits)


def _split(table: Dataset, feature: str, positive: np.ndarray) -> Split:
    cut, categories = None, []
    if table.is_numeric(feature):
        x = table.frame[feature].to_numpy(dtype=float)
        cut = best_cut(x, positive)
        branch = (x > cut).astype(int)
    else:
        branch, found = pd.factorize(table.frame[feature], sort=True)
        categories = list(map(str, found))
    counts = np.bincount(2 * branch + ~positive, minlength=2 * branch.max() + 2).reshape(-1, 2)
    return Split(cut, categories, counts, impurity.gain(counts))
