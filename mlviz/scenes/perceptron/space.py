"""The picture for three inputs: points in space, and a plane that turns."""

from html import escape
from typing import Any

import numpy as np

from mlviz.player import Key, Plotly, Table
from mlviz.scenes import charts
from mlviz.scenes.perceptron.plane import MARKS, Picture, side_tones
from mlviz.scenes.perceptron.steps import Steps


def _corners(weights: np.ndarray, middle: np.ndarray, half: np.ndarray) -> np.ndarray:
    """For each set of weights, a square of its plane that overfills the box; a point if w = 0."""
    normal, offset = weights[:, :-1] * half, weights[:, :-1] @ middle + weights[:, -1]
    length = np.hypot.reduce(normal, axis=1)[:, None]
    some = length > 0
    normal = normal / np.where(some, length, 1)
    distance = np.clip(offset[:, None], -3 * length, 3 * length) / np.where(some, length, 1)
    across = np.cross(normal, [0.31, 0.57, 0.76])  # any fixed direction, so that corners move smoothly
    across /= np.where(some, np.linalg.norm(across, axis=1, keepdims=True), 1)
    along = np.cross(normal, across)
    square = np.stack([across, along, -across, -along], axis=1) * 2.6
    return middle + half * (square - (distance * normal)[:, None])


def _xyz(points: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip("xyz", np.moveaxis(points, -1, 0), strict=True))


def _markers(colour: str, symbol: str, size: float) -> dict[str, Any]:
    marker = {"color": f"@{colour}", "symbol": symbol, "size": size}
    return {"type": "scatter3d", "mode": "markers", "marker": marker, "hoverinfo": "skip"}


def space(steps: Steps, drawn: np.ndarray) -> Picture:
    run, rows = steps.run, steps.run.training.take(drawn)
    axes = [
        charts.axis_over(column, name)
        for column, name in zip(run.training.X.T, run.space.titles, strict=True)
    ]
    low, high = np.array([(axis.low, axis.high) for axis in axes], dtype=float).T
    size, tones = 6 if len(rows) < 80 else 3.5, side_tones(run)
    tested = np.where(steps.tested[:, None], run.training.X[steps.visits.row], np.nan)
    scene = {
        f"{side}axis": {
            "title": {"text": escape(str(axis.title)).replace("%{", "%&#123;")},
            "range": [axis.low, axis.high],
            "nticks": 4,
            "gridcolor": "@grid",
            "zerolinecolor": "@faint",
            "showspikes": False,
        }
        for side, axis in zip("xyz", axes, strict=True)
    }
    # Looking nearly along the last plane shows the gap between the classes.
    turn = np.arctan2(*(run.w * (high - low))[1::-1]) + 1.2
    eye = {"x": 2.45 * np.cos(turn), "y": 2.45 * np.sin(turn), "z": 0.45}
    camera = {"eye": eye, "center": {"x": 0, "y": 0, "z": -0.15}}
    sheet = {"type": "mesh3d", "i": [0, 0], "j": [1, 2], "k": [2, 3], "color": "@model", "opacity": 0.25}
    figure = {
        "data": [
            _markers(tones[0], "circle", size),
            _markers(tones[1], "diamond" if tones[1] == "rest" else "square", size * 0.8),
            _markers("ink", "circle-open", 15),
            sheet | {"hoverinfo": "skip", "lighting": {"ambient": 1, "diffuse": 0}},
        ],
        "layout": {"scene": scene | {"aspectmode": "cube", "camera": camera}},
    }
    tables = {
        0: Table(_xyz(rows.X[rows.y > 0])),
        1: Table(_xyz(rows.X[rows.y < 0])),
        2: Table(_xyz(tested[:, None])),
        3: Table(
            _xyz(_corners(steps.states, (low + high) / 2, (high - low) / 2)), at="state", smooth=tuple("xyz")
        ),
    }
    keys = [*charts.class_keys(run.sides.names, run.sides.places), MARKS[0]] * (not run.space.lift)
    title = "New features: a plane" if run.space.lift else ""
    return Picture(
        Plotly(figure, tables, title=title, legend=[*keys, Key("score = 0 (drag to turn)", "model", "area")]),
        {},
    )
