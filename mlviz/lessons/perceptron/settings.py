"""The controls of the perceptron lesson, and the modes in which each applies."""

from collections.abc import Callable

from mlviz.lessons.settings import Choice, Number, Numbers, Switch, Values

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
SETTINGS = (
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
