"""Several perceptrons' boundaries, one by one, and then the one with the widest margin."""

from typing import Any

import numpy as np

from mlviz.datasets.dataset import counted
from mlviz.player import Col, Column, Grid, Key, Line, Row, Scene, Table, Timeline, View, Working
from mlviz.player.notation import relation
from mlviz.runs.svm.margins import MarginRun
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import expr, source
from mlviz.scenes.matrix import confusion_panel
from mlviz.scenes.svm.formulas import W, length_line, score_terms, score_values
from mlviz.scenes.svm.pictures import Cloud, line_values, ringed, street

_SENTENCES = {
    "first": "A perceptron stops at the first line that separates the classes. This one passes "
    "**<<margin>>** from its nearest row: that distance is its [[model|margin]].",
    "another": "From another start, <<model>> stops at another line, with a [[model|margin]] of **<<margin>>**. "
    "It is just as right on these rows, so which line should we trust on new ones?",
    "wrong": "<<model>> stopped at its cap on epochs with [[bad|<<slips>>]] on the wrong side, so it has no margin.",
    "widest": "The [[good|support vector machine]] picks the line with the widest margin: **<<margin>>**, against the "
    "perceptrons' best of <<rival>>. It rests on <<support>> alone.",
    "overlap": "[[warn|No line keeps these classes apart]] by any visible margin. "
    "Show “Soft margin and C” to let rows into the margin at a price, or bend the boundary with a kernel.",
}
_LEGEND = [Key("margin", "model", "dashed"), Key("nearest rows", "model", "ring")]


@draw.register
def margins_scene(run: MarginRun) -> Scene:
    cloud, frame = Cloud(run.inputs, run.sides, run.y), run.to_frame()
    steps, margins = len(frame), run.margins
    row = (run.score * run.y).argmin(1)
    score, y = run.score[np.arange(steps), row], run.y[row]
    nearest = np.arange(len(run.y)) == row[:, None]
    nearest[-1] |= (run.fit.alpha > 0) & run.separable
    case = np.where(frame.wrong[:-1] > 0, "wrong", ["first", *["another"] * (steps - 2)])
    edge = np.fmax(margins, 0)
    values = cloud.values | score_values(run.weights, run.inputs.X[row], score)
    values |= {
        "case": [*case, "widest" if run.separable else "overlap"],
        "model": frame.model.to_numpy(str),
        "margin": margins,
        "margin_is": relation(lambda score, length: np.nan_to_num(y * score / length), score, run.lengths),
        "edge": edge,
        "rival": np.nan_to_num(margins[:-1], nan=-np.inf).max(),
        "slips": [counted(count, "row") for count in frame.wrong],
        "wrong": frame.wrong.to_numpy(),
        "support": counted(int(nearest[-1].sum()), "support vector"),
        "number": run.inputs.rows[row] + 1,
        "y": y,
    }
    unit = run.weights / np.where(run.lengths, run.lengths, 1)[:, None]  # so that a line turns evenly
    signed = run.distances * run.y
    far = float(np.quantile(np.abs(np.nan_to_num(signed)), 0.8)) or 1.0
    picture = (
        _plane(cloud, unit, nearest)
        if cloud.planar
        else cloud.strip(signed, nearest, "distance from the boundary", _LEGEND, far)
    )
    matrix = confusion_panel(run.counts, run.sides.names, title="Wrong: <<wrong:n>> of <<n:n>>")
    return Scene(
        "The widest margin",
        Timeline(steps, "margins", counter="line <<place:n>> of <<count:n>>", pace=0.55),
        _SENTENCES,
        values | line_values(unit) | {"place": np.arange(steps) + 1, "count": steps},
        Row(
            [picture, Column([_working(run), Row([_ranking(values), matrix], (1.1, 1))], (0.8, 1))], (1.12, 1)
        ),
        smooth=("w0", "w1", "b", "edge"),
        notes=cloud.notes,
        question="Row <<number>> is the nearest to the next line (<<model>>). What does it score?",
    )


def _working(run: MarginRun) -> Working:
    d = len(run.inputs.names)
    return Working(
        [
            Line(
                "The score of the nearest row, row <<number>>",
                rf"{W} \cdot x + b = {score_terms(d)} <<score_is:eq>> <<score>>",
            ),
            length_line(d),
            Line(
                "The margin: that row's distance from the line",
                rf"\frac{{y({W} \cdot x + b)}}{{\|{W}\|}} = \frac{{<<y>> \times <<score:p>>}}{{<<length>>}} "
                r"<<margin_is:eq>> \textcolor{model}{<<margin>>}",
            ),
        ]
    )


def _ranking(values: dict[str, Any]) -> Grid:
    step = np.arange(len(values["edge"]))
    columns = {
        "model": values["model"],
        "margin": values["margin"],
        "share": values["edge"] / (values["edge"].max() or 1),
        "tone": np.where(step == step[-1], "good", ""),
    }
    return Grid(
        Table(columns, since=step),
        [Col("Line", "<<model>>", left=True, tone="tone"), Col("Margin", "<<margin:f>>", bar="share")],
        key="model",
    )


@charts.spec
def _plane_spec() -> list[Any]:
    foot = {"x2": "datum.x - datum.sign * $edge * $w0", "y2": "datum.y - datum.sign * $edge * $w1"}
    return [
        *street("$edge"),
        charts.segments(source("earlier"), "muted", 1.3, opacity=0.6),
        charts.segments(source("nearest", "datum.nearest && $mix >= 1", **foot), "model", 3),
        charts.dots(source("points"), size=expr("$size")),
        ringed(source("nearest", "datum.nearest")),
    ]


def _plane(cloud: Cloud, unit: np.ndarray, nearest: np.ndarray) -> View:
    line, middle = line_values(unit), cloud.points.mean(0)
    normal = np.column_stack([line["w0"], line["w1"]])
    foot = middle - (normal @ middle + line["b"])[:, None] * normal
    along = normal[:, ::-1] * [-1, 1] * 3 * np.ptp(cloud.grid[..., 0])
    ends = dict(zip(("x", "y", "x2", "y2"), np.hstack([foot - along, foot + along]).T, strict=True))
    tables = {
        "earlier": Table(ends, since=np.arange(len(unit)) + 1),
        "nearest": Table(cloud.columns() | {"nearest": nearest[:, cloud.drawn]}),
    }
    return cloud.plane(_plane_spec(), tables, [*_LEGEND, Key("earlier lines", "muted", "line")])
