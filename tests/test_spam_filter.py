"""The spam filter against scikit-learn, and what its page says."""

import re
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import confusion_matrix
from sklearn.tree import DecisionTreeClassifier

import mlviz
from mlviz.algorithms.spam_filter import bag_of_words, vocabulary, words_of
from mlviz.lessons import links
from mlviz.lessons.catalog import lessons
from mlviz.lessons.spam_filter import LESSON
from mlviz.player.reading import Moment
from tests.scene_checks import check_scene, words_at

EXAMPLES = {example.key: example.values for example in LESSON.examples}


@pytest.fixture(scope="module")
def run():
    return mlviz.spam_filter(mlviz.load("messages"))


def table(messages, labels):
    return mlviz.Dataset(pd.DataFrame({"text": messages, "label": labels}), [], "label")


def every_step(scene):
    return "\n".join(words_at(scene, step) for step in range(scene.timeline.steps))


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("WIN, win £100 now!!", ["win", "£", "100", "now", "!"]),
        ("Don’t <b>'go'</b>…", ["don't", "b", "go"]),
        ("Grüße नमस्ते", ["grüße", "नमस्ते"]),
        ("免费，中奖", ["免", "费", "中", "奖"]),
        (" .,\n", []),
    ],
)
def test_what_counts_as_a_word(message, words):
    assert words_of(message) == words


@given(st.lists(st.text("abC ,.", max_size=20), min_size=1, max_size=8))
def test_the_bag_of_words_agrees_with_scikit_learn(messages):
    split = [words_of(message) for message in ["a b", *messages]]
    known = vocabulary(split[::2])
    theirs = CountVectorizer(binary=True, token_pattern=r"\w+", vocabulary=known).transform(
        ["a b", *messages]
    )
    assert np.array_equal(bag_of_words(split, known), theirs.toarray())


def test_the_test_messages_play_no_part_in_learning(run):
    assert set(run.vocabulary) == {
        word for message in run.messages(run.training) for word in words_of(message)
    }
    frame = run.data.frame.copy()
    frame.loc[run.test, ["message", "label"]] = ["zebra zebra free", "spam"]
    again = mlviz.spam_filter(mlviz.load(frame, target="label"), text="message")
    assert again.vocabulary == run.vocabulary
    assert np.array_equal(again.perceptron.weights, run.perceptron.weights)
    assert again.tree.to_frame().equals(run.tree.to_frame())


def test_both_models_and_their_matrices(run):
    X, spam = run.perceptron.training.X, run.is_spam[run.training]
    assert np.array_equal(X @ run.perceptron.w + run.perceptron.b > 0, spam)
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(X, spam)
    assert run.tree.to_frame()["feature"][0] == run.vocabulary[stump.tree_.feature[0]]
    frame = run.to_frame()
    assert run.predict(frame).equals(frame[["perceptron", "tree"]])
    for model, result in run.results.items():
        assert np.array_equal(
            result.matrix, confusion_matrix(frame["label"], frame[model], labels=["spam", "not spam"])
        )
        assert result.accuracy > result.baseline.accuracy


def test_the_words_of_a_message_add_up_to_its_score(run):
    message = "Click now, zebra: click for lunch"
    pushes = run.explain(message)
    assert pushes[["word", "known"]].to_numpy().tolist() == [
        [word, word != "zebra"] for word in words_of(message)
    ]
    row = pd.DataFrame([{word: int(word in words_of(message)) for word in run.vocabulary}])
    assert pushes["score"].iloc[-1] == run.perceptron.scores(row)["spam"][0]
    assert run.predict(message)["tree"][0] == run.tree.predict(row)[0]
    assert run.questions(message)[0] == ("now", True)


def test_the_learning_curve_rises_to_the_filter_itself(run):
    curve = mlviz.learning_curve(run, repeats=2).to_frame()
    assert curve["messages"].iloc[-1] == len(run.training)
    for model, result in run.results.items():
        assert curve[model].iloc[0] < curve[model].iloc[-1] == pytest.approx(result.accuracy)


def test_the_process_tells_the_real_numbers(run):
    scene = mlviz.show(run).scene
    text, end = every_step(scene), Moment(scene, scene.timeline.steps - 1)
    sparse = CountVectorizer(binary=True, analyzer=words_of).fit_transform(run.messages(run.training))
    assert f"stores all {np.prod(sparse.shape):,} cells. A sparse one stores only the {sparse.nnz:,}" in text
    assert f"After {run.perceptron.updates} mistakes" in text
    assert f"whether they have “{run.tree.to_frame()['feature'][0]}”" in text
    assert [end[f"{model}_share"] for model in run.results] == [
        result.accuracy for result in run.results.values()
    ]
    assert len(set(scene.values["chapter"])) == 6


def test_spambase_goes_through_the_same_process():
    shown = LESSON.recipe(EXAMPLES["spambase"]).value
    assert "57 features" in every_step(shown.scene)
    assert min(result.accuracy for result in shown.run.results.values()) > 0.8
    with pytest.raises(mlviz.InputError, match="no column of messages"):
        shown.run.explain("free")


def test_the_false_alarm_is_one():
    scene = LESSON.recipe(EXAMPLES["false-alarm"]).value.scene
    assert "perceptron says spam" in Moment(scene, scene.timeline.start).sentence


@pytest.mark.parametrize(
    "message", ["", "?", "</script> <<n>> **free** [[bad|x]]", " ".join(map(str, range(400)))]
)
def test_any_message_plays(run, message):
    check_scene(mlviz.show(run, message=message).scene)


ODD_TABLES = {
    "gaps": (
        ["buy now", None, "hello you", "buy it", "see you", "buy", "hi you"],
        ["s", "s", "h", None, "h", "s", "h"],
    ),
    "three rows": (["a b", "c d", "e f"], [1, -1, -1]),
    "all alike": (["the same"] * 8, [0, 1] * 4),
    "three classes": ([f"note {n % 3} of {n}" for n in range(12)], [10, 20, 30] * 4),
    "odd names": ([f"label </script> w{n % 2}" for n in range(9)], ["<=50K", "a.b"] * 4 + ["a.b"]),
}


@pytest.mark.parametrize("columns", ODD_TABLES.values(), ids=ODD_TABLES)
def test_an_odd_table_plays_in_every_mode(columns):
    played = 0
    for draw in range(2):
        with suppress(mlviz.InputError):
            for mode in LESSON.settings[0].options:
                scene = LESSON.recipe(
                    {"mode": mode, "data": "own", "draw": draw}, table(*columns)
                ).value.scene
                check_scene(scene)
                assert "undefined" not in every_step(scene)
            played += 1
    assert played


@pytest.mark.parametrize(
    "ends", [{"test": 0.9, "depth": 12, "words": 2000}, {"test": 0.1, "depth": 1, "words": 1}]
)
def test_the_ends_of_the_settings_play(ends):
    for mode in LESSON.settings[0].options:
        check_scene(LESSON.recipe(ends | {"mode": mode}).value.scene)


def test_a_table_of_categories_is_learned_from_its_features():
    run = mlviz.spam_filter(mlviz.load("tennis"))
    assert run.text is None
    assert "undefined" not in every_step(mlviz.show(run).scene)


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (table(["a b", "c d", "e f"], ["x"] * 3), {}, "same label"),
        (table(["a b"], ["x"]), {}, "two rows"),
        (table(["...", "?", ",", "-"] * 2, [0, 1] * 4), {}, "no words"),
        (table(["a", "b"], [0, 1]), {"text": "label"}, "is the target"),
        (table(["a", "b"], [0, 1]), {"text": "body"}, "no column"),
        (table(["a", "b"], [0, 1]), {"words": 0}, "number of words"),
    ],
)
def test_bad_input_is_explained(data, options, words):
    with pytest.raises(mlviz.InputError, match=words):
        mlviz.spam_filter(data, **options)


def test_every_link_of_the_closing_map_opens():
    assert LESSON.closing.count("<svg") == 7
    for address in map(urlsplit, re.findall(r'href="([^"]+)"', LESSON.closing)):
        assert links.read(lessons()[address.path], dict(parse_qsl(address.query))).example


def test_messages_with_no_text_are_listed_by_their_features():
    frame = pd.DataFrame({"cash": [2, 0] * 5, "lunch": [0, 3] * 5, "label": ["spam", "ham"] * 5})
    words = words_at(mlviz.show(mlviz.spam_filter(mlviz.load(frame, target="label"))).scene, 0)
    assert "row 1: cash 2 | spam\nrow 2: lunch 3 | ham" in words
