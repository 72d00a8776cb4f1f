from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix
from sklearn.svm import SVC

import mlviz
from mlviz import progress
from mlviz.algorithms.svm import interior_point
from mlviz.lessons.svm import LESSON
from mlviz.scenes.svm.pictures import Cloud
from tests.awkward_tables import AWKWARD, ends_of, refusal_allowed, table_of
from tests.scene_checks import check_scene, words_at


def oracle(run, **options):
    """scikit-learn's machine, and its dual objective."""
    theirs = SVC(C=run.C, tol=1e-9, **options).fit(run.inputs.X, run.y)
    votes, support = theirs.dual_coef_[0], theirs.support_vectors_
    return theirs, np.abs(votes).sum() - votes @ (theirs.decision_function(support) - theirs.intercept_) / 2


@pytest.mark.parametrize("C", [0.01, 1, 50])
@pytest.mark.parametrize(
    "options",
    [
        {"kernel": "linear"},
        {"kernel": "poly", "degree": 3, "coef0": 1},
        {"kernel": "poly", "degree": 2, "coef0": 0, "gamma": 0.5},
        {"kernel": "rbf"},
        {"kernel": "rbf", "gamma": 2},
    ],
    ids=str,
)
def test_the_objective_and_the_predictions_are_scikit_learns(options, C):
    data, fresh = (mlviz.generate("moons", n=90, noise=0.4, seed=seed) for seed in (1, 2))
    run = mlviz.svm(data, C=C, **options)
    theirs, objective = oracle(run, **options)
    X = fresh.frame[fresh.features].to_numpy()
    assert run.objective == pytest.approx(objective, rel=1e-5)
    assert run.scores(fresh.frame)["1"].to_numpy() == pytest.approx(theirs.decision_function(X), abs=5e-3)
    assert (run.predict(fresh.frame) == theirs.predict(X)).all()
    assert set(run.support) == set(theirs.support_)


@pytest.mark.parametrize(
    ("name", "kernel"), [("breast_cancer", "linear"), ("breast_cancer", "rbf"), ("needles", "linear")]
)
def test_wide_tables_agree_with_scikit_learn(name, kernel):
    data = mlviz.load(name)
    data = data.take(np.arange(30)) if name == "needles" else data  # more features than rows
    run = mlviz.svm(data, kernel=kernel, standardise=True)
    theirs, objective = oracle(run, kernel=kernel)
    predicted = theirs.predict(run.inputs.X)
    assert run.objective == pytest.approx(objective, rel=1e-5)
    assert (run.predict(data.frame) == np.where(predicted > 0, *run.sides.values)).all()
    assert (run.fit.counts == confusion_matrix(run.y, predicted, labels=[1, -1])).all()


@pytest.mark.parametrize("C", [0.01, 1, 1000])
def test_solving_on_the_likely_rows_gives_the_optimum_of_all(C):
    rows = np.arange(400) % 380  # a repeated row may share its α with its twin in any way
    run = mlviz.svm(mlviz.load("breast_cancer").take(rows), kernel="rbf", C=C, standardise=True)
    whole = interior_point(run.lifted, run.y, C, lambda _: None)
    assert run.fit.w == pytest.approx(whole.w, abs=1e-5)
    assert np.bincount(rows, run.alpha) == pytest.approx(np.bincount(rows, whole.alpha), abs=1e-4)
    assert list(run.support) == list(np.flatnonzero(whole.alpha))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_single_fit_reports_its_progress(kernel):
    shares = []
    with progress.listening(shares.append):
        mlviz.svm(mlviz.generate("moons"), kernel=kernel)
    assert len(set(shares)) > 5
    assert 0 <= min(shares) < max(shares) <= 1


def test_li_hangs_example_7_1():
    run = mlviz.svm(mlviz.load("lihang"), C=1000)
    assert [*run.w, run.b, *run.alpha] == pytest.approx([0.5, 0.5, -2, 0.25, 0, 0.25], abs=1e-9)
    assert run.width == pytest.approx(8**0.5)
    assert list(run.support) == [0, 2]


@given(
    st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3), st.sampled_from([1, -1])), max_size=14),
    st.sampled_from([0.001, 0.25, 1, 1000]),
)
def test_the_multipliers_prove_the_optimum_on_tied_and_repeated_rows(rows, C):
    rows = np.array([(0, 0, 1), (1, 0, -1), *rows])
    run = mlviz.svm(table_of(rows[:, :2], rows[:, 2]), C=C)
    w = (run.alpha * run.y) @ rows[:, :2]
    assert ((run.alpha >= 0) & (run.alpha <= C)).all()
    assert run.alpha @ run.y == pytest.approx(0, abs=1e-5 * C)
    assert run.objective == pytest.approx(run.alpha.sum() - w @ w / 2, rel=1e-5)


def test_along_c_the_margin_narrows_and_the_slack_falls():
    frame = mlviz.svm(mlviz.generate("blobs", noise=0.5), C=0.3).to_frame()
    assert 0.3 in frame.C.tolist()
    assert (np.diff(frame.width) <= 1e-7).all()
    assert (np.diff(frame.slack) <= 1e-5).all()


def test_a_kernel_has_no_weights():
    with pytest.raises(mlviz.InputError, match="no weight"):
        _ = mlviz.svm(mlviz.generate("circles"), kernel="rbf").w


@pytest.mark.parametrize("seed", range(3))
def test_no_perceptron_beats_the_widest_margin(seed):
    run = mlviz.widest_margin(mlviz.generate("blobs", n=40, seed=seed))
    theirs = SVC(kernel="linear", C=1e6, tol=1e-9).fit(run.inputs.X, run.y)
    assert run.separable
    assert run.margins[-1] == pytest.approx(1 / np.linalg.norm(theirs.coef_), rel=1e-5)
    assert 0 < run.margins[:-1].min() < run.margins[:-1].max() < run.margins[-1]


def test_overlapping_classes_are_said_to_have_no_margin():
    scene = mlviz.show(mlviz.widest_margin(mlviz.generate("xor"))).scene
    assert "No line keeps these classes apart" in words_at(scene, -1)


@pytest.mark.parametrize("lift", ["bowl", "squares"])
def test_the_lift_separates_circles_and_its_kernel_is_its_dot_product(lift):
    run = mlviz.kernel_trick(mlviz.generate("circles"), lift=lift)
    lifted, rows = run.lifted(run.inputs.X), np.arange(100)
    assert run.flat.counts.trace() < 75
    assert run.plane.counts.trace() == 100
    assert run.kernel(rows, rows[::-1]) == pytest.approx((lifted * lifted[::-1]).sum(1))


def test_lifting_to_squares_is_the_quadratic_kernel():
    run = mlviz.kernel_trick(mlviz.generate("circles", noise=0.5), lift="squares")
    theirs = SVC(kernel="poly", degree=2, gamma=1, tol=1e-9).fit(run.inputs.X, run.y)
    assert run.plane.score == pytest.approx(theirs.decision_function(run.inputs.X), abs=1e-3)


def test_a_drawn_contour_lies_on_its_level():
    run = mlviz.svm(mlviz.generate("circles"))
    cloud = Cloud(run.inputs, run.sides, run.y)
    points = cloud.contour((cloud.grid**2).sum(2), 4, 9)
    radius = np.hypot(*points.T)
    assert np.nanmax(np.abs(radius - np.where(radius < 2.5, 2, 3))) < 0.01
    # No piece joins the two circles, and none is missing.
    assert np.nansum(np.hypot(*np.diff(points, axis=0).T)) == pytest.approx(10 * np.pi, rel=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"C": 0}, "C must"),
        ({"kernel": "sigmoid"}, "kernel must"),
        ({"gamma": -1}, "γ must"),
        ({"degree": 0}, "degree"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(mlviz.InputError, match=message):
        mlviz.svm(mlviz.generate("blobs"), **options)


def test_what_cannot_be_solved_is_refused_with_the_remedy():
    with pytest.raises(mlviz.InputError, match="only one"):
        mlviz.svm(mlviz.load("one_point"))
    with pytest.raises(mlviz.InputError, match="Standardise"):
        mlviz.svm(AWKWARD["huge"])
    with pytest.raises(mlviz.InputError, match="1,587 rows"):
        mlviz.svm(mlviz.load("spambase"), kernel="rbf", standardise=True)
    with pytest.raises(mlviz.InputError, match="two inputs"):
        mlviz.kernel_trick(mlviz.load("iris"))


def test_labels_come_back_as_written():
    frame = pd.DataFrame({"a.b": [1, 2, 8, 9], "pay": ["<=50K", "<=50K", ">50K", ">50K"]})
    run = mlviz.svm(mlviz.load(frame, target="pay"))
    assert list(run.predict(frame)) == list(frame.pay)
    assert list(run.scores(frame).idxmax(axis=1)) == list(frame.pay)


@pytest.mark.parametrize("mode", ["margin", "soft", "lift", "kernel"])
@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_table_plays_or_is_refused(name, mode):
    not_two_inputs = ["one feature", "twin columns", "200 categories"] * (mode == "lift")
    for standardise in (False, True):
        too_large = ["huge", "huge and tiny", "far away"] * (not standardise)
        with refusal_allowed(name, not_two_inputs + too_large):
            given = {"mode": mode, "data": "own", "standardise": standardise}
            check_scene(LESSON.recipe(given, AWKWARD[name]).value.scene)


@pytest.mark.parametrize("example", ["widest", "slack", "lift", "rbf", "poly"])
def test_every_setting_plays_at_its_ends_or_is_refused(example):
    for values in ends_of(LESSON, example, {"n": 24}):
        with suppress(mlviz.InputError):
            check_scene(LESSON.recipe(values).value.scene)
