"""Pruning: turning splits back into leaves, one verdict at a time."""

from collections.abc import Iterable, Iterator
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from mlviz.algorithms.tree.model import Tree, favourite


class Verdict(NamedTuple):
    node: int
    cut: bool
    as_leaf: float  # the cost of the node as a leaf
    as_subtree: float  # the cost of the leaves now below it
    leaves: int

    @property
    def alpha(self) -> float:
        """What each extra leaf saves."""
        return max(self.as_leaf - self.as_subtree, 0.0) / (self.leaves - 1)


def bottom_up(tree: Tree, as_leaf: np.ndarray, own: np.ndarray, slack: float = 0.0) -> Iterator[Verdict]:
    """Deepest first, cut each split that does no better than a leaf. `own` is a cost that no child bears."""
    cost, leaves = as_leaf.tolist(), [1] * len(as_leaf)
    for node in tree.splits()[::-1].tolist():
        children = tree.children(node)
        below, count = own[node] + sum(cost[c] for c in children), sum(leaves[c] for c in children)
        cut = bool(cost[node] <= below * (1 + 1e-12) + slack)
        yield Verdict(node, cut, cost[node], below, count)
        if not cut:
            cost[node], leaves[node] = below, count


def held_out_losses(tree: Tree, columns: np.ndarray, y: np.ndarray, classes: int) -> np.ndarray:
    """Mistakes or squared errors at each node: of all the rows that reach it, and of those that end there."""
    losses = np.zeros((2, len(tree.size)))
    answer = favourite(tree.value) if classes else tree.value[:, 0]
    for at, moved in tree.levels(columns):
        loss = at.weight * (answer[at.node] != y[at.rows] if classes else (answer[at.node] - y[at.rows]) ** 2)
        losses += [np.bincount(at.node, part, len(answer)) for part in (loss, loss * ~moved)]
    return losses


def reduced_error(tree: Tree, columns: np.ndarray, y: np.ndarray, classes: int) -> Iterator[Verdict]:
    """Cut a split unless it helps on rows that the tree has not seen."""
    reaching, ending = held_out_losses(tree, columns, y, classes)
    return bottom_up(tree, reaching, ending)


def expected_errors(n: np.ndarray, wrong: np.ndarray, confidence: float) -> np.ndarray:
    """C4.5's n × U(wrong, n), where U is the upper confidence limit of a leaf's error rate."""
    z, rows = NormalDist().inv_cdf(1 - confidence), np.maximum(n, 1e-9)
    errors = np.maximum(wrong, 1)
    f = np.minimum((errors + 0.5) / rows, 1)
    upper = (f + z**2 / (2 * rows) + z * np.sqrt(f * (1 - f) / rows + z**2 / (4 * rows**2))) / (
        1 + z**2 / rows
    )
    with_none = 1 - confidence ** (1 / rows)  # exact, where the normal curve is a poor guide
    return n * (with_none + np.minimum(wrong, 1) * (upper - with_none))


def error_based(tree: Tree, confidence: float) -> Iterator[Verdict]:
    """C4.5: expect more errors than the training rows show, above all in small leaves."""
    expected = expected_errors(tree.size, tree.size * (1 - tree.value.max(1)), confidence)
    return bottom_up(tree, expected, np.zeros(len(expected)), slack=0.1)


def summed_up(tree: Tree, at_leaves: np.ndarray, at_splits: np.ndarray | float = 0.0) -> np.ndarray:
    """For each node, the total over everything below it."""
    total = np.where(tree.feature < 0, at_leaves, at_splits).astype(float)
    for level in reversed(tree.generations()):
        np.add.at(total, tree.parent[level], total[level])
    return total


def ancestors(tree: Tree, node: int) -> list[int]:
    """From the parent up to the root."""
    found = []
    while (node := int(tree.parent[node])) >= 0:
        found.append(node)
    return found


def weakest_links(tree: Tree) -> Iterator[Verdict]:
    """Cost-complexity pruning, right back to the root: cut the split whose leaves save the least each."""
    as_leaf = tree.size * tree.impurity / tree.size[0]
    below, leaves = summed_up(tree, as_leaf), summed_up(tree, np.ones(len(as_leaf)))
    alpha = np.where(leaves > 1, (as_leaf - below) / np.maximum(leaves - 1, 1), np.inf)
    while leaves[0] > 1:
        node = int(alpha.argmin())
        yield Verdict(node, True, as_leaf[node], below[node], int(leaves[node]))
        above = ancestors(tree, node)
        below[above] += as_leaf[node] - below[node]
        leaves[[*above, node]] -= leaves[node] - 1
        alpha[above] = (as_leaf[above] - below[above]) / (leaves[above] - 1)
        gone = [node]
        for inner in gone:
            gone += [child for child in tree.children(inner) if alpha[child] < np.inf]
        alpha[gone] = np.inf


def cost_complexity(tree: Tree, alpha: float) -> Iterator[Verdict]:
    """Cut until every leaf left saves more than its price, alpha."""
    for verdict in weakest_links(tree):
        if verdict.alpha > alpha * (1 + 1e-9) + 1e-12 * tree.impurity[0]:
            yield verdict._replace(cut=False)
            return
        yield verdict


def best_on_held_out(
    tree: Tree, links: Iterable[Verdict], columns: np.ndarray, y: np.ndarray, classes: int
) -> list[Verdict]:
    """Of the weakest links, those up to the smallest tree that does best on the held-out rows."""
    reaching, ending = held_out_losses(tree, columns, y, classes)
    below, verdicts = summed_up(tree, reaching, ending), []
    losses = [below[0]]
    for verdict in links:
        verdicts.append(verdict)
        below[[*ancestors(tree, verdict.node), verdict.node]] += reaching[verdict.node] - below[verdict.node]
        losses.append(below[0])
    best = np.flatnonzero(np.array(losses) <= min(losses) + 1e-12 * max(losses))[-1]
    return verdicts[:best] + [verdict._replace(cut=False) for verdict in verdicts[best : best + 1]]
