"""From the lesson's settings to calls of `mlviz.tree`, and from a click back to settings."""

import csv
from collections.abc import Mapping
from typing import Any

import mlviz
from mlviz.datasets import Dataset
from mlviz.errors import InputError
from mlviz.lessons.lesson import Event
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Values, read_number
from mlviz.lessons.tree import choosing
from mlviz.lessons.tree.settings import NO_LIMIT, holds_out


def _tree(name: str, values: Values, data: Recipe, **changes: Any) -> Recipe:
    options = {
        "algorithm": values.algorithm,
        "criterion": None if values.criterion == "own" else values.criterion,
        "max_depth": None if values.depth == NO_LIMIT else values.depth,
        "min_leaf": None if values.leaf == 1 else values.leaf,
        "min_gain": values.gain,
        "prune": None if values.prune == "own" else values.prune,
        "confidence": values.confidence,
        "alpha": values.alpha or None,
        "validation": (values.validation or 0.3) if holds_out(values) else None,
        "seed": values.draw,
    }
    return Recipe(name, mlviz.tree, data, **(options | changes))


def plan(values: Values, data: Recipe) -> Recipe:
    run = _tree("run", values, data)
    if values.mode == "ask":
        return shown(run, ask=_example(values.ask, data.value))
    if values.mode == "choose":
        yours = _tree("run", values, data, choices=choosing.choices(values))
        return shown(yours, greedy=_tree("greedy", values, data))
    return shown(run) if values.mode == "grow" else _what_if(values, data, run)


def _what_if(values: Values, data: Recipe, run: Recipe) -> Recipe:
    before = _tree("before", values, data)
    if values.change == "criterion":
        if not run.value.coding.classes:
            raise InputError(
                "Gini and entropy score classes, and this target is a number. Choose another change."
            )
        other = "entropy" if run.value.settings.criterion == "gini" else "gini"
        before = _tree("before", values, data, criterion=other)
    elif values.change == "add":
        before = _tree("before", values, Recipe("fewer", mlviz.disturb, data, "fewer"))
    else:
        how = {"degrees": values.degrees, "seed": values.draw}
        run = _tree("run", values, Recipe("changed", mlviz.disturb, data, values.change, **how))
    return shown(run, before=before, change=values.change)


def _example(text: str, data: Dataset) -> dict[str, Any]:
    if not text.strip():
        first = data.frame[data.features].head(1).dropna(axis=1).to_dict("records")
        return {str(name): value for row in first for name, value in row.items()}
    cells = [cell.strip() for cell in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))]
    if len(cells) != len(data.features):
        raise InputError(
            f"The example needs {len(data.features)} values, for {', '.join(data.features[:12])}"
            f"{' and so on' * (len(data.features) > 12)}, and has {len(cells)}. Write ? for a gap."
        )
    return {
        name: read_number(cell) if data.is_numeric(name) else cell
        for name, cell in zip(data.features, cells, strict=True)
        if cell not in ("", "?")
    }


def react(event: Event, values: Values) -> Mapping[str, Any]:
    if event["name"] == "ask_point":
        return {"ask": f"{event['x']:.5g}, {event['y']:.5g}"}
    if not event.get("id"):
        return {}
    if event["name"] == "ask_row":
        return {"ask": event["id"]}
    return choosing.after_click(values, event["id"], undo=event["name"] == "undo")
