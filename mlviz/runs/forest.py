"""`mlviz.forest`."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from mlviz import progress
from mlviz.algorithms import forest as algorithm
from mlviz.algorithms.forest import FeatureDraws, Member, Poll
from mlviz.algorithms.tree import Problem, Rules, Tree
from mlviz.datasets import Dataset
from mlviz.datasets.dataset import counted
from mlviz.datasets.splitting import split_rows
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_data, check_number, check_whole
from mlviz.runs.tree.coding import Coding, coding_of
from mlviz.runs.tree.fitting import checked_grow, rules_of

__all__ = ["forest"]

MOST_TREES = 1_000
MOST_WORK = 100_000_000  # trees × rows × the work for a row
_CELLS_AT_ONCE = 200_000  # rows × classes, over the trees that are grown together
Redraw = Literal["split", "tree"]


@dataclass(frozen=True, eq=False, repr=False)
class ForestRun:
    """Arrays over rows follow `coding.rows`. A test row is in no tree's sample."""

    data: Dataset
    coding: Coding
    rules: Rules
    members: list[Member]
    samples: np.ndarray  # (trees, rows): how often each tree drew each row
    is_test: np.ndarray
    max_features: int
    redraw: Redraw
    bootstrap: bool
    threshold: float = 0.5  # the share of the votes at which the prediction changes

    @property
    def classes(self) -> int:
        """0 if the target is a number."""
        return self.coding.problem.classes

    @property
    def batches(self) -> list[Tree]:
        return [member.batch for member in self.members if member.root == 0]

    def ballots_for(self, columns: np.ndarray) -> Iterator[np.ndarray]:
        for done, member in enumerate(self.members):
            progress.report(done / len(self.members))
            yield member.ballots(columns, self.classes)

    @cached_property
    def ballots(self) -> np.ndarray:
        """Each tree's answer for each row of the table."""
        return np.array(list(self.ballots_for(self.coding.problem.columns)))

    def unseen_polls(self) -> Iterator[Poll]:
        """After each tree, each row's vote among the trees that never drew it."""
        return algorithm.polls(self.ballots, self.classes, self.samples == 0)

    @cached_property
    def deep_tree(self) -> Member:
        """For comparison: one tree on all the training rows and features, with no limit on its growth."""
        problem, rules = self.coding.problem, Rules(self.rules.criterion, binary=True)
        grown = checked_grow(problem, rules, samples=~self.is_test[None], tables=False)
        return Member(grown, 0, np.ones((2**algorithm.REMEMBERED_LEVELS, len(problem.columns)), dtype=bool))

    @cached_property
    def deep_losses(self) -> np.ndarray:
        problem = self.coding.problem
        return algorithm.losses(
            self.deep_tree.ballots(problem.columns, self.classes), problem.y, self.classes
        )

    @cached_property
    def losses(self) -> dict[str, np.ndarray]:
        """For "training", "oob" and "test", shaped (trees, 2): the total loss after each tree, and the rows judged."""
        y, training = self.coding.problem.y, ~self.is_test
        found = []
        for every, unseen in zip(
            algorithm.polls(self.ballots, self.classes), self.unseen_polls(), strict=True
        ):
            seen, fair = (
                algorithm.losses(poll.answers(self.classes), y, self.classes) for poll in (every, unseen)
            )
            groups = (seen, training), (fair, training & (unseen.voters > 0)), (fair, self.is_test)
            found.append([(loss[rows].sum(), rows.sum()) for loss, rows in groups])
        return dict(
            zip(("training", "oob", "test"), np.array(found, dtype=float).swapaxes(0, 1), strict=True)
        )

    def errors(self, rows: str) -> np.ndarray:
        """After each tree: the share wrong, or the mean squared error. NaN with no row to judge."""
        return algorithm.mean_loss(*self.losses[rows].T)

    @property
    def oob_error(self) -> float:
        return float(self.errors("oob")[-1])

    @property
    def test_error(self) -> float:
        return float(self.errors("test")[-1])

    @property
    def deep_tree_error(self) -> float:
        """On the test rows."""
        return float(algorithm.mean_loss(self.deep_losses[self.is_test].sum(), self.is_test.sum()))

    @property
    def importance(self) -> pd.Series:
        """Each feature's share of all the trees' gain, with a split's gain weighted by its rows."""
        names = self.coding.names
        total = sum(batch.importance(len(names)) * (batch.size @ batch.gain) for batch in self.batches)
        return pd.Series(total / (np.sum(total) or 1), names, name="importance")

    def _poll(self, frame: pd.DataFrame) -> Poll:
        return deque(algorithm.polls(self.ballots_for(self.coding.columns(frame)), self.classes), 1)[0]

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        return self.coding.answers(self._poll(frame).average())

    def scores(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A column for each class: its share of the votes."""
        if not self.coding.classes:
            raise InputError("This forest predicts a number, so it has no classes to score. Use predict.")
        return pd.DataFrame(self._poll(frame).average(), columns=self.coding.classes.names)

    def votes(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A column for each tree, numbered from 1: its own answer for each row."""
        ballots = np.column_stack(list(self.ballots_for(self.coding.columns(frame))))
        answers = self.coding.classes.values[ballots] if self.coding.classes else ballots
        return pd.DataFrame(answers, columns=pd.RangeIndex(1, len(self.members) + 1, name="tree"))

    def to_frame(self) -> pd.DataFrame:
        """A row for each tree: its sample, its size, and the errors of the forest so far."""
        training = self.samples[:, ~self.is_test]
        return pd.DataFrame(
            {
                "tree": np.arange(1, len(training) + 1),
                "draws": training.sum(1, dtype=int),
                "distinct": (training > 0).sum(1),
                "out_of_bag": (training == 0).sum(1),
                "leaves": np.concatenate(
                    [np.bincount(batch.root[batch.feature < 0]) for batch in self.batches]
                ),
                **{f"{rows}_error": self.errors(rows) for rows in self.losses},
            }
        )

    def __repr__(self) -> str:
        drawn = f"{self.max_features} of {counted(len(self.coding.names), 'feature')} a {self.redraw}"
        return f"<Random forest: {counted(len(self.members), 'tree')}, {drawn}>"


def forest(
    data: Dataset,
    *,
    trees: int = 100,
    max_features: int | None = None,
    redraw: Redraw = "split",
    bootstrap: bool = True,
    criterion: str | None = None,
    max_depth: int | None = None,
    min_leaf: int = 1,
    test: float = 0.0,
    seed: int = 0,
) -> ForestRun:
    """Grow CART trees that vote, or for a number are averaged. `test` is the share of the rows to hold out.

    Each "split", or each "tree", draws `max_features` of the d features: by default √d, or d/3 for a number.
    """
    check_data(data)
    check_whole("The number of trees", trees, 1, MOST_TREES)
    check_choice("redraw", redraw, ("split", "tree"))
    check_number("The share of rows to hold out", test, 0, 1)
    check_whole("The seed", seed, 0, 2**63)
    rules = rules_of(data, "cart", criterion, max_depth, min_leaf, 0.0)
    coding = coding_of(data, regression=rules.criterion == "squared_error")
    _check_work(coding.problem, trees)
    d, n = coding.problem.columns.shape
    max_features = (
        algorithm.usual_features(d, coding.problem.classes) if max_features is None else max_features
    )
    check_whole("The number of features to draw", max_features, 1, d)
    is_test = np.zeros(n, dtype=bool)
    if test:
        is_test[split_rows(n, test, seed)[1]] = True
    # A generator for each tree, so that a larger forest starts with the trees of a smaller one.
    generators = np.random.default_rng(seed).spawn(trees)
    samples, training = np.zeros((trees, n), dtype=np.uint8), np.flatnonzero(~is_test)
    for sample, rng in zip(samples, generators, strict=True):
        sample[training] = algorithm.bootstrap(rng, len(training)) if bootstrap else 1
    members = []
    for batch in _batches(coding.problem, trees):
        draws = FeatureDraws(coding.problem, generators[batch], max_features, once=redraw == "tree")
        members += _grown(coding.problem, rules, samples[batch], draws, batch.start, trees)
    return ForestRun(data, coding, rules, members, samples, is_test, max_features, redraw, bootstrap)


def _check_work(problem: Problem, trees: int) -> None:
    (features, rows), classes = problem.columns.shape, max(problem.classes, 3)
    # Fitted to timings: cuts cost more with many classes, and groups of categories much more.
    for_a_row = (features + 10) * max(classes / 4, 1) + problem.categories.sum() * classes**2 / 50
    most = max(1, int(MOST_WORK / (rows * for_a_row)))
    if trees > most:
        raise InputError(
            f"On this table of {rows:,} × {features:,} the limit is {counted(most, 'tree')}; more would take too "
            "long. Grow fewer trees, or use fewer rows, features or categories."
        )


def _batches(problem: Problem, trees: int) -> list[slice]:
    width = max(problem.classes, 3) * (1 + problem.categories.max() // 10)
    together = max(1, _CELLS_AT_ONCE // (len(problem.y) * width))
    return [slice(first, first + together) for first in range(0, trees, together)]


def _grown(
    problem: Problem, rules: Rules, samples: np.ndarray, draws: FeatureDraws, done: int, trees: int
) -> list[Member]:
    def watch(share: float) -> None:
        progress.report((done + share * len(samples)) / trees)

    batch = checked_grow(problem, rules, samples=samples, allowed=draws, tables=False, watch=watch)
    return [Member(batch, root, draws.near_roots) for root in range(len(samples))]
