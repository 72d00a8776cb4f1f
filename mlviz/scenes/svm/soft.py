"""The soft margin, straight or bent by a kernel, with C as the timeline."""

from typing import Any

import numpy as np

from mlviz.algorithms.kernels import squared_distances
from mlviz.datasets.dataset import counted
from mlviz.player import (
    Axis,
    Col,
    Column,
    Grid,
    Key,
    Line,
    Row,
    Scene,
    Table,
    Tabs,
    Text,
    Timeline,
    View,
    Working,
)
from mlviz.player.notation import relation
from mlviz.runs.svm.machine import SvmRun
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import expr, source
from mlviz.scenes.matrix import confusion_panel
from mlviz.scenes.svm.formulas import W, length_line, score_terms, score_values
from mlviz.scenes.svm.pictures import GRID, Cloud, line_values, ringed, street, stroke_table

LISTED = 40  # support vectors or weights in a table

_PRICE = "At **C = <<C>>**"
_SENTENCES = {
    "soft": f"{_PRICE} the best trade is a [[model|margin]] <<width>> wide, with [[bad|slack]] for <<inside>>. "
    "A higher C makes slack dearer, so the margin narrows to shut rows out.",
    "settled": f"{_PRICE} the boundary has stopped moving: no line needs less [[bad|slack]] than this one, "
    "which leaves <<inside>> short of the margin.",
    "hard": f"{_PRICE} no row needs [[bad|slack]]: this is the hard margin, resting on <<support>>. "
    "Raising C changes nothing more.",
    "none": f"{_PRICE} no boundary saves enough [[bad|slack]] to pay for its weights, so w = 0 and every row "
    "gets the same score.",
    "bent": f"{_PRICE} the boundary is a vote among <<support>>, and gets <<slips>> wrong. A higher C bends it "
    "further to fit single rows. There is no weight to read for any feature.",
}
_LEGEND = [Key("margin", "model", "dashed"), Key("support vector", "model", "ring")]
_WORKED = Key("worked out", "ink", "ring")


@draw.register
def svm_scene(run: SvmRun) -> Scene:
    cloud, fits, straight = Cloud(run.inputs, run.sides, run.y), run.path, run.kernel.name == "linear"
    score, slack, alpha = (
        np.array([getattr(fit, name) for fit in fits]) for name in ("score", "slack", "alpha")
    )
    # The row to work out is the one with most slack, or else the strongest support vector.
    row = np.where(slack.any(1), slack.argmax(1), alpha.argmax(1))
    values = cloud.values | _objective(run, slack, alpha)
    worked = score[np.arange(len(fits)), row]
    values |= {
        "number": run.inputs.rows[row] + 1,
        "y": run.y[row],
        "score": worked,
        "slack": slack.max(1),
        "slack_is": relation(
            lambda score: np.maximum(0, 1 - run.y[row] * score), worked, result=slack.max(1)
        ),
        "edge": 1,
    }
    if straight:
        weights = np.array([[*fit.w, fit.b] for fit in fits])
        values |= score_values(weights, run.inputs.X[row], worked) | line_values(weights)
    else:
        values |= _votes(run, alpha, row, worked)
    if not cloud.planar:
        picture = cloud.strip(score, alpha > 0, "score", _LEGEND, 4)
    else:
        values |= dict(zip(("worked_x", "worked_y"), cloud.points[row].T, strict=True))
        # Bit i says whether the row is a support vector at step i. A constant table is redrawn only where it differs.
        steps = (alpha[:, cloud.drawn] > 0).T @ 2 ** np.arange(len(fits))
        support = Table(cloud.columns() | {"steps": steps})
        picture = _straight(cloud, support, slack) if straight else _bent(run, cloud, support)
    tabs = {
        "Along C": _curve(values),
        "Support": _support(run, score, slack, alpha),
        "Weights": _weights(run),
    }
    matrix = confusion_panel(
        np.array([fit.counts for fit in fits]), run.sides.names, title="Wrong: <<wrong:n>> of <<n:n>>"
    )
    return Scene(
        "Support vector machine",
        Timeline(len(fits), f"svm {run.C}", counter="C = <<C>>", start=fits.index(run.fit)),
        _SENTENCES,
        values,
        Row(
            [
                picture,
                Column(
                    [_working(run), Row([Tabs(tabs), matrix], (1.35, 1))], (1, 1) if straight else (0.75, 1)
                ),
            ],
            (1.05, 1),
        ),
        smooth=("w0", "w1", "b") * straight,
        notes=cloud.notes,
        question="C rises to <<C>>. Will the margin widen or narrow, and what will the objective be?",
    )


def _objective(run: SvmRun, slack: np.ndarray, alpha: np.ndarray) -> dict[str, Any]:
    C, length, width, objective = (
        np.array([getattr(fit, name) for fit in run.path]) for name in ("C", "length", "width", "objective")
    )
    total, support = slack.sum(1), np.count_nonzero(alpha, axis=1)
    wrong = np.array([len(run.y) - fit.counts.trace() for fit in run.path])
    settled = np.append(False, np.isclose(length[1:], length[:-1], rtol=1e-7, atol=0))
    return {
        "case": np.select(
            [total == 0, length == 0, np.full(len(C), run.kernel.name != "linear"), settled],
            ["hard", "none", "bent", "settled"],
            "soft",
        ),
        "C": C,
        "length": length,
        "width": width,
        "width_is": relation(lambda length: 2 / length, length),
        "total": total,
        "objective": objective,
        "objective_is": relation(lambda length, total: length**2 / 2 + C * total, length, total),
        "inside": [counted(count, "row") for count in np.count_nonzero(slack, axis=1)],
        "support": [counted(count, "support vector") for count in support],
        "support_count": support,
        "wrong": wrong,
        "slips": [counted(count, "row") for count in wrong],
    }


def _votes(run: SvmRun, alpha: np.ndarray, row: np.ndarray, score: np.ndarray) -> dict[str, Any]:
    """The other row that weighs most in the worked row's score."""
    X, kernel, step = run.inputs.X, run.kernel, np.arange(len(row))
    similar = kernel(X[row], X)
    voter = np.where(np.arange(len(X)) == row[:, None], -1, np.abs(alpha * similar)).argmax(1)
    K, strength, sign = similar[step, voter], alpha[step, voter], run.y[voter]
    b = np.array([fit.b for fit in run.path])
    others = np.round(score - b - strength * sign * K, 8) + 0.0
    if kernel.name == "rbf":
        inner = squared_distances(X[row], X[voter]).diagonal()
        K_is = relation(lambda gamma, gap: np.exp(-gamma * gap), kernel.gamma, inner, result=K)
    else:
        inner = (X[row] * X[voter]).sum(1) + 0.0
        K_is = relation(
            lambda gamma, dot: (gamma * dot + kernel.coef0) ** kernel.degree, kernel.gamma, inner, result=K
        )
    return {
        "voter": run.inputs.rows[voter] + 1,
        "inner": inner,
        "K": K,
        "K_is": K_is,
        "strength": strength,
        "sign": sign,
        "others": others,
        "bias": b,
        "score_is": relation(
            lambda a, K, rest, b: a * sign * K + rest + b, strength, K, others, b, result=score
        ),
        "gamma": kernel.gamma,
        "degree": kernel.degree,
        "coef0": kernel.coef0,
    }


def _working(run: SvmRun) -> Working:
    xi = r"\textcolor{bad}{\xi}"
    objective = Line(
        "The objective: a short w (a wide margin), plus C for each unit of slack ξ",
        rf"\tfrac{{1}}{{2}}\|{W}\|^2 + C\,\Sigma{xi} = \tfrac{{1}}{{2}} \times \textcolor{{model}}{{<<length:p>>}}^2 + "
        r"<<C>> \times \textcolor{bad}{<<total>>} <<objective_is:eq>> <<objective>>",
    )
    if run.kernel.name == "linear":
        return Working(
            [
                objective,
                length_line(len(run.inputs.names)),
                Line(
                    "The margin's full width",
                    rf"2 / \|{W}\| = 2 / \textcolor{{model}}{{<<length>>}} <<width_is:eq>> <<width>>",
                ),
                Line(
                    "Row <<number>>: its score f, and its slack (how far y × f falls short of 1)",
                    rf"f = {W} \cdot x + b = {score_terms(len(run.inputs.names))} <<score_is:eq>> <<score>>",
                ),
                Line(
                    latex=rf"{xi} = \max(0, 1 - y f) = \max(0, 1 - <<y:p>> \times <<score:p>>) <<slack_is:eq>> "
                    r"\textcolor{bad}{<<slack>>}"
                ),
            ]
        )
    kernel = (
        r"\exp(-\gamma \|x - z\|^2) = \exp(-<<gamma>> \times <<inner>>)"
        if run.kernel.name == "rbf"
        else r"(\gamma\, x \cdot z + c)^p = (<<gamma>> \times <<inner:p>> + <<coef0>>)^{<<degree>>}"
    )
    return Working(
        [
            objective,
            Line("How alike row <<number>> (x) and row <<voter>> (z) are", f"K = {kernel} <<K_is:eq>> <<K>>"),
            Line(
                "The score of row <<number>>: the vote of row <<voter>>, all the other votes, and b",
                r"\Sigma\, \alpha y K + b = \textcolor{model}{<<strength>>} \times <<sign:p>> \times <<K:p>> "
                "<<others:s>> <<bias:s>> <<score_is:eq>> <<score>>",
            ),
            Line("[[model|α]] is a row's say in the vote. It is 0 unless the row is a support vector."),
        ]
    )


def _marked_points() -> list[Any]:
    return [
        charts.dots(source("points"), size=expr("$size")),
        ringed(source("support", "(datum.steps >> $step) & 1")),
        charts.rings(source(None, x="$worked_x", y="$worked_y"), "ink", expr("$size * 2 + 420"), 3),
    ]


@charts.spec
def _straight_spec() -> list[Any]:
    back = "datum.sign * datum.slack / ($w0 * $w0 + $w1 * $w1)"
    rows = source(
        "slacks",
        "datum.slack > 0 && ($w0 || $w1)",
        x2=f"datum.x + $w0 * {back}",
        y2=f"datum.y + $w1 * {back}",
    )
    return [*street("1"), charts.segments(rows, "bad", 1.8, opacity=0.7), *_marked_points()]


def _straight(cloud: Cloud, support: Table, slack: np.ndarray) -> View:
    slacks = Table(cloud.columns() | {"slack": slack[:, cloud.drawn].astype(np.float32)}, smooth=("slack",))
    legend = [*_LEGEND, Key("slack", "bad", "line"), _WORKED]
    return cloud.plane(_straight_spec(), {"support": support, "slacks": slacks}, legend)


@charts.spec
def _bent_spec() -> list[Any]:
    return [
        charts.path(source("margin"), "model", 1, strokeJoin="bevel"),
        charts.path(source("boundary"), "ink", strokeJoin="bevel"),
        *_marked_points(),
    ]


def _bent(run: SvmRun, cloud: Cloud, support: Table) -> View:
    places = cloud.grid.reshape(-1, 2)[:, : len(run.inputs.names)]
    scores = run.decide(places, run.path).reshape(-1, GRID, GRID)
    tables = {
        "support": support,
        "boundary": stroke_table([cloud.contour(score, 0) for score in scores]),
        "margin": stroke_table([cloud.contour(score, -1, 1) for score in scores]),
    }
    legend = [Key("margin", "model", "line"), _LEGEND[1], _WORKED]
    return cloud.plane(_bent_spec(), tables, legend, field=cloud.field(scores))


@charts.spec
def _curve_spec() -> list[Any]:
    layers = [charts.segments(source(None, x="$C", x2="$C", y="yDomain[0]", y2="yDomain[1]"), "faint")]
    for name, colour in (("support_count", "model"), ("wrong", "bad")):
        layers.append(charts.path(source("path", y=f"datum.{name}"), colour))
        layers.append(charts.dots(source(None, x="$C", y=f"${name}"), colour))
    return layers


def _curve(values: dict[str, Any]) -> View:
    C = values["C"]
    return View(
        _curve_spec(),
        {"path": Table({"x": C, "support_count": values["support_count"], "wrong": values["wrong"]})},
        Axis(C[0] / 1.5, C[-1] * 1.5, "", log=True, room=24),
        Axis(0, values["support_count"].max() * 1.05 + 0.5, "", whole=True, room=40),
        scrubs="C",
        legend=[Key("support vectors", "model", "line"), Key("wrong", "bad", "line")],
    )


def _support(run: SvmRun, score: np.ndarray, slack: np.ndarray, alpha: np.ndarray) -> Grid:
    ranked = np.lexsort((-alpha, -slack), axis=1)[:, :LISTED]
    step, place = np.nonzero(np.take_along_axis(alpha, ranked, 1))
    row = ranked[step, place]
    columns = {
        "number": run.inputs.rows[row] + 1,
        "reach": run.y[row] * score[step, row] + 0.0,
        "slack": slack[step, row],
        "alpha": alpha[step, row],
    }
    return Grid(
        Table(columns, since=step, until=step + 1),
        [Col("Row", "<<number>>"), Col("y × f", "<<reach>>"), Col("ξ", "<<slack>>"), Col("α", "<<alpha>>")],
        key="number",
        title=f"The {LISTED} with most slack, at most"
        if np.count_nonzero(alpha, axis=1).max() > LISTED
        else "",
    )


def _weights(run: SvmRun) -> Grid | Text:
    if run.kernel.name != "linear":
        return Text(
            [
                "**None to read.** w lives in the lifted space. The model is <<support>>, each a stored row with its α.",
                "It can say which rows a row is like, but not which feature matters.",
            ]
        )
    largest = np.argsort(-np.abs(run.w), kind="stable")[:LISTED]
    weights = np.array([fit.w[largest] for fit in run.path])
    size = np.abs(weights)
    columns = {
        "name": np.array(run.inputs.names)[largest],
        "weight": weights,
        "share": size / np.where(size.any(1), size.max(1), 1)[:, None],
    }
    return Grid(
        Table(columns), [Col("Feature", "<<name>>", left=True), Col("w", "<<weight:f>>", bar="share")]
    )
