"""The lesson on feature selection."""

import mlviz
from mlviz.algorithms import feature_selection, l1_svm
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.lesson import Example, Lesson
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Choice, Number, Switch, Values

_DATA = DataChoice(
    (
        "needles",
        "echoes",
        "hidden_xor",
        "revision",
        "tennis",
        "penguins",
        "breast_cancer",
        "spambase",
        "auto_mpg",
    ),
    "any",
)
# The features that each made-up table's label was made from.
_USEFUL = {
    "needles": ("useful 1", "useful 2", "useful 3"),
    "echoes": ("A", "B", "C"),
    "hidden_xor": ("useful 1", "useful 2"),
}
_SETTINGS = (
    Choice(
        "mode",
        "Show",
        "The problem, one way to select, or all three.",
        "overfit",
        {
            "overfit": "Too many features",
            "filter": "Filter: rank them",
            "wrapper": "Wrapper: search",
            "embedded": "Embedded: L1 penalty",
            "compare": "All three compared",
        },
    ),
    Choice(
        "by",
        "Rank by",
        "What the filter scores each feature with.",
        "correlation",
        {"correlation": "|Pearson r|", "gain": "Gain"},
        when=lambda values: values.mode in ("filter", "compare"),
    ),
    Choice(
        "direction",
        "Search",
        "Forward adds features to an empty set; backward drops them from the full one.",
        "forward",
        {"forward": "Forward", "backward": "Backward"},
        when=lambda values: values.mode in ("wrapper", "compare"),
    ),
    Switch(
        "stop",
        "Stop when it no longer helps",
        "Off, the search goes on to a set number of features.",
        True,
        when=lambda values: values.mode == "wrapper",
    ),
    Number(
        "keep",
        "Features to keep",
        "How many the filter or the search ends with.",
        3,
        1,
        600,
        when=lambda values: (
            values.mode in ("filter", "compare") or (values.mode == "wrapper" and not values.stop)
        ),
    ),
    Number(
        "test",
        "Share held out",
        "Test rows, which selection never sees. At 0, every row is used, as in an exam question.",
        0.5,
        0,
        0.8,
        0.05,
    ),
    Choice(
        "model",
        "Model",
        "What is trained on a set of features to score it. Only the neighbours can learn XOR.",
        "linear",
        {"linear": "Linear", "neighbours": "5 neighbours"},
        when=lambda values: values.mode != "embedded",
        more=True,
    ),
    Number(
        "folds",
        "Folds",
        "Cross-validation holds back each of this many parts of the training rows in turn.",
        5,
        2,
        10,
        1,
        when=lambda values: values.mode in ("wrapper", "embedded", "compare"),
        more=True,
    ),
    Number(
        "split",
        "Seed of the split",
        "Another seed holds out other rows.",
        0,
        0,
        1e9,
        when=lambda values: values.test,
        more=True,
    ),
    Switch(
        "standardise",
        "Standardise",
        "Rescale each feature by the training rows' mean and standard deviation. Penalties and distances need it.",
        True,
        when=lambda values: _scale_matters(values),
        more=True,
    ),
)


def _scale_matters(values: Values) -> bool:
    return values.mode in ("embedded", "compare") or values.model == "neighbours"


def _plan(values: Values, data: Recipe) -> Recipe:
    known = _USEFUL.get(values.data, ()) if data.value.target == "label" else ()
    task = Recipe(
        "task",
        mlviz.selection_task,
        data,
        test=values.test,
        seed=values.split if values.test else 0,
        model="linear" if values.mode == "embedded" else values.model,
        standardise=values.standardise and _scale_matters(values),
        useful=tuple(name for name in known if name in data.value.features),
    )
    search = {"direction": values.direction, "folds": values.folds}
    runs = {
        "overfit": Recipe("run", mlviz.add_features, task),
        "filter": Recipe("run", mlviz.filter_features, task, by=values.by, keep=values.keep),
        "wrapper": Recipe(
            "run", mlviz.search_features, task, keep=None if values.stop else values.keep, **search
        ),
        "embedded": Recipe("run", mlviz.penalise_features, task, folds=values.folds),
        "compare": Recipe("run", mlviz.compare_selection, task, keep=values.keep, by=values.by, **search),
    }
    return shown(runs[values.mode])


_XOR = {"data": "hidden_xor", "model": "neighbours", "keep": 2, "direction": "backward"}

LESSON = Lesson(
    path="feature-selection",
    title="Feature selection",
    group="Going further",
    order=50,
    blurb="With few rows and many features a model learns accidents. Three ways to keep only what matters.",
    settings=_SETTINGS,
    data=lambda _: _DATA,
    plan=_plan,
    examples=(
        Example("overfit", "50 features, 50 rows: overfitting", step=-1),
        Example("filter", "Filter by correlation", {"mode": "filter"}),
        Example(
            "pearson",
            "Pearson's r by hand",
            {"mode": "filter", "data": "revision", "test": 0.0, "keep": 1},
            prompt="Marks rise with hours and fall with absences. Which is the better feature, and what decides it?",
        ),
        Example(
            "gain",
            "PlayTennis by information gain",
            {"mode": "filter", "data": "tennis", "by": "gain", "test": 0.0, "keep": 1},
        ),
        Example("forward", "Forward search", {"mode": "wrapper"}),
        Example("backward", "Backward search finds XOR", {"mode": "wrapper", "stop": False, **_XOR}),
        Example("l1", "L1 against L2", {"mode": "embedded"}),
        Example("compare", "All three compared", {"mode": "compare"}),
        Example(
            "xor",
            "The filter misses XOR",
            {"mode": "compare", **_XOR},
            step=1,
            prompt="Two features settle the label together, and say nothing alone. Which method finds them? "
            "Does a forward search?",
        ),
        Example(
            "duplicates",
            "The filter keeps duplicates",
            {"mode": "compare", "data": "echoes"},
            step=1,
            prompt="The best feature is in the table three times. What does a filter that keeps three leave out?",
        ),
    ),
    idea="Give a model as many features as rows and it can fit any labels, so its training score means nothing. "
    "A **filter** ranks each feature alone. Rank by the *size* of a correlation, not its sign, and know that it sees "
    "only straight-line links. A **wrapper** trains the model on set after set, and keeps the best in "
    "cross-validation. An **embedded** method selects as it trains: the L1 penalty sets weights to exactly 0. "
    "Whichever you use, choose on the training rows alone: a test score that guided the choice is too hopeful.",
    strengths=(
        "Fewer features overfit less, cost less to measure and are easier to explain.",
        "A filter trains no model; a wrapper sees features that work only together; L1 needs one fit for each C.",
    ),
    weaknesses=(
        "A filter misses XOR and keeps duplicates.",
        "A wrapper trains many models, is greedy, and can overfit its own folds.",
        "L1 is linear, and picks one of several similar features almost at random.",
    ),
    source=(feature_selection, l1_svm),
    own_table={"mode": "filter"},
)
