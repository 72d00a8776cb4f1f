"""The lesson on support vector machines and kernels."""

import mlviz
from mlviz.algorithms import kernels, svm
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.lesson import Example, Lesson
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Choice, Number, Switch, Values

_TABLES = ("iris", "penguins", "breast_cancer", "spambase", "and_gate", "lihang")
_STRAIGHT = DataChoice(("blobs", "and", "or", "xor", "circles", "moons", *_TABLES), "sides", features=2, n=40)
_CURVED = DataChoice(("circles", "moons", "xor", "spirals", "blobs", *_TABLES), "sides", features=2, n=100)


def _kernel(values: Values) -> bool:
    return values.mode == "kernel"


_SETTINGS = (
    Choice(
        "mode",
        "Show",
        "The idea to look at.",
        "margin",
        {
            "margin": "The widest margin",
            "soft": "Soft margin and C",
            "lift": "The kernel trick in 3-D",
            "kernel": "Kernel boundaries",
        },
    ),
    Number(
        "perceptrons",
        "Perceptrons",
        "How many to train, each from a start of its own.",
        5,
        1,
        12,
        1,
        when=lambda values: values.mode == "margin",
    ),
    Choice(
        "lift",
        "Lift",
        "The three new coordinates φ(x).",
        "bowl",
        {"bowl": "x₁, x₂, x₁² + x₂²", "squares": "x₁², √2 x₁x₂, x₂²"},
        when=lambda values: values.mode == "lift",
    ),
    Choice(
        "kernel",
        "Kernel",
        "How the likeness of two rows is measured.",
        "rbf",
        {"rbf": "RBF", "poly": "Polynomial"},
        when=_kernel,
    ),
    Number(
        "gamma",
        "γ",
        "With RBF, the larger γ is, the shorter each row's reach.",
        0.5,
        1e-6,
        1000,
        when=_kernel,
    ),
    Number(
        "degree",
        "Degree p",
        "The power in (γ x·z + c)ᵖ.",
        3,
        1,
        6,
        1,
        when=lambda values: _kernel(values) and values.kernel == "poly",
    ),
    Number(
        "coef0",
        "Constant c",
        "At 0, only terms of the full degree are left.",
        1.0,
        0,
        100,
        when=lambda values: _kernel(values) and values.kernel == "poly",
        more=True,
    ),
    Number(
        "C",
        "Price of slack C",
        "What a row pays for each unit that it falls short of the margin. A timeline of C opens here.",
        1.0,
        1e-6,
        1e6,
        when=lambda values: values.mode != "margin",
    ),
    Switch(
        "standardise",
        "Standardise",
        "Rescale each feature to mean 0 and standard deviation 1. Distances depend on it.",
        False,
        more=True,
    ),
)


def _plan(values: Values, data: Recipe) -> Recipe:
    options = {"standardise": values.standardise}
    if values.mode == "margin":
        return shown(Recipe("run", mlviz.widest_margin, data, perceptrons=values.perceptrons, **options))
    if values.mode == "lift":
        return shown(Recipe("run", mlviz.kernel_trick, data, lift=values.lift, C=values.C, **options))
    if _kernel(values):
        options |= {"kernel": values.kernel, "gamma": values.gamma}
        if values.kernel == "poly":
            options |= {"degree": values.degree, "coef0": values.coef0}
    return shown(Recipe("run", mlviz.svm, data, C=values.C, **options))


LESSON = Lesson(
    path="svm",
    title="Support vector machines",
    group="Going further",
    order=51,
    blurb="Of all the lines that separate two classes, take the one with most room. Then bend it with a kernel.",
    settings=_SETTINGS,
    data=lambda values: _CURVED if values.mode in ("lift", "kernel") else _STRAIGHT,
    plan=_plan,
    examples=(
        Example("widest", "Many lines, one widest margin", {"seed": 2}),
        Example(
            "slack",
            "Overlapping classes: slack and C",
            {"mode": "soft", "noise": 0.45, "seed": 4, "C": 0.1},
            prompt="Drag a row with no ring a little, then one with a ring. Which of them moves the boundary?",
        ),
        Example("by-hand", "Three points by hand", {"mode": "soft", "data": "lihang"}),
        Example(
            "lift",
            "Circles lifted into 3-D",
            {"mode": "lift"},
            prompt="No line separates two rings. Lift them: what shape does a flat plane cut from the bowl?",
        ),
        Example("both-ways", "One kernel value, both ways", {"mode": "lift", "lift": "squares"}, step=4),
        Example("rbf", "Moons with an RBF kernel", {"mode": "kernel", "data": "moons", "noise": 0.3}),
        Example(
            "poly",
            "XOR with a polynomial kernel",
            {"mode": "kernel", "data": "xor", "kernel": "poly", "degree": 2, "noise": 0.35},
        ),
        Example(
            "large-gamma",
            "Too large a γ",
            {"mode": "kernel", "data": "moons", "n": 60, "noise": 0.7, "gamma": 5.0, "C": 10.0},
            prompt="No training row is wrong. Would you trust this outline on new rows? Try γ = 0.5.",
        ),
        Example(
            "cancer",
            "Breast cancer, all 30 features",
            {"mode": "soft", "data": "breast_cancer", "features": (), "standardise": True, "C": 0.1},
        ),
    ),
    idea="Many lines may separate two classes. A support vector machine takes the one furthest from the nearest "
    "rows, by minimising **½‖w‖² + C Σξ**. A short w means a wide margin, and the slack ξ is how far a row falls "
    "short of it. Only the rows on or inside the margin, the **support vectors**, have any say. The solution needs "
    "nothing but dot products of rows, so a **kernel** can swap in the dot product of a far richer space, and the "
    "boundary bends.",
    strengths=(
        "One best answer, whatever the start or the order of the rows.",
        "A wide margin copes well with few rows and many features.",
        "Kernels give curved boundaries with no new algorithm.",
    ),
    weaknesses=(
        "With a kernel, there are no weights to read.",
        "C, γ and the scale of the features all need care.",
        "Kernels are slow on many rows, and scores are not probabilities.",
    ),
    source=(svm, kernels),
    own_table={"mode": "soft", "standardise": True},
)
