"""The main picture: the forest's vote over a plane, its average along a line, or its verdict on each row."""

from typing import Any

import numpy as np

from mlviz.algorithms import forest as algorithm
from mlviz.algorithms.tree import favourite
from mlviz.player import Axis, Editable, Field, Key, Table, View
from mlviz.player.theme import CLASS_TONES, class_tone
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source, tone
from mlviz.scenes.forest.frames import Frames, along, in_parts, with_blank

_MOST_LEAVES, _MOST_KEYS, _CURVE_POINTS = 500, 6, 200
_SAMPLE_KEYS = [Key("drawn", "muted"), Key("out of bag", "muted", "ring")]
_TREE_TITLE = "<<member_name>>"


def _row_layers(rows: Any) -> list[Any]:
    """Training rows are solid and test rows hollow."""
    look = {
        "fill": tone("datum.test ? 'paper' : datum.tone"),
        "stroke": tone("datum.test ? datum.tone : 'paper'"),
        "strokeWidth": expr("datum.test ? 1.8 : 0.8"),
    }
    return [charts.dots(rows, size=expr("$size"), **look)]


def _asked_layers(point: Any) -> list[Any]:
    return [charts.rings(point, "paper", 420, 6, clip=True), charts.rings(point, "ink", 420, 3, clip=True)]


def _sample_layer() -> Any:
    look = {
        "size": expr("$size * 0.55 * (datum.drawn || 0.7)"),
        "fillOpacity": expr("datum.drawn ? 0.9 : 0"),
        "stroke": tone("datum.drawn ? 'paper' : 'muted'"),
        "strokeWidth": expr("datum.drawn ? 0.5 : 1"),
    }
    return charts.dots(source("sample", "!datum.test"), **look)


def _keys(frames: Frames) -> list[Key]:
    classes = frames.run.coding.classes
    return charts.class_keys(classes.names) if classes else []


def _test_key(frames: Frames) -> list[Key]:
    return [Key("test row", "muted", "ring")] * bool(frames.run.is_test.any())


def _legend(frames: Frames, *more: Key) -> list[Key]:
    return [*_keys(frames)[:_MOST_KEYS], *_test_key(frames), *more]


def _points(frames: Frames, x: np.ndarray, y: np.ndarray) -> dict[str, Table]:
    """The rows that have both values, and the same rows as each tree drew them."""
    run = frames.run
    whole = ~np.isnan(x + y)[frames.rows]
    rows = frames.rows[whole]
    columns = {"x": x[rows], "y": y[rows], "tone": frames.tones[whole], "test": run.is_test[rows]}
    return {
        "points": Table(columns | {"id": run.coding.rows[rows]}),
        "sample": Table(columns | {"drawn": frames.samples[:, whole]}, at="member"),
    }


def _axis(frames: Frames, feature: int) -> Axis:
    coding = frames.run.coding
    return charts.axis_over(
        coding.problem.columns[feature],
        coding.names[feature],
        include=[frames.asked.point[feature]],
        room=50 if feature else None,
    )


def _bare(axis: Axis) -> Axis:
    return Axis(axis.low, axis.high)


def _cells(axis: Axis, count: int) -> np.ndarray:
    return np.linspace(float(axis.low), float(axis.high), 2 * count + 1)[1::2]


@charts.spec
def _plane_spec() -> list[Any]:
    return [*_row_layers(source("points")), *_asked_layers(source("asked"))]


@charts.spec
def _regions_spec() -> list[Any]:
    corners = {
        "x": along("x", "left"),
        "x2": along("x", "right"),
        "y": along("y", "low"),
        "y2": along("y", "high"),
    }
    look = {"fillOpacity": 0.25, "stroke": tone("paper"), "strokeWidth": 1}
    return [charts.boxes(source("leaves", "$grown", **corners), "datum.tone", **look), _sample_layer()]


def plane(frames: Frames) -> tuple[View, View]:
    """The vote everywhere, and the new tree's regions."""
    run, x, y = frames.run, _axis(frames, 0), _axis(frames, 1)
    side = int(np.clip((130_000 / len(frames.trees)) ** 0.5, 48, 110))
    grid = np.reshape(np.meshgrid(_cells(x, side), _cells(y, side)), (2, -1))
    ballots = np.array(list(run.ballots_for(grid)))
    box = [(float(x.low), float(x.high), float(y.low), float(y.high))]
    tones = [class_tone(place) for place in range(CLASS_TONES)]

    def field(pixels: np.ndarray, at: str, opacity: float) -> Field:
        return Field(pixels.astype(np.uint8).reshape(-1, 1, side, side), box, "classes", tones, at, opacity)

    tables = _points(frames, *run.coding.problem.columns)
    asked = Table({"x": frames.asked.point[:1], "y": frames.asked.point[1:]})
    votes = View(
        _plane_spec(),
        {"points": tables["points"], "asked": asked},
        x,
        y,
        field=field(
            with_blank([_shades(poll) for poll in frames.kept(algorithm.polls(ballots, run.classes))]),
            "poll",
            0.42,
        ),
        editable=Editable((run.coding.names[0], run.coding.names[1]), _keys(frames)),
        click="point",
        hint="Click to ask the trees",
        title="<<forest_name>>",
        legend=_legend(frames),
    )
    leaves, painted = _leaves(frames, x, y), None
    if leaves is None:
        alone = np.vstack([run.deep_tree.ballots(grid, run.classes), ballots[frames.trees]])
        painted = field(with_blank(alone.astype(int) % CLASS_TONES * 16 + 15), "painted", 0.25)
    shown = {"leaves": leaves or Table({"left": []}), "sample": tables["sample"]}
    return votes, View(
        _regions_spec(), shown, _bare(x), _bare(y), field=painted, title=_TREE_TITLE, legend=_SAMPLE_KEYS
    )


def _shades(poll: algorithm.Poll) -> np.ndarray:
    """The winner's tone, as strong as its lead over the runner-up."""
    ranked = np.sort(np.pad(poll.average(), ((0, 0), (1, 0))), axis=1)
    return poll.totals.argmax(1) % CLASS_TONES * 16 + np.round(15 * (ranked[:, -1] - ranked[:, -2]))


def _leaves(frames: Frames, x: Axis, y: Axis) -> Table | None:
    """Every shown tree's leaves as boxes. None if a tree has too many to draw one by one."""
    members = frames.members
    leaves = [nodes[member.batch.feature[nodes] < 0] for member in members for nodes in [member.nodes()]]
    if max(map(len, leaves)) > _MOST_LEAVES:
        return None
    bounds = {batch: batch.boxes([(x.low, x.high), (y.low, y.high)]) for batch in {m.batch for m in members}}
    pairs = list(zip(members, leaves, strict=True))
    boxes = np.concatenate([bounds[member.batch][nodes] for member, nodes in pairs])
    answers = np.concatenate([favourite(member.batch.value[nodes]) for member, nodes in pairs])
    frame = np.repeat(np.arange(len(leaves)), [len(nodes) for nodes in leaves])
    columns: dict[str, Any] = {}
    columns["left"], columns["right"] = in_parts(boxes[:, 0].T, x)
    columns["low"], columns["high"] = in_parts(boxes[:, 1].T, y)
    columns["tone"] = np.array([class_tone(place) for place in range(frames.run.classes)])[answers]
    return Table(columns, at="member", since=frame, until=frame + 1)


@charts.spec
def _average_spec() -> list[Any]:
    def line(column: str, **more: str) -> Any:
        return source("average", "$poll > 0", y=along("y", column), **more)

    spread = line("low", y2=along("y", "high")).mark_area(fill=tone("model"), opacity=0.16, clip=True)
    asked = source("asked", x2="datum.x", y="yDomain[0]", y2="yDomain[1]")
    return [
        charts.placed(spread, y2="y2"),
        *_row_layers(source("points")),
        charts.path(line("mean"), "model", 3),
        charts.segments(asked, "ink", 1.5, strokeDash=[5, 4]),
        *_asked_layers(source("asked", "$voters > 0", y="$answer")),
    ]


@charts.spec
def _steps_spec() -> list[Any]:
    return [
        _sample_layer(),
        charts.path(source("steps", "$grown", y=along("y", "level")), "change", 2, interpolate="step"),
    ]


def curve(frames: Frames) -> tuple[View, View]:
    """The average of the trees, and the new tree's steps."""
    run, problem = frames.run, frames.run.coding.problem
    x, y = _axis(frames, 0), charts.axis_over(problem.y, run.coding.target, room=50)
    grid = _cells(x, _CURVE_POINTS)
    each = np.array(list(run.ballots_for(grid[None])))
    lines = {
        "mean": np.array([poll.answers(0) for poll in algorithm.polls(each, 0)]),
        "low": np.minimum.accumulate(each),
        "high": np.maximum.accumulate(each),
    }
    columns = {name: with_blank(in_parts(line[frames.trees], y)) for name, line in lines.items()}
    alone = in_parts(np.vstack([run.deep_tree.ballots(grid[None], 0), each[frames.trees]]), y)
    tables = _points(frames, problem.columns[0], problem.y)
    average = View(
        _average_spec(),
        {
            "points": tables["points"],
            "average": Table({"x": grid} | columns, at="poll"),
            "asked": Table({"x": frames.asked.point}),
        },
        x,
        y,
        editable=Editable((run.coding.names[0], run.coding.target)),
        click="value",
        hint="Click to ask the trees",
        title="<<forest_name>>",
        legend=_legend(frames, Key("mean", "model", "line"), Key("range", "model", "area")),
    )
    steps = {"steps": Table({"x": grid, "level": alone}, at="member"), "sample": tables["sample"]}
    return average, View(_steps_spec(), steps, _bare(x), _bare(y), title=_TREE_TITLE, legend=_SAMPLE_KEYS)


@charts.spec
def _verdicts_spec(classes: bool) -> list[Any]:
    def rows(where: str = "true") -> Any:
        return source("points", where, x=along("x", "verdict"))

    ends = {"x": "0.5", "x2": "0.5"} if classes else {"x": "yDomain[0]", "x2": "yDomain[1]"}
    guide = source(None, y="yDomain[0]", y2="yDomain[1]", **ends)
    dots = [layer.encode(opacity={"value": expr("datum.judged ? 1 : 0.2")}) for layer in _row_layers(rows())]
    wrong = [charts.rings(rows("datum.wrong"), "bad", expr("$size * 2 + 60"), 1.8)] * classes
    return [
        charts.segments(guide, "faint", 2, strokeDash=[6, 5]),
        *dots,
        *wrong,
        *_asked_layers(rows("datum.asked")),
    ]


def _spread(classes: np.ndarray) -> np.ndarray:
    """Heights within each class's band, evenly apart and in the table's order."""
    heights = np.zeros(len(classes))
    for code in np.unique(classes):
        heights[classes == code] = np.linspace(-0.4, 0.4, (classes == code).sum() + 2)[1:-1]
    return heights


def verdicts(frames: Frames) -> View:
    """For any table: each row, judged by the trees that never drew it. Rows that none has judged wait, pale."""
    run, rows = frames.run, frames.rows
    truth, target = run.coding.problem.y[rows], run.coding.target
    columns = {
        "tone": frames.tones,
        "test": run.is_test[rows],
        "id": run.coding.rows[rows],
        "asked": rows == frames.asked.row,
    }
    if run.coding.classes:
        names = charts.signed(run.coding.classes.names)
        x = Axis(-0.05, 1.05, "share of the votes for its true class")
        y = Axis(
            len(names) - 0.5,
            -0.5 - 0.06 * len(names),  # room for the hint
            "",
            labels=names,
            room=int(np.clip(8 * max(map(len, names)) + 14, 40, 100)),
        )
        verdict = np.array([poll.average()[np.arange(len(rows)), truth] for poll in frames.polls])
        columns |= {
            "y": truth + _spread(truth),
            "wrong": frames.wrong,
        }
        more, waiting = [Key("wrong", "bad", "ring")], 0.5
    else:
        y = charts.axis_over(run.coding.problem.y, f"true {target}")
        x = Axis(y.low, y.high, f"the trees' mean {target}")
        verdict, columns["y"] = np.array([poll.answers(0) for poll in frames.polls]), truth
        more, waiting = [Key("exact", "faint", "dashed")], truth.mean()
    judged = with_blank([poll.voters > 0 for poll in frames.polls])
    columns |= {"judged": judged, "verdict": in_parts(np.where(judged, with_blank(verdict), waiting), x)}
    return View(
        _verdicts_spec(bool(run.classes)),
        {"points": Table(columns, at="poll", smooth=("verdict",))},
        x,
        y,
        click="row",
        hint="Click a row to see its vote",
        title="Each row's out-of-bag vote" if (run.samples == 0).any() else "Training rows",
        legend=[*_test_key(frames), *more],
    )
