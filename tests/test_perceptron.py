"""The perceptron against the course, the books, exact fractions and scikit-learn."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron, SGDClassifier

import mlviz
from mlviz.runs.perceptron.margin import SEPARATOR

RULES = ("positive", "negative", "mistake")


def table(X, y):
    X = np.asarray(X, dtype=float).reshape(len(y), -1)
    frame = pd.DataFrame(X, columns=[f"x{j}" for j in range(X.shape[1])]).assign(y=y)
    return mlviz.Dataset(frame, list(frame.columns[:-1]), "y")


def arrays(data):
    return data.frame[data.features].to_numpy(), data.frame[data.target].to_numpy()


def by_hand(rows, labels, rate, at_zero, epochs, start):
    """Each visit's score and new weights, in exact fractions."""
    weights, visits = list(start), []
    for _ in range(epochs):
        clean = True
        for row, y in zip(rows, labels, strict=True):
            score = sum(w * x for w, x in zip(weights, [*row, 1], strict=True))
            guess = 1 if score > 0 or (score == 0 and at_zero == "positive") else -1
            if y * score <= 0 if at_zero == "mistake" else guess != y:
                weights, clean = [w + rate * y * x for w, x in zip(weights, [*row, 1], strict=True)], False
            visits.append([score, *weights])
        if clean:
            break
    return np.array(visits, dtype=float)


tenths = st.integers(-12, 12).map(lambda top: Fraction(top, 10))
pairs = st.tuples(tenths, tenths)


@given(
    st.lists(st.tuples(pairs, st.sampled_from([-1, 1])), min_size=1, max_size=9),
    st.sampled_from([Fraction(1), Fraction(1, 10), Fraction(3, 10)]),
    st.sampled_from(RULES),
    st.just((0, 0, 0)) | st.tuples(tenths, tenths, tenths),
)
def test_a_run_equals_the_hand_calculation(examples, rate, at_zero, start):
    rows, labels = zip(*examples, strict=True)
    *w, b = map(float, start)
    run = mlviz.perceptron(table(rows, labels), rate=float(rate), w=w, b=b, at_zero=at_zero, epochs=25)
    found = run.to_frame()[["score", "w[x0]", "w[x1]", "b"]].to_numpy()
    expected = by_hand(rows, labels, rate, at_zero, 25, start)
    np.testing.assert_allclose(found, expected, atol=1e-12)
    assert np.array_equal(found == 0, expected == 0)


def test_the_course_update():
    run = mlviz.perceptron(mlviz.load("one_point"), w=(2, 5), b=1)
    first, second = run.to_frame().iloc[:2].to_dict("records")
    assert (first["score"], first["mistake"], first["w[x1]"], first["w[x2]"], first["b"]) == (
        5.5,
        True,
        1,
        4.5,
        0,
    )
    assert (second["score"], second["mistake"]) == (3.25, True)


def check_li_hang(data):
    run = mlviz.perceptron(data, at_zero="mistake")
    assert run.to_frame().query("mistake")["row"].tolist() == [1, 3, 3, 3, 1, 3, 3]
    assert (run.w.tolist(), run.b, run.outcome) == ([1, 1], -3, "converged")


def test_li_hang():
    check_li_hang(mlviz.load("lihang"))


def test_li_hang_from_the_outside_file(cases):
    check_li_hang(mlviz.load(cases / "textbook" / "lihang_perceptron.csv", target="y"))


@pytest.mark.parametrize("rate", [1, 0.1, 0.3, 1e-9, 1e9])
@pytest.mark.parametrize(
    ("at_zero", "updates", "weights"),
    [("positive", 11, (2, 1, -3)), ("negative", 10, (2, 1, -2)), ("mistake", 18, (3, 2, -4))],
)
def test_the_and_gate(rate, at_zero, updates, weights):
    run = mlviz.perceptron(mlviz.load("and_gate"), rate=rate, at_zero=at_zero)
    assert run.updates == updates
    np.testing.assert_allclose([*run.w, run.b], np.multiply(weights, rate))


def test_the_rate_only_rescales_from_a_zero_start():
    data = mlviz.generate("blobs", 80, 0.5)
    slow, fast = (mlviz.perceptron(data, rate=rate) for rate in (0.1, 10))
    assert slow.to_frame()["mistake"].equals(fast.to_frame()["mistake"])
    np.testing.assert_allclose(fast.weights, 100 * slow.weights)
    slow, fast = (mlviz.perceptron(mlviz.load("lihang"), rate=rate, w=(-5, 5)) for rate in (0.1, 10))
    assert slow.updates != fast.updates


def test_hitting_the_cap_does_not_mean_inseparable():
    data = mlviz.load("close_pair")
    assert mlviz.perceptron(data).outcome == "limit"
    patient = mlviz.perceptron(data, epochs=1000)
    assert (patient.outcome, patient.epochs > 100, patient.predict(data.frame).tolist()) == (
        "converged",
        True,
        [-1, 1],
    )


@pytest.mark.parametrize(
    ("rows", "columns", "scale"), [(300, 2, 1), (30_000, 2, 1), (900, 120, 1), (200, 3, 1e-9), (200, 3, 1e60)]
)
def test_the_weights_agree_with_scikit_learn(rows, columns, scale):
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, columns))
    y = np.where(X[:, 0] + rng.normal(size=rows) > 0, 1, -1)
    run = mlviz.perceptron(table(X * scale, y), at_zero="mistake", epochs=3)
    if scale > 1:  # scikit-learn overflows here, and a bias this small next to the rows plays no part
        theirs = Perceptron(max_iter=3, tol=None, shuffle=False, fit_intercept=False).fit(X, y)
        np.testing.assert_allclose(run.w, theirs.coef_[0] * scale)
        return
    theirs = Perceptron(max_iter=3, tol=None, shuffle=False).fit(X * scale, y)
    np.testing.assert_allclose(run.weights, [*theirs.coef_[0], *theirs.intercept_])


def test_the_average_agrees_with_scikit_learn_and_with_the_table():
    data = table(np.random.default_rng(0).normal(size=(90, 3)), np.arange(90) % 2)
    run = mlviz.perceptron(data, at_zero="mistake", epochs=4, average=True)
    options = {"loss": "perceptron", "penalty": None, "learning_rate": "constant", "eta0": 1, "average": True}
    theirs = SGDClassifier(max_iter=4, tol=None, shuffle=False, **options).fit(*arrays(data))
    np.testing.assert_allclose(run.weights, [*theirs.coef_[0], *theirs.intercept_])
    np.testing.assert_allclose(run.weights, run.to_frame().iloc[:, -4:].mean())


def test_averaging_usually_lowers_the_test_error():
    def error(seed, average):
        return mlviz.perceptron(
            mlviz.generate("blobs", 300, 0.55, seed), epochs=5, held_out=0.3, average=average
        ).held_out_error

    assert np.mean([error(seed, False) - error(seed, True) for seed in range(12)]) > 0.02


def test_held_out_rows_are_neither_trained_on_nor_scaled_by():
    data = mlviz.load("breast_cancer")
    run = mlviz.perceptron(data, held_out=0.3, seed=2, standardise=True, epochs=3)
    training, test = mlviz.split(data, 0.3, 2)
    alone = mlviz.perceptron(training, standardise=True, epochs=3)
    np.testing.assert_allclose(run.weights, alone.weights)
    assert run.held_out_error == np.mean(alone.predict(test.frame) != test.frame[data.target])


@pytest.mark.parametrize("seed", range(4))
def test_early_stopping_keeps_the_first_best_epoch(seed):
    data, options = mlviz.generate("blobs", 120, 0.6, seed), {"held_out": 0.3, "shuffle": True}
    run = mlviz.perceptron(data, patience=4, **options)
    each = [mlviz.perceptron(data, epochs=epochs + 1, **options) for epochs in range(run.epochs)]
    best = int(np.argmin([one.held_out_error for one in each]))
    assert (run.outcome, run.best_epoch, run.epochs) == ("stopped", best + 1, best + 5)
    assert np.array_equal(run.weights, each[best].weights)


def test_a_stream_sees_each_row_once_and_its_rival_a_few_often():
    data = mlviz.generate("blobs", 100, 0.5)
    run = mlviz.online_perceptron(data, repeat=7)
    frame, training = run.to_frame(), mlviz.split(data, 0.3)[0]
    assert frame["row"].is_unique
    np.testing.assert_allclose(frame["running error"], frame["mistake"].expanding().mean())
    assert np.array_equal(run.online.weights, mlviz.perceptron(training, epochs=1).weights)
    assert np.array_equal(
        run.passes.weights, mlviz.perceptron(training.take(np.arange(7)), epochs=10).weights
    )


@pytest.mark.parametrize(("kind", "lift"), [("xor", "product"), ("circles", "polar")])
def test_new_features_separate_what_no_line_can(kind, lift):
    data = mlviz.generate(kind, 80, 0.15)
    assert mlviz.perceptron(data).outcome == "limit"
    run = mlviz.perceptron(data, lift=lift)
    assert run.outcome == "converged"
    assert np.array_equal(run.predict(data.frame), data.frame["y"])


def test_polar_coordinates_work_only_about_the_circles_centre():
    X, y = arrays(mlviz.generate("circles", 80, 0.1))
    moved = table(X + np.array([4, 1]), y)
    assert mlviz.perceptron(moved, lift="polar", epochs=500).outcome == "limit"
    assert mlviz.perceptron(moved, lift="polar", centre=(4, 1)).outcome == "converged"


@given(st.integers(2, 200), st.sampled_from([0.05, 0.2, 1, 2]), st.integers(0, 99), st.sampled_from(RULES))
def test_the_mistakes_stay_within_the_bound(n, margin, seed, at_zero):
    data = mlviz.separable_points(n, margin, seed)
    run = mlviz.perceptron(data, at_zero=at_zero, epochs=5000)
    bound, X = run.bound(SEPARATOR), arrays(data)[0]
    assert bound.margin == pytest.approx(margin)
    assert bound.radius == pytest.approx(np.sqrt((X**2).sum(1).max() + 1))
    assert run.outcome == "converged"
    assert run.updates <= bound.mistakes


def test_one_vs_rest_agrees_with_scikit_learn():
    data = table(np.random.default_rng(1).normal(size=(150, 4)), np.arange(150) % 4 * 10)
    run = mlviz.multiclass_perceptron(data, at_zero="mistake", epochs=5)
    theirs = Perceptron(max_iter=5, tol=None, shuffle=False).fit(*arrays(data))
    np.testing.assert_allclose(run.w, theirs.coef_)
    np.testing.assert_allclose(run.b, theirs.intercept_)
    assert np.array_equal(run.predict(data.frame), theirs.predict(arrays(data)[0]))


@given(st.lists(st.tuples(pairs, st.sampled_from("abc")), max_size=40))
def test_one_weight_vector_a_class_equals_the_hand_calculation(more):
    examples = [((1, 0), "a"), ((0, 1), "b"), ((1, 1), "c"), *more]
    weights = {label: np.zeros(3, dtype=object) for label in "abc"}
    for row, label in examples * 3:
        x = np.array([*row, 1], dtype=object)
        best = max("abc", key=lambda name: weights[name] @ x)
        weights[label], weights[best] = (
            (weights[label] + x, weights[best] - x) if best != label else [weights[best]] * 2
        )
    run = mlviz.multiclass_perceptron(table(*zip(*examples, strict=True)), strategy="joint", epochs=3)
    np.testing.assert_allclose(run.weights, np.array(list(weights.values()), dtype=float), atol=1e-9)


@pytest.mark.parametrize("strategy", ["one-vs-rest", "joint"])
def test_many_classes_need_no_hidden_layer(strategy):
    data = mlviz.generate("blobs", 90, 0.1, classes=5)
    run = mlviz.multiclass_perceptron(data, strategy=strategy, epochs=300)
    assert run.outcome == "converged"
    assert (
        run.predict(data.frame).tolist()
        == run.scores(data.frame).idxmax(axis=1).tolist()
        == data.frame["y"].tolist()
    )


def test_labels_come_back_as_written_and_the_larger_number_is_positive():
    assert mlviz.perceptron(table([1, -1], [7, 3])).w[0] > 0
    data = table([1, -1], ["<=50K", ">50K"])
    assert mlviz.perceptron(data).predict(data.frame).tolist() == ["<=50K", ">50K"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rate": 0}, "rate"),
        ({"w": (1,)}, "needs 2 numbers"),
        ({"w": (1, np.nan)}, "starting w"),
        ({"b": "1"}, "starting b"),
        ({"at_zero": "up"}, "at_zero"),
        ({"epochs": 10**9}, "5,000,000"),
        ({"seed": -1}, "seed"),
        ({"patience": 3}, "held_out"),
        ({"held_out": 1}, "hold out"),
        ({"lift": "cubic"}, "lift"),
        ({"lift": "polar", "centre": (1,)}, "centre"),
    ],
)
def test_bad_options_are_explained(options, words):
    with pytest.raises(mlviz.InputError, match=words):
        mlviz.perceptron(mlviz.load("and_gate"), **options)


def test_a_bound_needs_a_separating_line_and_a_zero_start():
    data = mlviz.load("and_gate")
    for line in ((1, 1, 0), (0, 0, 0)):
        with pytest.raises(mlviz.InputError, match="does not separate"):
            mlviz.perceptron(data).bound(line)
    with pytest.raises(mlviz.InputError, match="zero start"):
        mlviz.perceptron(data, b=1).bound((2, 2, -3))
