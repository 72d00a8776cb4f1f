"""The truth and the predictions as two checked columns, and their labels as classes."""

from typing import Any

import numpy as np
import pandas as pd

from mlviz.datasets import Dataset
from mlviz.datasets.dataset import counted, label_name
from mlviz.datasets.inputs import LARGEST_VALUE
from mlviz.datasets.targets import REST, classes_of
from mlviz.errors import InputError
from mlviz.runs.checks import check_data

MOST_LABELS = 1000
_OPPOSITES = {"1": "0", "0": "1", "-1": "1", "True": "False", "False": "True"}


def paired(actual: Any, other: Any, data: Dataset | None) -> tuple[pd.Series, pd.Series, tuple[str, ...]]:
    """Two columns of one length, and notes. With `data` they are named, and rows with a gap are left out."""
    if data is None:
        first, second, notes = _column(actual, "the truth"), _column(other, "the predictions"), []
    else:
        check_data(data)
        if not (isinstance(actual, str) and isinstance(other, str)):
            raise InputError("With data=, give the names of two of its columns.")
        data.require([actual, other])
        whole = data.frame[actual].notna() & data.frame[other].notna()
        first, second, notes = data.frame[actual][whole], data.frame[other][whole], list(data.notes)
        if not whole.all():
            notes.append(f"{counted(len(data) - len(first), 'row')} of {len(data):,} left out for gaps.")
    if len(first) != len(second):
        raise InputError(
            f"There must be one prediction for each true value, and there are {len(second):,} for {len(first):,}."
        )
    if not len(first):
        raise InputError("There is no row with both a true value and a prediction.")
    return first, second, tuple(notes)


def _column(values: Any, name: str) -> pd.Series:
    if not pd.api.types.is_list_like(values, allow_sets=False) or getattr(values, "ndim", 1) != 1:
        raise InputError(f"Give {name} as a list or a column, with one value for each row.")
    return pd.Series(values, name=name, copy=False)


def coded(*columns: pd.Series) -> tuple[list[np.ndarray], list[list[str]]]:
    """Each column as codes, and the names of its codes. 1, 1.0 and "1" are one label, as is True beside numbers."""
    numeric = any(column.dtype.kind in "iuf" for column in columns)
    codes, names = [], []
    for column in columns:
        try:
            places, found = pd.factorize(column)
        except TypeError:
            raise InputError(
                "Each row needs one label. For several, use mlviz.evaluate_multilabel."
            ) from None
        if places.min() < 0:
            raise InputError(f"Row {places.argmin() + 1:,} is a gap in {column.name}. Drop or fill it.")
        if len(found) > MOST_LABELS:
            raise InputError(
                f"There are {len(found):,} different values in {column.name}, and at most {MOST_LABELS:,} "
                "can be classes. Are they scores, or numbers to predict?"
            )
        codes.append(places)
        names.append([label_name(int(v) if numeric and column.dtype.kind == "b" else v) for v in found])
    return codes, names


def in_order(names: set[str]) -> list[str]:
    """As a table's classes are ordered: sorted, but with the natural positive first of two."""
    texts = pd.Series(sorted(names))
    numbers = pd.to_numeric(texts, errors="coerce")
    keys = numbers if numbers.notna().all() and numbers.is_unique else texts
    return texts.iloc[np.argsort(classes_of(keys).codes if len(keys) == 2 else keys.to_numpy())].tolist()


def with_positive(names: list[str], positive: Any) -> tuple[list[str], str | None]:
    """At least two classes, and the positive one, which comes first of two. More classes need not have one."""
    chosen = None if positive is None else label_name(positive)
    if len(names) == 1 and chosen not in (None, *names):
        names = [str(chosen), *names]
    elif len(names) == 1:
        other = _OPPOSITES.get(names[0])
        names = in_order({*names, other}) if other else [*names, REST if names != [REST] else "others"]
    if chosen is not None and chosen not in names:
        raise InputError(f"There is no class “{chosen}”. There are: {', '.join(names[:20])}.")
    if len(names) > 2:
        return names, chosen
    names = names[::-1] if chosen == names[1] else names
    return names, names[0]


def finite(column: pd.Series) -> np.ndarray:
    try:
        values = column.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError):
        raise InputError(f"There is text in {column.name}, where numbers are needed.") from None
    if not (np.abs(values) <= LARGEST_VALUE).all():
        raise InputError(f"There are gaps or values beyond ±{LARGEST_VALUE:g} in {column.name}.")
    return values
