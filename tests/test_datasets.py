"""mlviz.load on DataFrames, the roles that it suggests, and the other ways to get or change a table."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import mlviz
from mlviz import InputError
from mlviz.datasets.bundled import bundled, bundled_tables
from mlviz.datasets.editing import edited
from mlviz.datasets.reader import read
from mlviz.datasets.synthetic import GENERATORS
from mlviz.datasets.writing import corrections_for, csv_text, rows_of
from tests.tables import cells

LEARNERS = [mlviz.perceptron, mlviz.logistic, mlviz.svm, mlviz.tree]


def test_any_frame_becomes_numbers_and_text():
    frame = pd.DataFrame(
        {
            0: pd.array([1, None], "Int64"),
            "flag": [True, False],
            "maybe": pd.array([True, None], "boolean"),
            "grade": pd.Categorical([2, None]),
            "mixed": [1.0, "a"],
            "boxed": pd.Series([Decimal("1.5"), None], dtype=object),
            "small": np.array([1, 2], "uint8"),
            "day": pd.to_datetime(["2024-01-31", None]),
            "y": pd.array(["a", None], "string"),
        },
    ).set_axis([7, 7])
    before, data = frame.copy(), mlviz.load(frame)
    assert cells(data)[1:] == [
        [1, "True", "True", "2", "1", 1.5, 1, "2024-01-31 00:00:00", "a"],
        [None, "False", None, None, "a", None, 2, None, None],
    ]
    assert set(map(str, data.frame.dtypes)) == {"float64", "int64", "str"}
    assert data.features[0] == "0"
    assert frame.equals(before)


def test_repeated_and_nested_names_are_made_plain():
    frame = pd.DataFrame([[1, 2, 3]], columns=pd.MultiIndex.from_tuples([("a", "x"), ("a", "x"), ("y", "")]))
    assert cells(mlviz.load(frame))[0] == ["a x", "a x (2)", "y"]


@pytest.mark.parametrize("learn", LEARNERS)
@pytest.mark.parametrize(
    "column", [[True, False], pd.Categorical([3, 5]), [1, "a"]], ids=["bool", "categorical", "mixed"]
)
def test_predict_takes_the_frame_that_load_took(learn, column):
    frame = pd.DataFrame({0: column, "y": ["p", "q"]})
    assert list(learn(mlviz.load(frame)).predict(frame)) == ["p", "q"]


@pytest.mark.parametrize("learn", LEARNERS)
def test_predict_takes_pandas_reading_of_a_file(learn, tmp_path):
    (path := tmp_path / "windy.csv").write_text("windy,play\nTRUE,no\nFALSE,yes\n")
    assert list(learn(mlviz.load(path)).predict(pd.read_csv(path))) == ["no", "yes"]


def test_identifiers_dates_and_free_text_are_left_out_and_can_come_back():
    frame = pd.DataFrame(
        {
            "ID": [17, 3, 99, 4, 25, 61],
            "Day": [f"D{row}" for row in range(6)],
            "when": [f"2024-01-0{row + 1}" for row in range(6)],
            "note": [f"came back after {row} days" for row in range(6)],
            "age": [1, 2, 3, 4, 5, 6],
            "y": list("ababab"),
        }
    )
    data = mlviz.load(frame)
    assert data.features == ["age"]
    assert data.left_out == {
        "ID": "an identifier",
        "Day": "an identifier",
        "when": "dates",
        "note": "free text",
    }
    assert "note (free text)" in repr(data)
    assert mlviz.load(frame, include=["Day"]).features == ["Day", "age"]
    assert mlviz.load(data, features=["ID"]).features == ["ID"]


def test_a_small_table_of_distinct_numbers_has_no_identifier():
    frame = pd.DataFrame(
        {"hours": [1, 2, 3, 4, 5, 6], "paid": [0, 1, 2, 3, 4, 5], "mark": [50, 61, 64, 70, 82, 90]}
    )
    assert mlviz.load(frame).features == ["hours", "paid"]


def test_a_table_of_messages_and_labels_loads_either_way_round(tmp_path):
    rows = [("ham", "see you at noon"), ("spam", "win a prize now"), ("ham", "lunch is on me, ok")]
    for order, target in ((1, "column 1"), (-1, "column 2")):
        (path := tmp_path / "sms").write_text("".join("\t".join(row[::order]) + "\n" for row in rows))
        data = mlviz.load(path)
        assert (data.frame.shape, data.features, data.target) == ((3, 2), [], target)


@pytest.mark.parametrize(
    ("names", "last", "target"),
    [
        ("class a b", 1, "class"),
        ("class a died", "Yes", "died"),
        ("y a b", 1, "y"),
        ("x y colour", "red", "colour"),
        ("a b notes", "ok", "b"),
    ],
)
def test_the_suggested_target(names, last, target):
    assert mlviz.load(pd.DataFrame([[1, 2, last]], columns=names.split())).target == target


def test_kinds_apply_to_any_table_and_file_options_only_to_files():
    assert set(mlviz.load("and_gate", kinds={"x1": "category"}).frame["x1"]) == {"0", "1"}
    assert mlviz.load("and_gate").is_numeric("x1")
    with pytest.raises(InputError, match="separator="):
        mlviz.load("iris", separator=";")
    with pytest.raises(InputError, match="tennis"):
        mlviz.load("tenis")


@pytest.mark.parametrize("name", bundled_tables())
def test_a_bundled_table_comes_back_unchanged_from_the_grid(name):
    data = bundled(name)
    again = read(csv_text(rows_of(data)), name, corrections_for(data))
    assert not again.questions
    assert (cells(again.data), again.data.features, again.data.target) == (
        cells(data),
        data.features,
        data.target,
    )


@pytest.mark.parametrize("kind", GENERATORS)
def test_a_seed_decides_the_points(kind):
    first, same, other = (mlviz.generate(kind, n=20, seed=seed).frame for seed in (1, 1, 2))
    assert len(first) == 20
    assert first.equals(same)
    assert not first.equals(other)


def test_a_split_has_every_row_once():
    data = mlviz.load(pd.DataFrame({"x": range(10), "y": range(10)}))
    training, test = mlviz.split(data, test=0.3)
    assert len(test) == 3
    assert sorted([*training.frame["x"], *test.frame["x"]]) == list(range(10))


def test_points_are_added_moved_and_removed_in_a_copy():
    data = mlviz.load(pd.DataFrame({"a": [0, 10], "b": [0, 1], "y": ["p", "q"]}))
    assert cells(edited(data, None, {"a": 3.14159, "b": 0.14159}, "q"))[-1] == [3.1, 0.14, "q"]
    assert cells(edited(data, 0, {"a": 5.55555}))[1] == [5.6, 0, "p"]
    assert cells(edited(data, 0, {}))[1:] == [[10, 1, "q"]]
    assert cells(data)[1:] == [[0, 0, "p"], [10, 1, "q"]]
