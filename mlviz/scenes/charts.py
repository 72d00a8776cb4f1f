"""The shared style, and the marks that most views are made of.

A spec holds no data and no axes. Its expressions can read `$name` (a scene value), `datum`, `palette` and
`markers` (by tone), `xDomain` and `yDomain`, `xUnit` and `yUnit` (pixels a unit), `width` and `height`.
`$live` is true where Python is there to answer a click.
"""

import json
from collections.abc import Callable, Sequence
from functools import cache, wraps
from typing import Any, Literal

import altair as alt
import numpy as np

from mlviz.datasets.inputs import Inputs
from mlviz.datasets.targets import REST
from mlviz.player import Axis, Editable, Key
from mlviz.player.theme import class_tone

Layer = Any  # an Altair chart; its own types reject styles passed as keywords
MOST_POINTS = 600
MOST_STEPS = 3000


def spec(build: Callable[..., Sequence[Any]]) -> Callable[..., str]:
    """Turn a function that lists layers into one that gives a View's spec, built once for its arguments."""

    @cache
    @wraps(build)
    def built(*arguments: Any, **options: Any) -> str:
        layered = alt.layer(*build(*arguments, **options)).to_dict(validate=False)
        return json.dumps({key: value for key, value in layered.items() if key not in ("config", "$schema")})

    return built


def expr(expression: str) -> Any:
    return alt.ExprRef(expression)


def tone(name: str) -> Any:
    """A colour: a tone's name, or an expression such as "datum.tone" that gives one."""
    return expr(f"palette.{name}" if name.isidentifier() else f"palette[{name}]")


def source(table: str | None = None, where: str = "", **columns: str) -> Layer:
    """The rows of a named table (one row if None) that meet `where`, with columns from expressions."""
    chart = alt.Chart(alt.NamedData(table) if table else alt.InlineData([{}]))
    if where:
        chart = chart.transform_filter(where)
    for name, expression in columns.items():
        chart = chart.transform_calculate(**{name: expression})
    return chart


def placed(chart: Layer, **channels: Any) -> Layer:
    """Encode by the columns x and y; any other channel takes a column's name or an Altair encoding."""
    return chart.encode(**({"x": alt.X("x:Q", stack=None), "y": alt.Y("y:Q", stack=None)} | channels))


def dots(rows: Layer, colour: str = "datum.tone", size: Any = 90, **style: Any) -> Layer:
    """Points in the colour and shape of a tone."""
    shape = expr(f"markers.{colour}" if colour.isidentifier() else f"markers[{colour}]")
    look = {"fill": tone(colour), "stroke": tone("paper"), "strokeWidth": 1, "opacity": 1, "shape": shape}
    return placed(rows.mark_point(size=size, **(look | style)))


def rings(rows: Layer, colour: str, size: Any = 330, width: float = 2, **style: Any) -> Layer:
    return placed(
        rows.mark_point(size=size, stroke=tone(colour), strokeWidth=width, **({"opacity": 1} | style))
    )


def segments(rows: Layer, colour: str, width: Any = 2, **style: Any) -> Layer:
    """From (x, y) to (x2, y2)."""
    return placed(
        rows.mark_rule(stroke=tone(colour), strokeWidth=width, **({"clip": True} | style)), x2="x2", y2="y2"
    )


def boxes(rows: Layer, colour: str, **style: Any) -> Layer:
    """With corners (x, y) and (x2, y2): bars, regions and nodes."""
    return placed(rows.mark_rect(fill=tone(colour), **({"clip": True} | style)), x2="x2", y2="y2")


def path(rows: Layer, colour: str, width: Any = 2.5, by: str = "", **style: Any) -> Layer:
    """A line through the rows in their order; one for each value of the column `by`."""
    look = {"clip": True, "strokeJoin": "round", "order": False} | style
    line = rows.mark_line(stroke=tone(colour), strokeWidth=width, **look)
    return placed(line, detail=f"{by}:N") if by else placed(line)


def labels(rows: Layer, text: str, colour: str = "ink", **style: Any) -> Layer:
    """`text` is an expression: "datum.name", or "'w'" for fixed words."""
    return placed(rows.mark_text(text=expr(text), fill=tone(colour), **style))


def arrow(
    start: tuple[str, str], end: tuple[str, str], colour: str, where: str = "true", **style: Any
) -> list[Layer]:
    """Between two points given as expressions. An arrow of no length is not drawn."""
    across, up = f"(({end[0]}) - ({start[0]})) * xUnit", f"(({end[1]}) - ({start[1]})) * yUnit"
    shown = f"({where}) && hypot({across}, {up}) > 2"
    back = f"min(1, 10 / hypot({across}, {up}))"
    shaft = source(
        None,
        shown,
        x=start[0],
        y=start[1],
        x2=f"{end[0]} - {across} / xUnit * {back}",
        y2=f"{end[1]} - {up} / yUnit * {back}",
    )
    head = source(None, shown, x=end[0], y=end[1]).mark_point(
        shape="M0 0L-1 2.2H1Z",
        size=170,
        angle=expr(f"atan2({across}, {up}) * 180 / PI"),
        fill=tone(colour),
        strokeWidth=0,
        opacity=style.get("opacity", 1),
        clip=True,
    )
    return [segments(shaft, colour, 3.5, **style), placed(head)]


def _beside_line(w: tuple[str, str], b: str, along: str, away: str) -> dict[str, str]:
    """A point far `along` the line w·x + b = 0 (−1 or 1) and far `away` from it (−1, 0 or 1)."""
    middle = "(xDomain[0] + xDomain[1]) / 2", "(yDomain[0] + yDomain[1]) / 2"
    # In pixels, so that the geometry holds whatever the two axes' units are.
    normal = f"({w[0]}) / xUnit", f"({w[1]}) / yUnit"
    score = f"({w[0]}) * {middle[0]} + ({w[1]}) * {middle[1]} + ({b})"
    return {
        "length": f"hypot({normal[0]}, {normal[1]})",
        "gap": f"clamp(({score}) / datum.length, -width - height, width + height)",
        "out": f"({away}) * 2 * (width + height) - datum.gap",
        "side": f"({along}) * (width + height)",
        "x": f"{middle[0]} + ({normal[0]} * datum.out - {normal[1]} * datum.side) / datum.length / xUnit",
        "y": f"{middle[1]} + ({normal[1]} * datum.out + {normal[0]} * datum.side) / datum.length / yUnit",
    }


def _corners(w: tuple[str, str], b: str, corners: list[tuple[int, int]], where: str) -> Layer:
    chart = alt.Chart(alt.InlineData([{"along": along, "away": away} for along, away in corners]))
    chart = chart.transform_filter(f"({where}) && (({w[0]}) != 0 || ({w[1]}) != 0)")
    for name, expression in _beside_line(w, b, "datum.along", "datum.away").items():
        chart = chart.transform_calculate(**{name: expression})
    return chart


def boundary(
    w: tuple[str, str], b: str, colour: str = "ink", width: float = 2.5, where: str = "true", **style: Any
) -> Layer:
    """The line w·x + b = 0, from expressions, right across the view. With w = 0 there is none."""
    return path(_corners(w, b, [(-1, 0), (1, 0)], where), colour, width, **style)


def half_planes(w: tuple[str, str], b: str, positive: str, negative: str) -> list[Layer]:
    """The two sides of w·x + b = 0, shaded in two tones."""
    return [
        path(
            _corners(w, b, [(-1, 0), (1, 0), (1, side), (-1, side)], "true"),
            colour,
            0,
            fill=tone(colour),
            fillOpacity=0.12,
            interpolate="linear-closed",
        )
        for side, colour in ((1, positive), (-1, negative))
    ]


def axis_over(
    values: Any, title: str | None, *, margin: float = 0.07, include: Sequence[float] = (), **options: Any
) -> Axis:
    """An axis that holds the finite `values` and `include`, with a little room at each end."""
    every = np.append(np.asarray(values, dtype=float), include)
    finite = every[np.isfinite(every)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    room = (high - low) * margin if high - low > 1e-12 * abs(high) else max(abs(high) * 0.1, 1.0)
    return Axis(float(low - room), float(high + room), title, **options)


def signed(names: Sequence[str]) -> list[str]:
    """Class names to show: as they are, except that the labels 1 and -1 get their signs."""
    return [{"1": "+1", "-1": "−1"}[name] for name in names] if set(names) == {"1", "-1"} else list(names)


def class_keys(
    names: Sequence[str], places: Sequence[int] | None = None, shape: Literal["marker", "area"] = "marker"
) -> list[Key]:
    return [
        Key(name, class_tone(place), shape)
        for name, place in zip(signed(names), places or range(len(names)), strict=True)
    ]


def editable(inputs: Inputs, classes: Sequence[Key] = (), target: str = "") -> Editable | None:
    """For a plot of two inputs with `classes`, or of one input against `target`. None if it is no such plot."""
    if any(inputs.features.values()) or len(inputs.names) != (1 if target else 2):
        return None
    x, y = [*inputs.names, target][:2]
    centre, spread = [*inputs.centre.tolist(), 0.0], [*inputs.spread.tolist(), 1.0]
    addable = [key for key in classes if (key.label, key.tone) != (REST, "rest")]
    return Editable((x, y), addable, (centre[0], centre[1]), (spread[0], spread[1]))


def point_size(count: int) -> float:
    return float(np.clip(9000 / max(count, 1), 28, 210))


def sample(count: int, most: int = MOST_POINTS) -> tuple[np.ndarray, list[str]]:
    """The rows to draw, and a note if they are not all."""
    if count <= most:
        return np.arange(count), []
    rows = np.sort(np.random.default_rng(0).choice(count, most, replace=False))
    return rows, [f"All {count:,} rows are used; a random {most:,} are drawn."]


def coarser(count: int, most: int = MOST_STEPS, noun: str = "steps") -> tuple[np.ndarray, list[str]]:
    """The steps to record of a long run: the first ones in full, then evenly spread to the last."""
    if count <= most:
        return np.arange(count), []
    whole = most // 3
    kept = np.concatenate([np.arange(whole), np.linspace(whole, count - 1, most - whole).round().astype(int)])
    return kept, [
        f"All {count:,} {noun} were run; the first {whole:,} and {most - whole:,} spread over the rest are shown."
    ]
