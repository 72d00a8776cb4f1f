"""Many classes or labels: fold each against the rest, then average in three ways."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from mlviz.algorithms import metrics
from mlviz.algorithms.metrics import Outcomes
from mlviz.datasets.targets import MOST_CLASSES
from mlviz.errors import InputError
from mlviz.player import Axis, Col, Column, Grid, Line, Matrix, Row, Scene, Table, Timeline, View, Working
from mlviz.player.notation import relation
from mlviz.runs.checks import check_choice
from mlviz.runs.evaluation.labels import AVERAGES, Evaluation, Judged, MultilabelEvaluation
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import expr, source
from mlviz.scenes.evaluation import formulas
from mlviz.scenes.matrix import LIT_BY, confusion_panel, row_shares

Macro = Literal["mean", "harmonic"]
MOST_IN_CELLS = 10  # more classes are drawn as a heat map
MOST_ROWS = 30
WRITTEN_OUT = 4  # terms of a sum
_AVERAGED = {"precision": "P", "recall": "R", "f1": "F_1"}
_OUTCOMES = np.array(list(LIT_BY))
# FN and FP differ here, so that a class's row can be told from its column.
_TONES = {"TP": "good", "FN": "bad", "FP": "warn", "TN": "rest"}
_WEIGHTS = "**Macro** counts each <<noun>> once, **weighted** counts it by its true rows, and **micro** pools the counts"
_SENTENCES = {
    "classes": "<<right:n>> of <<rows:n>> rows lie on the diagonal. Precision and recall need two classes, "
    "so each class is folded against the rest: step on, or choose one in the table.",
    "labels": "A row may have several labels, or none, so each label is a yes-or-no problem of its own. "
    "The set of labels is exactly right for <<right:n>> of the <<rows:n>> rows.",
    "class": "Fold **<<name>>** against the rest: its diagonal cell is [[good|TP]], the rest of its row [[bad|FN]], "
    "the rest of its column [[warn|FP]], and all other cells TN.",
    "label": "Read the column of **<<name>>** alone, and count its four kinds of cell.",
    "precision": f"Three ways to average the precisions. {_WEIGHTS} before it divides.",
    "recall": f"The recalls, in the same three ways. {_WEIGHTS}<<recall_remark>>.",
    "f1": "Macro F1 is **<<macro_f1:f>>** and micro F1 **<<micro_f1:f>>**. The weakest <<noun>>, **<<weakest>>**, "
    "has <<weakest_rows:n>> of the <<rows:n>> rows, and macro gives it a full vote. <<f1_remark>>",
}


def classes_scene(run: Evaluation, macro: Macro, *, typed: bool, about: str) -> Scene:
    size = _checked_size(run)
    picture = _cells(run, typed) if size <= MOST_IN_CELLS else _heat_map(run)
    opening = Line(
        "Accuracy",
        r"\frac{\text{diagonal}}{n} = \frac{<<right:n>>}{<<rows:n>>} = <<exact:f>>",
        "always the commonest class: <<baseline:f>>",
        when={"step": 0},
    )
    values = {
        "case": ["classes", *["class"] * size, *_AVERAGED],
        "noun": "class",
        "rows": run.matrix.sum(),
        "right": run.matrix.trace(),
        "baseline": run.baseline.accuracy,
        "recall_remark": ": the last two both give the accuracy",
        "f1_remark": "With one label a row, micro P, R and F1 all equal the accuracy.",
        "about": about or ("Type your own counts into the cells" if typed else "The counts"),
    }
    return _scene(run, macro, picture, [opening], values | {"exact": run.accuracy})


@draw.register
def multilabel_scene(run: MultilabelEvaluation, macro: Macro = "mean") -> Scene:
    check_choice("macro", macro, ("mean", "harmonic"))
    size, rows, total = _checked_size(run), len(run.actual), metrics.pooled(run.outcomes)
    opening = [
        Line(
            "Exact match",
            r"\frac{\text{rows wholly right}}{n} = \frac{<<right:n>>}{<<rows:n>>} = <<exact:f>>",
            when={"step": 0},
        ),
        Line(
            "Hamming loss",
            r"\frac{\text{wrong cells}}{\text{all cells}} = \frac{<<wrong:n>>}{<<cells:n>>} = <<loss:f>>",
            slots={"wrong": total.fp + total.fn, "cells": total.total, "loss": run.hamming_loss},
            when={"step": 0},
        ),
    ]
    values = {
        "case": ["labels", *["label"] * size, *_AVERAGED],
        "noun": "label",
        "rows": rows,
        "right": round(run.accuracy * rows),
        "exact": run.accuracy,
        "recall_remark": "",
        "f1_remark": "With several labels a row, micro P and R can differ.",
        "about": "Each row's labels" if rows <= MOST_ROWS else f"The first {MOST_ROWS} of {rows:,} rows",
    }
    return _scene(run, macro, _label_cells(run), opening, values)


def _checked_size(run: Judged) -> int:
    if len(run.labels) > MOST_CLASSES:
        raise InputError(
            f"There are {len(run.labels):,} different labels, and at most {MOST_CLASSES} can be drawn as classes. "
            "Are they scores, or numbers to predict?"
        )
    return len(run.labels)


def _scene(
    run: Judged, macro: Macro, picture: Matrix | View, opening: list[Line], values: dict[str, Any]
) -> Scene:
    size, each, names = len(run.labels), run.outcomes, charts.signed(run.labels)
    # Before and after the classes' own steps, the small matrix holds the pooled counts.
    focus = np.array([size, *range(size), *[size] * len(_AVERAGED)])
    counts = Outcomes(*map(np.append, each, metrics.pooled(each))).pick(focus)
    weakest = int(np.where(each.support > 0, np.nan_to_num(each.f1), 2).argmin())
    macro_f1 = run.figure("f1", "macro") if macro == "mean" else run.f1_of_macros
    values |= formulas.metric_values(counts) | {
        "focus": focus,
        "name": [[*names, "All pooled"][place] for place in focus],
        "asked": [
            "",
            *(f"the precision of {name}" for name in names),
            "macro precision",
            "macro recall",
            "macro F1",
        ],
        "macro_f1": macro_f1,
        "micro_f1": run.figure("f1", "micro"),
        "weakest": names[weakest],
        "weakest_rows": each.support[weakest],
    }
    lines = [
        *opening,
        *formulas.metric_lines(list(_AVERAGED), {"case": ["class", "label"]}, stacked=True, tones=_TONES),
    ]
    lines += [line for name in _AVERAGED for line in _averages(run, name)]
    folded = confusion_panel(np.stack(counts, 1).reshape(-1, 2, 2), ["this", "rest"], title="<<name>>")
    folded = replace(
        folded, table=replace(folded.table, columns={**folded.table.columns, "tone": _tones(_OUTCOMES)})
    )
    side = Column(
        [Row([_figures(run, macro_f1), folded], (1.75, 1)), Working(lines, inline=True)],
        ("16em", 1) if size <= 4 else (1, "14em"),
    )
    undefined = replace(run, average="macro").undefined
    return Scene(
        "Confusion matrix",
        Timeline(
            len(focus),
            "classes",
            pace=0.35,
            start=0 if run.average else run.labels.index(str(run.positive)) + 1,
        ),
        _SENTENCES,
        values,
        Row([picture, side], (1, 1.35)),
        notes=[
            *run.notes,
            *(
                undefined[name].replace("Undefined", f"{name.capitalize()} is undefined", 1)
                for name in _AVERAGED
                if name in undefined
            ),
        ],
        question="What is <<asked>>?",
        given=("focus",),
    )


def _averages(run: Judged, name: str) -> list[Line]:
    """The figure `name` under each average, one above the other."""
    each, total = run.outcomes, metrics.pooled(run.outcomes)
    figures, shown = np.nan_to_num(getattr(each, name)), range(min(len(run.labels), WRITTEN_OUT))
    more, symbol = r" + \cdots" * (len(figures) > WRITTEN_OUT), _AVERAGED[name]
    slots: dict[str, Any] = {f"v{place}": figures[place] for place in shown}
    slots |= {f"s{place}": each.support[place] for place in shown} | {"k": len(figures), "all": total.support}

    def line(label: str, latex: str, result: float, exact: Any = 7, remark: str = "", **own: Any) -> Line:
        own |= slots | {"result": result, "is": exact}
        return Line(label, f"{latex} <<is:eq>> <<result:f>>", remark, slots=own, when={"case": name})

    plain = " + ".join(f"<<v{place}>>" for place in shown) + more
    weighed = " + ".join(rf"<<s{place}:n>> \times <<v{place}>>" for place in shown[:3])
    weighed += r" + \cdots" * (len(figures) > 3)
    pooled = {
        "precision": r"\frac{\Sigma\,\text{TP}}{\Sigma\,\text{TP} + \Sigma\,\text{FP}} = \frac{<<TP:n>>}{<<TP:n>> + <<FP:n>>}",
        "recall": r"\frac{\Sigma\,\text{TP}}{\Sigma\,\text{TP} + \Sigma\,\text{FN}} = \frac{<<TP:n>>}{<<TP:n>> + <<FN:n>>}",
        "f1": r"\frac{2\Sigma\,\text{TP}}{2\Sigma\,\text{TP} + \Sigma\,\text{FP} + \Sigma\,\text{FN}} = "
        r"\frac{2 \times <<TP:n>>}{2 \times <<TP:n>> + <<FP:n>> + <<FN:n>>}",
    }
    lines = [
        line(
            "Macro",
            rf"\frac{{\Sigma {symbol}}}{{k}} = \frac{{{plain}}}{{<<k>>}}",
            run.figure(name, "macro"),
            relation(metrics.macro, figures),
            "a plain mean",
        ),
        line(
            "Weighted",
            rf"\frac{{\Sigma n {symbol}}}{{\Sigma n}} = \frac{{{weighed}}}{{<<all:n>>}}",
            run.figure(name, "weighted"),
            relation(lambda figures: metrics.weighted(figures, each.support), figures),
        ),
        line("Micro", pooled[name], run.figure(name, "micro")),
    ]
    if name == "f1":
        p, r = run.figure("precision", "macro"), run.figure("recall", "macro")
        latex = r"\frac{2PR}{P + R} = \frac{2 \times <<p>> \times <<r>>}{<<p>> + <<r>>}"
        lines.insert(
            1,
            line(
                "Or macro",
                latex,
                run.f1_of_macros,
                relation(metrics.harmonic, p, r),
                "of macro P, R",
                p=p,
                r=r,
            ),
        )
    return lines


def _figures(run: Judged, macro_f1: float) -> Grid:
    size, each = len(run.labels), run.outcomes
    figures = {
        name: np.append(getattr(each, name), [run.figure(name, average) for average in AVERAGES])
        for name in _AVERAGED
    }
    figures["f1"][size] = macro_f1
    columns = {
        "label": [*charts.signed(run.labels), *(average.capitalize() for average in AVERAGES)],
        "step": [*range(1, size + 1), *[size + len(_AVERAGED)] * len(AVERAGES)],
        "support": [f"{count:,}" for count in each.support.tolist()] + [""] * len(AVERAGES),
        "tone": [""] * size + ["model"] * len(AVERAGES),
    }
    numbers = [
        Col(title, f"<<{name}:f>>", tone="tone")
        for name, title in zip(_AVERAGED, ("P", "R", "F1"), strict=True)
    ]
    return Grid(
        Table(columns | figures),
        [Col("Choose one", "<<label>>", left=True, tone="tone"), Col("n", "<<support>>"), *numbers],
        key="step",
        choose=True,
    )


def _tones(outcomes: np.ndarray) -> np.ndarray:
    return np.vectorize(_TONES.get)(outcomes)


def _cells(run: Evaluation, typed: bool) -> Matrix:
    size, names = len(run.labels), charts.signed(run.labels)
    true, predicted = np.divmod(np.arange(size * size), size)
    focus = np.arange(size)[:, None]
    outcome = 2 * (true != focus) + (predicted != focus)
    cells, right = _OUTCOMES[outcome], true == predicted
    columns = {
        "count": run.matrix.ravel(),
        "shade": np.vstack([np.where(outcome == 3, 0.1, 0.7), row_shares(run.matrix).ravel()]).astype(
            np.float32
        ),
        "tone": np.vstack([_tones(cells), np.where(right, "good", "bad")]),
        "tag": np.vstack([cells, np.full(size * size, "\u00a0")]) if size <= 6 else "",
        "cell": np.vstack([cells, np.where(right, "TP", "wrong")]),
        "lit_by": np.vstack([np.array(list(LIT_BY.values()))[outcome], np.full(size * size, "")]),
    }
    return Matrix(
        Table(columns, at="focus"),
        names,
        names,
        "true",
        "predicted",
        title="<<about>>",
        edits="count" if typed else "",
    )


def _label_cells(run: MultilabelEvaluation) -> Matrix:
    outcome = (2 * ~run.actual + ~run.predicted)[:MOST_ROWS]
    rows, size = outcome.shape
    column, outcome = np.tile(np.arange(size), rows), outcome.ravel()
    focus = np.arange(size + 1)[:, None]
    counted = (column == focus) | (focus == size)
    columns = {
        "count": _OUTCOMES[outcome],
        "tag": np.array(["true, found", "true, missed", "false alarm", "neither"])[outcome],
        "shade": np.where(counted, np.where(outcome == 3, 0.3, 0.8), 0).astype(np.float32),
        "tone": np.where(counted, _tones(_OUTCOMES[outcome]), "paper"),
        "cell": np.where(counted, _OUTCOMES[outcome], "other"),
        "lit_by": np.where(counted, np.array(list(LIT_BY.values()))[outcome], ""),
    }
    return Matrix(
        Table(columns, at="focus"),
        [str(row + 1) for row in range(rows)],
        run.labels,
        "row",
        "label",
        title="<<about>>",
    )


@charts.spec
def _heat_spec() -> list[Any]:
    square = {
        "x": "datum.column - 0.5",
        "x2": "datum.column + 0.5",
        "y": "datum.row - 0.5",
        "y2": "datum.row + 0.5",
    }
    folding, near, far = "$focus < xDomain[1]", "$focus - 0.5", "$focus + 0.5"
    middle = source("cells", "xUnit > 22 && datum.count < 1000", x="datum.column", y="datum.row")
    return [
        charts.boxes(
            source(None, folding, x="xDomain[0]", x2="xDomain[1]", y=near, y2=far), "bad", opacity=0.14
        ),
        charts.boxes(
            source(None, folding, x=near, x2=far, y="yDomain[0]", y2="yDomain[1]"), "warn", opacity=0.18
        ),
        charts.boxes(
            source("cells", **square),
            "datum.row == datum.column ? 'good' : 'bad'",
            opacity=expr("0.03 + 0.65 * sqrt(datum.shade)"),
        ),
        charts.labels(middle, "datum.count", baseline="middle"),
    ]


def _heat_map(run: Evaluation) -> View:
    size, (row, column) = len(run.labels), np.nonzero(run.matrix)
    cells = {
        "row": row,
        "column": column,
        "count": run.matrix[row, column],
        "shade": row_shares(run.matrix)[row, column],
    }
    return View(
        _heat_spec(),
        {"cells": Table(cells)},
        Axis(-0.5, size - 0.5, "predicted", labels=run.labels),
        Axis(size - 0.5, -0.5, "true", labels=run.labels, room=100),
        title="<<about>>",
    )
