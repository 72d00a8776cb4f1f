"""One example walking from the root to a leaf."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mlviz.datasets.dataset import counted, label_name
from mlviz.errors import InputError
from mlviz.player import Col, Column, Grid, Line, Node, Row, Scene, Table, Tabs, Timeline, Working
from mlviz.player.notation import relation
from mlviz.runs.tree import wording
from mlviz.runs.tree.run import TreeRun
from mlviz.runs.tree.story import final_story
from mlviz.scenes.tree import listings, words
from mlviz.scenes.tree.diagram import diagram
from mlviz.scenes.tree.regions import has_regions, regions, regions_notes

MOST_VISITED = 400
_ASKED = "Question <<count:n>>: what is **<<asked>>**?"
_SENTENCES = {
    "question": f"{_ASKED} It is **<<given>>**, so the example takes the branch [[model|<<branch>>]].",
    "gap": f"{_ASKED} It is [[warn|missing]], so the example goes down every branch, in the same shares as the training rows.",
    "unseen": f"{_ASKED} It is **<<given>>**, which [[warn|no training row here had]]. "
    "So this node answers as if it were a leaf: **<<answer>>**.",
    "leaf": "<<arrival>> reaches a leaf after <<questions>>. It says **<<answer>>**; it is a leaf because <<note>>.",
    "blend": "The leaves' answers are blended by the share of the example that reached each: the tree says **<<answer>>**.",
}


def asking_scene(run: TreeRun, example: Mapping[str, Any]) -> Scene:
    if not isinstance(example, Mapping | pd.Series):
        raise InputError("The example to ask about is a dict of features and their values.")
    walk, tree = run.walk(example), run.tree
    if len(walk) > MOST_VISITED:
        raise InputError(
            f"With so many gaps the example passes {len(walk):,} nodes. Give more of its values."
        )
    nodes, weights = walk.index.to_numpy(dtype=int), walk["weight"].to_numpy(dtype=float)
    column = run.coding.columns(run.example_frame(example))
    output, ends = tree.outputs(column), walk["answer"].notna().to_numpy()
    asks = tree.feature[nodes] >= 0
    cases = np.select(
        [~asks, ends, walk["branch"].isna().to_numpy()], ["leaf", "unseen", "gap"], "question"
    ).tolist()
    blended = ["blend"] * bool(ends.sum() > 1)
    focus, given = np.append(nodes, [0] * len(blended)).astype(int), _given(run, example, column[:, 0])
    answers, _ = words.answers(run, np.vstack([tree.value[nodes], output])[: len(focus)])
    story = final_story(run, nodes.tolist()).at_once()
    picture, following = diagram(
        story, focus=focus, reached=dict(zip(nodes.tolist(), range(len(nodes)), strict=True))
    )
    each = {
        "case": cases,
        "count": (tree.depth[nodes] + 1).tolist(),
        "feature": tree.feature[nodes].tolist(),
        "asked": [words.short(name or "", 30) for name in walk["feature"]],
        "given": [words.short(given[feature], 30) for feature in tree.feature[nodes]],
        "branch": [words.short(branch or "", 40) for branch in walk["branch"]],
        "note": walk["note"].tolist(),
        "arrival": [
            "The example" if weight == 1 else f"A share of {weight:.3g} of the example" for weight in weights
        ],
        "questions": [counted(depth, "question") for depth in tree.depth[nodes].tolist()],
    }
    values = {name: column + column[-1:] * len(blended) for name, column in each.items()}
    values |= following | {"case": cases + blended, "answer": answers}
    plane = has_regions(run) and len(column) == 2
    left = Tabs(
        {"Tree": picture, "Rows to ask": listings.examples_grid(run), "Rules": listings.rules_grid(run)}
    )
    fields = Grid(
        Table({"feature": np.arange(len(given)), "name": run.coding.names, "value": given}),
        [Col("The example", "<<name>>", left=True), Col("", "**<<value>>**")],
        key="feature",
    )
    side: Node = Column([fields, _path(run, nodes, each, answers)], ("7em", 1) if len(given) <= 2 else (1, 1))
    if plane:
        boxes = regions(
            story, focus, asked=column[:, 0], editable=False, click="ask_point", hint="Click to ask"
        )
        side = Tabs({"Regions": boxes, "Its path": side})
    lines = _lines(run, nodes, weights, ends, output[0])
    return Scene(
        "Ask the tree",
        Timeline(len(focus), "ask", pace=0.8),
        _SENTENCES,
        values,
        Column([Row([left, side], (1.4 if plane else 2.1, 1)), Working(lines, inline=True)], (1, "4.4em")),
        smooth=tuple(following),
        notes=[*run.coding.notes, *regions_notes(run)],
        question="What happens to the example at the next node?",
    )


def _given(run: TreeRun, example: Mapping[str, Any], coded: np.ndarray) -> list[str]:
    return [
        "?" if np.isnan(value) else wording.plain(value) if categories is None else label_name(example[name])
        for (name, categories), value in zip(run.coding.features.items(), coded.tolist(), strict=True)
    ]


def _path(run: TreeRun, nodes: np.ndarray, each: dict[str, list[Any]], answers: list[str]) -> Grid:
    asked = [
        f"{count}. {name}?" if name else "Leaf"
        for count, name in zip(each["count"], each["asked"], strict=True)
    ]
    replies = [
        {"question": branch, "gap": "all"}.get(case, answer)
        for case, branch, answer in zip(each["case"], each["branch"], answers, strict=False)
    ]
    steps = np.arange(len(nodes))
    return Grid(
        Table(
            {"step": steps, "asked": asked, "reply": replies, "size": run.tree.size[nodes].round(2)},
            since=steps,
        ),
        [Col("Its path", "<<asked>>", left=True), Col("", "**<<reply>>**"), Col("Rows", "<<size>>")],
        key="step",
    )


def _lines(
    run: TreeRun, nodes: np.ndarray, weights: np.ndarray, ends: np.ndarray, output: np.ndarray
) -> list[Line]:
    tree, names, lines = run.tree, words.class_names(run), []
    for step, node in enumerate(nodes.tolist()):
        source = node if tree.size[node] else int(tree.parent[node])
        slots = {"n": tree.size[source], "mean": tree.value[source, 0], "share": tree.value[source].max()}
        slots |= {"most": slots["n"] * slots["share"], "mixture": words.mixture(run, tree, source)}
        formula = (
            r"P(<<answer>>) = \frac{<<most>>}{<<n>>} = <<share:f>>"
            if names
            else r"\hat{y} = \text{mean} = <<mean>>"
        )
        remark = (
            "from its parent's rows: <<mixture>>"
            if source != node
            else "the training rows here: <<mixture>>"
            if names
            else "of the <<n>> training rows here"
        )
        lines.append(
            Line(
                "Answer" if ends[step] else "Guess so far", formula, remark, slots=slots, when={"step": step}
            )
        )
    if ends.sum() > 1:
        place, last = int(output.argmax()), np.flatnonzero(ends)[:5]
        slots = {"total": output[place]}
        for turn, step in enumerate(last):
            slots |= {f"w{turn}": weights[step], f"v{turn}": tree.value[nodes[step], place]}
        terms = [rf"<<w{turn}>> \times <<v{turn}:p>>" for turn in range(len(last))] + [r"\cdots"] * bool(
            ends.sum() > 5
        )
        slots["is"] = relation(lambda w, v: w @ v, weights[ends], tree.value[nodes[ends], place])
        name = "P(<<answer>>)" if names else r"\hat{y}"
        latex = (
            rf"{name} = \sum \text{{share}} \times \text{{leaf}} = {' + '.join(terms)} <<is:eq>> <<total:f>>"
        )
        lines.append(Line("Answer", latex, slots=slots, when={"case": "blend"}))
    return lines
