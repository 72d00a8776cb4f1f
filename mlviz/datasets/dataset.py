"""A table, and the part that each of its columns plays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from mlviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Dataset:
    """`frame` has every row and column as read; gaps are NA. A column holds numbers or text, not both."""

    frame: pd.DataFrame
    features: list[str]
    target: str
    name: str = "table"
    positive: str | None = None  # the name of the class that counts as +1; None leaves it to mlviz
    notes: tuple[str, ...] = ()  # what a page should say about how the table was read or cut
    unsuited: Mapping[str, str] = field(default_factory=dict)  # why a column is no feature unless asked for

    def __post_init__(self) -> None:
        self.require([self.target, *self.features])
        if self.target in self.features:
            raise InputError(f"“{self.target}” is the target, so it cannot be a feature too.")
        if len(set(self.features)) < len(self.features):
            raise InputError("A feature is listed twice.")

    def require(self, columns: list[str]) -> None:
        for column in columns:
            if column not in self.frame.columns:
                known = ", ".join(map(str, self.frame.columns[:20]))
                raise InputError(f"The table has no column “{column}”. It has: {known}.")

    def is_numeric(self, column: str) -> bool:
        return self.frame[column].dtype.kind in "iuf"

    def take(self, rows: np.ndarray) -> "Dataset":
        """The same table with only these rows, by position."""
        return replace(self, frame=self.frame.iloc[rows].reset_index(drop=True))

    @property
    def left_out(self) -> dict[str, str]:
        """The columns that mlviz left out, each with the reason."""
        used = {self.target, *self.features}
        return {column: reason for column, reason in self.unsuited.items() if column not in used}

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        size = f"{counted(len(self), 'row')}, {counted(len(self.features), 'feature')}"
        left_out = listed([f"{column} ({reason})" for column, reason in self.left_out.items()])
        remarks = [*self.notes, f"Left out: {left_out}."] if left_out else self.notes
        return "\n  ".join([f"<Dataset {self.name}: {size}, target {self.target}", *remarks]) + ">"


def label_name(value: Any) -> str:
    """A class or category as text. A whole number has no ".0"."""
    if isinstance(value, float | np.floating) and float(value).is_integer() and abs(float(value)) < 1e15:
        return str(int(value))
    return str(value)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 4) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
