"""Adding, moving and removing one row of a table, as a click on a plot does."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from mlviz.datasets.dataset import Dataset
from mlviz.errors import InputError


def edited(data: Dataset, row: int | None, cells: Mapping[str, float], label: str | None = None) -> Dataset:
    """A copy with `cells` set in `row`. With no row it is added, with `label`; with no cells it is removed."""
    frame = data.frame.copy()
    if row is not None and not 0 <= row < len(frame):
        raise InputError("That point is no longer in the table.")
    if row is not None and not cells:
        if len(frame) == 1:
            raise InputError("A table needs at least one row.")
        return replace(data, frame=frame.drop(index=frame.index[row]).reset_index(drop=True))
    values: dict[str, Any] = {column: _tidy(value, frame[column]) for column, value in cells.items()}
    if row is None:
        if label:
            values[data.target] = (
                pd.to_numeric(label.replace("−", "-")) if data.is_numeric(data.target) else label
            )
        return replace(data, frame=pd.concat([frame, pd.DataFrame([values])], ignore_index=True))
    for column, value in values.items():
        frame[column] = frame[column].astype(float)
        frame.loc[frame.index[row], column] = value
    return replace(data, frame=frame)


def _tidy(value: float, column: pd.Series) -> float:
    """No more digits than a pixel means."""
    span = float(column.max() - column.min()) or abs(value) or 1.0
    return round(value, 2 - math.floor(math.log10(span))) + 0.0
