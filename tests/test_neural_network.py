import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn.metrics import confusion_matrix, log_loss
from sklearn.neural_network import MLPClassifier

import mlviz
from mlviz import progress
from mlviz.algorithms.neural_network import ACTIVATIONS, Network
from mlviz.lessons.neural_network import LESSON
from mlviz.player import Matrix, View
from mlviz.player.reading import Moment
from tests.awkward import TABLES, at_each_end, plays
from tests.scene_checks import words_at


def example(key):
    return LESSON.recipe(next(example.values for example in LESSON.examples if example.key == key)).value


def accuracy(run, frame):
    return (run.predict(frame) == frame[run.data.target]).mean()


@pytest.mark.parametrize("activation", ACTIVATIONS)
@given(st.integers(0, 10**6), st.lists(st.integers(1, 5), max_size=4), st.sampled_from([1, 3]))
def test_backpropagation_agrees_with_finite_differences(activation, seed, hidden, outputs):
    rng, network = np.random.default_rng(seed), Network([3, *hidden, outputs], ACTIVATIONS[activation])
    theta = rng.normal(0, 0.7, len(network.start(rng)))
    X, y = rng.normal(size=(7, 3)), rng.integers(0, max(outputs, 2), 7)
    slopes = approx_fprime(theta, network.mean_loss, 1e-7, X, y)
    np.testing.assert_allclose(network.gradient(theta, X, y), slopes, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_training_follows_scikit_learn_from_the_same_start(classes):
    data = mlviz.generate("circles", classes=classes)
    run = mlviz.network(data, hidden=(4, 3), epochs=25)
    X, y = run.inputs.X, run.codes if classes > 2 else 1 - run.codes
    options = {"solver": "sgd", "alpha": 0, "learning_rate_init": 0.1, "nesterovs_momentum": False}
    oracle = MLPClassifier((4, 3), activation="tanh", **options).partial_fit(X, y, classes=np.unique(y))
    start = run.network.layers(run.training.thetas[0].copy())
    oracle.coefs_, oracle.intercepts_ = map(list, zip(*start, strict=True))
    del oracle._optimizer  # it remembers the momentum of that first call
    for _ in range(25):
        oracle.partial_fit(X, y)
    for (W, b), its_W, its_b in zip(run.layers, oracle.coefs_, oracle.intercepts_, strict=True):
        np.testing.assert_allclose(np.vstack([W, b]), np.vstack([its_W, its_b]), atol=1e-9)
    assert run.to_frame().training_loss.iloc[-1] == pytest.approx(log_loss(y, oracle.predict_proba(X)))


@pytest.mark.parametrize(
    ("key", "kind", "classes"),
    [
        ("xor", "xor", 2),
        ("circles", "circles", 2),
        ("moons", "moons", 2),
        ("spiral", "spirals", 2),
        ("deep", "spirals", 2),
        ("classes", "spirals", 3),
        ("no-hidden", "blobs", 4),
    ],
)
def test_an_example_gets_95_percent_of_new_points(key, kind, classes):
    shown = example(key)
    assert accuracy(shown.run, mlviz.generate(kind, n=2000, seed=99, classes=classes).frame) >= 0.95
    assert "Learned." in words_at(shown.scene, -1)


@pytest.mark.parametrize(("key", "advice"), [("stuck", "another start"), ("linear", "only draw straight")])
def test_an_example_that_fails_says_why(key, advice):
    shown = example(key)
    assert accuracy(shown.run, shown.run.data.frame) < 0.8
    assert advice in words_at(shown.scene, -1)


def test_the_first_update_on_screen_is_the_one_done_by_hand():
    shown = example("xor")
    run, trip = shown.run, shown.run.first_pass()
    (W, b), (v, c) = run.network.layers(run.training.thetas[0])
    *x, label = run.data.frame.iloc[trip.row]
    a = np.tanh(x @ W + b)
    p = 1 / (1 + np.exp(-(a @ v + c).item()))
    error = p - (label > 0)
    blame = error * v[:, 0] * (1 - a**2)
    by_step = {
        2: a[0],
        4: p,
        5: -np.log(p if label > 0 else 1 - p),
        6: error,
        8: blame[1],
        9: v[0, 0] - 0.1 * error * a[0],
        11: W[1, 1] - 0.1 * blame[1] * x[1],
    }
    for step, value in by_step.items():
        assert f"{value:.3f}".rstrip("0").replace("-", "−") in words_at(shown.scene, step), step


def test_early_stopping_goes_back_to_the_best_epoch():
    shown = example("early-stopping")
    run, losses = shown.run, shown.run.to_frame()
    held = run.data.frame.iloc[run.parts[1]]
    assert run.outcome == "stopped"
    assert run.epoch == losses.validation_loss.idxmin() == losses.epoch.iloc[-1] - 400
    assert log_loss(held.y, run.scores(held)["1"]) == pytest.approx(losses.validation_loss.min())
    assert "learning the noise" in words_at(shown.scene, -3)
    matrix = next(panel for panel in shown.scene.panels() if isinstance(panel, Matrix))
    cells = Moment(shown.scene, shown.scene.timeline.steps - 1).rows(matrix.table)
    assert [cell["count"] for cell in cells] == list(
        confusion_matrix(held.y, run.predict(held), labels=[1, -1]).flat
    )


def test_the_boundary_is_painted_in_the_class_that_is_predicted():
    shown = example("classes")
    field = next(
        view.field for view in shown.scene.panels() if isinstance(view, View) and view.x.title == "x1"
    )
    (left, right, bottom, top), pixels = field.boxes[0], field.pixels[-1, 0]
    down, across = (np.indices(pixels.shape).reshape(2, -1) + 0.5) / len(pixels)
    frame = pd.DataFrame({"x1": left + across * (right - left), "x2": bottom + down * (top - bottom)})
    assert (np.array(list("ABC"))[pixels.ravel() // 16] == shown.run.predict(frame)).all()


def test_it_predicts_labels_as_written_and_scores_them_as_probabilities():
    data = mlviz.load("penguins")
    run, frame = mlviz.network(data, standardise=True), data.frame.dropna()
    scores = run.scores(frame)
    assert accuracy(run, frame) > 0.98
    assert list(scores) == ["Adelie", "Chinstrap", "Gentoo"]
    np.testing.assert_allclose(scores.sum(axis=1), 1)


def test_validation_rows_have_no_say_in_the_weights():
    data = mlviz.generate("moons")
    run = mlviz.network(data, validation=0.3, standardise=True, epochs=5)
    data.frame.loc[run.parts[1], "x1"] = 1000.0
    again = mlviz.network(data, validation=0.3, standardise=True, epochs=5)
    np.testing.assert_array_equal(run.training.thetas, again.training.thetas)


def test_a_run_reports_its_progress():
    shares = []
    with progress.listening(shares.append):
        mlviz.network(mlviz.generate("xor"), epochs=4)
    assert shares == [0.25, 0.5, 0.75, 1]


def test_too_high_a_rate_diverges():
    run = mlviz.network(mlviz.generate("moons"), hidden=(8, 8, 8), activation="linear", rate=100)
    assert run.outcome == "diverged"
    assert "Diverged" in words_at(mlviz.show(run).scene, -1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hidden": (9,)}, "from 1 to 8"),
        ({"hidden": (2,) * 7}, "at most 6"),
        ({"patience": 5}, "validation rows"),
        ({"activation": "step"}, "one of"),
        ({"batch_size": 1, "epochs": 20_000}, "limit is 4,000 epochs"),
    ],
)
def test_bad_input_is_refused_with_a_reason(options, message):
    with pytest.raises(mlviz.InputError, match=message):
        mlviz.network(mlviz.generate("xor"), **options)


@pytest.mark.parametrize("name", TABLES)
def test_an_awkward_table_plays_or_is_refused(name):
    small = {"epochs": 3, "units": 2, "layers": 1}
    variants = [{"by": "number"}, {"activation": "relu", "by": "number"}, {"standardise": True}]
    played = [plays(LESSON, small | values, TABLES[name]) for values in variants]
    assert all(played) or name in ("one row", "constant target", "gaps")


def test_every_setting_at_each_end():
    values = {"data": "spirals", "n": 40, "epochs": 4, "units": 2, "by": "number", "activation": "relu"}
    assert all(plays(LESSON, end) for end in at_each_end(LESSON, values, slow=("epochs",)))


def test_progress_is_reported_within_an_epoch():
    shares = []
    with progress.listening(shares.append):
        mlviz.network(mlviz.generate("moons", n=50), batch_size=1, epochs=2)
    assert len(shares) >= 100
    assert shares == sorted(shares)
