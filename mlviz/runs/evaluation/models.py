"""`mlviz.evaluate_model` and `mlviz.compare_models`: train on some rows, and judge on the others."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from mlviz.datasets import Dataset
from mlviz.datasets.dataset import counted
from mlviz.datasets.splitting import split_rows
from mlviz.datasets.targets import classes_of, sides_of
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_data, check_number, check_whole
from mlviz.runs.descent import logistic
from mlviz.runs.evaluation.labels import Evaluation, evaluate
from mlviz.runs.evaluation.scores import ScoresEvaluation, evaluate_scores
from mlviz.runs.forest import forest
from mlviz.runs.neural_network import network
from mlviz.runs.perceptron import perceptron
from mlviz.runs.svm import svm
from mlviz.runs.tree import tree

Rows = Literal["training", "test"]
PARTS: tuple[Rows, Rows] = ("training", "test")


@dataclass(frozen=True)
class Learner:
    title: str
    train: Callable[..., Any]
    scales: bool = True  # takes standardise=
    two_classes: bool = False  # so more classes need one model each, against the rest


LEARNERS = {
    "logistic": Learner("Logistic regression", logistic, two_classes=True),
    "perceptron": Learner("Perceptron", partial(perceptron, epochs=20, shuffle=True), two_classes=True),
    "tree": Learner("Decision tree", tree, scales=False),
    "shallow_tree": Learner("Tree of depth 3", partial(tree, max_depth=3), scales=False),
    "forest": Learner("Random forest", partial(forest, trees=30), scales=False),
    "svm": Learner("Linear SVM", svm, two_classes=True),
    "rbf_svm": Learner("SVM, RBF kernel", partial(svm, kernel="rbf"), two_classes=True),
    "network": Learner("Neural network", network),
}


@dataclass(frozen=True, eq=False, repr=False)
class ModelEvaluation:
    title: str
    runs: list[Any]  # the trained model, or one for each class against the rest
    data: Dataset  # the rows in use, with the classes' names as the target
    rows: dict[Rows, np.ndarray]  # positions in it
    labels: list[str]
    places: list[int]  # among the table's classes, for their colours
    beta: float
    notes: tuple[str, ...]

    @cached_property
    def actual(self) -> np.ndarray:
        return self.data.frame[self.data.target].to_numpy()

    @cached_property
    def predicted(self) -> np.ndarray:
        if len(self.runs) == 1:
            return np.asarray(self.runs[0].predict(self.data.frame), dtype=object)
        scores = pd.DataFrame(
            {run.data.positive: run.scores(self.data.frame)[run.data.positive] for run in self.runs}
        )
        return scores.idxmax(axis=1).to_numpy()

    @cached_property
    def training(self) -> Evaluation:
        return self._judged("training")

    @cached_property
    def test(self) -> Evaluation:
        return self._judged("test")

    def scored(self, rows: Rows = "test") -> ScoresEvaluation:
        """The model's scores for the positive class, at every threshold."""
        check_choice("rows", rows, PARTS)
        if len(self.labels) != 2:
            raise InputError(
                "A threshold parts two classes. Load the table with positive= one of its classes."
            )
        run, chosen = self.runs[0], self.rows[rows]
        scores = run.scores(self.data.frame.iloc[chosen])[self.labels[0]]
        judged = evaluate_scores(
            self.actual[chosen], scores, positive=self.labels[0], threshold=run.threshold, beta=self.beta
        )
        return replace(judged, labels=self.labels, places=(self.places[0], self.places[1]), notes=self.notes)

    def _judged(self, rows: Rows) -> Evaluation:
        chosen = self.rows[rows]
        judged = evaluate(self.actual[chosen], self.predicted[chosen], labels=self.labels, beta=self.beta)
        return replace(judged, notes=self.notes)

    def to_frame(self) -> pd.DataFrame:
        """The figures of each class and average, on the training rows and on the test rows."""
        return _stacked({rows: getattr(self, rows).to_frame() for rows in PARTS}, "rows")

    def __repr__(self) -> str:
        return f"<{self.title}: accuracy {self.training.accuracy:.3f} in training, {self.test.accuracy:.3f} in test>"


@dataclass(frozen=True, eq=False, repr=False)
class ModelComparison:
    models: tuple[ModelEvaluation, ModelEvaluation]

    @property
    def only_right(self) -> tuple[int, int]:
        """How many test rows only the first gets right, and how many only the second."""
        first, second = ((model.predicted == model.actual)[model.rows["test"]] for model in self.models)
        return int((first & ~second).sum()), int((second & ~first).sum())

    def to_frame(self) -> pd.DataFrame:
        named = zip("AB", self.models, strict=True)
        return _stacked({f"{letter}: {model.title}": model.to_frame() for letter, model in named}, "model")

    def __repr__(self) -> str:
        return f"<Comparison of {self.models[0]} and {self.models[1]}>"


def evaluate_model(
    data: Dataset,
    model: str | Callable[[Dataset], Any],
    *,
    test: float = 0.3,
    seed: int = 0,
    standardise: bool = False,
    positive_share: float | None = None,
    beta: float = 1.0,
) -> ModelEvaluation:
    """Hold out the share `test` of the rows, train a classifier on the others, and judge it on both parts.

    `model` is the name of a classifier of mlviz, or a function from a table to its run. If the table has a
    positive class, the others count as one. `positive_share` first drops positive rows to make it that rare.
    """
    check_data(data)
    check_number("The share of rows to hold out", test, 0, 1, above=True)
    check_whole("The seed", seed, 0, 2**32)
    check_number("β", beta, 0, 1000, above=True)
    if not callable(model):
        check_choice("The model", model, LEARNERS)
    learner = Learner("Your model", model, scales=False) if callable(model) else LEARNERS[model]
    data, labels, places = _with_named_classes(_without_gaps(data))
    if positive_share is not None:
        data = _made_rare(data, positive_share, seed)
    rows = dict(zip(PARTS, split_rows(len(data), test, seed), strict=True))
    training = data.take(rows["training"])
    present = training.frame[data.target].unique()
    if len(present) < 2:
        raise InputError(
            f"Every training row is “{present[0]}”, so there is nothing to tell apart. "
            "Use more rows of another class, hold fewer out, or change the split's seed."
        )
    options = {"standardise": standardise} if learner.scales else {}
    notes = [*data.notes, f"{counted(len(rows['test']), 'row')} of {len(data):,} held out for the test."]
    notes += ["Features are standardised."] * (learner.scales and standardise)
    if learner.two_classes and len(labels) > 2:
        runs = [learner.train(replace(training, positive=name), **options) for name in sorted(present)]
        notes.append(f"{learner.title}: one model for each class against the rest.")
    else:
        runs = [learner.train(training, **options)]
    return ModelEvaluation(learner.title, runs, data, rows, labels, places, beta, tuple(notes))


def compare_models(first: ModelEvaluation, second: ModelEvaluation) -> ModelComparison:
    """Two results of `evaluate_model` on the same table and split."""
    if not (isinstance(first, ModelEvaluation) and isinstance(second, ModelEvaluation)):
        raise InputError("Give two results of mlviz.evaluate_model.")
    if not (
        np.array_equal(first.actual, second.actual)
        and np.array_equal(first.rows["test"], second.rows["test"])
    ):
        raise InputError("A fair comparison needs the same rows, test share and seed for both models.")
    return ModelComparison((first, second))


def _without_gaps(data: Dataset) -> Dataset:
    """Before the split, so that every model meets the same rows."""
    whole = data.frame[[*data.features, data.target]].notna().all(axis=1).to_numpy()
    if whole.all():
        return data
    if not whole.any():
        raise InputError("Every row has a gap. Leave out the columns that are mostly gaps.")
    note = f"{counted(int((~whole).sum()), 'row')} left out for gaps."
    return replace(data.take(np.flatnonzero(whole)), notes=(*data.notes, note))


def _with_named_classes(data: Dataset) -> tuple[Dataset, list[str], list[int]]:
    classes = classes_of(data.frame[data.target])
    names, places, codes = classes.names, list(range(len(classes.names))), classes.codes
    if data.positive is not None or len(names) <= 2:
        sides = sides_of(data)
        names, places, codes = list(sides.names), list(sides.places), (sides.y < 0).astype(int)
    frame = data.frame[data.features].copy(deep=False)
    frame[data.target] = np.array(names, dtype=object)[codes]
    return replace(data, frame=frame, positive=names[0] if len(names) == 2 else None), names, places


def _made_rare(data: Dataset, share: float, seed: int) -> Dataset:
    check_number("The positive share", share, 0, 0.99, above=True)
    if data.positive is None:
        raise InputError("To make a class rare, load the table with positive= that class.")
    positives = np.flatnonzero(data.frame[data.target] == data.positive)
    wanted = max(1, round((len(data) - len(positives)) * share / (1 - share)))
    dropped = np.random.default_rng(seed).permutation(positives)[wanted:]
    note = f"{counted(len(dropped), 'positive row')} dropped at random, to make the class rare."
    return replace(data.take(np.setdiff1d(np.arange(len(data)), dropped)), notes=(*data.notes, note))


def _stacked(frames: dict[str, pd.DataFrame], column: str) -> pd.DataFrame:
    return pd.concat(frames, names=[column]).reset_index(level=0).reset_index(drop=True)
