"""Outside files load with their listed shapes, and any table plays in the lessons that it suits."""

import json

import pytest

import mlviz
from mlviz.datasets.reader import read
from mlviz.datasets.reader.corrections import Corrections
from mlviz.lessons.catalog import lessons
from mlviz.player.payload import payload
from mlviz.ui.lesson_state import LessonState
from mlviz.ui.table_fit import misfit
from tests.scene_checks import check_scene, words_at
from tests.tables import AWKWARD_NAMES, awkward_csv

FILES = {  # shape, target, features, gaps
    "iris.data": ((150, 5), "column 5", 4, 0),
    "winequality-red.csv": ((1599, 12), "quality", 11, 0),
    "penguins.csv": ((344, 8), "species", 7, 19),
    "Heart.csv": ((303, 15), "AHD", 13, 6),
    "adult_sample.csv": ((20, 15), "column 15", 14, 2),
    "restaurant.csv": ((12, 11), "column 11", 10, 0),
    "weather.numeric.arff": ((14, 5), "play", 4, 0),
    "watermelon3_gbk.csv": ((17, 9), "好瓜", 8, 0),
}
every_lesson = pytest.mark.parametrize("lesson", lessons().values(), ids=list(lessons()))


def scene_with(lesson, data):
    """What a visitor sees who brings this table and then opens the lesson."""
    state = LessonState(lesson, lesson.values(lesson.examples[0].values))
    state.turn_to_own_table()
    return lesson.recipe(state.values, data).value.scene


@pytest.mark.parametrize("name", FILES)
def test_an_outside_file_loads_as_listed(cases, name):
    data = mlviz.load(cases / "files" / name)
    assert (data.frame.shape, data.target, len(data.features), data.frame.isna().sum().sum()) == FILES[name]


@every_lesson
def test_an_outside_file_plays_in_a_lesson_that_it_suits(cases, lesson):
    for name in FILES:
        data = mlviz.load(cases / "files" / name)
        if misfit(lesson, data) is None:
            check_scene(scene_with(lesson, data))
        else:
            with pytest.raises(mlviz.InputError):
                scene_with(lesson, data)


@every_lesson
def test_awkward_names_reach_the_scene_as_typed(lesson):
    tables = [read(awkward_csv(numeric), "table", Corrections()).data for numeric in (False, True)]
    data = next(table for table in tables if misfit(lesson, table) is None)
    scene = scene_with(lesson, data)
    check_scene(scene)
    words = words_at(scene, -1) + json.dumps(json.loads(payload(scene)), ensure_ascii=False)
    assert sum(name in words for name in AWKWARD_NAMES) >= 2
    assert not any(escaped in words_at(scene, -1) for escaped in ("&amp;", "&lt;", "\\$", "&#"))


def test_a_table_of_messages_suits_the_spam_filter_alone():
    rows = [f"ham\tsee you at {hour} then\nspam\twin {hour} prizes now" for hour in range(10)]
    data = read("\n".join(rows), "sms", Corrections()).data
    assert [path for path, lesson in lessons().items() if not misfit(lesson, data)] == ["spam-filter"]
    check_scene(scene_with(lessons()["spam-filter"], data))
