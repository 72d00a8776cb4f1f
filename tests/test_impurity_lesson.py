"""Bags, mixtures and splits: against published numbers, brute force, SciPy and scikit-learn."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

import mlviz
from mlviz.algorithms.bag import information
from mlviz.lessons.impurity import LESSON
from mlviz.player import View
from mlviz.player.reading import Moment
from tests.scene_checks import check_scene, words_at

BAGS = st.lists(st.integers(0, 9), min_size=1, max_size=6).filter(any)
SPLITS = st.lists(st.lists(st.integers(0, 9), min_size=3, max_size=3), min_size=1, max_size=4).filter(np.any)


def example(key):
    return LESSON.recipe(next(each for each in LESSON.examples if each.key == key).values).value


def all_words(run):
    scene = mlviz.show(run).scene
    check_scene(scene)
    return "\n".join(words_at(scene, step) for step in range(scene.timeline.steps))


def rows_of(scene, table, step):
    view = next(panel for panel in scene.panels() if isinstance(panel, View) and table in panel.tables)
    return Moment(scene, step).rows(view.tables[table])


def test_the_courses_bag_has_gini_88_of_144_both_ways():
    shown = example("bag")
    assert shown.run.gini == pytest.approx(88 / 144)
    assert "2 red, 4 blue and 6 yellow" in words_at(shown.scene, 0)
    wrong_pairs = [
        int(block["text"]) for block in rows_of(shown.scene, "blocks", 2) if block["strength"] > 0.5
    ]
    assert sorted(wrong_pairs) == [8, 8, 12, 12, 24, 24]
    assert words_at(shown.scene, 3).count(r"\frac{88}{144}") == 2


@given(BAGS)
def test_a_bag_agrees_with_scipy_and_with_counting_every_pair(counts):
    run, balls = mlviz.bag(counts), np.repeat(range(len(counts)), counts)
    assert run.entropy == pytest.approx(entropy(counts, base=2))
    assert run.gini == pytest.approx(np.mean([a != b for a, b in product(balls, balls)]))
    assert run.error == pytest.approx(min(np.mean(balls != guess) for guess in balls))
    sums = run.to_frame()[["entropy", "gini", "error"]].sum()
    assert list(sums) == pytest.approx([run.entropy, run.gini, run.error])


@given(BAGS)
def test_balls_are_drawn_in_the_colours_they_are_called(counts):
    run = mlviz.bag(counts)
    drawn = [ball["tone"] for ball in rows_of(mlviz.show(run).scene, "balls", 0)]
    assert [drawn.count(name) for name in run.names] == counts


def test_named_counts_keep_their_names_and_colours():
    scene = mlviz.show(mlviz.bag({"Green": 1, "red": 2})).scene
    assert [ball["tone"] for ball in rows_of(scene, "balls", 0)] == ["green", "red", "red"]


@pytest.mark.parametrize("k", range(2, 7))
def test_impurity_peaks_on_the_flat_bag_at_log_k_and_one_less_one_over_k(k):
    frame = mlviz.mixtures(k).to_frame()
    flat = frame.loc[frame.entropy.idxmax()]
    assert flat.iloc[:k].nunique() == 1
    assert [flat.entropy, flat.gini, flat.error] == pytest.approx([np.log2(k), 1 - 1 / k, 1 - 1 / k])
    assert frame.gini.idxmax() == frame.error.idxmax() == frame.entropy.idxmax()
    assert "Flat" in all_words(mlviz.mixtures(k))


@given(SPLITS)
def test_gain_is_mutual_information(counts):
    run, known = mlviz.split_bag(counts), information(np.array(counts))
    expected = mutual_info_score(None, None, contingency=np.array(counts)) / np.log(2)
    assert run.gain == pytest.approx(expected, abs=1e-9)
    assert known.of_branch + known.of_class - known.joint == pytest.approx(expected, abs=1e-9)
    assert known.independent == (expected < 1e-12)
    all_words(run)


def test_playtennis_by_outlook_is_worked_as_in_the_course():
    run = example("tennis").run
    assert dict(zip(run.branches, run.counts.sum(1), strict=True)) == {"Sunny": 5, "Overcast": 4, "Rain": 5}
    assert list(run.to_frame().entropy) == pytest.approx([0.971, 0, 0.971], abs=5e-4)
    assert r"0.940 - 0.694 ≈ \textcolor{good}{0.247}" in all_words(run)


def test_the_published_gains(cases):
    tennis = mlviz.load(cases / "textbook/play_tennis.csv", target="PlayTennis", ignore=["Day"])
    gains = [mlviz.split_table(tennis, name).gain for name in ("Outlook", "Humidity", "Wind", "Temperature")]
    assert gains == pytest.approx([0.2467, 0.1518, 0.0481, 0.0292], abs=1e-3)
    loans = mlviz.load(cases / "textbook/loan_default.csv", target="Defaulted", ignore=["ID"])
    income = mlviz.split_table(loans, next(filter(loans.is_numeric, loans.features)), criterion="gini")
    assert [income.threshold, income.before, income.after] == pytest.approx([97.5, 0.42, 0.3])


@pytest.mark.parametrize("criterion", ["entropy", "gini", "error"])
def test_a_number_is_cut_where_it_gains_most(criterion):
    data, feature = mlviz.load("iris"), "sepal width (cm)"
    every = [
        mlviz.split_table(data, feature, threshold=t, criterion=criterion) for t in set(data.frame[feature])
    ]
    assert mlviz.split_table(data, feature, criterion=criterion).gain == pytest.approx(
        max(run.gain for run in every)
    )


def test_the_independent_split_gains_nothing_and_error_alone_is_blind():
    assert list(example("independent").run.gains().gain) == [0, 0, 0]
    assert "are independent" in all_words(example("independent").run)
    blind = example("error-is-blind").run
    assert list(blind.gains().gain) == pytest.approx([0.2044, 0.075, 0], abs=1e-4)
    assert "Error sees no progress" in all_words(blind)


def test_clicks_fill_the_bag_and_move_balls_across():
    def click(name, mark, **settings):
        return LESSON.react({"name": name, "id": mark}, LESSON.values(settings))

    assert click("fill", "purple 1") == {"balls": (2, 4, 6, 0, 1)}
    assert click("fill", "purple -1", balls=(2, 4, 6, 0, 1)) == {"balls": (2, 4, 6)}
    assert click("fill", "red -1", balls=(1, 0)) == click("fill", None) == {}
    assert click("move", "0 red", mode="split") == {"left": (1, 3, 1)}
    assert click("move", "1 yellow", mode="split") == {"left": (2, 3, 2)}
    assert click("move", "0 blue", mode="split", middle=(0,)) == {"left": (2, 2, 1), "middle": (0, 1, 0)}


def test_a_branch_takes_no_more_than_the_bag_holds():
    run = LESSON.recipe({"mode": "split", "balls": (2, 4), "left": (9, 1, 5), "middle": (1, 1)}).value.run
    assert run.counts.tolist() == [[2, 1], [0, 1], [0, 2]]


AWKWARD = {
    "one row": {"x": [1.0], "y": ["a"]},
    "one class": {"x": [1.0, 2.0], "y": ["a", "a"]},
    "constant": {"x": [3, 3, 3], "y": ["a", "b", "a"]},
    "gaps": {"x": [1.0, None, 3.0, 4.0], "y": ["a", "c", "b", None]},
    "extreme": {"x": [-1e100, 1e-100, 1e100], "y": ["a", "b", "a"]},
    "many": {"x": [f"c{i % 200}" for i in range(5000)], "y": [f"k{i % 47}" for i in range(5000)]},
    "an ID": {"x": [f"r{i}" for i in range(20_000)], "y": ["a", "b"] * 10_000},
    "names": {"x": ["</script>", "a.b", "<<n>>"], "y": ["<=50K", "$$$", "$$$"]},
}


@pytest.mark.parametrize("table", AWKWARD.values(), ids=list(AWKWARD))
@pytest.mark.parametrize("split", [True, False])
def test_an_awkward_table_plays(table, split):
    given = {"mode": "table", "data": "own", "split": split}
    all_words(LESSON.recipe(given, mlviz.load(pd.DataFrame(table))).value.run)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mlviz.bag([0, 0]), "empty"),
        (lambda: mlviz.bag([]), "empty"),
        (lambda: mlviz.bag([1.5]), "whole number"),
        (lambda: mlviz.bag([-1, 2]), "whole number"),
        (lambda: mlviz.bag([float("nan")]), "whole number"),
        (lambda: mlviz.bag([1] * 7), "6 colours"),
        (lambda: mlviz.bag("246"), "list of counts"),
        (lambda: mlviz.split_bag([1, 2]), "list of counts"),
        (lambda: mlviz.split_bag([[1], [2]], criterion="chi"), "criterion"),
        (lambda: mlviz.mixtures(1), "from 2 to 6"),
        (lambda: mlviz.split_table(mlviz.load("tennis"), "PlayTennis"), "is the target"),
        (lambda: mlviz.split_table(mlviz.load("tennis"), "Wind", threshold=1), "no threshold"),
        (lambda: mlviz.split_table(mlviz.load(pd.DataFrame({"x": [np.nan], "y": ["a"]})), "x"), "gap"),
    ],
)
def test_bad_input_says_why(call, message):
    with pytest.raises(mlviz.InputError, match=message):
        call()
