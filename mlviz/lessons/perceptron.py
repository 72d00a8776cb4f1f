"""The perceptron lesson."""

import json
import math
from collections.abc import Callable
from typing import Any

import mlviz
from mlviz.algorithms import perceptron as algorithm
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.lesson import Event, Example, Lesson
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Choice, Number, Numbers, Switch, Values
from mlviz.runs.perceptron.margin import SEPARATOR

_GENERATED = ("blobs", "and", "or", "xor", "circles", "moons")
_REAL = ("iris", "penguins", "breast_cancer", "spambase")
_SMALL = ("films", "and_gate", "one_point", "lihang", "two_points", "close_pair")
_DATA = DataChoice((*_GENERATED, *_REAL, *_SMALL), "sides", features=2, n=30)
_MANY = DataChoice(("iris", "penguins", "blobs"), "classes", features=2, n=45)
_MODES = {
    "learn": "Learning",
    "neuron": "Inputs, weights and sum",
    "table": "The exam table",
    "rates": "Two learning rates",
    "averaged": "Averaged perceptron",
    "online": "Online learning",
    "early": "Early stopping",
    "lift": "New features",
    "classes": "Many classes",
    "bound": "The mistake bound",
}


def _in(*modes: str) -> Callable[[Values], bool]:
    return lambda values: values.mode in modes


def _unless(*modes: str) -> Callable[[Values], bool]:
    return lambda values: values.mode not in modes


_STARTED = _in("learn", "neuron", "table", "rates")
_SETTINGS = (
    Choice("mode", "Show", "The plain perceptron, other views of it, or a variant.", "learn", _MODES),
    Choice(
        "strategy",
        "Classes are trained",
        "One perceptron for each class against the rest, or one weight vector a class with the highest score winning.",
        "one-vs-rest",
        {"one-vs-rest": "One-vs-rest", "joint": "Together"},
        when=_in("classes"),
    ),
    Choice(
        "lift",
        "New features",
        "Distance and angle from a centre, or the two inputs and their product.",
        "polar",
        {"polar": "Polar", "product": "Product"},
        when=_in("lift"),
    ),
    Numbers(
        "centre",
        "Centre",
        "The point from which distance and angle are measured. You can drag it too.",
        (0.0, 0.0),
        when=lambda values: values.mode == "lift" and values.lift == "polar",
        of_data=True,
        more=True,
    ),
    Number(
        "margin",
        "Margin γ",
        "The gap between the known line and the nearest points.",
        0.15,
        0.05,
        1.5,
        0.05,
        when=_in("bound"),
    ),
    Number("points", "Points", "More points do not raise the bound.", 60, 2, 2000, 1, when=_in("bound")),
    Number(
        "repeat",
        "Rows to repeat",
        "The rival goes round and round this many of the first rows.",
        8,
        1,
        100_000,
        when=_in("online"),
    ),
    Number(
        "patience",
        "Patience",
        "Stop after this many epochs with no new best.",
        8,
        1,
        50,
        1,
        when=_in("early"),
    ),
    Choice(
        "by",
        "Step by",
        "How much one step of the player covers. The exam table has no steps by epoch, and shows mistakes instead.",
        "example",
        {"example": "Example", "mistake": "Mistake", "epoch": "Epoch"},
        when=_unless("online", "early"),
    ),
    Number("rate", "Learning rate η", "How much of x a mistake adds to w.", 1.0, 1e-9, 1e9, when=_STARTED),
    Number(
        "other_rate",
        "The other rate",
        "The learning rate to compare with.",
        10.0,
        1e-9,
        1e9,
        when=_in("rates"),
    ),
    Numbers(
        "ask",
        "Ask about a new row",
        "A number for each input, such as 1, 0, 0, 1. The last step scores it.",
        (),
        when=_in("neuron"),
        of_data=True,
    ),
    Numbers(
        "w",
        "Starting w",
        "A number for each input, such as 2, 5. Empty means all zeros.",
        (),
        when=_STARTED,
        of_data=True,
    ),
    Number(
        "b",
        "Starting b",
        "The bias before the first step.",
        0.0,
        -1e9,
        1e9,
        when=_STARTED,
        more=True,
        of_data=True,
    ),
    Choice(
        "at_zero",
        "At a score of 0",
        "Books differ on this: match yours.",
        "positive",
        {"positive": "Predict +1", "negative": "Predict −1", "mistake": "Always a mistake"},
        when=lambda values: values.mode != "classes" or values.strategy != "joint",
        more=True,
    ),
    Number(
        "held_out",
        "Share held out",
        "These rows are never trained on, and judge the weights.",
        0.3,
        0.05,
        0.9,
        0.05,
        when=_in("averaged", "online", "early"),
        more=True,
    ),
    Switch("shuffle", "Shuffle each epoch", "Off, the rows come in the table's order.", False, more=True),
    Number(
        "draw",
        "Random draw",
        "The seed for shuffling, holding out and the points with a known margin.",
        0,
        0,
        1e9,
        when=lambda values: values.shuffle or values.mode in ("averaged", "online", "early", "bound"),
        more=True,
    ),
    Number(
        "epochs",
        "Most epochs",
        "The cap on passes over the rows.",
        50,
        1,
        10_000,
        when=_unless("online"),
        more=True,
    ),
    Switch(
        "standardise",
        "Standardise",
        "Rescale each feature to mean 0 and standard deviation 1.",
        False,
        when=_unless("bound"),
        more=True,
    ),
)


def _plan(values: Values, data: Recipe) -> Recipe:
    mode = values.mode
    # A setting that does not apply is not in the link, so it must not reach the run.
    active = {setting.key for setting in _SETTINGS if setting.when is None or setting.when(values)}
    passed = (
        "strategy",
        "lift",
        "centre",
        "repeat",
        "patience",
        "rate",
        "b",
        "at_zero",
        "held_out",
        "shuffle",
        "epochs",
        "standardise",
    )
    options = {key: values[key] for key in passed if key in active}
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


_CLOUDS = {"n": 16, "noise": 0.3, "seed": 48}
_CIRCLES = {"data": "circles", "n": 60, "noise": 0.15, "by": "mistake"}
_THREE = {"mode": "classes", "data": "blobs", "classes": 3, "noise": 0.25, "seed": 31, "by": "mistake"}
_IRIS = {"data": "iris", "standardise": True, "shuffle": True, "by": "mistake"}
_EXAMPLES = (
    Example("blobs", "Two clouds of points", _CLOUDS | {"w": (-2.0, 2.0), "b": 1.0, "rate": 0.3}),
    Example(
        "one-update",
        "One update by hand",
        {"data": "one_point", "w": (2.0, 5.0), "b": 1.0},
        step=1,
        prompt="x = (1, 0.5) is labelled −1, with w = (2, 5) and b = 1. Is one update enough?",
    ),
    Example(
        "bias",
        "Drag w and b by hand",
        _CLOUDS | {"w": (1.0, 1.5), "b": 1.5, "rate": 0.3, "by": "mistake"},
        prompt="Drag b: the line slides and never turns. Drag w: it turns. Get close by hand, then press Play.",
    ),
    Example(
        "films",
        "Will this viewer like this film?",
        {"mode": "neuron", "data": "films", "features": (), "by": "mistake", "ask": (1.0, 1.0, 1.0, 1.0)},
    ),
    Example("and-gate", "The AND gate", {"data": "and_gate"}),
    Example(
        "exam-table",
        "AND as an exam table, η = 0.1",
        {"mode": "table", "data": "and_gate", "rate": 0.1},
        step=24,
    ),
    Example("lihang", "Li Hang's example 2.1", {"data": "lihang", "at_zero": "mistake", "by": "mistake"}),
    Example("vertical", "No boundary, then a vertical one", {"data": "two_points", "at_zero": "mistake"}),
    Example(
        "rate",
        "Is a higher rate faster?",
        _CLOUDS | {"mode": "rates", "rate": 0.1, "seed": 29, "by": "mistake"},
    ),
    Example(
        "rate-and-start",
        "The rate, from a non-zero start",
        _CLOUDS
        | {"mode": "rates", "w": (-2.0, 2.0), "b": 1.0, "rate": 0.1, "other_rate": 1.0, "by": "mistake"},
    ),
    Example("slow", "Separable, but slow", {"data": "close_pair", "by": "epoch", "epochs": 150}),
    Example("bound", "The mistake bound (R/γ)²", {"mode": "bound", "by": "mistake"}),
    Example("iris", "Iris: setosa or not", _IRIS),
    Example(
        "plane",
        "Three features: a plane",
        _IRIS
        | {
            "data": "penguins",
            "positive": "Adelie",
            "features": ("bill length (mm)", "bill depth (mm)", "body mass (g)"),
            "epochs": 10,
        },
    ),
    Example(
        "weights",
        "Thirty features: weight bars",
        _IRIS | {"data": "breast_cancer", "features": (), "epochs": 10},
    ),
    Example(
        "xor",
        "XOR: no line will do",
        {"data": "xor", "by": "mistake", "epochs": 10},
        prompt="No line separates XOR. Watch the mistakes in each epoch: do they ever fall to 0?",
    ),
    Example(
        "xor-product",
        "XOR with a product feature",
        {
            "mode": "lift",
            "lift": "product",
            "data": "xor",
            "n": 60,
            "noise": 0.35,
            "seed": 3,
            "by": "mistake",
        },
    ),
    Example("circles", "Circles: no line will do", _CIRCLES | {"epochs": 8}),
    Example("polar", "Circles in polar coordinates", _CIRCLES | {"mode": "lift"}),
    Example(
        "off-centre",
        "Polar, about the wrong centre",
        _CIRCLES | {"mode": "lift", "centre": (1.8, 0.0), "epochs": 3},
    ),
    Example(
        "averaged",
        "Averaged against plain",
        {"mode": "averaged", "n": 200, "noise": 0.55, "seed": 4, "by": "mistake", "epochs": 5},
    ),
    Example(
        "online", "A stream against repeated passes", {"mode": "online", "n": 300, "noise": 0.4, "seed": 27}
    ),
    Example(
        "early-stopping",
        "Early stopping",
        {"mode": "early", "n": 160, "noise": 0.5, "seed": 2, "shuffle": True},
    ),
    Example("one-vs-rest", "Three classes: one-vs-rest", _THREE),
    Example("many-classes", "Three classes: highest score wins", _THREE | {"strategy": "joint"}),
)

LESSON = Lesson(
    path="perceptron",
    title="Perceptron",
    group="Linear models",
    order=20,
    blurb="A line that turns each time it makes a mistake, until it separates two classes.",
    settings=_SETTINGS,
    data=lambda values: {"classes": _MANY, "bound": None}.get(values.mode, _DATA),
    plan=_plan,
    react=_react,
    own_table={"mode": "learn"},
    examples=_EXAMPLES,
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
