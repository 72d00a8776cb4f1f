"""A random forest: many trees, each grown on its own resample with its own draws of features, that vote."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mlviz.algorithms.tree import Tree, favourite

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


def lowest(tickets: np.ndarray, count: int) -> np.ndarray:
    """True at the `count` lowest tickets of each row: a draw without replacement."""
    return tickets <= np.partition(tickets, count - 1, axis=1)[:, count - 1, None]


@dataclass
class FeatureDraws:
    """Tells the grower which features each node may try. Each tree has its own generator."""

    generators: Sequence[np.random.Generator]
    features: int
    count: int
    once_a_tree: bool
    remembered: list[np.ndarray] = field(default_factory=list)  # the draws near the roots, level by level

    def __post_init__(self) -> None:
        self.of_tree = lowest(np.array([rng.random(self.features) for rng in self.generators]), self.count)

    def __call__(self, trees: np.ndarray) -> np.ndarray:
        """`trees` holds each node's tree, in order."""
        if self.once_a_tree:
            drawn = self.of_tree[trees]
        else:
            nodes = np.bincount(trees, minlength=len(self.generators))
            tickets = np.vstack(
                [rng.random((n, self.features)) for rng, n in zip(self.generators, nodes, strict=True)]
            )
            drawn = lowest(tickets, self.count)
        if len(self.remembered) < REMEMBERED_LEVELS:
            self.remembered.append(drawn)
        return drawn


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
