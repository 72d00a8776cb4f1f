"""The tree itself: where each node stands at each step, and what it says. cards.py draws it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mlviz.algorithms.tree import Stop
from mlviz.player import Axis, Key, Table, View
from mlviz.player.notation import number
from mlviz.player.theme import class_tone
from mlviz.runs.tree import wording
from mlviz.runs.tree.run import TreeRun
from mlviz.runs.tree.sheet import Sheet
from mlviz.runs.tree.story import NEVER, Story, final_story
from mlviz.scenes.tree import words
from mlviz.scenes.tree.cards import LEVEL, NAMED, cards_spec
from mlviz.scenes.tree.layout import tidy
from mlviz.scenes.tree.sketch import sketch_table

_LETTER = 7.0  # pixels
_MOST_INSET_KEYS = 4
_WIDTHS = {"question": 1, "answer": 1, "branch": 1, "counts": 0.8}  # of a character, in letters
_BRIEFLY = {
    Stop.EMPTY: "empty",
    Stop.DEPTH: "at limit",
    Stop.FEW: "too few",
    Stop.ALIKE: "rows alike",
    Stop.GAIN: "low gain",
    Stop.GUARDS: "guards",
    Stop.PRUNED: "pruned",
}


def tree_view(run: TreeRun, title: str = "") -> View:
    """The whole finished tree, the same at every step."""
    return diagram(final_story(run).at_once(), title=title)[0]


def diagram(
    story: Story,
    *,
    focus: np.ndarray | None = None,
    reached: Mapping[int, int] | None = None,
    preview: Sheet | None = None,
    overview: bool = False,
    inset_key: bool = False,
    name: str = "focus",
    title: str = "",
) -> tuple[View, dict[str, Any]]:
    """The view, and the scene values with which it follows the node in `focus` at each step.

    `reached` lights a path: it gives the step at which each of its nodes is reached. `preview` sketches the
    selected candidate's branches at step 0. `overview` fits the whole tree into the last step. `inset_key` draws
    a short legend in the picture's corner, which saves the line above it.
    """
    run, tree, nodes = story.run, story.tree, story.drawn
    parent = np.searchsorted(nodes, tree.parent[nodes])
    x, depth, texts = tidy(parent), tree.depth[nodes], _texts(story, parent)
    judged = {verdict.node: step for step, verdict in story.verdicts.items()}
    split = story.split_at[nodes]
    arrival = np.array([(reached or {}).get(node, NEVER) for node in nodes.tolist()])
    before = np.maximum(nodes - tree.first_child[nodes[parent]], 0)
    standing = story.gone[nodes] == NEVER
    last_x = _closed_up(x, parent, standing)
    room = np.minimum(_room(x, depth), np.where(standing, _room(last_x, np.where(standing, depth, -1)), 2))
    letters = np.max([np.char.str_len(texts[key]) * share for key, share in _WIDTHS.items()], axis=0)
    widths = np.clip(letters * _LETTER + 14, 45, 130)
    unit = float((widths / room).max())
    shared = {
        "node": nodes,
        "room": room.astype(np.float32),
        "own_x": x.astype(np.float32),
        "parent_x": x[parent].astype(np.float32),
        "own_last": last_x.astype(np.float32),
        "parent_last": last_x[parent].astype(np.float32),
        "depth": depth,
        "born": story.born[nodes],
        "gone": story.gone[nodes],
        "above": np.array(texts.pop("above")),
        "near": np.where(
            (depth > 0) & (focus is not None), (split if reached is None else arrival)[parent], NEVER
        ),
        "before": before,
        "after": tree.branches[nodes[parent]] - 1 - before,
    }
    columns = {
        "split": split,
        "waits": np.where(split < NEVER, split, 0),
        "cut": story.cut_at[nodes],
        "judged": [judged.get(node, NEVER) for node in nodes.tolist()],
        "reached": arrival,
        "untold": (split < NEVER) & ~np.isin(nodes, story.told),
        "flow": (tree.size[nodes] / tree.size[0]).astype(np.float32),
    }
    owner, bars = _bars(story)
    fixed = {"unit": unit, "card": float(widths.max()), "closing": len(story.kinds) - 1}
    ends: dict[str, Any] = _frame(x, depth) | {"across": 0.0, "down": 0.0}
    values: dict[str, Any] = {}
    if focus is not None:
        ends |= {"across": unit, "down": LEVEL if reached is None else NAMED + 10}
        at = np.searchsorted(nodes, focus)
        values = {f"{name}_x": np.append(x[at[:-1]], last_x[at[-1]]), f"{name}_y": depth[at] - 0.3}
        if overview:
            last = _frame(last_x[standing], depth[standing]) | {"across": 0.0, "down": 0.0}
            # The player keeps zoom and folds while the axes stay the same, so another tree needs other names.
            names = {end: f"{name}_{end}_{len(nodes)}_{depth.max()}" for end in ends}
            values |= {names[end]: np.append([ends[end]] * (len(at) - 1), last[end]) for end in ends}
            ends = names
    keys = words.class_keys(run)
    inset = keys if inset_key and len(keys) <= _MOST_INSET_KEYS else []
    view = View(
        cards_spec(preview is not None),
        {
            "nodes": Table(shared | columns | texts | fixed),
            "bars": Table({key: column[owner] for key, column in shared.items()} | bars | fixed),
            "keys": _keys_table(inset),
            **({"sketch": sketch_table(preview)} if preview else {}),
        },
        Axis(ends["left"], ends["right"], least_unit=ends["across"]),
        Axis(ends["bottom"], -0.4, least_unit=ends["down"]),
        title=title,
        legend=[] if inset else keys,
        selects="about",
        toggles="node",
        zoom=True,
        follow=None if focus is None else (f"{name}_x", f"{name}_y"),
    )
    return view, values


def _frame(x: np.ndarray, depth: np.ndarray) -> dict[str, float]:
    return {
        "left": float(x.min()) - 0.55,
        "right": float(x.max()) + 0.55,
        "bottom": max(int(depth.max()), 2) + 0.56,
    }


def _room(x: np.ndarray, depth: np.ndarray) -> np.ndarray:
    """The width that each node may take, from 1 to 2: up to its neighbours, and within the picture."""
    order, room = np.lexsort((x, depth)), np.empty(len(x))
    gaps = np.where(np.diff(depth[order]) == 0, np.diff(x[order]), np.inf)
    room[order] = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    to_edge = np.minimum(x - x[depth >= 0].min(), x[depth >= 0].max() - x)
    return np.clip(np.minimum(room, 1.1 + 2 * to_edge), 1, 2)


def _keys_table(keys: list[Key]) -> Table:
    names = [words.short(key.label, 14) for key in keys]
    widths = [14 + _LETTER * len(name) for name in names]
    return Table(
        {"place": range(len(keys)), "name": names, "tone": [key.tone for key in keys], "width": widths}
    )


def _closed_up(x: np.ndarray, parent: np.ndarray, standing: np.ndarray) -> np.ndarray:
    """Nodes stay put while the tree grows and is pruned. Only at the end do those left close up the gaps."""
    if standing.all():
        return x
    closed, tight = x.copy(), tidy((np.cumsum(standing) - 1)[parent[standing]])
    closed[standing] = tight + np.clip(0, x.min() - tight.min(), x.max() - tight.max())
    return closed


def _texts(story: Story, parent: np.ndarray) -> dict[str, list[str]]:
    run, tree, nodes = story.run, story.tree, story.drawn.tolist()
    classes = run.coding.problem.classes
    answers, tones = words.answers(run, tree.value[nodes])
    above = ["-"]
    for place in parent[1:].tolist():
        above.append(f"{above[place]}{nodes[place]}-")
    branches = [
        text
        for node in story.told
        for text in wording.branch_texts(tree, run.coding, tree.table[node], tree.feature[node])
    ]
    features, stops, sizes = (array[nodes].tolist() for array in (tree.feature, tree.stop, tree.size))
    counts = (tree.value[nodes] * tree.size[nodes, None]).tolist()
    return {
        "above": above,
        "question": [words.feature_name(run, feature) if feature >= 0 else "" for feature in features],
        "answer": answers,
        "tone": tones,
        "branch": ["", *branches],
        "counts": [
            words.counts_text([round(part, 1) for part in parts])
            if 0 < classes <= 3
            else words.rows_text(size)
            for parts, size in zip(counts, sizes, strict=True)
        ],
        "stopped": [_BRIEFLY.get(stop, "") for stop in stops],
        "more": [f"+ {words.leaves_text(count)}" for count in story.leaves_below[nodes].tolist()],
        "about": [_about(story, node) for node in nodes],
    }


def _about(story: Story, node: int) -> str:
    """What pointing at a node says."""
    tree, rows = story.tree, words.rows_text(story.tree.size[node])
    if tree.stop[node]:
        return f"A leaf of {rows}: {wording.REASONS[tree.stop[node]]}."
    more = "Pruning makes it a leaf." if story.cut_at[node] < NEVER else "Double-click to fold."
    return f"{rows}, {words.measure(story.run).name} {number(tree.impurity[node])}. {more}"


def _bars(story: Story) -> tuple[np.ndarray, dict[str, Any]]:
    """For classes, their shares end to end; for a number, a bar as long as the mean is high."""
    tree, y = story.tree, story.run.coding.problem.y
    value = tree.value[story.drawn]
    if story.run.coding.classes:
        owner, place = np.nonzero(value * tree.size[story.drawn, None])
        high = value.cumsum(1)[owner, place]
        low, tones = high - value[owner, place], [class_tone(index) for index in place.tolist()]
    else:
        level = (value[:, 0] - y.min()) / (np.ptp(y) or 1)
        owner, tones = np.tile(np.arange(len(value)), 2), ["model"] * len(value) + ["grid"] * len(value)
        low, high = np.append(level * 0, level), np.append(level, level * 0 + 1)
    return owner, {"low": low.astype(np.float32), "high": high.astype(np.float32), "tone": tones}
