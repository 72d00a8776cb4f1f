"""What the forest's panels share: the trees and rows on show, and the point that is put to the vote.

Tables follow one of two scene values. "poll" is the forest so far, with no tree in frame 0. "member" is the
tree on show, with the one deep tree in frame 0.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import NamedTuple, TypeVar

import numpy as np

from mlviz.algorithms import forest as algorithm
from mlviz.algorithms.forest import Member
from mlviz.errors import InputError
from mlviz.player import Axis
from mlviz.player.theme import class_tone
from mlviz.runs.checks import check_number
from mlviz.runs.forest import ForestRun

Item = TypeVar("Item")
Ask = int | Sequence[float] | None
PARTS = 10_000


def plotted(run: ForestRun) -> int:
    """The features on the picture's axes: 2 for classes on a plane, 1 for a number on a line, or else 0."""
    problem, fitting = run.coding.problem, 2 if run.classes else 1
    numbers = not problem.categories.any() and (~np.isnan(problem.columns)).all(0).any()
    return fitting if numbers and len(problem.columns) == fitting else 0


class Asked(NamedTuple):
    point: np.ndarray  # a value for each feature
    row: int  # its place among the run's rows, or −1 if it is a free point
    ballots: np.ndarray
    may_vote: np.ndarray


@dataclass(frozen=True, eq=False)
class Frames:
    run: ForestRun
    trees: np.ndarray  # those with a frame, from 0
    rows: np.ndarray  # those that are drawn
    ask: Ask

    @property
    def members(self) -> list[Member]:
        return [self.run.deep_tree, *(self.run.members[tree] for tree in self.trees)]

    @property
    def samples(self) -> np.ndarray:
        """Shaped ("member" frames, drawn rows)."""
        return np.vstack([~self.run.is_test[self.rows], self.run.samples[np.ix_(self.trees, self.rows)]])

    @property
    def tones(self) -> np.ndarray:
        y = self.run.coding.problem.y[self.rows]
        return np.array([class_tone(code) if self.run.classes else "class0" for code in y])

    @cached_property
    def may_vote(self) -> np.ndarray:
        """On the rows: the trees that never drew them, unless every tree drew every row."""
        unseen = self.run.samples == 0
        return unseen if unseen.any() else ~unseen

    def kept(self, after_each_tree: Iterable[Item]) -> Iterable[Item]:
        wanted = set(self.trees.tolist())
        return (item for tree, item in enumerate(after_each_tree) if tree in wanted)

    @cached_property
    def polls(self) -> list[algorithm.Poll]:
        """Of the drawn rows, from frame 1."""
        run = self.run
        return list(
            self.kept(algorithm.polls(run.ballots[:, self.rows], run.classes, self.may_vote[:, self.rows]))
        )

    @property
    def wrong(self) -> np.ndarray:
        """Shaped ("poll" frames, drawn rows)."""
        y = self.run.coding.problem.y[self.rows]
        return with_blank([(poll.answers(self.run.classes) != y) & (poll.voters > 0) for poll in self.polls])

    @cached_property
    def asked(self) -> Asked:
        run, columns = self.run, self.run.coding.problem.columns
        if self.ask is None or isinstance(self.ask, Integral):
            row = self._contested() if self.ask is None else self._row(int(self.ask))
            if not plotted(run):
                return Asked(columns[:, row], row, run.ballots[:, row], self.may_vote[:, row])
            point = np.where(np.isnan(columns[:, row]), np.nanmedian(columns, axis=1), columns[:, row])
        else:
            point = self._point(np.atleast_1d(self.ask).tolist())
        ballots = np.concatenate(list(run.ballots_for(point[:, None])))
        return Asked(point, -1, ballots, np.ones(len(ballots), dtype=bool))

    def _contested(self) -> int:
        """A drawn row on which the trees differ, but not so evenly that the vote is a toss-up."""
        last, ballots = self.polls[-1], self.run.ballots[:, self.rows]
        doubt = -np.abs(last.average().max(1) - 0.7) if self.run.classes else ballots.std(0)
        return int(self.rows[np.lexsort([doubt, last.voters > 0, self.run.is_test[self.rows]])[-1]])

    def _row(self, number: int) -> int:
        found = np.flatnonzero(self.run.coding.rows == number - 1)
        if not len(found):
            raise InputError(f"The table has no row {number} with a target. Rows are numbered from 1.")
        return int(found[0])

    def _point(self, values: list[float]) -> np.ndarray:
        if not 0 < len(values) == plotted(self.run):
            raise InputError(
                "Ask about a row by its number or, where the features are plotted, give a value for each."
            )
        for value in values:
            check_number("A value to ask about", value)
        return np.array(values, dtype=float)


def with_blank(frames: Sequence[np.ndarray] | np.ndarray, blank: float = 0) -> np.ndarray:
    """With a first frame for the forest of no trees."""
    return np.insert(frames, 0, blank, axis=0)


def in_parts(values: np.ndarray, axis: Axis) -> np.ndarray:
    """Places along an axis as small whole numbers, which travel well at any scale. `along` reads them."""
    low, high = float(axis.low), float(axis.high)
    return np.round(np.clip((values - low) / (high - low), 0, 1) * PARTS).astype(int)


def along(side: str, column: str) -> str:
    return f"lerp({side}Domain, datum.{column} / {PARTS})"
