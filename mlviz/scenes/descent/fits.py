"""The model against its data: a line with residuals, a boundary, or predictions and weights."""

from typing import Any

import numpy as np

from mlviz.player import Axis, Key, Table, View
from mlviz.runs.descent.linear import LinearRun, LogisticRun
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.descent.reel import Reel
from mlviz.scenes.descent.terrain import drawable, near

MOST_BARS = 12
MOST_RESIDUALS = 250
_BATCH_KEY = Key("this batch", "ink", "ring")
_LEVELS = 255  # a drawn prediction is one byte


def fit_view(
    run: LinearRun, reel: Reel, batches: list[np.ndarray], small: bool
) -> tuple[View, dict[str, Any], list[str]]:
    """The view that suits the run, the scene values that it needs, and notes on what it leaves out."""
    X, y = run.inputs.X, run.landscape.y
    plane = isinstance(run, LogisticRun) and X.shape[1] == 2
    plotted = plane or X.shape[1] == 1
    most = charts.MOST_POINTS if plane else MOST_RESIDUALS if plotted else max(40, 150_000 // reel.loss.size)
    drawn, notes = charts.sample(len(y), min(most, charts.MOST_POINTS if plane else MOST_RESIDUALS))
    values: dict[str, Any] = {"size": charts.point_size(len(drawn)) * (0.4 if small else 0.7)}
    keys: list[Key] = []
    tones = np.full(len(y), "class0")
    if isinstance(run, LogisticRun):
        keys = charts.class_keys(run.sides.names, run.sides.places)
        tones = np.where(y > 0, keys[0].tone, keys[1].tone)
        values |= {"positive_tone": keys[0].tone, "negative_tone": keys[1].tone}
    if not plotted:
        return _predictions(run, reel, drawn, tones, keys, batches), values, notes
    across, up = X[:, 0], X[:, 1] if plane else y
    points = {"x": across[drawn], "y": up[drawn], "id": run.inputs.rows[drawn], "tone": tones[drawn]}
    lit, cut = _lit(run, batches, across, up)
    tables = {"points": Table(points), "batch": lit}
    in_batches = run.schedule.per_epoch > 1
    x = charts.axis_over(across, run.inputs.titles[0], include=[] if run.bias else [0])
    options: dict[str, Any] = {}
    if plane:
        spec, y_axis = _plane_spec(), charts.axis_over(up, run.inputs.titles[1])
        legend = [*keys, Key("p = 0.5", "model", "line"), Key("p = 0.1, 0.9", "muted", "dashed")]
        options = {"editable": charts.editable(run.inputs, keys)}
    elif isinstance(run, LogisticRun):
        spec, y_axis = _sigmoid_spec(), Axis(-0.08, 1.08, f"probability of {keys[0].label}")
        tables["along"] = Table({"x": np.linspace(float(x.low), float(x.high), 120)})
        legend = [*keys, Key("σ(wx + b)", "model", "line")]
    else:
        spec, y_axis = (
            _line_spec(run.bias, in_batches),
            charts.axis_over(up, run.data.target, margin=0.12, include=[0]),
        )
        best = run.landscape.least_squares
        values |= {"best_w": best[0], "best_b": best[-1] if run.bias else 0.0}
        legend = [
            Key("ŷ", "model", "line"),
            Key("ŷ − y before the step", "warn", "line"),
            Key("lowest MSE", "muted", "dashed"),
        ]
        options = {"editable": None if small else charts.editable(run.inputs, target=run.data.target)}
    legend = [] if small else legend + [_BATCH_KEY] * in_batches
    return View(spec, tables, x, y_axis, legend=legend, **options), values, notes + cut


def _lit(run: LinearRun, batches: list[np.ndarray], x: np.ndarray, y: np.ndarray) -> tuple[Table, list[str]]:
    """The rows of each step's batch. Batch descent lights none, since it uses them all."""
    size = run.schedule.batch_size * (run.schedule.per_epoch > 1)
    width = min(size, MOST_RESIDUALS, 30_000 // len(batches))
    places = np.full((2, len(batches), max(width, 1)), np.nan)
    for step, batch in enumerate(batches):
        rows = batch[:width]
        places[:, step, : len(rows)] = x[rows], y[rows]
    notes = [f"The first {width} rows of each batch are lit."] if width < size else []
    return Table({"x": drawable(places[0]), "y": drawable(places[1])}), notes


def _dots_and_batch() -> list[Any]:
    return [
        charts.dots(source("points"), size=expr("$size")),
        charts.rings(source("batch", "$moving && isValid(datum.x)"), "ink", expr("$size * 2 + 70"), 2.2),
    ]


@charts.spec
def _line_spec(bias: bool, in_batches: bool) -> list[Any]:
    b, old_b = ("$new1", "$old1") if bias else ("0", "0")

    def residuals(table: str, where: str, width: float, opacity: Any) -> Any:
        """To the line before the step, since those are the errors in its gradient."""
        rows = source(table, where, x2="datum.x", y2=near(f"$old0 * datum.x + {old_b}", "y"))
        return charts.segments(rows, "warn", width, opacity=opacity)

    return [
        *[residuals("points", "", 1.5, expr("$size < 30 ? 0.2 : 0.75"))] * (not in_batches),
        residuals("batch", "$moving && isValid(datum.x)", 3, 1),
        charts.boundary(("$best_w", "-1"), "$best_b", "muted", 2, strokeDash=[7, 5]),
        charts.boundary(("$old0", "-1"), old_b, "model", 2, "$moving", opacity=0.3),
        charts.boundary(("$new0", "-1"), b, "model", 3.5),
        *_dots_and_batch(),
    ]


@charts.spec
def _sigmoid_spec() -> list[Any]:
    return [
        charts.path(source("along", y="1 / (1 + exp(-$new0 * datum.x - $new1))"), "model", 3.5),
        *_dots_and_batch(),
    ]


@charts.spec
def _plane_spec() -> list[Any]:
    w = ("$new0", "$new1")
    return [
        *charts.half_planes(w, "$new2", "$positive_tone", "$negative_tone"),
        *(charts.boundary(w, f"$new2 {sign} log(9)", "muted", 1.5, strokeDash=[7, 5]) for sign in "+-"),
        charts.boundary(w, "$new2", "model", 3.5),
        *_dots_and_batch(),
    ]


@charts.spec
def _predictions_spec(logistic: bool) -> list[Any]:
    x = f"xDomain[0] + span(xDomain) * (0.02 + 0.96 * datum.level / {_LEVELS})"
    if logistic:
        guide = source(None, x="0.5", x2="0.5", y="yDomain[0]", y2="yDomain[1]")
    else:
        guide = source(None, x="xDomain[0]", y="xDomain[0]", x2="xDomain[1]", y2="xDomain[1]")
    return [
        charts.segments(guide, "muted", 2, strokeDash=[7, 5]),
        charts.dots(source("points", x=x), size=expr("$size")),
        charts.rings(source("points", "$moving && datum.lit", x=x), "ink", expr("$size * 2 + 70"), 2.2),
    ]


def _predictions(
    run: LinearRun,
    reel: Reel,
    drawn: np.ndarray,
    tones: np.ndarray,
    keys: list[Key],
    batches: list[np.ndarray],
) -> View:
    """With many inputs: each row's prediction against its target. One beyond the axis waits at the edge."""
    y = run.landscape.y[drawn]
    if keys:
        low, high, y = 0.0, 1.0, 1 - y + np.random.default_rng(0).uniform(-0.36, 0.36, len(y))
        title, y_axis = (
            f"probability of {keys[0].label}",
            Axis(1.5, -0.5, "", labels=[key.label for key in keys], room=84),
        )
        legend = [*keys, Key("threshold", "muted", "dashed")]
    else:
        y_axis = charts.axis_over(y, run.data.target, include=[0])
        low, high, title = float(y_axis.low), float(y_axis.high), f"predicted {run.data.target}"
        legend = [Key("a row", "class0"), Key("a perfect prediction", "muted", "dashed")]
    share = (np.clip(run.predictions(reel.moves.after, drawn), low, high) - low) / (high - low)
    columns = {
        "level": reel.each((share * _LEVELS).round().astype(np.uint8)),
        "y": drawable(y),
        "tone": tones[drawn],
    }
    if run.schedule.per_epoch > 1:
        columns["lit"] = np.array([np.isin(drawn, batch) for batch in batches])
        legend.append(_BATCH_KEY)
    room = (high - low) * 0.02 / 0.96
    table = Table(columns, smooth=("level",))
    return View(
        _predictions_spec(bool(keys)),
        {"points": table},
        Axis(low - room, high + room, title),
        y_axis,
        legend=legend,
    )


@charts.spec
def _weights_spec() -> list[Any]:
    rows = source("weights", x="0", x2="datum.weight", y="datum.place - 0.36", y2="datum.place + 0.36")
    return [charts.boxes(rows, "model", cornerRadius=2)]


def weights_view(run: LinearRun, reel: Reel) -> View:
    d = len(run.w)
    largest = np.sort(np.argsort(-np.abs(run.w), kind="stable")[:MOST_BARS])
    weights = reel.moves.after[..., largest]
    # The scale is that of the rates that behave, so that a diverging one runs off it.
    calm = reel.lanes.verdict.regime == "converging"
    calm[reel.lanes.own] = run.regime != "diverging"
    x = charts.axis_over(weights[calm] if calm.any() else weights[:, :2], "weight", include=[0])
    held = drawable(np.clip(weights, float(x.low), float(x.high)))
    return View(
        _weights_spec(),
        {"weights": Table({"place": np.arange(len(largest)), "weight": reel.each(held)}, smooth=("weight",))},
        x,
        Axis(len(largest) - 0.5, -0.5, "", labels=[run.inputs.names[column] for column in largest], room=150),
        title="" if len(largest) == d else f"The {len(largest)} largest of {d:,} weights",
    )
