"""`mlviz.selection_task`: the rows that selection may see, the rows that it may not, and the model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from mlviz import progress
from mlviz.algorithms.counting import confusion
from mlviz.algorithms.feature_selection import MODELS, folds_of
from mlviz.algorithms.metrics import ratio
from mlviz.datasets import Dataset
from mlviz.datasets.dataset import counted
from mlviz.datasets.inputs import LARGEST_VALUE, Inputs, inputs_of
from mlviz.datasets.splitting import split_rows
from mlviz.datasets.targets import Sides, numbers_of, sides_of
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_data, check_number, check_whole

Model = Literal["linear", "neighbours"]
MOST_COLUMNS = 600
MOST_WORK = 3e10  # arithmetic steps, roughly
MOST_PAIRS = 25_000_000  # of rows whose distance is held at once


@dataclass(frozen=True, eq=False)
class Marks:
    """How several models did on some rows."""

    score: np.ndarray  # accuracy, or R² for a number; NaN with no rows
    counts: np.ndarray  # a confusion matrix each, by the sign of the answer
    errors: np.ndarray  # Σ (y − ŷ)²
    spread: float  # Σ (y − ȳ)²


@dataclass(frozen=True, eq=False, repr=False)
class Task:
    """A feature is a column of the table, and takes one or more columns of X. Selection reads `X` and `y` only."""

    data: Dataset
    inputs: Inputs  # of the training rows
    y: np.ndarray  # ±1 for classes
    test_X: np.ndarray
    test_y: np.ndarray
    sides: Sides | None  # None where the target is a number
    model: Model
    useful: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def X(self) -> np.ndarray:
        return self.inputs.X

    @property
    def features(self) -> list[str]:
        return self.data.features

    @cached_property
    def owner(self) -> np.ndarray:
        """The feature of each column of X."""
        widths = [len(categories or [None]) for categories in self.inputs.features.values()]
        return np.repeat(np.arange(len(widths)), widths)

    def columns(self, features: Sequence[int] | np.ndarray) -> np.ndarray:
        wanted = np.zeros(len(self.features), dtype=bool)
        wanted[list(features)] = True
        return np.flatnonzero(wanted[self.owner])

    def named(self, features: Sequence[int] | np.ndarray) -> list[str]:
        return [self.features[feature] for feature in features]

    def classes(self, method: str) -> Sides:
        if self.sides is None:
            raise InputError(
                f"{method} needs classes, and the target “{self.data.target}” is a number. "
                "Use the correlation filter or the wrapper, or choose another target."
            )
        return self.sides

    def folds(self, folds: int) -> np.ndarray:
        check_whole("The number of folds", folds, 2, 20)
        if len(self.y) < 2:
            raise InputError("Cross-validation needs at least two training rows.")
        return folds_of(len(self.y), min(folds, len(self.y)))

    def afford(self, sizes: np.ndarray, asked: int, advice: str) -> None:
        """Refuse to train a model on each of these numbers of features, if that would take too long."""
        width, pairs = sizes * len(self.owner) / len(self.features), asked * len(self.y)
        work = width**3 / 8 + 4 * asked * width if self.model == "linear" else pairs * (12 + width / 5)
        if (work + 1e5).sum() > MOST_WORK or (self.model == "neighbours" and pairs > MOST_PAIRS):
            raise InputError(
                f"This would train {counted(len(sizes), 'model')} on {len(self.y):,} rows, past the limit on work "
                f"({MOST_WORK:g} operations, or {MOST_PAIRS:,} pairs of rows for the neighbours). {advice}"
            )

    def trained(self, subsets: Sequence[Sequence[int] | np.ndarray]) -> tuple[Marks, Marks]:
        """Train the model on each set of features. The marks on the training rows, and on the test rows."""
        asked = np.vstack([self.X, self.test_X])
        self.afford(
            np.array([len(subset) for subset in subsets]), len(asked), "Use fewer rows or the linear model."
        )
        predict, answers = MODELS[self.model](self.X, self.y, asked), []
        for subset in subsets:
            answers.append(predict(self.columns(subset)))
            progress.report(len(answers) / len(subsets))
        return self.marked(np.array(answers))

    def marked(self, answers: np.ndarray) -> tuple[Marks, Marks]:
        """For answers shaped (models, training rows and then test rows)."""
        training, test = np.split(answers, [len(self.y)], axis=1)
        return self._marks(training, self.y), self._marks(test, self.test_y)

    def _marks(self, answers: np.ndarray, y: np.ndarray) -> Marks:
        if not len(y):
            nothing = np.zeros(len(answers))
            return Marks(nothing + np.nan, np.zeros((len(answers), 2, 2), dtype=int), nothing, 0)
        counts = confusion(y < 0, answers < 0, 2)
        errors, spread = ((answers - y) ** 2).sum(1), float(y.var() * len(y) * (np.ptp(y) > 0))
        score = counts.trace(axis1=1, axis2=2) / len(y) if self.sides else 1 - ratio(errors, spread)
        return Marks(score.round(12) + 0.0, counts, errors, spread)

    def __repr__(self) -> str:
        return f"<Selection task: {len(self.features)} features, {len(self.y):,} training and {len(self.test_y):,} test rows>"


def selection_task(
    data: Dataset,
    *,
    test: float = 0.0,
    seed: int = 0,
    model: Model = "linear",
    standardise: bool = False,
    useful: Sequence[str] = (),
) -> Task:
    """Hold out the share `test` of the rows, and name the model that a set of features is judged with.

    `useful` lists the features that are known to matter. They are marked in pictures, and no method reads them.
    """
    check_data(data)
    check_number("The share to hold out", test, 0, 0.99)
    check_whole("The seed", seed, 0, 2**63)
    check_choice("model", model, MODELS)
    if strangers := [name for name in useful if name not in data.features]:
        raise InputError(f"“{strangers[0]}” is listed as useful, and is not a feature.")
    whole = inputs_of(data)
    if len(whole.names) > MOST_COLUMNS:
        raise InputError(
            f"Selection takes up to {MOST_COLUMNS} columns, counting one for each category, and this table has "
            f"{len(whole.names):,}. Leave some out."
        )
    is_number = (
        data.is_numeric(data.target) and data.positive is None and data.frame[data.target].nunique() > 2
    )
    sides = None if is_number else sides_of(data)
    y = sides.y.astype(float) if sides else numbers_of(data)
    if not (np.abs(y[whole.rows]) <= LARGEST_VALUE).all():
        raise InputError(f"“{data.target}” has values beyond ±{LARGEST_VALUE:g}. Rescale the column.")
    training, held_out = whole.rows, whole.rows[:0]
    if test:
        training, held_out = (whole.rows[part] for part in split_rows(len(whole.rows), test, seed))
    inputs = inputs_of(data.take(training), standardise=standardise)
    notes = [*whole.notes, *inputs.notes]
    if test:
        notes.insert(
            0,
            f"Selection sees {counted(len(training), 'training row')}, and never the {len(held_out):,} held out.",
        )
    if sides and sides.places[1] < 0:
        notes.append(f"The classes are “{sides.names[0]}” and the rest.")
    test_X = inputs.transform(data.frame.iloc[held_out])
    return Task(
        data,
        replace(inputs, rows=training),
        y[training],
        test_X,
        y[held_out],
        sides,
        model,
        tuple(useful),
        tuple(dict.fromkeys(notes)),
    )


def task_of(source: Dataset | Task) -> Task:
    return source if isinstance(source, Task) else selection_task(source)


def sizes_up_to(count: int, *also: int) -> np.ndarray:
    """The numbers of features to try: every one, or for a wide table the first 40 and a spread of the rest."""
    if count <= 60:
        return np.arange(1, count + 1)
    return np.unique([*range(1, 41), *np.geomspace(40, count, 21).round().astype(int), *also])
