"""The picture for one or two inputs: points, half-planes, the boundary and the arrow w."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.player import Key, Node, Table, View
from mlviz.player.theme import class_tone
from mlviz.runs.perceptron.binary import PerceptronRun
from mlviz.scenes import charts
from mlviz.scenes.charts import Layer, expr, source
from mlviz.scenes.perceptron.curves import RIVAL
from mlviz.scenes.perceptron.steps import Steps
from mlviz.scenes.perceptron.studies import Study

MARKS = [Key("tested", "ink", "ring"), Key("wrong now", "bad", "ring")]


@dataclass(frozen=True, eq=False)
class Picture:
    panel: Node
    values: dict[str, Any]


def side_tones(run: PerceptronRun) -> list[str]:
    return [class_tone(place) for place in run.sides.places]


def point_layers(x: str = "$x0", y: str = "$x1") -> list[Layer]:
    """The table "points", rings round those of "wrong", and a ring round the row being tested."""
    return [
        charts.dots(source("points"), size=expr("$size")),
        charts.rings(source("wrong", "datum.wrong"), "bad", expr("$size * 2 + 60"), 1.8),
        charts.rings(source(None, "$row >= 0", x=x, y=y), "ink", expr("$size * 2 + 520"), 3.5),
    ]


def point_tables(steps: Steps, points: np.ndarray, drawn: np.ndarray) -> dict[str, Table]:
    run, rows = steps.run, steps.run.training.take(drawn)
    place = {"x": points[drawn, 0], "y": points[drawn, 1]}
    wrong = run.predicts_positive(steps.states, rows.X) != (rows.y > 0)
    return {
        "points": Table(place | {"id": rows.places, "tone": np.where(rows.y > 0, *side_tones(run))}),
        "wrong": Table(place | {"wrong": wrong}, at="state"),
    }


def _handle_layers() -> list[Layer]:
    """While a handle is dragged, a dashed line shows the boundary that letting go would give."""
    turning = "datum.label == 'w'"
    preview = source(
        "handles",
        nx=f"{turning} ? (datum.x - $tail_x) / $stretch : $w0",
        ny=f"{turning} ? (datum.y - $tail_y) / $stretch : $w1",
        length="hypot(datum.nx, datum.ny)",
        back="-$b / datum.length / datum.length",
        px=f"{turning} ? datum.nx * datum.back : datum.x",
        py=f"{turning} ? datum.ny * datum.back : datum.y",
        far="(2 * span(xDomain) + 2 * span(yDomain) + hypot(datum.px - xDomain[0], datum.py - yDomain[0])) / datum.length",
        x="datum.px - datum.ny * datum.far",
        y="datum.py + datum.nx * datum.far",
        x2="datum.px + datum.ny * datum.far",
        y2="datum.py - datum.nx * datum.far",
    ).transform_filter("datum.length > 0 && $mix == 1")
    knobs = source("handles")
    idle = "!$w0 && !$w1"  # then the handle is at the origin, and must not hide a point there
    return [
        charts.segments(preview, "ink", 1.5, strokeDash=[3, 3]),
        charts.rings(
            knobs, "model", 520, 2, fill=charts.tone("paper"), fillOpacity=expr(f"{idle} ? 0 : 0.9")
        ),
        charts.labels(
            knobs,
            "datum.label",
            "model",
            dy=expr(f"{idle} ? -22 : 0"),
            fontSize=17,
            fontWeight=700,
            fontStyle="italic",
        ),
    ]


def _rival_layers() -> list[Layer]:
    w = "$rival_w0", "$rival_w1"
    edges = [charts.boundary(w, f"$rival_b {sign} $band", RIVAL, 1.2, "$band > 0") for sign in "+-"]
    repeated = charts.rings(source("repeated"), RIVAL, expr("$size * 2 + 90"))
    return [*edges, repeated, charts.boundary(w, "$rival_b", RIVAL, 4, strokeDash=[11, 6])]


@charts.spec
def _spec(rival: bool) -> list[Any]:
    w, old = ("$w0", "$w1"), ("$old_w0", "$old_w1")
    tail = "$tail_x", "$tail_y"
    tip, old_tip = ((f"$tail_x + $stretch * {x}", f"$tail_y + $stretch * {y}") for x, y in (w, old))
    turned = "$case == 'wrong' || $case == 'zero'"
    corner = source(None, "!$w0 && !$w1", x="xDomain[0]", y="yDomain[0]")
    held = source("held")
    return [
        *charts.half_planes(w, "$b", "$positive_tone", "$negative_tone"),
        charts.labels(
            corner, "'w = 0, so there is no boundary'", "muted", align="left", dx=8, dy=-14, fontSize=16
        ),
        charts.dots(
            held, size=expr("$size * 0.8"), fillOpacity=0, stroke=charts.tone("datum.tone"), strokeWidth=1.3
        ),
        charts.boundary(old, "$old_b", "muted", 2, f"{turned} || $case == 'epoch'", strokeDash=[7, 5]),
        charts.boundary(w, "$b"),
        *point_layers(),
        *(_rival_layers() if rival else []),
        *charts.arrow(tail, old_tip, "model", turned, opacity=0.35),
        *charts.arrow(old_tip, tip, "change", turned),
        *charts.arrow(tail, tip, "model"),
        charts.labels(
            source(None, "($w0 || $w1) && ($step > 0 || !$handles)", x=tip[0], y=tip[1]),
            "'w'",
            "model",
            dx=expr("16 * $w0 / hypot($w0, $w1)"),
            dy=expr("-16 * $w1 / hypot($w0, $w1)"),
            fontSize=20,
            fontWeight=700,
            fontStyle="italic",
        ),
        *_handle_layers(),
    ]


def _handles(start: np.ndarray, tail: np.ndarray, stretch: float, points: np.ndarray) -> dict[str, Any]:
    """A handle's id holds what the lesson needs to turn its new place into w or b."""
    w, b = start[:-1], start[-1]
    handles = [("w", tail + stretch * w, {"tail": tail.tolist(), "stretch": stretch})]
    if length := np.hypot(*w):
        # On the boundary, among the points but hiding as few as it can.
        middle, along = points.mean(0), np.array([w[1], -w[0]]) / length
        foot = middle - w / length * (w @ middle + b) / length
        spots = foot + np.outer(np.linspace(-0.4, 0.4, 9) * np.ptp(points, axis=0).max(), along)
        room = np.abs(spots[:, None] - points).max(2).min(1)
        handles.append(("b", spots[room.argmax()], {"w": w.tolist()}))
    labels, places, ids = zip(*handles, strict=True)
    x, y = np.transpose(places)
    return {"label": labels, "x": x, "y": y, "id": [json.dumps(one) for one in ids]}


def _padded(X: np.ndarray) -> np.ndarray:
    return X if X.shape[1] == 2 else np.column_stack([X, np.zeros(len(X))])


def plane(steps: Steps, drawn: np.ndarray, study: Study | None = None) -> Picture:
    run, names, tones = steps.run, steps.run.space.names, side_tones(steps.run)
    points, arrows = _padded(run.training.X), _padded(steps.states[:, :-1])
    held = (run.held or run.training).take(charts.sample(len(run.held or ()), 300)[0])
    low, high = (end(np.vstack([points, _padded(held.X)]), axis=0) for end in (np.min, np.max))
    span = float((high - low).max()) or 2.0
    # Arrows start at the origin unless that would push the data into a corner.
    near = np.abs(np.clip(0, low, high)).max() <= span * (1 if len(names) == 2 else 12)
    tail = np.zeros(2) if near else (low + high) / 2
    longest, reach = np.hypot(*arrows.T).max(), max(span, np.abs([low - tail, high - tail]).max())
    stretch = (
        1.0 if longest < 1e-150 or 0.15 <= longest / reach <= 0.8 else float(f"{0.45 * reach / longest:.1g}")
    )
    seen = np.vstack([low, high, tail, tail + stretch * arrows])
    tables = point_tables(steps, points, drawn)
    keys = charts.class_keys(run.sides.names, run.sides.places)
    marks = [*MARKS, Key(f"w (drawn ×{stretch:g})" if stretch != 1 else "w", "model", "arrow")]
    marks += [Key("ηyx", "change", "arrow"), Key("before", "muted", "dashed")]
    if study and study.stream:
        arrival = np.argsort(run.order)[drawn]
        tables["points"] = Table(tables["points"].columns, at="done", since=arrival + 1)
        held = held.take(np.arange(0))
        x, y = points[run.order[: min(study.stream, 100)]].T
        tables["repeated"] = Table({"x": x, "y": y})
    if study and (study.rival or run.held):
        del tables["wrong"]
        lines = [Key(study.own, "ink", "line"), Key(study.rival, RIVAL, "dashed")] * bool(study.rival)
        marks = [*[Key("hollow: held out", "muted", "ring")] * bool(held), *lines, marks[2], marks[4]]
    margin = 0.25 if len(points) <= 8 else 0.1
    nothing = Table({"x": [], "y": []})
    by_hand = len(names) == 2 and not study and not run.space.lift
    handles = (
        _handles(run.trail.start, tail, stretch, np.vstack([points[drawn], tail]))
        if by_hand
        else {"x": [], "y": []}
    )
    tables["handles"] = Table(handles, until=1)
    held_x, held_y = _padded(held.X).T
    tables["held"] = Table({"x": held_x, "y": held_y, "tone": np.where(held.y > 0, *tones)})
    view = View(
        _spec(bool(study and study.rival)),
        {"wrong": nothing, "repeated": nothing} | tables,
        charts.axis_over(seen[:, 0], run.space.titles[0], margin=margin),
        charts.axis_over(seen[:, 1], run.space.titles[1] if len(names) == 2 else None, margin=margin),
        equal=True,
        editable=None if run.space.lift else charts.editable(run.space.inputs, keys),
        drags="handles" if by_hand else "",
        hint="At step 0, drag w or b" if by_hand else "",
        title="New features: a line" if run.space.lift else "",
        legend=marks[2:] if run.space.lift else [*keys, *marks],
    )
    values = {
        "tail_x": tail[0],
        "tail_y": tail[1],
        "stretch": stretch,
        "size": max(charts.point_size(len(drawn) + len(held)), 45),
        "positive_tone": tones[0],
        "negative_tone": tones[1],
        "handles": by_hand,
        "band": study.band if study else 0.0,
    }
    return Picture(view, values)
