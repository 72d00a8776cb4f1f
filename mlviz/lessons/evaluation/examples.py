"""The confusion-matrix lesson's examples."""

from mlviz.lessons.lesson import Example

_TUMOURS = {"features": ("mean radius", "mean texture")}

EXAMPLES = (
    Example(
        "tumours",
        "Screening for cancer",
        _TUMOURS,
        prompt="Drag the threshold until no malignant tumour is missed. What does that cost in precision?",
    ),
    Example("typed", "Type your own counts", {"mode": "counts"}),
    Example("ties", "Twenty scores, with ties", {"mode": "columns"}),
    Example("verdicts", "A column of predictions", {"mode": "columns", "predicted": "verdict"}),
    Example(
        "rare",
        "Rare spam: the accuracy paradox",
        {"data": "spambase", "rare": "2"},
        prompt="Only 2% of the mail is spam. Drag the threshold to the far right: how much accuracy is lost?",
    ),
    Example(
        "paradox",
        "The paradox in counts",
        {"mode": "counts", "counts": ((8, 2), (40, 950)), "names": "ill, well"},
    ),
    Example(
        "undefined",
        "Undefined precision",
        {"mode": "counts", "counts": ((0, 1), (0, 3)), "names": "1, 0"},
        step=3,
    ),
    Example(
        "penguins",
        "Three species of penguin",
        {"mode": "classes", "features": ("bill depth (mm)", "flipper length (mm)")},
        step=1,
    ),
    Example(
        "averages",
        "Macro and micro part",
        {"mode": "counts", "counts": ((7, 1, 0), (0, 1, 0), (1, 0, 0)), "names": "A, B, C"},
        step=-1,
        prompt="Class C is never found. Which average notices? Then type 70 for A's 7 and look again.",
    ),
    Example("multilabel", "Several labels a row", {"mode": "multilabel"}),
    Example("errors", "MAE, MSE and RMSE", {"mode": "regression"}),
    Example("two-models", "Training against test", {"mode": "compare", **_TUMOURS}),
)
