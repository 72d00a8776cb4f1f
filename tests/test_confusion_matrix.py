"""Models on held-out rows, and what the confusion-matrix lesson shows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

import mlviz
from mlviz.lessons.evaluation import LESSON
from mlviz.player import Matrix
from mlviz.player.notation import number
from mlviz.player.reading import Moment
from mlviz.runs.evaluation.models import LEARNERS
from mlviz.scenes.matrix import MOST_SHOWN, confusion_panel
from tests.scene_checks import check_scene, words_at

EXAMPLES = {example.key: example.values for example in LESSON.examples}
SETTINGS = {setting.key: setting for setting in LESSON.settings}


def scene_of(values, table=None):
    own = None if table is None else mlviz.load(pd.DataFrame(table))
    scene = LESSON.recipe(values | ({"data": "own"} if own else {}), own).value.scene
    check_scene(scene)
    return scene


def counts_at(scene, step, which=0):
    matrix = [panel for panel in scene.panels() if isinstance(panel, Matrix)][which]
    return [cell["count"] for cell in Moment(scene, step).rows(matrix.table)]


@pytest.mark.parametrize("model", LEARNERS)
def test_every_classifier_is_judged_on_two_classes_and_on_three(model):
    values = {"model": model, "data": "iris", "positive": "virginica"}
    shown = LESSON.recipe(values).value
    check_scene(shown.scene)
    assert shown.run.labels == ["virginica", "the rest"]
    assert counts_at(shown.scene, shown.scene.timeline.start) == shown.run.test.matrix.ravel().tolist()
    three = LESSON.recipe(values | {"mode": "classes"}).value
    check_scene(three.scene)
    assert three.run.test.matrix.shape == (3, 3)
    assert min(shown.run.test.accuracy, three.run.test.accuracy) > 0.65


def test_a_model_sees_only_the_training_rows():
    data, seen = mlviz.load("penguins", features=["bill length (mm)"]), []
    judged = mlviz.evaluate_model(data, lambda rows: seen.append(rows) or mlviz.tree(rows), seed=4)
    training, test = mlviz.split(mlviz.load(data.frame[[*data.features, data.target]].dropna()), seed=4)
    assert seen[0].frame.to_numpy().tolist() == training.frame.to_numpy().tolist()
    expected = reference.confusion_matrix(test.frame.species, mlviz.tree(training).predict(test.frame))
    assert judged.test.matrix.tolist() == expected.tolist()


def test_a_rare_class_brings_the_paradox_and_its_baseline():
    shown = LESSON.recipe(EXAMPLES["rare"]).value
    assert (shown.run.actual == "spam").mean() == pytest.approx(0.02, abs=1e-3)
    start = Moment(shown.scene, shown.scene.timeline.start)
    assert "always answering nonspam" in start.sentence
    assert start["baseline"] == Moment(shown.scene, shown.scene.timeline.steps - 1)["accuracy"]
    assert "The accuracy paradox" in words_at(scene_of(EXAMPLES["paradox"]), -1)


def test_two_models_must_share_their_split():
    data = mlviz.load("breast_cancer", features=["mean radius"])
    first, second = (mlviz.evaluate_model(data, model) for model in ("tree", "shallow_tree"))
    only_first, only_second = mlviz.compare_models(first, second).only_right
    assert only_first - only_second == first.test.matrix.trace() - second.test.matrix.trace()
    with pytest.raises(mlviz.InputError, match="same rows"):
        mlviz.compare_models(first, mlviz.evaluate_model(data, "tree", seed=1))


@given(
    st.lists(
        st.tuples(st.booleans(), st.sampled_from([-7, 0, 1e-4, 1 / 3, 0.5, 2 / 3, 0.9, 1, 12.5])), min_size=1
    )
)
def test_each_printed_threshold_gives_the_matrix_beside_it(rows):
    truth, scores = map(np.array, zip(*rows, strict=True))
    scene = mlviz.show(mlviz.evaluate_scores(truth, scores, positive=True)).scene
    called = set()
    for step, threshold in enumerate(scene.values["threshold"]):
        guess = scores >= float(number(threshold).replace("−", "-"))
        expected = [(side & said).sum() for side in (truth, ~truth) for said in (guess, ~guess)]
        assert counts_at(scene, step) == expected
        called.add(guess.sum())
    assert len(called) == len(set(scores)) + 1


def test_a_hundred_thousand_scores_make_a_small_exact_scene():
    rng = np.random.default_rng(0)
    truth = rng.random(100_000) < 0.3
    scores = rng.standard_t(2, len(truth)) + truth
    scene = mlviz.show(mlviz.evaluate_scores(truth, scores)).scene
    check_scene(scene)
    assert scene.timeline.steps < 200
    expected = reference.confusion_matrix(
        truth, scores >= scene.values["threshold"][70], labels=[True, False]
    )
    assert counts_at(scene, 70) == expected.ravel().tolist()
    assert scene.values["roc_area"] == pytest.approx(reference.roc_auc_score(truth, scores))


def test_an_undefined_figure_is_shown_with_its_reason():
    assert "undefined: no row was predicted positive" in words_at(scene_of(EXAMPLES["undefined"]), 3)
    assert "undefined: no row was predicted positive" in words_at(scene_of(EXAMPLES["ties"]), -1)
    assert "counted as 0" in " ".join(scene_of(EXAMPLES["averages"]).notes)


def test_both_macro_f1s_are_worked_and_the_chosen_one_leads():
    words = words_at(scene_of(EXAMPLES["averages"]), -1)
    assert all(figure in words for figure in ("Macro F1 is 0.514", "= 0.529", "micro F1 0.800", "0.767"))
    assert "Macro F1 is 0.529" in words_at(scene_of(EXAMPLES["averages"] | {"macro": "harmonic"}), -1)


def test_a_class_folds_into_four_counts():
    scene = scene_of({"mode": "counts", "counts": ((5, 1, 2), (3, 8, 0), (4, 6, 9))})
    assert counts_at(scene, 2, which=1) == [8, 3, 7, 20]


def test_scikit_learns_layout_is_shown_and_typed_into():
    values = LESSON.values({"mode": "counts", "counts": ((1, 2), (3, 4)), "layout": "sklearn"})
    assert counts_at(scene_of(values), 0) == [4, 3, 2, 1]
    assert LESSON.react({"name": "count", "id": 1, "x": "1,000"}, values) == {"counts": ((1, 2), (1000, 4))}
    with pytest.raises(mlviz.InputError, match="whole number"):
        LESSON.react({"name": "count", "id": 1, "x": "-1"}, values)


@pytest.mark.parametrize("text", ["1000 2 / 3 4", "1000,2;3,4", "[[1000, 2], [3, 4]]", "1,000, 2 / 3, 4 /"])
def test_counts_are_read_as_people_type_them(text):
    assert SETTINGS["counts"].read(text) == ((1000, 2), (3, 4))


@pytest.mark.parametrize("text", ["", "5", "1 2 / 3", "1 2 / 3 x", "1 2 / 3 0.5"])
def test_counts_that_make_no_matrix_are_refused(text):
    with pytest.raises(mlviz.InputError):
        SETTINGS["counts"].read(text)


@pytest.mark.parametrize(
    ("table", "timeline"),
    [
        ({"guess": [1, 0, 0], "truth": [1, 1, 0]}, "metrics"),
        ({"guess": [0.9, 0.2, None], "truth": [1, 0, 0]}, "threshold"),
        ({"id": [1, 2, 3], "p_score": [3, 1, 2], "truth": ["a.b", "</script>", "<=50K"]}, "threshold"),
        ({"guess": ["a", "b", "d"], "truth": ["a", "b", "c"]}, "classes"),
        ({"guess": [1.5, 2, 9], "truth": [1, 2, 7]}, "errors"),
        ({"guess": [1e100, -1e100, 0], "truth": [-1e100, 0.5, 1e-100]}, "errors"),
        ({"guess": [1e100, -1e100, 1e-100], "truth": ["a", "b", "a"]}, "threshold"),
        ({"guess": [1e-100, 3e-100], "truth": ["a", "b"]}, "threshold"),
        ({"guess": [7.0] * 3, "truth": ["a", "b", "a"]}, "threshold"),
        ({"guess": [0.3], "truth": ["only"]}, "threshold"),
        ({"guess": ["only"], "truth": ["only"]}, "metrics"),
        (
            {"guess": [f"c{n % 49}" for n in range(500)], "truth": [f"c{n % 50}" for n in range(500)]},
            "classes",
        ),
    ],
)
def test_a_tables_own_predictions_get_the_scene_that_suits_them(table, timeline):
    assert scene_of({"mode": "columns"}, table).timeline.name == timeline


@pytest.mark.parametrize("mode", ["threshold", "classes", "compare", "columns"])
@pytest.mark.parametrize(
    "table",
    [
        {"x": [1], "y": ["a"]},
        {"x": [1, 2, 3], "y": ["a"] * 3},
        {"x": [None] * 4, "y": list("abab")},
        {"x": [5] * 10, "y": list("ababababab")},
        {"x": [1e100, -1e100] * 5, "y": list("abababcabc")},
        {"x": [f"v{n}" for n in range(200)], "y": ["the rest", "b", "c", "d"] * 50},
        {"x": range(200), "y": [f"c{n}" for n in range(200)]},
        {"y": list("abab")},
    ],
)
def test_a_degenerate_table_is_shown_or_refused_in_words(mode, table):
    try:
        assert scene_of({"mode": mode}, table).timeline.steps > 1
    except mlviz.InputError as error:
        assert str(error).endswith((".", "?"))


@pytest.mark.parametrize(
    "values",
    [
        {"test": 0.9, "rare": "10", "beta": 1000.0, "data": "blobs"},
        {"test": 0.1, "rare": "1", "beta": 0.001, "rows": "training"},
        {"mode": "counts", "counts": ((0, 0), (0, 10**12))},
        {"mode": "counts", "counts": ((3, 0), (0, 0)), "averages": True},
        {"mode": "columns", "predicted": "verdict", "averages": True},
        {"mode": "multilabel", "true_labels": "a / ", "predicted_labels": " / "},
        {"mode": "regression", "y": (1.0,), "guesses": (1.0,)},
        {"mode": "compare", "rival": "logistic", "data": "blobs", "classes": 6},
    ],
)
def test_settings_at_their_ends_still_give_a_scene(values):
    assert scene_of(values).timeline.steps > 1


def test_a_side_panel_merges_the_rarest_of_many_classes():
    counts = np.random.default_rng(0).integers(0, 5, (3, 50, 50))
    counts[:, 17] += 100
    panel = confusion_panel(counts, [f"c{place}" for place in range(50)])
    cells = panel.table.columns["count"].reshape(3, MOST_SHOWN, MOST_SHOWN)
    assert panel.rows[-1] == "44 others"
    assert cells.sum((1, 2)).tolist() == counts.sum((1, 2)).tolist()
    place = panel.rows.index("c17")
    assert (cells[1, place, place], cells[1, place].sum()) == (counts[1, 17, 17], counts[1, 17].sum())


def test_the_lowest_threshold_on_probabilities_is_a_round_number():
    assert LESSON.recipe(LESSON.examples[0].values).value.scene.values["threshold"][0] == -0.01


def test_a_folded_class_has_the_same_colour_for_fp_in_its_cell_and_its_formula():
    scene = mlviz.show(mlviz.evaluate_counts([[7, 1, 0], [0, 1, 0], [1, 0, 0]])).scene
    cells = next(iter(scene.panels())).table.columns
    (tone,) = set(cells["tone"][0][cells["cell"][0] == "FP"])
    assert rf"\textcolor{{{tone}}}{{\text{{FP}}}}" in words_at(scene, 1)
