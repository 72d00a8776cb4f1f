"""Any DataFrame as one whose columns hold numbers or text, under names that differ."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from mlviz.datasets.dataset import Dataset, label_name
from mlviz.errors import InputError

_NUMBER_TYPES = {"integer", "floating", "mixed-integer-float", "decimal"}


def distinct_names(written: Iterable[str]) -> list[str]:
    """An empty name becomes "column 3", and a second "x" becomes "x (2)"."""
    written = list(written)
    taken, names = set(written), dict[str, None]()
    for place, name in enumerate(written, 1):
        if not name or name in names:
            stem = name = name or f"column {place}"
            copy = 1
            while name in taken:
                copy += 1
                name = f"{stem} ({copy})"
            taken.add(name)
        names[name] = None
    return list(names)


def plain_frame(frame: pd.DataFrame) -> pd.DataFrame:
    frame = _renamed(frame).reset_index(drop=True)
    for name, dtype in frame.dtypes.items():
        if dtype not in (np.int64, np.float64, "str"):
            frame[name] = _plain(frame[name])
    return frame


def as_text(column: pd.Series) -> pd.Series:
    return column if column.dtype == "str" else column.astype(object).map(label_name, "ignore").astype("str")


def rows_to_predict(rows: Any, features: Mapping[str, Collection[Any] | None]) -> pd.DataFrame:
    """These columns of `rows`, each of the kind it had in training: its categories, or None for numbers."""
    try:
        frame = _renamed(pd.DataFrame(rows.frame if isinstance(rows, Dataset) else rows))
    except (TypeError, ValueError):
        raise InputError("The rows to predict must be a DataFrame, or a list for each column.") from None
    columns = {}
    for feature, categories in features.items():
        if feature not in frame:
            raise InputError(f"The rows to predict need a column “{feature}”.")
        column = frame[feature]
        if categories is None:
            try:
                columns[feature] = column.to_numpy(dtype=float, na_value=np.nan)
            except (TypeError, ValueError):
                raise InputError(f"“{feature}” must hold numbers.") from None
            continue
        text = as_text(column)
        if pd.api.types.infer_dtype(column) == "boolean":  # pandas reads a file's TRUE as True
            text = text.replace({str(category).title(): category for category in categories})
        columns[feature] = text.array
    return pd.DataFrame(columns, index=frame.index)


def _renamed(frame: pd.DataFrame) -> pd.DataFrame:
    written = (" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame)
    return frame.set_axis(distinct_names(written), axis="columns")


def _plain(column: pd.Series) -> pd.Series:
    if pd.api.types.infer_dtype(column) not in _NUMBER_TYPES:
        return as_text(column)
    numbers = pd.Series(column.to_numpy(dtype=float, na_value=np.nan))
    whole = pd.api.types.infer_dtype(column) == "integer" and (numbers.abs() < 2**62).all()
    return column.astype("int64") if whole else numbers
