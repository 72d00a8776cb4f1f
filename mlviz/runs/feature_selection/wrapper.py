"""`mlviz.search_features`."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice

import numpy as np
import pandas as pd

from mlviz import progress
from mlviz.algorithms.feature_selection import MODELS, Direction, Round, search
from mlviz.datasets import Dataset
from mlviz.runs.checks import check_choice, check_whole
from mlviz.runs.feature_selection.task import Marks, Task, task_of

MOST_ADDED = 20  # by a forward search that is not told how many to keep


@dataclass(frozen=True, eq=False, repr=False)
class SearchRun:
    task: Task
    direction: Direction
    keep: int | None
    folds: int
    opening: np.ndarray  # the folds' scores before any change
    rounds: list[Round]

    @cached_property
    def sets(self) -> list[list[int]]:
        """The features held at the start, and after each round."""
        first = [] if self.direction == "forward" else list(range(len(self.task.features)))
        after = [
            sorted({*one.held} ^ {one.candidates[one.best]}) if one.taken else one.held for one in self.rounds
        ]
        return [first, *after]

    @property
    def standings(self) -> np.ndarray:
        """The cross-validated score of each of `sets`."""
        after = [one.scores[one.best].mean() if one.taken else one.standing for one in self.rounds]
        return np.array([self.opening.mean(), *after])

    @property
    def chosen(self) -> list[str]:
        return self.task.named(self.sets[-1])

    @property
    def models(self) -> int:
        """How many the search trained: one a fold, for the opening set and for each candidate."""
        return self.folds * (1 + sum(len(one.candidates) for one in self.rounds))

    @cached_property
    def marks(self) -> tuple[Marks, Marks]:
        """On the training and the test rows, for each of `sets`."""
        return self.task.trained(self.sets)

    def to_frame(self) -> pd.DataFrame:
        """A row for the opening set (round 0), and for each candidate."""
        rows = [(0, "", self.opening.mean(), False, *self.opening)]
        rows += [
            (number, self.task.features[feature], scores.mean(), one.taken and place == one.best, *scores)
            for number, one in enumerate(self.rounds, 1)
            for place, (feature, scores) in enumerate(zip(one.candidates, one.scores, strict=True))
        ]
        folds = [f"fold {fold + 1}" for fold in range(self.folds)]
        frame = pd.DataFrame(rows, columns=["round", "feature", "score", "taken", *folds])
        return frame.assign(models=self.folds * (np.arange(len(frame)) + 1))

    def __repr__(self) -> str:
        return f"<Search {self.direction}: {self.chosen}, after {self.models:,} models>"


def search_features(
    task: Dataset | Task, *, direction: Direction = "forward", keep: int | None = None, folds: int = 5
) -> SearchRun:
    """Add or drop one feature a round, by cross-validated score: until `keep` are held, or while that helps."""
    task = task_of(task)
    check_choice("direction", direction, ("forward", "backward"))
    d, held_back = len(task.features), task.folds(folds)
    if keep is not None:
        check_whole("The number of features to keep", keep, 1, 10**6)
        keep = min(keep, d)
    if direction == "forward":
        sizes = np.arange(1, (keep or min(d, MOST_ADDED)) + 1)
        tries = d + 1 - sizes
    else:
        sizes = np.arange(keep or 1, d)
        tries = sizes + 1
    task.afford(
        np.repeat(sizes, tries * len(held_back)),
        int(held_back[0].sum()),
        "Search forward for a few features, or filter first.",
    )
    judges = [
        (MODELS[task.model](task.X[~back], task.y[~back], task.X[back]), task.y[back]) for back in held_back
    ]
    variance, tried, most = task.y.var() or 1, count(), tries.sum() + 2

    def cross_validate(features: list[int]) -> np.ndarray:
        progress.report(next(tried) / most)
        columns = task.columns(features)
        if task.sides:
            return np.array(
                [np.count_nonzero((model(columns) < 0) == (y < 0)) / len(y) for model, y in judges]
            )
        return np.array([1 - ((model(columns) - y) ** 2).mean() / variance for model, y in judges])

    rounds = list(islice(search(cross_validate, d, direction, keep), len(sizes)))
    opening = cross_validate([] if direction == "forward" else list(range(d)))
    return SearchRun(task, direction, keep, len(held_back), opening, rounds)
