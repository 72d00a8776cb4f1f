"""The confusion-matrix lesson."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

import mlviz
from mlviz.algorithms import counting, metrics
from mlviz.datasets import Dataset
from mlviz.datasets.targets import MOST_CLASSES
from mlviz.errors import InputError
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.lesson import Event, Example, Lesson
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Choice, FromData, Number, Numbers, Setting, Switch, Values, Words
from mlviz.runs.evaluation.labels import LARGEST_COUNT
from mlviz.runs.evaluation.models import LEARNERS

Counts = tuple[tuple[int, ...], ...]
_COUNT = Number("count", "Count", "", 0, 0, LARGEST_COUNT)
_MODELS = {name: learner.title for name, learner in LEARNERS.items()}
_TRAINED = ("threshold", "classes", "compare")


@dataclass(frozen=True)
class Square(Setting):
    """A matrix of counts, typed as "40, 10 / 5, 45"."""

    def read(self, text: str) -> Counts:
        lines = [line for line in re.split(r"[/;\]\n]", text) if line.strip(" ,[")]
        rows = tuple(tuple(int(_COUNT.read(cell)) for cell in _cells(line.strip(" ,["))) for line in lines)
        if not 2 <= len(rows) <= MOST_CLASSES or {len(row) for row in rows} != {len(rows)}:
            raise InputError(
                f"Type 2 to {MOST_CLASSES} rows, each with a count for every class: 40, 10 / 5, 45."
            )
        return rows

    def write(self, value: Counts) -> str:
        return " / ".join(", ".join(map(str, row)) for row in value)


def _cells(line: str) -> list[str]:
    """Where spaces part the counts, a comma inside one groups its thousands."""
    return re.split(r",?\s+" if re.search(r"\s", line) else ",", line)


class Columns(DataChoice):
    """A table that holds its predictions already, so that nothing is learned from its features."""

    @cached_property
    def settings(self) -> list[Setting]:
        changes: dict[str, dict[str, Any]] = {
            "target": {"label": "True values", "help": "The column that holds the truth.", "more": False},
            "features": {"when": lambda _: False},
            "positive": {
                "when": lambda _: True,
                "help": "The class that high scores speak for, or to open on.",
            },
        }
        return [replace(setting, **changes.get(setting.key, {})) for setting in super().settings]


_TABLES = ("breast_cancer", "spambase", "penguins", "iris")
_DATA = {
    "threshold": DataChoice((*_TABLES, "blobs", "moons", "circles", "xor"), "sides", n=300, noise=0.6),
    "classes": DataChoice(("penguins", "iris", "blobs", "circles", "spirals"), "classes", n=300, noise=0.6),
    "compare": DataChoice(
        (*_TABLES, "moons", "blobs", "circles", "spirals", "xor"), "classes", n=300, noise=0.6
    ),
    "columns": Columns(("filter_scores", "breast_cancer", "spambase"), "any"),
}


def _in(*modes: str) -> Callable[[Values], bool]:
    return lambda values: values.mode in modes


def _other_columns(data: Dataset) -> list[str]:
    """Those named like a prediction come first."""
    others = [column for column in data.frame.columns if column != data.target]
    return sorted(others, key=lambda column: not re.search("pred|score|prob|hat$", column, re.IGNORECASE))


_SETTINGS = (
    Choice(
        "mode",
        "Show",
        "Judge a model trained here, counts that you type, or predictions that a table holds already.",
        "threshold",
        {
            "threshold": "A model's threshold",
            "counts": "Typed counts",
            "columns": "A table's own predictions",
            "classes": "A model of many classes",
            "compare": "Two models, one split",
            "multilabel": "Several labels a row",
            "regression": "Regression error",
        },
    ),
    Choice(
        "model",
        "Model",
        "The classifier to train, with its usual settings.",
        "logistic",
        _MODELS,
        when=_in(*_TRAINED),
    ),
    Choice("rival", "Against", "The second classifier.", "tree", _MODELS, when=_in("compare")),
    Choice(
        "rows",
        "Judge on",
        "The rows held out, or the rows that the model learned from.",
        "test",
        {"test": "Test", "training": "Training"},
        more=True,
        when=_in("threshold", "classes"),
    ),
    Choice(
        "rare",
        "Make positives rare",
        "Drops positive rows at random until they are this share of the table.",
        "no",
        {"no": "No"} | {str(share): f"{share}% of the rows" for share in (20, 10, 5, 2, 1)},
        when=_in("threshold"),
    ),
    Square(
        "counts",
        "Counts",
        "True classes as rows, parted by /, with the positive class first: TP, FN / FP, TN. Add rows for more classes.",
        ((40, 10), (20, 130)),
        when=_in("counts"),
    ),
    Words(
        "names",
        "Class names",
        "Parted by commas. They are used if there is one for each row.",
        "spam, ham",
        2000,
        when=_in("counts"),
    ),
    FromData(
        "predicted",
        "Predictions",
        "The column of predicted labels, scores or numbers.",
        "",
        _other_columns,
        when=_in("columns"),
        of_data=True,
    ),
    Choice(
        "holds",
        "That column holds",
        "Scores are higher for the positive class. Numbers are judged by their errors.",
        "auto",
        {"auto": "Let mlviz decide", "labels": "Labels", "scores": "Scores", "numbers": "Predicted numbers"},
        when=_in("columns"),
        of_data=True,
    ),
    Switch(
        "averages",
        "Average two classes",
        "Treat both of two classes as positive in turn, and average.",
        False,
        more=True,
        when=_in("counts", "columns"),
    ),
    Words(
        "true_labels",
        "True labels",
        "Each row's labels, parted by spaces. Part the rows with /; a row may have none.",
        "sport / sport money / money law / law / sport / money",
        when=_in("multilabel"),
    ),
    Words(
        "predicted_labels",
        "Predicted labels",
        "The same rows, as the model labelled them.",
        "sport / sport / money / sport law / sport money law / ",
        when=_in("multilabel"),
    ),
    Numbers("y", "True values", "A number for each row.", (2.0, 4.0, 6.0, 8.0, 11.0), when=_in("regression")),
    Numbers(
        "guesses", "Predictions", "A number for each row.", (3.0, 3.0, 7.5, 8.5, 7.0), when=_in("regression")
    ),
    Number(
        "beta",
        "β",
        "How many times as much recall counts as precision.",
        2.0,
        0.001,
        1000,
        hidden=True,
        when=_in("threshold", "counts", "columns"),
    ),
    Number(
        "test",
        "Share held out",
        "The share of the rows kept for the test.",
        0.3,
        0.1,
        0.9,
        0.05,
        more=True,
        when=_in(*_TRAINED),
    ),
    Number(
        "split",
        "Split's seed",
        "The same seed holds out the same rows.",
        0,
        0,
        1e9,
        more=True,
        when=_in(*_TRAINED),
    ),
    Switch(
        "standardise",
        "Standardise",
        "Rescale each feature by the training rows' mean and spread. Trees do not need it.",
        True,
        more=True,
        when=_in(*_TRAINED),
    ),
    Choice(
        "layout",
        "Matrix of two classes",
        "Books differ: match yours. Rows are true in both.",
        "course",
        {"course": "Positive first: TP FN / FP TN", "sklearn": "scikit-learn: TN FP / FN TP"},
        more=True,
        when=_in(*_TRAINED, "counts", "columns"),
    ),
    Choice(
        "macro",
        "Macro F1",
        "Books differ. Both are worked out; this one goes in the table.",
        "mean",
        {"mean": "Mean of the classes' F1", "harmonic": "From macro P and macro R"},
        more=True,
        when=_in("classes", "counts", "columns", "multilabel"),
    ),
)


def _trained(name: str, model: str, values: Values, data: Recipe, **options: Any) -> Recipe:
    split = {"test": values.test, "seed": values.split, "standardise": values.standardise}
    return Recipe(name, mlviz.evaluate_model, data, model, **split, **options)


def _threshold(values: Values, data: Recipe) -> Recipe:
    share = None if values.rare == "no" else int(values.rare) / 100
    run = _trained("run", values.model, values, data, positive_share=share, beta=values.beta)
    return shown(run, rows=values.rows, layout=values.layout)


def _classes(values: Values, data: Recipe) -> Recipe:
    return shown(
        _trained("run", values.model, values, data),
        rows=values.rows,
        layout=values.layout,
        macro=values.macro,
    )


def _compare(values: Values, data: Recipe) -> Recipe:
    pair = _trained("first", values.model, values, data), _trained("second", values.rival, values, data)
    return shown(Recipe("run", mlviz.compare_models, *pair), layout=values.layout)


def _counts(values: Values, _: None) -> Recipe:
    names = [name.strip() for name in values.names.split(",") if name.strip()]
    run = Recipe(
        "run",
        mlviz.evaluate_counts,
        [list(row) for row in values.counts],
        labels=names if len(names) == len(values.counts) else None,
        average="macro" if values.averages else None,
        beta=values.beta,
    )
    return shown(run, layout=values.layout, macro=values.macro, typed=True)


def _columns(values: Values, data: Recipe) -> Recipe:
    if not values.predicted:
        raise InputError("The table needs two columns: the true values, and the predictions or scores.")
    data.value.require([values.predicted])
    pair = values.target, values.predicted
    holds = _held(data.value, values.predicted) if values.holds == "auto" else values.holds
    if holds == "numbers":
        return shown(Recipe("run", mlviz.evaluate_regression, *pair, data=data))
    options = {"positive": values.positive or None, "beta": values.beta, "data": data}
    if holds == "scores":
        return shown(Recipe("run", mlviz.evaluate_scores, *pair, **options), layout=values.layout)
    run = Recipe("run", mlviz.evaluate, *pair, average="macro" if values.averages else None, **options)
    return shown(run, layout=values.layout, macro=values.macro)


def _held(data: Dataset, column: str) -> str:
    """What a column of predictions most likely holds."""
    truth, given = (data.frame[name].dropna() for name in (data.target, column))
    if not data.is_numeric(column):
        return "labels"
    if not data.is_numeric(data.target):
        return "scores"
    few = truth.nunique() <= MOST_CLASSES and (truth % 1 == 0).all()
    if few and given.isin(truth).all():
        return "labels"
    if truth.nunique() <= 2:
        return "scores"
    return "labels" if few and (given % 1 == 0).all() and truth.nunique() <= len(truth) / 2 else "numbers"


def _multilabel(values: Values, _: None) -> Recipe:
    texts = values.true_labels, values.predicted_labels
    sets = ([row.replace(",", " ").split() for row in text.split("/")] for text in texts)
    return shown(Recipe("run", mlviz.evaluate_multilabel, *sets), macro=values.macro)


def _regression(values: Values, _: None) -> Recipe:
    return shown(Recipe("run", mlviz.evaluate_regression, list(values.y), list(values.guesses)), typed=True)


_PLANS: dict[str, Callable[[Values, Any], Recipe]] = {
    "threshold": _threshold,
    "counts": _counts,
    "columns": _columns,
    "classes": _classes,
    "compare": _compare,
    "multilabel": _multilabel,
    "regression": _regression,
}


def _react(event: Event, values: Values) -> Mapping[str, Any]:
    place = int(event["id"])
    if event["name"] == "predictions":
        span = np.ptp([*values.y, *values.guesses]) or 1
        guess = round(event["y"], 2 - int(np.ceil(np.log10(span * 0.5)))) + 0.0
        return {"guesses": (*values.guesses[:place], guess, *values.guesses[place + 1 :])}
    counts = np.array(values.counts)
    reversed_ = values.layout == "sklearn" and len(counts) == 2 and not values.averages
    counts.flat[counts.size - 1 - place if reversed_ else place] = _COUNT.read(str(event["x"]))
    if not counts.any():
        raise InputError("At least one count must be above 0.")
    return {"counts": tuple(map(tuple, counts.tolist()))}


_TUMOURS = {"features": ("mean radius", "mean texture")}

LESSON = Lesson(
    path="confusion-matrix",
    title="Confusion matrix",
    group="Evaluation",
    order=40,
    blurb="Drag a threshold and watch false alarms trade against misses, with every metric worked out.",
    settings=_SETTINGS,
    data=lambda values: _DATA.get(values.mode),
    plan=lambda values, data: _PLANS[values.mode](values, data),
    react=_react,
    own_table={"mode": "threshold"},
    examples=(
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
    ),
    idea="A classifier can be wrong in two ways: a **false alarm** (Type I) and a **miss** (Type II). The confusion "
    "matrix counts both, and every metric is a fraction made of its cells. Most models give a score, and the "
    "threshold that turns it into a label trades one error for the other. Judge on rows that the model has not "
    "seen, and against the baseline of always answering with the commonest class.",
    strengths=(
        "Shows which mistakes are made, not only how many.",
        "Precision, recall and macro averages expose a failing rare class.",
        "The ROC and precision-recall curves judge every threshold at once.",
    ),
    weaknesses=(
        "Accuracy and micro averages flatter a model when one class is rare.",
        "No metric knows what each kind of mistake costs you.",
        "Figures from a small test set change from split to split.",
    ),
    source=(metrics, counting),
)
