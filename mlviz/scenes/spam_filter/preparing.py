"""The chapters before any learning: the task, the split, and words as features."""

from typing import Any

import numpy as np

from mlviz.player import Axis, Col, Column, Grid, Line, Row, Table, View, Working
from mlviz.player.notation import number, relation
from mlviz.runs.spam_filter.process import SpamFilter
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.spam_filter.chapters import Chapter, keys, names, quoted, shortened, tones

_ENVELOPE = "M-1-.68H1V.68H-1ZM1-.68L0 .15L-1-.68"
_MOST_ENVELOPES, _ROWS_SHOWN, _ROWS_TOLD = 240, 6, 3


@charts.spec
def _pile_spec() -> list[Any]:
    pile = source("pile")
    size = expr("pow(0.84 * xUnit, 2)")
    return [
        charts.dots(pile, size=size, shape=_ENVELOPE, strokeWidth=expr("xUnit > 26 ? 1.5 : 1")),
        charts.rings(source("pile", "datum.message == $message"), "ink", expr("pow(1.15 * xUnit, 2)"), 2.5),
        charts.labels(source("headings"), "datum.words", align="left", fontSize=18, fontWeight=700),
    ]


def _pile(run: SpamFilter) -> View:
    """Envelopes in three arrangements: as they came, by label, and split for training and testing."""
    drawn = charts.sample(len(run.rows), _MOST_ENVELOPES)[0]
    across, spam = max(5, int(np.ceil((len(drawn) * 1.15) ** 0.5))), run.is_spam
    held = np.isin(np.arange(len(spam)), run.test)
    pos, neg = names(run)
    arrangements = [
        [(np.ones(len(spam), dtype=bool), "messages")],
        [(spam, f"labelled {pos}"), (~spam, f"labelled {neg}")],
        [(~held, "to learn from: the training set"), (held, "locked away: the test set")],
    ]
    x, y = np.zeros((2, 3, len(drawn)), dtype=np.float32)
    headings = []
    for frame, groups in enumerate(arrangements):
        top = 0.0
        for members, words in groups:
            headings.append((frame, top, f"{members.sum():,} {words}"))
            inside = members[drawn]
            line, x[frame, inside] = np.divmod(np.arange(inside.sum()), across)
            y[frame, inside] = top + 0.9 + 0.75 * line
            top += 1.4 + 0.75 * np.ceil(inside.sum() / across)
    frames, tops, titles = map(np.array, zip(*headings, strict=True))
    tone = np.where(spam[drawn], *tones(run))
    return View(
        _pile_spec(),
        {
            "pile": Table({"x": x, "y": y, "tone": tone, "message": drawn}, at="pile", smooth=("x", "y")),
            "headings": Table(
                {"x": -0.42, "y": tops, "words": titles}, at="pile", since=frames, until=frames + 1
            ),
        },
        Axis(-0.6, across - 0.4),
        Axis(float(y.max()) + 0.6, -0.5),
        equal=True,
        selects="message",
        title="" if len(drawn) == len(spam) else f"{len(drawn)} are drawn",
        legend=keys(run),
    )


def _measured(run: SpamFilter, which: np.ndarray) -> list[str]:
    """A glimpse of messages that came with no text: their first features that are not 0."""
    rows = run.features.frame.iloc[which][run.features.features[:60]].to_dict("records")
    glimpses = []
    for name, row in zip(quoted(run, which), rows, strict=True):
        held = [shortened(f"{feature} {value}", 22) for feature, value in row.items() if value]
        glimpses.append(f"{name}: " + ", ".join(held[:2] + ["…"] * (len(held) > 2)))
    return glimpses


def _listing(run: SpamFilter, with_part: bool) -> Grid:
    drawn = charts.sample(len(run.rows), _MOST_ENVELOPES)[0]
    columns = {
        "message": drawn,
        "words": quoted(run, drawn) if run.text else _measured(run, drawn),
        "label": np.where(run.is_spam[drawn], *names(run)),
        "tone": np.where(run.is_spam[drawn], *tones(run)),
        "part": np.where(np.isin(drawn, run.test), "test", "training"),
    }
    headings = [Col("Message", "<<words>>", left=True), Col("Label", "**<<label>>**", tone="tone")]
    return Grid(Table(columns), headings + [Col("Set", "<<part>>")] * with_part, key="message", choose=True)


def task(run: SpamFilter, _: int) -> Chapter:
    lines = [
        Line("**Task:** what the filter must do", remark="Sort each message into <<pos>> or <<neg>>."),
        Line(
            "**Experience:** what it learns from",
            r"<<n_pos:n>> + <<n_neg:n>> = <<n:n>>",
            "messages that come with their labels",
            when={"case": ["experience", "measure"]},
        ),
        Line(
            "**Performance measure:** how we judge it",
            r"\text{accuracy} = \frac{\text{new messages sorted correctly}}{\text{all new messages}}",
            when={"case": "measure"},
        ),
    ]
    sentences = {
        "task": "We want a filter that sorts messages into **<<pos>>** and **<<neg>>**. That is the **task**. We will "
        "not write its rules: it will learn them. Press Play, or step with the arrows.",
        "experience": "The filter learns from examples: messages that already have the right answer, called a "
        "**label**. These are its **experience**.",
        "measure": "To tell whether it has learned, we need a **performance measure**. Ours is **accuracy**: the "
        "share of new messages that it sorts correctly.",
    }
    counts = {"n_pos": int(run.is_spam.sum()), "n_neg": int((~run.is_spam).sum()), "message": -1}
    steps: list[dict[str, Any]] = [
        {"case": "task", "pile": 0, **counts},
        {"case": "experience", "pile": 1},
        {"case": "measure"},
    ]
    layout = Row([_pile(run), Column([Working(lines), _listing(run, False)], ("14.5em", 1))])
    return Chapter("Task", layout, sentences, steps, "What does a filter need in order to learn?")


def splitting(run: SpamFilter, _: int) -> Chapter:
    lines = [
        Line("Messages to learn from", r"<<n:n>> - <<n_test:n>> = <<n_train:n>>"),
        Line(
            "Why lock some away?",
            remark="A filter could just memorise the messages it has seen. Only new ones show that it has learned.",
        ),
    ]
    sentence = (
        "First we lock away **<<n_test:n>>** messages, picked at random, as a **test** for the end. The filter "
        "learns only from the other **<<n_train:n>>**, the **training** messages."
    )
    layout = Row([_pile(run), Column([Working(lines), _listing(run, True)], ("10em", 1))])
    return Chapter(
        "Split",
        layout,
        {"split": sentence},
        [{"case": "split", "pile": 2}],
        "How many messages are left to learn from?",
    )


@charts.spec
def _table_spec() -> list[Any]:
    there = "datum.line < $filled"
    cells = source(
        "cells",
        x="datum.column - 0.46",
        x2="datum.column + 0.46",
        y="datum.line - 0.22",
        y2="datum.line + 0.28",
    )
    numbers = source("cells", there, x="datum.column", y="datum.line + 0.03")
    return [
        charts.boxes(
            cells,
            f"{there} && datum.held ? datum.tone : 'grid'",
            cornerRadius=4,
            opacity=expr(f"{there} ? 1 : 0.4"),
        ),
        charts.labels(
            numbers,
            "datum.words",
            "datum.held ? 'paper' : 'muted'",
            fontWeight=expr("datum.held ? 700 : 400"),
        ),
        charts.labels(
            source("columns", y="-0.75"), "datum.words", angle=305, align="left", fontSize=15, limit=105
        ),
        charts.labels(
            source("lines", x="-0.46", y="datum.line - 0.39"),
            "datum.words",
            "datum.line < $filled ? 'ink' : 'muted'",
            align="left",
            fontSize=15,
            fontWeight=expr("datum.line == $line ? 700 : 400"),
            limit=expr("width - 20"),
        ),
    ]


def _dense(run: SpamFilter, shown: np.ndarray, X: np.ndarray) -> View:
    """A corner of the table, with the columns that its first rows use."""
    used = np.argsort(np.where(X.any(0), (X != 0).argmax(0), len(X)), kind="stable")[: 20 if run.text else 11]
    line, column = np.divmod(np.arange(len(X) * len(used)), len(used))
    values = X[:, used].ravel()
    cells = {
        "line": line,
        "column": column,
        "held": values != 0,
        "words": [number(value, 2) for value in values],
        "tone": np.where(run.is_spam[shown], *tones(run))[line],
    }
    return View(
        _table_spec(),
        {
            "cells": Table(cells),
            "columns": Table({"x": np.arange(len(used)), "words": [run.vocabulary[place] for place in used]}),
            "lines": Table({"line": np.arange(len(X)), "words": quoted(run, shown)}),
        },
        Axis(-0.6, max(len(used), 8) + 0.9),
        Axis(_ROWS_SHOWN - 0.6, -2),
        title=f"Dense: every cell ({len(used)} of the <<columns:n>> columns)",
        legend=keys(run),
    )


def _sparse(run: SpamFilter, X: np.ndarray) -> Grid:
    def pairs(row: np.ndarray) -> str:
        return shortened(
            ", ".join(f"{run.vocabulary[place]}: {number(row[place])}" for place in np.flatnonzero(row)), 110
        )

    columns = {
        "line": np.arange(len(X)),
        "pairs": [pairs(row) or "nothing" for row in X],
        "count": np.count_nonzero(X, axis=1),
    }
    return Grid(
        Table(columns, at="filled", since=np.arange(len(X)) + 1),
        [Col("The same messages", "<<pairs>>", left=True), Col("Cells", "<<count:n>>")],
        key="line",
        title="Sparse: only the cells that are not 0",
    )


def features(run: SpamFilter, _: int) -> Chapter:
    X = run.unscaled.X
    shown, dense, sparse = run.training[:_ROWS_SHOWN], X.size, np.count_nonzero(X)
    counts = {"columns": X.shape[1], "dense": dense, "sparse": sparse, "stored": sparse / dense}
    counts["stored_is"] = int(relation(np.divide, sparse, dense))
    steps: list[dict[str, Any]] = [{"case": "columns", "filled": 0, "line": -1, **counts}]
    for line, words in enumerate(quoted(run, shown[:_ROWS_TOLD], 48)):
        steps.append(
            {
                "case": "row",
                "filled": line + 1,
                "line": line,
                "quote": words,
                "ones": np.count_nonzero(X[line]),
            }
        )
    steps.append({"case": "cells", "filled": len(shown), "line": -1})
    sentences = {
        "columns": "A learner needs numbers. These messages come with **<<columns:n>> features** already measured, "
        "such as how often a word appears. Each feature is a column.",
        "row": "The message in <<quote>> is a row of <<columns:n>> numbers, of which **<<ones:n>>** are not 0.",
        "cells": "A **dense** table stores all **<<dense:n>>** cells. A **sparse** one stores only the "
        "**<<sparse:n>>** that are not 0, each with a note of its column.",
    }
    after = {"case": ["cells", "unknown"]}
    lines = [
        Line(
            "Cells in a dense table: messages × columns", r"<<n_train:n>> \times <<columns:n>> = <<dense:n>>"
        ),
        Line(
            "The share that a sparse table stores",
            r"<<sparse:n>> / <<dense:n>> <<stored_is:eq>> <<stored>>",
            when=after,
        ),
        Line(
            "Cells that are 0 in this row", r"<<columns:n>> - <<ones:n>> = <<zeros:n>>", when={"case": "row"}
        ),
    ]
    for step in steps[1:-1]:
        step["zeros"] = X.shape[1] - step["ones"]
    if run.text:
        which = (
            "Each of the **<<columns:n>>** different words"
            if X.shape[1] == run.distinct_words
            else "Each of the **<<columns:n>>** commonest words"
        )
        sentences |= {
            "columns": f"A learner needs numbers, not sentences. {which} in the training messages gets a column, "
            "called a **feature**. Together they are the **vocabulary**.",
            "row": "“<<quote>>” becomes a row: **1** under each word that it has, and **0** under all the others. "
            "The order of the words is lost.",
            "unknown": "The vocabulary comes from the training messages only: no peeking at the test. So a word such "
            "as **“<<stranger>>”** has no column, and the filter will ignore it.",
        }
        if unknown := run.unknown_words(run.test[:500]):
            steps.append({"case": "unknown", "stranger": shortened(unknown[0], 24)})
    X = X[:_ROWS_SHOWN]
    layout = Row([_dense(run, shown, X), Column([_sparse(run, X), Working(lines)], (1, "9em"))], (1.3, 1))
    return Chapter(
        "Words" if run.text else "Features",
        layout,
        sentences,
        steps,
        "How can a message become numbers, and how many?",
    )
