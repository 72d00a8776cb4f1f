"""The pictures of a split: the sacks, the impurities as bars and on the curve, and the counts."""

from typing import Any

import numpy as np

from mlviz.algorithms import bag as algorithm
from mlviz.algorithms.impurity import IMPURITIES, shares
from mlviz.player import Axis, Key, Matrix, Node, Table, Tabs, View
from mlviz.player.notation import number
from mlviz.runs.impurity import Split
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source, tone
from mlviz.scenes.impurity import sacks
from mlviz.scenes.impurity.measures import MEASURES

_WIDTH, _HEIGHT = 14.0, 10.0
_PARENT = sacks.Sack(_WIDTH / 2, 6.0, 5.0, 3.9)
_NECKS = 4.4  # the height at which the branches' sacks hang
_REACHED = "$step >= datum.place + 2"


@charts.spec
def _branches_spec() -> list[Any]:
    parted, fits = "$step >= 1", {"limit": expr("datum.width * xUnit")}
    edges = source("branches", parted, x2=str(_PARENT.middle), y="5.05", y2=str(_PARENT.floor))
    whole = source(None, x=str(_PARENT.middle + _PARENT.width / 2), y=str(_PARENT.floor + 1.5))
    return [
        charts.segments(edges, "faint"),
        sacks.sack_layer(where=f"datum.sack == 0 || {parted}"),
        sacks.sack_layer("ink", "datum.sack == $place + 1 && ($place >= 0 || $step == 0)", 3),
        *sacks.ball_layers("whole", 0.25),
        *sacks.ball_layers(),
        charts.labels(
            source("branches", parted, y="4.78"),
            "datum.name",
            fontSize=expr("datum.width > 2 ? 16 : 14"),
            fontWeight=700,
            **fits,
        ),
        charts.labels(
            source("branches", _REACHED, y="datum.floor - 0.4"),
            "datum.text",
            "$tone",
            fontSize=expr("datum.width > 2 ? 18 : 14"),
            fontWeight=700,
            **fits,
        ),
        charts.labels(whole, "$whole_text", "$tone", align="left", dx=12, fontSize=18, fontWeight=700),
    ]


def branches(run: Split, shown: np.ndarray) -> tuple[View, dict[str, Any], list[str]]:
    """The bag and its branches, the scene values that the view reads, and notes."""
    balls, thinned = sacks.drawn(run.counts)
    room = _WIDTH / max(len(shown), 2)
    middles = _WIDTH / 2 + room * (np.arange(len(shown)) - (len(shown) - 1) / 2)
    width, height = min(0.92 * room, 5.0), min(3.7, 2.2 * room)
    children = [sacks.Sack(middle, _NECKS - height, width, height) for middle in middles]
    held, tones = balls[shown], np.array(sacks.tones_of(run.names))
    # Branches that are not drawn are thinned together, or thousands of them would each add a ball.
    rest = np.delete(run.counts, shown, axis=0).sum(0) * held.sum() // run.counts[shown].sum()
    kind = np.concatenate(
        [np.repeat(np.arange(len(tones)), row) for row in (*held, np.minimum(rest, sacks.MOST_BALLS))]
    )
    pitch = min(sacks.pitch(_PARENT, len(kind), 0.9), sacks.pitch(children[0], held.sum(1).max(), 0.9))
    start = sacks.places(_PARENT, len(kind), pitch)[:, np.argsort(np.argsort(kind, kind="stable"))]
    end = np.hstack([sacks.places(sack, row.sum(), pitch) for sack, row in zip(children, held, strict=True)])
    moved = end.shape[1]
    x, y = np.stack([start[:, :moved], end], axis=1)
    ids = [
        f"{branch} {run.names[place]}"
        for branch, place in zip(np.repeat(shown, held.sum(1)), kind, strict=False)
    ]
    letter = MEASURES[run.criterion].letter
    texts = [f"{letter} = " * (room > 2.5) + number(value, zeros=True) for value in run.working.after[shown]]
    tables = {
        "sacks": sacks.outlines([_PARENT, *children]),
        "whole": Table({"x": start[0], "y": start[1], "tone": tones[kind]}),
        "balls": Table(
            {"x": x, "y": y, "tone": tones[kind[:moved]], "id": ids}, at="parted", smooth=("x", "y")
        ),
        "branches": Table(
            {
                "x": middles,
                "name": np.array(run.branches)[shown],
                "text": texts,
                "place": range(len(shown)),
                "width": room,
                "floor": _NECKS - height,
            }
        ),
    }
    view = View(
        _branches_spec(),
        tables,
        Axis(0, _WIDTH),
        Axis(0, _HEIGHT),
        equal=True,
        legend=sacks.keys_of(run.names),
        click="" if run.data else "move",
        hint="" if run.data else "Click a ball to move it",
    )
    return view, {"pitch": pitch, "whole_text": f"{letter}(Y) = {number(run.before, zeros=True)}"}, thinned


def side(run: Split, shown: np.ndarray) -> Node:
    curve = {"Curve": _curve(run, shown)} if len(run.names) == 2 else {}
    return Tabs({"Areas": _bars(run, shown), **curve, "Counts": _counts(run, shown)})


def _level(name: str, colour: str, where: str = "", **style: Any) -> Any:
    return charts.segments(source(None, where, x="0", x2="1", y=name, y2=name), colour, 2.5, **style)


@charts.spec
def _bars_spec() -> list[Any]:
    reached = f"datum.place >= 0 && {_REACHED} || $stage >= 1"
    bars = source("bars", reached, y="0", y2="max(datum.within, 3 / yUnit)")
    names = source(
        "bars",
        "$step >= 1 && (datum.x2 - datum.x) * xUnit > 34",
        width="datum.x2 - datum.x",
        x="(datum.x + datum.x2) / 2",
        y="0",
    )
    strength = expr("$stage >= 2 ? 0.12 : datum.place == $place && $place >= 0 ? 0.6 : 0.3")
    whole = source(None, "$step == 0", x="0", x2="1", y="0", y2="$before")
    thick = source(
        None, "$stage >= 2 && ($before - $after) * yUnit > 22", x="0.5", y="($after + $before) / 2"
    )
    band = source(None, "$stage >= 2", x="0", x2="1", y="$after", y2="$before")
    return [
        charts.boxes(
            bars,
            "$tone",
            fillOpacity=strength,
            stroke=tone("paper"),
            strokeWidth=expr("datum.place < 0 ? 0 : 2"),
        ),
        charts.boxes(whole, "$tone", fillOpacity=0.3),
        charts.labels(whole.transform_calculate(x="0.5"), "'the whole bag'", baseline="bottom", dy=-8),
        charts.boxes(band, "good", fillOpacity=0.35),
        charts.labels(thick, "'gain'", fontSize=16, fontWeight=700),
        charts.labels(names, "datum.name", baseline="bottom", dy=-8, limit=expr("datum.width * xUnit - 4")),
        _level("$before", "ink", strokeDash=[7, 5]),
        _level("$after", "$tone", "$stage >= 1"),
    ]


def _keys(run: Split) -> list[Key]:
    colour = MEASURES[run.criterion].tone
    return [
        Key("before", "ink", "dashed"),
        Key("after: the average", colour, "line"),
        Key("gain", "good", "area"),
    ]


def _impurity_axis(run: Split, highest: float) -> Axis:
    return Axis(0, 1.08 * highest or 1, MEASURES[run.criterion].name, room=54)


def _bars(run: Split, shown: np.ndarray) -> View:
    working = run.working
    share, within = working.share[shown], working.after[shown]
    names, places = np.array(run.branches)[shown].tolist(), list(range(len(shown)))
    if len(shown) < len(run.branches):
        rest = np.delete(working.share, shown)
        within = np.append(
            within, np.average(np.delete(working.after, shown), weights=rest) if rest.any() else 0
        )
        share, names, places = np.append(share, rest.sum()), [*names, "the other branches"], [*places, -1]
    right = np.cumsum(share)
    return View(
        _bars_spec(),
        {"bars": Table({"x": right - share, "x2": right, "within": within, "name": names, "place": places})},
        Axis(0, 1, "share of the bag"),
        _impurity_axis(run, max(run.before, within.max())),
        legend=_keys(run),
    )


@charts.spec
def _curve_spec() -> list[Any]:
    whole = source(None, x="$whole_p", y="$before")
    dots = source("branches", _REACHED)
    spokes = source("branches", "$stage >= 1", x2="$whole_p", y2="$after")
    drop = source(None, "$stage >= 2", x="$whole_p", x2="$whole_p", y="$before", y2="$after")
    return [
        charts.path(source("curve"), "$tone", 3),
        charts.segments(spokes, "ink", 1.5, strokeDash=[4, 4]),
        charts.segments(drop, "good", 7),
        charts.dots(dots, "$tone", expr("60 + 400 * datum.share")),
        charts.dots(source(None, "$stage >= 1", x="$whole_p", y="$after"), "ink", 70),
        charts.rings(whole, "ink", 220, 2.5),
    ]


def _curve(run: Split, shown: np.ndarray) -> View:
    p = np.linspace(0, 1, 201)
    curve = IMPURITIES[run.criterion](np.column_stack([p, 1 - p]))
    working, filled = run.working, np.flatnonzero(run.counts[shown].any(1))
    rows = shown[filled]
    dots = {
        "x": shares(run.counts[rows])[:, 0],
        "y": working.after[rows],
        "share": working.share[rows],
        "place": filled,
    }
    return View(
        _curve_spec(),
        {"curve": Table({"x": p.astype(np.float32), "y": curve.astype(np.float32)}), "branches": Table(dots)},
        Axis(0, 1, f"share of {charts.signed(run.names)[0]}"),
        _impurity_axis(run, curve.max()),
        legend=[
            Key("before", "ink", "ring"),
            Key("branches", MEASURES[run.criterion].tone),
            Key("after", "ink"),
            Key("gain", "good", "line"),
        ],
    )


def _counts(run: Split, shown: np.ndarray) -> Matrix:
    """The joint counts, under those that independence would give."""
    names, tones = charts.signed(run.names)[: sacks.MOST_KEYS], sacks.tones_of(run.names)[: sacks.MOST_KEYS]
    cells = np.ix_(shown, np.arange(len(names)))
    columns = {
        "count": run.counts[cells].ravel(),
        "shade": shares(run.counts)[cells].ravel(),
        "tone": np.tile(tones, len(shown)),
        "tag": [f"({number(count, 2)})" for count in algorithm.information(run.counts).expected[cells].flat],
        "cell": "",
        "lit_by": "",
    }
    title = "Counts (and what independence would give)"
    return Matrix(Table(columns), [run.branches[branch] for branch in shown], names, "X", "Y", title=title)
