"""What the perceptron's page says and draws."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

import mlviz
from mlviz import progress
from mlviz.lessons.perceptron import LESSON
from mlviz.player import Grid, Plotly, View
from mlviz.player.reading import Moment
from tests.scene_checks import check_scene, words_at

EXAMPLES = {example.key: example.values for example in LESSON.examples}
MODES = [
    *({"mode": mode} for mode in LESSON.settings[0].options),
    {"mode": "lift", "lift": "product"},
    {"mode": "classes", "strategy": "joint"},
]


def opened(key, **changes):
    return LESSON.recipe(EXAMPLES[key] | changes).value


def first(scene, kind):
    return next(panel for panel in scene.panels() if isinstance(panel, kind))


def last(scene):
    return Moment(scene, scene.timeline.steps - 1)


def test_the_course_update_is_worked_in_full():
    moment = Moment(opened("one-update").scene, 1)
    assert [moment[name] for name in ("score", "w0", "w1", "b", "new_score")] == [5.5, 1, 4.5, 0, 3.25]
    assert "not far enough" in moment.sentence


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("blobs", "Converged"),
        ("and-gate", "11 updates"),
        ("exam-table", "11 updates"),
        ("lihang", "7 updates"),
        ("rate", "the very same mistakes"),
        ("rate-and-start", "the rate can matter"),
        ("slow", "Converged. Epoch 123"),
        ("xor", "Stopped at the cap"),
        ("circles", "Stopped at the cap"),
        ("xor-product", "Converged"),
        ("polar", "Converged"),
        ("off-centre", "Stopped at the cap"),
        ("bound", "within the bound"),
        ("early-stopping", "Stopped early"),
        ("films", "comedy (3) speaks most for yes"),
        ("one-vs-rest", "Converged"),
        ("many-classes", "Converged"),
    ],
)
def test_an_example_ends_as_its_name_promises(key, words):
    assert words in last(opened(key).scene).sentence


def test_with_w_zero_the_page_says_there_is_no_boundary():
    vertical = opened("vertical")
    assert "no boundary" in Moment(vertical.scene, 0).sentence
    assert vertical.run.w.tolist() == [2, 0]
    assert "no boundary" in Moment(opened("and-gate").scene, 1).sentence


@pytest.mark.parametrize("by", ["example", "mistake", "epoch"])
def test_every_grain_counts_the_same_mistakes(by):
    shown = opened("blobs", by=by)
    per_epoch = shown.run.to_frame().groupby("epoch")["mistake"].sum()
    assert f"Mistakes per epoch: {', '.join(map(str, per_epoch))}\n" in words_at(shown.scene, -1)
    steps = {"example": 16 * len(per_epoch), "mistake": per_epoch.sum(), "epoch": len(per_epoch)}[by]
    assert shown.scene.timeline.steps == steps + 2


def test_the_exam_table_fills_in_as_the_run_goes():
    scene = opened("exam-table").scene
    table = first(scene, Grid)
    assert Moment(scene, 4).cells(table)[3:] == [
        ["1", "4", "(1, 1)", "+1", "−0.1", "−1 ✗", "(0.1, 0.1)", "0"]
    ]
    assert len(last(scene).cells(table)) == 24


def test_dragging_sets_the_start():
    scene = opened("bias").scene
    w, b = Moment(scene, 0).rows(first(scene, View).tables["handles"])
    assert LESSON.react({"name": "handles"} | w, None) == {"w": (1, 1.5)}
    assert LESSON.react({"name": "handles"} | b, None) == {"b": 1.5}
    assert LESSON.react({"name": "handles"} | b | {"x": 1, "y": 1}, None) == {"b": -2.5}


@pytest.mark.parametrize(("key", "name"), [("averaged", "mean_error"), ("early-stopping", "held_error")])
def test_a_study_ends_on_the_error_of_the_model_it_returns(key, name):
    shown = opened(key)
    held = shown.run.data.frame.iloc[shown.run.held.places]
    assert last(shown.scene)[name] == np.mean(shown.run.predict(held) != held["y"])


def test_the_plane_in_space_is_where_the_score_is_zero():
    shown = opened("plane")
    corners = pd.DataFrame(last(shown.scene).rows(first(shown.scene, Plotly).tables[3]))
    np.testing.assert_allclose(corners.to_numpy() @ shown.run.w + shown.run.b, 0, atol=1e-9)


@pytest.mark.parametrize("key", ["one-vs-rest", "many-classes"])
def test_the_regions_are_where_the_classes_claim_the_points(key):
    shown = opened(key)
    corners = pd.DataFrame(last(shown.scene).rows(first(shown.scene, View).tables["regions"]))
    middles = corners.groupby("region")[["x", "y"]].mean().set_axis(["x1", "x2"], axis=1)
    scores = shown.run.scores(middles).to_numpy()
    assert scores[:3].argmax(1).tolist() == [0, 1, 2]
    assert key == "many-classes" or (scores > 0).sum(1).tolist() == [1, 1, 1, 0]


ODD_TABLES = {
    "one row": {"a": [1.0], "b": [2.0], "y": ["p"]},
    "one class": {"a": [1.0, 2, 3], "b": [2.0, 1, 0], "y": ["p"] * 3},
    "all zero": {"a": [0.0] * 4, "b": [0.0] * 4, "y": list("pqpq")},
    "huge": {"a": [1e100, -1e100, 3e99, 1], "b": [1e100, 1e99, -1e100, 2], "y": list("pqpr")},
    "tiny": {"a": [1e-100, -1e-100, 3e-99, 0], "b": [1e-100, 1e-99, -1e-100, 0], "y": list("pqpq")},
    "three huge": {"a": [1e100, -1e100, 1], "b": [1.0, 1, 1], "c": [1e-100, 0, 1e-99], "y": list("pqp")},
    "one input": {"</script>": [1.0, 2, None, 4], "y": ["<=50K", "a.b", "a.b", None]},
    "categories": {"a": [f"c{n}" for n in range(200)], "y": [n % 3 for n in range(200)]},
}


@pytest.mark.parametrize("columns", ODD_TABLES.values(), ids=ODD_TABLES)
def test_an_odd_table_plays_or_is_refused_in_every_mode(columns):
    own = mlviz.Dataset(pd.DataFrame(columns), list(columns)[:-1], "y")
    played = 0
    for mode in MODES:
        with suppress(mlviz.InputError):
            check_scene(LESSON.recipe(mode | {"data": "own", "features": (), "epochs": 3}, own).value.scene)
            played += 1
    assert played >= 5


@pytest.mark.parametrize("mode", MODES, ids=str)
@pytest.mark.parametrize(
    "ends",
    [
        {
            "rate": 1e-9,
            "other_rate": 1e9,
            "b": -1e9,
            "epochs": 1,
            "n": 4,
            "noise": 0.0,
            "points": 2,
            "held_out": 0.9,
            "by": "mistake",
        },
        {
            "rate": 1e9,
            "w": (1e100, 1e-100),
            "noise": 1.0,
            "margin": 1.5,
            "repeat": 100_000,
            "held_out": 0.05,
            "by": "epoch",
        },
    ],
)
def test_the_ends_of_the_settings_play(mode, ends):
    check_scene(LESSON.recipe(mode | ends | {"data": "blobs"}).value.scene)


def test_a_long_run_is_learned_in_full_and_shown_coarsely():
    shown = mlviz.show(mlviz.perceptron(mlviz.generate("blobs", 20_000, 0.7), epochs=3))
    check_scene(shown.scene)
    assert "All 60,000 examples were run" in " ".join(shown.scene.notes)
    assert (last(shown.scene)["w0"], last(shown.scene)["updates"]) == (shown.run.w[0], shown.run.updates)


@pytest.mark.parametrize(("key", "step"), [("exam-table", 24), ("bias", 5)])
def test_a_sum_that_is_zero_by_hand_is_not_called_approximate(key, step):
    words = words_at(opened(key).scene, step)
    assert "= 0\n" in words
    assert "≈ 0\n" not in words


def test_the_ending_says_when_a_row_is_on_the_boundary():
    assert "scores 0, which predicts +1" in last(opened("and-gate").scene).sentence
    assert "on its own side" in last(opened("lihang").scene).sentence


def test_one_vs_rest_works_out_the_score_that_was_wrong():
    words = words_at(opened("one-vs-rest").scene, 11)
    assert "for A, which should say no" in words
    assert "= 0.03\n" in words  # 3.49 × 1.23 − 1.12 × 2.02 − 2


def test_the_new_row_is_scored_in_full():
    assert r"\times 1 + (−1) = −1" in words_at(opened("films").scene, -1).split("The new row\n")[1]


def test_the_curves_run_on_through_the_last_epoch():
    scene = opened("rate").scene
    chart = next(panel for panel in scene.panels() if "curves" in getattr(panel, "tables", ()))
    assert chart.tables["curves"].columns["x"].max() == 5 * 16


@pytest.mark.parametrize("strategy", ["one-vs-rest", "joint"])
def test_one_long_epoch_and_its_scene_report_progress(strategy):
    data, heard = (
        mlviz.load(pd.DataFrame(np.eye(3)[np.arange(40_000) % 3]).assign(y=np.arange(40_000) % 7 % 3)),
        [],
    )
    with progress.listening(heard.append):
        run = mlviz.multiclass_perceptron(data, strategy=strategy, epochs=1)
        assert max(heard) > 0.5
        heard.clear()
        mlviz.show(run)
    assert max(heard) > 0.5
