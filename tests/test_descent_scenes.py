"""What the gradient descent lesson puts on the screen."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlviz
from mlviz.lessons.descent import LESSON
from mlviz.player import ByKnob, Grid, View
from mlviz.player.reading import Moment
from mlviz.scenes.contours import contour_lines
from tests.scene_checks import check_scene, words_at

EXAMPLES = {example.key: example.values for example in LESSON.examples}
AWKWARD = {
    "one row": {"x": [3.0], "y": [1.0]},
    "zeros": {"x": [0.0, 0.0], "y": [0.0, 0.0]},
    "constant": {"x": [5.0, 5.0, 5.0], "y": [1.0, 2.0, 1.0]},
    "twins": {"x": [1.0, 2.0, 3.0], "a.b": [1.0, 2.0, 3.0], "y": [1.0, 2.0, 2.0]},
    "huge": {"x": [1e100, -1e100, 3e99], "y": [1e100, 0.0, 1e100]},
    "tiny": {"x": [1e-100, 2e-100, 5e-100], "y": [1e-100, 0.0, 0.0]},
    "lopsided": {"x": [1e-100, 2e-100, 5e-100], "y": [1e100, 0.0, 0.0]},
    "gaps": {"</script>": [1.0, None, 3.0, 4.0], "y": [1.0, 2.0, None, 2.0]},
    "categories": {"<=50K": [f"c{k}" for k in range(200)], "y": [k % 2 for k in range(200)]},
}


def scene_of(example, **changes):
    return LESSON.recipe(EXAMPLES[example] | changes).value.scene


def turned(scene, index):
    return replace(scene, knob=replace(scene.knob, index=index))


def check_at_both_ends_of_the_knob(scene):
    for index in (0, scene.knob.index, len(scene.knob.values) - 1) if scene.knob else ():
        for step in (0, 1, -1):
            assert "undefined" not in words_at(turned(scene, index), step)
    check_scene(scene)
    for panel in scene.panels():
        if isinstance(panel, View):
            assert panel.x.low != panel.x.high
            assert panel.y.low != panel.y.high
            for name, table in panel.tables.items():
                for column in table.columns.values():
                    array = np.asarray(column.array if isinstance(column, ByKnob) else column)
                    assert name == "batch" or array.dtype.kind != "f" or np.isfinite(array).all()


@pytest.mark.parametrize(
    ("example", "step", "expected"),
    [
        (
            "square",
            1,
            r"\textcolor{model}{1} - \textcolor{change}{0.2} \times \textcolor{warn}{2} = \textcolor{model}{0.6}",
        ),
        ("at-once", 1, "lowers f from 1 to 0."),
        ("at-once", 2, "nothing moves"),
        ("oscillating", 1, "overshoots to the same height, 1,"),
        ("oscillating", -1, "Oscillating."),
        ("diverging", 1, "f rises from 1 to 1.44"),
        ("local-minimum", -1, "A local minimum."),
        ("too-fast", -1, "η must stay below 0.00214."),
        ("narrow-valley", -1, "The valley is narrow"),
        ("standardised", -1, "Converged."),
        ("tolerance", -1, "Stopped by the tolerance"),
        ("by-hand", 1, "4 | 2 | 5 | 0 | −20 | −10"),
        ("forty-thousand", -1, r"200 / 5 = 40 \qquad 40 \times 1,000 = 40,000"),
        ("mini-batch", 8, "Epoch 2 of 6 · batch 2 of 6 · update 8"),
        ("race-rates", -1, "η = 0.31: diverging"),
    ],
)
def test_an_example_says_what_it_promises(example, step, expected):
    assert expected in words_at(scene_of(example), step)


def test_a_start_on_the_ridge_stalls_at_the_saddle():
    assert "Stalled on flat ground" in words_at(scene_of("saddle", point=(1.0, 0.0)), -1)


@pytest.mark.parametrize("example", ["square", "saddle", "line", "mini-batch", "logistic", "race-momentum"])
def test_dragging_the_knob_shows_what_letting_go_will(example):
    scene = scene_of(example)
    for index in (3, 14, len(scene.knob.values) - 8):
        rate = scene.knob.values[index]
        released = scene_of(example, rate=rate)
        assert set(released.knob.values) <= set(scene.knob.values)
        for step in (1, 5, -1):
            assert words_at(turned(scene, index), step) == words_at(released, step)


def test_the_track_is_coloured_by_regime():
    knob = scene_of("square", rate=0.123).knob
    tones = dict(zip(knob.values, knob.tones, strict=True))
    assert knob.values[knob.index] == 0.123
    assert [tones[rate] for rate in (0.01, 0.2, 1, 1.1)] == ["faint", "good", "warn", "bad"]


@pytest.mark.parametrize("loss", ["mse", "sse", "half_mse", "mae"])
def test_the_lit_rows_are_the_listed_rows_and_their_parts_add_up_to_the_gradient(loss):
    scene = scene_of("mini-batch", parts=True, batch_size=7, loss=loss, rate=0.005)
    grid = next(panel for panel in scene.panels() if isinstance(panel, Grid))
    for step, size in ((1, 7), (5, 2), (6, 7)):
        moment = Moment(scene, step)
        rows = [row for row in moment.rows(grid.table) if row["listed"]]
        lit = [
            row["x"] for row in moment.rows(next(scene.panels()).tables["batch"]) if not np.isnan(row["x"])
        ]
        assert len(rows) == size
        assert lit == pytest.approx([row["x"] for row in rows], abs=1e-6)
        assert sum(row["for_w"] for row in rows) == pytest.approx(moment["grad0"])
        assert sum(row["for_b"] for row in rows) == pytest.approx(moment["grad1"])


def test_a_step_of_a_thinned_run_is_one_whole_update():
    shown = LESSON.recipe(EXAMPLES["sgd"] | {"epochs": 200}).value
    moment, frame = Moment(shown.scene, 900), shown.run.to_frame()
    update = moment["update"]
    assert update > 4000
    assert [moment["old0"], moment["new0"]] == frame["w[x]"][update - 1 : update + 1].tolist()
    assert [moment["old_loss"], moment["loss"]] == pytest.approx(
        frame["loss"][update - 1 : update + 1].tolist()
    )


def test_contours_of_a_cone_are_circles():
    points = np.stack(np.meshgrid(*[np.linspace(-2, 2, 41)] * 2), -1)
    heights = np.hypot(*points.T)
    (ring,) = contour_lines(points, heights, 1.05)
    assert np.hypot(*ring.T) == pytest.approx(1.05, abs=0.002)
    assert np.hypot(*np.diff(ring, axis=0).T).sum() == pytest.approx(2 * np.pi * 1.05, rel=0.002)
    assert len(contour_lines(points, heights, 2.3)) == 4
    assert contour_lines(points, heights, 9) == []


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize(
    "settings",
    [
        {"mode": "line", "parts": True},
        {"mode": "line", "loss": "mae", "bias": False, "method": "sgd"},
        {"mode": "logistic", "rate": 1e300},
        {"mode": "race", "standardise": True},
    ],
    ids=["line", "mae", "logistic", "race"],
)
def test_an_awkward_table_draws(name, settings):
    own = mlviz.load(pd.DataFrame(AWKWARD[name]), target="y")
    given = settings | {"data": "own", "features": (), "epochs": 2}
    check_at_both_ends_of_the_knob(LESSON.recipe(given, own).value.scene)


@given(
    example=st.sampled_from(
        ["square", "momentum", "plateau", "saddle", "line", "outlier", "logistic", "race-batches"]
    ),
    changes=st.fixed_dictionaries(
        {"steps": st.sampled_from([1, 30]), "epochs": st.sampled_from([1, 4])},
        optional={
            "rate": st.sampled_from([1e-300, 3.0, 1e30, 1e300]),
            "momentum": st.just(0.99),
            "decay": st.sampled_from([1e-300, 1e6]),
            "tolerance": st.sampled_from([1e-300, 0.5, 1e9]),
            "start": st.sampled_from([(0.0,), (-1e9,)]),
            "b": st.sampled_from([-1e100, 1e-300]),
            "method": st.just("mini"),
            "batch_size": st.sampled_from([1, 10**6]),
            "parts": st.just(True),
        },
    ),
)
def test_settings_at_the_ends_of_their_ranges_draw(example, changes):
    check_at_both_ends_of_the_knob(scene_of(example, **changes))


@pytest.mark.parametrize("example", ["by-hand", "standardised", "outlier"])
def test_no_step_goes_from_a_number_to_the_same_number(example):
    scene = scene_of(example)
    said = "\n".join(Moment(scene, step).sentence for step in range(scene.timeline.steps))
    assert "barely changes" in said
    assert not re.search(r"from (\S+) to \1\.$", said, re.MULTILINE)


def test_momentum_is_explained_and_not_described_as_plain_descent():
    words = words_at(scene_of("momentum"), 0)
    assert "β = 0.8" in words
    assert "η times the slope" not in words
