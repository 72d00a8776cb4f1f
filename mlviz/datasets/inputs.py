"""Features as the matrix of numbers that a linear model needs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlviz.datasets.dataset import Dataset, counted, listed
from mlviz.datasets.frames import rows_to_predict
from mlviz.errors import InputError

MOST_INPUTS = 2_000
MOST_INPUT_CELLS = 25_000_000
LARGEST_VALUE = 1e100  # so that squares and their sums stay finite


@dataclass(frozen=True, eq=False)
class Inputs:
    X: np.ndarray
    rows: np.ndarray  # for each row of X, its position in the table
    names: list[str]  # for each column of X
    notes: tuple[str, ...]
    features: dict[str, list[Any] | None]  # the categories that got a column each; None for a number
    centre: np.ndarray  # X = (value − centre) / spread
    spread: np.ndarray

    @property
    def titles(self) -> list[str]:
        """For axes: a standardised column is no longer in the unit that its name may give."""
        scaled = self.centre.any() or (self.spread != 1).any()
        return [f"{name}, standardised" for name in self.names] if scaled else self.names

    def transform(self, frame: pd.DataFrame) -> np.ndarray:
        """Other rows, encoded and scaled as these were. A category not seen before is all zeros."""
        frame = rows_to_predict(frame, self.features)
        for feature in self.features:
            if frame[feature].isna().any():
                raise InputError(
                    f"“{feature}” has gaps, and this model needs every value. Drop or fill them."
                )
        return (_encode(frame, self.features) - self.centre) / self.spread


def inputs_of(data: Dataset, *, standardise: bool = False, drop_first: bool = False) -> Inputs:
    """Rows with a gap in a column in use are left out. A category of two values takes one 0/1 column.

    `drop_first` gives longer lists of categories one column fewer too, which keeps XᵀX invertible.
    """
    if not data.features:
        raise InputError("The table has no feature to learn from. It needs a column besides the target.")
    gaps = data.frame[[*data.features, data.target]].isna()
    rows = np.flatnonzero(~gaps.any(axis=1).to_numpy())
    notes = list(data.notes)
    if len(rows) < len(data):
        where = listed([str(name) for name in gaps.columns[gaps.any()]])
        if not len(rows):
            raise InputError(f"Every row has a gap in {where}. Leave out the columns that are mostly gaps.")
        notes.append(
            f"{counted(len(data) - len(rows), 'row')} of {len(data):,} left out for gaps in {where}."
        )
    if not len(rows):
        raise InputError("The table has no rows.")
    frame = data.frame[data.features].iloc[rows]
    features: dict[str, list[Any] | None] = {}
    names = []
    for feature in data.features:
        if data.is_numeric(feature):
            features[feature] = None
            names.append(feature)
            continue
        found = sorted(frame[feature].unique())
        features[feature] = kept = found[1:] if len(found) == 2 or (drop_first and found[1:]) else found
        names += [f"{feature} = {category}" for category in kept]
    if len(names) > MOST_INPUTS or len(names) * len(rows) > MOST_INPUT_CELLS:
        widest = max(features, key=lambda feature: len(features[feature] or ()))
        raise InputError(
            f"With a column for each category, the table would be {len(rows):,} × {len(names):,}, past the limit "
            f"of {MOST_INPUTS:,} columns and {MOST_INPUT_CELLS:,} cells. Leave out “{widest}”."
        )
    if encoded := [feature for feature, kept in features.items() if kept]:
        notes.append(f"One-hot encoded as 0/1 columns: {listed(encoded)}.")
    X = _encode(frame, features)
    centre, spread = np.zeros(len(names)), np.ones(len(names))
    if standardise:
        centre, spread = X.mean(0), np.where(np.ptp(X, axis=0) > 0, X.std(0), 0)
        spread[spread == 0] = 1
        X = (X - centre) / spread
        notes.append("Features are standardised to mean 0 and standard deviation 1.")
    return Inputs(X, rows, names, tuple(notes), features, centre, spread)


def _encode(frame: pd.DataFrame, features: dict[str, list[Any] | None]) -> np.ndarray:
    blocks = []
    for feature, categories in features.items():
        if categories is not None:
            blocks.append(
                pd.Index(categories).get_indexer(pd.Index(frame[feature]))[:, None] == range(len(categories))
            )
            continue
        values = frame[feature].to_numpy(dtype=float)
        if not (np.abs(values) <= LARGEST_VALUE).all():
            raise InputError(f"“{feature}” has values beyond ±{LARGEST_VALUE:g}. Rescale the column.")
        blocks.append(values[:, None])
    return np.hstack(blocks, dtype=float)
