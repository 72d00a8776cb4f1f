"""`mlviz.learning_curve`: performance against the amount of experience."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlviz import progress
from mlviz.algorithms.tree import Problem, favourite
from mlviz.errors import InputError
from mlviz.runs.checks import check_whole
from mlviz.runs.perceptron.trail import Learner
from mlviz.runs.spam_filter.process import EPOCHS, SpamFilter
from mlviz.runs.tree.fitting import checked_grow

_SIZES = 8
_CELLS_FOR_REPEATS = 600_000


@dataclass(frozen=True, eq=False, repr=False)
class LearningCurve:
    source: SpamFilter
    sizes: np.ndarray
    right: dict[str, np.ndarray]  # for each model, the test messages it gets right, shaped (sizes, repeats)

    @property
    def repeats(self) -> int:
        return int(self.right["tree"].shape[1])

    def accuracy(self, model: str) -> np.ndarray:
        return self.right[model].mean(1) / len(self.source.test)

    def to_frame(self) -> pd.DataFrame:
        """A row for each number of training messages, with each model's mean accuracy on the test messages."""
        return pd.DataFrame({"messages": self.sizes} | {model: self.accuracy(model) for model in self.right})

    def __repr__(self) -> str:
        return f"<Learning curve: {len(self.sizes)} sizes up to {self.sizes[-1]:,} messages, {self.repeats} tries each>"


def learning_curve(run: SpamFilter, *, repeats: int | None = None) -> LearningCurve:
    """Train again on more and more of a filter's training messages, drawn at random, with the same test.

    Each size is tried `repeats` times: by default 5, or fewer for a large table.
    """
    if not isinstance(run, SpamFilter):
        raise InputError(
            f"A learning curve starts from mlviz.spam_filter(data). This is a {type(run).__name__}."
        )
    rows = run.perceptron.training
    repeats = int(np.clip(_CELLS_FOR_REPEATS // rows.X.size, 1, 5)) if repeats is None else repeats
    check_whole("The number of repeats", repeats, 1, 100)
    sizes = np.unique(np.geomspace(2, len(rows), _SIZES).round().astype(int))
    X, columns = run.unseen
    spam, rng = run.is_spam[run.test], np.random.default_rng(run.seed)
    right = {model: np.zeros((len(sizes), repeats), dtype=int) for model in ("perceptron", "tree")}
    for repeat in range(repeats):
        drawn = rng.permutation(len(rows))
        for place, size in enumerate(sizes):
            progress.report((repeat + size / len(rows)) / repeats)
            some = drawn[:size]
            right["perceptron"][place, repeat] = np.sum(_perceptron_says(run, some, X, rng) == spam)
            right["tree"][place, repeat] = np.sum(_tree_says(run, some, columns) == spam)
    return LearningCurve(run, sizes, right)


def _perceptron_says(
    run: SpamFilter, some: np.ndarray, X: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    model = run.perceptron
    learner = Learner(model.training.X, model.training.y, model.trail.start, model.rate, model.at_zero)
    for _ in range(EPOCHS):
        if not learner.sweep(rng.permutation(some) if run.shuffle else np.sort(some), 0):
            break
    return model.predicts_positive(learner.weights, X)


def _tree_says(run: SpamFilter, some: np.ndarray, columns: np.ndarray) -> np.ndarray:
    whole = run.tree.coding.problem
    problem = Problem(whole.columns[:, some], whole.categories, whole.y[some], whole.classes)
    grown = checked_grow(problem, run.tree.settings, watch=lambda _: None)
    return favourite(grown.outputs(columns)) == run.sides.places[0]
