"""Checking the options of `mlviz.tree`, then growing and pruning."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from mlviz import progress
from mlviz.algorithms.tree import Problem, Rules, TooLarge, Tree, grow, pruning
from mlviz.algorithms.tree.growing import MOST_CELLS, MOST_DEPTH, Choices, Path
from mlviz.datasets import Dataset
from mlviz.datasets.dataset import counted
from mlviz.datasets.splitting import split_rows
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_data, check_number, check_whole
from mlviz.runs.tree.coding import Coding, coding_of, is_quantity
from mlviz.runs.tree.run import HeldOut, TreeRun

ALGORITHMS = {"id3": "entropy", "c45": "gain_ratio", "cart": "gini"}
CRITERIA = ("entropy", "gain_ratio", "gini", "error", "squared_error")
PRUNINGS = ("none", "error_based", "reduced_error", "cost_complexity")


def tree(
    data: Dataset,
    *,
    algorithm: str = "id3",
    criterion: str | None = None,
    max_depth: int | None = None,
    min_leaf: int | None = None,
    min_gain: float = 0.0,
    prune: str | None = None,
    confidence: float = 0.25,
    alpha: float | None = None,
    validation: Dataset | float | None = None,
    seed: int = 0,
    choices: Mapping[Path, Any] | None = None,
) -> TreeRun:
    """Grow a tree by "id3", "c45" or "cart". An option left as None is the algorithm's own.

    `validation` is a table, or the share of the rows to hold out at random. `choices` overrules the greedy
    split at some nodes: {(): "Wind", (1,): ("Humidity", 80)} sets the root and its second child.
    """
    check_data(data)
    rules = rules_of(data, algorithm, criterion, max_depth, min_leaf, min_gain)
    regression = rules.criterion == "squared_error"
    prune = prune or ("error_based" if rules.guards else "none")
    check_choice("prune", prune, PRUNINGS)
    check_number("The confidence", confidence, 1e-6, 0.5)
    check_whole("The seed", seed, 0, 2**63)
    if alpha is not None:
        check_number("alpha", alpha, 0, 1e200)
    if regression and prune == "error_based":
        raise InputError("Error-based pruning counts wrong classes. For a number, prune by cost-complexity.")
    training, rows = data, np.arange(len(data))
    if validation is not None and not isinstance(validation, Dataset):
        check_number("The share of rows to hold out", validation, 0, 1)
        rows, others = split_rows(len(data), validation, seed)
        training, validation = data.take(rows), data.take(others)
    coding = coding_of(training, regression=regression)
    coding = replace(coding, rows=rows[coding.rows])
    held_out = None if validation is None else _held_out(validation, coding)
    wishes = _choices(choices or {}, coding)
    grown = checked_grow(coding.problem, rules, choices=wishes)
    verdicts = _verdicts(grown, coding, prune, confidence, alpha, held_out)
    return TreeRun(
        data, coding, algorithm, rules, grown, prune, confidence, alpha, verdicts, held_out, wishes
    )


def rules_of(
    data: Dataset,
    algorithm: str,
    criterion: str | None,
    max_depth: int | None,
    min_leaf: int | None,
    min_gain: float,
) -> Rules:
    check_choice("algorithm", algorithm, ALGORITHMS)
    criterion = criterion or ("squared_error" if is_quantity(data) else ALGORITHMS[algorithm])
    check_choice("criterion", criterion, CRITERIA)
    guards = algorithm == "c45" and criterion != "squared_error"
    min_leaf = 1 + guards if min_leaf is None else min_leaf
    if max_depth is not None:
        check_whole("The greatest depth", max_depth, 0, 10**9)
    check_whole("The least rows in a leaf", min_leaf, 1, 10**9)
    check_number("The least gain", min_gain, 0, 1e200)
    return Rules(criterion, algorithm == "cart", guards, max_depth, min_leaf, min_gain)


def checked_grow(problem: Problem, rules: Rules, **options: Any) -> Tree:
    """`grow`, with progress reported and a tree too large for memory refused."""
    options.setdefault("watch", progress.report)
    try:
        return grow(problem, rules, **options)
    except TooLarge:
        raise InputError(
            f"This tree grows past the limit of {MOST_DEPTH} levels or {MOST_CELLS:,} numbers in its tables of gains. "
            "Limit its depth, or leave out the features with many categories."
        ) from None


def _held_out(data: Dataset, coding: Coding) -> HeldOut:
    data.require([coding.target])
    y = coding.targets(data.frame)
    kept = y >= 0 if coding.classes else ~np.isnan(y)
    if not kept.any():
        raise InputError(
            "No validation row has a target that the training rows have too. Hold out other rows."
        )
    left_out = counted(int((~kept).sum()), "validation row")
    notes = [] if kept.all() else [f"{left_out} left out for a target that is missing or new to the tree."]
    return HeldOut(coding.columns(data.frame[kept]), y[kept].astype(coding.problem.y.dtype), notes)


def _choices(given: Mapping[Path, Any], coding: Coding) -> Choices:
    choices = {}
    for path, choice in given.items():
        feature, threshold = (
            choice if isinstance(choice, tuple | list) and len(choice) == 2 else (choice, None)
        )
        if not (
            isinstance(path, tuple) and all(isinstance(turn, Integral) and int(turn) >= 0 for turn in path)
        ):
            raise InputError(f"A node is a tuple of branch numbers, such as () or (0, 1), not {path!r}.")
        check_choice("A chosen feature", feature, coding.names)
        if threshold is not None:
            check_number("A chosen threshold", threshold)
            if coding.features[feature] is not None:
                raise InputError(f"“{feature}” holds categories, so it takes no threshold.")
        choices[path] = (coding.names.index(feature), math.nan if threshold is None else float(threshold))
    return choices


def _verdicts(
    grown: Tree, coding: Coding, prune: str, confidence: float, alpha: float | None, held_out: HeldOut | None
) -> list[pruning.Verdict]:
    if prune == "none":
        return []
    if prune == "error_based":
        return list(_reported(grown, pruning.error_based(grown, confidence)))
    if prune == "cost_complexity" and alpha is not None:
        return list(_reported(grown, pruning.cost_complexity(grown, alpha)))
    if held_out is None:
        other = ", or a price alpha for each leaf" * (prune == "cost_complexity")
        raise InputError(f"This pruning needs validation rows{other}. Hold some out, such as validation=0.3.")
    rows = held_out.columns, held_out.y, coding.problem.classes
    if prune == "reduced_error":
        return list(_reported(grown, pruning.reduced_error(grown, *rows)))
    return pruning.best_on_held_out(grown, _reported(grown, pruning.weakest_links(grown)), *rows)


def _reported(grown: Tree, verdicts: Iterable[pruning.Verdict]) -> Iterator[pruning.Verdict]:
    splits = np.count_nonzero(grown.branches)
    for done, verdict in enumerate(verdicts):
        progress.report(done / splits)
        yield verdict
