"""The gradient descent lesson."""

from typing import Any

import mlviz
from mlviz.algorithms import descent as algorithm
from mlviz.algorithms import losses
from mlviz.errors import InputError
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.descent.examples import EXAMPLES
from mlviz.lessons.lesson import Event, Lesson
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Choice, Number, Numbers, Switch, Values

_NUMBERS = DataChoice(
    ("line", "curve", "four_points", "tens", "outlier", "auto_mpg"), "number", features=1, n=30
)
_CLASSES = DataChoice(
    ("blobs", "moons", "xor", "iris", "penguins", "breast_cancer", "spambase"),
    "sides",
    features=2,
    n=80,
    noise=0.45,
)


def _on_curve(values: Values) -> bool:
    return values.mode == "curve"


def _on_saddle(values: Values) -> bool:
    return _on_curve(values) and values.curve == "saddle"


def _on_table(values: Values) -> bool:
    return values.mode != "curve"


def _alone(values: Values) -> bool:
    return values.mode in ("line", "logistic")


def _racing(values: Values, what: str) -> bool:
    return values.mode == "race" and values.race == what


def _has_method(values: Values) -> bool:
    return _on_table(values) and not _racing(values, "methods")


def _in_batches(values: Values) -> bool:
    return _racing(values, "methods") or (_on_table(values) and values.method != "batch")


_SETTINGS = (
    Choice(
        "mode",
        "Show",
        "What to descend.",
        "curve",
        {"curve": "A curve", "line": "Fitting a line", "logistic": "Logistic regression", "race": "A race"},
    ),
    Number(
        "rate",
        "Learning rate η",
        "How far a step goes for a unit of slope. Until it is set, it is one that suits the data.",
        None,
        1e-300,
        1e300,
        when=lambda values: not _racing(values, "rates"),
        hidden=True,
        of_data=True,
    ),
    Choice(
        "curve",
        "Curve",
        "The function to minimise.",
        "square",
        {
            "square": "A bowl: w²",
            "valleys": "Two valleys",
            "plateau": "A plateau",
            "corner": "A corner: |w|",
            "saddle": "A saddle",
        },
        when=_on_curve,
    ),
    Numbers(
        "start",
        "Starting w",
        "Type a number, or click the picture. Empty means the curve's usual start.",
        (),
        when=lambda values: _on_curve(values) and not _on_saddle(values),
    ),
    Numbers(
        "point",
        "Starting w₁, w₂",
        "Type two numbers, or click the map. Empty means a start just off the ridge.",
        (),
        when=_on_saddle,
    ),
    Number("steps", "Steps", "How many updates to make.", 20, 1, 200, 1, when=_on_curve),
    Choice(
        "race",
        "Race",
        "What sets the runners apart. They share the start, the seed and all else.",
        "methods",
        {"methods": "Batch sizes", "rates": "Learning rates", "momentum": "With and without momentum"},
        when=lambda values: values.mode == "race",
    ),
    Numbers(
        "rates",
        "Rates",
        "Two to four rates, such as 0.01, 0.1. Empty means four that suit the data.",
        (),
        when=lambda values: _racing(values, "rates"),
        of_data=True,
    ),
    Choice(
        "by",
        "Compare at equal",
        "Rows seen measures the work done; updates counts the steps taken.",
        "rows",
        {"rows": "Rows seen", "updates": "Updates"},
        when=lambda values: _racing(values, "methods"),
        more=True,
    ),
    Choice(
        "method",
        "Rows for each update",
        "Batch descent uses all the rows, mini-batch a few, and stochastic descent (SGD) one.",
        "batch",
        {"batch": "Batch", "mini": "Mini-batch", "sgd": "SGD"},
        when=_has_method,
    ),
    Number(
        "batch_size",
        "Batch size",
        "The rows in a mini-batch.",
        5,
        1,
        1e6,
        when=lambda values: _racing(values, "methods") or (_on_table(values) and values.method == "mini"),
    ),
    Choice(
        "loss",
        "Loss",
        "The three squared losses share a minimum and differ in scale. MAE minds outliers less.",
        "mse",
        {
            "mse": "MSE: mean squared error",
            "sse": "SSE: sum of squared errors",
            "half_mse": "Half the MSE",
            "mae": "MAE: mean absolute error",
        },
        when=lambda values: values.mode in ("line", "race"),
    ),
    Number("epochs", "Epochs", "Passes over the rows.", 40, 1, 100_000, when=_on_table, more=True),
    Switch(
        "standardise",
        "Standardise",
        "Rescale each feature to mean 0 and standard deviation 1.",
        False,
        when=_on_table,
        more=True,
    ),
    Number(
        "momentum",
        "Momentum β",
        "The share of the last step that carries on into the next.",
        0.0,
        0,
        0.99,
        0.01,
        more=True,
    ),
    Number(
        "decay",
        "Rate decay",
        "After k updates the rate is η / (1 + decay × k). At 0 it stays fixed.",
        0.0,
        0,
        1e6,
        more=True,
    ),
    Number(
        "tolerance",
        "Tolerance",
        "Stop once an epoch's mean gradient is shorter than this. At 0 it never stops early.",
        0.0,
        0,
        1e9,
        more=True,
    ),
    Switch(
        "shuffle",
        "Shuffle each epoch",
        "Off, the batches come in the table's order.",
        True,
        when=_in_batches,
        more=True,
    ),
    Number(
        "order_seed",
        "Seed for shuffling",
        "The same seed gives the same batches.",
        0,
        0,
        1e9,
        when=_in_batches,
        more=True,
    ),
    Numbers(
        "w",
        "Starting w",
        "A number for each input, or click the map. Empty means all zeros.",
        (),
        when=_on_table,
        more=True,
        of_data=True,
    ),
    Number(
        "b",
        "Starting b",
        "The bias before the first step.",
        0.0,
        -1e100,
        1e100,
        when=_on_table,
        more=True,
        of_data=True,
    ),
    Switch(
        "bias",
        "Fit a bias b",
        "Off, the line goes through the origin.",
        True,
        when=lambda values: values.mode in ("line", "race"),
        more=True,
    ),
    Switch(
        "parts",
        "Each row's part",
        "List what each row adds to the gradient.",
        False,
        when=_alone,
        more=True,
    ),
    Choice(
        "large",
        "Large picture",
        "The path across the loss, or the data, where points can be edited.",
        "loss",
        {"loss": "The loss", "data": "The data"},
        when=lambda values: values.mode == "line",
        more=True,
    ),
)


def _plan(values: Values, data: Recipe) -> Recipe:
    options: dict[str, Any] = {key: values[key] for key in ("rate", "momentum", "decay", "tolerance")}
    if _on_curve(values):
        start = values.point if _on_saddle(values) else values.start
        w = start[0] if len(start) == 1 else start or None
        return shown(Recipe("run", mlviz.curve_descent, values.curve, w=w, steps=values.steps, **options))
    options |= {key: values[key] for key in ("epochs", "b", "standardise")} | {"w": values.w or None}
    options["batch_size"] = {"batch": None, "mini": values.batch_size, "sgd": 1}[values.method]
    if _in_batches(values):
        options |= {"shuffle": values.shuffle, "seed": values.order_seed}
    if values.mode == "logistic":
        return shown(Recipe("run", mlviz.logistic, data, **options), parts=values.parts)
    if not data.value.is_numeric(data.value.target):
        raise InputError(
            f"A line predicts a number, and the target “{data.value.target}” holds categories. "
            "Choose Logistic regression under Show, or a target that is a number."
        )
    options |= {"loss": values.loss, "bias": values.bias}
    if values.mode == "line":
        return shown(Recipe("run", mlviz.descent, data, **options), large=values.large, parts=values.parts)
    runners = [
        Recipe(f"run{place}", mlviz.descent, data, **(options | own))
        for place, own in enumerate(_runners(values, data, options), 1)
    ]
    return shown(
        Recipe("race", mlviz.descent_race, *runners), by=values.by if values.race == "methods" else "updates"
    )


def _runners(values: Values, data: Recipe, options: dict[str, Any]) -> list[dict[str, Any]]:
    """What sets each runner apart."""

    def suitable_rate(**changes: Any) -> float:
        return Recipe("", mlviz.descent, data, **(options | {"rate": None, "epochs": 1} | changes)).value.rate

    if values.race == "rates":
        if values.rates and not 2 <= len(values.rates) <= 4:
            raise InputError("A race needs from two to four rates.")
        usual = 0.0 if values.rates else suitable_rate()
        return [
            {"rate": rate}
            for rate in values.rates or [float(f"{usual * k:.2g}") for k in (0.08, 1, 3.6, 4.15)]
        ]
    if values.race == "momentum":
        return [{"momentum": momentum} for momentum in (0.0, values.momentum or 0.8)]
    rate = values.rate or suitable_rate(batch_size=1 if values.loss != "sse" else None)
    return [{"rate": rate, "batch_size": size} for size in (None, values.batch_size, 1)]


def _react(event: Event, values: Values) -> dict[str, Any]:
    """A click on a curve or a map chooses the start."""
    x, y = (float(f"{event[side]:.3g}") for side in "xy")
    if _on_curve(values):
        return {"point": (x, y)} if _on_saddle(values) else {"start": (x,)}
    if values.bias or values.mode == "logistic":
        return {"w": (x,), "b": y}
    return {"w": (x, y) if event["name"] == "start_on_map" else (x,)}


LESSON = Lesson(
    path="gradient-descent",
    title="Gradient descent",
    group="Linear models",
    order=21,
    blurb="Walk downhill on the loss, and see the learning rate make it crawl, converge or fly off.",
    settings=_SETTINGS,
    data=lambda values: {"curve": None, "logistic": _CLASSES}.get(values.mode, _NUMBERS),
    plan=_plan,
    react=_react,
    own_table={"mode": "line", "standardise": True},
    examples=EXAMPLES,
    idea="The **gradient** of a loss points uphill, so a small step the other way lowers the loss: "
    "**w ← w − η∇L**. Repeat that, and the weights roll to the bottom. The learning rate η sets the stride. Too "
    "small and the descent crawls; too large and it overshoots the bottom, then climbs the far side ever higher.\n\n"
    "**Batch** descent works out the gradient on every row. **Mini-batch** and **stochastic** descent estimate it "
    "from a few rows or from one, so each update is noisier but far cheaper. An **epoch** is one pass over the rows.",
    strengths=(
        "Works for any loss with a slope, where no formula gives the answer.",
        "In small batches, an update costs the same however large the table is.",
    ),
    weaknesses=(
        "The rate has to be tuned, and the right one depends on the scale of the data.",
        "Slow in narrow valleys and on flat ground.",
        "Finds a local minimum, which need not be the lowest.",
    ),
    source=(algorithm, losses),
)
