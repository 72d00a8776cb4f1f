"""The gain of every two-way split at some nodes of a grown tree, not only of the best."""

from typing import Any, NamedTuple

import numpy as np

from mlviz.algorithms.impurity import settled
from mlviz.algorithms.tree import cuts, tallies
from mlviz.algorithms.tree.problem import Level, Problem


class Curves(NamedTuple):
    node: np.ndarray
    threshold: np.ndarray
    weighted: np.ndarray
    gain: np.ndarray


def _gains(
    left: np.ndarray, right: np.ndarray, nodes: tallies.Summary, node: Any, criterion: str
) -> tuple[Any, Any]:
    n_left, n_right = tallies.size(left, criterion), tallies.size(right, criterion)
    before, known = tallies.impurity(left + right, criterion), n_left + n_right
    weighted = (
        n_left * tallies.impurity(left, criterion) + n_right * tallies.impurity(right, criterion)
    ) / known
    unit = nodes.impurity[node] if criterion == "squared_error" else 1
    return weighted * unit, known / nodes.size[node] * settled(before - weighted, before) * unit


def by_threshold(problem: Problem, criterion: str, level: Level, feature: int, most: int) -> Curves:
    """Up to `most` evenly spread thresholds at each node."""
    nodes = tallies.summary(problem, level, criterion)
    every = cuts.every_cut(problem, level, tallies.of_rows(problem, level, nodes), np.array([[feature]]))
    taken = np.minimum(every.per_pair, most)
    node = np.repeat(np.arange(level.nodes), taken)
    turn = np.arange(len(node)) - (np.cumsum(taken) - taken)[node]
    spread = turn * (every.per_pair[node] - 1) // np.maximum(taken[node] - 1, 1)
    cut = (np.cumsum(every.per_pair) - every.per_pair)[node] + spread
    below, above = (
        problem.columns[feature, level.rows[every.order[every.place[cut] + side]]] for side in (0, 1)
    )
    scores = _gains(every.left[:, cut], every.right[:, cut], nodes, node, criterion)
    return Curves(node, cuts.midway(below, above), *scores)


def by_grouping(problem: Problem, criterion: str, level: Level, feature: int) -> tuple[np.ndarray, Any, Any]:
    """For a level of one node: the categories in the smaller group, the weighted impurity and the gain."""
    nodes = tallies.summary(problem, level, criterion)
    table = cuts.by_category(problem, level, tallies.of_rows(problem, level, nodes), feature)
    present = tallies.size(table, criterion)[0] > 0
    if present.sum() < 2:
        return np.zeros((0, len(present)), dtype=bool), np.zeros(0), np.zeros(0)
    every = cuts.every_grouping(table[..., present], criterion)
    groupings = np.arange(every.left.shape[2])
    left = cuts.smaller_side(every.members(groupings * 0, groupings), np.ones((1, present.sum()), dtype=bool))
    members = np.zeros((len(left), len(present)), dtype=bool)
    members[:, present] = left
    real = left.any(1)
    return members[real], *_gains(every.left[:, 0, real], every.right[:, 0, real], nodes, 0, criterion)
