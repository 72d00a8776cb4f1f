"""A table, and the part that each of its columns plays."""

from dataclasses import dataclass, replace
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

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        return (
            f"<Dataset {self.name}: {len(self):,} rows, {len(self.features)} features, target {self.target}>"
        )


def label_name(value: Any) -> str:
    """A class or category as text. A whole number has no ".0"."""
    if isinstance(value, float | np.floating) and float(value).is_integer() and abs(float(value)) < 1e15:
        return str(int(value))
    return str(value)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
