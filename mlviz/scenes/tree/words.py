"""The short phrases that the tree's panels share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlviz.algorithms.tree import Tree, favourite
from mlviz.datasets.dataset import counted
from mlviz.player import Key
from mlviz.player.notation import number
from mlviz.player.theme import class_tone
from mlviz.runs.tree import wording
from mlviz.runs.tree.run import TreeRun
from mlviz.scenes import charts


class Measure(NamedTuple):
    name: str
    symbol: str  # LaTeX
    score: str  # what the candidates are ranked by


MEASURES = {
    "entropy": Measure("entropy", "H", "information gain"),
    "gain_ratio": Measure("entropy", "H", "gain ratio"),
    "gini": Measure("Gini impurity", r"\text{Gini}", "Gini gain"),
    "error": Measure("error", r"\text{Err}", "fall in error"),
    "squared_error": Measure("variance", r"\text{Var}", "fall in variance"),
}


def measure(run: TreeRun) -> Measure:
    return MEASURES[run.settings.criterion]


def short(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def listed(parts: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def feature_name(run: TreeRun, feature: int) -> str:
    """Where room is short, "mass (g)" drops its unit, unless another feature would then read the same."""
    name = run.coding.names[feature]
    bare = name.rpartition(" (")[0]
    if len(name) < 13 or not (bare and name.endswith(")")):
        return name
    return bare if sum(other.startswith(bare) for other in run.coding.names) == 1 else name


def question(run: TreeRun, node: int) -> str:
    """A split's feature, with its threshold if it has one."""
    tree = run.grown
    feature = tree.feature[node]
    if feature < 0:
        return ""
    cut = (
        ""
        if run.coding.problem.categories[feature]
        else f" ≤ {wording.threshold_text(tree, tree.table[node], feature)}"
    )
    return short(feature_name(run, feature), 30) + cut


def amount(rows: float) -> str:
    """A count of rows, which gaps can make fractional."""
    return f"{round(rows):,}" if abs(rows - round(rows)) < 1e-6 else f"{rows:,.2f}".rstrip("0").rstrip(".")


def rows_text(rows: float) -> str:
    return f"{amount(rows)} row{'s' * (amount(rows) != '1')}"


def leaves_text(count: int) -> str:
    return counted(count, "leaf", "leaves")


def class_names(run: TreeRun) -> list[str]:
    return charts.signed(run.coding.classes.names) if run.coding.classes else []


def class_keys(run: TreeRun) -> list[Key]:
    """No legend for more classes than there are colours."""
    names = class_names(run)
    return charts.class_keys(names) if len(names) <= 10 else []


def answers(run: TreeRun, values: np.ndarray) -> tuple[list[str], list[str]]:
    """What these outputs predict, and its tone."""
    names = class_names(run)
    if not names:
        return [number(value) for value in values[:, 0].tolist()], ["model"] * len(values)
    places = favourite(values).tolist()
    return [names[place] for place in places], [class_tone(place) for place in places]


def counts_text(counts: Sequence[float], separator: str = " : ") -> str:
    return separator.join(amount(count).replace(",", "") for count in counts)


def mixture(run: TreeRun, tree: Tree, node: int) -> str:
    """Such as "9 Yes and 5 No"."""
    if not run.coding.classes:
        return f"mean {number(tree.value[node, 0])}"
    counts = (tree.value[node] * tree.size[node]).tolist()
    parts = [
        f"{amount(count)} {'of class ' * name.lstrip('+−-')[:1].isdigit()}{short(name, 20)}"
        for name, count in zip(class_names(run), counts, strict=True)
        if count > 0
    ]
    return f"{len(parts)} classes" if len(parts) > 3 else listed(parts)


def place(run: TreeRun, node: int) -> str:
    """Where a node is, by the branch that leads to it."""
    tree = run.grown
    parent = tree.parent[node]
    if parent < 0:
        return "at the root"
    feature = tree.feature[parent]
    branch = wording.branch_texts(tree, run.coding, tree.table[parent], feature)[
        node - tree.first_child[parent]
    ]
    deep = bool(tree.depth[node] > 1)  # there "where" would claim all the rows that pass this one test
    link = ""
    if run.coding.problem.categories[feature]:
        link = "in " if branch.startswith("{") else "= " * deep
        link = link if deep else f"is {link}"
    return f"{'in the branch' if deep else 'where'} {short(feature_name(run, feature), 24)} {link}{short(branch, 24)}"
