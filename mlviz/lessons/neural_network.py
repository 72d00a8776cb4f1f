"""The neural network lesson."""

import mlviz
from mlviz.algorithms import neural_network as algorithm
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.lesson import Example, Lesson
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Choice, Number, Switch, Values
from mlviz.runs.neural_network import MOST_LAYERS, MOST_UNITS
from mlviz.runs.training import MOST_EPOCHS

_DATA = DataChoice(
    ("xor", "circles", "moons", "spirals", "blobs", "iris", "penguins", "breast_cancer", "spambase"),
    "classes",
    features=2,
    n=300,
)
_SETTINGS = (
    Number("layers", "Hidden layers", "With none, the network is logistic regression.", 2, 0, MOST_LAYERS, 1),
    Number(
        "units",
        "Units a layer",
        "Each unit of the first layer draws one soft line.",
        8,
        1,
        MOST_UNITS,
        1,
        when=lambda values: values.layers,
    ),
    Choice(
        "by",
        "Step by",
        "“Number” works the first update out, unit by unit, before the epochs.",
        "epoch",
        {"number": "Number", "epoch": "Epoch"},
    ),
    Choice(
        "activation",
        "Activation",
        "What bends each hidden unit's sum.",
        "tanh",
        {"tanh": "tanh", "relu": "ReLU", "sigmoid": "Sigmoid", "linear": "None (linear)"},
        when=lambda values: values.layers,
        more=True,
    ),
    Number("rate", "Learning rate η", "How far each update moves the weights.", 0.05, 1e-6, 1000, more=True),
    Number(
        "momentum", "Momentum", "The share of the last update that carries on.", 0.9, 0, 0.99, 0.01, more=True
    ),
    Number("batch_size", "Batch size", "Rows for each update. 0 means all of them.", 32, 0, 1e6, more=True),
    Number("epochs", "Most epochs", "The cap on passes over the rows.", 100, 1, MOST_EPOCHS, more=True),
    Number(
        "validation",
        "Validation share",
        "The share of the rows that is held out, to judge the network on.",
        0.3,
        0,
        0.8,
        0.05,
        more=True,
    ),
    Number(
        "patience",
        "Patience",
        "Stop after this many epochs with no better validation loss. 0 never stops.",
        0,
        0,
        MOST_EPOCHS,
        when=lambda values: values.validation,
        more=True,
    ),
    Number(
        "start",
        "Training seed",
        "It sets the starting weights, the order of the rows and which are held out.",
        0,
        0,
        1e9,
        more=True,
    ),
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
        mlviz.network,
        data,
        hidden=(values.units,) * values.layers,
        activation=values.activation if values.layers else "tanh",
        rate=values.rate,
        momentum=values.momentum,
        batch_size=values.batch_size or None,
        epochs=values.epochs,
        validation=values.validation,
        patience=values.patience if values.validation and values.patience else None,
        seed=values.start,
        standardise=values.standardise,
    )
    return shown(run, by=values.by)


_BY_HAND = {
    "n": 40,
    "layers": 1,
    "units": 2,
    "rate": 0.1,
    "momentum": 0.0,
    "batch_size": 1,
    "validation": 0.0,
}
_NOISY = {"data": "moons", "n": 120, "noise": 0.55, "seed": 4, "validation": 0.5}
_SPIRAL = {"data": "spirals", "n": 400, "epochs": 200}

LESSON = Lesson(
    path="neural-network",
    title="Neural network",
    group="Going further",
    order=52,
    blurb="Perceptrons stacked in layers, which bend a boundary round anything.",
    settings=_SETTINGS,
    data=lambda _: _DATA,
    plan=_plan,
    own_table={
        "standardise": True,
        "by": "epoch",
        "batch_size": 32,
        "units": 8,
        "momentum": 0.9,
        "validation": 0.3,
    },
    examples=(
        Example(
            "xor",
            "XOR, number by number",
            _BY_HAND | {"by": "number", "epochs": 20, "start": 203},
            prompt="Follow one row forward and back, then play on. Which line does each hidden unit end up drawing?",
        ),
        Example("stuck", "XOR: a bad start gets stuck", _BY_HAND | {"epochs": 60, "start": 1}),
        Example(
            "circles",
            "Circles",
            {"data": "circles", "layers": 1, "units": 3, "epochs": 60},
            prompt="Three soft lines can fence in the inner circle. Can two?",
        ),
        Example(
            "linear",
            "Layers with no bend",
            {"data": "circles", "units": 4, "activation": "linear", "epochs": 40},
        ),
        Example(
            "moons", "Moons, with ReLU", {"data": "moons", "units": 6, "activation": "relu", "epochs": 60}
        ),
        Example("spiral", "Two spirals", _SPIRAL | {"layers": 3}),
        Example("deep", "Six layers of eight", _SPIRAL | {"layers": 6, "rate": 0.02, "batch_size": 40}),
        Example("classes", "Three spirals: a vector out", _SPIRAL | {"classes": 3, "epochs": 100}),
        Example(
            "no-hidden",
            "Many classes, no hidden layer",
            {"data": "blobs", "classes": 4, "layers": 0, "epochs": 30},
        ),
        Example(
            "early-stopping",
            "Early stopping",
            _NOISY | {"rate": 0.1, "batch_size": 0, "epochs": 800, "patience": 400},
            prompt="The rows are few and noisy. Scrub back from the end: when was the boundary at its best?",
        ),
        Example(
            "iris",
            "Iris, all four features",
            {"data": "iris", "features": (), "layers": 1, "units": 5, "batch_size": 0, "standardise": True},
        ),
    ),
    idea="One perceptron draws one straight line. Stack them, and let each pass on a smoothly bent version of its "
    "score, and later layers can combine those lines into any shape. **Backpropagation** is the chain rule: the "
    "error at the output is passed back along the same weights, which tells every weight its slope, and gradient "
    "descent does the rest.",
    strengths=(
        "Learns its own features, and so can draw a boundary of any shape.",
        "Gives a probability for each of many classes.",
    ),
    weaknesses=(
        "Its weights cannot be read as an explanation.",
        "Can get stuck, or overfit: the result depends on the start, the rate and when it stops.",
        "Needs more rows and more work than a linear model.",
    ),
    source=(algorithm,),
)
