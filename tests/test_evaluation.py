"""The metrics against scikit-learn and against worked cases."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference
from sklearn.preprocessing import MultiLabelBinarizer

import mlviz

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ALPHABETS = [[0, 1], [3, 17, 400, -2], ["spam", "ham"], ["<=50K", "a.b", "</script>", "=1+1", "it's"]]


def same(ours, theirs):
    return np.allclose(ours, theirs, equal_nan=True)


def labelled_pairs(alphabet):
    return st.lists(st.tuples(*[st.sampled_from(alphabet)] * 2), min_size=1, max_size=30)


@pytest.mark.parametrize("alphabet", ALPHABETS)
@given(data=st.data(), beta=st.sampled_from([0.5, 1, 3]))
def test_every_figure_agrees_with_scikit_learn(alphabet, data, beta):
    actual, predicted = map(list, zip(*data.draw(labelled_pairs(alphabet)), strict=True))
    average = data.draw(st.sampled_from(["macro", "micro", "weighted"]))
    ours = mlviz.evaluate(actual, predicted, average=average, beta=beta, labels=alphabet)
    options = {"labels": alphabet, "beta": beta}
    theirs = reference.precision_recall_fscore_support(
        actual, predicted, average=average, zero_division=0, **options
    )
    assert same([ours.precision, ours.recall, ours.f_beta], theirs[:3])
    assert ours.matrix.tolist() == reference.confusion_matrix(actual, predicted, labels=alphabet).tolist()
    assert same([ours.accuracy, 1 - ours.error_rate], reference.accuracy_score(actual, predicted))
    each = reference.precision_recall_fscore_support(actual, predicted, zero_division=np.nan, **options)
    for place, label in enumerate(alphabet):
        one = mlviz.evaluate(actual, predicted, positive=label, beta=beta, labels=alphabet)
        assert same([one.precision, one.recall, one.f_beta], [figures[place] for figures in each[:3]])
        others = [guess != label for truth, guess in zip(actual, predicted, strict=True) if truth != label]
        assert same(one.specificity, np.mean(others) if others else np.nan)


@given(st.sampled_from(ALPHABETS).flatmap(labelled_pairs), st.sampled_from(["macro", "micro", "weighted"]))
def test_averages_cover_the_classes_that_occur(pairs, average):
    actual, predicted = map(list, zip(*pairs, strict=True))
    ours = mlviz.evaluate(actual, predicted, average=average)
    assert same(ours.f1, reference.f1_score(actual, predicted, average=average, zero_division=0))


def test_precision_with_no_predicted_positive_is_undefined_and_says_why():
    scores = mlviz.evaluate([1, 0, 0, 0], [0, 0, 0, 0])
    assert math.isnan(scores.precision)
    assert (scores.recall, scores.f1, scores.accuracy) == (0, 0, 0.75)
    assert scores.undefined == {"precision": "Undefined: no row was predicted positive."}
    averaged = mlviz.evaluate([1, 0, 0, 0], [0, 0, 0, 0], average="macro")
    assert averaged.precision == 0.375
    assert "counted as 0" in averaged.undefined["precision"]


def test_rows_are_true_and_the_positive_class_comes_first():
    actual, predicted = [1, 1, 1, 0, 0, 0], [1, 0, 0, 1, 0, 0]
    assert mlviz.evaluate(actual, predicted).matrix.tolist() == [[1, 2], [1, 2]]
    assert mlviz.evaluate(actual, predicted, positive=0).matrix.tolist() == [[2, 1], [2, 1]]
    assert mlviz.evaluate(["ham", "spam"], ["ham", "ham"]).positive == "spam"
    assert mlviz.evaluate([10, 9, 2], [10, 9, 2]).labels == ["2", "9", "10"]


@pytest.mark.parametrize(
    ("label", "positive", "matrix"),
    [
        (1, None, [[3, 0], [0, 0]]),
        (0, None, [[0, 0], [0, 3]]),
        ("ham", "spam", [[0, 0], [0, 3]]),
        ("a", "a", [[3, 0], [0, 0]]),
    ],
)
def test_a_matrix_keeps_its_size_when_a_class_is_absent(label, positive, matrix):
    assert mlviz.evaluate([label] * 3, [label] * 3, positive=positive).matrix.tolist() == matrix


def test_the_averages_part_on_a_failing_rare_class():
    pair = list("AAAAAAAABC"), list("AAAAAAABBA")
    scores = mlviz.evaluate(*pair)
    assert mlviz.evaluate(*pair, average="micro").f1 == scores.accuracy == 0.8
    assert (scores.f1, scores.f1_of_macros) == pytest.approx((0.514, 0.529), abs=5e-4)


def test_wekas_figures_for_the_contact_lenses():
    scores = mlviz.evaluate_counts([[5, 0, 0], [0, 3, 1], [1, 0, 14]], average="weighted")
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx((0.924, 0.917, 0.916), abs=1e-3)


def test_the_baseline_always_answers_with_the_commonest_class():
    baseline = mlviz.evaluate_counts([[8, 2], [40, 950]]).baseline
    assert (baseline.matrix.tolist(), baseline.accuracy) == ([[0, 10], [0, 990]], 0.99)


@pytest.mark.parametrize(
    "predicted", [[1.0, 0.0, 0.0], ["1", "0", "0"], [True, False, False], pd.Series([1, 0, 0], [7, 1, 0])]
)
def test_a_label_is_the_same_however_it_is_stored(predicted):
    assert mlviz.evaluate(np.array([1, 1, 0]), predicted).matrix.tolist() == [[1, 1], [0, 1]]


def test_columns_of_a_table_lose_their_gaps_with_a_note():
    data = mlviz.load(pd.DataFrame({"guess": ["a", None, "b"], "truth": ["a", "a", "a"]}))
    scores = mlviz.evaluate("truth", "guess", data=data)
    assert (scores.accuracy, scores.notes) == (0.5, ("1 row of 3 left out for gaps.",))


@given(st.lists(st.tuples(st.sampled_from(["yes", "no"]), st.integers(-4, 4)), min_size=1, max_size=40))
def test_curves_and_areas_agree_with_scikit_learn_on_tied_scores(rows):
    actual, scores = map(np.array, zip(*rows, strict=True))
    ours, truth = mlviz.evaluate_scores(actual, scores, positive="yes"), actual == "yes"
    for threshold in (-9, 0, 0.5, 9):
        theirs = reference.confusion_matrix(truth, scores >= threshold, labels=[True, False])
        assert ours.at(threshold).matrix.tolist() == theirs.tolist()
    assert same(
        ours.average_precision, reference.average_precision_score(truth, scores) if truth.any() else np.nan
    )
    assert same(ours.roc_area, reference.roc_auc_score(truth, scores))
    alarms, recall, thresholds = reference.roc_curve(truth, scores, drop_intermediate=False)
    steps = ours.to_frame()[::-1]
    assert same([1 - steps.specificity, steps.recall, steps.threshold], [alarms, recall, thresholds])


@given(
    st.lists(st.tuples(*[st.sets(st.sampled_from("abcd"))] * 2), max_size=12),
    st.sampled_from(["macro", "micro", "weighted"]),
)
def test_multilabel_figures_agree_with_scikit_learn(rows, average):
    actual, predicted = map(list, zip(({"a"}, {"b"}), *rows, strict=True))
    ours = mlviz.evaluate_multilabel(actual, predicted, average=average)
    binariser = MultiLabelBinarizer().fit(actual + predicted)
    pair = binariser.transform(actual), binariser.transform(predicted)
    theirs = reference.precision_recall_fscore_support(*pair, average=average, zero_division=0)
    assert same([ours.precision, ours.recall, ours.f1], theirs[:3])
    assert same(
        [ours.accuracy, ours.hamming_loss], [reference.accuracy_score(*pair), reference.hamming_loss(*pair)]
    )


@given(st.lists(st.tuples(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6)), min_size=1, max_size=20))
def test_regression_errors_agree_with_scikit_learn(rows):
    pair = list(zip(*rows, strict=True))
    ours = mlviz.evaluate_regression(*pair)
    theirs = reference.mean_absolute_error, reference.mean_squared_error, reference.root_mean_squared_error
    assert same([ours.mae, ours.mse, ours.rmse], [metric(*pair) for metric in theirs])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: mlviz.evaluate([1, 0], [1]), "one prediction for each"),
        (lambda: mlviz.evaluate([], []), "no row"),
        (lambda: mlviz.evaluate("AAB", "ABB"), "as a list"),
        (lambda: mlviz.evaluate([1, None], [1, 0]), "Row 2 is a gap"),
        (lambda: mlviz.evaluate([[1], [0]], [[1], [0]]), "one label"),
        (lambda: mlviz.evaluate(["a", "b"], ["a", "b"], positive="c"), "no class “c”"),
        (lambda: mlviz.evaluate(["a", "b"], ["a", "c"], labels=["a", "b"]), "not among the labels"),
        (lambda: mlviz.evaluate([1, 0], [1, 0], average="mean"), "average must be"),
        (lambda: mlviz.evaluate([1, 0], [1, 0], beta=0), "β must be"),
        (lambda: mlviz.evaluate([1, 0] * 1000, np.linspace(0, 1, 2000)), "Are they scores"),
        (lambda: mlviz.evaluate_counts([[1, 2], [3]]), "square"),
        (lambda: mlviz.evaluate_counts([[1, -2], [3, 0.5]]), "whole number"),
        (lambda: mlviz.evaluate_counts([[0, 0], [0, 0]]), "nothing to judge"),
        (lambda: mlviz.evaluate_counts([[1, 0], [0, 1]], ["a"]), "needs 2 names"),
        (lambda: mlviz.evaluate_scores([1, 0], ["high", "low"]), "numbers are needed"),
        (lambda: mlviz.evaluate_multilabel(["ab"], ["a"]), "as a list or a set"),
        (lambda: mlviz.evaluate_regression([1, 2], [1, math.inf]), "beyond"),
    ],
)
def test_bad_input_is_refused_with_the_reason(call, words):
    with pytest.raises(mlviz.InputError, match=words):
        call()
