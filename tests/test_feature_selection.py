from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.stats import pearsonr
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import mlviz
from mlviz.algorithms import feature_selection
from mlviz.lessons.feature_selection import LESSON
from tests.awkward_tables import AWKWARD, ends_of, refusal_allowed, table_of
from tests.scene_checks import check_scene, words_at

USEFUL = {"useful 1", "useful 2", "useful 3"}


def example(key, **changes):
    return LESSON.recipe(next(one for one in LESSON.examples if one.key == key).values | changes).value


def halved(name, **options):
    return mlviz.selection_task(mlviz.load(name), test=0.5, **options)


def l1_optimum(X, y, C):
    (n, d), A = X.shape, y[:, None] * X
    bounds = [(0, None)] * 2 * d + [(None, None)] + [(0, None)] * n
    return linprog(
        np.r_[np.ones(2 * d), 0, np.full(n, C)], -np.c_[A, -A, y, np.eye(n)], -np.ones(n), bounds=bounds
    ).fun


@pytest.mark.parametrize(
    ("name", "standardise"),
    [("needles", True), ("echoes", True), ("breast_cancer", False), ("tennis", False)],
)
def test_the_l1_objective_is_linprogs_at_every_c(name, standardise):
    run = mlviz.penalise_features(halved(name, standardise=standardise))
    assert run.l1.objective == pytest.approx(
        [l1_optimum(run.task.X, run.task.y, C) for C in run.prices], rel=1e-7
    )


@given(
    st.lists(st.tuples(*[st.integers(-2, 2)] * 3, st.sampled_from([1, -1])), max_size=12),
    st.sampled_from([0.01, 0.25, 0.5, 1, 1000]),
)
def test_the_l1_objective_is_linprogs_on_tied_and_repeated_rows(rows, C):
    rows = np.array([(0, 0, 0, 1), (1, 1, 0, -1), *rows])
    run = mlviz.penalise_features(table_of(rows[:, :3], rows[:, 3]), C=C, folds=2)
    assert run.objective == pytest.approx(l1_optimum(rows[:, :3], rows[:, 3], C), rel=1e-6)


def test_l1_drops_weights_to_exactly_zero_and_l2_does_not():
    run = example("l1").run
    assert set(run.chosen) >= USEFUL
    assert np.count_nonzero(run.w) == len(run.chosen) < 8
    assert not run.l1.w[-1].any()
    assert run.l2.w.all()
    theirs = SVC(kernel="linear", C=run.C, tol=1e-9).fit(run.task.X, run.task.y)
    assert run.l2.w[run.place] == pytest.approx(theirs.coef_[0], abs=1e-5)


@pytest.mark.parametrize("name", ["needles", "breast_cancer", "revision"])
def test_r_is_scipys_and_the_ranking_is_by_its_size(name):
    run = mlviz.filter_features(mlviz.load(name))
    frame = run.to_frame()
    expected = [pearsonr(run.task.data.frame[feature], run.task.y).statistic for feature in frame.feature]
    assert frame.r.tolist() == pytest.approx(expected)
    assert frame.abs_r.tolist() == pytest.approx(sorted(np.abs(expected), reverse=True))


def test_a_negative_correlation_can_rank_first():
    shown = example("pearson")
    assert shown.run.chosen == ["absences"]
    assert shown.run.to_frame().r.tolist() == pytest.approx([-0.9, 0.6])
    assert "|r| = 0.9" in words_at(shown.scene, 0)


@pytest.mark.parametrize("y", [[2, 4, 5, 4, 5], [0, 0, 1, 0, 1], ["no", "no", "yes", "no", "yes"]], ids=str)
def test_r_is_worked_on_a_visitors_five_rows(y):
    x, numbers = np.arange(1, 6), pd.Series(y).map(lambda label: {"no": -1, "yes": 1}.get(label, label))
    shown = LESSON.recipe({"mode": "filter", "data": "own", "test": 0.0}, table_of(x[:, None], y)).value
    words = words_at(shown.scene, 0)
    assert rf"\frac{{{(x - 3) @ (numbers - numbers.mean()):g}}}{{\sqrt{{10 \times" in words
    assert f"|r| = {pearsonr(x, numbers).statistic:.3f}" in words


def test_gains_are_the_textbooks(cases):
    data = mlviz.load(cases / "textbook" / "play_tennis.csv", target="PlayTennis", ignore=["Day"])
    gains = mlviz.filter_features(data, by="gain").to_frame().set_index("feature").gain.to_dict()
    assert gains == pytest.approx(
        {"Outlook": 0.2467, "Humidity": 0.1518, "Wind": 0.0481, "Temperature": 0.0292}, abs=1e-4
    )


def test_the_gain_of_a_number_is_that_of_scikit_learns_stump():
    run = mlviz.filter_features(mlviz.load("breast_cancer"), by="gain")
    for column, gain in zip(run.task.X.T, run.merits, strict=True):
        tree = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(column[:, None], run.task.y).tree_
        assert gain == pytest.approx(
            tree.impurity[0] - tree.impurity[1:] @ tree.n_node_samples[1:] / len(column)
        )


def test_the_opening_example_overfits_and_its_scores_are_scikit_learns():
    run = example("overfit").run
    task = run.task
    assert run.test.score[2] >= 0.95
    assert run.training.score[-1] == 1
    assert run.test.score[-1] < 0.7
    for size in (1, 3, 20, 50):
        columns = run.order[:size]
        theirs = make_pipeline(StandardScaler(), RidgeClassifier(0.01 * 50)).fit(task.X[:, columns], task.y)
        assert run.test.score[size - 1] == pytest.approx(theirs.score(task.test_X[:, columns], task.test_y))


def test_a_number_as_target_is_scored_by_r_squared():
    task = halved("longley")
    theirs = make_pipeline(StandardScaler(), Ridge(0.01 * len(task.y))).fit(task.X, task.y)
    assert mlviz.add_features(task).test.score[-1] == pytest.approx(theirs.score(task.test_X, task.test_y))
    assert list(mlviz.compare_selection(task).chosen) == ["all", "filter", "wrapper"]
    with pytest.raises(mlviz.InputError, match="needs classes"):
        mlviz.penalise_features(task)


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_the_search_is_scikit_learns(direction):
    X = np.random.default_rng(3).normal(size=(60, 5))
    y = np.where(X[:, 1] * X[:, 3] + X[:, 4] / 2 > 0, 1, -1)
    task = mlviz.selection_task(table_of(X, y), model="neighbours")
    run, folds = mlviz.search_features(task, direction=direction, keep=2), PredefinedSplit(np.arange(60) % 5)
    theirs = SequentialFeatureSelector(
        KNeighborsClassifier(), n_features_to_select=2, direction=direction, cv=folds
    )
    kept = theirs.fit(X, y).get_support(indices=True)
    assert run.sets[-1] == list(kept)
    assert run.standings[-1] == pytest.approx(
        cross_val_score(KNeighborsClassifier(), X[:, kept], y, cv=folds).mean()
    )


def test_the_count_of_models_is_the_number_trained(monkeypatch):
    trained = set()

    def spy(X, y, asked):
        predict = feature_selection.linear(X, y, asked)
        return lambda columns: (trained.add((id(predict), *columns)), predict(columns))[1]

    monkeypatch.setitem(feature_selection.MODELS, "linear", spy)
    run = mlviz.search_features(halved("needles"))
    assert set(run.chosen) == USEFUL
    assert not run.rounds[-1].taken
    assert run.models == len(trained) == 5 * (1 + 50 + 49 + 48 + 47)


def test_selection_never_sees_the_test_rows():
    data = mlviz.load("needles")
    task = mlviz.selection_task(data, test=0.5, standardise=True)
    frame, held_out = data.frame.copy(), np.setdiff1d(np.arange(100), task.inputs.rows)
    frame.loc[held_out, data.features] = np.random.default_rng(0).normal(5, 100, (50, 50))
    frame.loc[held_out, "label"] = "no"
    spoiled = mlviz.selection_task(replace(data, frame=frame), test=0.5, standardise=True)
    for by in ("correlation", "gain"):
        first, second = (mlviz.compare_selection(one, by=by) for one in (task, spoiled))
        assert first.chosen == second.chosen
        assert (first.test.score != second.test.score).all()


def test_the_filter_misses_xor_and_only_a_backward_search_finds_it():
    run, pair = example("xor").run, {"useful 1", "useful 2"}
    assert set(run.chosen["wrapper"]) == pair
    assert not pair & {
        *run.chosen["filter"],
        *run.chosen["embedded"],
        *mlviz.search_features(run.task).chosen,
    }
    assert run.test.score[1] < 0.6 < 0.95 < run.test.score[2]


def test_the_filter_keeps_duplicates_and_the_others_do_not():
    run = example("duplicates").run
    copies = {"A", "copy of A", "A again"}
    assert set(run.chosen["filter"]) == copies
    for method in ("wrapper", "embedded"):
        assert set(run.chosen[method]) - copies == {"B", "C"}
        assert len(run.chosen[method]) == 3
    assert run.test.score[1] + 0.15 < run.test.score[2:].min()


def test_a_category_is_kept_or_dropped_whole():
    run = mlviz.search_features(mlviz.load("tennis"), keep=4)
    assert run.chosen == run.task.features
    assert run.models == 5 * (1 + 4 + 3 + 2 + 1)


def test_too_long_a_search_is_refused_before_it_starts():
    with pytest.raises(mlviz.InputError, match="filter first"):
        mlviz.search_features(halved("spambase", model="neighbours"), direction="backward")


@pytest.mark.parametrize("mode", ["overfit", "filter", "wrapper", "embedded", "compare"])
@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_table_plays_or_is_refused(name, mode):
    other = {"test": 0.0, "standardise": False, "by": "gain", "direction": "backward", "model": "neighbours"}
    for changes in ({}, other):
        with refusal_allowed(
            name, ["two rows", "a number as target", "huge", "huge and tiny", "200 categories"]
        ):
            check_scene(LESSON.recipe({"mode": mode, "data": "own", **changes}, AWKWARD[name]).value.scene)


@pytest.mark.parametrize("key", ["overfit", "filter", "backward", "l1", "duplicates"])
def test_every_setting_plays_at_its_ends(key):
    for values in ends_of(LESSON, key, {"data": "echoes"}):
        check_scene(LESSON.recipe(values).value.scene)
