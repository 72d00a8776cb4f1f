"""The perceptron lesson."""

import mlviz
from mlviz.algorithms import perceptron as algorithm
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.lesson import Example, Lesson
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Choice, Number, Numbers, Switch, Values

_DATA = DataChoice(
    (
        "blobs",
        "and",
        "or",
        "xor",
        "circles",
        "moons",
        "iris",
        "penguins",
        "breast_cancer",
        "spambase",
        "and_gate",
        "one_point",
        "lihang",
    ),
    "sides",
    features=2,
    n=30,
)
_SETTINGS = (
    Choice(
        "by",
        "Step by",
        "How much one step of the player covers.",
        "example",
        {"example": "Example", "mistake": "Mistake", "epoch": "Epoch"},
    ),
    Number("rate", "Learning rate η", "How much of x a mistake adds to w.", 1.0, 1e-9, 1e9),
    Numbers(
        "w", "Starting w", "A number for each input, such as 2, 5. Empty means all zeros.", (), of_data=True
    ),
    Number("b", "Starting b", "The bias before the first step.", 0.0, -1e9, 1e9, more=True, of_data=True),
    Choice(
        "at_zero",
        "At a score of 0",
        "Books differ on this: match yours.",
        "positive",
        {"positive": "Predict +1", "negative": "Predict −1", "mistake": "Always a mistake"},
        more=True,
    ),
    Switch("shuffle", "Shuffle each epoch", "Off, the rows come in the table's order.", False, more=True),
    Number("epochs", "Most epochs", "The cap on passes over the rows.", 50, 1, 10_000, more=True),
    Switch(
        "standardise",
        "Standardise",
        "Rescale each feature to mean 0 and standard deviation 1.",
        False,
        more=True,
    ),
)


def _plan(values: Values, data: Recipe) -> Recipe:
    run = Recipe(
        "run",
        mlviz.perceptron,
        data,
        rate=values.rate,
        w=values.w or None,
        b=values.b,
        at_zero=values.at_zero,
        epochs=values.epochs,
        shuffle=values.shuffle,
        standardise=values.standardise,
    )
    return shown(run, by=values.by)


LESSON = Lesson(
    path="perceptron",
    title="Perceptron",
    group="Linear models",
    order=20,
    blurb="A line that turns each time it makes a mistake, until it separates two classes.",
    settings=_SETTINGS,
    data=lambda _: _DATA,
    plan=_plan,
    examples=(
        Example(
            "blobs",
            "Two clouds of points",
            {"w": (-2.0, 2.0), "b": 1.0, "rate": 0.5, "noise": 0.25, "seed": 5},
        ),
        Example(
            "one-update",
            "One update by hand",
            {"data": "one_point", "w": (2.0, 5.0), "b": 1.0},
            step=1,
            prompt="x = (1, 0.5) is labelled −1, with w = (2, 5) and b = 1. Is one update enough?",
        ),
        Example(
            "and-gate",
            "The AND gate",
            {"data": "and_gate"},
            prompt="Learn AND from a zero start. Then change the rule at zero and count the updates again.",
        ),
        Example("lihang", "Li Hang's example 2.1", {"data": "lihang", "at_zero": "mistake", "by": "mistake"}),
        Example(
            "iris",
            "Iris: setosa or not",
            {"data": "iris", "standardise": True, "shuffle": True, "by": "mistake"},
        ),
        Example(
            "xor",
            "XOR: no line will do",
            {"data": "xor", "by": "mistake", "epochs": 10},
            prompt="No line separates XOR. Watch the mistakes in each epoch: do they ever fall?",
        ),
    ),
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
