"""The ROC, precision-recall and accuracy curves, with the threshold's point on each."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.player import Axis, Table, View
from mlviz.runs.evaluation.scores import ScoresEvaluation
from mlviz.scenes import charts
from mlviz.scenes.charts import source

MOST_CORNERS = 400


def share_axis(title: str, **options: Any) -> Axis:
    return Axis(-0.03, 1.04, title, **options)


def roc_points(run: ScoresEvaluation) -> dict[str, np.ndarray]:
    return _thinned(1 - run.swept.specificity, run.swept.recall)


def roc_view(run: ScoresEvaluation) -> View:
    return View(
        _curve_spec("1 - $specificity", "$recall", ("0", "0", "1", "1")),
        {"curve": Table(roc_points(run))},
        share_axis("1 − specificity"),
        share_axis("recall", room=48),
        title="Area: <<roc_area:f>><<roc_lacks>>",
    )


def precision_recall_view(run: ScoresEvaluation) -> View:
    # Each precision holds back to the next lower recall: the steps whose area is the average precision.
    recall, precision = np.repeat(run.swept.recall, 2)[1:-1], np.repeat(run.swept.precision[:-1], 2)
    return View(
        _curve_spec("$recall", "$precision", ("0", "$prevalence", "1", "$prevalence")),
        {"curve": Table(_thinned(recall, precision))},
        share_axis("recall"),
        share_axis("precision", room=48),
        title="Average precision: <<average_precision:f>><<recall_lacks>>",
    )


def accuracy_view(thresholds: np.ndarray, accuracy: np.ndarray, axis: Axis) -> View:
    return View(
        _curve_spec(
            "$drawn_at", "$accuracy", ("xDomain[0]", "$baseline", "xDomain[1]", "$baseline"), shaded=False
        ),
        {"curve": Table(_thinned(thresholds, accuracy))},
        Axis(axis.low, axis.high, "threshold"),
        share_axis("accuracy", room=48),
        title="Dashed: always the majority",
        scrubs="drawn_at",
    )


def chance_line(ends: Sequence[str]) -> Any:
    return charts.segments(
        source(None, x=ends[0], y=ends[1], x2=ends[2], y2=ends[3]), "muted", 1.5, strokeDash=[5, 4]
    )


@charts.spec
def _curve_spec(x: str, y: str, chance: tuple[str, ...], shaded: bool = True) -> list[Any]:
    area = source("curve", y2="0").mark_area(fill=charts.tone("model"), opacity=0.12, order=False)
    return [
        *[charts.placed(area, y2="y2")] * shaded,
        chance_line(chance),
        charts.path(source("curve"), "model"),
        charts.dots(source(None, x=x, y=y), "ink", 170, strokeWidth=2),
    ]


def _thinned(x: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    """Corners spread evenly along the curve's length, and none where it is undefined."""
    defined = np.isfinite(x + y)
    x, y = x[defined], y[defined]
    if len(x) > MOST_CORNERS:
        travelled = np.append(0, np.cumsum(np.abs(np.diff(x)) + np.abs(np.diff(y))))
        kept = np.searchsorted(travelled, np.linspace(0, travelled[-1], MOST_CORNERS))
        x, y = x[kept], y[kept]
    return {"x": x, "y": y.astype(np.float32)}
