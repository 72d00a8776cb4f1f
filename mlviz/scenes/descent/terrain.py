"""The ground under a descent: a curve for one parameter; a contour map and a 3-D surface for two."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.player import Axis, Field, Key, Plotly, Table, View
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.contours import contour_lines
from mlviz.scenes.descent.reel import Reel

MOST_DOTS = 160
LOWEST = Key("lowest point", "ink", "ring")
_OFF_VIEW = 40  # how many views away a far point is drawn, since a canvas loses its way beyond that
_SPARE = 2.1  # a view with one scale for both axes shows more than it was asked to


def near(expression: str, side: str) -> str:
    """A coordinate in a spec, held to within reach of the view."""
    room = f"{_OFF_VIEW} * span({side}Domain)"
    return f"clamp({expression}, {side}Domain[0] - {room}, {side}Domain[1] + {room})"


def drawable(array: np.ndarray) -> np.ndarray:
    """In half the bytes, where the numbers allow it."""
    size = np.abs(array).max(initial=0, where=np.isfinite(array))
    return array.astype(np.float32) if 1e-30 < size < 1e30 else array


@dataclass(frozen=True, eq=False)
class Terrain:
    heights: Callable[[np.ndarray], np.ndarray]
    centre: np.ndarray
    half: np.ndarray  # the view reaches this far each way from its centre
    minima: np.ndarray
    names: Sequence[str]  # of the parameters
    height_name: str
    equal: bool = False
    lean: float = 0.0  # along the valley's floor, how far the first parameter moves for a unit of the second

    def axis(self, place: int) -> Axis:
        centre, half = float(self.centre[place]), float(self.half[place])
        return Axis(centre - half, centre + half, self.names[place])

    def within_reach(self, theta: np.ndarray) -> np.ndarray:
        """A point far outside the view is drawn nearer, in the same direction."""
        away = theta - self.centre
        with np.errstate(all="ignore"):
            shrink = np.minimum(1, (_OFF_VIEW * self.half / np.abs(away)).min(-1, keepdims=True))
        return drawable(self.centre + away * shrink)

    def grid(self, count: int, reach: float = 1.0) -> np.ndarray:
        along = np.linspace(-reach, reach, count)
        return self.centre + self.half * np.stack(np.meshgrid(along, along), -1)

    @cached_property
    def floor(self) -> float:
        return float(self.heights(self.minima).min())

    def relief(self, points: np.ndarray) -> np.ndarray:
        """The square root of the height above the floor, so that a bowl's contours are evenly spaced."""
        return np.sqrt(np.maximum(self.heights(points) - self.floor, 0))

    def ground(self) -> tuple[Field, dict[str, Table]]:
        """The shading, and the tables "contours" and "minima"."""
        reach = _SPARE if self.equal else 1.0
        top = float(np.quantile(self.relief(self.grid(12)), 0.95)) or 1.0
        shade = np.clip(1 - self.relief(self.grid(56, reach * 55 / 56)) / top / 1.3, 0, 1) ** 2
        low, high = self.centre - reach * self.half, self.centre + reach * self.half
        box = (low[0], high[0], low[1], high[1])
        field = Field((shade * 255).astype(np.uint8)[None, None], [box], "sequential", ["model"], opacity=0.3)
        # The grid leans with the valley and is finest at its floor, or a narrow one would slip between the nodes.
        lowest = self.minima.mean(0)
        spread = np.sinh(np.linspace(-1.6, 1.6, 45)) / np.sinh(1.6)
        up = spread[:, None] * (abs(lowest[1] - self.centre[1]) + reach * self.half[1])
        width = abs(lowest[0] - self.centre[0]) + reach * self.half[0] + abs(self.lean) * up.max()
        points = lowest + np.stack(np.broadcast_arrays(spread * width + self.lean * up, up), -1)
        relief = self.relief(points)
        levels = top * np.array([0.03, 0.08, 0.15, 0.24, 0.35, 0.48, 0.63, 0.8, 1, 1.25, 1.55])
        lines = [line for level in levels for line in contour_lines(points, relief, level)] or [
            self.minima[:1]
        ]
        x, y = drawable(np.concatenate(lines)).T
        contours = {"x": x, "y": y, "line": np.repeat(np.arange(len(lines)), list(map(len, lines)))}
        return field, {
            "contours": Table(contours),
            "minima": Table(dict(zip("xy", self.minima.T, strict=True))),
        }


def ground_layers() -> list[Any]:
    return [
        charts.path(source("contours"), "faint", 1, by="line"),
        charts.rings(source("minima"), "ink", 480, 2, clip=True),
    ]


def _trail_layers(dotted: bool) -> list[Any]:
    """The whole path faintly, so that the knob has something to reshape at step 0, and the part travelled."""
    travelled = source("trail", "datum.step <= $step")
    layers = [
        charts.path(source("trail"), "model", 1.5 if dotted else 1, opacity=0.4),
        charts.path(travelled, "model", 2.2 if dotted else 1),  # hairlines are far quicker to paint
    ]
    if dotted:
        layers.append(
            charts.dots(
                source("trail"),
                "model",
                55,
                clip=True,
                strokeWidth=0,
                opacity=expr("datum.step <= $step ? 1 : 0.35"),
            )
        )
    return layers


def _ball(x: str, y: str) -> Any:
    return charts.dots(source(None, x=x, y=y), "model", 260, clip=True, strokeWidth=2)


def _trail(reel: Reel, x: np.ndarray, y: np.ndarray) -> Table:
    return Table({"x": reel.each(x[:, :-1]), "y": reel.each(y[:, :-1]), "step": np.arange(reel.steps - 1)})


def _gone(*values: str) -> Any:
    inside = " && ".join(f"inrange({value}, {side}Domain)" for value, side in zip(values, "xy", strict=False))
    top = source(None, f"!({inside})", x="xDomain[0] + span(xDomain) / 2", y="yDomain[1]")
    return charts.labels(top, "'now off the chart'", "bad", dy=40, fontWeight=700, fontSize=16)


@charts.spec
def _curve_spec(dotted: bool) -> list[Any]:
    old, new = (near("$old0", "x"), near("$old_loss", "y")), (near("$new0", "x"), near("$loss", "y"))
    run = "0.27 * width / hypot(xUnit, $grad0 * yUnit)"
    tangent = source(
        None,
        "inrange($old0, xDomain) && inrange($old_loss, yDomain)",
        run=run,
        x="$old0 - datum.run",
        y="$old_loss - datum.run * $grad0",
        x2="$old0 + datum.run",
        y2="$old_loss + datum.run * $grad0",
    )
    return [
        charts.path(source("curve"), "faint", 5, opacity=0.75),
        *_trail_layers(dotted),
        charts.segments(tangent, "warn", 3),
        charts.segments(source(None, "$moving", x=new[0], y=old[1], x2=new[0], y2=new[1]), "change", 1.2),
        charts.rings(source(None, x=old[0], y=old[1]), "model", 200, clip=True),
        _ball(*new),
        *charts.arrow(old, (new[0], old[1]), "change", "$moving"),
        _gone("$new0", "$loss"),
    ]


def curve_view(terrain: Terrain, reel: Reel) -> View:
    along = terrain.centre + terrain.half * np.linspace(-1, 1, 201)[:, None]
    heights = terrain.heights(along)
    # With room above the curve for the hint.
    y = charts.axis_over(heights, terrain.height_name, margin=0.05, include=[0, 1.05 * heights.max()])
    trail = (
        terrain.within_reach(reel.moves.after)[..., 0],
        drawable(np.minimum(reel.loss, _OFF_VIEW * float(y.high))),
    )
    return View(
        _curve_spec(reel.steps <= MOST_DOTS),
        {"curve": Table({"x": drawable(along[:, 0]), "y": drawable(heights)}), "trail": _trail(reel, *trail)},
        terrain.axis(0),
        y,
        click="start",
        hint="Click to choose the start",
        legend=[Key("path", "model", "line"), Key("tangent", "warn", "line"), Key("step", "change", "arrow")],
    )


@charts.spec
def _map_spec(dotted: bool) -> list[Any]:
    old, new = ((near(f"${name}0", "x"), near(f"${name}1", "y")) for name in ("old", "new"))
    return [
        *ground_layers(),
        *_trail_layers(dotted),
        _ball(*new),
        # An end that has been pulled nearer would point the arrow the wrong way.
        *charts.arrow(old, new, "change", f"$moving && {new[0]} == $new0 && {new[1]} == $new1"),
        _gone("$new0", "$new1"),
    ]


def map_view(terrain: Terrain, reel: Reel, small: bool = False) -> View:
    field, tables = terrain.ground()
    trail = terrain.within_reach(reel.moves.after)
    keys = [
        Key("path", "model", "line"),
        Key("step", "change", "arrow"),
        Key("equal height", "faint", "line"),
        LOWEST,
    ]
    return View(
        _map_spec(reel.steps <= MOST_DOTS),
        tables | {"trail": _trail(reel, trail[..., 0], trail[..., 1])},
        terrain.axis(0),
        terrain.axis(1),
        equal=terrain.equal,
        field=field,
        click="start_on_map",
        hint="" if small else "Click to choose the start",
        legend=[] if small else keys,
    )


def surface_panel(terrain: Terrain, reel: Reel) -> Plotly:
    points = terrain.grid(30)
    heights, theta = terrain.heights(points), reel.moves.after[:, :-1]
    inside = (np.abs(theta - terrain.centre) <= terrain.half).all(-1)
    lifted = reel.loss[:, :-1] + 0.01 * np.ptp(heights)  # clear of the surface, which would hide it
    trail = {
        name: reel.each(drawable(np.where(inside, column, np.nan)))
        for name, column in zip("xyz", (theta[..., 0], theta[..., 1], lifted), strict=True)
    }
    surface = {
        "type": "surface",
        "x": points[0, :, 0],
        "y": points[:, 0, 1],
        "z": [[float(f"{height:.5g}") for height in row] for row in heights.tolist()],
        "colorscale": [[0, "@model"], [0.25, "@faint"], [1, "@grid"]],
        "opacity": 0.75,
        "showscale": False,
        "hoverinfo": "skip",
    }
    line = {
        "type": "scatter3d",
        "line": {"color": "@change", "width": 6},
        "marker": {"color": "@change", "size": 3},
    }
    axes = {
        f"{side}axis": {"title": {"text": name}, "gridcolor": "@grid", "nticks": 5}
        for side, name in zip("xyz", (*terrain.names, terrain.height_name), strict=True)
    }
    scene = axes | {"aspectmode": "cube", "camera": {"eye": {"x": 1.45, "y": -1.9, "z": 1.25}}}
    figure = {"data": [surface, line | {"mode": "lines+markers"}], "layout": {"scene": scene}}
    return Plotly(figure, {1: Table(trail, since=np.arange(reel.steps - 1))})


@charts.spec
def _loss_spec(long: bool) -> list[Any]:
    now = source(None, x="max($update, ceil(xDomain[0]))", y=near("$loss", "y"))
    return [
        *_trail_layers(dotted=not long)[:2],
        charts.dots(now, "model", 110, clip=True),
        _gone("xDomain[0]", "$loss"),
    ]


def loss_view(reel: Reel, name: str, counts: str) -> View:
    """The loss on all the rows after each update. Its scale is the start's, so that rates can be compared."""
    top, last = 1.5 * float(reel.loss[0, 0]) or 1.0, max(int(reel.updates[-1]), 1)
    long = last > 1000
    trail = {
        "x": np.maximum(reel.updates[:-1], long),
        "y": reel.each(drawable(np.minimum(reel.loss[:, :-1], _OFF_VIEW * top))),
        "step": np.arange(reel.steps - 1),
    }
    x = (
        Axis(0.8, 1.4 * last, counts, log=True)
        if long
        else Axis(-0.03 * last, 1.03 * last, counts, whole=True)
    )
    return View(
        _loss_spec(reel.steps > MOST_DOTS),
        {"trail": Table(trail)},
        x,
        Axis(-0.04 * top, top, name),
        scrubs="update",
    )
