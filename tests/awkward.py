"""Degenerate tables and settings at the ends of their ranges, for the regression and network lessons."""

import numpy as np
import pandas as pd

import mlviz
from mlviz.lessons.settings import Choice, Number, Switch
from tests.scene_checks import check_scene, words_at

_X = np.array([1.0, 2, 3, 5, 8, 13, 14, 20])
_Y = np.array([1.0, 0, 1, 1, 0, 2, 2, 0])
TABLES = {
    "one row": {"x": [1.0], "y": [2.0]},
    "two rows": {"x": [1.0, 2], "y": [2.0, 0]},
    "constant feature": {"x": [0.1] * 8, "y": _Y},
    "two constant features": {"x": [0.1] * 8, "z": [0.0] * 8, "y": _Y},
    "constant target": {"x": _X, "z": _X % 3, "y": [0.1] * 8},
    "twins": {"x": _X, "z": _X, "y": _Y},
    "gaps": {"x": [np.nan] * 8, "y": _Y},
    "huge": {"x": _X * 1e98, "y": _Y * 1e98},
    "tiny": {"x": _X * 1e-100, "y": _Y * 1e-100},
    "huge on tiny": {"x": _X * 1e-100, "z": _X % 3 * 1e99, "y": _Y * 1e99},
    "far from zero": {"x": _X + 1e12, "y": _Y + 1e12},
    "markup": {"</script>": _X, "a.b": list("uvwuvwuv"), "<=50K": _Y},
    "200 categories": {"x": [f"c{row}" for row in range(200)], "y": np.arange(200.0) % 12},
}


def plays(lesson, values, table=None):
    """Whether the lesson shows a sound scene. It may instead refuse with a message, but do nothing else."""
    own = None if table is None else mlviz.load(pd.DataFrame(table))
    try:
        shown = lesson.recipe(values | ({"data": "own"} if own else {}), own).value
    except mlviz.InputError:
        return False
    check_scene(shown.scene)
    steps = shown.scene.timeline.steps
    for step in range(0, steps, 1 + steps // 8):
        assert "undefined" not in words_at(shown.scene, step)
    assert not shown.run.to_frame().isna().any(axis=None)
    return True


def at_each_end(lesson, values, slow=()):
    """The values with each of the lesson's settings at each extreme in turn; `slow` ones at the low end only."""
    for setting in lesson.active(lesson.values(values)):
        ends = []
        if isinstance(setting, Number):
            ends = [type(setting.default)(end) for end in (setting.low, setting.high)][
                : 2 - (setting.key in slow)
            ]
        elif isinstance(setting, Switch):
            ends = [not values.get(setting.key, setting.default)]
        elif isinstance(setting, Choice) and setting.key not in ("mode", "data"):
            ends = list(setting.options)
        yield from (values | {setting.key: end} for end in ends)
