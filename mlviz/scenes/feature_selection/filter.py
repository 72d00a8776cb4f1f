"""Features ranked one at a time, with the cut-off as the timeline and each feature's score worked out."""

from typing import Any

import numpy as np

from mlviz.datasets.dataset import counted, label_name
from mlviz.player import Axis, Col, Column, Grid, Key, Line, Row, Scene, Table, Tabs, Timeline, View, Working
from mlviz.player.notation import number, relation
from mlviz.player.scene import Node
from mlviz.player.theme import class_tone
from mlviz.runs.feature_selection.filter import FilterRun, Split
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import expr, source
from mlviz.scenes.feature_selection import panels

LISTED = 30  # rows or branches in a table
BY_HAND = 15  # a table of up to this many rows opens on its arithmetic
WRITTEN_OUT = 3  # branches that a formula spells out

_KEPT = "The cut-off keeps **<<features>>**, the last being “<<name>>”, with "
_SENTENCES = {
    "positive": f"{_KEPT}**|r| = <<merit>>**. "
    "The filter scores each feature alone, and sees only straight-line links.",
    "negative": f"{_KEPT}r = <<r>>. It falls as the target rises. "
    "That is as useful as rising with it, so the filter ranks by **|r| = <<merit>>**.",
    "undefined": f"{_KEPT}no r at all: it or the target never varies. That counts as 0.",
    "gain": f"{_KEPT}a [[model|gain of <<merit>> bits]]. The filter scores each feature alone, blind to what the others tell.",
}


@draw.register
def filter_scene(run: FilterRun) -> Scene:
    task, sizes = run.task, run.sizes
    last, ranked = run.order[sizes - 1], run.merits[run.order]
    values = panels.score_values(task, run.marks) | {
        "size": sizes,
        "features": [counted(size, "feature") for size in sizes],
        "name": [panels.listed([name]) for name in task.named(last)],
        "merit": run.merits[last],
        "cutoff": (ranked[sizes - 1] + np.append(ranked, 0)[sizes]) / 2,
        "place": sizes - 1.0,
        "left": 0.0,
        "n": len(task.y),
    }
    lines, tabs, worked = _gain(run, last) if run.by == "gain" else _correlation(run, last)
    scores = {"Scores": panels.with_matrix(panels.curves(task, sizes, run.marks), task, run.marks)}
    working = Working([*lines, panels.score_line(task, panels.judged_on(task), "with the <<features>> kept")])
    return Scene(
        "Filter",
        Timeline(
            len(sizes),
            f"filter {run.keep}",
            counter="keep <<size:n>>",
            start=int(np.searchsorted(sizes, run.keep)),
        ),
        _SENTENCES,
        values | worked,
        Row(
            [
                _ranking(run),
                Column([working, Tabs(tabs | scores if len(task.y) <= BY_HAND else scores | tabs)], (0.9, 1)),
            ]
        ),
        smooth=("cutoff", "place"),
        notes=panels.notes(task),
        question=f"What is {'the gain of' if run.by == 'gain' else 'r for'} “<<name>>”?",
    )


@charts.spec
def _ranking_spec() -> list[Any]:
    kept = "datum.place < $size"
    half = "min(0.38, 26 / yUnit)"  # a few features would give slabs
    bars = source("ranking", x="0", x2="datum.merit", y=f"datum.place - {half}", y2=f"datum.place + {half}")
    whole = "inrange(datum.place, [yDomain[0] - 0.3, yDomain[1] + 0.3])"
    texts = source("ranking", whole, x="xDomain[1]", y="datum.place")
    return [
        charts.boxes(bars, f"{kept} ? 'model' : 'faint'", cornerRadius=2),
        charts.labels(
            texts,
            "datum.text",
            f"{kept} ? 'ink' : 'muted'",
            align="right",
            baseline="middle",
            dx=-4,
            clip=True,
            fontWeight=expr("datum.place == $size - 1 ? 700 : 400"),
        ),
        charts.segments(
            source(None, x="$cutoff", x2="$cutoff", y="yDomain[0]", y2="yDomain[1]"), "change", 4
        ),
    ]


def _ranking(run: FilterRun) -> View:
    merits, count = run.merits[run.order], len(run.order)
    texts = (
        [number(merit, zeros=True) for merit in merits]
        if run.by == "gain"
        else [f"r = {number(r, zeros=True)}" for r in run.pearson.r[run.order]]
    )
    names = panels.starred(run.task)[run.order].tolist()
    title = "information gain, in bits" if run.by == "gain" else "|r|, the size of the correlation"
    return View(
        _ranking_spec(),
        {"ranking": Table({"place": np.arange(count), "merit": merits, "text": texts})},
        Axis(0, (merits[0] or 1) * 1.32, title),
        Axis(
            count - 0.5,
            -0.5,
            "",
            labels=names,
            room=min(170, 24 + 8 * max(map(len, names))),
            least_unit=22,
        ),
        scrubs="cutoff",
        follow=("left", "place"),
        legend=[
            Key("kept", "model", "area"),
            Key("dropped", "faint", "area"),
            Key("cut-off: drag it", "change", "line"),
        ],
    )


def _correlation(run: FilterRun, last: np.ndarray) -> tuple[list[Line], dict[str, Node], dict[str, Any]]:
    task = run.task
    x_mean, xy, xx, yy, r = (part[last] for part in run.pearson)
    x, (dx, dy) = run.X[:, run.column[last]].T, run.apart(last)
    coded = " and y = 1 for “<<positive>>”, else −1" if run.y is task.y else ""
    values = {
        "case": np.select([np.isnan(r), r < 0], ["undefined", "negative"], "positive"),
        "column": [panels.listed([task.inputs.names[column]]) for column in run.column[last]],
        "positive": panels.listed(task.sides.names[:1]) if task.sides else "",
        "x_mean": np.where(np.abs(x_mean) > 1e-13 * np.abs(x).max(1), x_mean, 0),
        "y_mean": run.y.mean(),
        "xy": xy,
        "xx": xx,
        "yy": yy,
        "r": r,
        "r_is": relation(lambda xy, xx, yy: np.nan_to_num(xy / np.sqrt(xx) / np.sqrt(yy)), xy, xx, yy),
    }
    lines = [
        Line(
            f"Pearson's r, for x = “<<column>>”{coded}",
            r"r = \frac{\Sigma (x - \bar{x})(y - \bar{y})}"
            r"{\sqrt{\Sigma (x - \bar{x})^2 \, \Sigma (y - \bar{y})^2}} = "
            r"\frac{<<xy>>}{\sqrt{<<xx>> \times <<yy>>}} <<r_is:eq>> <<r>>",
        ),
        Line(
            "The means (n = <<n:n>>), and the score",
            r"\bar{x} = <<x_mean>> \qquad \bar{y} = <<y_mean>> \qquad \left| r \right| = \textcolor{model}{<<merit>>}",
        ),
    ]
    drawn = charts.sample(len(run.y), 150)[0]
    axes = [charts.axis_over(one, None) for one in x[:, drawn]]
    values |= {"low": [axis.low for axis in axes], "high": [axis.high for axis in axes]}
    tones = np.where(task.y[drawn] > 0, *map(class_tone, task.sides.places)) if task.sides else "model"
    scatter = View(
        _scatter_spec(),
        {"rows": Table({"x": x[:, drawn], "y": run.y[drawn], "tone": tones})},
        Axis("low", "high", "x"),
        charts.axis_over(run.y, "y", margin=0.15),
        legend=[Key("the means", "muted", "dashed")],
    )
    return lines, {"Rows": _deviations(x, run.y, dx, dy), "Scatter": scatter}, values


def _deviations(x: np.ndarray, y: np.ndarray, dx: np.ndarray, dy: np.ndarray) -> Grid:
    title = f"The first {LISTED} of <<n:n>> rows" if len(y) > LISTED else ""
    x, y, dx, dy = (part[..., :LISTED] for part in (x, y, dx, dy))
    columns = {"x": x, "y": y, "dx": dx, "dy": dy, "dxdy": dx * dy + 0.0, "dxdx": dx**2, "dydy": dy**2}
    heads = ["x", "y", "x − x̄", "y − ȳ", "product", "(x − x̄)²", "(y − ȳ)²"]
    return Grid(
        Table(columns),
        [Col(head, f"<<{name}>>") for head, name in zip(heads, columns, strict=True)],
        title=title,
    )


@charts.spec
def _scatter_spec() -> list[Any]:
    upright = source(None, x="$x_mean", x2="$x_mean", y="yDomain[0]", y2="yDomain[1]")
    level = source(None, y="$y_mean", y2="$y_mean", x="xDomain[0]", x2="xDomain[1]")
    means = [charts.segments(line, "muted", 1.5, strokeDash=[7, 5]) for line in (upright, level)]
    return [*means, charts.dots(source("rows"), opacity=0.8)]


def _branch_names(split: Split) -> list[str]:
    if split.cut is None:
        return split.categories
    cut = label_name(float(f"{split.cut:.12g}")).replace("-", "−")
    return [f"≤ {cut}", f"> {cut}"][: len(split.counts)]


def _gain(run: FilterRun, last: np.ndarray) -> tuple[list[Line], dict[str, Node], dict[str, Any]]:
    splits = [run.splits[feature] for feature in last]
    gains = [split.gain for split in splits]
    before, weighted = np.array([[gain.before, gain.weighted] for gain in gains]).T
    values: dict[str, Any] = {
        "case": "gain",
        "before": before,
        "weighted": weighted,
        "gain_is": relation(np.subtract, before, weighted, result=run.merits[last]),
        "weighted_is": [int(relation(gain.share.dot, gain.after)) for gain in gains],
        "branches": [min(len(split.counts), WRITTEN_OUT + 1) for split in splits],
        "how": [
            "its categories" if split.cut is None else f"its best cut, x {_branch_names(split)[0]}"
            for split in splits
        ],
    }
    for branch in range(WRITTEN_OUT):
        values[f"rows{branch}"] = [split.counts[branch : branch + 1].sum() for split in splits]
        values[f"after{branch}"] = [gain.after[branch : branch + 1].sum() for gain in gains]
    terms = [
        *(
            rf"\frac{{<<rows{branch}:n>>}}{{<<n:n>>}} \times <<after{branch}>>"
            for branch in range(WRITTEN_OUT)
        ),
        r"\cdots",
    ]
    lines = [
        Line(
            "The information gain of “<<name>>”",
            r"H_{\text{before}} - H_{\text{after}} = <<before:f>> - <<weighted:f>> <<gain_is:eq>> \textcolor{model}{<<merit:f>>}",
        ),
        *(
            Line(
                "The entropy left after splitting on <<how>>",
                rf"H_{{\text{{after}}}} = {' + '.join(terms[:count])} <<weighted_is:eq>> <<weighted:f>>",
                when={"branches": count},
            )
            for count in range(1, len(terms) + 1)
        ),
    ]
    step = np.repeat(np.arange(len(splits)), [len(split.counts[:LISTED]) for split in splits])
    positive, negative = np.concatenate([split.counts[:LISTED] for split in splits]).T
    columns = {
        "branch": [name for split in splits for name in _branch_names(split)[:LISTED]],
        "positive": positive,
        "negative": negative,
        "entropy": np.concatenate([gain.after[:LISTED] for gain in gains]),
    }
    names = charts.signed(run.task.classes("Information gain").names)
    heads = [
        Col("Branch", "<<branch>>", left=True),
        Col(names[0], "<<positive:n>>"),
        Col(names[1], "<<negative:n>>"),
    ]
    grid = Grid(
        Table(columns, since=step, until=step + 1), [*heads, Col("Entropy", "<<entropy:f>>", bar="entropy")]
    )
    return lines, {"Branches": grid}, values
