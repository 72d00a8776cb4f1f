"""What every example of every lesson must do."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from mlviz.lessons import links
from mlviz.lessons.catalog import lessons
from mlviz.player.payload import payload
from tests.scene_checks import check_scene

EXAMPLES = [
    pytest.param(lesson, example, id=f"{lesson.path}/{example.key}")
    for lesson in lessons().values()
    for example in lesson.examples
]


@pytest.mark.parametrize("lesson", lessons().values(), ids=list(lessons()))
def test_a_lesson_is_declared_in_full(lesson):
    assert sum(bool(example.prompt) for example in lesson.examples) == 3
    assert len({example.key for example in lesson.examples}) == len(lesson.examples)
    for example in lesson.examples:
        declared = lesson.declared(lesson.values(example.values))
        keys = [setting.key for setting in declared]
        assert len(set(keys)) == len(keys)
        assert not {"v", "check", "step", "example", "table", "own", "digits"} & set(keys)
        assert set(example.values) <= set(keys)
        assert all(setting.help for setting in declared)


@pytest.mark.parametrize(("lesson", "example"), EXAMPLES)
def test_an_example_plays_and_its_printed_code_gives_the_same_scene(lesson, example):
    recipe = lesson.recipe(example.values)
    check_scene(recipe.value.scene)
    assert len(recipe.value.run.to_frame())
    *lines, last = recipe.code().splitlines()
    names = {}
    exec("\n".join(lines), names)
    assert payload(eval(last, names).scene) == payload(recipe.value.scene)


@pytest.mark.parametrize(("lesson", "example"), EXAMPLES)
def test_an_example_survives_its_link(lesson, example):
    fields = dict(
        parse_qsl(urlsplit(links.link(lesson, example.values, step=1)).query, keep_blank_values=True)
    )
    opened = links.read(lesson, fields)
    assert opened.step == 1
    assert lesson.recipe(opened.values).code() == lesson.recipe(example.values).code()
