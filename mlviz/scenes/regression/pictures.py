"""What the regression scenes share: the fit among the rows, the error curves and the MSE's contours."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.player import Axis, Col, Grid, Key, Line, Table, View
from mlviz.player.notation import relation
from mlviz.runs.regression.problem import Problem
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.learning_curves import PART_TONES, PARTS

CURVE_POINTS = 161
MOST_RESIDUALS = 60


def has_curve(problem: Problem) -> bool:
    return list(problem.features.features.values()) == [None]


def drawn_rows(problem: Problem) -> tuple[np.ndarray, list[str]]:
    """The rows to draw, and the notes on the data. Without a curve every point moves, so fewer are drawn."""
    rows, sampled = charts.sample(len(problem.y), charts.MOST_POINTS if has_curve(problem) else 250)
    return rows, [*problem.columns.notes, *sampled]


def compact(values: np.ndarray, axis: Axis) -> np.ndarray:
    """Kept near the axis, and in float32 where that is fine enough to draw on it."""
    low, high = float(axis.low), float(axis.high)
    span = high - low
    near = np.clip(values, low - 20 * span, high + 20 * span)
    return near.astype(np.float32) if 1e-25 < span < 1e25 and abs(high) < 1e3 * span else near


@charts.spec
def _fit_spec() -> list[Any]:
    return [
        charts.segments(source("residuals", x2="datum.x"), "bad", 1.5, opacity=0.6),
        charts.path(source("reference"), "muted", 2, strokeDash=[7, 5]),
        charts.path(source("curve"), "model", 3.5),
        charts.dots(source("points"), size=expr("datum.size"), clip=True),
        charts.rings(source("points", "datum.id === $row"), "ink", 620, 3),
    ]


def fit_view(
    problem: Problem, thetas: np.ndarray, reference: tuple[str, np.ndarray] | None = None, at: str = "step"
) -> View:
    """The curve through the rows for each θ; with several features, their predictions against the truth."""
    rows, _ = drawn_rows(problem)
    X, y, target = problem.features.X[rows], problem.y[rows], problem.data.target
    held = ~np.isin(rows, problem.parts[0])
    points = {
        "id": problem.features.rows[rows],
        "tone": np.array(PART_TONES)[held.astype(int)],
        "size": min(charts.point_size(len(rows)), 130),
    }
    keys = [Key(name, tone) for name, tone in zip(PARTS, PART_TONES, strict=True)][: 2 * held.any()]
    up = charts.axis_over(y, target, margin=0.2, room=62 if np.abs(y).max() < 5000 else 84)
    stuck = ~held & (len(rows) <= MOST_RESIDUALS)
    residual = [Key("residual", "bad", "line")] * bool(stuck.any())
    if not has_curve(problem):
        guesses = compact(problem.predict(thetas, X), up)
        ends = np.array([up.low, up.high], dtype=float)
        tables = {
            "points": Table(points | {"x": y, "y": guesses}, at, smooth=("y",)),
            "residuals": Table({"x": y[stuck], "y": y[stuck], "y2": guesses[:, stuck]}, at, smooth=("y2",)),
            "reference": Table({"x": ends, "y": ends}),
            "curve": Table({"x": [], "y": []}),
        }
        legend = [*keys, Key("a perfect prediction", "muted", "dashed"), *residual]
        return View(
            _fit_spec(),
            tables,
            replace(up, room=None),
            replace(up, title=f"predicted {target}"),
            legend=legend,
        )
    across = charts.axis_over(X, problem.features.names[0])
    along = np.linspace(float(across.low), float(across.high), CURVE_POINTS if problem.degree > 1 else 2)
    fitted = compact(problem.predict(thetas, X[stuck]), up)
    curves = compact(problem.predict(thetas, along[:, None]), up)
    other = compact(problem.predict(reference[1], along[:, None]), up) if reference else along[:0]
    tables = {
        "points": Table(points | {"x": X[:, 0], "y": y}),
        "residuals": Table({"x": X[stuck, 0], "y": y[stuck], "y2": fitted}, at, smooth=("y2",)),
        "reference": Table({"x": along[: len(other)], "y": other}),
        "curve": Table({"x": along, "y": curves}, at, smooth=("y",)),
    }
    dashed = [Key(reference[0], "muted", "dashed")] if reference else []
    return View(
        _fit_spec(),
        tables,
        across,
        up,
        editable=charts.editable(problem.features, target=target),
        legend=[*keys, Key("fit", "model", "line"), *dashed, *residual],
    )


def weights_grid(problem: Problem, thetas: np.ndarray, at: str = "step", **others: np.ndarray) -> Grid:
    """The largest weights of the last θ, and b. Each of `others` is a θ to list beside them."""
    size = np.abs(thetas[:, :-1]).max(0)
    listed = np.append(np.sort(np.argsort(-size, kind="stable")[:40]), len(size))
    names = np.array([*problem.columns.names, "b"])[listed]
    columns = {"name": names, "weight": thetas[:, listed]} | {
        key: theta[listed] for key, theta in others.items()
    }
    return Grid(
        Table(columns, at),
        [
            Col("The 40 largest" if len(size) > 40 else "", "<<name>>", left=True),
            Col("weight", "<<weight>>"),
            *(Col(key.replace("_", " "), f"<<{key}>>") for key in others),
        ],
    )


def mse_lines(problem: Problem, errors: np.ndarray) -> tuple[list[Line], dict[str, Any]]:
    """The training and validation MSE worked out, and the values "training" and "validation" that they use."""
    lines = []
    values: dict[str, Any] = {}
    for name, tone, rows, mse in zip(PARTS, PART_TONES, problem.parts, errors.T, strict=False):
        total = mse * len(rows)
        values |= {name: mse, f"{name}_sum": total, f"{name}_rows": len(rows)}
        values[f"{name}_is"] = relation(np.divide, total, len(rows))
        lines.append(
            Line(
                f"[[{tone}|{name.title()}]]",
                rf"\text{{MSE}} = \frac{{\sum (y - \hat{{y}})^2}}{{n}} = \frac{{<<{name}_sum>>}}{{<<{name}_rows:n>>}} "
                rf"<<{name}_is:eq>> \textcolor{{{tone}}}{{<<{name}>>}}",
            )
        )
    return lines, values


def contours(curvature: np.ndarray, centre: np.ndarray, rises: Sequence[float] | np.ndarray) -> np.ndarray:
    """Ellipses (θ − centre)ᵀ curvature (θ − centre) = rise, shaped (2, rises, points)."""
    sizes, directions = np.linalg.eigh(curvature)
    sizes = np.maximum(sizes, 1e-6 * sizes[-1]) if sizes[-1] > 0 else np.ones(2)
    turn = np.linspace(0, 2 * np.pi, 97)
    outline = directions / np.sqrt(sizes) @ [np.cos(turn), np.sin(turn)]
    return centre[:, None, None] + np.sqrt(np.maximum(rises, 0))[:, None] * outline[:, None]


def contour_table(curvature: np.ndarray, centre: np.ndarray, reach: np.ndarray) -> Table:
    """Evenly spaced contours, out to a little beyond the point `reach`."""
    rise = (reach - centre) @ curvature @ (reach - centre) or 1.0
    x, y = contours(curvature, centre, rise * np.linspace(0.2, 1.2, 6) ** 2)
    return Table({"x": x.ravel(), "y": y.ravel(), "ring": np.repeat(np.arange(len(x)), x.shape[1])})
