"""The target column as classes, as −1 and +1, or as numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlviz.datasets.dataset import Dataset, label_name
from mlviz.errors import InputError

MOST_CLASSES = 50
REST = "the rest"
POSITIVE_WORDS = {"yes", "y", "true", "t", "spam", "malignant", "positive", "pos", "+", "+1", "1", "是"}
NEGATIVE_WORDS = {"no", "n", "false", "f", "ham", "benign", "negative", "neg", "-", "-1", "0", "否"}


@dataclass(frozen=True, eq=False)
class Classes:
    """Sorted, except that of two classes the natural positive comes first. A class's place is its colour."""

    values: np.ndarray  # as the user wrote them
    names: list[str]
    codes: np.ndarray  # for each row, its class's place; −1 for a gap


def classes_of(labels: pd.Series) -> Classes:
    codes, found = pd.factorize(labels, sort=True)
    values = np.asarray(found)
    if not len(values):
        raise InputError(f"The target “{labels.name}” has no values.")
    if len(values) > MOST_CLASSES:
        raise InputError(
            f"The target “{labels.name}” has {len(values):,} different values, and this lesson sorts rows into "
            f"at most {MOST_CLASSES} classes. Choose a target with a few classes, or a lesson on regression."
        )
    if len(values) == 2:
        first, second = (label_name(value).casefold() for value in values)
        if values.dtype.kind in "iuf" or not (first in POSITIVE_WORDS or second in NEGATIVE_WORDS):
            values, codes = values[::-1], np.where(codes < 0, -1, 1 - codes)
    return Classes(values, [label_name(value) for value in values], codes)


def class_names(data: Dataset) -> list[str]:
    """Empty if the target has too many values to be classes."""
    column = data.frame[data.target]
    return classes_of(column).names if 0 < column.nunique() <= MOST_CLASSES else []


@dataclass(frozen=True, eq=False)
class Sides:
    """Two sides of a target: one class against the other, or against the rest."""

    y: np.ndarray  # +1 or −1 for each row, 0 for a gap
    values: tuple[Any, Any]  # positive, negative
    names: tuple[str, str]
    places: tuple[int, int]  # among the table's classes; −1 for the rest

    def labels(self, positive: np.ndarray) -> np.ndarray:
        """Predictions as the user wrote the labels."""
        mixed = isinstance(self.values[0], str) != isinstance(self.values[1], str)
        return np.array(self.values, dtype=object if mixed else None)[np.where(positive, 0, 1)]


def sides_of(data: Dataset) -> Sides:
    classes = classes_of(data.frame[data.target])
    if classes.names in (["1"], ["-1"]):  # these labels mean themselves, even alone
        y = np.where(classes.codes < 0, 0, int(classes.names[0]))
        return Sides(y, (1, -1), ("1", "-1"), (0, 1))
    if data.positive is not None and data.positive not in classes.names:
        raise InputError(
            f"“{data.target}” has no class “{data.positive}”. It has: {', '.join(classes.names)}."
        )
    place = 0 if data.positive is None else classes.names.index(data.positive)
    other = 1 - place if len(classes.names) == 2 else -1
    y = np.where(classes.codes < 0, 0, np.where(classes.codes == place, 1, -1))
    value, name = (REST, REST) if other < 0 else (classes.values[other], classes.names[other])
    return Sides(y, (classes.values[place], value), (classes.names[place], name), (place, other))


def numbers_of(data: Dataset) -> np.ndarray:
    if not data.is_numeric(data.target):
        raise InputError(
            f"This lesson predicts a number, and the target “{data.target}” holds categories. "
            "Choose a column of numbers as the target, or a lesson on classification."
        )
    return data.frame[data.target].to_numpy(dtype=float, na_value=np.nan)
