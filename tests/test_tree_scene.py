"""What the decision tree lesson shows."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mlviz
from mlviz.lessons.tree import LESSON
from mlviz.player import Column, Grid, Tabs, View
from mlviz.player.reading import Moment
from mlviz.scenes.tree.diagram import tree_view
from mlviz.scenes.tree.layout import tidy
from tests.scene_checks import check_scene, words_at
from tests.test_tree import random_table, table

EXAMPLES = {example.key: example.values for example in LESSON.examples}
NAMES = ["<=50K", "R&D", "$$$", "a.b", "it's", "</script>", "=1+1"]


def shown(example, **changes):
    return LESSON.recipe({**EXAMPLES[example], **changes}).value


def view_with(scene, name):
    return next(panel for panel in scene.panels() if isinstance(panel, View) and name in panel.tables)


def test_play_tennis_is_worked_as_in_the_course():
    scene = shown("tennis").scene
    words = words_at(scene, 1)
    for expected in (
        "0.940",
        "H(Sunny) = H(2, 3) = 0.971",
        "H(Overcast) = H(4, 0) = 0",
        "- 0.694 ≈",
        "0.246 if rounded",
    ):
        assert expected in words
    assert "Outlook | 0.694 | 0.247 | ✓" in words
    assert "H(Weak) = H(6, 2) = 0.811" in words_at(scene, 1, candidate=2)
    assert "5 rows where Outlook is Sunny, Humidity has the highest" in Moment(scene, 2).sentence


def in_sight(scene, step, node=None):
    """The panels that show at a step if no tab has been clicked."""
    node = node or scene.layout
    if isinstance(node, Tabs):
        opened = Moment(scene, step)[node.follows] if node.follows else next(iter(node.tabs))
        return in_sight(scene, step, node.tabs[opened])
    children = getattr(node, "children", None)
    return [panel for child in children for panel in in_sight(scene, step, child)] if children else [node]


def test_the_first_step_gives_away_no_gain_and_no_winner():
    scene = shown("restaurant").scene
    first, second = (words_at(replace(scene, layout=Column(in_sight(scene, step))), step) for step in (0, 1))
    assert all(secret in second and secret not in first for secret in ("0.541", "0.459", "✓"))
    assert first.index("Alt |") < first.index("Pat |")
    assert "H(Yes) = H(3, 3) = 1" in first


@pytest.mark.parametrize(
    "example", ["tennis", "iris", "regression", "overfitting", "choose-threshold", "ask-point"]
)
def test_at_most_four_panels_show_at_once(example):
    assert len(in_sight(shown(example).scene, 1)) <= 4


@pytest.mark.parametrize("example", ["restaurant", "iris", "gaps", "reduced-error"])
def test_the_last_step_frames_exactly_the_finished_tree(example):
    scene = shown(example).scene
    view, end = view_with(scene, "nodes"), Moment(scene, scene.timeline.steps - 1)
    nodes = pd.DataFrame(end.rows(view.tables["nodes"])).query("gone > @end.step")
    assert (end[view.x.least_unit], end[view.y.least_unit]) == (0, 0)
    assert 0.5 < nodes.own_last.min() - end[view.x.low] < 1
    assert 0.5 < end[view.x.high] - nodes.own_last.max() < 1
    assert 0.5 < end[view.y.low] - nodes.depth.max() < 1


def test_the_ending_counts_every_leaf_that_is_not_pure():
    result = shown("lenses")
    tree = result.run.tree
    assert np.count_nonzero(tree.impurity[tree.leaves()]) == 2
    assert "2 are not pure" in words_at(result.scene, -1)


def test_a_deep_node_is_not_described_as_all_the_rows_that_pass_its_last_test():
    assert "For the 4 rows in the branch Hun = Yes," in Moment(shown("restaurant").scene, 3).sentence


def test_ties_empty_branches_and_zero_gain_are_said():
    restaurant = shown("restaurant").scene
    assert "5 features tie" in Moment(restaurant, 2).sentence
    assert "1 got no rows" in Moment(restaurant, 3).sentence
    assert "no split gains anything" in Moment(shown("xor").scene, 1).sentence
    assert "Day | 0.940 | 0.247 | ✓" in words_at(shown("id-ratio").scene, 1)


@pytest.mark.parametrize("example", ["lenses", "reduced-error", "cost-complexity"])
def test_pruning_is_played_cut_by_cut(example):
    result = shown(example)
    cases = list(result.scene.values["case"])
    assert [case == "cut" for case in cases if case in ("cut", "kept")] == [
        verdict.cut for verdict in result.run.verdicts
    ]
    for case in ("cut", "kept"):
        assert f"is {case}:" in words_at(result.scene, cases.index(case))


@pytest.mark.parametrize("example", ["iris", "reduced-error"])
def test_the_regions_are_the_predictions(example):
    result = shown(example)
    scene, run = result.scene, result.run
    view = view_with(scene, "leaves")
    for step in range(scene.timeline.steps):
        boxes = pd.DataFrame(Moment(scene, step).rows(view.tables["leaves"]))
        area = ((boxes.x2 - boxes.x) * (boxes.y2 - boxes.y)).sum()
        assert area == pytest.approx((view.x.high - view.x.low) * (view.y.high - view.y.low))
    middles = pd.DataFrame(
        dict(zip(run.coding.names, [(boxes.x + boxes.x2) / 2, (boxes.y + boxes.y2) / 2], strict=True))
    )
    assert boxes.tone.tolist() == [f"class{place}" for place in run.scores(middles).to_numpy().argmax(1)]


def test_the_curve_has_every_thresholds_gain():
    result = shown("iris")
    moment = Moment(result.scene, 2)
    curve = pd.DataFrame(moment.rows(view_with(result.scene, "curve").tables["curve"]))
    drawn, cuts = curve[curve.candidate == moment["candidate"]], result.run.cuts(1, "petal width (cm)")
    assert drawn.cut_at.tolist() == cuts.threshold.tolist()
    assert drawn.gain.tolist() == pytest.approx(cuts.gain.tolist())


def test_a_tidy_tree_has_no_overlap_and_centres_each_parent():
    tree = mlviz.tree(random_table(0, rows=200)).tree
    x = tidy(tree.parent)
    assert np.diff(x)[np.diff(tree.depth) == 0].min() >= 1 - 1e-9
    for node in tree.splits():
        assert x[node] == pytest.approx(x[tree.children(node)][[0, -1]].mean())


def test_the_large_example_draws_over_200_nodes():
    result = shown("large")
    assert len(view_with(result.scene, "nodes").tables["nodes"].columns["node"]) >= 200
    assert len(tree_view(result.run).tables["nodes"].columns["node"]) >= 200


def test_a_choice_drops_those_below_it_and_can_be_undone():
    def after(values, name, choice):
        return LESSON.changed(values, LESSON.react({"name": name, "id": json.dumps(choice)}, values))

    values = after(
        after(LESSON.values({"mode": "choose"}), "choose", [[], "Wind"]), "choose", [[0], "Temperature"]
    )
    result = LESSON.recipe(values).value
    assert result.run.to_frame().feature.tolist()[:2] == ["Wind", "Temperature"]
    assert "you chose Wind, with information gain 0.048; Outlook has 0.247" in words_at(result.scene, 1)
    assert "The greedy tree has 5 leaves" in words_at(result.scene, -1)
    assert after(values, "choose", [[], "Humidity"]).splits == '[[[],"Humidity"]]'
    assert after(values, "undo", [[], "Wind"]).splits == ""


def test_a_typed_threshold_sets_the_last_split_and_outlives_the_next_choice():
    values = LESSON.values(EXAMPLES["choose-threshold"] | {"cut": "4,9"})
    result = LESSON.recipe(values).value
    assert "you chose petal length ≤ 4.9," in Moment(result.scene, 1).sentence
    grid = next(
        panel for panel in result.scene.panels() if isinstance(panel, Grid) and panel.key and panel.click
    )
    width = next(row for row in Moment(result.scene, 2).rows(grid.table, "node") if "width" in row["name"])
    values = LESSON.changed(values, LESSON.react({"name": "choose", "id": width["id"]}, values))
    splits = LESSON.recipe(values | {"cut": "1.25"}).value.run.to_frame()
    assert splits.threshold.tolist()[:2] == [4.9, 1.25]


def test_a_threshold_is_asked_for_only_after_a_number_and_one_out_of_range_is_noted():
    def asks(splits):
        return "cut" in [s.key for s in LESSON.active(LESSON.values({"mode": "choose", "splits": splits}))]

    assert [asks(text) for text in ("", "[1]", '[[[],"Wind"]]', '[[[],"x",null]]')] == [
        False,
        False,
        False,
        True,
    ]
    assert "Not used: petal length (cm) ≤ 99" in shown("choose-threshold", cut="99").scene.notes[0]


@pytest.mark.parametrize(
    ("ask", "ending"),
    [
        ("Rain, Mild, High, Strong", "after 2 questions. It says No"),
        ("Fog, Mild, High, Weak", "no training row here had. So this node answers as if it were a leaf: Yes"),
        ("?, Mild, High, Strong", "blended by the share of the example that reached each: the tree says No"),
    ],
)
def test_asking(ask, ending):
    scene = shown("ask", ask=ask).scene
    check_scene(scene)
    assert ending in words_at(scene, -1)


def test_every_row_offered_can_be_asked_about():
    data = table(**{"a, b": ['say "x", y', "z", None], "n": [-0.5, np.nan, 2.0], "y": list("pqr")})
    values = {"mode": "ask", "data": "own"}
    scene = LESSON.recipe(values, data).value.scene
    grid = next(panel for panel in scene.panels() if isinstance(panel, Grid) and panel.click)
    for text, label in zip(grid.table.columns["id"], mlviz.tree(data).predict(data.frame), strict=True):
        assert LESSON.recipe(values | {"ask": text}, data).value.scene.values["answer"][-1] == label


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"mode": "ask", "ask": "Rain"}, "needs 4 values"),
        ({"mode": "choose", "splits": "[1]"}, "cannot be read"),
        ({"mode": "choose", "splits": '[[[],"Wind",1,2]]'}, "chosen feature"),
        ({"mode": "compare", "change": "rotate"}, "two features that are numbers"),
    ],
)
def test_what_cannot_be_shown_is_explained(changes, message):
    with pytest.raises(mlviz.InputError, match=message):
        shown("tennis", **changes)


def test_awkward_names_are_shown_as_typed():
    scene = mlviz.show(mlviz.tree(table(**{"</script>": NAMES, "it's": NAMES[::-1]}))).scene
    assert all(name in words_at(scene, 1) for name in NAMES)


AWKWARD = {
    "one row": table(x=[1.0], z=[2.0], y=["a"]),
    "one class": table(x=[1, 2, 3], y=["a"] * 3),
    "constant": table(x=[1] * 4, z=[5] * 4, y=list("abab")),
    "all gaps": table(x=[np.nan] * 4, c=[None] * 4, z=[1, 2, 3, 4], y=list("aabb")),
    "gaps on a plane": table(
        x=[1, np.nan, 3, 4, 5, 6], z=[1, 2, np.nan, 4, 0, 1], y=["a", "a", "b", "b", None, "a"]
    ),
    "extremes": table(x=[1e-100, 2e-100, 3e-100, 0], z=[-1e96, 1e96, 0, 1], y=[1e99, -1e99, 0.5, 1e-100]),
    "constant number": table(x=range(30), y=[0.1] * 27 + [0.2, 0.3, 0.4]),
    "200 categories": table(
        c=[f"c{i % 200}" for i in range(500)], x=np.arange(500) % 7, y=[f"k{i % 37}" for i in range(500)]
    ),
    "mixed": random_table(1, rows=300, gaps=0.15),
    "mixed number": random_table(2, rows=200, classes=0, gaps=0.15),
}


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize(
    "values",
    [
        {},
        {"algorithm": "c45", "mode": "choose"},
        {"algorithm": "cart", "mode": "ask"},
        {"algorithm": "cart", "prune": "cost_complexity", "alpha": 1e100},
        {"mode": "compare", "change": "outlier", "depth": 1},
        {"leaf": 50, "gain": 1e100},
    ],
    ids=str,
)
def test_awkward_tables_play(name, values):
    check_scene(LESSON.recipe(values | {"data": "own"}, AWKWARD[name]).value.scene)
