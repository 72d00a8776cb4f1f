"""What a set of rows adds up to. A tally has its entries on the first axis, and tallies can be added.

For classes the entries are the classes' counts. For a number they are Σ1, Σr and Σr², where r is y less the
node's mean, in units of the node's standard deviation.
"""

from typing import NamedTuple

import numpy as np

from mlviz.algorithms.impurity import IMPURITIES
from mlviz.algorithms.tree.problem import Level, Problem

_TINY = 1e-300  # keeps an empty branch from dividing by zero


class Summary(NamedTuple):
    size: np.ndarray
    value: np.ndarray  # (nodes, classes) of shares, or (nodes, 1) of means
    impurity: np.ndarray
    pure: np.ndarray


def summary(problem: Problem, level: Level, criterion: str) -> Summary:
    y, size = problem.y[level.rows], level.total(level.weight)
    if problem.classes:
        cells = np.bincount(level.node * problem.classes + y, level.weight, level.nodes * problem.classes)
        counts = cells.reshape(level.nodes, -1)
        value = counts / np.maximum(size, _TINY)[:, None]
        return Summary(size, value, impurity(counts.T, criterion), (counts > 0).sum(1) <= 1)
    some = np.zeros(level.nodes)  # measuring from one of the node's own values keeps equal values exact
    some[level.node] = y
    mean = some + level.total(level.weight * (y - some[level.node])) / np.maximum(size, _TINY)
    variance = level.total(level.weight * (y - mean[level.node]) ** 2) / np.maximum(size, _TINY)
    return Summary(size, mean[:, None], variance, variance == 0)


def of_rows(problem: Problem, level: Level, nodes: Summary) -> np.ndarray:
    """A tally for each row, shaped (entries, rows)."""
    y = problem.y[level.rows]
    if problem.classes:
        weight = level.weight if problem.gappy.any() else level.weight.astype(np.int32)  # integers add faster
        return (y == np.arange(problem.classes)[:, None]) * weight
    r = (y - nodes.value[level.node, 0]) / np.sqrt(np.maximum(nodes.impurity, _TINY))[level.node]
    return np.stack([level.weight, level.weight * r, level.weight * r * r])


def size(tally: np.ndarray, criterion: str) -> np.ndarray:
    return tally[0] if criterion == "squared_error" else tally.sum(0)


def impurity(tally: np.ndarray, criterion: str) -> np.ndarray:
    if criterion == "squared_error":
        n = np.maximum(tally[0], _TINY)
        variance = tally[2] / n - (tally[1] / n) ** 2
        return np.where(variance > 1e-11 * np.maximum(tally[2] / n, 1), variance, 0.0)
    return IMPURITIES["entropy" if criterion == "gain_ratio" else criterion](np.moveaxis(tally, 0, -1))


def purity(tally: np.ndarray, n: np.ndarray, criterion: str) -> np.ndarray:
    """−n × impurity, less the terms that are the same for every cut of a node. This is the inner loop."""
    if criterion == "gini":
        return np.einsum("c...,c...->...", tally, tally) / np.maximum(n, _TINY)
    if criterion == "squared_error":
        return tally[1] ** 2 / np.maximum(n, _TINY)
    if criterion == "error":
        return tally.max(0)
    logs = np.log2(np.maximum(tally, _TINY))
    return np.einsum("c...,c...->...", tally, logs) - n * np.log2(np.maximum(n, _TINY))
