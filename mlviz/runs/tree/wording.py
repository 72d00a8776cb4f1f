"""A tree in words: its thresholds, branches, leaves and rules."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mlviz.algorithms.tree import Stop, Tree
from mlviz.algorithms.tree.pruning import ancestors
from mlviz.runs.tree.coding import Coding

REASONS = {
    Stop.PURE: "its rows all agree",
    Stop.EMPTY: "no training row came this way, so it answers as its parent would",
    Stop.DEPTH: "it is at the depth limit",
    Stop.FEW: "no split leaves enough rows in two branches",
    Stop.ALIKE: "no feature tells its rows apart",
    Stop.GAIN: "its best gain is below the least allowed",
    Stop.GUARDS: "no split passes C4.5's guards",
    Stop.SLIVERS: "less than one whole row disagrees",
    Stop.PRUNED: "it was pruned",
}


def plain(value: float, figures: int = 15) -> str:
    value = float(f"{value:.{figures}g}") + 0.0
    text = (
        np.format_float_positional(value, trim="-")
        if value == 0 or 1e-7 <= abs(value) < 1e16
        else repr(value)
    )
    return text.replace("-", "−")


def cut_text(threshold: float, below: float, above: float) -> str:
    """Seven figures, or as many more as it takes for the printed cut to part the same rows as the stored one."""
    figures = next((n for n in range(7, 17) if below < float(f"{threshold:.{n}g}") < above), 17)
    return plain(threshold, figures)


def group_text(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{{{', '.join(names)}}}"


def threshold_text(tree: Tree, table: int, feature: int) -> str:
    """Of a candidate. `table` is a node's place among those that have candidates."""
    assert tree.candidates
    found = tree.candidates
    return cut_text(*(float(part[table, feature]) for part in (found.threshold, found.below, found.above)))


def groups(tree: Tree, coding: Coding, table: int, feature: int) -> list[list[str]]:
    """The categories of each branch of a candidate."""
    assert tree.candidates
    categories = coding.features[coding.names[feature]] or []
    first = coding.problem.categories[:feature].sum()
    routes = tree.candidates.routes[table, first : first + len(categories)].tolist()
    found: list[list[str]] = [[] for _ in range(max([1, *routes]) + 1)]
    for category, branch in zip(categories, routes, strict=True):
        if branch >= 0:
            found[branch].append(category)
    return found


def branch_texts(tree: Tree, coding: Coding, table: int, feature: int) -> list[str]:
    if coding.problem.categories[feature]:
        return [group_text(names) for names in groups(tree, coding, table, feature)]
    cut = threshold_text(tree, table, feature)
    return [f"≤ {cut}", f"> {cut}"]


def conditions(tree: Tree, coding: Coding, node: int) -> list[str]:
    """What is true of the rows that reach a node, with each feature named once."""
    path = [*ancestors(tree, node)[::-1], node]
    bounds: dict[int, list[str]] = {}
    for parent, child in pairwise(path):
        feature, branch, table = tree.feature[parent], child - tree.first_child[parent], tree.table[parent]
        name, ends = coding.names[feature], bounds.setdefault(feature, ["", coding.names[feature], ""])
        if math.isnan(tree.threshold[parent]):
            names = groups(tree, coding, table, feature)[branch]
            ends[1] = f"{name} {'=' if len(names) == 1 else 'in'} {group_text(names)}"
        else:
            ends[0 if branch else 2] = threshold_text(tree, table, feature)
    return [
        f"{low} < {name} ≤ {high}"
        if low and high
        else name + (f" > {low}" if low else f" ≤ {high}" if high else "")
        for low, name, high in bounds.values()
    ]


def rule_text(tree: Tree, coding: Coding, leaf: int) -> str:
    return " and ".join(conditions(tree, coding, leaf)) or "always"


def leaves_in_order(tree: Tree) -> list[int]:
    """From left to right."""
    leaves, waiting = [], [0]
    while waiting:
        node = waiting.pop()
        waiting += reversed(tree.children(node))
        if tree.feature[node] < 0:
            leaves.append(node)
    return leaves
