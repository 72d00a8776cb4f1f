"""The named examples of the perceptron lesson."""

from mlviz.lessons.lesson import Example

_CLOUDS = {"n": 16, "noise": 0.3, "seed": 48}
_CIRCLES = {"data": "circles", "n": 60, "noise": 0.15, "by": "mistake"}
_THREE = {"mode": "classes", "data": "blobs", "classes": 3, "noise": 0.25, "seed": 31, "by": "mistake"}
_IRIS = {"data": "iris", "standardise": True, "shuffle": True, "by": "mistake"}
EXAMPLES = (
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
