"""One message, word by word: each word's weight pushes the score."""

from typing import Any

import numpy as np

from mlviz.player import Axis, Column, Line, Row, Scene, Table, Timeline, View, Working
from mlviz.player.notation import number
from mlviz.runs.spam_filter.process import SpamFilter
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.spam_filter.chapters import common_values, keys, names, shortened, tones

_MOST_WORDS = 250
_SENTENCES = {
    "start": "Before it reads a word, the perceptron's score is its head start, b = <<score>>. Each word will push the "
    "score right, towards **<<pos>>**, or left, towards **<<neg>>**.",
    "push": "**“<<word>>”** has a weight of <<push>>, so it pushes the score towards **<<towards>>**, to <<score>>.",
    "still": "**“<<word>>”** is in the vocabulary, but its weight is 0, so the score stays at <<score>>.",
    "unknown": "**“<<word>>”** is not in the vocabulary. The filter knows nothing about it, so the score stays at <<score>>.",
    "end": "The final score is **<<score>>**, which is <<side>> 0, so the perceptron says **<<perceptron>>**. "
    "The tree says **<<tree>>**. Type another message, or step back through this one.",
}


@charts.spec
def _spec() -> list[Any]:
    read = "datum.line <= $step"
    reach = "datum.line == $step ? lerp([datum.before, datum.score], $mix) : datum.score"
    bars = source("words", read, x="datum.before", x2=reach, y2="datum.line + 0.34").transform_calculate(
        y="datum.line - 0.34"
    )
    joins = source(
        "words", f"{read} && datum.line > 0", x="datum.before", x2="datum.before", y2="datum.line - 0.66"
    ).transform_calculate(y="datum.line + 0.34")
    sides = [source(None, x="0", x2=f"xDomain[{end}]", y="yDomain[0]", y2="yDomain[1]") for end in (1, 0)]
    zero = source(None, x="0", x2="0", y="yDomain[0]", y2="yDomain[1]")
    in_sight = "datum.line > yDomain[1] && datum.line < yDomain[0]"
    now = source(None, x="$score", y="min($step, $count) + ($step > $count)")
    return [
        charts.boxes(sides[0], "$pos_tone", opacity=0.09),
        charts.boxes(sides[1], "$neg_tone", opacity=0.09),
        charts.segments(zero, "ink", 1.5),
        charts.segments(joins, "muted", 1.5, strokeDash=[3, 3]),
        charts.boxes(bars, "datum.tone", cornerRadius=3),
        charts.labels(
            source("words", f"{read} && {in_sight}", x="max(datum.before, datum.score)", y="datum.line"),
            "datum.note",
            "datum.tone",
            align="left",
            dx=14,
            fontSize=16,
            fontWeight=600,
        ),
        charts.labels(
            source("words", in_sight, x="xDomain[0]", y="datum.line"),
            "datum.word",
            f"{read} ? 'ink' : 'muted'",
            align="right",
            dx=-8,
            fontSize=17,
            limit=110,
            fontWeight=expr("datum.line == $step ? 700 : 400"),
        ),
        charts.dots(now, "model", 260, clip=True),
    ]


def message_scene(run: SpamFilter, message: str) -> Scene:
    table, b = run.explain(message), run.perceptron.b
    final, notes = float(table["score"].iloc[-1]) if len(table) else b, list(run.notes)
    if len(table) > _MOST_WORDS:
        notes.append(f"All {len(table):,} words are scored; the first {_MOST_WORDS} are shown.")
    table = table.iloc[:_MOST_WORDS]
    words, known = [shortened(word, 24) for word in table["word"]], table["known"].to_numpy()
    push, score = np.concatenate([[b], table["weight"], [0]]), np.concatenate([[b], table["score"], [final]])
    case = np.array(["start", *np.where(push[1:-1] != 0, "push", np.where(known, "still", "unknown")), "end"])
    amounts = [f"{'+' * (amount > 0)}{number(amount)}" for amount in push.tolist()]
    columns = {
        "line": np.arange(len(score)),
        "word": ["head start b", *words, "final score"],
        "before": score - push,
        "score": score,
        "tone": np.select([case == "end", push > 0, push < 0], ["model", *tones(run)], "muted"),
        "note": np.select([case == "end", case == "unknown"], [number(final), "unknown word"], amounts),
    }
    reach = max(np.abs(score).max(), 1)
    view = View(
        _spec(),
        {"words": Table(columns)},
        Axis(-reach * 1.15 - 0.5, reach * 1.4 + 0.5, "score", whole=True),
        Axis(max(len(score), 7) - 0.4, -0.6, room=120, least_unit=24),
        legend=keys(run, "towards "),
        follow=("middle", "line"),
    )
    says = {
        str(model): names(run)[int(answers.iloc[0] != run.sides.values[0])]
        for model, answers in run.predict(message).items()
    }
    pushing = push[1:-1][push[1:-1] != 0]
    terms = (
        "".join(f" <<term{place}:s>>" for place in range(len(pushing)))
        if len(table) < _MOST_WORDS
        else r" + \cdots"
    )
    lines = [
        Line("Your message", remark="“<<message>>”"),
        Line(
            "The score so far + this word's weight",
            r"<<before>> + <<push:p>> = \textcolor{model}{<<score>>}",
            when={"case": ["push", "still", "unknown"]},
        ),
        Line("The head start", r"b = \textcolor{model}{<<score>>}", when={"case": "start"}),
        Line(
            "The head start + every word that pushes",
            rf"<<b>>{terms} = \textcolor{{model}}{{<<score>>}}",
            slots={f"term{place}": amount for place, amount in enumerate(pushing.tolist())},
            when={"case": "end"},
        ),
        Line(
            "The rule", remark="A score above 0 means <<pos>>. A word counts once, however often it appears."
        ),
    ]
    values = {
        "case": case,
        "word": columns["word"],
        "before": score - push,
        "push": push,
        "score": score,
        "towards": np.where(push > 0, *names(run)),
        "side": "above" if final > 0 else "not above",
        "message": shortened(message, 240),
        "b": b,
        "count": len(words),
        "middle": 0,
        "line": np.arange(len(score)),
    }
    asked = [
        Line(f"Does it have “<<word>>”? **{'Yes' if held else 'No'}**", slots={"word": shortened(word, 24)})
        for word, held in run.questions(message)
    ]
    walk = Working([*asked, Line("So the tree says **<<tree>>**.")], title="The tree's questions")
    return Scene(
        "One message, word by word",
        Timeline(len(score), "message", start=len(score) - 1, pace=0.8),
        _SENTENCES,
        values | says | common_values(run),
        Row([view, Column([Working(lines, title="The perceptron's sum"), walk], (1.4, 1))], (1.35, 1)),
        smooth=("score",),
        notes=notes,
        question="Next comes **<<word>>**. Which way will the score move?",
    )
