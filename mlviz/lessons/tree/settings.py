"""The controls of the decision tree lesson."""

from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.settings import Choice, Number, Values, Words
from mlviz.lessons.tree.choosing import takes_threshold

NO_LIMIT = 30  # the depth slider's last stop
DATA = DataChoice(
    (
        *("tennis", "restaurant", "weather", "lenses", "loans", "decoy", "xor_gate", "guess", "halves"),
        *("iris", "penguins", "breast_cancer", "spambase", "auto_mpg"),
        *("moons", "blobs", "and", "xor", "circles", "spirals", "curve"),
    ),
    "any",
    n=120,
)


def holds_out(values: Values) -> bool:
    return (
        bool(values.validation)
        or values.prune == "reduced_error"
        or (values.prune == "cost_complexity" and not values.alpha)
    )


SETTINGS = (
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
    Words(
        "cut",
        "Threshold of your last split",
        "Rows up to this number go left. Empty keeps the one that you clicked, or else takes the best.",
        "",
        longest=40,
        when=takes_threshold,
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
        when=lambda values: holds_out(values) or (values.mode == "compare" and values.change == "resample"),
        more=True,
    ),
)
