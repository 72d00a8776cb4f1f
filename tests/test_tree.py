"""`mlviz.tree` against published trees, scikit-learn and brute force."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta, entropy
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import mlviz
from mlviz import progress
from mlviz.algorithms.tree import Rules, grow
from mlviz.algorithms.tree.pruning import expected_errors
from mlviz.algorithms.tree.sizes import log_tree_count
from mlviz.datasets import Dataset
from mlviz.runs.tree.story import whole_story

ALGORITHMS = ["id3", "c45", "cart"]


def table(**columns):
    return Dataset(pd.DataFrame(columns), list(columns)[:-1], list(columns)[-1])


def near(expected):
    return pytest.approx(expected, abs=0.001)


@pytest.fixture
def textbook(cases):
    return lambda name, *ignore: mlviz.load(cases / "textbook" / f"{name}.csv", ignore=ignore)


def random_table(seed, *, rows=40, classes=3, gaps=0.0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "few": rng.integers(0, 5, rows).astype(float),
            "kind": rng.choice(list("abcde"), rows),
            "real": rng.normal(size=rows).round(2),
            "side": rng.choice(["p", "q"], rows),
        }
    )
    frame = frame.mask(rng.random(frame.shape) < gaps)
    return table(**frame, y=rng.choice(list("ABC")[:classes], rows) if classes else rng.normal(size=rows))


# Published results


def test_play_tennis(textbook):
    for data in (mlviz.load("tennis"), textbook("play_tennis", "Day")):
        run = mlviz.tree(data)
        gains = run.gains(0).loc[["Outlook", "Humidity", "Wind", "Temperature"]]
        assert gains.gain.tolist() == near([0.2467, 0.1518, 0.0481, 0.0292])
        assert gains.gain_ratio.tolist() == near([0.1564, 0.1518, 0.0488, 0.0188])
        assert gains.loc["Outlook", ["impurity", "weighted"]].tolist() == near([0.940, 0.694])
        assert run.to_frame()[["feature", "where"]].to_numpy().tolist() == [
            ["Outlook", ""],
            ["Humidity", "Outlook = Sunny"],
            ["Wind", "Outlook = Rain"],
        ]


def test_gain_ratio_reduces_the_id_bias_and_the_guards_end_it():
    data = mlviz.load("tennis", features=["Day", "Outlook", "Temperature", "Humidity", "Wind"])
    gains = mlviz.tree(data, criterion="gain_ratio").gains(0)
    assert gains.loc[["Day", "Outlook"], "gain_ratio"].tolist() == near([0.247, 0.156])
    assert gains.chosen["Day"]
    assert mlviz.tree(data, algorithm="c45").gains(0).chosen["Outlook"]


def test_restaurant(textbook):
    for data in (mlviz.load("restaurant"), textbook("restaurant", "Example")):
        run = mlviz.tree(data)
        assert run.gains(0).loc[["Pat", "Type"], "gain"].tolist() == near([0.541, 0])
        assert run.to_frame().feature.tolist() == ["Pat", "Hun", "Type", "Fri"]
        assert run.gains(1).best.sum() == 5
        assert "None" in run.gains(0).branches["Pat"]
        assert "$$$" in run.gains(0).branches["Price"]
        [empty] = run.rules().query("rows == 0")["if"]
        assert empty.endswith("Type = French")


def test_buys_computer(textbook):
    run = mlviz.tree(textbook("buys_computer", "RID"), algorithm="cart")
    income = run.cuts(0, "income")
    assert dict(zip(income.group, income.weighted, strict=True)) == near(
        {("high",): 0.443, ("medium",): 0.458, ("low",): 0.450}
    )
    age = run.gains(0).loc["age"]
    assert [age.impurity, age.weighted] == near([0.459, 0.357])
    assert age.chosen
    assert age.branches[0] == "middle_aged"


def test_loan_default(textbook):
    for data in (mlviz.load("loans"), textbook("loan_default", "ID")):
        _, status, income = mlviz.tree(data, algorithm="cart").gains(0).itertuples()
        assert [income.impurity, income.threshold, income.weighted, status.weighted] == near(
            [0.42, 97.5, 0.3, 0.3]
        )
        assert (status.best, income.best, status.chosen, status.branches[0]) == (True, True, True, "Married")


def test_weather_needs_the_guards(textbook):
    for data in (mlviz.load("weather"), textbook("weather_numeric")):
        splits = mlviz.tree(data, algorithm="c45").to_frame()
        assert splits.feature.tolist() == ["outlook", "humidity", "windy"]
        assert splits["where"].tolist() == ["", "outlook = sunny", "outlook = rainy"]
        assert splits.threshold[1] == 77.5
        plain = mlviz.tree(data, criterion="gain_ratio").to_frame()
        assert (plain.feature[0], plain.threshold[0]) == ("temperature", 84)


def test_contact_lenses(textbook):
    data = textbook("contact_lenses")
    assert mlviz.tree(data).leaves == mlviz.tree(mlviz.load("lenses")).leaves == 9
    run = mlviz.tree(data, algorithm="c45")
    assert run.leaves == mlviz.tree(mlviz.load("lenses"), algorithm="c45").leaves == 4
    assert run.to_frame().feature.tolist() == ["tear-prod-rate", "astigmatism", "spectacle-prescrip"]
    truth = data.frame[data.target], run.predict(data.frame)
    assert confusion_matrix(*truth, labels=["soft", "hard", "none"]).tolist() == [
        [5, 0, 0],
        [0, 3, 1],
        [1, 0, 14],
    ]
    assert precision_recall_fscore_support(*truth, average="weighted")[:3] == near([0.924, 0.917, 0.916])


def test_gaps_as_in_quinlans_book():
    """C4.5: Programs for Machine Learning, chapter 3: the outlook of the twelfth day is unknown."""
    frame = mlviz.load("weather").frame.copy()
    frame.loc[11, "outlook"] = None
    run = mlviz.tree(table(**frame), algorithm="c45", prune="none")
    outlook = run.gains(0).loc["outlook"]
    assert [outlook.impurity, outlook.weighted, outlook.gain, outlook.split_info] == near(
        [0.961, 0.747, 0.199, 1.809]
    )
    assert run.tree.size[1:4] == pytest.approx(np.array([5, 3, 5]) * 14 / 13)
    asked = pd.DataFrame({"outlook": ["sunny"], "temperature": [70], "humidity": [None], "windy": ["FALSE"]})
    assert run.scores(asked).loc[0, "yes"] == pytest.approx(0.44, abs=0.005)


def test_pessimistic_errors_follow_the_binomial_limit():
    n, wrong = np.array([6.0, 9, 1, 16, 100]), np.array([0.0, 0, 0, 1, 12])
    assert (expected_errors(n, wrong, 0.25) / n)[:3] == near([0.206, 0.143, 0.750])
    assert expected_errors(n, wrong, 0.25) / n == pytest.approx(
        beta.ppf(0.75, wrong + 1, n - wrong), abs=0.006
    )


# Traps


@pytest.mark.parametrize(
    "options", [{}, {"algorithm": "cart"}, {"criterion": "gain_ratio"}, {"criterion": "error"}]
)
@pytest.mark.parametrize("values", [(0, 1), ("off", "on")])
def test_xor_is_split_though_nothing_gains(options, values):
    data = table(a=np.take(values, [0, 0, 1, 1]), b=np.take(values, [0, 1, 0, 1]), y=list("nyyn"))
    run = mlviz.tree(data, **options)
    assert run.gains(0).gain.tolist() == [0, 0]
    assert run.leaves == 4
    assert run.predict(data.frame).tolist() == list("nyyn")


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
def test_an_unseen_category_gets_the_majority_and_a_note(algorithm):
    run = mlviz.tree(table(colour=["blue", "red", "red"], y=list("nyy")), algorithm=algorithm)
    assert run.predict(pd.DataFrame({"colour": ["green", "blue"]})).tolist() == ["y", "n"]
    [step] = run.walk({"colour": "green"}).itertuples()
    assert step.answer == "y"
    assert "no training row" in step.note


def test_an_empty_branch_gets_its_parents_majority_and_a_note():
    run = mlviz.tree(table(a=list("pppqqqqq"), b=list("uuvuuuww"), y=list("nnyyyyyy")))
    last = run.walk({"a": "p", "b": "w"}).iloc[-1]
    assert last.answer == "n"
    assert "no training row" in last.note


def test_a_value_on_the_cut_goes_left_in_the_walk_and_the_prediction():
    run = mlviz.tree(table(x=[2, 4], y=["a", "b"]))
    assert run.predict(pd.DataFrame({"x": [3]})).tolist() == ["a"]
    assert run.walk({"x": 3}).branch.iloc[0] == "≤ 3"
    assert run.walk({"x": 3}).answer.iloc[-1] == "a"


def test_a_small_cut_is_printed_and_stored_as_on_paper():
    run = mlviz.tree(table(x=[0.0001, 0.0003], y=["a", "b"]))
    assert run.rules()["if"].tolist() == ["x ≤ 0.0002", "x > 0.0002"]
    assert run.to_frame().threshold[0] == 0.0002


@given(st.floats(-1e99, 1e99), st.sampled_from([1, 2, 3, 1000, 10**9, 10**15]))
def test_any_cut_parts_the_rows_it_claims_to(low, floats_apart):
    high = max(low + floats_apart * abs(np.spacing(low)), np.nextafter(low, np.inf))
    run = mlviz.tree(table(x=[low, high], y=["a", "b"]))
    printed = float(run.rules()["if"].iloc[0].removeprefix("x ≤ ").replace("−", "-"))
    assert low <= printed < high
    assert low <= run.to_frame().threshold[0] < high
    assert run.predict(run.data.frame).tolist() == ["a", "b"]


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"x": [1, 1], "c": ["u", "u"], "y": ["a", "b"]}, "no feature tells its rows apart"),
        ({"x": [np.nan, np.nan], "y": ["a", "b"]}, "no feature tells its rows apart"),
        ({"x": [1, 2, 3], "y": ["a", "a", "a"]}, "its rows all agree"),
        ({"x": [1], "y": ["a"]}, "its rows all agree"),
    ],
)
def test_a_leaf_says_why_it_stopped(columns, reason, algorithm):
    assert mlviz.tree(table(**columns), algorithm=algorithm).rules().stopped.tolist() == [reason]


def test_labels_come_back_as_written():
    labels = ["<=50K", "R&D", "$$$", "a.b", "it's", "</script>", "=1+1"]
    data = table(**{"a.b": labels, "=1+1": labels[::-1]})
    assert mlviz.tree(data).predict(data.frame).tolist() == labels[::-1]
    assert mlviz.tree(table(x=[1, 2], y=[-1, 1])).predict(pd.DataFrame({"x": [0, 5]})).tolist() == [-1, 1]


# Other implementations


def impurity_of(y, criterion):
    if criterion == "squared_error":
        return np.var(y)
    p = np.unique(y, return_counts=True)[1] / len(y)
    return {"entropy": entropy(p, base=2), "gini": 1 - p @ p, "error": 1 - p.max()}[criterion]


def brute_force(column, y, criterion, binary, least):
    """The best gain and its lowest threshold, by trying every split."""
    known = column.notna().to_numpy()
    x, values = column[known].to_numpy(), sorted(column.dropna().unique())
    if column.dtype.kind == "f":
        splits = [(x <= cut, cut) for cut in (np.array(values[1:]) + values[:-1]) / 2]
    elif binary:
        splits = [
            (np.isin(x, group), np.nan)
            for size in range(1, len(values))
            for group in combinations(values, size)
        ]
    else:
        splits = [(x, np.nan)]
    scored = []
    for branch, cut in splits:
        parts = [y[known][branch == value] for value in np.unique(branch)]
        if sum(len(part) >= least for part in parts) >= 2:
            after = sum(len(part) * impurity_of(part, criterion) for part in parts) / known.sum()
            scored.append((known.mean() * (impurity_of(y[known], criterion) - after), cut))
    return max(scored, key=lambda one: round(one[0], 9), default=(0, np.nan))


@pytest.mark.parametrize("criterion", ["entropy", "gini", "error", "squared_error"])
@given(
    seed=st.integers(0, 10**6),
    binary=st.booleans(),
    gaps=st.sampled_from([0, 0, 0.2]),
    least=st.sampled_from([1, 1, 4]),
)
def test_every_root_split_agrees_with_brute_force(criterion, seed, binary, gaps, least):
    data = random_table(seed, rows=25, classes=0 if criterion == "squared_error" else 2 + seed % 2, gaps=gaps)
    run = mlviz.tree(
        data, algorithm="cart" if binary else "id3", criterion=criterion, min_leaf=least, max_depth=1
    )
    y = data.frame.y.to_numpy()
    gain, cut = zip(
        *(brute_force(data.frame[name], y, criterion, binary, least) for name in data.features), strict=True
    )
    gains = run.gains(0)
    assert (gains.gain * gains.eligible).tolist() == pytest.approx(gain, abs=1e-9)
    assert gains.threshold.tolist() == pytest.approx(cut, nan_ok=True)
    if max(gain) > 1e-9:
        assert gains.chosen.argmax() == np.argmax(np.round(gain, 9))


@pytest.mark.parametrize("classes", [2, 0])
def test_ordering_many_categories_finds_the_best_group(classes):
    rng, criterion = np.random.default_rng(1), "gini" if classes else "squared_error"
    data = table(
        kind=rng.choice(list("abcdefghij"), 80),
        y=rng.choice(["A", "B"], 80) if classes else rng.normal(size=80),
    )
    best, _ = brute_force(data.frame.kind, data.frame.y.to_numpy(), criterion, True, 1)
    run = mlviz.tree(data, algorithm="cart", max_depth=1)
    assert run.gains(0).gain.iloc[0] == pytest.approx(best)
    assert run.cuts(0, "kind").gain.max() == pytest.approx(best)
    assert run.tree.impurity[0] - run.tree.size[1:] @ run.tree.impurity[1:] / 80 == pytest.approx(best)


def numeric_table(seed, classes, rows=400):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 4)).astype(np.float32).astype(float)
    signal = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=rows)
    y = np.digitize(signal, [-0.7, 0.7][: classes - 1]) if classes else signal
    return table(a=X[:, 0], b=X[:, 1], c=X[:, 2], d=X[:, 3], y=y), X, y


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@pytest.mark.parametrize("seed", range(6))
def test_cart_agrees_with_scikit_learn_at_every_node(criterion, seed):
    """scikit-learn breaks ties at random, so it is asked for one split of each of our nodes' rows."""
    data, X, y = numeric_table(seed, 0 if criterion == "squared_error" else 2 + seed % 2)
    least, model = (
        1 + 4 * (seed % 3),
        DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier,
    )
    run = mlviz.tree(data, algorithm="cart", criterion=criterion, max_depth=5, min_leaf=least)
    story = whole_story(run)
    for node in run.tree.splits():
        rows = story.rows_at(node).rows
        stump = model(criterion=criterion, max_depth=1, min_samples_leaf=least).fit(X[rows], y[rows]).tree_
        assert run.tree.impurity[node] == pytest.approx(stump.impurity[0])
        assert run.tree.gain[node] == pytest.approx(
            stump.impurity[0] - stump.n_node_samples[1:] @ stump.impurity[1:] / len(rows)
        )


@pytest.mark.parametrize("seed", range(4))
def test_regression_and_cost_complexity_agree_with_scikit_learn(seed):
    data, X, y = numeric_table(seed, 0)
    model = DecisionTreeRegressor(min_samples_leaf=8, random_state=0)
    path = model.cost_complexity_pruning_path(X, y).ccp_alphas
    to_the_root = mlviz.tree(data, algorithm="cart", min_leaf=8, prune="cost_complexity", alpha=100)
    assert [verdict.alpha for verdict in to_the_root.verdicts] == pytest.approx(path[1:])
    for alpha in (0, 0.01, 0.05):
        run = mlviz.tree(data, algorithm="cart", min_leaf=8, prune="cost_complexity", alpha=alpha)
        model.set_params(ccp_alpha=alpha).fit(X, y)
        assert run.predict(data.frame) == pytest.approx(model.predict(X))
        assert run.importance.tolist() == pytest.approx(model.feature_importances_)
        assert (run.leaves, run.depth) == (model.get_n_leaves(), model.get_depth())


def test_trees_grown_together_equal_trees_grown_alone():
    data = random_table(3, rows=60, gaps=0.1)
    problem, rules = mlviz.tree(data).coding.problem, Rules("gini", binary=True)
    samples = np.random.default_rng(0).multinomial(60, [1 / 60] * 60, 4)
    together = grow(problem, rules, samples=samples, tables=False)
    for root, sample in enumerate(samples):
        alone = grow(problem, rules, samples=sample[None])
        assert together.outputs(problem.columns, root) == pytest.approx(alone.outputs(problem.columns))


# Options


@pytest.mark.parametrize("prune", ["reduced_error", "cost_complexity"])
def test_pruning_on_validation_rows_shrinks_the_tree_and_never_hurts_them(prune):
    training, held_out = mlviz.split(mlviz.generate("moons", 300, 0.7), 0.4)
    full, pruned = (
        mlviz.tree(training, algorithm="cart", prune=how, validation=held_out) for how in ("none", prune)
    )
    wrong = [(run.predict(held_out.frame) != held_out.frame.y).sum() for run in (full, pruned)]
    assert pruned.leaves < full.leaves
    assert wrong[1] < wrong[0]
    curve = whole_story(pruned).results(held_out=True)[len(full.tree.splits()) :]
    assert wrong[1] == min(curve.sum((1, 2)) - np.trace(curve, axis1=1, axis2=2))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("rows", [40, 1500])
def test_each_step_counts_what_that_tree_predicts(algorithm, rows):
    data = random_table(5, rows=rows, gaps=0.08)
    run = mlviz.tree(data, algorithm=algorithm, prune="error_based")
    story, problem = whole_story(run), run.coding.problem
    matrices, leaves = story.results(), story.leaves()
    for step in np.unique(np.linspace(0, len(matrices) - 1, 12).astype(int)):
        tree = run.grown.cut(np.flatnonzero((story.split_at > step) | (story.cut_at <= step)))
        predicted = tree.outputs(problem.columns).round(9).argmax(1)
        assert matrices[step].tolist() == confusion_matrix(problem.y, predicted).tolist()
        assert leaves[step] == len(tree.leaves())
    assert leaves[-1] == run.leaves


def test_limits_stop_growth():
    data = mlviz.generate("moons", 200, 0.7)
    assert mlviz.tree(data, max_depth=3).depth == 3
    assert mlviz.tree(data, min_leaf=12).rules().rows.min() >= 12
    assert (
        mlviz.tree(data, min_gain=0.15).to_frame().gain.min() >= 0.15 > mlviz.tree(data).to_frame().gain.min()
    )


def test_ones_own_choices_can_beat_greed():
    data = mlviz.load("decoy")
    greedy, mine = mlviz.tree(data), mlviz.tree(data, choices={(): "Left"})
    assert (greedy.to_frame().feature[0], mine.leaves) == ("Hint", 4)
    assert greedy.leaves > 4
    assert (mine.predict(data.frame) == data.frame.Light).all()


def test_any_threshold_can_be_chosen_at_any_node():
    data = mlviz.load("iris")
    run = mlviz.tree(data, algorithm="cart", choices={(1,): ("sepal width (cm)", 3.125)})
    second = run.to_frame().iloc[1]
    assert (second.feature, second.threshold) == ("sepal width (cm)", 3.125)
    cuts = run.cuts(1, "sepal width (cm)")
    assert second.gain == pytest.approx(cuts.gain[cuts.threshold == 3.15].item())


def test_halving_questions_beat_a_lopsided_tree():
    balanced, lopsided = (mlviz.tree(mlviz.load("guess"), criterion=name) for name in ("entropy", "gini"))
    assert (balanced.depth, balanced.questions, lopsided.depth) == (3, 3, 7)


def test_what_a_tree_cares_about():
    data = mlviz.generate("moons", 120, 0.4)
    splits = mlviz.tree(data).to_frame()[["feature", "rows"]]
    same = {
        how: mlviz.tree(mlviz.disturb(data, how)).to_frame()[["feature", "rows"]].equals(splits)
        for how in ("rescale", "outlier", "resample", "fewer")
    }
    assert same == {"rescale": True, "outlier": True, "resample": False, "fewer": False}
    halves = mlviz.load("halves")
    assert mlviz.tree(halves).leaves == mlviz.tree(mlviz.disturb(halves, "rotate", degrees=90)).leaves == 2
    assert mlviz.tree(mlviz.disturb(halves, "rotate")).leaves > 8


def test_the_count_of_trees():
    assert [round(10 ** log_tree_count(d)) for d in (1, 2, 3, 4)] == [2, 9, 244, 238_145]


@pytest.mark.parametrize("scale", [1e-100, 1e90])
def test_the_scale_of_a_target_does_not_matter(scale):
    data, _, y = numeric_table(0, 0, rows=80)
    scaled = table(**data.frame.assign(y=(y + 1000) * scale))
    options = {"criterion": "squared_error", "min_leaf": 4}
    assert mlviz.tree(scaled, **options).predict(data.frame) / scale - 1000 == pytest.approx(
        mlviz.tree(data, **options).predict(data.frame)
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "j48"}, "algorithm must be one of"),
        ({"criterion": "squared_error"}, "holds categories"),
        ({"max_depth": -1}, "greatest depth"),
        ({"min_leaf": 0}, "least rows"),
        ({"prune": "reduced_error"}, "needs validation rows"),
        ({"validation": 1}, "between 0 and 1"),
        ({"choices": {(): "Colour"}}, "chosen feature"),
        ({"choices": {(): ("Wind", 3)}}, "takes no threshold"),
        ({"choices": {0: "Wind"}}, "tuple of branch numbers"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(mlviz.InputError, match=message):
        mlviz.tree(mlviz.load("tennis"), **options)


def test_too_many_categories_are_refused():
    with pytest.raises(mlviz.InputError, match="past the limit of 1,000"):
        mlviz.tree(table(name=[f"n{i}" for i in range(1200)], y=["a", "b"] * 600))


def test_a_tree_that_peels_off_one_row_at_a_time_is_refused():
    with pytest.raises(mlviz.InputError, match="limit of 500 levels"):
        mlviz.tree(table(x=range(520), y=["a", "b"] * 260))


@pytest.mark.parametrize(
    ("y", "criterion"),
    [([3, 4, 5, 6] * 10, "entropy"), (range(100, 116), "squared_error"), ([0.5, 1, 1.5], "squared_error")],
)
def test_a_numeric_target_is_read_as_classes_or_as_a_quantity(y, criterion):
    assert mlviz.tree(table(x=range(len(y)), y=y)).settings.criterion == criterion


@pytest.mark.parametrize("prune", ["error_based", "reduced_error", "cost_complexity"])
def test_pruning_and_drawing_report_progress_so_that_they_can_be_abandoned(prune):
    def reports(work):
        shares = []
        with progress.listening(shares.append):
            work()
        assert all(0 <= share <= 1 for share in shares)
        return len(shares)

    data = mlviz.generate("moons", n=300, noise=0.7)
    run = mlviz.tree(data, prune=prune, validation=0.3)
    growing = reports(lambda: mlviz.tree(data, validation=0.3))
    assert reports(lambda: mlviz.tree(data, prune=prune, validation=0.3)) >= growing + len(run.verdicts)
    assert reports(lambda: mlviz.show(run).scene) >= len(run.verdicts)
