"""The work of the closed form against that of SGD, with d as the timeline and n on the knob."""

from typing import Any

import numpy as np

from mlviz.player import (
    Axis,
    ByKnob,
    Column,
    Key,
    Knob,
    Line,
    Row,
    Scene,
    Table,
    Text,
    Timeline,
    View,
    Working,
)
from mlviz.runs.regression.cost import LeastSquaresCost
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import source
from mlviz.scenes.learning_curves import cursor

_SIZE = "With <<n:n>> rows and d = <<place:n>>"
_SENTENCES = {
    "closed": f"{_SIZE}, [[model|the closed form]] is cheaper: <<epochs:n>> epochs of [[change|SGD]] take "
    "<<ratio>> times its work.",
    "sgd": f"{_SIZE}, [[change|SGD]] is cheaper: [[model|the closed form]] takes <<ratio>> times its work, "
    "because that grows with d² and d³, and SGD's only with d.",
}


@charts.spec
def _cost_spec() -> list[Any]:
    return [
        charts.path(source("counts", y="datum.closed"), "model", 3.5),
        charts.path(source("counts", y="datum.sgd"), "change", 3.5),
        cursor(),
        charts.dots(source(None, x="$place", y="$closed"), "model", 170),
        charts.dots(source(None, x="$place", y="$sgd"), "change", 170),
    ]


@draw.register
def cost_scene(run: LeastSquaresCost) -> Scene:
    closed, sgd, steps = run.closed_form, run.sgd, len(run.features)
    by_rows = {
        "case": np.where(closed <= sgd, "closed", "sgd"),
        "n": run.rows,
        "closed": closed.round(),
        "sgd": sgd,
        "ratio": np.round(np.maximum(closed / sgd, sgd / closed), 1),
        "forming": run.forming,
        "solving": run.solving.round(),
    }
    counts = Table({"x": run.features, "closed": ByKnob(closed), "sgd": ByKnob(sgd)})
    picture = View(
        _cost_spec(),
        {"counts": counts},
        Axis(0.8, run.features[-1] * 2, "features d", log=True),
        Axis(
            min(closed.min(), sgd.min()),
            max(closed.max(), sgd.max()) * 2,
            "multiplications",
            log=True,
            room=80,
        ),
        scrubs="place",
        legend=[Key("closed form", "model", "line"), Key(f"SGD, {run.epochs:,} epochs", "change", "line")],
    )
    working = Working(
        [
            Line("Forming XᵀX, with d features", r"n d^2 = <<n:n>> \times {<<place:n>>}^2 = <<forming:n>>"),
            Line("Solving", r"\frac{d^3}{3} = \frac{{<<place:n>>}^3}{3} \approx <<solving:n>>"),
            Line(
                "[[model|The closed form]] in all",
                r"n d^2 + \frac{d^3}{3} \approx \textcolor{model}{<<closed:n>>}",
            ),
            Line(
                "[[change|SGD]]: d to predict each row, and d to update",
                r"2 d \times n \times \text{epochs} = 2 \times <<place:n>> \times <<n:n>> \times <<epochs:n>> "
                r"= \textcolor{change}{<<sgd:n>>}",
            ),
        ]
    )
    remarks = Text(
        [
            "Both grow in step with **n**, so more rows alone do not decide it. What does is **d** against the "
            "number of epochs that SGD needs, and on a long table it needs few.",
            "These are the leading terms of the counts, not timings.",
        ]
    )
    return Scene(
        "The cost of least squares",
        Timeline(steps, "features", counter="d = <<place:n>>", pace=1.5),
        _SENTENCES,
        {name: ByKnob(value) for name, value in by_rows.items()}
        | {"place": run.features, "epochs": run.epochs},
        Row([picture, Column([working, remarks], (2, 1))], (1.2, 1)),
        knob=Knob("rows", "Rows n", run.rows.tolist(), run.place),
        question="With d = <<place:n>>, which takes fewer multiplications?",
    )
