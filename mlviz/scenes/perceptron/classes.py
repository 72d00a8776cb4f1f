"""The scene for many classes: their regions, every class's score, and a k × k matrix."""

from typing import Any

import numpy as np

from mlviz.player import Axis, Col, Column, Grid, Key, Line, Row, Scene, Table, Tabs, View, Working
from mlviz.player.notation import relation
from mlviz.player.theme import class_tone
from mlviz.runs.perceptron.classes import ClassVisits, MulticlassRun
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import expr, source
from mlviz.scenes.matrix import confusion_panel
from mlviz.scenes.perceptron import working
from mlviz.scenes.perceptron.curves import mistakes_view
from mlviz.scenes.perceptron.plane import MARKS, point_layers
from mlviz.scenes.perceptron.steps import RESTING, TESTED, Grain, dot, moments, plus, spelled

Polygon = list[tuple[float, float]]
_MOST_CELLS = 14
_ROW = "Row <<number>> is **<<truth>>**"
_SENTENCES = {
    "one-vs-rest": {
        "start": "Each class gets a perceptron of its own, which answers one question: is it this class, or one of "
        "the rest? No hidden layer is needed.",
        "right": f"{_ROW}. Its own perceptron says yes and the others say no: [[good|all correct]], and nothing changes.",
        "wrong": f"{_ROW}, so only that class's perceptron should say yes. [[bad|<<moved:n>> of the <<k:n>>]] "
        "answered wrongly, and each wrong one is updated.",
        "closing": "Where several perceptrons say yes, or none does, the answer is ambiguous; the highest score settles it.",
    },
    "joint": {
        "start": "Each class has one weight vector, and the class with the highest score wins, so every point has "
        "one answer. No hidden layer is needed.",
        "right": f"{_ROW}, and that class scores highest: [[good|correct]], and nothing changes.",
        "wrong": f"{_ROW}, but **<<winner>>** wins: [[bad|a mistake]]. [[change|ηx]] is added to the true class's "
        "weights and taken from the winner's.",
        "closing": "Every point belongs to the class with the highest score, so no region is ambiguous.",
    },
}


@draw.register
def multiclass_scene(run: MulticlassRun, by: Grain = "mistake") -> Scene:
    (n, d), k = run.inputs.X.shape, len(run.trails)
    most = max(30, min(500, 6e3 / k**2 * 2, 1e7 / (n * k), 2e5 / (d * k)))
    when = moments(by, n, len(run.order), run.mistakes, most)
    visits = run.visits(when.numbers)
    _, first, state = np.unique(
        np.searchsorted(run.mistakes, when.done), return_index=True, return_inverse=True
    )
    states = np.concatenate([visits.before[:1], visits.after[1:]])[first]
    counts = run.confusions(states)
    case = when.cases(np.where(visits.moves.any(1), "wrong", "right"))
    tested = np.isin(case, TESTED)
    drawn, sampled = charts.sample(n)
    values = when.values() | _arithmetic(run, visits)
    values |= {
        "case": case,
        "state": state,
        "errors": n - np.trace(counts, axis1=1, axis2=2)[state],
        "row": np.where(tested, visits.row, -1),
        "size": charts.point_size(len(drawn)),
    }
    told = _SENTENCES[run.strategy]
    ending = "[[good|Converged]]" if run.outcome == "converged" else "[[warn|Stopped at the cap]] of <<cap>>,"
    sentences = told | {
        "epoch": working.EPOCH_SENTENCE,
        "end": f"{ending} after <<total>>. {told['closing']}",
    }
    tabs = Tabs({"Scores": _scores(run, visits, tested), "Mistakes": mistakes_view(when)})
    matrix = confusion_panel(
        counts, run.classes.names, at="state", title="Wrong now: <<errors:n>> of <<n:n>>"
    )
    picture = _regions(run, states, drawn) if d == 2 else _cells(run, states)
    return Scene(
        "Perceptron for many classes",
        when.timeline("perceptron"),
        sentences,
        values,
        Row([picture, Column([_working(run), Row([tabs, matrix], (1, 1.2))], (1.1, 1))], (1.05, 1)),
        notes=[*run.inputs.notes, *sampled, *when.notes],
        question="Where will the regions be after one more epoch?"
        if by == "epoch"
        else f"{_ROW}. Which weights will change?",
        given=("row", "x0", "x1"),
    )


def _arithmetic(run: MulticlassRun, visits: ClassVisits) -> dict[str, Any]:
    """Worked for the row's own class, and for the highest scorer of those that are lowered."""
    X, own, names = run.inputs.X[visits.row], run.y[visits.row], np.array(charts.signed(run.classes.names))
    every, lowered = np.arange(len(own)), visits.moves < 0
    other = np.where(lowered, visits.scores, -np.inf).argmax(1)
    values = spelled("x", X) | {
        "number": run.inputs.rows[visits.row] + 1,
        "truth": names[own],
        "winner": names[visits.winner],
        "other": names[other],
        "raised": (visits.moves > 0).any(1).astype(int),
        "lowered": lowered.any(1).astype(int),
        "moved": np.abs(visits.moves).sum(1),
        "k": len(names),
        "rate": run.rate,
    }
    for prefix, place, sign in (("", own, 1), ("other_", other, -1)):
        old, new = visits.before[every, place], visits.after[every, place]
        values |= spelled(f"{prefix}old_w", old[:, :-1]) | spelled(f"{prefix}w", new[:, :-1])
        moved = relation(lambda w, rate, x: plus(w, rate * x), old[:, :-1], sign * run.rate, X)
        score = visits.scores[every, place]
        values |= {
            f"{prefix}score": score,
            f"{prefix}score_is": relation(dot, old[:, :-1], X, old[:, -1], result=score),
            f"{prefix}old_b": old[:, -1],
            f"{prefix}b": new[:, -1],
            f"{prefix}w_is": np.bitwise_and.reduce(moved, axis=1),
        }
    return values


def _working(run: MulticlassRun) -> Working:
    d, w = len(run.inputs.names), working.W

    def update(prefix: str, sign: str) -> str:
        old, x = working.vector(f"{prefix}old_w", d), working.vector("x", d, "change")
        step = rf"{old} {sign} \textcolor{{change}}{{<<rate>> \times}} {x}"
        middle = f"= {step} <<{prefix}w_is:eq>>" if d <= 2 else "="
        return rf"{w} {sign} \textcolor{{change}}{{\eta x}} {middle} {working.vector(f'{prefix}w', d)}"

    def score(prefix: str) -> str:
        return f"{working.SCORE} = {working.products(d, f'{prefix}old_')} <<{prefix}score_is:eq>> <<{prefix}score>>"

    own, resting = "The score of row <<number>> for its own class, <<truth>>", {"case": RESTING}
    rule = (
        "A class's perceptron should score its own rows above 0, and all others below"
        if run.strategy == "one-vs-rest"
        else "The highest score wins; in a tie, the first class"
    )
    return Working(
        [
            working.TALLY,
            Line(own, score(""), when={"case": "right"}),
            Line(own, score(""), when={"case": "wrong", "raised": 1}),
            Line(
                "The score of row <<number>> for <<other>>, which should say no",
                score("other_"),
                when={"case": "wrong", "raised": 0},
            ),
            Line(
                "Raise **<<truth>>**; its b goes from <<old_b>> to <<b>>",
                update("", "+"),
                when={"case": "wrong", "raised": 1},
            ),
            Line(
                "Lower **<<other>>**; its b goes from <<other_old_b>> to <<other_b>>",
                update("other_", "-"),
                when={"case": "wrong", "lowered": 1},
            ),
            Line("Each class c has its own score", rf"{w}_c \cdot x + b_c", when=resting),
            Line(rule, when=resting),
            Line(
                "On a mistake, a class is raised or lowered",
                rf"{w}_c \leftarrow {w}_c \;\pm\; \textcolor{{change}}{{\eta x}} "
                r"\qquad b_c \leftarrow b_c \;\pm\; \textcolor{change}{\eta}",
                when=resting,
            ),
        ]
    )


def _scores(run: MulticlassRun, visits: ClassVisits, tested: np.ndarray) -> Grid:
    moves = visits.moves * tested[:, None]
    scores = np.concatenate([visits.scores[:-1], run.score_each(visits.row[-1:], visits.after[-1:])])
    columns = {
        "name": charts.signed(run.classes.names),
        "tone": [class_tone(place) for place in range(len(run.trails))],
        "score": scores,
        "move": np.where(tested[:, None], np.array(["keep", "+ ηx", "− ηx"])[moves], ""),
        "verdict": np.where(moves, "bad", "muted"),
    }
    headings = [
        Col("class", "<<name>>", left=True, tone="tone"),
        Col("score", "<<score>>"),
        Col("w", "<<move>>", tone="verdict"),
    ]
    return Grid(Table(columns), headings, title="Row <<number>>'s scores")


def _clipped(polygon: Polygon, sides: np.ndarray) -> Polygon:
    """The part of a convex polygon where every (a, b, c) of `sides` has ax + by + c ≥ 0."""
    for a, b, c in sides.tolist():
        heights, kept = [a * x + b * y + c for x, y in polygon], []
        for place, (x, y) in enumerate(polygon):
            (last_x, last_y), before, now = polygon[place - 1], heights[place - 1], heights[place]
            if (before < 0) != (now < 0):
                share = before / (before - now)
                kept.append((last_x + share * (x - last_x), last_y + share * (y - last_y)))
            if now >= 0:
                kept.append((x, y))
        polygon = kept
    return polygon


@charts.spec
def _regions_spec() -> list[Any]:
    regions, closed = source("regions"), {"interpolate": "linear-closed"}
    whole = source(None, x="xDomain[0]", x2="xDomain[1]", y="yDomain[0]", y2="yDomain[1]")
    return [
        charts.boxes(whole, "faint", opacity=0.5),
        charts.path(regions, "paper", 0, "region", fill=charts.tone("paper"), **closed),
        charts.path(
            regions, "datum.tone", 2, "region", fill=charts.tone("datum.tone"), fillOpacity=0.15, **closed
        ),
        *point_layers(),
    ]


def _regions(run: MulticlassRun, states: np.ndarray, drawn: np.ndarray) -> View:
    X, k, apart = run.inputs.X, len(run.trails), run.strategy == "one-vs-rest"
    x, y = (
        charts.axis_over(column, name, margin=0.15)
        for column, name in zip(X.T, run.inputs.titles, strict=True)
    )
    box: Polygon = [
        (float(x.low), float(y.low)),
        (float(x.high), float(y.low)),
        (float(x.high), float(y.high)),
        (float(x.low), float(y.high)),
    ]
    tones, corners = [*map(class_tone, range(k)), "paper"], []
    for state, weights in enumerate(states):
        # A class whose weights are all 0 claims everything or nothing, by the rule at zero.
        blank = np.outer(~weights.any(1), [0, 0, -1 if run.at_zero == "negative" else 1])
        for region in (
            (k, *range(k)) if apart else range(k)
        ):  # the blank one first, under the others' outlines
            if apart:
                sides = (weights + blank) * np.where(np.arange(k) == region, 1, -1)[:, None]
            else:
                sides = weights[region] - weights
                sides[:region, 2] -= ~sides[:region].any(1)  # the first of equal classes wins
            corners += [(state, region, *corner) for corner in _clipped(box, sides)]
    since, place, across, up = np.reshape(corners, (-1, 4)).T
    regions = {"x": across, "y": up, "region": place.astype(int), "tone": np.array(tones)[place.astype(int)]}
    points = {"x": X[drawn, 0], "y": X[drawn, 1]}
    keys = charts.class_keys(run.classes.names)
    return View(
        _regions_spec(),
        {
            "regions": Table(regions, at="state", since=since.astype(int), until=since.astype(int) + 1),
            "points": Table(points | {"id": run.inputs.rows[drawn], "tone": np.array(tones)[run.y[drawn]]}),
            "wrong": Table(points | {"wrong": run.winners(states, X[drawn]) != run.y[drawn]}, at="state"),
        },
        x,
        y,
        editable=charts.editable(run.inputs, keys),
        legend=[*keys[:8], *MARKS, *[Key("several say yes (blank: none)", "faint", "area")] * apart],
    )


@charts.spec
def _cells_spec() -> list[Any]:
    cells = source(
        "cells",
        x="datum.column - 0.48",
        x2="datum.column + 0.48",
        y="datum.line - 0.45",
        y2="datum.line + 0.45",
    )
    text = "replace(format(datum.weight, '.3~g'), '-', '−')"
    return [
        charts.boxes(
            cells,
            "datum.weight < 0 ? 'bad' : 'good'",
            opacity=expr("0.05 + 0.5 * datum.share"),
            cornerRadius=4,
        ),
        charts.labels(source("cells", "xUnit > 40", x="datum.column", y="datum.line"), text),
    ]


def _cells(run: MulticlassRun, states: np.ndarray) -> View:
    """The weights as a table of shaded cells: a line for each input, a column for each class."""
    names, k = [*run.inputs.names, "bias b"], len(run.trails)
    lines = [*np.sort(np.argsort(-np.abs(run.w).max(0), kind="stable")[:_MOST_CELLS]), len(names) - 1]
    weights = states[:, :, lines].reshape(len(states), -1)
    column, line = np.divmod(np.arange(weights.shape[1]), len(lines))
    share = (np.abs(weights) / (np.abs(weights).max() or 1)).astype(np.float32)
    return View(
        _cells_spec(),
        {"cells": Table({"column": column, "line": line, "weight": weights, "share": share}, at="state")},
        Axis(-0.5, k - 0.5, "", labels=charts.signed(run.classes.names)),
        Axis(len(lines) - 0.5, -0.5, "", labels=[names[place] for place in lines], room=150),
        title="Each class's weights" + f" (the {_MOST_CELLS} largest inputs)" * (len(lines) < len(names)),
        legend=[Key("for the class", "good", "area"), Key("against it", "bad", "area")],
    )
