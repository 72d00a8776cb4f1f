"""Links and lesson files: old ones open as they did, and damaged ones are refused."""

import gzip
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlviz
from mlviz.lessons import links
from mlviz.lessons.catalog import lessons
from mlviz.lessons.lesson_file import lesson_file, read_lesson_file
from mlviz.lessons.settings import Number, Numbers
from mlviz.lessons.stored_table import table_from_text, table_text

# Written once for each format version and never regenerated: users hold copies of these.
STORED = Path(__file__).parent / "stored"
PERCEPTRON = lessons()["perceptron"]
TABLE = mlviz.Dataset(
    pd.DataFrame({"a.b": [1, 2, 3], "it's": [0.1, np.nan, -1e-9], "</script>": ["<=50K", "=1+1", "好"]}),
    ["a.b", "it's"],
    "</script>",
    positive="好",
)


def opened(link):
    path, query = link.split("?")
    return lessons()[path], links.read(lessons()[path], dict(parse_qsl(query, keep_blank_values=True)))


def summary(lesson, stored):
    """The number of steps, and a sum over the numbers of the run."""
    shown = lesson.recipe(stored.values, stored.table).value
    numbers = shown.run.to_frame().select_dtypes("number").to_numpy(dtype=float)
    return [shown.scene.timeline.steps, float(np.arcsinh(np.abs(numbers[np.isfinite(numbers)])).sum())]


@pytest.mark.parametrize(
    "stored",
    [line for file in sorted(STORED.glob("links-*.jsonl")) for line in file.read_text("utf-8").splitlines()],
    ids=lambda line: json.loads(line)["name"],
)
def test_a_stored_link_opens_the_same_run(stored):
    record = json.loads(stored)
    lesson, link = opened(record["link"])
    assert link.step == 1
    # The margin is for iterative runs, whose last digits depend on the machine's linear algebra.
    assert summary(lesson, link) == pytest.approx(record["summary"], rel=0.02)


def test_the_stored_lesson_file_opens_whole():
    lesson, stored = read_lesson_file((STORED / "lesson-v1.mlviz").read_bytes())
    assert (lesson.path, stored.step, stored.values.rate, stored.values.positive) == (
        "perceptron",
        2,
        0.5,
        "好",
    )
    pd.testing.assert_frame_equal(stored.table.frame, TABLE.frame)


def test_a_new_default_or_label_does_not_alter_a_link():
    fields = dict(parse_qsl(links.link(PERCEPTRON, {}).split("?")[1], keep_blank_values=True))
    later = [replace(s, default=7.0, label="Speed") if s.key == "rate" else s for s in PERCEPTRON.settings]
    assert links.read(replace(PERCEPTRON, settings=later), fields).values.rate == 1


def test_a_link_cut_anywhere_after_its_check_is_refused_or_whole():
    link = links.link(PERCEPTRON, {"rate": 0.25, "epochs": 123}, TABLE)
    for length in range(link.index("check=") + 5, len(link)):
        with pytest.raises(mlviz.InputError):
            opened(link[:length])
    assert opened(link + "&utm_source=mail")[1].values.rate == 0.25


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("v=2", "format version “2”"),
        ("example=nope", "no example “nope”"),
        ("rate=abc", "“rate” is wrong"),
        ("rate=-1", "not a number from"),
        ("step=x", "“step” is wrong"),
        ("data=moon", "“moon” is not one of"),
        ("table=AAAA", "table is damaged"),
    ],
)
def test_a_bad_link_names_its_fault(query, cause):
    with pytest.raises(mlviz.InputError, match=cause):
        opened(f"perceptron?{query}")


def test_a_table_survives_a_link_and_a_large_one_is_refused():
    again = table_from_text(table_text(TABLE))
    pd.testing.assert_frame_equal(again.frame, TABLE.frame)
    assert (again.features, again.target, again.positive) == (TABLE.features, TABLE.target, "好")
    with pytest.raises(mlviz.InputError, match="too big"):
        links.link(PERCEPTRON, {}, mlviz.generate("blobs", n=2000))


@settings(max_examples=300)
@given(st.data())
def test_any_link_opens_or_is_refused(data):
    lesson = data.draw(st.sampled_from(list(lessons().values())))
    keys = [
        "v",
        "step",
        "example",
        "table",
        "data",
        "features",
        *(setting.key for setting in lesson.settings),
    ]
    texts = st.text(max_size=8) | st.sampled_from(
        ["1", "0", "-1", "nan", "1e999", "1/0", "[]", '[["', "[1]", "own", ""]
    )
    with suppress(mlviz.InputError):
        values = links.read(
            lesson, data.draw(st.dictionaries(st.sampled_from(keys), texts, max_size=3))
        ).values
        assert {setting.key for setting in lesson.active(values)} <= set(values)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=300)
@given(st.data())
def test_any_lesson_file_opens_or_is_refused(data):
    record = part = json.loads(gzip.decompress((STORED / "lesson-v1.mlviz").read_bytes()))
    while True:
        key = data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        if not isinstance(part[key], dict | list) or data.draw(st.integers(0, 3)) == 0:
            break
        part = part[key]
    part[key] = data.draw(JSON)
    with suppress(mlviz.InputError):
        lesson, stored = read_lesson_file(gzip.compress(json.dumps(record).encode()))
        assert lesson.recipe(stored.values, stored.table).value.scene.timeline.steps


def test_a_lesson_file_with_a_changed_or_missing_byte_is_refused():
    content = lesson_file(PERCEPTRON, {"v": "1", "data": "own"}, TABLE)
    for place in range(10, len(content) - 10):  # past the gzip header, which holds none of the lesson
        for damaged in (
            content[:place],
            content[:place] + bytes([content[place] ^ 0x55]) + content[place + 1 :],
        ):
            with pytest.raises(mlviz.InputError, match="damaged"):
                read_lesson_file(damaged)


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        ("2, 5", (2, 5)),
        ("(2,5)", (2, 5)),
        ("2,5; 1", (2.5, 1)),
        ("0,5 1,5", (0.5, 1.5)),
        ("−1/2  0.25", (-0.5, 0.25)),
        ("", ()),
    ],
)
def test_numbers_are_read_as_people_type_them(typed, numbers):
    assert Numbers("w", "w", "", ()).read(typed) == numbers


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), max_size=4))
def test_numbers_survive_being_written(numbers):
    setting = Numbers("w", "w", "", ())
    assert setting.read(setting.write(numbers)) == tuple(numbers)


def test_a_comma_in_a_whole_number_groups_thousands():
    assert Number("n", "n", "", 1, 0, 1e6).read("1,000") == 1000
