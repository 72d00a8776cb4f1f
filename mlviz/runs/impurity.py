"""`mlviz.bag`, `mlviz.mixtures`, `mlviz.split_bag` and `mlviz.split_table`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from mlviz.algorithms import bag as algorithm
from mlviz.algorithms import impurity
from mlviz.algorithms.impurity import IMPURITIES, Gain
from mlviz.datasets import Dataset
from mlviz.datasets.dataset import counted, label_name
from mlviz.datasets.targets import MOST_CLASSES, classes_of
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_data, check_number, check_whole
from mlviz.runs.tree import tree
from mlviz.runs.tree.wording import plain

__all__ = ["bag", "mixtures", "split_bag", "split_table"]

COLOURS = ("red", "blue", "yellow", "green", "purple", "orange")
MOST_OF_A_COLOUR = 1_000_000
Counts = Sequence[int] | Mapping[str, int]
Criterion = Literal["entropy", "gini", "error"]


@dataclass(frozen=True, eq=False, repr=False)
class Bag:
    names: list[str]
    counts: np.ndarray
    notes: Sequence[str] = ()

    @property
    def shares(self) -> np.ndarray:
        return impurity.shares(self.counts)

    @property
    def entropy(self) -> float:
        return float(impurity.entropy(self.counts))

    @property
    def gini(self) -> float:
        return float(impurity.gini(self.counts))

    @property
    def error(self) -> float:
        return float(impurity.error(self.counts))

    def to_frame(self) -> pd.DataFrame:
        """A row for each class, with what it adds to each measure."""
        p = self.shares
        return pd.DataFrame(
            {
                "class": self.names,
                "count": self.counts,
                "share": p,
                "entropy": impurity.entropy_terms(self.counts),
                "gini": p * (1 - p),
                "error": p * (np.arange(len(p)) != p.argmax()),
            }
        )

    def __repr__(self) -> str:
        measures = f"entropy {self.entropy:.4g}, Gini {self.gini:.4g}, error {self.error:.4g}"
        return f"<Bag of {self.counts.sum():,}: {measures}>"


@dataclass(frozen=True, eq=False, repr=False)
class Mixtures:
    names: list[str]
    counts: np.ndarray  # (bags, colours)

    def to_frame(self) -> pd.DataFrame:
        """A row for each bag: its counts and its three measures."""
        measures = {name: measure(self.counts) for name, measure in IMPURITIES.items()}
        return pd.DataFrame(self.counts, columns=self.names).assign(**measures)

    def __repr__(self) -> str:
        return f"<{len(self.counts)} mixtures of {len(self.names)} colours>"


@dataclass(frozen=True, eq=False, repr=False)
class Split:
    names: list[str]
    branches: list[str]
    counts: np.ndarray  # (branches, classes)
    criterion: Criterion
    feature: str = "side"
    target: str = "a ball's colour"
    threshold: float | None = None
    data: Dataset | None = None
    notes: Sequence[str] = ()

    @cached_property
    def working(self) -> Gain:
        return impurity.gain(self.counts, IMPURITIES[self.criterion])

    @property
    def before(self) -> float:
        return float(self.working.before)

    @property
    def after(self) -> float:
        return float(self.working.weighted)

    @property
    def gain(self) -> float:
        return float(self.working.gain)

    def gains(self) -> pd.DataFrame:
        """A row for each of the three measures: before, after and gain."""
        found = [impurity.gain(self.counts, measure) for measure in IMPURITIES.values()]
        rows = np.array([(each.before, each.weighted, each.gain) for each in found])
        return pd.DataFrame(rows, list(IMPURITIES), ["before", "after", "gain"])

    def to_frame(self) -> pd.DataFrame:
        """A row for each branch: its counts, its share and its three measures."""
        counts = {f"count[{name}]": column for name, column in zip(self.names, self.counts.T, strict=True)}
        measures = {name: measure(self.counts) for name, measure in IMPURITIES.items()}
        return pd.DataFrame({"branch": self.branches, **counts, "share": self.working.share, **measures})

    def __repr__(self) -> str:
        return f"<Split by {self.feature}: {self.criterion} {self.before:.4g} to {self.after:.4g}, gain {self.gain:.4g}>"


def bag(counts: Counts | Dataset) -> Bag:
    """Measure a bag: counts of red, blue, yellow, ... balls, a dict of named counts, or a table's target."""
    if isinstance(counts, Dataset):
        rows, notes = _known(counts, [counts.target])
        classes = classes_of(counts.frame[counts.target])
        return Bag(classes.names, np.bincount(classes.codes[rows], minlength=len(classes.names)), notes)
    names, table = _read_counts([counts])
    return Bag(names, table[0])


def mixtures(colours: int = 2) -> Mixtures:
    """Bags from all red, through equal shares, to no red, with the other colours always level."""
    check_whole("The number of colours", colours, 2, len(COLOURS))
    return Mixtures(list(COLOURS[:colours]), algorithm.peaked_to_flat(colours, 20 // colours))


def split_bag(
    branches: Sequence[Counts] | Mapping[str, Counts], *, criterion: Criterion = "entropy"
) -> Split:
    """Measure a split from the counts in each branch, such as [[2, 3], [4, 0], [3, 2]]. A dict names the branches."""
    check_choice("criterion", criterion, IMPURITIES)
    named = _named(branches, "A split needs a list of counts for each branch, such as [[3, 1], [0, 4]].")
    if not isinstance(branches, Mapping):
        sides = {2: ["left", "right"], 3: ["left", "middle", "right"]}.get(len(named))
        named = dict(zip(sides or [f"branch {place + 1}" for place in named], named.values(), strict=True))
    names, counts = _read_counts(list(named.values()))
    return Split(names, [str(name) for name in named], counts, criterion)


def split_table(
    data: Dataset, feature: str, *, threshold: float | None = None, criterion: Criterion = "entropy"
) -> Split:
    """Split a table's target by a feature: a branch for each category, or a number at `threshold` (its best if None)."""
    check_data(data)
    check_choice("criterion", criterion, IMPURITIES)
    data.require([feature])
    if feature == data.target:
        raise InputError(f"“{feature}” is the target. Split by another column.")
    classes = classes_of(data.frame[data.target])
    rows, notes = _known(data, [feature, data.target])
    column = data.frame[feature].iloc[rows]
    if data.is_numeric(feature) and (threshold is not None or column.nunique() > 1):
        if threshold is None:
            threshold = _best_cut(data.take(rows), feature, criterion)
        check_number("The threshold", threshold)
        branch = (column.to_numpy(float) > threshold).astype(int)
        branches = [f"{sign} {plain(threshold, 17)}" for sign in "≤>"]
    elif threshold is None:
        branch, values = pd.factorize(column)
        branches = [label_name(value) for value in values]
    else:
        raise InputError(f"“{feature}” holds categories, so it takes no threshold.")
    size = len(classes.names)
    counts = np.bincount(branch * size + classes.codes[rows], minlength=len(branches) * size).reshape(
        -1, size
    )
    return Split(classes.names, branches, counts, criterion, feature, data.target, threshold, data, notes)


def _best_cut(data: Dataset, feature: str, criterion: Criterion) -> float:
    """The cut that a tree would make. With one class it makes none, and the lowest is as good as any."""
    stump = tree(replace(data, features=[feature]), criterion=criterion, max_depth=1).tree
    return float(stump.threshold[0] if stump.feature[0] >= 0 else data.frame[feature].min())


def _known(data: Dataset, columns: list[str]) -> tuple[np.ndarray, list[str]]:
    """The rows with a value in all these columns, and notes."""
    rows = np.flatnonzero(data.frame[columns].notna().all(axis=1))
    where = " or ".join(f"“{column}”" for column in columns)
    if not len(rows):
        raise InputError(f"Every row has a gap in {where}. Choose another column.")
    left_out = len(data) - len(rows)
    return rows, [
        *data.notes,
        *[f"{counted(left_out, 'row')} left out for a gap in {where}."] * (left_out > 0),
    ]


def _named(items: Any, complaint: str) -> dict[Any, Any]:
    """A dict as it is, or a list by position."""
    if isinstance(items, Mapping | pd.Series):
        return dict(items.items())
    if not (isinstance(items, list | tuple) or (isinstance(items, np.ndarray) and items.ndim)):
        raise InputError(complaint)
    return dict(enumerate(items))


def _read_counts(bags: list[Any]) -> tuple[list[str], np.ndarray]:
    """The names of the classes, and counts shaped (bags, classes)."""
    named = []
    for given in bags:
        counts = _named(
            given, "A bag is a list of counts such as [2, 4, 6], or a dict such as {'yes': 9, 'no': 5}."
        )
        if not isinstance(given, Mapping | pd.Series):
            if len(counts) > len(COLOURS):
                raise InputError(
                    f"There are {len(COLOURS)} colours of ball. For more classes, use a table or a dict."
                )
            counts = dict(zip(COLOURS, counts.values(), strict=False))
        for count in counts.values():
            if not (
                isinstance(count, Real)
                and 0 <= float(count) <= MOST_OF_A_COLOUR
                and count == int(float(count))
            ):
                raise InputError(
                    f"A count must be a whole number from 0 to {MOST_OF_A_COLOUR:,}, not {count!r}."
                )
        named.append({label_name(name): count for name, count in counts.items()})
    names = list(dict.fromkeys(name for counts in named for name in counts))
    if len(names) > MOST_CLASSES:
        raise InputError(f"A bag can hold at most {MOST_CLASSES} classes, and this has {len(names):,}.")
    table = np.array([[counts.get(name, 0) for name in names] for counts in named], dtype=np.int64)
    if not table.any():
        raise InputError("The bag is empty. Put at least one ball in it.")
    return names, table
