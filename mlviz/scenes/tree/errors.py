"""Training and validation error against the size of the tree, as it grows and as it is pruned."""

from typing import Any

import numpy as np

from mlviz.player import Axis, Key, Table, View
from mlviz.scenes import charts
from mlviz.scenes.charts import source


def error_of(results: np.ndarray) -> np.ndarray:
    """The share wrong of each confusion matrix; mean squared errors stay as they are."""
    if results.ndim == 1:
        return results
    rows = results.sum((1, 2))
    return (rows - np.trace(results, axis1=1, axis2=2)) / rows


@charts.spec
def _spec() -> list[Any]:
    layers = []
    for table, colour in (("training", "model"), ("held", "bad")):
        layers += [
            charts.path(source(table, "datum.at <= datum.turn"), colour, 1.5, opacity=0.2),
            charts.path(source(table, "datum.at <= min($step, datum.turn)"), colour),
            charts.path(
                source(table, "datum.at >= datum.turn && datum.at <= $step"), colour, strokeDash=[5, 4]
            ),
            charts.dots(source(table, "datum.at == $step"), colour, 120),
        ]
    return layers


def errors_view(leaves: np.ndarray, errors: dict[str, np.ndarray], *, classes: bool) -> View:
    turn, scale = int(leaves.argmax()), 100 if classes else 1
    tables = {
        name: Table({"x": leaves, "y": error * scale, "at": np.arange(len(leaves)), "turn": turn})
        for name, error in errors.items()
    }
    keys = [Key("training", "model", "line"), Key("validation", "bad", "line")][: len(errors)]
    highest = max(float(error.max()) for error in errors.values()) * scale or 1.0
    return View(
        _spec(),
        {"held": Table({"x": [], "y": []})} | tables,
        Axis(0.5, int(leaves.max()) * 1.03 + 0.5, "leaves", whole=True),
        Axis(-0.04 * highest, 1.08 * highest, "% wrong" if classes else "MSE", room=50),
        legend=keys + [Key("pruning", "muted", "dashed")] * bool(leaves[-1] < leaves[turn]),
    )
