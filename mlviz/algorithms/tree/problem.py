"""What a tree learns from, and the rules that it grows by."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

TIE = 1e-10  # scores closer than this are equal


class TooLarge(Exception):
    """The tree is too deep, or the tables of a level would not fit in memory."""


@dataclass(frozen=True, eq=False)
class Problem:
    columns: np.ndarray  # (features, rows): numbers, or categories as 0, 1, 2, ...; a gap is NaN
    categories: np.ndarray  # how many each feature has; 0 for a number
    y: np.ndarray  # classes as 0, 1, 2, ..., or numbers
    classes: int  # 0 if y is a number

    @cached_property
    def gappy(self) -> np.ndarray:
        return np.isnan(self.columns).any(1)

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each value's place among its column's distinct values. Whole numbers sort faster."""
        ranks = np.zeros(self.columns.shape, dtype=np.int32)
        for feature in np.flatnonzero(self.categories == 0):
            order = self.columns[feature].argsort()
            values = self.columns[feature].take(order)
            ranks[feature, order[1:]] = np.cumsum(values[1:] != values[:-1])
        return ranks


@dataclass(frozen=True)
class Rules:
    """ID3, C4.5 and CART differ only in these."""

    criterion: str = "entropy"  # or "gain_ratio", "gini", "error", "squared_error"
    binary: bool = False  # categories go into two groups, not a branch each
    guards: bool = False  # Quinlan's: a fee for picking among many cuts, and at least the average gain
    max_depth: int | None = None
    min_leaf: int = 1  # rows that at least two branches must get
    min_gain: float = 0.0


class Level(NamedTuple):
    """The rows of the nodes at one depth, sorted by node. A row with a gap can be in several, in part."""

    rows: np.ndarray
    node: np.ndarray  # counted from 0 within the level
    weight: np.ndarray
    nodes: int

    def only(self, wanted: np.ndarray) -> "Level":
        """The nodes where `wanted` is true, numbered afresh."""
        if wanted.all():
            return self
        kept = np.flatnonzero(wanted[self.node])
        numbers = np.cumsum(wanted) - 1
        return Level(self.rows[kept], numbers[self.node[kept]], self.weight[kept], int(wanted.sum()))

    def read(self, table: np.ndarray, features: np.ndarray) -> np.ndarray:
        """Each row's cells of a (features, rows) table. `features` is (turns, nodes), or (turns, 1) if shared."""
        if features.shape[1] == 1:
            return table[features[:, 0]].take(self.rows, axis=1)
        return table.take((features * table.shape[1]).take(self.node, axis=1) + self.rows)

    def total(self, amounts: np.ndarray) -> np.ndarray:
        return np.bincount(self.node, amounts, self.nodes)
