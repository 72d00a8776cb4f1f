"""A tree as parallel arrays, and the one routine that sends rows down it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlviz.algorithms.tree.candidates import Candidates

UNSEEN, GAP = -1, -2  # in place of a branch


class Stop(IntEnum):
    """Why a node is a leaf."""

    NOT = 0
    PURE = 1
    EMPTY = 2
    DEPTH = 3
    FEW = 4  # no split leaves enough rows in two branches
    ALIKE = 5  # no feature tells the rows apart
    GAIN = 6
    GUARDS = 7
    PRUNED = 8
    SLIVERS = 9  # only parts of rows with gaps disagree


class Visits(NamedTuple):
    rows: np.ndarray
    node: np.ndarray
    weight: np.ndarray


@dataclass(frozen=True, eq=False)
class Questions:
    """What each node asks. A node's children are numbered from first_child, one for each branch."""

    feature: np.ndarray  # −1 at a leaf
    threshold: np.ndarray  # x ≤ t takes branch 0; NaN for categories
    first_route: np.ndarray  # category c takes the branch routes[first_route + c]
    routes: np.ndarray
    first_child: np.ndarray
    branches: np.ndarray
    share: np.ndarray  # for each child, the part of a row with a gap that it gets

    def branch(self, node: np.ndarray, x: np.ndarray) -> np.ndarray:
        threshold = self.threshold.take(node)
        branch = (x > threshold).astype(np.intp)
        gaps = np.isnan(x)
        if len(self.routes):
            named = np.flatnonzero(np.isnan(threshold) & ~gaps)
            codes = x[named].astype(np.intp)
            branch[named] = np.where(codes < 0, UNSEEN, self.routes[self.first_route[node[named]] + codes])
        branch[gaps] = GAP
        return branch

    def descend(self, at: Visits, columns: np.ndarray) -> tuple[Visits, np.ndarray]:
        """One level down, and which of `at` moved: not those at a leaf, or with a category that has no branch.

        A row with a gap goes down every branch, in proportion to the training rows that went each way.
        """
        moved = self.feature.take(at.node) >= 0
        asked = np.flatnonzero(moved)
        rows, node, weight = (array.take(asked) for array in at)
        branch = self.branch(node, columns.take(self.feature.take(node) * columns.shape[1] + rows))
        child = self.first_child.take(node) + branch
        if branch.min(initial=0) >= 0:
            return Visits(rows, child, weight), moved
        moved[asked[branch == UNSEEN]] = False
        copies = np.where(branch == GAP, self.branches[node], branch >= 0)
        source = np.repeat(np.arange(len(node)), copies)
        turn = np.arange(len(source)) - (np.cumsum(copies) - copies)[source]
        shared = branch[source] == GAP
        child = np.where(shared, self.first_child[node[source]] + turn, child[source])
        weight = weight[source] * np.where(shared, self.share[child], 1)
        return Visits(rows[source][weight > 0], child[weight > 0], weight[weight > 0]), moved


@dataclass(frozen=True, eq=False)
class Tree(Questions):
    """One tree or several. Nodes are numbered level by level, so the roots come first."""

    root: np.ndarray  # the tree that each node belongs to
    parent: np.ndarray  # −1 at a root
    depth: np.ndarray
    size: np.ndarray  # the weight of the training rows here
    value: np.ndarray  # (nodes, classes) of shares, or (nodes, 1) of means; an empty node has its parent's
    impurity: np.ndarray
    gain: np.ndarray
    stop: np.ndarray
    table: np.ndarray  # the node's place in `candidates`; −1 if it had no split to look for
    candidates: Candidates | None

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.branches[node])

    def levels(self, columns: np.ndarray, root: int = 0) -> Iterator[tuple[Visits, np.ndarray]]:
        """Where the rows are at each depth, and which of them go on. `columns` is (features, rows)."""
        count = columns.shape[1]
        at = Visits(np.arange(count), np.full(count, root), np.ones(count))
        columns = np.ascontiguousarray(columns)
        while len(at.rows):
            below, moved = self.descend(at, columns)
            yield at, moved
            at = below

    def outputs(self, columns: np.ndarray, root: int = 0) -> np.ndarray:
        """One tree's class shares shaped (rows, classes), or its numbers shaped (rows, 1)."""
        ends = [[array[~moved] for array in at] for at, moved in self.levels(columns, root)]
        if not ends:
            return self.value[:0]
        rows, node, weight = map(np.concatenate, zip(*ends, strict=True))
        return np.column_stack(
            [np.bincount(rows, weight * part[node], columns.shape[1]) for part in self.value.T]
        )

    def cut(self, nodes: np.ndarray) -> "Tree":
        """With these nodes made leaves. What was below them keeps its number, out of reach."""
        gone = np.isin(np.arange(len(self.feature)), nodes)
        return replace(
            self,
            feature=np.where(gone, -1, self.feature),
            branches=np.where(gone, 0, self.branches),
            stop=np.where(gone, Stop.PRUNED, self.stop),
        )

    def generations(self) -> list[np.ndarray]:
        """The nodes at each depth below the roots."""
        return np.split(np.arange(len(self.depth)), np.flatnonzero(np.diff(self.depth)) + 1)[1:]

    def boxes(self, whole: ArrayLike) -> np.ndarray:
        """The part of the box `whole` that each node holds, shaped (nodes, numeric features, low or high)."""
        boxes = np.tile(np.asarray(whole, dtype=float), (len(self.depth), 1, 1))
        for level in self.generations():
            parent = self.parent[level]
            boxes[level] = boxes[parent]
            boxes[level, self.feature[parent], 1 - (level - self.first_child[parent])] = self.threshold[
                parent
            ]
        return boxes

    def reachable(self) -> np.ndarray:
        reached = self.parent < 0
        for level in self.generations():
            reached[level] = reached[self.parent[level]] & (self.feature[self.parent[level]] >= 0)
        return reached

    def splits(self) -> np.ndarray:
        return np.flatnonzero(self.reachable() & (self.feature >= 0))

    def leaves(self) -> np.ndarray:
        return np.flatnonzero(self.reachable() & (self.feature < 0))

    def importance(self, features: int) -> np.ndarray:
        """Each feature's share of all the gain, with a split's gain weighted by its rows."""
        splits = self.splits()
        total = np.bincount(self.feature[splits], self.size[splits] * self.gain[splits], features)
        return total / (total.sum() or 1)


def favourite(shares: np.ndarray) -> np.ndarray:
    """The majority class; of tied classes, the first."""
    return np.argmax(shares.round(9), axis=-1)
