"""A table as the arrays that a tree grows on. Nothing is scaled or one-hot encoded, and gaps stay."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlviz.algorithms.tree import Problem, favourite
from mlviz.datasets.dataset import Dataset, counted, label_name
from mlviz.datasets.frames import rows_to_predict
from mlviz.datasets.inputs import LARGEST_VALUE
from mlviz.datasets.targets import Classes, classes_of, numbers_of
from mlviz.errors import InputError

MOST_CATEGORIES = 1_000
MOST_WHOLE_CLASSES = (10, 20)  # in a short table and in a long one


@dataclass(frozen=True, eq=False)
class Coding:
    problem: Problem
    rows: np.ndarray  # for each row of the problem, its position in the table
    features: dict[str, list[str] | None]  # the categories, in order of first appearance; None for a number
    target: str
    classes: Classes | None  # None if the target is a number
    notes: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return list(self.features)

    def columns(self, frame: Any) -> np.ndarray:
        """Other rows, shaped (features, rows). A category that training never saw is −1."""
        frame = rows_to_predict(frame, self.features)
        columns = np.empty((len(self.features), len(frame)))
        for column, (feature, categories) in zip(columns, self.features.items(), strict=True):
            column[:] = _numbers(frame[feature]) if categories is None else _codes(frame[feature], categories)
        return columns

    def targets(self, frame: pd.DataFrame) -> np.ndarray:
        """Other rows' targets: NaN for a gap, and −1 for a class that training never saw."""
        column = frame[self.target]
        return _codes(column, self.classes.names) if self.classes else _numbers(column)

    def answers(self, outputs: np.ndarray) -> np.ndarray:
        """A tree's outputs as numbers, or as labels as the user wrote them."""
        return self.classes.values[favourite(outputs)] if self.classes else outputs[:, 0]


def is_quantity(data: Dataset) -> bool:
    """Whether the target reads as a number to predict, not as a few numbered classes."""
    if not data.is_numeric(data.target):
        return False
    values = data.frame[data.target].dropna().unique()
    many = len(values) > np.clip(len(data) / 2, *MOST_WHOLE_CLASSES)
    return bool(many or (len(values) > 2 and np.any(values != np.round(values))))


def coding_of(data: Dataset, *, regression: bool) -> Coding:
    if not data.features:
        raise InputError("The table has no feature to learn from. It needs a column besides the target.")
    rows = np.flatnonzero(data.frame[data.target].notna().to_numpy())
    if not len(rows):
        raise InputError(f"The table has no row with a value for the target “{data.target}”.")
    notes = list(data.notes)
    if len(rows) < len(data):
        notes.append(
            f"{counted(len(data) - len(rows), 'row')} of {len(data):,} left out for a gap in the target."
        )
        data = data.take(rows)
    features: dict[str, list[str] | None] = {}
    columns = np.empty((len(data.features), len(rows)))
    for column, feature in zip(columns, data.features, strict=True):
        cells = data.frame[feature]
        column[:], features[feature] = (
            (_numbers(cells), None) if cells.dtype.kind in "iuf" else _categories(cells)
        )
    classes = None if regression else classes_of(data.frame[data.target])
    y = classes.codes if classes else _numbers(pd.Series(numbers_of(data), name=data.target))
    counts = np.array(
        [0 if categories is None else max(len(categories), 1) for categories in features.values()]
    )
    problem = Problem(columns, counts, y, len(classes.names) if classes else 0)
    if problem.gappy.any():
        gappy = counted(int(np.isnan(columns).any(0).sum()), "row")
        notes.append(f"Gaps in {gappy}: where its value is missing, a row is shared among the branches.")
    return Coding(problem, rows, features, data.target, classes, tuple(notes))


def _categories(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    codes, found = pd.factorize(column.array)
    if len(found) > MOST_CATEGORIES:
        raise InputError(
            f"“{column.name}” has {len(found):,} different categories, past the limit of {MOST_CATEGORIES:,} "
            "for a tree. Leave it out."
        )
    return np.where(codes < 0, np.nan, codes), [label_name(value) for value in found.tolist()]


def _codes(column: pd.Series, names: list[str]) -> np.ndarray:
    codes, found = pd.factorize(column.array)
    places = {name: place for place, name in enumerate(names)}
    return np.array([*(places.get(label_name(value), -1) for value in found.tolist()), np.nan])[codes]


def _numbers(column: pd.Series) -> np.ndarray:
    try:
        values = column.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError):
        raise InputError(f"“{column.name}” must hold numbers.") from None
    if (np.abs(values) > LARGEST_VALUE).any():
        raise InputError(f"“{column.name}” has values beyond ±{LARGEST_VALUE:g}. Rescale the column.")
    return values
