"""The chapters in which a perceptron and a tree learn their rules."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.player import Axis, Col, Column, Grid, Line, Row, Table, View, Working
from mlviz.player.notation import relation, rounded
from mlviz.runs.spam_filter.process import SpamFilter
from mlviz.runs.tree.story import NEVER, final_story
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.perceptron.weights import bar_layers
from mlviz.scenes.spam_filter.chapters import Chapter, keys, names, quoted, shortened, tones
from mlviz.scenes.tree.diagram import diagram

_MISTAKES_TOLD, _SPLITS_TOLD, _BARS, _WORDS_LISTED = 6, 8, 18, 12


@charts.spec
def _bars_spec() -> list[Any]:
    words = source("weights", x="xDomain[0]", y="datum.place")
    style = {"align": "right", "dx": -8, "fontSize": 16, "limit": 120}
    return [
        *bar_layers(),
        charts.labels(
            words,
            "datum.name",
            "datum.moved ? 'change' : 'ink'",
            fontWeight=expr("datum.moved ? 700 : 400"),
            **style,
        ),
    ]


def _bars(run: SpamFilter, weights: np.ndarray, rows: np.ndarray) -> View:
    """The features that end up strongest, and among equals those that the told mistakes move."""
    final, touched = run.perceptron.w, np.count_nonzero(rows, axis=0)
    strongest = np.lexsort((-touched, -np.abs(final)))[:_BARS]
    shown = strongest[np.argsort(-final[strongest], kind="stable")]
    moved = np.zeros((len(weights), len(shown)), dtype=bool)
    moved[1 : len(rows) + 1] = rows[:, shown] != 0
    columns = {
        "place": np.arange(len(shown)),
        "name": [run.vocabulary[place] for place in shown],
        "weight": weights[:, shown],
        "printed": rounded(weights[:, shown]),
        "moved": moved,
        **dict(zip(("positive", "negative"), tones(run), strict=True)),
    }
    return View(
        _bars_spec(),
        {"weights": Table(columns, at="lesson", smooth=("weight",))},
        charts.axis_over(
            weights[:, shown], "weight", include=[0], margin=0.15 if run.text else 0.25, whole=True
        ),
        Axis(len(shown) - 0.5, -0.5, room=130),
        title=f"{len(shown)} of the <<columns:n>> weights",
        legend=keys(run, "pushes towards "),
    )


def _changes(run: SpamFilter, weights: np.ndarray, rows: np.ndarray) -> Grid:
    """For each told mistake, and then for all the others together, the weights that move most."""
    rows = np.vstack([rows, np.diff(weights[-2:, :-1], axis=0)])
    lesson, column = np.nonzero(rows)
    order = np.lexsort((-np.abs(rows[lesson, column]), lesson))
    rank = np.arange(len(order)) - np.searchsorted(lesson, lesson)
    lesson, column = lesson[order][rank < _WORDS_LISTED], column[order][rank < _WORDS_LISTED]
    before, after = weights[lesson, column], weights[lesson + 1, column]
    columns = {
        "name": [run.vocabulary[place] for place in column],
        "before": before,
        "by": after - before,
        "after": after,
    }
    return Grid(
        Table(columns, at="lesson", since=lesson + 1, until=lesson + 2),
        [
            Col("Word" if run.text else "Feature", "<<name>>", left=True),
            Col("Weight before", "<<before>>"),
            Col("Change", "[[change|<<by:s>>]]"),
            Col("After", "**<<after>>**"),
        ],
        title="<<changing>>",
    )


def perceptron_learning(run: SpamFilter, _: int) -> Chapter:
    model, (pos, neg), thing = run.perceptron, names(run), "word" if run.text else "feature"
    # From a zero start the first message of the positive class is always a mistake, so there is one at least.
    visits = model.visits(model.trail.visits[:_MISTAKES_TOLD])
    weights, rows = np.vstack([model.trail.start, visits.after, model.weights]), model.training.X[visits.row]
    steps: list[dict[str, Any]] = [
        {"case": "weights", "lesson": 0, "changing": "Each mistake's changes will appear here"}
    ]
    for place, words in enumerate(quoted(run, run.training[visits.row], 44)):
        spam, old_b, score = (
            model.training.y[visits.row[place]] > 0,
            visits.before[place, -1],
            visits.score[place],
        )
        steps.append(
            {
                "case": "raise" if spam else "lower",
                "lesson": place + 1,
                "quote": words,
                "changing": f"Mistake {place + 1}: {words}",
                "evidence": score - old_b,
                "old_b": old_b,
                "b": visits.after[place, -1],
                "push": 1 if spam else -1,
                "score": score,
                "score_is": int(relation(np.add, score - old_b, old_b)),
            }
        )
    wrong = int(model.errors(model.weights[None], model.training)[0])
    strongest = [shortened(run.vocabulary[place], 24) for place in (model.w.argmax(), model.w.argmin())]
    steps.append(
        {
            "case": "learned",
            "lesson": len(weights) - 1,
            "changing": "The largest changes from all the later mistakes",
            "b": model.b,
        }
        | {"mistakes": model.updates, "passes": model.epochs, "sorted": len(model.training) - wrong}
        | {"highest": strongest[0], "lowest": strongest[1]}
    )
    quote, move = ("“<<quote>>”", "go") if run.text else ("The message in <<quote>>", "move")
    up, down = ("up by 1", "down by 1") if run.text else ("to raise that score", "to lower that score")
    sentences = {
        "weights": f"The first learner is a **perceptron**. It gives each {thing} a **weight**, starting at 0, and adds "
        "them up into a score. A score above 0 means <<pos>>.",
        "raise": f"{quote} is **<<pos>>**, but its score of <<score>> says <<neg>>: [[bad|a mistake]]. "
        f"So the weights of its {thing}s {move} [[change|{up}]].",
        "lower": f"{quote} is **<<neg>>**, but its score of <<score>> says <<pos>>: [[bad|a mistake]]. "
        f"So the weights of its {thing}s {move} [[change|{down}]].",
        "learned": "It goes on like this. After **<<mistakes:n>> mistakes** it sorts <<sorted:n>> of the <<n_train:n>> "
        "training messages correctly. **“<<highest>>”** has the highest weight and **“<<lowest>>”** the lowest.",
    }
    total = r"\text{weights of its words}" if run.text else r"\text{sum of weight} \times \text{feature}"
    mistake, resting = {"case": ["raise", "lower"]}, {"case": ["weights", "learned"]}
    lines = [
        Line(
            "The message's score",
            rf"{total} + b = <<evidence>> + <<old_b:p>> <<score_is:eq>> <<score>>",
            when=mistake,
        ),
        Line(
            "The head start b changes too",
            r"b = <<old_b>> + \textcolor{change}{<<push:p>>} = <<b>>",
            when=mistake,
        ),
        Line("A message's score", f"{total} + b", "b is a head start that every message gets", when=resting),
        Line(
            "It reads the training messages one by one, and changes only when it is wrong.",
            when={"case": "weights"},
        ),
        Line(
            "It read the training messages <<passes:n>> times, and ended with b = <<b>>.",
            when={"case": "learned"},
        ),
    ]
    layout = Row(
        [_bars(run, weights, rows), Column([Working(lines), _changes(run, weights, rows)], ("9em", 1))]
    )
    return Chapter(
        "Perceptron", layout, sentences, steps, f"What is the score, and does it mean {pos} or {neg}?"
    )


def tree_learning(run: SpamFilter, first: int) -> Chapter:
    story, tree = final_story(run.tree), run.tree.tree
    told = story.told[:_SPLITS_TOLD].tolist()
    split_at = np.where(story.split_at < NEVER, first + np.minimum(story.split_at, len(told) + 1), NEVER)
    view, following = diagram(replace(story, split_at=split_at), focus=np.array([0, *told, 0]))
    if run.text:
        nodes = view.tables["nodes"]
        branches = [{"≤": "no", ">": "yes"}.get(text[:1], "") for text in nodes.columns["branch"]]
        asked = [f"“{word}”?" for word in nodes.columns["question"]]
        worded = replace(nodes, columns={**nodes.columns, "branch": branches, "question": asked})
        view = replace(view, tables={**view.tables, "nodes": worded})
    counts = np.rint(tree.value * tree.size[:, None]).astype(int)[:, list(run.sides.places)]
    steps: list[dict[str, Any]] = [{"case": "questions", "word": "", "cut": 0.0}]
    for node in told:
        step = {
            "case": "ask",
            "word": shortened(run.tree.coding.names[tree.feature[node]], 24),
            "cut": tree.threshold[node],
        }
        for name, (spam, other) in zip(
            ("here", "no", "yes"), counts[[node, *tree.children(node)]].tolist(), strict=True
        ):
            step |= {f"{name}_pos": spam, f"{name}_neg": other, f"{name}_all": spam + other}
        steps.append(step)
    steps.append(
        {"case": "grown", "leaves": run.tree.leaves, "fitted": int(counts[tree.leaves()].max(1).sum())}
    )
    steps = [
        step | {name: column[place] for name, column in following.items()} for place, step in enumerate(steps)
    ]
    question = "whether they have **“<<word>>”**." if run.text else "whether **<<word>>** is above <<cut>>."
    sentences = {
        "questions": "The second learner is a **decision tree**. It learns a chain of yes-or-no questions. It starts "
        "with all the training messages in one mixed group.",
        "ask": f"For this group of <<here_all:n>> messages, the best way to tell <<pos>> from <<neg>> is to ask {question}",
        "grown": "The tree stops where a group has one label, or when it may ask no more. Each end, or **leaf**, gives its "
        "commonest label. That is right for <<fitted:n>> of the <<n_train:n>> training messages.",
    }
    pos_tone, neg_tone = tones(run)
    groups = {
        "here": "This group: <<pos>> + <<neg>>",
        "no": "The answer is **no**",
        "yes": "The answer is **yes**",
    }
    lines = [
        Line(
            label,
            rf"\textcolor{{{pos_tone}}}{{<<{name}_pos:n>>}} + \textcolor{{{neg_tone}}}{{<<{name}_neg:n>>}} = <<{name}_all:n>>",
            when={"case": "ask"},
        )
        for name, label in groups.items()
        if told
    ]
    lines += [
        Line("The tree tries every question, and keeps the one that leaves the two new groups least mixed."),
        Line("A box counts the messages of each label in its group.", when={"case": "questions"}),
        Line(
            "To sort a message, start at the top and follow its answers down to a leaf.",
            when={"case": "grown"},
        ),
    ]
    return Chapter(
        "Tree",
        Row([view, Working(lines)], (3.4, 1)),
        sentences,
        steps,
        "Which question would part this group best?",
    )
