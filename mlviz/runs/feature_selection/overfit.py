"""`mlviz.add_features`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlviz.datasets import Dataset
from mlviz.runs.feature_selection.task import Marks, Task, sizes_up_to, task_of


@dataclass(frozen=True, eq=False, repr=False)
class GrowthRun:
    """A model for each size, on that many features from the start of `order`."""

    task: Task
    order: np.ndarray
    sizes: np.ndarray
    training: Marks
    test: Marks

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "features": self.sizes,
                "added": self.task.named(self.order[self.sizes - 1]),
                "training_score": self.training.score,
                "test_score": self.test.score,
            }
        )

    def __repr__(self) -> str:
        return f"<Features added one by one: training score {self.training.score[-1]:g} with all {len(self.order)}>"


def add_features(task: Dataset | Task) -> GrowthRun:
    """Train on more and more features: those known to be useful first, then the rest in the table's order."""
    task = task_of(task)
    order = np.argsort([name not in task.useful for name in task.features], kind="stable")
    sizes = sizes_up_to(len(order))
    return GrowthRun(task, order, sizes, *task.trained([order[:size] for size in sizes]))
