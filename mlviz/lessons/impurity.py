"""The impurity lesson."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest
from typing import Any

import mlviz
from mlviz.algorithms import bag, impurity
from mlviz.datasets import Dataset
from mlviz.errors import InputError
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.lesson import Event, Example, Lesson
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Choice, FromData, Number, Numbers, Setting, Switch, Values
from mlviz.runs.impurity import COLOURS


class _WholeTable(DataChoice):
    """Another setting chooses the column here, so the list of features gets no control."""

    @cached_property
    def settings(self) -> list[Setting]:
        usual = super().settings
        return [replace(setting, hidden=True) if setting.key == "features" else setting for setting in usual]


_DATA = _WholeTable(("tennis", "restaurant", "iris", "penguins", "breast_cancer", "spambase"), "classes")


def _splits_table(values: Values) -> bool:
    return values.mode == "table" and values.split


def _columns(data: Dataset) -> list[str]:
    """The features first, then any column that they leave out, such as an ID."""
    return [name for name in dict.fromkeys([*data.features, *data.frame.columns]) if name != data.target]


_SETTINGS = (
    Choice(
        "mode",
        "Show",
        "Measure one bag, watch many, or split one.",
        "bag",
        {
            "bag": "One bag",
            "mixtures": "From peaked to flat",
            "split": "Split the bag",
            "table": "A table as the bag",
        },
    ),
    Numbers(
        "balls",
        "Balls in the bag",
        f"How many of each colour, in the order {', '.join(COLOURS)}.",
        (2.0, 4.0, 6.0),
        when=lambda values: values.mode in ("bag", "split"),
    ),
    Numbers(
        "left",
        "Of these, sent left",
        "How many of each colour go left, up to what the bag holds. The others go right.",
        (2.0, 3.0, 1.0),
        when=lambda values: values.mode == "split",
    ),
    Numbers(
        "middle",
        "Sent to a middle branch",
        "Leave this empty for a split in two.",
        (),
        when=lambda values: values.mode == "split",
        more=True,
    ),
    Number(
        "colours",
        "Colours k",
        "How many classes there are.",
        2,
        2,
        len(COLOURS),
        1,
        when=lambda values: values.mode == "mixtures",
    ),
    FromData(
        "feature",
        "Split by",
        "The column that sorts the rows into branches.",
        "",
        _columns,
        when=_splits_table,
        of_data=True,
    ),
    Choice(
        "criterion",
        "Measure",
        "The impurity that the split is worked in. The last step compares all three.",
        "entropy",
        {"entropy": "Entropy", "gini": "Gini", "error": "Error"},
        when=lambda values: values.mode == "split" or _splits_table(values),
    ),
    Numbers(
        "threshold",
        "Threshold",
        "Where to cut a column of numbers. Empty means the cut with the highest gain.",
        (),
        when=_splits_table,
        more=True,
        of_data=True,
    ),
    Switch(
        "split",
        "Split the rows",
        "Off, the target column is measured as one bag.",
        True,
        when=lambda values: values.mode == "table",
        more=True,
    ),
)


def _whole(counts: Sequence[float]) -> list[Any]:
    """Whole numbers print without a point; any other is left for mlviz.bag to refuse."""
    return [int(count) if count == int(count) else count for count in counts]


def _branches(values: Values) -> list[list[Any]]:
    """Left, perhaps middle, and right. Each takes what it asks for while the bag lasts."""
    remaining, branches = _whole(values.balls), []
    for asked in (values.left, *([values.middle] if values.middle else [])):
        pairs = zip_longest(remaining, _whole(asked)[: len(remaining)], fillvalue=0)
        branches.append([min(pair) for pair in pairs])
        remaining = [had - taken for had, taken in zip(remaining, branches[-1], strict=True)]
    return [*branches, remaining]


def _plan(values: Values, data: Any) -> Recipe:
    if values.mode == "mixtures":
        return shown(Recipe("run", mlviz.mixtures, values.colours))
    if values.mode == "split":
        return shown(Recipe("run", mlviz.split_bag, _branches(values), criterion=values.criterion))
    if not (_splits_table(values) and values.feature):
        return shown(Recipe("run", mlviz.bag, data or _whole(values.balls)))
    if len(values.threshold) > 1:
        raise InputError("The threshold is one number, such as 2.5.")
    data.value.require([values.feature])
    threshold = values.threshold[0] if values.threshold and data.value.is_numeric(values.feature) else None
    return shown(
        Recipe(
            "run", mlviz.split_table, data, values.feature, threshold=threshold, criterion=values.criterion
        )
    )


def _react(event: Event, values: Values) -> Mapping[str, Any]:
    """A mark's id is "colour change" on the bag's buttons, and "branch colour" on a ball of a split."""
    if not event.get("id"):
        return {}
    first, second = event["id"].split()
    if event["name"] == "fill":
        place = COLOURS.index(first)
        balls = [*values.balls, *[0.0] * (place + 1 - len(values.balls))]
        balls[place] = max(balls[place] + int(second), 0.0)
        while len(balls) > 2 and not balls[-1]:
            balls.pop()
        return {"balls": tuple(balls)} if any(balls) else {}
    branches, source, place = _branches(values), int(first), COLOURS.index(second)
    if not branches[source][place]:  # a second click, made before the first was drawn
        return {}
    branches[source][place] -= 1
    branches[(source + 1) % len(branches)][place] += 1
    return {
        key: tuple(map(float, branch)) for key, branch in zip(("left", "middle"), branches[:-1], strict=False)
    }


def _split(balls: tuple[float, ...], left: tuple[float, ...], **more: Any) -> dict[str, Any]:
    return {"mode": "split", "balls": balls, "left": left, **more}


LESSON = Lesson(
    path="impurity",
    title="Impurity",
    group="Trees",
    order=30,
    blurb="How mixed a bag of balls is, and how much a split unmixes it: entropy, Gini and information gain.",
    settings=_SETTINGS,
    data=lambda values: _DATA if values.mode == "table" else None,
    plan=_plan,
    react=_react,
    own_table={"mode": "table"},
    examples=(
        Example("bag", "2 red, 4 blue, 6 yellow"),
        Example("peaked", "A peaked bag", {"balls": (13.0, 1.0, 1.0, 1.0)}, step=-1),
        Example("flat", "A flat bag", {"balls": (4.0, 4.0, 4.0, 4.0)}, step=-1),
        Example("curves", "The three curves", {"mode": "mixtures"}),
        Example(
            "peak",
            "The peak with k classes",
            {"mode": "mixtures", "colours": 4},
            prompt="Entropy is often said to peak at 1, and Gini at 0.5. How high do they go with four colours?",
        ),
        Example("split", "Split the bag", {"mode": "split"}),
        Example("perfect", "A perfect split", _split((6.0, 6.0), (6.0, 0.0))),
        Example(
            "independent",
            "A split that tells you nothing",
            _split((6.0, 12.0), (2.0, 4.0)),
            prompt="Both branches are smaller than the bag. Is either purer? Then click a ball to move it across.",
        ),
        Example(
            "error-is-blind",
            "Error sees no progress",
            _split((12.0, 4.0), (6.0, 4.0), criterion="error"),
            prompt="One branch comes out pure. Why does error gain nothing, when entropy and Gini do? Look at the Curve tab.",
        ),
        Example("tennis", "PlayTennis by Outlook", {"mode": "table", "data": "tennis", "feature": "Outlook"}),
        Example(
            "iris", "Iris by petal length", {"mode": "table", "data": "iris", "feature": "petal length (cm)"}
        ),
    ),
    idea="**Impurity** says how hard it is to guess the class of one row drawn at random. **Entropy** is the average "
    "surprise of a draw, **Gini** the chance that two draws differ, and **misclassification error** the chance that "
    "the best guess is wrong. A split is good if its branches are purer than the whole: its **gain** is the impurity "
    "before, less the weighted average after. A decision tree is this one calculation, repeated.",
    strengths=(
        "Needs only counts, so it serves categories and numbers alike.",
        "Entropy and Gini reward any split that changes the mix, and seldom disagree.",
    ),
    weaknesses=(
        "Gain favours a column with many values, such as an ID.",
        "It judges one split at a time, so it misses features that matter only together.",
        "Error sees no gain until a branch's majority changes.",
    ),
    source=(impurity, bag),
)
