"""The small charts: mistakes in each epoch, and curves that grow as the run goes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.player import Axis, Key, Table, View
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.perceptron.steps import Moments

RIVAL = "class3"  # the tone of whatever the plain perceptron is compared with
_MOST_BARS = 300


@charts.spec
def _mistakes_spec() -> list[Any]:
    rows = source(
        "epochs",
        "datum.epoch <= $epoch",
        x="datum.epoch - 0.42",
        x2="datum.epoch + 0.42",
        y="0",
        y2="datum.epoch == $epoch ? $slips : datum.count",
    )
    tops = source(
        "epochs",
        "datum.epoch <= $epoch && xUnit > 24 && yDomain[1] < 1000",
        x="datum.epoch",
        y="datum.epoch == $epoch ? $slips : datum.count",
    )
    return [
        charts.boxes(rows, "bad", stroke=charts.tone("bad"), strokeWidth=0.6),
        charts.labels(tops, "datum.y", "ink", dy=-8),
    ]


def mistakes_view(when: Moments, title: str = "") -> View:
    counts = np.bincount(when.mistakes // when.rows, minlength=when.numbers[-1] // when.rows + 1)
    epochs = np.linspace(1, len(counts), min(len(counts), _MOST_BARS)).round().astype(int)
    return View(
        _mistakes_spec(),
        {"epochs": Table({"epoch": epochs, "count": counts[epochs - 1]})},
        Axis(0.4, len(counts) + 0.6, "epoch", whole=True),
        Axis(
            0, 1.15 * max(1, int(counts.max())), "mistakes", whole=True, room=50 if counts.max() < 800 else 72
        ),
        title=title,
    )


@dataclass(frozen=True, eq=False)
class Curve:
    label: str
    values: np.ndarray  # one for each step
    tone: str
    dashed: bool = False


@charts.spec
def _curves_spec() -> list[Any]:
    so_far = source("curves", "datum.step <= $step")
    level = source("levels", x="xDomain[0]", x2="xDomain[1]", y2="datum.y")
    mark = source("marks", "datum.x <= $done / datum.unit", y="yDomain[0]", y2="yDomain[1]", x2="datum.x")
    return [
        charts.segments(level, RIVAL, 2.5, strokeDash=[7, 5]),
        charts.labels(level, "datum.label", RIVAL, align="left", dx=6, dy=12, fontWeight=600),
        charts.segments(mark, "good", 2.5),
        charts.labels(mark, "datum.label", "good", align="left", dx=5, dy=-10, fontWeight=600),
        charts.path(so_far, "datum.tone", 2.2, "curve", strokeDash=expr("datum.dashed ? [5, 4] : [1, 0]")),
        charts.dots(source("curves", "datum.step == min($step, datum.last)"), size=70, shape="circle"),
    ]


def curves_view(
    when: Moments,
    curves: Sequence[Curve],
    y: Axis,
    *,
    level: tuple[str, float] | None = None,
    best_epoch: int | None = None,
    first_step: int = 0,
) -> View:
    """Against epochs or rows seen, whichever the steps are. `level` is a labelled horizontal line."""
    unit = when.rows if when.by == "epoch" else 1
    # After early stopping, the last step goes back to the best epoch's weights, which the curves have already.
    x, steps = when.done / unit, np.arange(first_step, len(when.done) - bool(best_epoch))
    columns = {
        "step": np.tile(steps, len(curves)),
        "last": int(steps[-1]),
        "x": np.tile(x[steps], len(curves)),
        "y": np.concatenate([curve.values[steps] for curve in curves]).astype(np.float32),
        "curve": np.repeat(np.arange(len(curves)), len(steps)),
        "tone": np.repeat([curve.tone for curve in curves], len(steps)),
        "dashed": np.repeat([curve.dashed for curve in curves], len(steps)),
    }
    best = [best_epoch * when.rows / unit] if best_epoch else []
    return View(
        _curves_spec(),
        {
            "curves": Table(columns),
            "levels": Table({"label": level[:1] if level else [], "y": level[1:] if level else []}),
            "marks": Table({"x": best, "unit": unit, "label": "best"}),
        },
        Axis(0, float(x[-1]) * 1.02, "epoch" if when.by == "epoch" else "rows seen", whole=True),
        y,
        legend=[
            Key(curve.label, curve.tone, "dashed" if curve.dashed else "line")
            for curve in curves
            if curve.label
        ],
    )
