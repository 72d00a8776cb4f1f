"""A grown tree, with its gain tables, rules and predictions under the table's own names."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mlviz.algorithms.tree import Rules, Tree, curves
from mlviz.algorithms.tree.growing import Choices
from mlviz.algorithms.tree.problem import Level
from mlviz.algorithms.tree.pruning import Verdict
from mlviz.datasets.dataset import Dataset, counted
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_whole
from mlviz.runs.tree import wording
from mlviz.runs.tree.coding import Coding

NAMES = {"id3": "ID3", "c45": "C4.5", "cart": "CART"}


class HeldOut(NamedTuple):
    columns: np.ndarray
    y: np.ndarray
    notes: list[str]


@dataclass(frozen=True, eq=False, repr=False)
class TreeRun:
    """Splits are numbered level by level, from 0 at the root."""

    data: Dataset
    coding: Coding
    algorithm: str
    settings: Rules
    grown: Tree  # before pruning
    prune: str
    confidence: float
    alpha: float | None
    verdicts: list[Verdict]
    held_out: HeldOut | None
    choices: Choices
    threshold: float = 0.5  # the score at which the prediction changes

    @cached_property
    def tree(self) -> Tree:
        return self.grown.cut(np.array([verdict.node for verdict in self.verdicts if verdict.cut]))

    @property
    def leaves(self) -> int:
        return len(self.tree.leaves())

    @property
    def depth(self) -> int:
        return int(self.tree.depth[self.tree.leaves()].max())

    @property
    def questions(self) -> float:
        """How many a training row is asked, on average."""
        return float(self.tree.size[self.tree.splits()].sum() / self.tree.size[0])

    @property
    def importance(self) -> pd.Series:
        """Each feature's share of all the gain, with a split's gain weighted by its rows."""
        return pd.Series(self.tree.importance(len(self.coding.names)), self.coding.names, name="importance")

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        return self.coding.answers(self.tree.outputs(self.coding.columns(frame)))

    def scores(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A column for each class: its share of the training rows in the leaf."""
        if not self.coding.classes:
            raise InputError("This tree predicts a number, so it has no classes to score. Use predict.")
        return pd.DataFrame(self.tree.outputs(self.coding.columns(frame)), columns=self.coding.classes.names)

    def node_of(self, split: int) -> int:
        """A root that stayed a leaf still has its table of candidates, as split 0."""
        splits = self.tree.splits()
        check_whole("The split", split, 0, max(len(splits) - 1, 0))
        node = int(splits[split]) if len(splits) else 0
        if self.tree.table[node] < 0:
            raise InputError(
                f"The root is a leaf, as {wording.REASONS[self.tree.stop[0]]}: no split was tried."
            )
        return node

    def gains(self, split: int = 0) -> pd.DataFrame:
        """The table behind a split: each feature's best candidate."""
        node = self.node_of(split)
        found, table = self.grown.candidates, self.grown.table[node]
        assert found
        usable, names = found.usable[table], self.coding.names
        columns: dict[str, Any] = {
            "gain": found.gain[table],
            "split_info": found.split_info[table],
            "gain_ratio": found.ratio[table],
            "threshold": found.threshold[table],
            "branches": [
                wording.branch_texts(self.grown, self.coding, table, feature) if usable[feature] else []
                for feature in range(len(names))
            ],
            "impurity": found.before[table],
            "weighted": found.weighted[table],
            "known": found.known[table],
            "fee": found.fee[table],
            "eligible": found.eligible[table],
            "best": found.best[table],
            "chosen": np.arange(len(names)) == self.tree.feature[node],
        }
        return pd.DataFrame(columns, pd.Index(names, name="feature"))

    def cuts(self, split: int, feature: str) -> pd.DataFrame:
        """Every two-way split on one feature at a split's node: each threshold, or each group of categories."""
        check_choice("The feature", feature, self.coding.names)
        node, problem, column = self.node_of(split), self.coding.problem, self.coding.names.index(feature)
        at, _ = next(islice(self.tree.levels(problem.columns), self.tree.depth[node], None))
        level = Level(*at, len(self.tree.size)).only(np.arange(len(self.tree.size)) == node)
        criterion, categories = self.settings.criterion, self.coding.features[feature]
        if categories is None:
            _, cut, weighted, gain = curves.by_threshold(problem, criterion, level, column, len(at.rows))
            return pd.DataFrame({"threshold": cut, "weighted": weighted, "gain": gain})
        members, weighted, gain = curves.by_grouping(problem, criterion, level, column)
        groups = [tuple(compress(categories, member)) for member in members]
        return pd.DataFrame({"group": groups, "weighted": weighted, "gain": gain})

    def walk(self, example: Mapping[str, Any]) -> pd.DataFrame:
        """The nodes that one example passes, by the routine that predicts. A feature left out is a gap."""
        tree, coding, steps = self.tree, self.coding, []
        column = coding.columns(self.example_frame(example))
        for at, moved in tree.levels(column):
            for node, weight, goes_on in zip(at.node.tolist(), at.weight.tolist(), moved, strict=True):
                feature, branch, note = tree.feature[node], None, ""
                if feature < 0:
                    note = wording.REASONS[tree.stop[node]]
                elif not goes_on:
                    note = "no training row here had this category, so the node itself answers"
                elif np.isnan(column[feature, 0]):
                    note = "the value is missing, so every branch is followed in part"
                else:
                    turn = tree.branch(np.array([node]), column[feature])[0]
                    branch = wording.branch_texts(tree, coding, tree.table[node], feature)[turn]
                asked = coding.names[feature] if feature >= 0 else None
                answer = None if goes_on else coding.answers(tree.value[[node]])[0]
                steps.append((node, asked, branch, weight, answer, note))
        names = ["node", "feature", "branch", "weight", "answer", "note"]
        return pd.DataFrame(steps, columns=names, dtype=object).set_index("node")

    def example_frame(self, example: Mapping[str, Any]) -> pd.DataFrame:
        self.data.require(list(dict(example)))
        return pd.DataFrame({feature: [example.get(feature)] for feature in self.coding.names})

    def to_frame(self) -> pd.DataFrame:
        """A row for each split that the finished tree has."""
        tree, coding, nodes = self.tree, self.coding, self.tree.splits()
        columns = {
            "feature": [coding.names[feature] for feature in tree.feature[nodes]],
            "threshold": tree.threshold[nodes],
            "branches": [
                " | ".join(wording.branch_texts(tree, coding, tree.table[node], tree.feature[node]))
                for node in nodes
            ],
            "where": [" and ".join(wording.conditions(self.grown, coding, node)) for node in nodes],
            "depth": tree.depth[nodes],
            "rows": tree.size[nodes],
            "impurity": tree.impurity[nodes],
            "gain": tree.gain[nodes],
        }
        return pd.DataFrame(columns).rename_axis("split")

    def rules(self) -> pd.DataFrame:
        """The tree as if-then rules: a row for each leaf, from left to right."""
        tree = self.tree
        leaves = np.array(wording.leaves_in_order(tree))
        columns = {
            "if": [wording.rule_text(tree, self.coding, leaf) for leaf in leaves],
            "then": self.coding.answers(tree.value[leaves]),
            "rows": tree.size[leaves],
            **({"share": tree.value[leaves].max(1)} if self.coding.classes else {}),
            "stopped": [wording.REASONS[stop] for stop in tree.stop[leaves]],
        }
        return pd.DataFrame(columns, pd.Index(leaves, name="node"))

    def __repr__(self) -> str:
        return f"<{NAMES[self.algorithm]} tree: {counted(self.leaves, 'leaf', 'leaves')}, depth {self.depth}>"
