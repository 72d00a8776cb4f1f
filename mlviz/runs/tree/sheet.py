"""The candidates of some nodes in full: every branch's rows and impurity, and the gain at every threshold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz import progress
from mlviz.algorithms.tree import curves, tallies
from mlviz.algorithms.tree.candidates import slots
from mlviz.algorithms.tree.problem import Level
from mlviz.runs.tree import wording
from mlviz.runs.tree.run import TreeRun
from mlviz.runs.tree.story import Story

MOST_CURVE_ROWS = 1_200_000  # sorted again for the curves, over all the candidates


@dataclass(frozen=True, eq=False)
class Sheet:
    """An entry for each candidate, node by node, best first. Branches are padded with empty ones."""

    run: TreeRun
    node: np.ndarray
    feature: np.ndarray
    rank: np.ndarray
    labels: list[list[str]]  # of the branches; none if the feature cannot split the node
    counts: np.ndarray  # (candidates, branches, classes), or with a single mean in place of the classes
    sizes: np.ndarray  # (candidates, branches)
    impurities: np.ndarray

    def __getitem__(self, name: str) -> Any:
        """A column of the table of gains, such as "gain" or "best"."""
        found = self.run.grown.candidates
        if not found:
            return np.zeros(0, dtype=bool if name in ("usable", "eligible", "best") else float)
        return getattr(found, name)[self.run.grown.table[self.node], self.feature]

    @property
    def chosen(self) -> np.ndarray:
        return self.feature == self.run.grown.feature[self.node]

    def first_of(self, nodes: np.ndarray) -> np.ndarray:
        """Each node's leading candidate, or −1."""
        return np.where(np.isin(nodes, self.node), np.searchsorted(self.node, nodes), -1)


def sheet_of(run: TreeRun, nodes: np.ndarray, most: int) -> Sheet:
    """At most `most` candidates for each of the nodes, which come in rising order."""
    tree, problem, criterion = run.grown, run.coding.problem, run.settings.criterion
    found, nodes = tree.candidates, nodes[tree.table[nodes] >= 0]
    if not found:
        return Sheet(run, nodes, nodes, nodes, [], np.zeros((0, 2, 1)), np.zeros((0, 2)), np.zeros((0, 2)))
    table = tree.table[nodes]
    score = (found.ratio if criterion == "gain_ratio" else found.gain - found.fee)[table]
    chosen = np.arange(len(problem.columns)) == tree.feature[nodes, None]
    keys = (
        -score * ~found.best[table],
        ~found.usable[table],
        ~found.eligible[table],
        ~found.best[table],
        ~chosen,
    )
    order = np.lexsort(keys)[:, :most]
    node, feature = np.repeat(nodes, order.shape[1]), order.ravel()
    table, first = tree.table[node], slots(problem, run.settings)
    turn = np.arange(np.diff(first)[feature].max(initial=2))
    real = turn < np.diff(first)[feature, None]
    tally = np.moveaxis(found.branches[table[:, None], (first[feature, None] + turn) * real], 2, 0) * real
    sizes, impurities = tallies.size(tally, criterion), tallies.impurity(tally, criterion)
    if not problem.classes:
        variance = tree.impurity[node, None]
        impurities *= variance
        tally = (tree.value[node] + np.sqrt(variance) * tally[1] / np.maximum(sizes, 1e-300))[None]
    labels = [
        wording.branch_texts(tree, run.coding, *at) if np.count_nonzero(filled) > 1 else []
        for *at, filled in zip(table.tolist(), feature.tolist(), sizes, strict=True)
    ]
    rank = np.tile(np.arange(order.shape[1]), len(nodes))
    return Sheet(run, node, feature, rank, labels, np.moveaxis(tally, 0, 2), sizes, impurities)


def gain_curves(story: Story, sheet: Sheet, most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Candidate, threshold and gain, in that order of sorting: `most` thresholds each, and the one it chose.

    On a large table only each node's leading candidates get a curve.
    """
    run, nodes = sheet.run, np.unique(sheet.node)
    visits = story.training_visits
    level = Level(*visits, len(story.tree.size)).only(np.isin(np.arange(len(story.tree.size)), nodes))
    ranks = max(1, MOST_CURVE_ROWS // max(len(level.rows), 1))
    wanted = np.flatnonzero(~np.isnan(sheet["threshold"]) & (sheet.rank < ranks))
    parts = [(wanted, sheet["threshold"][wanted], sheet["gain"][wanted])]
    for feature in np.unique(sheet.feature[wanted]):
        progress.report(feature / len(run.coding.names))
        candidates = wanted[sheet.feature[wanted] == feature]
        part = level.only(np.isin(nodes, sheet.node[candidates]))
        found = curves.by_threshold(run.coding.problem, run.settings.criterion, part, feature, most)
        parts.append((candidates[found.node], found.threshold, found.gain))
    candidate, threshold, gain = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((threshold, candidate))
    candidate, threshold, gain = candidate[order], threshold[order], gain[order]
    fresh = (np.diff(candidate, prepend=-1) != 0) | (np.diff(threshold, prepend=0) != 0)
    return candidate[fresh], threshold[fresh], gain[fresh]
