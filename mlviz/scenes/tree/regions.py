"""The tree seen in the data: boxes on a plane of two numbers, or a step function of one."""

from typing import Any

import numpy as np

from mlviz.player import Editable, Key, Table, View
from mlviz.player.theme import class_tone
from mlviz.runs.tree.run import TreeRun
from mlviz.runs.tree.story import NEVER, Story
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.tree import words

MOST_BOXES = 900


def has_regions(run: TreeRun) -> bool:
    problem = run.coding.problem
    plottable = not problem.categories.any() and (~np.isnan(problem.columns)).all(0).any()
    return bool(plottable) and len(problem.columns) in ((2,) if problem.classes else (1, 2))


@charts.spec
def _spec(steps: bool) -> list[Any]:
    new = "datum.since == $step && $step"
    cuts = source(
        "cuts",
        x2="datum.x + (datum.x_end - datum.x) * (datum.since == $step ? $mix : 1)",
        y2="datum.y + (datum.y_end - datum.y) * (datum.since == $step ? $mix : 1)",
    )
    level = source("leaves", y="datum.value", y2="datum.value")
    # A threshold pointed at on the gain curve belongs to the selected one of the node's two candidates.
    on_x = "($candidate == $x_candidate)"
    trial = {"x": "$cut_at", "x2": "$cut_at", "y": "$cut_at", "y2": "$cut_at"}
    across = source("focus", f"isValid($cut_at) && {on_x}", **{key: trial[key] for key in ("x", "x2")})
    up = source("focus", f"isValid($cut_at) && !{on_x}", **{key: trial[key] for key in ("y", "y2")})
    return [
        *([] if steps else [charts.boxes(source("leaves"), "datum.tone", opacity=expr("datum.shade"))]),
        charts.segments(
            cuts, f"{new} ? 'model' : '{'faint' if steps else 'ink'}'", expr(f"{new} ? 3.5 : 1.2")
        ),
        charts.dots(source("points"), size=expr("datum.size"), fillOpacity=expr("datum.shade")),
        charts.dots(
            source("held_out"),
            size=expr("datum.size * 0.7"),
            fillOpacity=0,
            stroke=charts.tone("datum.tone"),
            strokeWidth=1.3,
            clip=True,
        ),
        *([charts.segments(level, "model", 4)] if steps else []),
        charts.boxes(
            source("focus", "datum.node"),
            "model",
            fillOpacity=0,
            stroke=charts.tone("model"),
            strokeWidth=2,
            strokeDash=[6, 4],
        ),
        *(charts.segments(line, "change", 3) for line in (across, up)),
        charts.rings(source("asked"), "ink", 420, 3.5, clip=True),
    ]


def regions(
    story: Story,
    focus: np.ndarray,
    *,
    asked: np.ndarray | None = None,
    editable: bool = True,
    spot: str = "step",
    **options: Any,
) -> View:
    """`focus` holds the node to outline at each value of `spot`, and `asked` is a point to ring."""
    run, tree, problem = story.run, story.tree, story.run.coding.problem
    steps, names = len(problem.columns) == 1, [*run.coding.names, run.coding.target]
    plane = np.vstack([problem.columns, problem.y])[:2]
    x, y = (charts.axis_over(plane[side], names[side]) for side in (0, 1))
    nodes = _nodes(story)
    box = tree.boxes([(x.low, x.high), (y.low, y.high)])[nodes].reshape(-1, 4)
    corners = dict(zip(("x", "x2", "y", "y2"), box.T, strict=True))
    born, gone, cut = story.born[nodes], story.gone[nodes], story.cut_at[nodes]
    split = np.where(np.isin(nodes, tree.parent[nodes]), story.split_at[nodes], NEVER)
    inner, pruned = np.flatnonzero(split < NEVER), np.flatnonzero((cut < NEVER) & (split < NEVER))
    # A pruned node is a leaf twice: before its split, and after the cut.
    leaf = np.append(np.arange(len(nodes)), pruned)
    value = tree.value[nodes[leaf]]
    strength = value.max(1) ** 2 * 0.26 if problem.classes else _level(problem.y, value[:, 0]) * 0.6
    upright, threshold = tree.feature[nodes[inner]] == 0, tree.threshold[nodes[inner]]
    ends = {
        end: np.where(upright == (side < 2), threshold, box[inner, side])
        for side, end in enumerate(["x", "x_end", "y", "y_end"])
    }
    at = np.searchsorted(nodes, focus)
    held = run.held_out
    ring = np.zeros((2, 0)) if asked is None or np.isnan(asked).any() else asked[:, None]
    tables = {
        "leaves": Table(
            {name: corner[leaf] for name, corner in corners.items()}
            | {
                "tone": words.answers(run, value)[1],
                "shade": strength.astype(np.float32),
                "value": value[:, 0],
            },
            since=np.append(born, cut[pruned]),
            until=np.append(np.minimum(split, gone), gone[pruned]),
        ),
        "cuts": Table(ends | {"since": split[inner]}, since=split[inner], until=np.minimum(cut, gone)[inner]),
        "focus": Table(
            {name: corner[at, None] for name, corner in corners.items()} | {"node": focus[:, None]}, at=spot
        ),
        "points": _points(run, problem.columns, problem.y, run.coding.rows),
        "held_out": _points(run, held.columns, held.y) if held else Table({"x": [], "y": []}),
        "asked": Table({"x": ring[0], "y": ring[1]}),
    }
    keys = words.class_keys(run)
    can_edit = editable and bool(steps or keys)
    legend = keys or [
        Key("prediction", "model", "line") if steps else Key(f"higher {names[-1]}", "model", "area")
    ]
    return View(
        _spec(steps),
        tables,
        x,
        y,
        editable=Editable((names[0], names[1]), keys) if can_edit else None,
        legend=[*legend, *([Key("validation", "muted", "ring")] if held else [])],
        **options,
    )


def _level(y: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.clip((values - y.min()) / (np.ptp(y) or 1), 0, 1)


def _nodes(story: Story) -> np.ndarray:
    """More than the diagram has room for, since a box is one small mark."""
    splits = story.tree.splits()[: MOST_BOXES // 2]
    return np.union1d(story.drawn, np.flatnonzero(np.isin(story.tree.parent, splits)))


def _points(run: TreeRun, columns: np.ndarray, y: np.ndarray, ids: np.ndarray | None = None) -> Table:
    whole = np.flatnonzero(~np.isnan(columns).any(0))
    rows = whole[charts.sample(len(whole), charts.MOST_POINTS // (1 + bool(run.held_out)))[0]]
    plane, problem = np.vstack([columns[:, rows], y[rows]]), run.coding.problem
    shaded = not problem.classes and len(columns) == 2
    return Table(
        {
            "x": plane[0],
            "y": plane[1],
            "id": -1 if ids is None else ids[rows],
            "tone": [class_tone(code) for code in y[rows].tolist()]
            if problem.classes
            else "model"
            if shaded
            else "class0",
            "shade": (0.15 + 0.85 * _level(problem.y, y[rows])).astype(np.float32) if shaded else 1,
            "size": charts.point_size(len(problem.y)) * 0.7 + 24,
        }
    )


def regions_notes(run: TreeRun) -> list[str]:
    most = charts.MOST_POINTS // (1 + bool(run.held_out))
    coarse = [f"The regions show the first {MOST_BOXES // 2} splits."] * (run.leaves > MOST_BOXES // 2 + 1)
    return charts.sample(len(run.coding.rows), most)[1] + coarse if has_regions(run) else []
