"""The calls that each mode of the confusion-matrix lesson makes."""

from collections.abc import Callable
from typing import Any

import mlviz
from mlviz.datasets import Dataset
from mlviz.datasets.targets import MOST_CLASSES
from mlviz.errors import InputError
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Values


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


PLANS: dict[str, Callable[[Values, Any], Recipe]] = {
    "threshold": _threshold,
    "counts": _counts,
    "columns": _columns,
    "classes": _classes,
    "compare": _compare,
    "multilabel": _multilabel,
    "regression": _regression,
}
