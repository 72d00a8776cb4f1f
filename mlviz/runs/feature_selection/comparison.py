"""`mlviz.compare_selection`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlviz.algorithms.feature_selection import Direction
from mlviz.datasets import Dataset
from mlviz.runs.feature_selection.embedded import penalise_features
from mlviz.runs.feature_selection.filter import Measure, filter_features
from mlviz.runs.feature_selection.task import Marks, Task, task_of
from mlviz.runs.feature_selection.wrapper import search_features


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    task: Task
    by: Measure
    direction: Direction
    sets: dict[str, list[int]]  # for each method, the features that it chose
    models: Sequence[int]  # trained in the choosing
    training: Marks
    test: Marks

    @property
    def chosen(self) -> dict[str, list[str]]:
        return {method: self.task.named(features) for method, features in self.sets.items()}

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "method": list(self.sets),
                "kept": [len(features) for features in self.sets.values()],
                "features": [", ".join(names) for names in self.chosen.values()],
                "training_score": self.training.score,
                "test_score": self.test.score,
                "models": self.models,
            }
        )

    def __repr__(self) -> str:
        return f"<Selection compared: {', '.join(f'{method} keeps {len(kept)}' for method, kept in self.sets.items())}>"


def compare_selection(
    task: Dataset | Task,
    *,
    keep: int = 3,
    by: Measure = "correlation",
    direction: Direction = "forward",
    folds: int = 5,
) -> Comparison:
    """Select in each way, then train the task's model on each choice. A number as target has no L1 SVM."""
    task = task_of(task)
    filtered = filter_features(task, by=by, keep=keep)
    searched = search_features(task, direction=direction, keep=keep, folds=folds)
    sets = {
        "all": np.arange(len(task.features)).tolist(),
        "filter": filtered.order[:keep].tolist(),
        "wrapper": searched.sets[-1],
    }
    models = [0, 0, searched.models]
    if task.sides:
        penalised = penalise_features(task, folds=folds)
        sets["embedded"] = penalised.kept.tolist()
        models.append(penalised.models)
    return Comparison(task, by, direction, sets, models, *task.trained(list(sets.values())))
