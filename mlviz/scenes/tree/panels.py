"""Which panels stand beside the growing tree, and which wait behind tabs."""

from dataclasses import replace

import numpy as np

from mlviz.algorithms.tree.sizes import log_tree_count
from mlviz.player import Column, Node, Row, Tabs, Text, View
from mlviz.player.notation import slot_text
from mlviz.runs.tree.run import TreeRun
from mlviz.runs.tree.sheet import Sheet
from mlviz.runs.tree.story import Story
from mlviz.scenes.matrix import confusion_panel
from mlviz.scenes.tree import gains, listings
from mlviz.scenes.tree.diagram import tree_view
from mlviz.scenes.tree.errors import error_of, errors_view
from mlviz.scenes.tree.regions import has_regions, regions
from mlviz.scenes.tree.thresholds import thresholds_view

MOST_MATRIX_CLASSES = 12
_WHY_GREEDY = (
    "A greedy tree takes the best next question and never looks back, so it need not be the smallest.",
    "But there are too many trees to try. With d yes/no features there are "
    + ", ".join(
        f"**{slot_text(round(10 ** log_tree_count(d)), 'n' * (d < 5))}** for d = {d}" for d in (3, 4, 5, 6)
    )
    + ".",
    "Finding the smallest tree that fits is NP-hard, so no fast way is known.",
)


def panels(
    story: Story, sheet: Sheet, tree: View, results: dict[str, np.ndarray], greedy: TreeRun | None
) -> Row:
    """Three panels. With the working that makes four, which is as many as a class can follow."""
    run = story.run
    plane = regions(story, story.nodes, spot="spot") if has_regions(run) else None
    unscored, scored = gains.candidates_grids(sheet, choosing=bool(greedy))
    outcome, importance = _results(story, results), listings.importance_grid(run)
    if plane and run.held_out and not greedy:  # overfitting shows in the regions and the errors together
        outcome |= {"Gains": replace(scored, title="Candidates <<place>>"), "Importance": importance}
        return Row([_pictures(story, sheet, tree, greedy), plane, Tabs(outcome)], (1.2, 1, 0.95))
    tables = {"Candidates": unscored} if len(story.told) else {}
    table = Tabs(tables | {"Gains": scored, "Importance": importance}, follows="panel")
    if plane:
        outcome = {"Regions": plane} | outcome
    few = ("8.6em" if greedy else "7.9em", 1)
    side = Column(
        [table, Tabs(outcome) if len(outcome) > 1 else outcome["Error"]],
        few if len(run.coding.names) <= 2 else (1, 1.05),
    )
    return Row([_pictures(story, sheet, tree, greedy), side], (1.4 if plane else 1.85, 1))


def _pictures(story: Story, sheet: Sheet, tree: View, greedy: TreeRun | None) -> Tabs:
    run = story.run
    tabs: dict[str, Node] = {"Tree": tree}
    if greedy:
        tabs["Compare"] = Row([tree_view(run, "Yours"), tree_view(greedy, "Greedy")])
        why = Text(_WHY_GREEDY, title="Why not try every tree?")
        tabs["Your splits"] = Column([gains.choices_grid(run), why])
    tabs["Rows"] = listings.rows_grid(story, np.union1d(story.told, [0]))
    tabs["Branches"] = gains.branches_grid(sheet)
    if not run.coding.problem.categories.all():
        tabs["Thresholds"] = thresholds_view(story, sheet, choosing=bool(greedy))
    tabs["Rules"] = listings.rules_grid(run)
    return Tabs(tabs)


def _results(story: Story, results: dict[str, np.ndarray]) -> dict[str, Node]:
    run, names = story.run, story.run.coding.classes.names if story.run.coding.classes else []
    errors = {name: error_of(result) for name, result in results.items()}
    tabs: dict[str, Node] = {"Error": errors_view(story.leaves(), errors, classes=bool(names))}
    if 0 < len(names) <= MOST_MATRIX_CLASSES:
        rows = "held" if run.held_out else "training"
        title = f"<<{rows}_wrong:n>> of <<{rows}_rows:n>> {'validation ' * bool(run.held_out)}rows wrong"
        matrix = {"Confusion": confusion_panel(results[rows], names, title=title)}
        tabs = tabs | matrix if run.held_out or len(names) > 4 else matrix | tabs
    return tabs
