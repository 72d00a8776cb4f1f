"""A finished matrix of two classes, read one metric at a time."""

from dataclasses import replace

import numpy as np

from mlviz.player import ByKnob, Col, Column, Grid, Line, Row, Scene, Table, Timeline, Working
from mlviz.runs.checks import check_choice
from mlviz.runs.evaluation.labels import Evaluation
from mlviz.scenes import charts, draw
from mlviz.scenes.evaluation import formulas
from mlviz.scenes.evaluation.classes import Macro, classes_scene
from mlviz.scenes.evaluation.formulas import TITLES, Layout
from mlviz.scenes.matrix import confusion_panel

_SENTENCES = {
    "matrix": "Rows are the truth and columns the prediction. A false positive is a [[bad|Type I error]], a false alarm; "
    "a false negative is a [[bad|Type II error]], a miss.",
    "accuracy": "**Accuracy** is the share of all <<n:n>> rows that lie on the diagonal, where the prediction is right.",
    "error_rate": "The **error rate** is the share off the diagonal, so it is 1 − accuracy.",
    "precision": "**Precision** reads one column of the matrix: of all those called **<<positive>>**, how many really are?",
    "recall": "**Recall**, or sensitivity, reads one row of the matrix: of all those that really are **<<positive>>**, "
    "how many were found?",
    "specificity": "**Specificity** is the recall of the other class: of all those that really are **<<negative>>**, "
    "how many were left alone?",
    "f1": "**F1** is the harmonic mean of precision and recall, so it is high only if both are. It ignores TN.",
    "f_beta": "**Fβ** counts recall β times as much as precision. Drag β: it moves from precision towards recall.",
    "better": "Always answering **<<majority>>** would be right <<baseline:%>> of the time. "
    "This model, at <<accuracy:%>>, [[good|beats that baseline]].",
    "paradox": "[[warn|The accuracy paradox.]] Always answering **<<majority>>** is right <<baseline:%>> of the time, "
    "against this model's <<accuracy:%>>, yet it misses every row that is **<<minority>>**.",
}


@draw.register
def evaluation_scene(
    run: Evaluation, layout: Layout = "course", macro: Macro = "mean", typed: bool = False, about: str = ""
) -> Scene:
    """`typed` lets the app's user type into the matrix. `about` says whose predictions these are."""
    check_choice("macro", macro, ("mean", "harmonic"))
    first = formulas.positive_first(layout)
    if run.average or len(run.labels) != 2:
        return classes_scene(run, macro, typed=typed, about=about)
    names, lazy, knob = charts.signed(run.labels), run.baseline, formulas.beta_knob(run.beta)
    counts, majority = run.outcomes.pick(0), int(lazy.matrix.sum(0).argmax())
    cases = ["matrix", *TITLES, "better" if run.accuracy > lazy.accuracy else "paradox"]
    values = formulas.metric_values(counts) | formulas.beta_values(counts, knob)
    values |= {
        "case": cases,
        "metric": ["", *TITLES, ""],
        "asked": ["the matrix", *TITLES.values(), "the accuracy of always answering with the commoner class"],
        "positive": names[0],
        "negative": names[1],
        "majority": names[majority],
        "minority": names[1 - majority],
        "majority_rows": lazy.matrix.trace(),
        "baseline": lazy.accuracy,
        "about": about or ("Type your own counts into the cells" if typed else "The counts"),
    }
    matrix = confusion_panel(
        run.matrix[None], run.labels, at="frame", title="<<about>>", positive_first=first, error_types=True
    )
    side = Column([_working(), _figures(run, np.array(knob.values))], (1, "15.4em"))
    return Scene(
        "Confusion matrix",
        Timeline(len(cases), "metrics", start=len(cases) - 1, pace=0.3),
        _SENTENCES,
        values | {"frame": 0},
        Row([replace(matrix, edits="count" if typed else ""), side], (1, 1.6)),
        knob=knob,
        notes=run.notes,
        question="What is <<asked>>? Which cells does it use?",
    )


def _working() -> Working:
    """The step's own formula first, and below it those that are done."""
    total = Line(
        "All rows",
        r"n = \text{TP} + \text{FN} + \text{FP} + \text{TN} = <<TP:n>> + <<FN:n>> + <<FP:n>> + <<TN:n>> = <<n:n>>",
        when={"step": 0},
    )
    baseline = Line(
        "Baseline",
        r"\text{majority} / n = <<majority_rows:n>> / <<n:n>> = <<baseline:f>>",
        when={"case": ["better", "paradox"]},
    )
    now, done = [total, baseline], []
    for step, name in enumerate(TITLES, 1):
        now += formulas.metric_lines([name], {"step": step}, stacked=True)
        done += formulas.metric_lines([name], {"step": range(step + 1, len(TITLES) + 2)})
    return Working(now + done, inline=True)


def _figures(run: Evaluation, betas: np.ndarray) -> Grid:
    def by_beta(judged: Evaluation) -> ByKnob:
        counts = judged.outcomes.pick(0)
        fixed = [getattr(counts, name) for name in TITLES if name != "f_beta"]
        return ByKnob(np.column_stack([np.tile(fixed, (len(betas), 1)), counts.f(betas)]))

    columns = {
        "metric": list(TITLES),
        "title": list(TITLES.values()),
        "ours": by_beta(run),
        "lazy": by_beta(run.baseline),
    }
    return Grid(
        Table(columns, since=np.arange(len(TITLES)) + 1),
        [
            Col("", "<<title>>", left=True),
            Col("This model", "**<<ours:f>>**", bar="ours"),
            Col("Always the majority", "<<lazy:f>>", bar="lazy"),
        ],
        key="metric",
    )
