"""The decision tree lesson."""

import csv
import json
from collections.abc import Mapping
from typing import Any

import mlviz
from mlviz.algorithms import impurity
from mlviz.algorithms.tree import growing, pruning
from mlviz.datasets import Dataset
from mlviz.errors import InputError
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.lesson import Event, Example, Lesson
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Choice, Number, Values, Words, read_number

NO_LIMIT = 30  # the depth slider's last stop
_DATA = DataChoice(
    (
        *("tennis", "restaurant", "weather", "lenses", "loans", "decoy", "xor_gate", "guess", "halves"),
        *("iris", "penguins", "breast_cancer", "spambase", "auto_mpg"),
        *("moons", "blobs", "and", "xor", "circles", "spirals", "curve"),
    ),
    "any",
    n=120,
)


def _held_out(values: Values) -> bool:
    return (
        bool(values.validation)
        or values.prune == "reduced_error"
        or (values.prune == "cost_complexity" and not values.alpha)
    )


_SETTINGS = (
    Choice(
        "mode",
        "Show",
        "Watch the tree grow, pick its splits yourself, send an example down it, or change the data under it.",
        "grow",
        {
            "grow": "Grow the tree",
            "choose": "You choose the split",
            "ask": "Ask the tree",
            "compare": "What if…",
        },
    ),
    Words(
        "ask",
        "Example to ask about",
        "A value for each feature, in order, with commas between; ? is a gap. Empty takes the first row.",
        "",
        longest=20_000,
        when=lambda values: values.mode == "ask",
        of_data=True,
    ),
    Words(
        "splits",
        "Your splits",
        "Set by the Use buttons.",
        "",
        longest=5_000,
        when=lambda values: values.mode == "choose",
        hidden=True,
        of_data=True,
    ),
    Choice(
        "change",
        "What if we",
        "The change between the left tree and the right.",
        "resample",
        {
            "resample": "Resample the rows",
            "add": "Add rows",
            "rescale": "Rescale a feature",
            "outlier": "Make an outlier",
            "rotate": "Rotate the data",
            "criterion": "Swap Gini and entropy",
        },
        when=lambda values: values.mode == "compare",
    ),
    Number(
        "degrees",
        "Angle",
        "How far to rotate, in degrees.",
        45,
        0,
        90,
        5,
        when=lambda values: values.mode == "compare" and values.change == "rotate",
    ),
    Choice(
        "algorithm",
        "Algorithm",
        "ID3 gives each category a branch. C4.5 adds gain ratio, guards and pruning. CART always splits in two.",
        "id3",
        {"id3": "ID3", "c45": "C4.5", "cart": "CART"},
    ),
    Choice(
        "criterion",
        "Criterion",
        "How splits are scored. Squared error treats the target as a number; the others treat it as classes.",
        "own",
        {
            "own": "The algorithm's own",
            "entropy": "Information gain",
            "gain_ratio": "Gain ratio",
            "gini": "Gini",
            "error": "Misclassification error",
            "squared_error": "Squared error",
        },
    ),
    Number(
        "depth",
        "Greatest depth",
        f"The most questions on any path. {NO_LIMIT} means no limit.",
        NO_LIMIT,
        1,
        NO_LIMIT,
        1,
    ),
    Number(
        "leaf",
        "Least rows in a leaf",
        "At least two branches of a split must get this many. C4.5 always asks for 2.",
        1,
        1,
        50,
        1,
        more=True,
    ),
    Number(
        "gain", "Least gain", "A node whose best split gains less stays a leaf.", 0.0, 0, 1e100, more=True
    ),
    Choice(
        "prune",
        "Pruning",
        "Cut the grown tree back. Only C4.5 does so of itself. Without validation rows, 30% are held out if needed.",
        "own",
        {
            "own": "The algorithm's own",
            "none": "None",
            "error_based": "Error-based (C4.5)",
            "reduced_error": "Reduced-error",
            "cost_complexity": "Cost-complexity",
        },
        more=True,
    ),
    Number(
        "alpha",
        "Price of a leaf α",
        "A leaf must save this much impurity. At 0, the validation rows pick the size.",
        0.0,
        0,
        1e100,
        when=lambda values: values.prune == "cost_complexity",
        more=True,
    ),
    Number(
        "confidence",
        "Confidence",
        "Lower values expect more errors of small leaves, and so prune harder.",
        0.25,
        0.01,
        0.5,
        0.01,
        when=lambda values: (
            values.prune == "error_based" or (values.prune == "own" and values.algorithm == "c45")
        ),
        more=True,
    ),
    Number(
        "validation",
        "Validation share",
        "The share of the rows to hold out and test the tree on.",
        0.0,
        0,
        0.5,
        0.05,
        more=True,
    ),
    Number(
        "draw",
        "Random draw",
        "The seed for holding out or resampling rows.",
        0,
        0,
        1e9,
        when=lambda values: _held_out(values) or (values.mode == "compare" and values.change == "resample"),
        more=True,
    ),
)


def _tree(name: str, values: Values, data: Recipe, **changes: Any) -> Recipe:
    options = {
        "algorithm": values.algorithm,
        "criterion": None if values.criterion == "own" else values.criterion,
        "max_depth": None if values.depth == NO_LIMIT else values.depth,
        "min_leaf": None if values.leaf == 1 else values.leaf,
        "min_gain": values.gain,
        "prune": None if values.prune == "own" else values.prune,
        "confidence": values.confidence,
        "alpha": values.alpha or None,
        "validation": (values.validation or 0.3) if _held_out(values) else None,
        "seed": values.draw,
    }
    return Recipe(name, mlviz.tree, data, **(options | changes))


def _plan(values: Values, data: Recipe) -> Recipe:
    run = _tree("run", values, data)
    if values.mode == "ask":
        return shown(run, ask=_example(values.ask, data.value))
    if values.mode == "choose":
        choices = {
            tuple(path): tuple(split) if split[1:] else split[0] for path, *split in _splits(values.splits)
        }
        return shown(_tree("run", values, data, choices=choices), greedy=_tree("greedy", values, data))
    if values.mode == "grow":
        return shown(run)
    before = _tree("before", values, data)
    if values.change == "criterion":
        if not run.value.coding.classes:
            raise InputError(
                "Gini and entropy score classes, and this target is a number. Choose another change."
            )
        before = _tree(
            "before", values, data, criterion="entropy" if run.value.settings.criterion == "gini" else "gini"
        )
    elif values.change == "add":
        before = _tree("before", values, Recipe("fewer", mlviz.disturb, data, "fewer"))
    else:
        run = _tree(
            "run",
            values,
            Recipe("changed", mlviz.disturb, data, values.change, degrees=values.degrees, seed=values.draw),
        )
    return shown(run, before=before, change=values.change)


def _example(text: str, data: Dataset) -> dict[str, Any]:
    if not text.strip():
        first = data.frame[data.features].head(1).dropna(axis=1).to_dict("records")
        return {str(name): value for row in first for name, value in row.items()}
    cells = [cell.strip() for cell in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))]
    if len(cells) != len(data.features):
        raise InputError(
            f"The example needs {len(data.features)} values, for {', '.join(data.features[:12])}"
            f"{' and so on' * (len(data.features) > 12)}, and has {len(cells)}. Write ? for a gap."
        )
    return {
        name: read_number(cell) if data.is_numeric(name) else cell
        for name, cell in zip(data.features, cells, strict=True)
        if cell not in ("", "?")
    }


def _splits(text: str) -> list[list[Any]]:
    """A JSON list of [path, feature] or [path, feature, threshold]."""
    try:
        splits = json.loads(text or "[]")
        if all(
            isinstance(name, str) and all(type(turn) is int for turn in [*path]) for path, name, *_ in splits
        ):
            return list(splits)
    except (ValueError, TypeError, RecursionError):
        pass
    raise InputError("The chosen splits in this link cannot be read. Choose an example to start again.")


def _react(event: Event, values: Values) -> Mapping[str, Any]:
    if event["name"] == "ask_point":
        return {"ask": f"{event['x']:.5g}, {event['y']:.5g}"}
    if not event.get("id"):
        return {}
    if event["name"] == "ask_row":
        return {"ask": event["id"]}
    [choice] = _splits(f"[{event['id']}]")
    # Choices further down were made for nodes that no longer exist.
    kept = [split for split in _splits(values.splits) if split[0][: len(choice[0])] != choice[0]]
    splits = kept + [choice] * (event["name"] == "choose")
    return {"splits": json.dumps(splits, ensure_ascii=False, separators=(",", ":")) if splits else ""}


_PETALS = {"data": "iris", "features": ("petal length (cm)", "petal width (cm)"), "algorithm": "cart"}
_WITH_DAY = {"features": ("Day", "Outlook", "Temperature", "Humidity", "Wind")}
_NOISY = {"data": "moons", "n": 200, "noise": 0.65, "algorithm": "cart", "validation": 0.4}
_WHAT_IF = {"mode": "compare", "data": "moons", "noise": 0.4, "algorithm": "cart"}

LESSON = Lesson(
    path="decision-tree",
    title="Decision tree",
    group="Trees",
    order=31,
    blurb="Questions chosen one at a time, each for how well it unmixes the classes.",
    settings=_SETTINGS,
    data=lambda _: _DATA,
    plan=_plan,
    react=_react,
    own_table={
        "mode": "grow",
        "depth": 6,
        "criterion": "own",
        "prune": "own",
        "validation": 0.0,
        "leaf": 1,
        "gain": 0.0,
    },
    examples=(
        Example("tennis", "PlayTennis"),
        Example("restaurant", "Restaurant: a five-way tie", {"data": "restaurant"}),
        Example("iris", "Iris: thresholds and regions", _PETALS),
        Example("xor", "XOR: no gain at first", {"data": "xor_gate"}),
        Example(
            "id-column",
            "The ID trap: information gain",
            _WITH_DAY,
            step=1,
            prompt="Day names each row, and wins. Does gain ratio cure that? Does C4.5?",
        ),
        Example("id-ratio", "The ID trap: gain ratio", _WITH_DAY | {"criterion": "gain_ratio"}, step=1),
        Example("c45", "C4.5: numbers and guards", {"data": "weather", "algorithm": "c45"}),
        Example("lenses", "C4.5: pruning", {"data": "lenses", "algorithm": "c45"}),
        Example("gaps", "C4.5: gaps in Penguins", {"data": "penguins", "algorithm": "c45"}),
        Example("cart", "CART: groups of categories", {"data": "loans", "algorithm": "cart"}),
        Example(
            "regression", "Regression: a step function", {"data": "curve", "algorithm": "cart", "depth": 3}
        ),
        Example("mpg", "Regression: Auto MPG", {"data": "auto_mpg", "algorithm": "cart", "depth": 3}),
        Example(
            "overfitting",
            "Overfitting",
            _NOISY,
            step=-1,
            prompt="This tree gets every training row right. Lower its depth: where is the validation error least?",
        ),
        Example("reduced-error", "Reduced-error pruning", _NOISY | {"prune": "reduced_error"}),
        Example("cost-complexity", "Cost-complexity pruning", _NOISY | {"prune": "cost_complexity"}),
        Example(
            "beat-greedy",
            "Beat the greedy tree",
            {"mode": "choose", "data": "decoy"},
            step=1,
            prompt="The greedy tree starts with Hint. Choose another first question: can you fit the rows with four leaves?",
        ),
        Example("choose-threshold", "Choose a threshold", _PETALS | {"mode": "choose"}, step=1),
        Example("ask", "Ask the tree", {"mode": "ask", "ask": "Rain, Mild, High, Strong"}),
        Example("ask-point", "Ask about a point", _PETALS | {"mode": "ask", "ask": "5, 1.6"}),
        Example("resample", "What if: resample", _WHAT_IF, step=-1),
        Example("add-rows", "What if: add rows", _WHAT_IF | {"change": "add"}, step=-1),
        Example("rescale", "What if: rescale", _WHAT_IF | {"change": "rescale"}, step=-1),
        Example("outlier", "What if: an outlier", _WHAT_IF | {"change": "outlier"}, step=-1),
        Example(
            "staircase",
            "What if: rotate",
            {"mode": "compare", "data": "halves", "change": "rotate"},
            step=-1,
        ),
        Example(
            "balanced",
            "Balanced against lopsided",
            {"mode": "compare", "data": "guess", "change": "criterion"},
            step=-1,
        ),
        Example("large", "A tree of 200 nodes", {"data": "spambase", "algorithm": "cart", "depth": 10}),
    ),
    idea="A tree sorts rows by asking about one feature at a time. At each node it tries every feature, and every "
    "threshold of a number, and keeps the question whose branches are the least mixed: the one with the highest "
    "**gain**, the impurity before less the weighted impurity after. Then it does the same in each branch, until a "
    "node is pure or a limit stops it. A leaf answers with its majority class, or its mean.\n\n"
    "The search is **greedy**: it never looks ahead or back, because there are far too many trees to try. Left "
    "alone it goes on until it has learned the noise, so it is stopped early or **pruned** afterwards.\n\n"
    "Every figure here is computed exactly and rounded only for show. Books that round or cut as they go print "
    "0.693 and 0.246 for Outlook on PlayTennis, where the exact figures round to 0.694 and 0.247.",
    strengths=(
        "Can be read as rules, and explains each answer.",
        "Takes categories, numbers and gaps as they are, with no scaling.",
        "Answers with a few questions, however many rows it learned from.",
    ),
    weaknesses=(
        "Overfits unless it is limited or pruned.",
        "A small change in the rows can give a very different tree.",
        "Cuts only along the axes, and greedy choices can miss the smallest tree.",
    ),
    source=(impurity, growing, pruning),
)
