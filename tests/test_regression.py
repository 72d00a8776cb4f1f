from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Lasso, LinearRegression, Ridge

import mlviz
from mlviz import progress
from mlviz.lessons import links
from mlviz.lessons.regression import LESSON
from tests.awkward import TABLES, at_each_end, plays
from tests.scene_checks import words_at

NIST_B = -3482258.63459582
NIST_W = [
    15.0618722713733,
    -0.0358191792925910,
    -2.02022980381683,
    -1.03322686717359,
    -0.0511041056535807,
    1829.15146461355,
]
MODES = [
    {"mode": "closed"},
    {"mode": "closed", "ridge": 0.5},
    {"mode": "sgd", "epochs": 3},
    {"mode": "degree"},
    {"mode": "penalty"},
    {"mode": "penalty", "penalty": "lasso"},
    {"mode": "stopping", "most_epochs": 30},
]
seeds = st.integers(0, 10**6)


def table(X, y):
    return mlviz.load(pd.DataFrame(X).add_prefix("x").assign(y=y))


def random_problem(seed, n=40, d=6):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d)) @ (np.eye(d) + 0.3 * rng.normal(size=(d, d))) + rng.normal(size=d)
    return X, X @ (rng.normal(size=d) * (rng.random(d) < 0.6)) + rng.normal(3, 1, n)


def example(key):
    return LESSON.recipe(next(example.values for example in LESSON.examples if example.key == key)).value


def test_longley_matches_nist():
    fit = mlviz.least_squares(mlviz.load("longley"))
    np.testing.assert_allclose([*fit.w, fit.b], [*NIST_W, NIST_B], rtol=1e-10)
    assert not fit.singular
    assert "nearly singular" in words_at(example("longley").scene, 2)


def test_the_outside_copy_of_longley_matches_nist(cases):
    fit = mlviz.least_squares(mlviz.load(cases / "textbook" / "longley.csv", target="employed"))
    np.testing.assert_allclose([*fit.w, fit.b], [*NIST_W, NIST_B], rtol=1e-10)


def test_the_table_worked_by_hand():
    shown = example("by-hand")
    gram, moment = shown.run.normal_equations()
    assert (gram.tolist(), moment.tolist()) == ([[55, 15], [15, 5]], [102, 29])
    assert [*shown.run.w, shown.run.b] == pytest.approx([1.5, 1.3])
    assert r"55 & 15 \\ 15 & 5" in words_at(shown.scene, 6)
    assert r"\frac{1}{50} \begin{bmatrix} 5 & −15 \\ −15 & 55" in words_at(shown.scene, 7)
    assert shown.run.predict(pd.DataFrame({"hours": [10]})) == pytest.approx([16.3])


def test_the_ridge_slope_is_four_fifths():
    shown = example("ridge-by-hand")
    assert (shown.run.w[0], shown.run.b) == (pytest.approx(0.8), 0)
    assert r"\frac{4}{2 + \textcolor{change}{3}} = \textcolor{model}{0.8}" in words_at(shown.scene, -1)


def test_a_link_carries_a_small_table_and_an_exact_lambda():
    link = links.link(LESSON, {"mode": "closed", "ridge": 1 / 3}, table([[1], [2], [6]], [2, 3, 7]))
    opened = links.read(LESSON, dict(parse_qsl(urlsplit(link).query, keep_blank_values=True)))
    shown = LESSON.recipe(opened.values, opened.table).value
    assert shown.run.w[0] == pytest.approx(14 / 15, rel=1e-14)
    assert r"\frac{14}{14 + \textcolor{change}{1}}" in words_at(shown.scene, -1)


@pytest.mark.parametrize(("key", "reason"), [("duplicate", "a column repeats"), ("wide", "more weights")])
def test_a_singular_example_says_so_and_gives_the_shortest_answer(key, reason):
    shown = example(key)
    X, y = shown.run.problem.part()
    assert shown.run.singular
    assert "singular" in repr(shown.run)
    np.testing.assert_allclose(shown.run.w, np.linalg.pinv(X - X.mean(0)) @ y, atol=1e-12)
    assert reason in words_at(shown.scene, -2)
    assert not mlviz.least_squares(shown.run.problem.data, ridge=1e-6).singular


@given(seeds, st.sampled_from([(4, 9), (9, 9), (30, 4)]))
def test_the_shortest_answer_is_in_the_tables_own_units(seed, shape):
    X, y = random_problem(seed, *shape)
    X = np.column_stack([X, 100 * X[:, 0], X[:, 1] - X[:, 2] + 7, np.full(len(X), 0.1)])
    fit = mlviz.least_squares(table(X, y))
    assert fit.singular
    np.testing.assert_allclose(fit.w, np.linalg.pinv(X - X.mean(0), rcond=1e-11) @ y, rtol=1e-6, atol=1e-7)


@given(seeds)
def test_units_do_not_change_the_fit(seed):
    X, y = random_problem(seed, d=3)
    units = np.array([1e-60, 1, 1e60])
    fit, oracle = mlviz.least_squares(table(X * units, y)), LinearRegression().fit(X, y)
    assert not fit.singular
    np.testing.assert_allclose([*fit.w * units, fit.b], [*oracle.coef_, oracle.intercept_], rtol=1e-8)


@given(seeds, st.sampled_from([1e-7, 0.01, 1, 1e4]), st.sampled_from([(40, 6), (5, 12)]))
def test_ridge_agrees_with_scikit_learn(seed, strength, shape):
    X, y = random_problem(seed, *shape)
    oracle = Ridge(alpha=len(X) * strength, solver="svd").fit(X, y)
    for fit in mlviz.least_squares(table(X, y), ridge=strength), mlviz.penalty_path(table(X, y), at=strength):
        np.testing.assert_allclose([*fit.w, fit.b], [*oracle.coef_, oracle.intercept_], rtol=1e-6, atol=1e-9)


@given(seeds, st.sampled_from([0.01, 0.3, 2, 1e3]), st.sampled_from([(40, 6), (10, 15)]))
def test_lasso_agrees_with_scikit_learn(seed, strength, shape):
    X, y = random_problem(seed, *shape)
    fit = mlviz.least_squares(table(X, y), lasso=strength)
    oracle = Lasso(alpha=strength / 2, tol=1e-13, max_iter=10**6).fit(X, y)
    np.testing.assert_allclose([*fit.w, fit.b], [*oracle.coef_, oracle.intercept_], atol=1e-6)
    assert ((fit.w == 0) == (oracle.coef_ == 0)).all()


def assert_no_weight_can_improve(path, slack):
    X, y = path.problem.part()
    for strength, theta in zip(path.strengths, path.thetas, strict=True):
        w, pull = theta[:-1], 2 * (y - X @ theta[:-1] - theta[-1]) @ X / len(X) / strength
        assert (np.abs(pull) <= 1 + slack).all()
        np.testing.assert_allclose(pull[w != 0], np.sign(w[w != 0]), atol=slack)


@given(seeds, st.integers(2, 9), st.integers(1, 9))
def test_lasso_is_optimal_on_exam_tables_full_of_ties(seed, n, d):
    rng = np.random.default_rng(seed)
    X = rng.integers(-1, 2, (n, d))
    path = mlviz.penalty_path(table(np.column_stack([X, -X[:, 0]]), rng.integers(0, 3, n)), "lasso")
    assert_no_weight_can_improve(path, 1e-6)


@given(seeds)
def test_lasso_is_optimal_on_high_powers(seed):
    data = mlviz.generate("curve", n=20, noise=0.4, seed=seed)
    assert_no_weight_can_improve(mlviz.penalty_path(data, "lasso", degree=15), 1e-2)


def test_lasso_reaches_exactly_zero_and_ridge_does_not():
    lasso = example("diamond").run
    ridge = mlviz.penalty_path(lasso.problem.data, "ridge", standardise=True)
    assert sorted(set((lasso.thetas[:, :-1] == 0).sum(1))) == [0, 1, 2]
    assert ridge.thetas.all()
    for path in lasso, ridge:
        assert (np.diff(path.norms) <= 0).all()
        rival = path.problem.errors(path.problem.with_bias(path.rival()))
        np.testing.assert_allclose(rival, path.errors, rtol=1e-3)


def test_each_degree_agrees_with_numpy_and_validation_finds_overfitting():
    shown = example("overfitting")
    fits, frame = shown.run, shown.run.problem.data.frame
    training, held = (frame.iloc[rows] for rows in fits.problem.parts)
    for degree, errors in enumerate(fits.errors):
        curve = np.polynomial.Polynomial.fit(training.x, training.y, degree)
        np.testing.assert_allclose(
            errors, [((curve(rows.x) - rows.y) ** 2).mean() for rows in (training, held)], 1e-6
        )
    assert fits.errors[-1, 1] > 10 * fits.errors[fits.best_degree, 1]
    assert "Underfitting" in words_at(shown.scene, 1)
    assert "Overfitting" in words_at(shown.scene, -1)


def test_sgd_arrives_at_the_closed_form():
    shown = example("sgd")
    oracle = LinearRegression().fit(*shown.run.problem.part())
    np.testing.assert_allclose(shown.run.theta, [*oracle.coef_, oracle.intercept_], atol=0.01)
    assert "The same answer" in words_at(shown.scene, -1)


def test_too_high_a_rate_diverges_and_keeps_its_finite_epochs():
    run = mlviz.least_squares_by_sgd(mlviz.load("auto_mpg"), rate=0.1)
    assert run.outcome == "diverged"
    assert np.isfinite(run.theta).all()
    assert "Diverged" in words_at(mlviz.show(run).scene, -1)


def test_early_stopping_keeps_the_best_epoch_of_plain_descent():
    data = mlviz.generate("curve", n=30, noise=0.35, seed=6)
    run = mlviz.early_stopping(data, degree=12, validation=0.4, standardise=True, patience=1500, epochs=9000)
    (X, y), (X_held, y_held) = run.problem.part(0), run.problem.part(1)
    np.testing.assert_allclose([X.mean(0), X.std(0) - 1], 0, atol=1e-12)  # by the training rows alone
    w, b, history = np.zeros(12), 0.0, []
    for _ in range(run.training.last + 1):
        history.append((((X_held @ w + b - y_held) ** 2).mean(), *w))
        miss = X @ w + b - y
        w, b = w - run.rate * 2 * miss @ X / len(X), b - run.rate * 2 * miss.mean()
    assert run.best_epoch == history.index(min(history))
    assert (run.outcome, run.training.last) == ("stopped", run.best_epoch + 1500)
    np.testing.assert_allclose(run.w, min(history)[1:], atol=1e-9)


def test_sgd_becomes_cheaper_as_features_are_added():
    counts = mlviz.least_squares_cost(1000, epochs=10).to_frame().set_index("d")
    assert counts.loc[10].tolist() == pytest.approx([1000, 100_000 + 1000 / 3, 200_000])
    assert counts.index[counts.sgd < counts.closed_form][0] == 20


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda data: mlviz.least_squares(data, ridge=-1), "from 0"),
        (lambda data: mlviz.least_squares(data, ridge=1, lasso=1), "not both"),
        (lambda data: mlviz.polynomial_fits(data), "exactly one feature"),
        (lambda data: mlviz.early_stopping(data, validation=0), "validation rows"),
        (lambda _: mlviz.least_squares(mlviz.load("iris")), "predicts a number"),
        (lambda _: mlviz.least_squares_by_sgd(mlviz.generate("line", n=50_000)), "limit is 8 epochs"),
    ],
)
def test_bad_input_is_refused_with_a_reason(call, message):
    with pytest.raises(mlviz.InputError, match=message):
        call(mlviz.load("longley"))


@pytest.mark.parametrize("name", TABLES)
def test_an_awkward_table_plays_or_is_refused(name):
    played = [plays(LESSON, values, TABLES[name]) for values in MODES]
    assert played[0] or name in ("gaps", "huge on tiny")


@pytest.mark.parametrize(
    "values", [*MODES[2:], {"mode": "closed", "data": "line"}, {"mode": "cost"}], ids=str
)
def test_every_setting_at_each_end(values):
    played = [plays(LESSON, end) for end in at_each_end(LESSON, values, slow=("epochs", "most_epochs"))]
    assert played.count(False) <= 1  # early stopping with no validation rows


def test_a_lasso_fit_shows_its_path_from_that_lambda():
    scene = mlviz.show(mlviz.least_squares(mlviz.load("ridge_three"), lasso=0.7)).scene
    assert scene.values["place"][scene.timeline.start] == 0.7
    assert scene.values["w0"][scene.timeline.start] == pytest.approx((8 / 3 - 0.7) / (4 / 3))


@pytest.mark.parametrize("extra", ["plain", "twin", "constant"])
def test_a_long_table_is_condensed_with_progress_and_the_same_answers(extra):
    rng, n, heard = np.random.default_rng(0), 60_000, []
    X = rng.normal(5, 1, (n, 10)) * np.geomspace(0.1, 10, 10)
    X[:, 9] = {"plain": X[:, 9], "twin": X[:, 8], "constant": 0.1}[extra]
    y = X[:, :9] @ rng.normal(size=9) + rng.normal(size=n)
    data, centred = mlviz.load(pd.DataFrame(X).assign(y=y)), X - X.mean(0)
    with progress.listening(heard.append):
        fit = mlviz.least_squares(data)
    assert max(heard) > 0.5
    assert fit.singular == (extra != "plain")
    assert fit.w == pytest.approx(np.linalg.lstsq(centred, y, rcond=1e-9)[0], abs=1e-8)
    assert fit.centred_sums()[0] == pytest.approx(centred.T @ centred, abs=1e-4)
    assert fit.eigenvalues == pytest.approx(np.linalg.eigvalsh(centred.T @ centred), abs=1e-4)
    for penalty, rival in ("ridge", Ridge(0.2 * n)), ("lasso", Lasso(0.1, tol=1e-12, precompute=True)):
        path = mlviz.penalty_path(data, penalty, at=0.2)
        expected = rival.fit(X, y).predict(X)
        assert np.abs(X @ path.w + path.b - expected).max() < 1e-6
        assert path.mse == pytest.approx(np.mean((expected - y) ** 2))


def test_one_long_epoch_of_sgd_reports_progress():
    x, heard = np.linspace(0, 1, 12_000), []
    with progress.listening(heard.append):
        mlviz.least_squares_by_sgd(mlviz.load(pd.DataFrame({"x": x, "y": 2 * x})), epochs=1)
    assert any(0.2 < share < 0.8 for share in heard)
