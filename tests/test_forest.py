"""The random forest: against scikit-learn, single trees and counting by hand."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import confusion_matrix

import mlviz
from mlviz.algorithms.tree import cuts
from mlviz.lessons.forest import LESSON
from mlviz.player import Matrix, View
from mlviz.player.reading import Moment
from mlviz.player.theme import class_tone
from mlviz.scenes.forest.frames import PARTS
from tests.scene_checks import check_scene, words_at

MOONS, CURVE = mlviz.generate("moons", n=120, noise=0.6), mlviz.generate("curve", n=80, noise=0.3)


def view_with(scene, table):
    return next(panel for panel in scene.panels() if isinstance(panel, View) and table in panel.tables)


def features_used(member):
    return set(member.batch.feature[member.nodes()]) - {-1}


@settings(max_examples=15)
@given(st.integers(2, 60), st.sampled_from([0, 0.3]), st.integers(0, 99))
def test_draws_distinct_rows_and_out_of_bag_rows_are_shown_and_add_up(n, test, seed):
    run = mlviz.forest(mlviz.generate("moons", n=n), trees=2, test=test, seed=seed)
    scene, training = mlviz.show(run).scene, int((~run.is_test).sum())
    words = words_at(scene, 1)
    draws, distinct, repeats = map(
        int, re.search(r"(\d+) draws? = (\d+) distinct \+ (\d+) repeat", words).groups()
    )
    left_out = int(re.search(r"leaves (\d+) out of bag", words)[1])
    assert draws == distinct + repeats == distinct + left_out == training
    drawn = [row["drawn"] for row in Moment(scene, 1).rows(view_with(scene, "rows").tables["rows"])]
    assert (sum(drawn), np.count_nonzero(drawn), drawn.count(0)) == (draws, distinct, left_out)
    assert list(run.to_frame().loc[0, ["draws", "distinct", "out_of_bag"]]) == [draws, distinct, left_out]
    assert not run.samples[:, run.is_test].any()


def test_about_one_row_in_e_is_out_of_bag():
    assert mlviz.forest(MOONS, max_depth=0).to_frame().out_of_bag.mean() / 120 == pytest.approx(
        1 / np.e, abs=0.015
    )


@pytest.mark.parametrize("data", [MOONS, CURVE, mlviz.load("penguins", features=["island", "sex"])])
def test_each_tree_is_cart_on_its_sample(data):
    run = mlviz.forest(data, trees=3, max_features=len(data.features))
    for sample, votes in zip(run.samples, run.votes(data.frame).to_numpy().T, strict=True):
        alone = mlviz.tree(data.take(np.repeat(range(len(data)), sample)), algorithm="cart").predict(
            data.frame
        )
        assert list(votes) == (pytest.approx(alone) if data is CURVE else list(alone))


def test_the_vote_the_scores_and_the_errors_match_counting_by_hand():
    run = mlviz.forest(MOONS, trees=8, test=0.25)
    votes, y = run.votes(MOONS.frame).to_numpy(), MOONS.frame.y.to_numpy()
    assert list(run.predict(MOONS.frame)) == list(np.where(votes.sum(1) >= 0, 1, -1))
    assert list(run.scores(MOONS.frame)["1"]) == list((votes == 1).mean(1))
    for trees, row in run.to_frame().set_index("tree").iterrows():
        unseen = run.samples[:trees].T == 0
        wrong = np.where((votes[:, :trees] * unseen).sum(1) >= 0, 1, -1) != y
        assert row.oob_error == pytest.approx(wrong[unseen.any(1) & ~run.is_test].mean())
        assert row.test_error == pytest.approx(wrong[run.is_test].mean())
    training, test = mlviz.split(MOONS, 0.25)
    deep = mlviz.tree(training, algorithm="cart").predict(test.frame)
    assert run.deep_tree_error == pytest.approx(np.mean(deep != test.frame.y))


def test_a_number_is_the_mean_of_the_trees():
    run = mlviz.forest(CURVE, trees=7, test=0.25)
    mean = run.votes(CURVE.frame).mean(axis=1)
    assert run.predict(CURVE.frame) == pytest.approx(mean)
    assert run.test_error == pytest.approx(((mean - CURVE.frame.y) ** 2)[run.is_test].mean())


def test_errors_and_importances_are_close_to_scikit_learns():
    data = mlviz.generate("spirals", n=400, noise=0.5, classes=3)
    data = mlviz.load(data.frame.assign(junk=np.random.default_rng(0).random(400)), target="y")
    X, y = data.frame[data.features], data.frame.y
    ours, theirs = mlviz.forest(data), RandomForestClassifier(oob_score=True, random_state=0).fit(X, y)
    assert ours.oob_error == pytest.approx(1 - theirs.oob_score_, abs=0.03)
    assert list(ours.importance) == pytest.approx(theirs.feature_importances_, abs=0.03)
    theirs = RandomForestRegressor(oob_score=True, random_state=0).fit(CURVE.frame[["x"]], CURVE.frame.y)
    expected = np.mean((theirs.oob_prediction_ - CURVE.frame.y) ** 2)
    assert mlviz.forest(CURVE).oob_error == pytest.approx(expected, rel=0.1)


def test_features_are_drawn_at_each_split_or_once_a_tree():
    data = mlviz.load("breast_cancer")
    each_split, each_tree = (mlviz.forest(data, trees=5, redraw=redraw) for redraw in ("split", "tree"))
    assert each_split.max_features == 5
    assert all(len(features_used(member)) > 5 for member in each_split.members)
    assert all(len(features_used(member)) <= 5 for member in each_tree.members)
    for run, different in ((each_split, range(4, 8)), (each_tree, [1])):
        scene = mlviz.show(run).scene
        cells = pd.DataFrame(Moment(scene, 2).rows(view_with(scene, "cells").tables["cells"]))
        assert set(cells[cells.state > 1].groupby("split").size()) == {5}
        assert set(cells[cells.state == 3].groupby("split").size()) == {1}
        assert cells[cells.state > 1].groupby("split").place.agg(tuple).nunique() in different


def test_trees_of_one_feature_each_cannot_vote_their_way_to_xor():
    xor = mlviz.generate("xor", n=300, noise=0.3)
    assert mlviz.forest(xor, trees=30, redraw="tree").oob_error > 0.35
    assert mlviz.forest(xor, trees=30).oob_error < 0.05


def test_a_draw_of_constant_features_does_not_end_the_branch():
    data = mlviz.load(MOONS.frame.assign(a=0, b=0, c="same"), target="y")
    run = mlviz.forest(data, trees=5, max_features=1, bootstrap=False)
    assert run.votes(data.frame).eq(data.frame.y, axis=0).all(axis=None)


def test_a_larger_forest_starts_with_the_trees_of_a_smaller_one():
    small, large, other = (
        mlviz.forest(MOONS, trees=n, seed=seed).ballots for n, seed in ((3, 0), (700, 0), (3, 1))
    )
    assert (small == large[:3]).all()
    assert (small != other).any()


def test_without_randomness_every_tree_is_the_deep_tree():
    run = mlviz.forest(MOONS, trees=3, bootstrap=False, max_features=2, test=0.3)
    assert set(run.to_frame().test_error) == {run.deep_tree_error}
    assert np.isnan(run.oob_error)


def test_the_scene_shows_the_runs_vote_matrix_and_regions():
    run = mlviz.forest(MOONS, trees=9, test=0.3)
    scene, point = mlviz.show(run, ask=(0.5, 0.1), staged=0).scene, pd.DataFrame({"x1": [0.5], "x2": [0.1]})
    tally = run.votes(point).iloc[0].value_counts()
    assert f"leads with {tally.max()} of 9 votes" in words_at(scene, 9)
    test = MOONS.frame[run.is_test]
    matrix = next(panel for panel in scene.panels() if isinstance(panel, Matrix))
    expected = confusion_matrix(test.y, run.predict(test), labels=[1, -1]).ravel()
    assert [cell["count"] for cell in Moment(scene, 9).rows(matrix.table)] == list(expected)
    view = view_with(scene, "leaves")
    leaves = pd.DataFrame(Moment(scene, 4).rows(view.tables["leaves"]))
    assert ((leaves.right - leaves.left) * (leaves.high - leaves.low)).sum() == PARTS**2
    x1 = np.interp((leaves.left + leaves.right) / 2, [0, PARTS], [view.x.low, view.x.high])
    x2 = np.interp((leaves.low + leaves.high) / 2, [0, PARTS], [view.y.low, view.y.high])
    votes = run.votes(pd.DataFrame({"x1": x1, "x2": x2}))[4]
    assert list(leaves.tone) == [class_tone(int(vote < 0)) for vote in votes]


def test_a_training_row_is_judged_only_by_trees_that_never_drew_it():
    run = mlviz.forest(mlviz.load("tennis"), trees=12)
    moment = Moment(mlviz.show(run, ask=3, staged=0).scene, 12)
    assert moment["voters"] == (run.samples[:, 2] == 0).sum() < 12


def test_a_click_that_no_longer_fits_the_picture_is_dropped():
    stale = {"point": (0.5, 0.1), "row": 250, "n": 20, "criterion": "squared_error", "trees": 2}
    assert "ask=" not in LESSON.recipe(stale).code()


_MANY = range(1200)
AWKWARD = {
    "one row": {"a": [1.0], "b": [2.0], "y": ["p"]},
    "one number": {"a": [1.0, 1.0, 1.0], "y": [0.5, 1.5, 2.5]},
    "one class": {"a": [1, 2, 3], "b": [1, 2, 3], "y": ["p"] * 3},
    "constant": {"a": [1] * 4, "b": [2] * 4, "y": ["p", "q"] * 2},
    "all gaps": {"a": [np.nan] * 4, "b": [1, 2, 3, 4], "y": ["p", "q"] * 2},
    "some gaps": {"a": [np.nan, 1, 2, 3, 4], "b": [1, np.nan, 3, 4, 5], "y": ["p", "q", "p", "q", None]},
    "extreme": {"a": [-1e100, 1e-100, 1e100, 0], "b": [1e-100, 2e-100, 0, 0], "y": ["p", "q"] * 2},
    "extreme numbers": {"a": [1, 2, 3, 4], "y": [-1e100, 0.5, 1e100, 1e-100]},
    "categories": {"a": [f"c{i % 200}" for i in _MANY], "y": [f"k{i % 3}" for i in _MANY]},
    "many leaves": {"a": np.sin(_MANY), "b": np.cos(np.square(_MANY)), "y": [f"k{i % 13}" for i in _MANY]},
    "wide": {**{f"f{i}": np.sin(np.arange(9) * i) for i in range(90)}, "y": ["p", "q", "r"] * 3},
    "names": {"a.b": ["</script>", "it's"] * 2, "<<n>>": [1, 2, 3, 4], "y": ["<=50K", "$$$"] * 2},
}


@pytest.mark.parametrize("table", AWKWARD.values(), ids=list(AWKWARD))
@pytest.mark.parametrize(
    "options", [{}, {"test": 0.5, "redraw": "tree"}, {"bootstrap": False, "max_depth": 0}]
)
def test_an_awkward_table_plays(table, options):
    data = mlviz.load(pd.DataFrame(table))
    run = mlviz.forest(data, trees=3, **(options if len(data) > 1 else {}))
    scene = mlviz.show(run).scene
    check_scene(scene)
    assert not any("undefined" in Moment(scene, step).sentence for step in range(scene.timeline.steps))
    assert len(run.predict(data.frame)) == len(data)
    assert not len(run.predict(data.frame[:0]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mlviz.forest(MOONS, trees=0), "number of trees"),
        (lambda: mlviz.forest(MOONS, max_features=3), "from 1 to 2"),
        (lambda: mlviz.forest(MOONS, redraw="leaf"), "redraw"),
        (lambda: mlviz.forest(MOONS, test=1), "between 0 and 1"),
        (lambda: mlviz.forest(mlviz.generate("moons", n=200_000)), r"the limit is \d+ trees"),
        (lambda: mlviz.forest(CURVE, trees=1).scores(CURVE.frame), "no classes"),
        (lambda: mlviz.show(mlviz.forest(MOONS, trees=1), ask=(1, 2, 3)), "a value for each"),
        (lambda: mlviz.show(mlviz.forest(MOONS, trees=1), ask=121), "no row 121"),
    ],
)
def test_bad_input_says_why(call, message):
    with pytest.raises(mlviz.InputError, match=message):
        call()


def test_only_the_drawn_features_are_sorted(monkeypatch):
    sorted_cells, every_cut = [], cuts.every_cut

    def counting(problem, level, rows, features, **options):
        sorted_cells.append(len(features) * len(level.rows))
        return every_cut(problem, level, rows, features, **options)

    monkeypatch.setattr(cuts, "every_cut", counting)
    run = mlviz.forest(mlviz.load("breast_cancer"), trees=20, max_features=3, max_depth=1)
    assert sum(sorted_cells) == 3 * np.count_nonzero(run.samples)


def test_the_error_curves_are_in_per_cent_like_the_words_beside_them():
    run = mlviz.forest(mlviz.generate("moons", n=100, noise=0.5), trees=5, test=0.3)
    panels = list(mlviz.show(run).scene.panels())
    tables = next(panel.tables for panel in panels if "errors" in getattr(panel, "tables", ()))
    assert tables["errors"].columns["test"][-1] == pytest.approx(100 * run.test_error)
    assert tables["deep"].columns["y"] == pytest.approx([100 * run.deep_tree_error])
