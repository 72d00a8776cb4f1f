"""Gain against threshold for the chosen candidate, above the points that the threshold would part."""

from typing import Any

import numpy as np

from mlviz.player import Axis, Key, Table, View
from mlviz.player.theme import class_tone
from mlviz.runs.tree.sheet import Sheet, gain_curves
from mlviz.runs.tree.story import Story
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.tree.gains import choice_ids

_POINTS = 9_000  # on all the curves together


@charts.spec
def _spec() -> list[Any]:
    """Each candidate has its own range, so x runs from 0 to 1 across it and the ticks are marks."""
    mine = "datum.candidate == $candidate"
    pointed = f"{mine} && datum.cut_at == $cut_at"

    def figure(value: str) -> str:
        return f"format({value}, '.7~r')"

    def upright(table: str, where: str) -> Any:
        return source(table, where, x2="datum.x", y2="-0.44")

    side = expr("datum.x > 0.5 ? 'right' : 'left'")
    ticks = source("spans", mine, x="[0, 0.5, 1]", y="-0.5").transform_flatten(["x"])
    bands = source("curve", mine, x="datum.start", x2="datum.end", y="-0.5", y2="1.1")
    lines = {"x": "0", "x2": "1", "y": "0", "y2": "0"}
    absent = source("spans", f"{mine} && datum.note", x="0.5", y="0.5")
    drawn = source("spans", f"{mine} && !datum.note", y="datum.top")
    caption = f"'≤ ' + {figure('datum.cut_at')} + ': gain ' + format(datum.gain, '.3~r')"
    return [
        charts.segments(source("spans", f"{mine} && !datum.note", **lines), "faint", 1),
        charts.path(source("curve", mine), "model"),
        charts.dots(source("curve", mine), "model", 36),
        charts.segments(drawn.transform_calculate(x2="datum.x", y2="-0.44"), "good", 2, strokeDash=[6, 4]),
        charts.dots(drawn, "good", 130),
        charts.labels(
            drawn.transform_filter("!isValid($cut_at)"), caption, "good", align=side, dy=-16, fontWeight=700
        ),
        charts.segments(upright("curve", pointed), "change", 3),
        charts.labels(source("curve", pointed, y="1.08"), caption, "change", align=side, fontWeight=700),
        charts.dots(source("points", mine), size=60, fillOpacity=0.85),
        charts.labels(
            ticks.transform_filter("!datum.note"),
            "datum.x == 0.5 ? datum.name : " + figure("datum.x ? datum.high : datum.low"),
            "muted",
            align=expr("datum.x == 0.5 ? 'center' : datum.x ? 'right' : 'left'"),
            limit=expr("width * 0.5"),
            fontWeight=600,
        ),
        charts.labels(absent, "datum.note", "muted"),
        charts.boxes(bands, "model", opacity=0.001),
    ]


def thresholds_view(story: Story, sheet: Sheet, *, choosing: bool) -> View:
    run, problem = story.run, story.run.coding.problem
    numeric = ~np.isnan(sheet["threshold"])
    most = int(np.clip(_POINTS / max(numeric.sum(), 1), 10, 150))
    owner, cut, gain = gain_curves(story, sheet, most)
    count = len(sheet.node)
    low, high, top = np.zeros(count), np.ones(count), np.zeros(len(run.grown.size))
    np.maximum.at(top, sheet.node[owner], gain)
    top = np.where(top > 0, top, 1)[sheet.node]
    points = []
    for candidate in np.unique(owner).tolist():
        rows = story.rows_at(sheet.node[candidate]).rows
        values = problem.columns[sheet.feature[candidate]].take(rows)
        low[candidate], high[candidate] = np.nanmin(values), np.nanmax(values)
        some = np.flatnonzero(~np.isnan(values))
        some = some[:: -(-len(some) // most)]
        points.append((np.full(len(some), candidate), values[some], problem.y[rows[some]]))
    of, values, y = map(np.concatenate, zip(*points, strict=True)) if points else (owner, cut, owner)

    def across(x: np.ndarray, candidate: Any) -> np.ndarray:
        return ((x - low[candidate]) / (high - low)[candidate]).astype(np.float32)

    def per_node(columns: dict[str, Any], candidate: np.ndarray) -> Table:
        node = sheet.node[candidate]
        return Table(columns | {"candidate": candidate}, at="node", since=node, until=node + 1)

    x, has_curve = across(cut, owner), np.isin(np.arange(count), owner)
    between = np.where(owner[1:] == owner[:-1], (x[1:] + x[:-1]) / 2, np.nan)
    curve = {
        "x": x,
        "y": (gain / top[owner]).astype(np.float32),
        "cut_at": cut,
        "gain": gain,
        "start": np.nan_to_num(np.append(np.nan, between)[: len(x)], nan=0).astype(np.float32),
        "end": np.nan_to_num(np.append(between, np.nan)[: len(x)], nan=1).astype(np.float32),
    }
    if choosing:
        ids = [sent.removesuffix("null]") for sent in choice_ids(sheet)]
        curve["id"] = np.array(
            [f"{ids[one]}{at!r}]" for one, at in zip(owner.tolist(), cut.tolist(), strict=True)]
        )
    height = (y - problem.y.min()) / (np.ptp(problem.y) or 1)
    if problem.classes:  # rows with equal values would hide each other
        height += np.random.default_rng(0).uniform(-0.4, 0.4, len(y)) / problem.classes
    tones = [class_tone(code) for code in y.tolist()] if problem.classes else "class0"
    threshold = np.where(has_curve, sheet["threshold"], 0.0)
    spans = {
        "name": [run.coding.names[feature] for feature in sheet.feature.tolist()],
        "low": low,
        "high": high,
        "x": across(threshold, slice(None)),
        "cut_at": threshold,
        "gain": sheet["gain"],
        "top": sheet["gain"] / top,
        "note": np.select(
            [has_curve, numeric],
            ["", "Too many rows to draw every curve."],
            "Choose a candidate with a threshold.",
        ),
    }
    return View(
        _spec(),
        {
            "curve": per_node(curve, owner),
            "points": per_node(
                {
                    "x": across(values, of),
                    "y": (-0.1 - 0.28 * (1 - height)).astype(np.float32),
                    "tone": tones,
                },
                of,
            ),
            "spans": per_node(spans, np.arange(count)),
        },
        Axis(-0.03, 1.03),
        Axis(-0.56, 1.16),
        legend=[Key("gain at each threshold", "model", "line"), Key("its cut", "good", "dashed")],
        selects="cut_at",
        click="choose" * choosing,
        hint="Click to split here" * choosing,
    )
