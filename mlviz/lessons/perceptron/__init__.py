"""The perceptron lesson."""

import json
import math
from typing import Any

import mlviz
from mlviz.algorithms import perceptron as algorithm
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.lesson import Event, Lesson
from mlviz.lessons.perceptron.examples import EXAMPLES
from mlviz.lessons.perceptron.settings import SETTINGS
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Values
from mlviz.runs.perceptron.margin import SEPARATOR

_GENERATED = ("blobs", "and", "or", "xor", "circles", "moons")
_REAL = ("iris", "penguins", "breast_cancer", "spambase")
_SMALL = ("films", "and_gate", "one_point", "lihang", "two_points", "close_pair")
_DATA = DataChoice((*_GENERATED, *_REAL, *_SMALL), "sides", features=2, n=30)
_MANY = DataChoice(("iris", "penguins", "blobs"), "classes", features=2, n=45)
# The settings that the public functions take under the same names.
_RULE = ("rate", "b", "at_zero", "held_out", "shuffle", "epochs", "standardise")
_OPTIONS = ("strategy", "lift", "centre", "repeat", "patience", *_RULE)


def _plan(values: Values, data: Recipe) -> Recipe:
    mode = values.mode
    # A setting that does not apply is not in the link, so it must not reach the run.
    active = {setting.key for setting in SETTINGS if setting.when is None or setting.when(values)}
    options = {key: values[key] for key in _OPTIONS if key in active}
    options |= {"seed": values.draw if "draw" in active else 0}
    if "w" in active:
        options["w"] = values.w or None
    if mode == "online":
        return shown(Recipe("run", mlviz.online_perceptron, data, **options))
    if mode == "classes":
        return shown(Recipe("run", mlviz.multiclass_perceptron, data, **options), by=values.by)
    view: dict[str, Any] = {"by": "epoch" if mode == "early" else values.by}
    if mode == "bound":
        data = Recipe("data", mlviz.separable_points, n=values.points, margin=values.margin, seed=values.draw)
        view["separator"] = SEPARATOR
    elif mode == "rates":
        view["against"] = Recipe("other", mlviz.perceptron, data, **(options | {"rate": values.other_rate}))
    elif mode in ("neuron", "table"):
        view |= {"view": mode} | ({"ask": values.ask} if "ask" in active and values.ask else {})
    return shown(Recipe("run", mlviz.perceptron, data, average=mode == "averaged", **options), **view)


def _tidy(*numbers: float) -> tuple[float, ...]:
    """No more digits than a drag can mean."""
    digits = 2 - math.ceil(math.log10(max(map(abs, numbers)) or 1))
    return tuple(round(number, digits) + 0.0 for number in numbers)


def _react(event: Event, _: Values) -> dict[str, Any]:
    x, y = event["x"], event["y"]
    if event["name"] == "pole":
        return {"centre": _tidy(x, y)}
    handle = json.loads(event["id"])
    if "w" in handle:  # the boundary was slid to pass through this point
        return {"b": min(max(_tidy(-handle["w"][0] * x - handle["w"][1] * y)[0], -1e9), 1e9)}
    (tail_x, tail_y), stretch = handle["tail"], handle["stretch"]
    return {"w": _tidy((x - tail_x) / stretch, (y - tail_y) / stretch)}


LESSON = Lesson(
    path="perceptron",
    title="Perceptron",
    group="Linear models",
    order=20,
    blurb="A line that turns each time it makes a mistake, until it separates two classes.",
    settings=SETTINGS,
    data=lambda values: {"classes": _MANY, "bound": None}.get(values.mode, _DATA),
    plan=_plan,
    react=_react,
    own_table={"mode": "learn"},
    examples=EXAMPLES,
    idea="A perceptron scores a row as **w·x + b** and predicts +1 on one side of the line where that score is 0, "
    "and −1 on the other. It learns only from its mistakes: each one adds a little of the row to w, or takes a "
    "little away. If some line separates the classes, it is certain to find one.",
    strengths=(
        "Simple and fast, and learns from one row at a time.",
        "Its weights can be read as evidence for each class.",
    ),
    weaknesses=(
        "Draws only straight boundaries.",
        "Never settles if the classes overlap.",
        "Stops at any separating line, not the best one.",
    ),
    source=(algorithm,),
)
