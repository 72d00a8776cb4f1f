"""The weights themselves: as bars, and as a diagram of inputs, sum and threshold."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.player import Axis, Line, Table, View
from mlviz.player.notation import relation, rounded
from mlviz.runs.perceptron.binary import PerceptronRun
from mlviz.runs.perceptron.space import numbers
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.perceptron.plane import Picture, side_tones
from mlviz.scenes.perceptron.steps import Steps, dot, listed, side_names, spelled
from mlviz.scenes.perceptron.working import SCORE, products

_MOST_BARS, _MOST_INPUTS = 20, 7


def _printed(expression: str) -> str:
    return f"replace(format({expression}, abs({expression}) < 1e6 ? '.9~g' : '.3~g'), '-', '−')"


def _largest(run: PerceptronRun, most: int) -> np.ndarray:
    return np.sort(np.argsort(-np.abs(run.w), kind="stable")[:most])


def bar_layers() -> list[Any]:
    """Over the table "weights": place, weight, printed, and the tones positive and negative."""
    rows = source("weights", x="0", x2="datum.weight", y="datum.place - 0.36", y2="datum.place + 0.36")
    ends = source("weights", x="datum.weight", y="datum.place")
    left = "datum.weight < 0"
    return [
        charts.boxes(rows, f"{left} ? datum.negative : datum.positive", cornerRadius=2),
        charts.labels(
            ends,
            _printed("datum.printed"),
            align=expr(f"{left} ? 'right' : 'left'"),
            dx=expr(f"{left} ? -4 : 4"),
        ),
    ]


_bars_spec = charts.spec(bar_layers)


def weight_bars(steps: Steps, most: int = _MOST_BARS) -> View:
    run = steps.run
    largest = _largest(run, most)
    weights, (positive, negative) = steps.states[:, largest], side_tones(run)
    columns = {"place": np.arange(len(largest)), "weight": weights, "printed": rounded(weights)}
    names = [run.space.names[column] for column in largest]
    return View(
        _bars_spec(),
        {
            "weights": Table(
                columns | {"positive": positive, "negative": negative}, at="state", smooth=("weight",)
            )
        },
        charts.axis_over(weights, "weight", include=[0], margin=0.2),
        Axis(len(largest) - 0.5, -0.5, "", labels=names, room=110 if max(map(len, names)) < 14 else 170),
        title="The weights"
        if len(largest) == len(run.w)
        else f"The {most} largest of {len(run.w):,} weights",
        legend=charts.class_keys(
            [f"for {name}" for name in charts.signed(run.sides.names)], run.sides.places, "area"
        ),
    )


@charts.spec
def _neuron_spec() -> list[Any]:
    side = "datum.weight == 0 ? 'muted' : datum.weight < 0 ? $negative_tone : $positive_tone"
    inputs = source("inputs", x="2.7")
    wires = source("inputs", x="2.7", x2="6.6", y2="5")
    weights = source("inputs", x="4.2", y="datum.y + (5 - datum.y) * 1.5 / 3.9")
    plate = source(
        "inputs",
        middle="datum.y + (5 - datum.y) * 1.5 / 3.9",
        x="4.2 - min(33 / xUnit, 0.7)",
        x2="4.2 + min(33 / xUnit, 0.7)",
        y="datum.middle - 11 / yUnit",
        y2="datum.middle + 11 / yUnit",
    )
    total, gate, answer = (source(None, x=x, y=y) for x, y in (("6.6", "5"), ("8.9", "5"), ("8.9", "2.6")))
    paper = {"fill": charts.tone("paper")}
    big: dict[str, Any] = {"fontSize": 18, "fontWeight": 700}
    return [
        charts.segments(wires, side, expr("1 + 8 * datum.share"), opacity=0.8),
        charts.boxes(plate, "paper", cornerRadius=8, stroke=charts.tone(side)),
        charts.labels(weights, f"'× ' + {_printed('datum.weight')}", side, fontSize=15, fontWeight=700),
        charts.rings(inputs, "muted", 2500, **paper),
        charts.labels(inputs, _printed("datum.input"), fontSize=15),
        charts.labels(
            inputs, "datum.name", align="right", dx=-31, fontSize=15, limit=expr("2.7 * xUnit - 28")
        ),
        charts.segments(source(None, x="6.6", y="5", x2="8.9", y2="5"), "ink"),
        *charts.arrow(("8.9", "5"), ("8.9", "3.1"), "ink"),
        charts.rings(total, "model", 5600, 3, **paper),
        charts.labels(total, "'sum'", "muted", dy=-13),
        charts.labels(total, _printed("$sum"), dy=8, **big),
        charts.rings(gate, "ink", 4400, 2, shape="square", **paper),
        charts.labels(gate, "$gate", **big),
        charts.labels(gate, "'threshold'", "muted", dy=-45),
        charts.labels(
            answer,
            "$answer",
            "$fires ? $positive_tone : $negative_tone",
            limit=130,
            fontSize=20,
            fontWeight=700,
        ),
    ]


def _encoded(run: PerceptronRun, ask: Sequence[float]) -> np.ndarray:
    inputs = run.space.inputs
    given = numbers("The row to ask about", ask, len(inputs.names))
    return run.space.lifted((given[None] - inputs.centre) / inputs.spread)


def asked_lines(run: PerceptronRun, ask: Sequence[float] | None) -> list[Line]:
    if ask is None:
        return []
    X = _encoded(run, ask)
    score = run.score_each(X, run.weights)
    slots = spelled("x", X) | {"score": score, "score_is": relation(dot, run.w, X, run.b, result=score)}
    worked = f"{SCORE} = {products(len(run.w))} <<score_is:eq>> <<score>>"
    numbers_in = {name: column.item() for name, column in slots.items()}
    return [Line("The new row", worked, slots=numbers_in, when={"case": "end"})]


def neuron(steps: Steps, ask: Sequence[float] | None) -> Picture:
    """A tested row meets the weights that tested it. The last step can show a new row, `ask`."""
    run = steps.run
    X = run.training.X[steps.visits.row]
    weights = np.where(steps.tested[:, None], steps.visits.before, steps.weights)
    showing = np.char.add("Row ", (run.training.places[steps.visits.row] + 1).astype(str)).astype(object)
    if ask is not None:
        X[-1], showing[-1] = _encoded(run, ask)[0], "The new row"
    score = run.score_each(X, weights)
    largest = _largest(run, _MOST_INPUTS)
    wires = weights[:, [*largest, -1]]
    fires = run.sign(score) > 0
    columns = {
        "name": [*(run.space.names[column] for column in largest), "bias b"],
        "y": np.linspace(10, 0, len(largest) + 3)[1:-1] * 1.1 - 0.5,
        "input": rounded(np.column_stack([X[:, largest], np.ones(len(X))])),
        "weight": rounded(wires),
        "share": (np.abs(wires) / (np.abs(wires).max() or 1)).astype(np.float32),
    }
    hidden = len(run.w) - len(largest)
    view = View(
        _neuron_spec(),
        {"inputs": Table(columns, smooth=("share",))},
        Axis(0, 10),
        Axis(0, 10),
        title="<<showing>>: each input × its weight" + f" ({hidden:,} more are not drawn)" * bool(hidden),
    )
    positive, negative = side_tones(run)
    values = {
        "showing": showing,
        "sum": rounded(score),
        "fires": fires,
        "answer": side_names(run)[(~fires).astype(int)],
        "gate": "> 0 ?" if run.at_zero == "negative" else "≥ 0 ?",
        "positive_tone": positive,
        "negative_tone": negative,
        "asked": "" if ask is None else listed(np.array(ask, dtype=float)),
    }
    return Picture(view, values)


def reading(run: PerceptronRun) -> tuple[str, dict[str, Any]]:
    """A sentence's worth of what the weights say, and the values for its slots."""
    clauses = []
    values: dict[str, Any] = {}
    for sign, key, name in zip((1, -1), ("pro", "con"), charts.signed(run.sides.names), strict=True):
        column = int((sign * run.w).argmax())
        if sign * run.w[column] > 0:
            clauses.append(f"**<<{key}>>** (<<{key}_weight>>) speaks most for <<{key}_side>>")
            values |= {key: run.space.names[column], f"{key}_weight": run.w[column], f"{key}_side": name}
    return (f"Of the inputs, {', and '.join(clauses)}." if clauses else "Every weight is 0."), values
