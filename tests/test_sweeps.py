"""No setting and no table gives anything but a sound scene or a message."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

import mlviz
from mlviz.lessons.catalog import lessons
from mlviz.lessons.settings import Choice, Number, Switch
from tests.scene_checks import check_scene


def _table(a, b, y):
    return mlviz.Dataset(pd.DataFrame({"a": a, "b": b, "y": y}), ["a", "b"], "y")


_RNG = np.random.default_rng(0)
_A, _B, _Y = _RNG.normal(size=12), _RNG.normal(size=12), [0, 1] * 6
DEGENERATE = {
    "one row": _table([1.0], [2.0], [1]),
    "two rows": _table([1.0, 2.0], [2.0, 1.0], [0, 1]),
    "one class": _table(_A, _B, 1),
    "constant": _table(3.0, 0.0, _Y),
    "all gaps": _table(np.nan, _B, _Y),
    "no target": _table(_A, _B, np.nan),
    "some gaps": _table(
        np.where(_A > 0.5, np.nan, _A), pd.Series(["u", None, "v"] * 4, dtype="str"), [*_Y[1:], np.nan]
    ),
    "huge": _table(_A * 1e99, _B * 1e99, _Y),
    "vast": _table(_A * 1e300, _B, _Y),
    "tiny": _table(_A * 1e-200, _B * 1e-99, _Y),
    "200 categories": _table(
        [f"c{n % 200}" for n in range(400)], _RNG.normal(size=400), ["u", "v", "w", "u"] * 100
    ),
}


def _modes():
    """The first example of each mode of each lesson."""
    for lesson in lessons().values():
        firsts = {}
        for example in lesson.examples:
            firsts.setdefault(lesson.values(example.values).get("mode"), example)
        for mode, example in firsts.items():
            yield pytest.param(lesson, lesson.values(example.values), id=f"{lesson.path}/{mode}")


def _ends(setting):
    if isinstance(setting, Choice):
        return [option for option in setting.options if option != "own"]
    if isinstance(setting, Number):
        return [setting.read(repr(end)) for end in (setting.low, setting.high)]
    return [False, True] if isinstance(setting, Switch) else []


def _play(lesson, values, changes, table=None):
    try:
        with suppress(mlviz.InputError):
            check_scene(lesson.recipe(lesson.changed(values, changes), table).value.scene)
    except Exception as error:
        error.add_note(f"with {changes}")
        raise


@pytest.mark.parametrize(("lesson", "values"), list(_modes()))
def test_each_control_at_its_ends(lesson, values):
    for setting in lesson.active(values):
        for end in _ends(setting):
            _play(lesson, values, {setting.key: end})


@pytest.mark.parametrize(("lesson", "values"), list(_modes()))
def test_random_combinations(lesson, values):
    rng = np.random.default_rng(1)
    settings = [setting for setting in lesson.active(values) if _ends(setting) and setting.key != "mode"]
    for _ in range(4):
        chosen = [settings[index] for index in rng.permutation(len(settings))[:3]]
        _play(
            lesson,
            values,
            {setting.key: _ends(setting)[rng.integers(len(_ends(setting)))] for setting in chosen},
        )


@pytest.mark.parametrize(
    ("lesson", "values"), [mode for mode in _modes() if mode.values[0].data(mode.values[1])]
)
def test_degenerate_tables(lesson, values):
    for name, table in DEGENERATE.items():
        _play(lesson, values, {"data": "own", "table named": name}, table)
