"""Seeded toy tables. Values have two decimals, so that the arithmetic on screen can be checked by hand."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlviz.datasets.dataset import Dataset
from mlviz.errors import InputError

MOST_GENERATED = 200_000
# (each row's class or group, a position from 0 to 1, the number of groups) -> points without noise
Shape = Callable[[np.ndarray, np.ndarray, int], np.ndarray]


@dataclass(frozen=True)
class Generator:
    title: str
    shape: Shape
    groups: int = 2
    positive: tuple[int, ...] = (0,)  # the groups labelled +1; none for a target that is a number
    scatter: float = 1.0  # the standard deviation at noise 1


def _polar(radius: np.ndarray | float, turns: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)])


def _blobs(group: np.ndarray, _: np.ndarray, groups: int) -> np.ndarray:
    return _polar(1.2 + groups / 4, group / groups + 0.11) + np.array([0.9, 0.6]) * (groups == 2)


def _corners(group: np.ndarray, *_: object) -> np.ndarray:
    return np.column_stack([group // 2, group % 2]) * 3.0 - 1.5


def _moons(group: np.ndarray, along: np.ndarray, _: int) -> np.ndarray:
    return (_polar(2.0, along / 2) - [1, 0.5]) * np.where(group, -1, 1)[:, None]


def _spirals(group: np.ndarray, along: np.ndarray, groups: int) -> np.ndarray:
    along = np.sqrt(0.02 + 0.98 * along)  # evenly along the arm
    return _polar(3 * along, 2.8 * along / groups + group / groups)


def _graph(function: Callable[[np.ndarray], np.ndarray]) -> Shape:
    return lambda _, along, __: np.column_stack([4 * along - 1, function(4 * along - 1)])


GENERATORS = {
    "blobs": Generator("Blobs", _blobs, scatter=2.5),
    "and": Generator("AND", _corners, 4, (3,), 1.6),
    "or": Generator("OR", _corners, 4, (1, 2, 3), 1.6),
    "xor": Generator("XOR", _corners, 4, (1, 2), 1.6),
    "circles": Generator("Circles", lambda group, along, _: _polar(1 + 1.5 * group, along)),
    "moons": Generator("Moons", _moons, scatter=1.2),
    "spirals": Generator("Spirals", _spirals, scatter=0.5),
    "line": Generator("A line", _graph(lambda x: 2 * x + 1), positive=(), scatter=4),
    "curve": Generator("A curve", _graph(lambda x: 2 * np.sin(1.7 * x) + 0.5 * x), positive=(), scatter=2),
}
MANY_CLASSES = ("blobs", "circles", "spirals")


def generate(kind: str, n: int = 100, noise: float = 0.2, seed: int = 0, classes: int = 2) -> Dataset:
    """Points x1, x2 labelled −1 and +1 (or A, B, C, ... for more classes); or x and y for "line" and "curve"."""
    if kind not in GENERATORS:
        raise InputError(f"There is no generator “{kind}”. There are: {', '.join(GENERATORS)}.")
    if not (1 <= n <= MOST_GENERATED and 0 <= noise <= 100 and seed >= 0):
        raise InputError(
            f"n must be from 1 to {MOST_GENERATED:,}, noise from 0 to 100, and the seed 0 or more."
        )
    if classes != 2 and not (kind in MANY_CLASSES and 2 < classes <= 10):
        raise InputError(f"Only {', '.join(MANY_CLASSES)} can have more than two classes, and at most 10.")
    generator, rng = GENERATORS[kind], np.random.default_rng(seed)
    groups = max(generator.groups, classes)
    group = rng.permutation(np.arange(n) % groups)
    points = generator.shape(group, rng.random(n), groups)
    jitter = rng.normal(0, noise * generator.scatter, (n, 2))
    first, second = (points + jitter * [bool(generator.positive), 1]).round(2).T + 0.0
    if not generator.positive:
        return Dataset(pd.DataFrame({"x": first, "y": second}), ["x"], "y", generator.title)
    y = (
        np.where(np.isin(group, generator.positive), 1, -1)
        if classes == 2
        else np.array(list("ABCDEFGHIJ"))[group]
    )
    return Dataset(pd.DataFrame({"x1": first, "x2": second, "y": y}), ["x1", "x2"], "y", generator.title)
