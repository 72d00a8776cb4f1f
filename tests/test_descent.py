"""The loop, the losses and the public functions, against independent truth."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.linear_model import LinearRegression, LogisticRegression, QuantileRegressor, SGDRegressor
from sklearn.metrics import log_loss, mean_absolute_error, mean_squared_error

import mlviz
from mlviz import progress
from mlviz.algorithms import losses
from mlviz.algorithms.curves import CURVES
from mlviz.algorithms.descent import batches, descend, linear_gradient

seeds = st.integers(0, 10_000)


def table(seed=0, n=30, d=2):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(n, d)), columns=[f"x{j}" for j in range(d)])
    frame["y"] = frame.to_numpy() @ rng.normal(size=d) + 1 + rng.normal(0, 0.3, n)
    return mlviz.load(frame, target="y")


def arrays(data):
    return data.frame[data.features].to_numpy(), data.frame[data.target].to_numpy()


def test_losses_have_scikit_learns_values():
    rng = np.random.default_rng(0)
    guess, y, codes, scores = (
        rng.normal(size=9),
        rng.normal(size=9),
        np.arange(9) % 3,
        rng.normal(size=(9, 3)),
    )
    mse = mean_squared_error(y, guess)
    found = [loss.value(guess, y) for loss in (losses.mse, losses.sse, losses.half_mse, losses.mae)]
    assert found == pytest.approx([mse, 9 * mse, mse / 2, mean_absolute_error(y, guess)])
    assert losses.logistic.value(guess, codes % 2) == pytest.approx(log_loss(codes % 2, expit(guess)))
    shares = np.exp(scores) / np.exp(scores).sum(1, keepdims=True)
    assert losses.cross_entropy.value(scores, codes) == pytest.approx(log_loss(codes, shares))


def test_huge_scores_do_not_overflow():
    scores = np.array([-1e300, 0, 1e300])
    assert losses.sigmoid(scores).tolist() == [0, 0.5, 1]
    assert losses.logistic.row_value(scores, np.ones(3)) == pytest.approx([1e300, np.log(2), 0])
    assert losses.softmax(scores).tolist() == [0, 0, 1]


@pytest.mark.parametrize("name", [*losses.REGRESSION_LOSSES, "logistic"])
@given(seed=seeds)
def test_a_linear_gradient_matches_finite_differences(name, seed):
    rng, loss = np.random.default_rng(seed), getattr(losses, name)
    X, y, theta, rows = (
        rng.normal(size=(8, 3)),
        rng.integers(0, 2, 8),
        rng.normal(size=3),
        rng.permutation(8)[:5],
    )
    expected = approx_fprime(theta, lambda at: loss.value(X[rows] @ at, y[rows]))
    assert linear_gradient(X, y, loss)(theta, rows) == pytest.approx(expected, abs=1e-4)


@given(seed=seeds)
def test_the_softmax_gradient_matches_finite_differences(seed):
    scores, codes = np.random.default_rng(seed).normal(size=(4, 3)), np.array([0, 2, 1, 2])
    expected = approx_fprime(scores.ravel(), lambda at: losses.cross_entropy.value(at.reshape(4, 3), codes))
    assert losses.cross_entropy.slope(scores, codes).ravel() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("name", CURVES)
def test_a_curves_slope_and_minima_match_finite_differences(name):
    curve = CURVES[name]
    for w in np.random.default_rng(0).uniform(-2, 2, (20, len(curve.start))):
        assert curve.slope(w) == pytest.approx(approx_fprime(w, curve.value), abs=1e-5)
    assert curve.slope(curve.minima) == pytest.approx(0, abs=1e-12)
    if name != "corner":
        bends = [np.linalg.eigvalsh(np.atleast_2d(approx_fprime(w, curve.slope))) for w in curve.minima]
        assert np.min(bends) > 0
        assert np.max(bends) == pytest.approx(curve.curvature, rel=0.01)


@given(n=st.integers(1, 40), size=st.integers(1, 50), seed=seeds)
def test_an_epoch_uses_each_row_once(n, size, seed):
    for epoch in batches(n, size, 2, np.random.default_rng(seed)):
        assert len(epoch) == -(-n // size)
        assert sorted(np.concatenate([np.arange(n)[rows] for rows in epoch])) == list(range(n))


def test_the_loop_takes_parameters_of_any_shape():
    goal = np.arange(6.0).reshape(2, 3)
    steps = descend(
        lambda theta, _: theta - goal, np.zeros((2, 3)), 0.5, batches(1, None, 99), tolerance=1e-6
    )
    *earlier, last = steps
    assert last.after == pytest.approx(goal, abs=1e-6)
    assert np.linalg.norm(earlier[-1].gradient) >= 1e-6 > np.linalg.norm(last.gradient)


@pytest.mark.parametrize(
    ("rate", "path", "regime", "outcome"),
    [
        (0.01, [1, 0.98, 0.9604], "crawling", "limit"),
        (0.2, [1, 0.6, 0.36], "converging", "converged"),
        (0.5, [1, 0, 0], "converging", "converged"),
        (0.9, [1, -0.8, 0.64], "oscillating", "limit"),
        (1, [1, -1, 1], "oscillating", "limit"),
        (1.001, [1, -1.002, 1.004004], "diverging", "diverged"),
    ],
)
def test_the_courses_numbers_on_w_squared(rate, path, regime, outcome):
    run = mlviz.curve_descent("square", w=1, rate=rate)
    assert run.to_frame()["w"][:3].tolist() == pytest.approx(path)
    assert (run.regime, run.outcome, run.stable_rate) == (regime, outcome, 1)


def test_a_local_minimum_a_plateau_and_a_saddle_hold_descent_up():
    assert mlviz.curve_descent("valleys", rate=0.021, steps=99).w == pytest.approx(1.1309, abs=1e-4)
    assert mlviz.curve_descent("valleys", rate=0.021, steps=200, momentum=0.8).w == pytest.approx(
        -1.3008, abs=1e-4
    )
    assert mlviz.curve_descent("plateau", w=3, rate=0.4, steps=99).w > 2.9
    assert mlviz.curve_descent("saddle", w=(1, 0), rate=0.1, steps=99).w == pytest.approx([0, 0], abs=1e-8)
    assert mlviz.curve_descent("saddle", w=(1, 1e-3), rate=0.1, steps=99).w == pytest.approx([0, 1], abs=1e-8)


def test_tens_diverge_and_the_finite_steps_are_kept():
    run = mlviz.descent(mlviz.load("tens"), rate=0.01, bias=False, epochs=5000)
    assert run.outcome == "diverged"
    assert run.stable_rate == pytest.approx(3 / 1400)
    assert run.path[1, 0] == pytest.approx(56 / 3)
    assert 20 < run.updates < 5000
    assert np.isfinite(run.to_frame().iloc[1:].to_numpy()).all()
    assert mlviz.descent(mlviz.load("tens"), rate=0.0021, bias=False, epochs=999).w == pytest.approx([2])


def test_200_rows_in_batches_of_5_make_40_000_updates():
    run = mlviz.descent(mlviz.generate("line", 200), batch_size=5, epochs=1000, shuffle=True)
    frame = run.to_frame()
    assert (run.updates, run.epochs, (frame["epoch"] == 1).sum()) == (40_000, 1000, 40)
    assert frame.iloc[-1][["update", "batch", "rows seen"]].tolist() == [40_000, 40, 200_000]


@pytest.mark.parametrize("loss", ["mse", "sse", "half_mse"])
def test_squared_losses_reach_least_squares(loss):
    data = table(d=4)
    run = mlviz.descent(data, rate=None, loss=loss, epochs=5000, tolerance=1e-10)
    truth = LinearRegression().fit(*arrays(data))
    assert run.outcome == "converged"
    assert run.updates < 5000
    assert [*run.w, run.b] == pytest.approx([*truth.coef_, truth.intercept_])
    assert run.predict(data.frame) == pytest.approx(truth.predict(arrays(data)[0]))


def test_mae_ignores_the_outlier_that_pulls_mse():
    data = mlviz.load("outlier")
    truth = QuantileRegressor(alpha=0).fit(*arrays(data))
    run = mlviz.descent(data, loss="mae", rate=0.3, decay=0.1, epochs=3000)
    assert run.losses[-1] == pytest.approx(
        mean_absolute_error(arrays(data)[1], truth.predict(arrays(data)[0])), 1e-3
    )
    assert run.w[0] > 0.9 > 0.4 > mlviz.descent(data, rate=0.1).w[0]


def test_stochastic_descent_in_file_order_is_scikit_learns():
    data = table()
    options = {"penalty": None, "learning_rate": "constant", "shuffle": False, "tol": None}
    truth = SGDRegressor(eta0=0.05, max_iter=3, **options).fit(*arrays(data))
    run = mlviz.descent(data, rate=0.05, loss="half_mse", batch_size=1, epochs=3)
    assert [*run.w, run.b] == pytest.approx([*truth.coef_, *truth.intercept_])


@given(
    seed=seeds, size=st.integers(1, 12), momentum=st.sampled_from([0, 0.7]), decay=st.sampled_from([0, 0.2])
)
def test_every_update_matches_a_plain_loop(seed, size, momentum, decay):
    data = table(seed, n=10)
    options = {"batch_size": size, "momentum": momentum, "decay": decay, "shuffle": True, "seed": seed}
    run = mlviz.descent(data, rate=0.03, epochs=3, **options)
    X, y = arrays(data)
    theta, velocity = np.zeros(3), np.zeros(3)
    for k, rows in enumerate(run.schedule.rows_of(run.recorded[1:])):
        parts = [2 * (theta @ [*X[row], 1] - y[row]) * np.array([*X[row], 1]) for row in rows]
        velocity = momentum * velocity + np.mean(parts, axis=0)
        theta = theta - 0.03 / (1 + decay * k) * velocity
        assert run.path[k + 1] == pytest.approx(theta)


@given(seed=seeds, momentum=st.sampled_from([0, 0.5]), loss=st.sampled_from(["mse", "sse", "half_mse"]))
def test_the_stable_rate_parts_convergence_from_divergence(seed, momentum, loss):
    data, options = table(seed), {"momentum": momentum, "loss": loss, "epochs": 400}
    limit = mlviz.descent(data, **options).stable_rate
    below, above = (mlviz.descent(data, rate=limit * share, **options) for share in (0.97, 1.03))
    assert below.losses[-1] < below.losses[0] < above.losses[-1]
    assert (below.outcome, above.outcome) == ("converged", "diverged")


def test_many_rates_at_once_are_the_single_runs():
    options = {"batch_size": 7, "momentum": 0.5, "tolerance": 0.2, "shuffle": True, "epochs": 60}
    run = mlviz.descent(table(), **options)
    rates = run.rates_to_try()[::4]
    together = run.at_rates(rates)
    ends = together.at(np.array([run.schedule.updates]))
    assert 0 < together.settled.sum() < len(rates)
    for lane, rate in enumerate(rates):
        alone = mlviz.descent(table(), rate=rate, **options)
        assert ends.after[lane, 0] == pytest.approx(alone.path[-1])
        assert (ends.update[lane, 0], together.verdict.regime[lane]) == (alone.updates, alone.regime)


@pytest.mark.parametrize("feature", ["weight (lb)", "acceleration", "year"])
@pytest.mark.parametrize(
    "options", [{}, {"standardise": True}, {"loss": "sse"}, {"batch_size": 20}, {"decay": 0.5}]
)
def test_the_rates_to_try_span_crawling_to_diverging(feature, options):
    run = mlviz.descent(mlviz.load("auto_mpg", features=[feature]), epochs=20, **options)
    regimes = run.at_rates(run.rates_to_try()).verdict.regime
    assert (regimes[0], regimes[-1]) == ("crawling", "diverging")


def test_standardising_lets_a_narrow_valley_converge():
    data = mlviz.load("auto_mpg", features=["acceleration"])
    raw, scaled = (mlviz.descent(data, rate=None, standardise=on) for on in (False, True))
    assert (raw.landscape.narrow, scaled.landscape.narrow) == (True, False)
    assert (raw.regime, scaled.outcome) == ("crawling", "converged")
    known = data.frame.dropna(subset="mpg")
    truth = LinearRegression().fit(known[["acceleration"]], known["mpg"])
    assert scaled.predict(known) == pytest.approx(truth.predict(known[["acceleration"]]))


def test_logistic_regression_is_scikit_learns():
    data = mlviz.load("breast_cancer", features=["mean radius", "mean texture", "mean smoothness"])
    run = mlviz.logistic(data, standardise=True, momentum=0.8, epochs=5000, tolerance=1e-10)
    X, labels = run.inputs.X, data.frame[data.target]
    truth = LogisticRegression(C=np.inf, tol=1e-12, solver="newton-cholesky").fit(X, labels)
    assert [*run.w, run.b] == pytest.approx([*truth.coef_[0], *truth.intercept_], rel=1e-6)
    assert run.predict(data.frame).tolist() == truth.predict(X).tolist()
    assert run.scores(data.frame)[list(truth.classes_)].to_numpy() == pytest.approx(
        truth.predict_proba(X), abs=1e-6
    )


def test_a_very_long_run_is_recorded_coarsely_to_its_last_update():
    reports = []
    with progress.listening(reports.append):
        run = mlviz.descent(table(n=5001, d=1), batch_size=1, epochs=5)
    assert len(run.path) < run.updates == run.recorded[-1] == 25_005
    assert reports == sorted(reports)
    assert reports[-1] > 0.98
    moves = run.trace.at(run.recorded[-9:])
    assert moves.after == pytest.approx(moves.before - 0.01 * moves.gradient)


def test_a_race_names_what_differs():
    data = table()
    race = mlviz.descent_race(*(mlviz.descent(data, batch_size=size, epochs=2) for size in (None, 5, 1)))
    assert race.to_frame().groupby("runner", sort=False)["update"].max().to_dict() == {
        "batch": 2,
        "mini-batch of 5": 12,
        "stochastic": 60,
    }
    with pytest.raises(mlviz.InputError, match="same table"):
        mlviz.descent_race(mlviz.descent(data), mlviz.descent(data, b=1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rate": 0}, "The rate"),
        ({"rate": float("nan")}, "The rate"),
        ({"loss": "hinge"}, "loss must be"),
        ({"batch_size": 0}, "batch size"),
        ({"epochs": 1.5}, "epochs"),
        ({"momentum": 1}, "momentum"),
        ({"w": (1,)}, "one number for each input"),
        ({"batch_size": 1, "epochs": 100_000}, "the limit is 13,333 epochs"),
    ],
)
def test_bad_settings_are_refused_with_a_reason(options, message):
    with pytest.raises(mlviz.InputError, match=message):
        mlviz.descent(table(), **options)
