"""The rows as a perceptron sees them: encoded, perhaps lifted to new features, perhaps partly held out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from mlviz.algorithms import perceptron as algorithm
from mlviz.datasets import Dataset
from mlviz.datasets.inputs import LARGEST_VALUE, Inputs, inputs_of
from mlviz.datasets.splitting import split_rows
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_number

Lift = Literal["polar", "product"] | None


@dataclass(frozen=True, eq=False)
class Rows:
    X: np.ndarray
    y: np.ndarray
    places: np.ndarray  # in the table

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: np.ndarray) -> "Rows":
        return Rows(self.X[rows], self.y[rows], self.places[rows])


@dataclass(frozen=True, eq=False)
class Space:
    inputs: Inputs
    lift: Lift
    centre: np.ndarray

    @property
    def names(self) -> list[str]:
        names = self.inputs.names
        if self.lift == "product":
            return [*names, " × ".join(names)]
        return ["radius r", "angle θ"] if self.lift else names

    @property
    def titles(self) -> list[str]:
        return self.names if self.lift else self.inputs.titles

    def lifted(self, X: np.ndarray) -> np.ndarray:
        if self.lift == "product":
            return algorithm.product(X)
        return algorithm.polar(X - self.centre) if self.lift else X

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        return self.lifted(self.inputs.transform(frame))


def prepared(
    data: Dataset,
    y: np.ndarray,
    *,
    standardise: bool,
    held_out: float,
    seed: int,
    lift: Lift = None,
    centre: Sequence[float] = (0.0, 0.0),
) -> tuple[Space, Rows, Rows | None]:
    """The space, the training rows and any held-out rows. Scaling is learned from the training rows alone."""
    check_choice("lift", lift, (None, "polar", "product"))
    check_number("The share of rows to hold out", held_out, 0, 0.95)
    inputs, held = inputs_of(data, standardise=standardise), None
    if held_out:
        training, held = (inputs.rows[part] for part in split_rows(len(inputs.rows), held_out, seed))
        notes = (*inputs.notes, f"Training uses {len(training):,} rows, with {len(held):,} more held out.")
        inputs = replace(inputs_of(data.take(training), standardise=standardise), rows=training, notes=notes)
    if lift and len(inputs.names) != 2:
        raise InputError(
            f"New features are made from exactly two inputs, not {len(inputs.names)}. Choose two numeric features."
        )
    space = Space(inputs, lift, numbers("The centre", centre, 2))
    X = space.lifted(inputs.X)
    if lift and np.abs(X).max() > LARGEST_VALUE:
        raise InputError(f"The new features pass ±{LARGEST_VALUE:g}. Standardise the data.")
    spare = None if held is None else Rows(space.encode(data.frame.iloc[held]), y[held], held)
    return space, Rows(X, y[inputs.rows], inputs.rows), spare


def numbers(name: str, given: Sequence[float], count: int, each: str = "one for each input") -> np.ndarray:
    values = np.atleast_1d(np.asarray(given, dtype=object)).tolist()
    if len(values) != count:
        raise InputError(f"{name} needs {count} number{'s' * (count > 1)}, {each}, and has {len(values)}.")
    for value in values:
        check_number(f"Each part of {name[0].lower()}{name[1:]}", value)
    return np.array(values, dtype=float)
