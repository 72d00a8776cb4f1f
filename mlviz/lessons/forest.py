"""The random forest lesson."""

from collections.abc import Mapping
from typing import Any

import mlviz
from mlviz.algorithms import forest as algorithm
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.lesson import Event, Example, Lesson
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Choice, Number, Numbers, Switch, Values
from mlviz.scenes.forest.frames import plotted

_DATA = DataChoice(
    (
        "moons",
        "circles",
        "spirals",
        "blobs",
        "xor",
        "curve",
        "line",
        "tennis",
        "iris",
        "penguins",
        "breast_cancer",
        "spambase",
        "auto_mpg",
    ),
    "any",
    n=300,
    noise=0.5,
)
_SETTINGS = (
    Number("trees", "Trees", "How many trees to grow.", 50, 1, 300, 1),
    Choice(
        "tried",
        "Features drawn",
        "How many of the d features a split may try. The usual number is √d for classes and d/3 for a number.",
        "usual",
        {"usual": "The usual number", "one": "One", "half": "Half", "all": "All (bagging)"},
    ),
    Choice(
        "redraw",
        "Draw them for",
        "Breiman's forest redraws at each split. Some courses draw once for the whole tree.",
        "split",
        {"split": "Each split", "tree": "Each tree"},
    ),
    Switch(
        "bootstrap", "Bootstrap samples", "Off, every tree gets every training row once.", True, more=True
    ),
    Number("test", "Test share", "The share of the rows that no tree may see.", 0.3, 0, 0.5, 0.05, more=True),
    Number(
        "depth", "Greatest depth", "0 lets each tree grow until its leaves are pure.", 0, 0, 20, 1, more=True
    ),
    Number(
        "min_leaf", "Least rows in a leaf", "Larger leaves make each tree smoother.", 1, 1, 50, 1, more=True
    ),
    Choice(
        "criterion",
        "Criterion",
        "What a split reduces. Squared error treats the target as a number, and the others as classes.",
        "auto",
        {
            "auto": "To suit the target",
            "gini": "Gini",
            "entropy": "Entropy",
            "squared_error": "Squared error",
        },
        more=True,
        of_data=True,
    ),
    Number(
        "staged",
        "Trees shown in stages",
        "These first trees take three steps each: sample, grow and vote.",
        2,
        0,
        20,
        1,
        more=True,
    ),
    Number(
        "forest_seed",
        "Forest seed",
        "The same seed gives the same test rows, samples and draws.",
        0,
        0,
        1e9,
        more=True,
    ),
    Numbers("point", "Point", "The point that is put to the vote.", (), hidden=True, of_data=True),
    Number(
        "row",
        "Row",
        "The row that is put to the vote; 0 leaves it to mlviz.",
        0,
        0,
        1e9,
        hidden=True,
        of_data=True,
    ),
)


def _plan(values: Values, data: Recipe) -> Recipe:
    d = len(data.value.features)
    run = Recipe(
        "run",
        mlviz.forest,
        data,
        trees=values.trees,
        max_features={"usual": None, "one": 1, "half": max(d // 2, 1), "all": d}[values.tried],
        redraw=values.redraw,
        bootstrap=values.bootstrap,
        criterion=None if values.criterion == "auto" else values.criterion,
        max_depth=values.depth or None,
        min_leaf=values.min_leaf,
        test=values.test,
        seed=values.forest_seed,
    )
    # Other settings may have changed the picture or the rows since the click.
    point = values.point if len(values.point) == plotted(run.value) else ()
    row = values.row if values.row - 1 in run.value.coding.rows else None
    return shown(run, staged=values.staged, **({"ask": point or row} if point or row else {}))


def _react(event: Event, _: Values) -> Mapping[str, Any]:
    if event["name"] == "row":
        return {} if event.get("id") is None else {"row": int(event["id"]) + 1, "point": ()}
    sides = "xy" if event["name"] == "point" else "x"
    return {"point": tuple(float(f"{event[side]:.8g}") for side in sides), "row": 0}


LESSON = Lesson(
    path="random-forest",
    title="Random forest",
    group="Trees",
    order=32,
    blurb="Many overfitted trees, each wrong in its own way, vote their way to a smooth boundary.",
    settings=_SETTINGS,
    data=lambda _: _DATA,
    plan=_plan,
    react=_react,
    examples=(
        Example("moons", "Noisy moons"),
        Example(
            "bootstrap",
            "A bootstrap sample by hand",
            {"data": "tennis", "test": 0.0, "trees": 20, "staged": 5},
            step=1,
            prompt="Each tree makes 14 draws from 14 rows. Why are there always as many repeats as rows out of bag?",
        ),
        Example("spirals", "Three spirals", {"data": "spirals", "classes": 3, "n": 450, "noise": 0.4}),
        Example(
            "iris",
            "Iris by its petals",
            {"data": "iris", "features": ("petal length (cm)", "petal width (cm)")},
        ),
        Example("each-split", "Features drawn at each split", {"data": "breast_cancer", "trees": 40}, step=2),
        Example(
            "each-tree",
            "Features drawn once a tree",
            {"data": "breast_cancer", "trees": 40, "redraw": "tree"},
            step=2,
        ),
        Example(
            "xor",
            "XOR: once a tree is not enough",
            {"data": "xor", "noise": 0.3, "redraw": "tree"},
            step=-1,
            prompt="Each tree draws one of the two features and keeps it. Can their vote learn XOR? Now draw at each split.",
        ),
        Example(
            "no-randomness",
            "No randomness, no forest",
            {"bootstrap": False, "tried": "all", "trees": 20},
            prompt="Every tree gets the same rows and features. Will twenty of them do better than one?",
        ),
        Example("regression", "Averaging for a number", {"data": "curve", "n": 120, "noise": 0.35}),
        Example("auto-mpg", "Fuel use of cars", {"data": "auto_mpg", "trees": 40}),
    ),
    idea="A deep tree fits its training rows and their noise, and a slightly different sample gives a very different "
    "tree. A **random forest** turns that into a strength. Each tree grows on its own **bootstrap sample**, and each "
    "split may try only a few features drawn at random, so the trees make different mistakes. Their **vote**, or their "
    "mean, cancels many of those. The rows that a tree never drew are **out of bag**, and test it at no cost.",
    strengths=(
        "Accurate on most tables with little tuning, and needs no scaling.",
        "More trees steady the vote; they do not make it overfit more.",
        "Out-of-bag error estimates test error with no rows held out.",
    ),
    weaknesses=(
        "A hundred trees cannot be read as one can.",
        "Slower and larger than a single tree.",
        "Cannot predict a number outside the range that it has seen.",
    ),
    source=(algorithm,),
)
