"""Tables and settings at the edge of what a lesson can take."""

from contextlib import suppress

import numpy as np
import pandas as pd

import mlviz
from mlviz.lessons.settings import Number


def table_of(X, y, names=None):
    frame = pd.DataFrame(np.asarray(X), columns=names or [f"x{j}" for j in range(np.shape(X)[1])])
    return mlviz.Dataset(frame.assign(y=y), list(frame.columns), "y")


_X = np.random.default_rng(0).normal(size=(12, 2)).round(1)
_Y = np.where(_X.sum(1) > 0, "yes", "no")
AWKWARD = {
    "one row": table_of(_X[:1], _Y[:1]),
    "two rows": table_of([[0, 1], [1, 0]], ["yes", "no"]),
    "one class": table_of(_X, "yes"),
    "one rare row": table_of(_X, ["yes"] + ["no"] * 11),
    "one feature": table_of(_X[:, :1], _Y),
    "a constant column": table_of(_X * [1, 0] + 0.1, _Y),
    "identical rows": table_of(np.ones((12, 2)), _Y),
    "twin columns": table_of(_X[:, [0, 0, 1]], _Y),
    "exact XOR": table_of([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1]),
    "all gaps": table_of(_X * [1, np.nan], _Y),
    "huge": table_of(_X * 1e99, _Y),
    "tiny": table_of(_X * 1e-100, _Y),
    "huge and tiny": table_of(_X * [1e99, 1e-100], _Y),
    "far away": table_of(_X + 1e9, _Y),
    "a number as target": table_of(_X, _X.sum(1) * 1e99),
    "200 categories": table_of([[f"c{row}"] for row in range(200)], ["yes", "no"] * 100),
    "odd names": table_of(_X, np.where(_Y == "yes", "<=50K", "</script>"), ["a.b", "it's <<x>>"]),
}


def refusal_allowed(name, names):
    """Only the named tables, and those with nothing to learn from, may end in an InputError."""
    return suppress(*[mlviz.InputError] * (name in ("one row", "one class", "all gaps", *names)))


def ends_of(lesson, example, changes):
    """An example's values, with each of its numbers in turn at each end of its range."""
    values = lesson.values(next(one for one in lesson.examples if one.key == example).values | changes)
    for setting in lesson.active(values):
        if isinstance(setting, Number):
            for end in (setting.low,) if setting.key == "n" else (setting.low, setting.high):
                yield values | {setting.key: type(setting.default)(end)}
