"""The table of gains: a line for each candidate, and the same in full with a line for each branch."""

import json
from typing import Any

import numpy as np

from mlviz.algorithms.tree.pruning import ancestors
from mlviz.player import Col, Grid, Table
from mlviz.runs.tree import wording
from mlviz.runs.tree.run import TreeRun
from mlviz.runs.tree.sheet import Sheet
from mlviz.scenes.tree import words

MOST_BRANCHES = 12


def path_to(run: TreeRun, node: int) -> list[int]:
    tree = run.grown
    return [
        int(step - tree.first_child[tree.parent[step]]) for step in [node, *ancestors(tree, node)][-2::-1]
    ]


def choice_ids(sheet: Sheet) -> list[str]:
    """What a click sends back to the lesson: the node's path, the feature and, for a number, no threshold yet."""
    run, coding = sheet.run, sheet.run.coding
    return [
        json.dumps(
            [path_to(run, node), coding.names[feature], *[None] * (not coding.problem.categories[feature])],
            ensure_ascii=False,
        )
        for node, feature in zip(sheet.node.tolist(), sheet.feature.tolist(), strict=True)
    ]


def scores(sheet: Sheet) -> np.ndarray:
    return sheet["ratio"] if sheet.run.settings.criterion == "gain_ratio" else sheet["gain"] - sheet["fee"]


def _marks(sheet: Sheet) -> dict[str, Any]:
    best, chosen = sheet["best"], sheet.chosen
    tied = best & (np.bincount(sheet.node, best)[sheet.node] > 1)
    cases = {
        "✓ tie": chosen & tied,
        "✓": chosen,
        "tie": tied,
        "best": best,
        "no split": np.array([not labels for labels in sheet.labels], dtype=bool),
        "too few": ~sheet["usable"],
        "low gain": ~sheet["eligible"],
    }
    return {
        "mark": np.select(list(cases.values()), list(cases), ""),
        "tone": np.select([chosen, best, ~sheet["eligible"]], ["good", "warn", "muted"], ""),
    }


def _names(sheet: Sheet) -> list[str]:
    """A two-way split is named with its first branch."""
    run, names = sheet.run, []
    for feature, labels in zip(sheet.feature.tolist(), sheet.labels, strict=True):
        categories = run.coding.problem.categories[feature]
        two_way = labels and (run.settings.binary or not categories)
        branch = f"{':' * bool(categories)} {words.short(labels[0], 30)}" if two_way else ""
        names.append(words.feature_name(run, feature) + branch)
    return names


def candidates_grids(sheet: Sheet, *, choosing: bool) -> tuple[Grid, Grid]:
    """The candidates unscored, in an order that gives no winner away, and then with their gains."""
    run, ratio = sheet.run, sheet.run.settings.criterion == "gain_ratio"
    score, most = np.maximum(scores(sheet), 0), np.zeros(len(run.grown.size))
    np.maximum.at(most, sheet.node, score)
    both = {
        "candidate": np.arange(len(score)),
        "node": sheet.node,
        "name": np.array(_names(sheet), dtype=object),
    }
    if choosing:
        both["id"] = np.array(choice_ids(sheet), dtype=object)
    order = unscored_order(sheet)
    sizes = [
        words.counts_text(row[row > 0][:5].tolist(), " + ") + " + …" * bool((row > 0).sum() > 5)
        for row in sheet.sizes[order]
    ]
    unscored = {name: column[order] for name, column in both.items()} | {"sizes": sizes}
    scored = both | {name: sheet[name] for name in ("weighted", "gain", "ratio")} | _marks(sheet)
    scored["bar"] = (score / np.where(most > 0, most, 1)[sheet.node]).astype(np.float32)
    heads = [
        Col("Candidate", "<<name>>", left=True, tone="tone"),
        Col("Gain", "<<gain:f>>") if ratio else Col("Weighted", "<<weighted:f>>"),
        Col("Ratio", "<<ratio:f>>", bar="bar") if ratio else Col("Gain", "<<gain:f>>", bar="bar"),
        Col("", "**<<mark>>**", tone="tone"),
    ]

    def grid(columns: dict[str, Any], heads: list[Col]) -> Grid:
        use = "choose" * choosing
        return Grid(
            Table(columns), heads, key="candidate", choose=True, where="node", click=use, button="Use"
        )

    plain = [Col("Candidate", "<<name>>", left=True), Col("Rows in each branch", "<<sizes>>")]
    return grid(unscored, plain), grid(scored, heads)


def unscored_order(sheet: Sheet) -> np.ndarray:
    """Node by node, in the order of the table's columns."""
    return np.lexsort((sheet.feature, sheet.node))


def branches_grid(sheet: Sheet) -> Grid:
    """A candidate's own figures stand on each of its lines, so that any line can be read alone."""
    run, names = sheet.run, words.class_names(sheet.run)
    shown = np.array([min(len(labels), MOST_BRANCHES) for labels in sheet.labels], dtype=int)
    owner = np.repeat(np.arange(len(shown)), shown)
    turn = np.arange(len(owner)) - (np.cumsum(shown) - shown)[owner]
    counts, sizes = sheet.counts[owner, turn], sheet.sizes[owner, turn]
    marks = _marks(sheet)
    features = np.array(run.coding.names, dtype=object)[sheet.feature[owner]]
    columns = {
        "candidate": owner,
        "node": sheet.node[owner],
        "name": np.where(turn == 0, features, ""),
        "branch": [words.short(label, 40) for labels in sheet.labels for label in labels[:MOST_BRANCHES]],
        "size": sizes,
        "counts": [words.counts_text(parts) for parts in counts.tolist()] if names else counts[:, 0],
        "impurity": sheet.impurities[owner, turn],
        **{name: sheet[name][owner] for name in ("weighted", "gain")},
        "mark": np.where(turn == 0, marks["mark"][owner], ""),
        "tone": marks["tone"][owner],
        "figure_tone": np.where(turn == 0, marks["tone"][owner], "muted"),
    }
    heads = [
        Col("Candidate", "**<<name>>**", left=True, tone="tone"),
        Col("Branch", "<<branch>>", left=True),
        Col("Rows", "<<size>>"),
        Col(words.short(" : ".join(names), 32) or "Mean", "<<counts>>"),
        Col(words.measure(run).name.capitalize(), "<<impurity:f>>"),
        Col("Weighted", "<<weighted:f>>", tone="figure_tone"),
        Col("Gain", "<<gain:f>>", tone="figure_tone"),
        Col("", "**<<mark>>**", tone="tone"),
    ]
    long = any(len(labels) > MOST_BRANCHES for labels in sheet.labels)
    title = "Every candidate's branches <<place>>" + f" (the first {MOST_BRANCHES} of each)" * long
    return Grid(Table(columns), heads, key="candidate", choose=True, where="node", title=title)


def _choices(run: TreeRun) -> list[tuple[str, str, str]]:
    """Each of the user's own splits, where it is (nowhere, if it is not used), and its id."""
    tree, rows = run.grown, []
    for path, (feature, threshold) in run.choices.items():
        node, name = 0, run.coding.names[feature]
        for turn in path:
            node = tree.first_child[node] + turn if node >= 0 and turn < tree.branches[node] else -1
        used = node >= 0 and tree.feature[node] == feature
        split = name if np.isnan(threshold) else f"{name} ≤ {wording.plain(threshold)}"
        where = words.place(run, node) if used else ""
        rows.append((split, where, json.dumps([list(path), name], ensure_ascii=False)))
    return rows


def choices_notes(run: TreeRun) -> list[str]:
    unused = ", ".join(words.short(split, 40) for split, where, _ in _choices(run) if not where)
    return [f"Not used: {unused}. A split must send rows down at least two branches of its node."] * bool(
        unused
    )


def choices_grid(run: TreeRun) -> Grid:
    """The user's own splits, each with a button that takes it back."""
    rows = [(split, where or "not used", sent) for split, where, sent in _choices(run)]
    columns = {name: [row[place] for row in rows] for place, name in enumerate(["split", "where", "id"])}
    return Grid(
        Table(columns),
        [Col("Your split", "<<split>>", left=True), Col("Where", "<<where>>", left=True)],
        click="undo",
        button="Undo",
        title="" if rows else "None yet. Press Use beside a candidate, or click a threshold.",
    )
