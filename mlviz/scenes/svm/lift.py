"""The kernel trick: rows lifted into three dimensions, cut by a plane, and a dot product found both ways."""

from dataclasses import replace
from html import escape
from itertools import product
from typing import Any

import numpy as np

from mlviz.datasets.dataset import counted
from mlviz.player import Column, Key, Line, Plotly, Row, Scene, Table, Timeline, View, Working
from mlviz.player.notation import relation
from mlviz.runs.svm.lift import LiftRun
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import expr, source
from mlviz.scenes.matrix import confusion_panel
from mlviz.scenes.svm.formulas import W
from mlviz.scenes.svm.pictures import GRID, Cloud, line_values, stroke, stroke_table

_STORY = ["flat", "lift", "cut", "back"]
_PAIRS = 3
_SENTENCES = {
    "flat": "On the flat, the SVM's straight line gets **<<flat_slips>>** of <<n:n>> wrong. "
    "Instead of bending the line, move the points.",
    "lift": "Lift each row x to **φ(x) = <<formula>>**. <<effect>> Drag the picture to turn it.",
    "cut": "Up here the same linear SVM finds a flat [[model|plane]], which gets **<<slips>>** wrong.",
    "back": "Back on the flat, the [[model|plane's cut]] is a curve: a straight boundary in the lifted features is a "
    "bent one in the originals.",
    "pair": "The SVM needs only dot products of lifted rows, and a **kernel** gives them without lifting. "
    "For rows <<first>> and <<second>>, both ways give **<<K>>**.",
}
_LIFTS = {
    "bowl": {
        "formula": "(x₁, x₂, x₁² + x₂²)",
        "effect": "The further it is from the origin, the higher it rises.",
        "symbols": "(x_1, x_2, x_1^2 + x_2^2)",
        "numbers": "(<<x0>>, <<x1>>, <<x0:p>>^2 + <<x1:p>>^2)",
        "kernel": r"x \cdot z + \|x\|^2 \|z\|^2 = <<dot>> + <<x_square>> \times <<z_square>>",
    },
    "squares": {
        "formula": "(x₁², √2 x₁x₂, x₂²)",
        "effect": "The plane folds into a cone, and opposite points meet.",
        "symbols": r"(x_1^2, \sqrt{2}\, x_1 x_2, x_2^2)",
        "numbers": r"(<<x0:p>>^2, \sqrt{2} \times <<x0:p>> \times <<x1:p>>, <<x1:p>>^2)",
        "kernel": r"(x \cdot z)^2 = (<<x0>> \times <<z0:p>> + <<x1:p>> \times <<z1:p>>)^2",
    },
}


@draw.register
def lift_scene(run: LiftRun) -> Scene:
    cloud = Cloud(run.inputs, run.sides, run.y)
    case = np.array([*_STORY, *["pair"] * _PAIRS])
    first = np.append([0] * len(_STORY), np.arange(_PAIRS)) % len(run.y)
    second = (first + 1) % len(run.y)
    counts = np.array([run.flat.counts, run.plane.counts])
    wrong = len(run.y) - counts.trace(axis1=1, axis2=2)
    model = (np.arange(len(case)) >= _STORY.index("cut")).astype(int)
    values = cloud.values | _arithmetic(run, first, second)
    values |= {name: value[0] for name, value in line_values(np.array([[*run.flat.w, run.flat.b]])).items()}
    values |= {name: _LIFTS[run.lift][name] for name in ("formula", "effect")}
    values |= {
        "case": case,
        "pose": (~np.isin(case, ["flat", "back"])).astype(int),
        "model": model,
        "wrong": wrong[model],
        "flat_slips": counted(wrong[0], "row"),
        "slips": counted(wrong[1], "row"),
    }
    scores = run.decide(cloud.grid.reshape(-1, 2)).reshape(GRID, GRID)
    curve = cloud.contour(scores, 0)
    matrix = confusion_panel(counts, run.sides.names, at="model", title="Wrong: <<wrong:n>> of <<n:n>>")
    side = Column([_working(run), Row([_from_above(cloud, curve), matrix], (1.45, 1))], (0.7, 1))
    return Scene(
        "The kernel trick",
        Timeline(len(case), "lift", pace=0.4),
        _SENTENCES,
        values,
        Row([_space(run, cloud, curve, values, np.column_stack([first, second])), side], (1, 1.12)),
        notes=cloud.notes,
        question="With φ(x) = <<formula>>, what does the next formula give?",
    )


def _arithmetic(run: LiftRun, first: np.ndarray, second: np.ndarray) -> dict[str, Any]:
    x, z = run.inputs.X[first], run.inputs.X[second]
    p, q, K = run.lifted(x), run.lifted(z), run.kernel(first, second)
    dot, x_square, z_square = (x * z).sum(1) + 0.0, (x**2).sum(1), (z**2).sum(1)
    values = {
        "first": run.inputs.rows[first] + 1,
        "second": run.inputs.rows[second] + 1,
        "K": K,
        "dot": dot,
        "x_square": x_square,
        "z_square": z_square,
        "lift_is": np.bitwise_and.reduce(relation(run.lifted, x), axis=1),
        "long_is": relation(lambda p, q: (p * q).sum(1), p, q, result=K),
        "short_is": relation(lambda dot, a, b: dot + a * b, dot, x_square, z_square, result=K)
        if run.lift == "bowl"
        else relation(lambda x, z: (x * z).sum(1) ** 2, x, z, result=K),
        "flat_score": run.flat.score[first],
        "flat_is": relation(
            lambda w, x, b: x @ w + b, run.flat.w, x, run.flat.b, result=run.flat.score[first]
        ),
        "score": run.plane.score[first],
        "score_is": relation(
            lambda w, p, b: p @ w + b, run.plane.w, p, run.plane.b, result=run.plane.score[first]
        ),
        "bias": run.plane.b,
    }
    for name, vectors in {"x": x, "z": z, "p": p, "q": q, "v": run.plane.w}.items():
        values |= {f"{name}{axis}": column for axis, column in enumerate(vectors.T)}
    return values


def _working(run: LiftRun) -> Working:
    def vector(name: str, size: int = 3) -> str:
        return f"({', '.join(f'<<{name}{axis}>>' for axis in range(size))})"

    lift, phi = _LIFTS[run.lift], r"\varphi"
    lifted, cut, pair = {"case": ["lift", "cut"]}, {"case": ["cut", "back"]}, {"case": "pair"}
    features = (
        ["x_1", "x_2", "(x_1^2 + x_2^2)"] if run.lift == "bowl" else ["x_1^2", r"\sqrt{2}\,x_1 x_2", "x_2^2"]
    )
    curve = " ".join(rf"<<v{axis}{':s' * (axis > 0)}>>\, {feature}" for axis, feature in enumerate(features))
    return Working(
        [
            Line(
                "The line's score for row <<first>>",
                rf"{W} \cdot x + b = \textcolor{{model}}{{{vector('w', 2)}}} \cdot {vector('x', 2)} <<b:s>> "
                "<<flat_is:eq>> <<flat_score>>",
                when={"case": "flat"},
            ),
            Line(
                "Row <<first>>, lifted",
                f"{phi}(x) = {lift['numbers']} <<lift_is:eq>> {vector('p')}",
                when=lifted,
            ),
            Line("The lift", f"{phi}(x) = {lift['symbols']}", when={"case": ["flat", "lift"]}),
            Line(
                "The plane's score for row <<first>>, w·φ(x) + b",
                rf"\textcolor{{model}}{{{vector('v')}}} \cdot {vector('p')} <<bias:s>> <<score_is:eq>> <<score>>",
                when=cut,
            ),
            Line("The boundary, where the score is 0", f"{curve} <<bias:s>> = 0", when=cut),
            Line(
                "The short way: the kernel, on x = (<<x0>>, <<x1>>) and z = (<<z0>>, <<z1>>)",
                f"{lift['kernel']} <<short_is:eq>> <<K>>",
                when=pair,
            ),
            Line(
                "The long way: lift both rows, then take φ(x)·φ(z)",
                rf"{vector('p')} \cdot {vector('q')} <<long_is:eq>> <<K>>",
                when=pair,
            ),
            Line(
                "So a kernel can stand for a lift too big to make. The RBF kernel's lift has infinitely many dimensions.",
                when=pair,
            ),
        ]
    )


@charts.spec
def _from_above_spec() -> list[Any]:
    return [
        charts.boundary(("$w0", "$w1"), "$b", where="!$model"),
        charts.path(source("curve"), "model"),
        charts.dots(source("points"), size=expr("$size * 0.45")),
        charts.rings(source(None, x="$x0", y="$x1"), "ink", 170),
        charts.rings(source(None, "$case == 'pair'", x="$z0", y="$z1"), "ink", 170),
    ]


def _from_above(cloud: Cloud, curve: np.ndarray) -> View:
    view = cloud.plane(_from_above_spec(), {"curve": stroke_table([curve[:0], curve], at="model")}, [])
    return replace(view, legend=())


def _space(
    run: LiftRun, cloud: Cloud, curve: np.ndarray, values: dict[str, Any], pairs: np.ndarray
) -> Plotly:
    def poses(X: np.ndarray) -> np.ndarray:
        return np.stack([np.pad(X, ((0, 0), (0, 1))), run.lifted(X)]).astype(np.float32)

    def table(places: np.ndarray, **options: Any) -> Table:
        return Table(dict(zip("xyz", np.moveaxis(places, -1, 0), strict=True)), **options)

    def moving(X: np.ndarray, **options: Any) -> Table:
        return table(poses(X), at="pose", smooth=("x", "y", "z"), **options)

    def marked(colour: str, symbol: str, size: int = 5) -> dict[str, Any]:
        return {
            "type": "scatter3d",
            "mode": "markers",
            "marker": {"color": colour, "symbol": symbol, "size": size},
        }

    def lined(colour: str, width: int) -> dict[str, Any]:
        return {"type": "scatter3d", "mode": "lines", "line": {"color": colour, "width": width}}

    X, y, sheet = run.inputs.X[cloud.drawn], run.y[cloud.drawn], _sheet(run.inputs.X)
    every = poses(sheet.reshape(-1, 2)).reshape(-1, 3).astype(float)
    axes = [charts.axis_over(column, None, margin=0.02) for column in every.T]
    low, high = np.array([[axis.low, axis.high] for axis in axes], dtype=float).T
    centre = sheet[0, 0]
    on_sheet = np.hypot(*(curve - centre).T) <= np.hypot(*(sheet[0, -1] - centre))
    curve = np.where(on_sheet[:, None], curve, np.nan)
    pose, cut = values["pose"], _STORY.index("cut")
    corners = _plane_in_box(run.plane.w, run.plane.b, low, high)
    # Until the pairs, both rings are on the first row.
    pairs = np.where((values["case"] == "pair")[:, None], pairs, pairs[:, :1])
    ringed = np.array([poses(run.inputs.X[pair])[frame] for pair, frame in zip(pairs, pose, strict=True)])
    facing = "xyz"[int(np.abs(run.plane.w * (high - low)).argmax())]
    traces = [
        (lined("@faint", 1), moving(stroke([*sheet[::4], *sheet[:, 2::2].swapaxes(0, 1)]))),
        (marked(f"@{cloud.tones[0]}", "circle"), moving(X[y > 0])),
        (marked(f"@{cloud.tones[1]}", "square", 4), moving(X[y < 0])),
        (marked("@ink", "circle-open", 12), table(ringed, smooth=("x", "y", "z"))),
        (
            lined("@model", 7),
            table(poses(curve)[pose], smooth=("x", "y", "z"), since=np.full(len(curve), cut)),
        ),
        (
            {"type": "mesh3d", "color": "@model", "opacity": 0.25, "delaunayaxis": facing},
            table(
                np.tile(corners, (2, 1)),
                since=np.repeat([cut, len(_STORY)], len(corners)),
                until=np.repeat([cut + 1, len(pose)], len(corners)),
            ),
        ),
    ]
    squares = ["x₁ → x₁²", "x₂ → √2 x₁x₂", "0 → x₂²"]  # the axes serve both before and after the lift
    titles = [*run.inputs.titles, "x₁² + x₂²"] if run.lift == "bowl" else squares
    scene = {
        f"{name}axis": {
            "title": {"text": escape(title)},
            "range": [start, end],
            "gridcolor": "@grid",
            "nticks": 5,
        }
        for name, title, start, end in zip("xyz", titles, low.tolist(), high.tolist(), strict=True)
    }
    shape = {"x": 0.8, "y": 0.8, "z": 1.15}  # tall, so that the upright axis keeps its title in view
    camera = {"eye": {"x": 0.9, "y": -2.15, "z": 0.6}, "center": {"x": 0, "y": 0, "z": -0.1}}
    return Plotly(
        {
            "data": [trace | {"hoverinfo": "skip"} for trace, _ in traces],
            "layout": {"scene": scene | {"aspectratio": shape, "camera": camera, "hovermode": False}},
        },
        {index: rows for index, (_, rows) in enumerate(traces)},
        legend=[*cloud.keys, Key("plane", "model", "area"), Key("worked out", "ink", "ring")],
    )


def _sheet(X: np.ndarray) -> np.ndarray:
    """A disc under the rows, shaped (spokes, points along a spoke, 2)."""
    centre = (X.min(0) + X.max(0)) / 2
    turn = np.linspace(0, 2 * np.pi, 49)
    radius = np.linspace(0, np.hypot(*(X - centre).T).max() or 1, 11)
    return centre + np.column_stack([np.cos(turn), np.sin(turn)])[:, None] * radius[:, None]


def _plane_in_box(w: np.ndarray, b: float, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Where w·p + b = 0 crosses the edges of a box."""
    corners = np.array(list(product(*zip(low, high, strict=True))))
    score = corners @ w + b
    edges = [(one, one | bit) for one in range(8) for bit in (1, 2, 4) if score[one] * score[one | bit] < 0]
    crossings = [corners[i] + score[i] / (score[i] - score[j]) * (corners[j] - corners[i]) for i, j in edges]
    return np.reshape(crossings, (-1, 3))
