"""The tree's tables: a node's rows, the rules, and the features' importance."""

import csv
import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.player import Col, Grid, Table
from mlviz.player.theme import class_tone
from mlviz.runs.tree import wording
from mlviz.runs.tree.run import TreeRun
from mlviz.runs.tree.story import Story
from mlviz.scenes.tree import words

MOST_RULES, MOST_COLUMNS = 150, 10


def rules_grid(run: TreeRun) -> Grid:
    """The finished tree as if-then rules."""
    tree = run.tree
    leaves = wording.leaves_in_order(tree)[:MOST_RULES]
    answers, tones = words.answers(run, tree.value[leaves])
    columns = {
        "condition": [wording.rule_text(tree, run.coding, leaf) for leaf in leaves],
        "answer": answers,
        "tone": tones,
        "size": [words.amount(size) for size in tree.size[leaves].tolist()],
        "right": np.where(tree.size[leaves] > 0, tree.value[leaves].max(1), np.nan),
    }
    return Grid(
        Table(columns),
        [
            Col("If", "<<condition>>", left=True),
            Col(f"then {words.short(run.coding.target, 20)}", "**<<answer>>**", tone="tone"),
            Col("Rows", "<<size>>"),
            *([Col("Correct", "<<right:%>>")] if run.coding.classes else []),
        ],
        title="The finished tree: a rule for each leaf"
        if run.leaves <= MOST_RULES
        else f"The first {MOST_RULES} of the finished tree's {run.leaves:,} rules",
    )


def importance_grid(run: TreeRun) -> Grid:
    shares = run.tree.importance(len(run.coding.names))
    order = np.argsort(-shares, kind="stable")[:40]
    return Grid(
        Table({"name": [run.coding.names[feature] for feature in order], "share": shares[order]}),
        [Col("Feature", "<<name>>", left=True), Col("Share of all gain", "<<share:%>>", bar="share")],
    )


def cell_texts(run: TreeRun, feature: int, rows: np.ndarray) -> list[str]:
    categories = run.coding.features[run.coding.names[feature]]
    values, places = np.unique(run.coding.problem.columns[feature, rows], return_inverse=True)
    texts = [
        "?" if np.isnan(value) else wording.plain(value) if categories is None else categories[int(value)]
        for value in values.tolist()
    ]
    return [texts[place] for place in places.tolist()]


def _row_columns(run: TreeRun, rows: np.ndarray) -> tuple[dict[str, Any], list[Col]]:
    """Of a wide table, the features that matter most to the tree. Numbers are printed in the browser."""
    coding, problem = run.coding, run.coding.problem
    features = np.sort(np.argsort(-run.grown.importance(len(coding.names)), kind="stable")[:MOST_COLUMNS])
    y, names = problem.y[rows], words.class_names(run)
    columns: dict[str, Any] = {
        "number": coding.rows[rows] + 1,
        "target": [names[code] for code in y.tolist()] if names else y,
        "tone": [class_tone(code) for code in y.tolist()] if names else "model",
    }
    heads = [Col("Row", "<<number:n>>")]
    for feature in features.tolist():
        as_text = problem.categories[feature] or problem.gappy[feature]
        columns[f"f{feature}"] = cell_texts(run, feature, rows) if as_text else problem.columns[feature, rows]
        heads.append(Col(coding.names[feature], f"<<f{feature}>>"))
    return columns, [*heads, Col(coding.target, "**<<target>>**", tone="tone")]


def rows_grid(story: Story, nodes: np.ndarray) -> Grid:
    """The first rows at the node that the scene value "node" names."""
    most = int(np.clip(6_000 / len(nodes) / min(len(story.run.coding.names), MOST_COLUMNS), 12, 200))
    parts = [[array[:most] for array in story.rows_at(node)] for node in nodes.tolist()]
    rows, node, weight = map(np.concatenate, zip(*parts, strict=True))
    columns, heads = _row_columns(story.run, rows)
    shared = bool((weight < 1).any())
    return Grid(
        Table(columns | {"node": node} | ({"part": weight} if shared else {})),
        [*heads, *([Col("Weight", "<<part>>")] if shared else [])],
        where="node",
        title="<<size>> <<place>>" + (f" (at most {most} are listed)" if story.tree.size[0] > most else ""),
    )


def example_text(cells: Sequence[str]) -> str:
    """As it is typed into the lesson's settings."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(cells)
    return line.getvalue()


def examples_grid(run: TreeRun) -> Grid:
    """Rows to ask the tree about."""
    count, features = len(run.coding.rows), len(run.coding.names)
    rows = np.unique(np.linspace(0, count - 1, min(count, 60, max(3000 // features, 5))).astype(int))
    columns, heads = _row_columns(run, rows)
    cells = zip(*(cell_texts(run, feature, rows) for feature in range(features)), strict=True)
    return Grid(
        Table(columns | {"id": [example_text(row) for row in cells]}), heads, click="ask_row", button="Ask"
    )
