"""A random forest: many trees, each grown on its own resample with its own draws of features, that vote."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mlviz.algorithms.tree import Problem, Tree, favourite
from mlviz.algorithms.tree.problem import Level

REMEMBERED_LEVELS = 4


def bootstrap(rng: np.random.Generator, n: int) -> np.ndarray:
    """How often each of n rows comes up in n draws with replacement. A row that never does is out of bag."""
    return np.bincount(rng.integers(n, size=n), minlength=n)


def out_of_bag_chance(n: int) -> float:
    """That one row is missed by all n draws. It tends to 1/e."""
    return (1 - 1 / n) ** n


def usual_features(d: int, classes: int) -> int:
    """How many of d features a split may try: √d for classes, d/3 for a number."""
    return max(1, int(d**0.5) if classes else d // 3)


def varies(problem: Problem, level: Level, features: np.ndarray) -> np.ndarray:
    """Whether each of these features, shaped (nodes, any number), has two different values at its node."""
    values = level.read(problem.columns, features.T)
    starts = np.searchsorted(level.node, np.arange(level.nodes))
    return (np.fmin.reduceat(values, starts, axis=1) < np.fmax.reduceat(values, starts, axis=1)).T


class FeatureDraws:
    """Tells the grower which features each node may try: every feature gets a random ticket, and the lowest win."""

    def __init__(
        self, problem: Problem, generators: Sequence[np.random.Generator], count: int, once: bool
    ) -> None:
        self.problem, self.generators, self.count = problem, generators, count
        self.of_tree = self._lowest(self._tickets(np.arange(len(generators)))) if once else None
        self.near_roots = np.zeros((0, len(problem.columns)), dtype=bool)  # the first levels' draws, to show
        self.levels = 0

    def __call__(self, trees: np.ndarray, level: Level) -> np.ndarray:
        """`trees` holds each node's tree, in order."""
        features = self._afresh(trees, level) if self.of_tree is None else self.of_tree[trees]
        drawn = np.zeros((level.nodes, len(self.problem.columns)), dtype=bool)
        np.put_along_axis(drawn, features, True, axis=1)
        self.levels += 1
        if self.levels <= REMEMBERED_LEVELS:
            self.near_roots = np.vstack([self.near_roots, drawn])
        return drawn

    def _afresh(self, trees: np.ndarray, level: Level) -> np.ndarray:
        tickets = self._tickets(trees)
        drawn = self._lowest(tickets)
        stuck = ~varies(self.problem, level, drawn[:, :1])[:, 0]  # the first feature settles most nodes
        if stuck.any():
            stuck[stuck] = ~varies(self.problem, level.only(stuck), drawn[stuck]).any(1)
        if stuck.any():  # a draw that cannot split the node is made again, from the features that can
            every = np.indices(tickets[stuck].shape)[1]
            tickets[stuck] += ~varies(self.problem, level.only(stuck), every)
            drawn[stuck] = self._lowest(tickets[stuck])
        return drawn

    def _tickets(self, trees: np.ndarray) -> np.ndarray:
        pairs = zip(self.generators, np.bincount(trees), strict=False)
        return np.vstack([rng.random((nodes, len(self.problem.columns))) for rng, nodes in pairs])

    def _lowest(self, tickets: np.ndarray) -> np.ndarray:
        return tickets.argsort(1)[:, : self.count]


class Member(NamedTuple):
    """One tree, of several that were grown together."""

    batch: Tree
    root: int
    drawn: np.ndarray  # drawn[batch.table[node]] are the features that a node near the root could try

    def ballots(self, columns: np.ndarray, classes: int) -> np.ndarray:
        """The tree's answer for each row: a class, or a number."""
        outputs = self.batch.outputs(columns, self.root)
        return favourite(outputs).astype(np.int8) if classes else outputs[:, 0]

    def nodes(self) -> np.ndarray:
        return np.flatnonzero(self.batch.root == self.root)


class Poll(NamedTuple):
    totals: np.ndarray  # (rows, classes) of votes, or (rows, 1) of the sums of the trees' numbers
    voters: np.ndarray

    def average(self) -> np.ndarray:
        return self.totals / np.maximum(self.voters, 1)[:, None]

    def answers(self, classes: int) -> np.ndarray:
        """The class with most votes (of tied classes, the first), or the mean."""
        return self.totals.argmax(1) if classes else self.average()[:, 0]


def polls(ballots: Iterable[np.ndarray], classes: int, may_vote: np.ndarray | None = None) -> Iterator[Poll]:
    """The count after each tree. `may_vote`, shaped (trees, rows), can keep a tree from rows that it has seen."""
    totals, voters = np.zeros((1, 1)), np.zeros(1, dtype=int)
    for tree, ballot in enumerate(ballots):
        votes = np.ones(len(ballot), dtype=bool) if may_vote is None else may_vote[tree]
        cast = ballot[:, None] == np.arange(classes) if classes else ballot[:, None]
        totals, voters = totals + cast * votes[:, None], voters + votes
        yield Poll(totals, voters)


def losses(answers: np.ndarray, y: np.ndarray, classes: int) -> np.ndarray:
    """For each row, whether its class is wrong, or its squared error."""
    return answers != y if classes else (answers - y) ** 2


def mean_loss(total: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The share wrong, or the mean squared error. With no row to judge it is undefined."""
    return total / np.where(rows > 0, rows, np.nan)
