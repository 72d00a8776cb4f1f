"""A tree's growth and pruning as numbered steps, and how well it does after each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlviz import progress
from mlviz.algorithms.counting import confusion
from mlviz.algorithms.tree import Tree, favourite
from mlviz.algorithms.tree.model import Visits
from mlviz.algorithms.tree.pruning import Verdict, summed_up
from mlviz.runs.tree.run import TreeRun

NEVER = 30_000
MOST_SPLITS, MOST_NODES = 120, 360  # told one by one; any others happen together


@dataclass(frozen=True, eq=False)
class Story:
    run: TreeRun
    tree: Tree
    kinds: list[str]  # of each step: "start", "split", "rest", "cut", "kept" or "end"
    nodes: np.ndarray  # the node that each step is about
    verdicts: dict[int, Verdict]  # by step
    told: np.ndarray  # the splits that have a step of their own
    split_at: np.ndarray  # for each node, the step at which it splits
    cut_at: np.ndarray

    @cached_property
    def born(self) -> np.ndarray:
        return np.append(0, self.split_at[self.tree.parent[1:]])

    @cached_property
    def gone(self) -> np.ndarray:
        """The step at which a cut above takes each node away."""
        gone, tree = np.full(len(self.cut_at), NEVER), self.tree
        for level in tree.generations():
            gone[level] = np.minimum(gone[tree.parent[level]], self.cut_at[tree.parent[level]])
        return gone

    @cached_property
    def drawn(self) -> np.ndarray:
        return np.append(0, np.flatnonzero(np.isin(self.tree.parent, self.told)))

    @cached_property
    def leaves_below(self) -> np.ndarray:
        return summed_up(self.tree, np.ones(len(self.split_at))).astype(int)

    def at_once(self) -> "Story":
        """With the whole tree there from the first step."""
        return replace(self, split_at=np.where(self.split_at < NEVER, 0, NEVER))

    def leaves(self) -> np.ndarray:
        """After each step."""
        extra = np.where(self.split_at < NEVER, self.tree.branches - 1, 0)
        changes = np.bincount(self.split_at, extra, NEVER + 1)
        changes -= np.bincount(np.minimum(self.cut_at, self.gone), extra, NEVER + 1)
        return 1 + np.cumsum(changes[: len(self.kinds)]).astype(int)

    def visits(self, columns: np.ndarray) -> Visits:
        """Every node that each row passes, sorted by node."""
        levels: list[Visits] = []
        for at, _ in self.tree.levels(columns):
            progress.report(len(levels) / (self.tree.depth[-1] + 1))
            levels.append(at)
        rows, node, weight = map(np.concatenate, zip(*levels, strict=True))
        order = node.astype(np.min_scalar_type(len(self.split_at))).argsort(kind="stable")
        return Visits(rows.take(order), node.take(order), weight.take(order))

    @cached_property
    def training_visits(self) -> Visits:
        return self.visits(self.run.coding.problem.columns)

    def rows_at(self, node: int) -> Visits:
        span = slice(*np.searchsorted(self.training_visits.node, [node, node + 1]))
        return Visits(*(array[span] for array in self.training_visits))

    def results(self, held_out: bool = False) -> np.ndarray:
        """After each step, the confusion matrix, or for a number the mean squared error.

        A row's output is the root's value plus what each node on its way adds to its parent's, so a step
        need only touch the rows that pass the nodes it adds or takes away.
        """
        problem, tree, other = self.run.coding.problem, self.tree, self.run.held_out
        y, visits = (
            (other.y, self.visits(other.columns)) if held_out and other else (problem.y, self.training_visits)
        )
        outputs = np.repeat(tree.value[0][:, None], len(y), 1)
        added = (tree.value - tree.value[tree.parent]).T
        starts = np.searchsorted(visits.node, np.arange(len(tree.size) + 1))

        def result(rows: np.ndarray) -> np.ndarray:
            if problem.classes:
                return confusion(y[rows], favourite(outputs.take(rows, axis=1).T), problem.classes)
            return np.sum((y[rows] - outputs[0, rows]) ** 2) / len(y)

        totals = [result(np.arange(len(y)))]
        for step in range(1, len(self.kinds)):
            progress.report(step / len(self.kinds))
            sign = (self.born == step).astype(int) - (self.gone == step)
            spans = [np.arange(starts[node], starts[node + 1]) for node in np.flatnonzero(sign)]
            moving = np.concatenate([np.zeros(0, dtype=int), *spans])
            rows, node, weight = (array.take(moving) for array in visits)
            touched = np.flatnonzero(np.bincount(rows).astype(bool))
            before = result(touched) if len(touched) else 0
            for output, change in zip(outputs, added, strict=True):
                np.add.at(output, rows, weight * (sign * change).take(node))
            totals.append(totals[-1] - before + (result(touched) if len(touched) else 0))
        return np.array(totals) if problem.classes else np.where(totals > 1e-12 * totals[0], totals, 0.0)


def whole_story(run: TreeRun) -> Story:
    """Growth, then pruning."""
    return _story(run, run.grown, run.verdicts, ())


def final_story(run: TreeRun, including: Sequence[int] = ()) -> Story:
    """Only the splits that pruning left. Those in `including` are told however large the tree is."""
    return _story(run, run.tree, [], including)


def _story(run: TreeRun, tree: Tree, verdicts: Sequence[Verdict], including: Sequence[int]) -> Story:
    splits = tree.splits()
    fitting = max(1, min(MOST_SPLITS, int(np.searchsorted(np.cumsum(tree.branches[splits]), MOST_NODES))))
    told = np.union1d(splits[:fitting], np.intersect1d(splits, including)).astype(int)
    steps = [("start", 0), *(("split", node) for node in told)] + [("rest", 0)] * (len(told) < len(splits))
    split_at, cut_at = np.full((2, len(tree.size)), NEVER)
    split_at[splits] = len(steps) - 1
    split_at[told] = np.arange(len(told)) + 1
    played = {}
    for verdict in verdicts:
        if verdict.cut:
            cut_at[verdict.node] = len(steps)  # a cut out of sight happens with the next step
        if split_at[verdict.node] <= len(told):
            played[len(steps)] = verdict
            steps.append(("cut" if verdict.cut else "kept", verdict.node))
    kinds, nodes = zip(*steps, ("end", 0), strict=True)
    return Story(run, tree, list(kinds), np.array(nodes), played, told, split_at, cut_at)
