"""Training and validation error along a timeline, with a cursor to drag and the best point marked."""

from typing import Any

import numpy as np

from mlviz.player import Axis, Key, Table, View
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source

PARTS = ("training", "validation")
PART_TONES = ("class0", "class1")
_MOST_POINTS = 300


def cursor() -> charts.Layer:
    """An upright line at the scene value "place"."""
    return charts.segments(source(None, x="$place", x2="$place", y="yDomain[0]", y2="yDomain[1]"), "ink", 2)


@charts.spec
def _curves_spec(tones: tuple[str, ...]) -> list[Any]:
    best = source("best", x2="datum.x", y="yDomain[1]", y2="yDomain[0]")
    late = "scale('x', datum.x) > width - 60"
    return [
        charts.segments(best, "good", 2, strokeDash=[4, 4]),
        charts.labels(
            best,
            "'best'",
            "good",
            baseline="top",
            fontWeight=600,
            align=expr(f"{late} ? 'right' : 'left'"),
            dx=expr(f"{late} ? -5 : 5"),
        ),
        *(
            charts.path(source("errors", y=f"datum.{name}"), tone)
            for name, tone in zip(PARTS, tones, strict=False)
        ),
        cursor(),
    ]


def curves_view(
    places: np.ndarray,
    errors: np.ndarray,
    across: Axis,
    measure: str,
    best: float | None = None,
    tones: tuple[str, ...] = PART_TONES,
) -> View:
    """`errors` has a column for each part. A wide range of them gets a log axis, which ends where they run away."""
    usable = errors[np.isfinite(errors) & (errors > 0)]
    low, high = (usable.min(), usable.max()) if len(usable) else (1.0, 1.0)
    high = min(high, max(30 * errors[:, 0].max(), 30 * errors[:, -1].min(), low))
    low = max(low, high * 1e-6)
    if high > 30 * low:
        up = Axis(low / 1.5, high * 1.5, measure, log=True)
        drawn = np.clip(errors, low / 1.4, high * 1e3)
    else:
        up, drawn = Axis(0, high * 1.1, measure), np.minimum(errors, high * 1e3)
    spread = np.geomspace if across.log else np.linspace
    thinned = np.unique(spread(1, len(places), _MOST_POINTS).round().astype(int) - 1)
    kept = thinned if len(places) > _MOST_POINTS else slice(None)
    tones = tones[: errors.shape[1]]
    return View(
        _curves_spec(tones),
        {
            "errors": Table({"x": places[kept], **dict(zip(PARTS, drawn[kept].T, strict=False))}),
            "best": Table({"x": [] if best is None else [best]}),
        },
        across,
        up,
        scrubs="place",
        legend=[Key(name, tone, "line") for name, tone in zip(PARTS, tones, strict=False)],
    )
