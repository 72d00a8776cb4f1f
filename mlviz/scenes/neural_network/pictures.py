"""The network as a diagram, with a map of what each unit responds to, and the boundary that it draws."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from mlviz.player import Axis, Field, Key, Table, View
from mlviz.player.notation import number
from mlviz.player.theme import CLASS_TONES, class_tone
from mlviz.runs.neural_network import MOST_UNITS, NetworkRun, Pass
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.neural_network.walk import Move

WIDTH, HEIGHT = 14.0, 10.0
BOUNDARY_PIXELS = 48
MAP_BYTES = 150_000
MOST_LABELLED = 12  # edges that carry their weights


def unit_id(layer: Any, place: Any) -> Any:
    return 10 * layer + place


def is_planar(run: NetworkRun) -> bool:
    return run.network.sizes[0] <= 2


def _axes(run: NetworkRun) -> list[Axis]:
    X, names = run.inputs.X, run.inputs.titles
    up = charts.axis_over(X[:, 1], names[1], room=50) if len(names) == 2 else Axis(-1, 1)
    return [charts.axis_over(X[:, 0], names[0]), up]


def _mesh(run: NetworkRun, pixels: int) -> np.ndarray:
    """The middle of each pixel of the plane, row by row from the bottom."""
    middles = (np.linspace(float(axis.low), float(axis.high), 2 * pixels + 1)[1::2] for axis in _axes(run))
    return np.column_stack([side.ravel() for side in np.meshgrid(*middles)])[:, : run.network.sizes[0]]


@charts.spec
def _boundary_spec() -> list[Any]:
    return [
        charts.dots(source("points", "!datum.held"), size=expr("datum.size")),
        charts.dots(
            source("points", "datum.held"),
            size=expr("datum.size"),
            fill=charts.tone("paper"),
            stroke=charts.tone("datum.tone"),
            strokeWidth=1.8,
        ),
        charts.rings(source("points", "datum.id === $row"), "ink", 620, 3),
    ]


def boundary_view(run: NetworkRun, thetas: np.ndarray, rows: np.ndarray) -> View:
    mesh, (across, up) = _mesh(run, BOUNDARY_PIXELS), _axes(run)
    pixels = np.empty((len(thetas), len(mesh)), dtype=np.uint8)
    for frame, theta in enumerate(thetas):
        shares = run.network.probabilities(theta, mesh)
        lead = np.diff(np.sort(shares)[:, -2:]).ravel()
        pixels[frame] = 16 * (shares.argmax(1) % CLASS_TONES) + np.ceil(15 * lead**0.7)
    X, held = run.inputs.X[rows], ~np.isin(rows, run.parts[0])
    tones = [class_tone(code) for code in range(len(run.classes.names))]
    points = {
        "x": X[:, 0],
        "y": X[:, 1] if X.shape[1] == 2 else 0.0,
        "id": run.inputs.rows[rows],
        "tone": np.array(tones)[run.codes[rows]],
        "held": held,
        "size": min(charts.point_size(len(rows)), 90),
    }
    keys = charts.class_keys(run.classes.names)
    box = (float(across.low), float(across.high), float(up.low), float(up.high))
    field = Field(
        pixels.reshape(-1, 1, BOUNDARY_PIXELS, BOUNDARY_PIXELS),
        [box],
        "classes",
        tones[:CLASS_TONES],
        at="frame",
    )
    return View(
        _boundary_spec(),
        {"points": Table(points)},
        across,
        up,
        field=field,
        editable=charts.editable(run.inputs, keys[:CLASS_TONES]),
        legend=[*keys[:CLASS_TONES], *[Key("validation", "muted", "ring")] * bool(held.any())],
    )


class Diagram:
    """Where each unit sits. Only the first MOST_UNITS inputs and outputs are drawn."""

    def __init__(self, run: NetworkRun) -> None:
        self.run = run
        self.counts = [min(size, MOST_UNITS) for size in run.network.sizes]
        classes = charts.signed(run.classes.names)
        # A lone output labelled "+1" would read as a bias.
        outputs = classes[: self.counts[-1]] if self.counts[-1] > 1 else [f"p({classes[0]})"]
        self.names = run.inputs.names[: self.counts[0]], outputs
        self.margins = [min(0.4 + 0.26 * max(map(len, names)), 3.0) for names in self.names]
        room = WIDTH - sum(self.margins)
        pitch = min((HEIGHT - 0.8) / max(self.counts), 4.4)
        self.side = min(0.84 * pitch, room / (2.1 * len(self.counts) - 1.1), 1.8 if is_planar(run) else 0.7)
        self.columns = np.linspace(0, room - self.side, len(self.counts)) + self.margins[0] + self.side / 2
        self.heights = [
            (HEIGHT - 0.8) / 2 - pitch * (np.arange(count) - (count - 1) / 2) for count in self.counts
        ]
        self.layer = np.repeat(np.arange(len(self.counts)), self.counts)
        self.ids = unit_id(self.layer, np.concatenate([np.arange(count) for count in self.counts]))
        self.x, self.y = self.columns[self.layer], np.concatenate(self.heights)
        self.start, self.end = np.nonzero(self.layer[:, None] + 1 == self.layer)  # each edge's two units

    @property
    def notes(self) -> list[str]:
        ends = zip(
            ("inputs", "outputs"), (self.run.network.sizes[0], self.run.network.sizes[-1]), strict=True
        )
        return [
            f"The first {MOST_UNITS} of {size:,} {name} are drawn."
            for name, size in ends
            if size > MOST_UNITS
        ]

    def view(
        self, thetas: np.ndarray, frames: np.ndarray, trip: Pass, moves: Sequence[Move]
    ) -> tuple[View, np.ndarray]:
        """`frames` has each step's place among `thetas`. Also gives each step's frame of the maps."""
        half, weights = self.side / 2, np.array([self._weights(theta) for theta in thetas])
        squares = {"x": self.x - half, "x2": self.x + half, "y": self.y - half, "y2": self.y + half}
        ends = {
            "x": self.x[self.start] + half,
            "y": self.y[self.start],
            "x2": self.x[self.end] - half,
            "y2": self.y[self.end],
        }
        # A byte an edge is all that a line's thickness can show.
        strength = np.round(128 + 127 * np.tanh(weights / 3)).astype(np.uint8)
        edges = ends | {"source": self.ids[self.start], "target": self.ids[self.end], "strength": strength}
        few = len(self.start) <= MOST_LABELLED and max(self.counts) <= 3 and len(self.counts) <= 4
        tables = {
            "units": Table(squares | {"unit": self.ids}),
            "edges": Table(edges, at="frame"),
            "names": self._names(),
            "heads": self._heads(),
            "weights": self._weight_labels(ends, weights[frames], weights[1], moves) if few else _NOTHING,
            "values": self._value_labels(trip, moves) if few and moves else _NOTHING,
        }
        field, map_frames = self._maps(thetas, list(zip(*squares.values(), strict=True)))
        view = View(
            _diagram_spec(1.0, 9.0) if few else _diagram_spec(0.3, 5.0),
            tables,
            Axis(0, WIDTH),
            Axis(-0.6 if few and moves else 0, HEIGHT),  # room for the lowest unit's δ
            equal=True,
            field=field,
            selects="unit",
            title="Each square maps a unit's output over the plane" if field else "The weights",
            legend=[Key("positive", "model", "line"), Key("negative", "warn", "line")],
        )
        return view, map_frames[frames]

    def _weights(self, theta: np.ndarray) -> np.ndarray:
        layers = zip(self.run.network.layers(theta), pairwise(self.counts), strict=True)
        return np.concatenate([W[:inputs, :units].ravel() for (W, _), (inputs, units) in layers])

    def _heads(self) -> Table:
        hidden = range(1, len(self.counts) - 1)
        full = ["inputs", *(f"layer {layer}" for layer in hidden), "output" + "s" * (self.counts[-1] > 1)]
        short, room = ["in", *map(str, hidden), "out"], self.columns[1] - self.columns[0]
        return Table({"x": self.columns, "y": HEIGHT - 0.3, "full": full, "short": short, "room": room})

    def _names(self) -> Table:
        gap = self.side / 2 + 0.12
        rows = [
            (self.columns[0] - gap, y, name, "right", "ink", self.margins[0])
            for y, name in zip(self.heights[0], self.names[0], strict=True)
        ]
        rows += [
            (self.columns[-1] + gap, y, name, "left", class_tone(place), self.margins[1])
            for place, (y, name) in enumerate(zip(self.heights[-1], self.names[1], strict=True))
        ]
        return Table(
            dict(zip(("x", "y", "text", "align", "tone", "room"), zip(*rows, strict=True), strict=True))
        )

    def _weight_labels(
        self, ends: dict[str, np.ndarray], weights: np.ndarray, updated: np.ndarray, moves: Sequence[Move]
    ) -> Table:
        done = np.zeros(weights.shape, dtype=bool)
        for step, move in enumerate(moves, 1):
            if move.case == "update":
                done[step : len(moves) + 1] |= self.ids[self.end] == unit_id(*move.unit)
        across, up = (0.35 * ends[side] + 0.65 * ends[f"{side}2"] for side in "xy")
        text = [[number(weight) for weight in row] for row in np.where(done, updated, weights)]
        return Table({"across": across, "up": up, "text": text, "tone": np.where(done, "change", "ink")})

    def _value_labels(self, trip: Pass, moves: Sequence[Move]) -> Table:
        """Under each unit, its output and then its δ, from the step that works them out."""
        rows = [
            (place, 0, f"x{'₁₂₃'[place]} = {number(x)}", "ink", 1) for place, x in enumerate(trip.inputs[0])
        ]
        for step, move in enumerate(moves, 1):
            layer, place = move.unit
            unit = sum(self.counts[:layer]) + place
            if move.case in ("error", "backward"):
                rows.append((unit, 1, f"δ = {number(trip.deltas[layer - 1][place])}", "bad", step))
            elif move.case == "output" and self.counts[-1] > 1:
                rows.append((unit, 0, f"z = {number(trip.sums[-1][place])}", "ink", step))
            elif move.case in ("forward", "output"):
                symbol = "a" if move.case == "forward" else "p"
                rows.append((unit, 0, f"{symbol} = {number(trip.outputs[layer - 1][place])}", "ink", step))
        units, line, text, tone, since = map(np.array, zip(*rows, strict=True))
        under = {"x": self.x[units], "y": self.y[units] - self.side / 2, "line": line}
        return Table(under | {"text": text, "tone": tone}, since=since, until=len(moves) + 1)

    def _maps(self, thetas: np.ndarray, boxes: list[Any]) -> tuple[Field | None, np.ndarray]:
        if not is_planar(self.run):
            return None, np.zeros(len(thetas), dtype=int)
        pixels = 14 if len(boxes) > 16 else 20
        count = min(len(thetas), MAP_BYTES // (len(boxes) * pixels**2))
        kept = np.linspace(0, len(thetas) - 1, count).round().astype(int)
        mesh = _mesh(self.run, pixels)
        maps = []
        for theta in thetas[kept]:
            layers = self.run.responses(theta, mesh)
            maps.append(
                np.hstack([layer[:, :count] for layer, count in zip(layers, self.counts, strict=True)]).T
            )
        shades = np.round(127.5 + 127.5 * np.array(maps)).astype(np.uint8)
        field = Field(
            shades.reshape(count, -1, pixels, pixels), boxes, "diverging", ("warn", "model"), "map", 0.8
        )
        return field, np.abs(np.arange(len(thetas))[:, None] - kept).argmin(1)


_NOTHING = Table({"x": [], "y": []})


@charts.spec
def _diagram_spec(thinnest: float, thickest: float) -> list[Any]:
    lit = "$unit < 0 ? 0.7 : ($case == 'backward' ? datum.source : datum.target) == $unit ? 1 : 0.25"
    chosen = "datum.unit == $unit"
    half = "(4 * length(datum.text) + 4) / xUnit"
    plates = source(
        "weights",
        x=f"datum.across - {half}",
        x2=f"datum.across + {half}",
        y="datum.up - 9 / yUnit",
        y2="datum.up + 9 / yUnit",
    )
    words = {"fontSize": 15, "fontWeight": 600}
    return [
        charts.segments(
            source("edges"),
            "datum.strength < 128 ? 'warn' : 'model'",
            expr(f"{thinnest} + {thickest} * abs(datum.strength - 128) / 127"),
            opacity=expr(lit),
            clip=False,
        ),
        charts.boxes(
            source("units"),
            "paper",
            fillOpacity=0.01,
            stroke=charts.tone(f"{chosen} ? 'ink' : 'faint'"),
            strokeWidth=expr(f"{chosen} ? 4 : 1.5"),
            cornerRadius=2,
            clip=False,
        ),
        charts.labels(
            source("names"),
            "datum.text",
            "datum.tone",
            align=expr("datum.align"),
            limit=expr("datum.room * xUnit"),
            fontWeight=600,
        ),
        charts.labels(
            source("heads"), "datum.room * xUnit > 52 ? datum.full : datum.short", "muted", fontWeight=600
        ),
        charts.boxes(plates, "paper", cornerRadius=6),
        charts.labels(source("weights", x="datum.across", y="datum.up"), "datum.text", "datum.tone", **words),
        charts.labels(source("values"), "datum.text", "datum.tone", dy=expr("12 + 17 * datum.line"), **words),
    ]
