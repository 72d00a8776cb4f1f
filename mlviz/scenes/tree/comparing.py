"""Two trees growing side by side: one from before a change, and one from after it."""

from typing import Any

import numpy as np

from mlviz.player import Col, Column, Grid, Node, Row, Scene, Table, Tabs, Timeline
from mlviz.runs.checks import check_choice
from mlviz.runs.tree.run import TreeRun
from mlviz.runs.tree.story import Story, final_story
from mlviz.scenes.tree import words
from mlviz.scenes.tree.diagram import diagram
from mlviz.scenes.tree.errors import error_of
from mlviz.scenes.tree.regions import has_regions, regions, regions_notes

# The two trees' titles, what was changed, and what that shows.
CHANGES = {
    "": ("Before", "After", "Two trees, to be grown side by side.", ""),
    "resample": (
        "The rows as they are",
        "Resampled",
        "The right tree learns from the same rows, drawn again with replacement.",
        "One changed split changes all below it, which is why forests average many trees.",
    ),
    "add": (
        "Four fifths of the rows",
        "All the rows",
        "The right tree also has the last fifth of the rows.",
        "New rows can change any split, even the root, so a tree must be rebuilt, not updated.",
    ),
    "rescale": (
        "As measured",
        "Rescaled × 1,000",
        "For the right tree, the first numeric feature is multiplied by 1,000.",
        "A tree uses only the order of the values, so it needs no scaling.",
    ),
    "outlier": (
        "As measured",
        "With an outlier",
        "For the right tree, the largest value of the first numeric feature is moved far out.",
        "The outlier keeps its place in the order, so the tree hardly cares.",
    ),
    "rotate": (
        "As measured",
        "Rotated",
        "The right tree learns from the same points, rotated.",
        "Every cut is parallel to an axis, so a slanting boundary takes a staircase.",
    ),
    "criterion": (
        "The other criterion",
        "The chosen criterion",
        "The two trees score their splits differently.",
        "Questions that halve the rows give a balanced tree, about log₂n deep; a lopsided one can be n − 1 deep.",
    ),
}
_SENTENCES = {
    "start": "<<opening>> Will the two ask the same questions?",
    "same": "Split <<step:n>> is [[good|on the same feature, with the same counts]]: **<<left>>** and **<<right>>**.",
    "other": "Split <<step:n>> [[warn|differs]]. Left: **<<left>>**. Right: **<<right>>**.",
    "end": "The left tree has **<<left>>**; the right has **<<right>>**. <<moral>>",
}


def comparing_scene(run: TreeRun, before: TreeRun, change: str) -> Scene:
    check_choice("change", change, CHANGES)
    *titles, opening, moral = CHANGES[change]
    if change == "criterion":
        titles = [f"By {words.measure(tree).score}" for tree in (before, run)]
    stories = [final_story(before), final_story(run)]
    steps = max(len(story.told) for story in stories) + 2
    values: dict[str, Any] = {"opening": opening, "moral": moral}
    trees: list[Node] = []
    planes: list[Node] = []
    following: dict[str, Any] = {}
    for side, story, title in zip(("left", "right"), stories, titles, strict=True):
        focus = np.pad(story.told, (1, steps - 1 - len(story.told)))
        view, follows = diagram(story, focus=focus, name=side, title=title, overview=True)
        trees.append(view)
        following |= follows
        splits = [words.question(story.run, node) for node in story.told]
        values[side] = [
            "",
            *splits,
            *["already finished"] * (steps - 2 - len(splits)),
            f"{words.leaves_text(story.run.leaves)} and depth {story.run.depth}",
        ]
        if has_regions(story.run):
            planes.append(
                regions(
                    story,
                    focus,
                    editable=change != "" and (side == "right") == (change == "add"),
                    title=title,
                )
            )
    same = [_same(stories, place) for place in range(steps - 2)]
    values["case"] = ["start", *np.where(same, "same", "other").tolist(), "end"]
    tabs = {"Trees": Row(trees)}
    if len(planes) == 2:
        tabs = tabs | {"Regions": Row(planes)} if change == "criterion" else {"Regions": Row(planes)} | tabs
    return Scene(
        "Two trees",
        Timeline(steps, "compare"),
        _SENTENCES,
        values | following,
        Column([Tabs(tabs) if len(tabs) > 1 else Row(trees), _summary(stories, titles, steps)], (1, "6.6em")),
        smooth=tuple(following),
        notes=[*run.coding.notes, *regions_notes(run)],
        question="Will the next split be the same in both trees?",
    )


def _same(stories: list[Story], place: int) -> bool:
    if any(place >= len(story.told) for story in stories):
        return False
    left, right = (
        (
            story.run.coding.names[story.tree.feature[node]],
            story.tree.size[story.tree.children(node)].tolist(),
        )
        for story in stories
        for node in [story.told[place]]
    )
    return left == right


def _summary(stories: list[Story], titles: list[str], steps: int) -> Grid:
    def by_step(series: list[np.ndarray]) -> np.ndarray:
        return np.column_stack(
            [one[np.minimum(np.append(np.arange(steps - 1), 10**6), len(one) - 1)] for one in series]
        )

    runs = [story.run for story in stories]
    error = "<<error:%>>" if all(run.coding.classes for run in runs) else "<<error>>"
    columns = {
        "name": titles,
        "leaves": by_step([story.leaves() for story in stories]),
        "error": by_step([error_of(story.results()) for story in stories]),
        "depth": [run.depth for run in runs],
        "questions": [run.questions for run in runs],
    }
    heads = [
        Col("Tree", "**<<name>>**", left=True),
        Col("Leaves now", "<<leaves:n>>"),
        Col("Training error now", error),
        Col("Most questions, when finished", "<<depth:n>>"),
        Col("Average questions", "<<questions>>"),
    ]
    return Grid(Table(columns), heads)
