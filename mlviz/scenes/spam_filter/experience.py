"""Performance against the amount of experience."""

from typing import Any

import numpy as np

from mlviz.player import Axis, Col, Column, Grid, Key, Line, Row, Scene, Table, Timeline, View, Working
from mlviz.player.notation import relation
from mlviz.runs.spam_filter.experience import LearningCurve
from mlviz.scenes import charts
from mlviz.scenes.charts import source
from mlviz.scenes.spam_filter.chapters import common_values

_TONES = {"perceptron": "model", "tree": "class2"}
_FIGURES = "[[model|the perceptron]] gets **<<perceptron:%>>** of the test messages right and [[class2|the tree]] **<<tree:%>>**"
_SENTENCES = {
    "start": f"How much experience does a filter need? With only **<<size:n>>** messages to learn from, {_FIGURES}.",
    "more": f"With **<<size:n>>** messages to learn from, {_FIGURES}.",
    "end": f"With all **<<size:n>>**, {_FIGURES}. Doing a task better with more experience is what **learning** means.",
}


@charts.spec
def _spec() -> list[Any]:
    level = source(None, x="xDomain[0]", x2="xDomain[1]", y="$baseline * 100", y2="$baseline * 100")
    layers = [
        charts.segments(level, "muted", 2, strokeDash=[7, 5]),
        charts.labels(
            source(None, x="xDomain[1]", y="$baseline * 100"),
            "'always giving the commonest label'",
            "muted",
            align="right",
            dy=13,
            dx=-4,
        ),
    ]
    for model, tone in _TONES.items():
        rows = source("sizes", x="datum.size", y=f"datum.{model} * 100")
        layers += [charts.path(rows, tone, 3.5), charts.dots(rows, tone, 130)]
    return layers


def _experience_axis(sizes: np.ndarray) -> Axis:
    """The sizes grow by a constant factor, so on a long even axis most would be squeezed against 0."""
    title, most = "experience: messages to learn from", float(sizes[-1])
    if most > 200:
        return Axis(sizes[0] / 1.2, most * 1.2, f"{title} (log scale)", log=True)
    return Axis(0, most * 1.04, title, whole=True)


def experience_scene(curve: LearningCurve) -> Scene:
    run, count = curve.source, len(curve.sizes)
    shares = {model: curve.accuracy(model) for model in _TONES}
    baseline = run.results["tree"].baseline.accuracy
    table = Table({"size": curve.sizes, "step": np.arange(count), **shares}, since=np.arange(count))
    view = View(
        _spec(),
        {"sizes": table},
        _experience_axis(curve.sizes),
        Axis(
            min(50.0, 100 * float(np.min([*shares.values()]))) - 4,
            102,
            "performance: % of test messages right",
        ),
        legend=[Key(model, tone, "line") for model, tone in _TONES.items()],
    )
    values: dict[str, Any] = {
        "case": np.append(["start", *["more"] * count][: count - 1], "end"),
        "size": curve.sizes,
        "baseline": baseline,
        "repeats": curve.repeats,
    }
    lines = []
    for model, tone in _TONES.items():
        right = curve.right[model].mean(1)
        values |= {
            model: shares[model],
            f"{model}_right": right,
            f"{model}_is": relation(np.divide, right, len(run.test)),
        }
        formula = rf"<<{model}_right>> / <<n_test:n>> <<{model}_is:eq>> \textcolor{{{tone}}}{{<<{model}>>}}"
        lines.append(Line(f"The {model}'s accuracy: right answers / test messages", formula))
    luck = (
        "Each figure is the average of <<repeats>> tries, each with its own random pick and order."
        if curve.repeats > 1
        else "Each figure is one try, so luck plays a part."
    )
    grid = Grid(
        table,
        [Col("Messages", "<<size:n>>"), *(Col(model.capitalize(), f"<<{model}:%>>") for model in _TONES)],
        key="step",
        choose=True,
    )
    return Scene(
        "Performance against experience",
        Timeline(count, "experience", pace=0.7),
        _SENTENCES,
        values | common_values(run),
        Row(
            [
                view,
                Column(
                    [Working([*lines, Line(f"{luck} The test messages never change.")]), grid], ("12.5em", 1)
                ),
            ],
            (1.45, 1),
        ),
        notes=run.notes,
        question="With <<size:n>> messages to learn from, how many test messages will each filter get right?",
    )
