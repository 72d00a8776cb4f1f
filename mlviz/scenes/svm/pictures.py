"""Pictures of a boundary and its margin: on the plane, as curves, or along the score for any dimension."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.datasets.inputs import Inputs
from mlviz.datasets.targets import Sides
from mlviz.player import Axis, Field, Key, Table, View
from mlviz.player.theme import class_tone
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.contours import contour_lines

W = ("$w0", "$w1")
GRID = 72  # points a side at which a curved boundary is sampled


@dataclass(frozen=True, eq=False)
class Cloud:
    """The rows that a picture draws."""

    inputs: Inputs
    sides: Sides
    y: np.ndarray

    @cached_property
    def drawn(self) -> np.ndarray:
        return charts.sample(len(self.y), 400)[0]

    @property
    def notes(self) -> list[str]:
        return [*self.inputs.notes, *charts.sample(len(self.y), 400)[1]]

    @property
    def planar(self) -> bool:
        return len(self.inputs.names) <= 2

    @cached_property
    def points(self) -> np.ndarray:
        return on_plane(self.inputs.X)

    @property
    def tones(self) -> list[str]:
        return [class_tone(place) for place in self.sides.places]

    @property
    def keys(self) -> list[Key]:
        return charts.class_keys(self.sides.names, self.sides.places)

    @property
    def values(self) -> dict[str, Any]:
        size = min(charts.point_size(len(self.drawn)), 130)
        return {
            "size": size,
            "positive_tone": self.tones[0],
            "negative_tone": self.tones[1],
            "n": len(self.y),
        }

    def columns(self) -> dict[str, np.ndarray]:
        x, y = self.points[self.drawn].T
        sign = self.y[self.drawn]
        return {"x": x, "y": y, "sign": sign, "tone": np.where(sign > 0, *self.tones)}

    def plane(self, spec: str, tables: Mapping[str, Table], legend: Sequence[Key], **options: Any) -> View:
        x, y = [*self.inputs.titles, None][:2]
        return View(
            spec,
            {"points": Table(self.columns() | {"id": self.inputs.rows[self.drawn]}), **tables},
            charts.axis_over(self.points[:, 0], x, margin=0.13),
            charts.axis_over(self.points[:, 1], y, margin=0.13),
            equal=True,
            editable=charts.editable(self.inputs, self.keys),
            legend=[*self.keys, *legend],
            **options,
        )

    @cached_property
    def grid(self) -> np.ndarray:
        """Points shaped (GRID, GRID, 2) over a square that covers the plane's view."""
        low, high = self.points.min(0), self.points.max(0)
        half = float((high - low).max()) * 0.95 or 2.0
        half = half if self.inputs.X.shape[1] == 2 else max(half, 1.6)
        return (low + high) / 2 + np.stack(np.meshgrid(*[np.linspace(-half, half, GRID)] * 2), axis=-1)

    def field(self, scores: np.ndarray, **options: Any) -> Field:
        """Shading for scores shaped (frames, GRID, GRID): clear at the boundary, full beyond the margin."""
        pixels = (127.5 + 127.5 * np.clip(scores, -1, 1)).round().astype(np.uint8)[:, None]
        pad = (self.grid[1, 1] - self.grid[0, 0]) / 2
        (left, bottom), (right, top) = self.grid[0, 0] - pad, self.grid[-1, -1] + pad
        return Field(
            pixels, [(left, right, bottom, top)], "diverging", self.tones[::-1], opacity=0.2, **options
        )

    def contour(self, score: np.ndarray, *levels: float) -> np.ndarray:
        """Where a score on the grid equals the levels, as one stroke, which is far quicker to draw than pieces."""
        score = score.round(8)  # or a flat score's noise would cross its level everywhere
        return stroke(line for level in levels for line in contour_lines(self.grid, score, level))

    def strip(
        self, along: np.ndarray, ringed: np.ndarray, title: str, legend: Sequence[Key], far: float
    ) -> View:
        """Each class in a lane of its own, spread by `along`. The margin reaches to ± the value "edge"."""
        lane = (self.y[self.drawn] < 0) + np.random.default_rng(0).uniform(-0.36, 0.36, len(self.drawn))
        x = np.clip(np.nan_to_num(along[:, self.drawn]), -far, far)
        columns = {"x": x, "y": lane, "tone": self.columns()["tone"], "ringed": ringed[:, self.drawn]}
        return View(
            _strip_spec(),
            {"rows": Table(columns, smooth=("x",))},
            Axis(-1.06 * far, 1.06 * far, f"{title} (rows further out are drawn at the ends)"),
            Axis(1.5, -0.5),
            legend=[*self.keys, *legend],
        )


def on_plane(X: np.ndarray) -> np.ndarray:
    """The first two columns. A single input is drawn on a plane too."""
    return np.pad(X, ((0, 0), (0, 1)))[:, :2]


def stroke(lines: Iterable[np.ndarray]) -> np.ndarray:
    """Many lines as one run of points, with gaps (NaN) between them."""
    gap = np.full((1, 2), np.nan)
    return np.vstack([gap, *(part for line in lines for part in (line, gap))])


def stroke_table(frames: Sequence[np.ndarray], **options: Any) -> Table:
    """A stroke for each frame."""
    x, y = np.concatenate(frames).T.astype(np.float32)
    frame = np.repeat(np.arange(len(frames)), [len(points) for points in frames])
    return Table({"x": x, "y": y}, since=frame, until=frame + 1, **options)


def line_values(weights: np.ndarray) -> dict[str, np.ndarray]:
    """The values that `street` draws, from weights shaped (steps, d + 1) with b last."""
    w0, w1 = on_plane(weights[:, :-1]).T
    return {"w0": w0, "w1": w1, "b": weights[:, -1]}


def street(edge: str) -> list[Any]:
    """The boundary, with the band around it in which the score is within ±`edge`."""
    wide = f"({edge}) > 0"
    pixels = expr(f"min(2 * ({edge}) / (hypot($w0, $w1) || 1) * abs(xUnit), 4 * (width + height))")
    return [
        *charts.half_planes(W, "$b", "$positive_tone", "$negative_tone"),
        charts.boundary(W, "$b", "paper", pixels, wide, opacity=0.75),
        *(charts.boundary(W, f"$b {side} ({edge})", "model", 2, wide, strokeDash=[7, 5]) for side in "+-"),
        charts.boundary(W, "$b"),
    ]


def ringed(rows: Any, colour: str = "model") -> Any:
    return charts.rings(rows, colour, expr("$size * 2 + 70"), 1.8)


@charts.spec
def _strip_spec() -> list[Any]:
    def upright(x: str) -> Any:
        return source(None, x=x, x2=x, y="-0.5", y2="1.5")

    def beyond(start: str, end: int, colour: str) -> Any:
        return charts.boxes(
            source(None, x=start, x2=f"xDomain[{end}]", y="-0.5", y2="1.5"), colour, opacity=0.12
        )

    return [
        beyond("$edge", 1, "$positive_tone"),
        beyond("-$edge", 0, "$negative_tone"),
        *(charts.segments(upright(x), "model", strokeDash=[7, 5]) for x in ("$edge", "-$edge")),
        charts.segments(upright("0"), "ink", 2.5),
        charts.dots(source("rows"), size=expr("$size")),
        ringed(source("rows", "datum.ringed")),
    ]
