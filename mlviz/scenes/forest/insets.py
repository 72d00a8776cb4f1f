"""The forest's smaller panels: the sample, the features drawn, the ballots, the errors and the importances."""

from typing import Any

import numpy as np

from mlviz.algorithms.counting import confusion
from mlviz.algorithms.forest import REMEMBERED_LEVELS, Member
from mlviz.player import Axis, Key, Matrix, Table, View
from mlviz.player.theme import class_tone
from mlviz.runs.tree.coding import Coding
from mlviz.runs.tree.wording import group_text, plain
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.forest.frames import Frames, with_blank
from mlviz.scenes.matrix import confusion_panel

_SPLITS, _MOST_FEATURES, _MOST_BARS = 7, 60, 12
ERRORS = {"oob": ("out of bag", "warn"), "test": ("test", "model"), "training": ("training", "rest")}


def _tiles(count: int) -> tuple[dict[str, np.ndarray], Axis, Axis]:
    """A cell for each of `count` things, in reading order, and axes that hold them."""
    across = int(np.ceil((0.85 * count) ** 0.5))
    row, column = np.divmod(np.arange(count), across)
    return {"x": column, "y": row}, Axis(-0.5, across - 0.5), Axis(row[-1] + 0.5, -0.5)


def _cell(rows: Any) -> Any:
    return rows.transform_calculate(x2="datum.x + 0.46", y2="datum.y + 0.46").transform_calculate(
        x="datum.x - 0.46", y="datum.y - 0.46"
    )


@charts.spec
def _sample_spec() -> list[Any]:
    strength = expr("datum.drawn ? min(0.1 + 0.25 * datum.drawn, 0.95) : 1")
    ink = "datum.drawn > 2 ? 'paper' : datum.drawn ? 'ink' : 'muted'"
    roomy = "min(xUnit, yUnit) > 50"
    return [
        charts.boxes(
            _cell(source("rows")), "datum.drawn ? datum.tone : 'grid'", fillOpacity=strength, cornerRadius=2
        ),
        charts.labels(source("rows", roomy), "'row ' + datum.number", ink, dy=-11),
        charts.labels(
            source("rows", roomy),
            "datum.drawn ? '× ' + datum.drawn : 'out'",
            ink,
            dy=10,
            fontSize=18,
            fontWeight=700,
        ),
        charts.labels(
            source("rows", f"!({roomy}) && min(xUnit, yUnit) > 17 && datum.drawn"), "datum.drawn", ink
        ),
    ]


def sample(frames: Frames) -> View:
    run = frames.run
    training = ~run.is_test[frames.rows]
    places, x, y = _tiles(max(training.sum(), 1))
    columns = {
        "drawn": frames.samples[:, training],
        "tone": frames.tones[training],
        "number": run.coding.rows[frames.rows[training]] + 1,
    }
    table = Table({name: place[: training.sum()] for name, place in places.items()} | columns, at="member")
    return View(
        _sample_spec(),
        {"rows": table},
        x,
        y,
        title="<<member_name>>: times drawn",
        legend=[Key("out of bag", "faint", "area")],
    )


def top_splits(member: Member) -> np.ndarray:
    nodes = member.nodes()
    return nodes[(member.batch.feature[nodes] >= 0) & (member.batch.depth[nodes] < REMEMBERED_LEVELS)][
        :_SPLITS
    ]


def question(member: Member, node: int, coding: Coding) -> str:
    tree, name = member.batch, coding.names[member.batch.feature[node]]
    categories = coding.features[name]
    if categories is None:
        return f"{name} ≤ {plain(tree.threshold[node], 17)}"
    routes = tree.routes[tree.first_route[node] :][: len(categories)]
    left = [categories[place] for place in np.flatnonzero(routes == 0)]
    return f"{name} {'=' if len(left) == 1 else 'in'} {group_text([*left[:4], *['…'] * (len(left) > 4)])}"


@charts.spec
def _features_spec() -> list[Any]:
    def cells(where: str = "true", **columns: str) -> Any:
        return source("cells", f"$grown && datum.state && {where}", **columns)

    corners = {
        "x": "datum.place + 0.06",
        "x2": "datum.place + 0.94",
        "y": "datum.split + 0.45",
        "y2": "datum.split + 0.9",
    }
    names = cells("xUnit > 45", x="datum.place + 0.5", y="datum.split + 0.68")
    strength = expr("datum.state == 2 ? 0.4 : 1")
    questions = source("splits", "$grown", x="0", y="datum.split + 0.24")
    return [
        charts.boxes(
            cells(**corners), "datum.state == 1 ? 'grid' : 'change'", fillOpacity=strength, cornerRadius=2
        ),
        charts.labels(
            names,
            "datum.name",
            "datum.state == 3 ? 'paper' : datum.state == 2 ? 'ink' : 'muted'",
            limit=expr("0.85 * xUnit"),
        ),
        charts.labels(questions, "datum.text", align="left", limit=expr("width")),
        charts.labels(
            source(None, "!$grown", x="xDomain[1] / 2", y="1"), "'The tree has not grown yet'", "muted"
        ),
    ]


def features(frames: Frames) -> View:
    """A strip for each of the first splits, with a cell for each feature: 1 left out, 2 drawn, 3 chosen."""
    coding, members = frames.run.coding, frames.members
    shown = np.sort(np.argsort(-frames.run.importance.to_numpy(), kind="stable")[:_MOST_FEATURES])
    states = np.zeros((len(members), _SPLITS, len(shown)), dtype=int)
    texts = np.full((len(members), _SPLITS), "", dtype=object)
    texts[:, 0] = "No split: the root is a leaf"
    for frame, member in enumerate(members):
        nodes, tree = top_splits(member), member.batch
        states[frame, : len(nodes)] = (
            1 + member.drawn[tree.table[nodes]][:, shown] + (tree.feature[nodes, None] == shown)
        )
        for order, node in enumerate(nodes):
            texts[frame, order] = (
                f"{f'Depth {tree.depth[node]}' if order else 'Root'}: {question(member, node, coding)}"
            )
    split, place = np.divmod(np.arange(states[0].size), len(shown))
    cells = {
        "split": split,
        "place": place,
        "name": np.array(coding.names)[shown][place],
        "state": states.reshape(len(members), -1),
    }
    some = f" ({len(shown)} of {len(coding.names)})" * (len(shown) < len(coding.names))
    return View(
        _features_spec(),
        {
            "cells": Table(cells, at="member"),
            "splits": Table({"split": range(_SPLITS), "text": texts}, at="member"),
        },
        Axis(0, len(shown)),
        Axis(_SPLITS, 0),
        title=f"<<member_name>>{some}",
        legend=[Key("feature drawn", "change", "area"), Key("chosen", "change")],
    )


@charts.spec
def _ballots_spec() -> list[Any]:
    size = "pow(0.62 * min(xUnit, yUnit, 60), 2)"
    cast = "datum.tree <= $trees && datum.votes"
    return [
        charts.dots(source("ballots", f"!({cast})"), "grid", expr(f"{size} / 4")),
        charts.dots(source("ballots", cast), size=expr(size)),
        charts.rings(source("ballots", "datum.tree == $trees"), "ink", expr(f"{size} * 2.4")),
    ]


@charts.spec
def _answers_spec() -> list[Any]:
    mean = source(None, "$voters > 0", x="xDomain[0]", x2="xDomain[1]", y="$answer", y2="$answer")
    return [
        charts.dots(source("ballots", "datum.x <= $trees"), "change", 50),
        charts.segments(mean, "model", 3),
    ]


def ballots(frames: Frames) -> View:
    """Each tree's own answer for the point that is asked about."""
    run, asked, title = frames.run, frames.asked, "Each tree on <<asked_name>>"
    trees = np.arange(1, len(run.members) + 1)
    if not run.coding.classes:
        table = Table({"x": trees[asked.may_vote], "y": asked.ballots[asked.may_vote]})
        axes = (
            Axis(0, len(trees) + 1, "tree", whole=True),
            charts.axis_over(asked.ballots, run.coding.target, room=54),
        )
        return View(
            _answers_spec(), {"ballots": table}, *axes, title=title, legend=[Key("mean", "model", "line")]
        )
    places, x, y = _tiles(len(trees))
    table = Table(
        places
        | {"tree": trees, "votes": asked.may_vote, "tone": [class_tone(code) for code in asked.ballots]}
    )
    keys = charts.class_keys(run.coding.classes.names)
    return View(
        _ballots_spec(),
        {"ballots": table},
        x,
        y,
        title=title,
        legend=[keys[code] for code in np.unique(asked.ballots)[:4]]
        + [Key("no vote", "grid")] * (not asked.may_vote.all()),
    )


@charts.spec
def _errors_spec() -> list[Any]:
    deep = source("deep", x="xDomain[0]", x2="xDomain[1]", y2="datum.y")
    waiting = source(None, "!$trees", x="xDomain[1] / 2", y="yDomain[1] * 0.15")
    layers = [
        charts.segments(deep, "ink", 2, strokeDash=[7, 5]),
        charts.labels(waiting, "'No trees yet'", "muted"),
    ]
    for rows, (_, colour) in reversed(ERRORS.items()):
        layers.append(charts.path(source("errors", "datum.x <= $trees", y=f"datum.{rows}"), colour))
        layers.append(charts.dots(source("errors", "datum.x == $trees", y=f"datum.{rows}"), colour, 70))
    return layers


def errors(frames: Frames) -> View:
    run, scale = frames.run, 100 if frames.run.classes else 1
    curves = {rows: scale * run.errors(rows)[frames.trees] for rows in ERRORS}
    deep = [scale * run.deep_tree_error] * bool(run.is_test.any())
    highest = np.nanmax(np.concatenate([*curves.values(), deep]))
    keys = [Key(*ERRORS[rows], "line") for rows, curve in curves.items() if np.isfinite(curve).any()]
    return View(
        _errors_spec(),
        {"errors": Table({"x": frames.trees + 1} | curves), "deep": Table({"y": deep})},
        Axis(0, len(run.members) * 1.03, "trees", whole=True),
        Axis(0, float(1.1 * highest or 1), "% wrong" if run.classes else "mean squared error", room=50),
        scrubs="trees",
        legend=keys + [Key("one deep tree, test", "ink", "dashed")] * len(deep),
    )


def matrix(frames: Frames, names: list[str]) -> Matrix:
    run, y = frames.run, frames.run.coding.problem.y
    judged, counts = run.is_test if run.is_test.any() else ~run.is_test, []
    for poll in frames.kept(run.unseen_polls()):
        rows = judged & (poll.voters > 0)
        found = confusion(y[rows], poll.answers(run.classes)[rows], run.classes) if rows.any() else 0
        counts.append(np.broadcast_to(found, (run.classes, run.classes)))
    return confusion_panel(
        with_blank(counts), names, at="poll", title="Test rows" if run.is_test.any() else "Out-of-bag votes"
    )


@charts.spec
def _importance_spec() -> list[Any]:
    bars = source("bars", x="0", x2="datum.share", y="datum.place - 0.4", y2="datum.place + 0.4")
    names = source("bars", x="0", y="datum.place")
    return [
        charts.boxes(bars, "change", fillOpacity=0.35, cornerRadius=2),
        charts.labels(names, "datum.name", align="left", dx=5, limit=expr("width - 8")),
    ]


def importance(frames: Frames) -> View:
    largest = frames.run.importance.nlargest(_MOST_BARS)
    table = Table({"place": range(len(largest)), "share": largest.to_numpy(), "name": list(largest.index)})
    x = Axis(0, float(largest.max()) * 1.05 or 1, "share of all the gain")
    return View(
        _importance_spec(),
        {"bars": table},
        x,
        Axis(max(len(largest), 6) - 0.5, -0.5),
        title="In the finished forest",
    )
