"""The confusion-matrix lesson's controls, and the tables that each mode offers."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mlviz.datasets import Dataset
from mlviz.datasets.targets import MOST_CLASSES
from mlviz.errors import InputError
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.settings import Choice, FromData, Number, Numbers, Setting, Switch, Values, Words
from mlviz.runs.evaluation.labels import LARGEST_COUNT
from mlviz.runs.evaluation.models import LEARNERS

Counts = tuple[tuple[int, ...], ...]
COUNT = Number("count", "Count", "", 0, 0, LARGEST_COUNT)
_MODELS = {name: learner.title for name, learner in LEARNERS.items()}
_TRAINED = ("threshold", "classes", "compare")


@dataclass(frozen=True)
class Square(Setting):
    """A matrix of counts, typed as "40, 10 / 5, 45"."""

    def read(self, text: str) -> Counts:
        lines = [line for line in re.split(r"[/;\]\n]", text) if line.strip(" ,[")]
        rows = tuple(tuple(int(COUNT.read(cell)) for cell in _cells(line.strip(" ,["))) for line in lines)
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
DATA = {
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


SETTINGS = (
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
