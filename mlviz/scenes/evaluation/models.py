"""A trained model on its held-out rows, and two models on the same split."""

from typing import Any

import numpy as np

from mlviz.player import Axis, Col, Column, Grid, Key, Line, Row, Scene, Table, Tabs, Timeline, View, Working
from mlviz.player.notation import number, relation
from mlviz.runs.checks import check_choice
from mlviz.runs.evaluation.models import PARTS, ModelComparison, ModelEvaluation, Rows
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import expr, source
from mlviz.scenes.evaluation import curves, formulas
from mlviz.scenes.evaluation.classes import Macro
from mlviz.scenes.evaluation.counts import evaluation_scene
from mlviz.scenes.evaluation.formulas import Layout
from mlviz.scenes.evaluation.threshold import threshold_scene
from mlviz.scenes.matrix import confusion_panel

MOST_DRAWN = 600
_TONES = {"a": "model", "b": "class5"}
_A, _B = "[[model|<<a>>]]", "[[class5|<<b>>]]"
_SENTENCES = {
    "split": "Both models learn from the same <<n_training:n>> rows. The other <<n_test:n>> are held out: neither sees them "
    "until the test.",
    "training": f"On the rows they learned from, {_A} is right <<a_training:%>> of the time and {_B} <<b_training:%>>. "
    "That flatters a model that can memorise.",
    "test": f"On the held-out rows, {_A} is right <<a_test:%>> of the time and {_B} <<b_test:%>>. "
    "This is the figure to expect on new data.",
    "gap": "The fall from training to test measures overfitting. **<<overfitter>>** falls further.",
    "duel": f"Only the ringed rows tell the two apart: <<a_only:n>> that only {_A} gets right, "
    f"and <<b_only:n>> that only {_B} does. "
    "If these are nearly level, another split may reverse the result.",
}


@draw.register
def model_scene(
    run: ModelEvaluation, rows: Rows = "test", layout: Layout = "course", macro: Macro = "mean"
) -> Scene:
    """Two classes get the threshold, and more get the folded matrix."""
    check_choice("rows", rows, PARTS)
    about = f"{run.title} on {len(run.rows[rows]):,} {rows} rows"
    if len(run.labels) == 2:
        return threshold_scene(run.scored(rows), layout, about)
    return evaluation_scene(getattr(run, rows), layout, macro, about=about)


@draw.register
def comparison_scene(run: ModelComparison, layout: Layout = "course") -> Scene:
    first, second = run.models
    models, twins = dict(zip(_TONES, run.models, strict=True)), first.title == second.title
    values: dict[str, Any] = {
        "case": list(_SENTENCES),
        "part": [0, 0, 1, 1, 1],
        "part_name": ["training", "training", "test", "test", "test"],
        "asked": [
            "",
            "does better on the training rows",
            "does better on the test rows",
            "has overfitted more",
            "wins where they disagree",
        ],
        **{f"n_{rows}": len(first.rows[rows]) for rows in PARTS},
    }
    for (key, model), only in zip(models.items(), run.only_right, strict=True):
        values |= {key: model.title + f" {key.upper()}" * twins, f"{key}_only": only}
        accuracies = model.training.accuracy, model.test.accuracy
        values |= {
            f"{key}_gap": np.subtract(*accuracies),
            f"{key}_gap_is": relation(np.subtract, *accuracies),
        }
        for rows, accuracy in zip(PARTS, accuracies, strict=True):
            values |= {f"{key}_{rows}": accuracy, f"{key}_{rows}_right": getattr(model, rows).matrix.trace()}
    values |= {"n": len(first.actual), "lead": np.subtract(*run.only_right)}
    falls = values["a_gap"], values["b_gap"]
    values["overfitter"] = (
        "Neither" if falls[0] == falls[1] or max(falls) <= 0 else values["ab"[np.argmax(falls)]]
    )
    matrices = [
        confusion_panel(
            np.array([model.training.matrix, model.test.matrix]),
            model.labels,
            at="part",
            title=f"[[{_TONES[key]}|<<{key}>>]], <<part_name>>",
            positive_first=formulas.positive_first(layout),
        )
        for key, model in models.items()
    ]
    picture, sampled = _rows(models)
    pictures = {"Rows": picture} | ({"ROC": _roc(models)} if len(first.labels) == 2 else {})
    figures = Tabs({"Working": _working(), "All figures": _figures(models, values)})
    return Scene(
        "Two models",
        Timeline(len(_SENTENCES), "comparison", start=2, pace=0.3),
        _SENTENCES,
        values,
        Row(
            [Tabs(pictures) if len(pictures) > 1 else picture, Column([figures, Row(matrices)], (1, 0.95))],
            (1, 1.1),
        ),
        notes=[*dict.fromkeys(first.notes + second.notes), *sampled],
        question="Which model <<asked>>?",
    )


def _working() -> Working:
    """The newest lines come first, where "Ask first" looks for them."""
    lines = [
        Line(
            "Lead in rows",
            "<<a_test_right:n>> - <<b_test_right:n>> = <<a_only:n>> - <<b_only:n>> = <<lead:n>>",
            "the other rows cancel",
            when={"step": 4},
        )
    ]
    for since, label, latex in (
        (3, "Fall", "<<@_training:f>> - <<@_test:f>> <<@_gap_is:eq>> <<@_gap:f>>"),
        (2, "Test", r"\text{right} / n = <<@_test_right:n>> / <<n_test:n>> = <<@_test:f>>"),
        (1, "Training", r"\text{right} / n = <<@_training_right:n>> / <<n_training:n>> = <<@_training:f>>"),
    ):
        when = {"step": range(since, len(_SENTENCES))}
        lines += [
            Line(label, latex.replace("@", key), name, when=when) for key, name in (("a", _A), ("b", _B))
        ]
    split = r"\text{training} + \text{test} = <<n_training:n>> + <<n_test:n>> = <<n:n>>"
    return Working([*lines, Line("The split", split, when={"step": range(4)})], inline=True)


def _figures(models: dict[str, ModelEvaluation], values: dict[str, Any]) -> Grid:
    names, averaged = ("accuracy", "precision", "recall", "f1"), len(models["a"].labels) > 2
    columns: dict[str, Any] = {
        "figure": [
            "Accuracy",
            *(["Macro P", "Macro R", "Macro F1"] if averaged else ["Precision", "Recall", "F1"]),
        ]
    }
    headings = [Col("", "<<figure>>", left=True)]
    for key, model in models.items():
        columns[f"{key}_tone"] = _TONES[key]
        for rows in PARTS:
            columns[f"{key}_{rows}"] = [getattr(getattr(model, rows), name) for name in names]
            headings.append(Col(f"{values[key]}, {rows}", f"<<{key}_{rows}:f>>", tone=f"{key}_tone"))
    return Grid(Table(columns), headings)


@charts.spec
def _rows_spec() -> list[Any]:
    tone = "$step <= datum.part ? 'faint' : datum.right ? 'good' : 'bad'"
    size = "pow(min(xUnit, yUnit, 26) * 0.8, 2)"
    words = source("words")
    return [
        charts.dots(
            source("rows"),
            tone,
            expr(size),
            opacity=expr("datum.right && $step > datum.part ? 0.3 : 1"),
        ),
        charts.rings(source("rows", "$case == 'duel' && datum.disputed"), "ink", expr(f"{size} * 2")),
        charts.labels(
            words, "datum.text", "datum.tone", align="left", baseline="bottom", fontSize=15, fontWeight=700
        ),
    ]


def _rows(models: dict[str, ModelEvaluation]) -> tuple[View, list[str]]:
    """The same rows twice, a block for each model, with the test rows set apart on the right."""
    first = models["a"]
    drawn, sampled = charts.sample(len(first.actual), MOST_DRAWN)
    held = np.isin(drawn, first.rows["test"])
    drawn, held = drawn[np.argsort(held, kind="stable")], np.sort(held)
    height, trained = int(np.ceil(np.sqrt(len(drawn) / 2.6))), int((~held).sum())
    edge = -(-trained // height) + 1
    column, row = np.divmod(np.arange(len(drawn)) + held * (edge * height - trained), height)
    right = np.array([(model.predicted == model.actual)[drawn] for model in models.values()])
    tops = np.array([0, height * 1.25 + 1])
    rows = {
        "x": np.tile(column, 2),
        "y": (tops[:, None] + row).ravel(),
        "right": right.ravel(),
        "part": np.tile(held, 2),
    }
    rows["disputed"] = np.tile(held & (right[0] != right[1]), 2)
    words = {
        "x": np.tile([0, edge], 2) - 0.4,
        "y": np.repeat(tops, 2) - 0.7,
        "text": [text for model in models.values() for text in (f"{model.title}: training", "test")],
        "tone": np.repeat(list(_TONES.values()), 2),
    }
    view = View(
        _rows_spec(),
        {"rows": Table(rows), "words": Table(words)},
        Axis(-0.8, column.max() + 0.8),
        Axis(tops[1] + height, -1 - height / 6),
        legend=[Key("right", "good"), Key("wrong", "bad"), Key("the models disagree", "ink", "ring")],
    )
    return view, sampled


@charts.spec
def _roc_spec() -> list[Any]:
    lines = [
        charts.path(
            source(f"{key}_{rows}", f"$step > {part}"),
            tone,
            2 + part * 1.5,
            strokeDash=[[6, 4], [1, 0]][part],
        )
        for key, tone in _TONES.items()
        for part, rows in enumerate(PARTS)
    ]
    return [curves.chance_line(("0", "0", "1", "1")), *lines]


def _roc(models: dict[str, ModelEvaluation]) -> View:
    scored = {(key, rows): model.scored(rows) for key, model in models.items() for rows in PARTS}
    return View(
        _roc_spec(),
        {f"{key}_{rows}": Table(curves.roc_points(run)) for (key, rows), run in scored.items()},
        curves.share_axis("1 − specificity"),
        curves.share_axis("recall"),
        title=f"{_A} against {_B}",
        legend=[
            Key(
                f"{rows}: area {number(run.roc_area, zeros=True)}",
                _TONES[key],
                "line" if rows == "test" else "dashed",
            )
            for (key, rows), run in scored.items()
        ],
    )
