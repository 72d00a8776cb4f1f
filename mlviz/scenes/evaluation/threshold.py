"""Scored rows on a line, with the threshold as the timeline."""

import json
from typing import Any

import numpy as np

from mlviz.algorithms.metrics import Outcomes
from mlviz.datasets.dataset import counted
from mlviz.player import Axis, Column, Key, Row, Scene, Table, Tabs, Timeline, View, Working
from mlviz.player.notation import rounded
from mlviz.player.theme import class_tone
from mlviz.runs.evaluation.scores import ScoresEvaluation
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import expr, source
from mlviz.scenes.evaluation import curves, formulas
from mlviz.scenes.evaluation.formulas import TITLES, Layout
from mlviz.scenes.matrix import LIT_BY, confusion_panel

FEW_SCORES = 40  # up to this many, each score is a step
MOST_DOTS = 120  # of each class
_BINS, _WORST = 36, 12
_CALLED = "Rows that score **<<threshold>>** or more are called **<<positive>>**"
_ERRORS = "[[bad|<<alarms>>]] (Type I) and [[bad|<<misses>>]] (Type II)"
_SENTENCES = {
    "between": f"{_CALLED}, which gives {_ERRORS}. A higher threshold trades false alarms for misses.",
    "tied": f"{_CALLED}, which gives {_ERRORS}. The <<tie:n>> rows tied at this score can only cross together.",
    "perfect": f"{_CALLED}, and [[good|every row is right]]: this threshold parts the two classes.",
    "all": "Every row scores **<<threshold>>** or more, so all are called **<<positive>>**: nothing is missed, "
    "at the price of [[bad|<<alarms>>]].",
    "none": "No row scores **<<threshold>>** or more, so none is called **<<positive>>**: no false alarm, "
    "[[bad|<<misses>>]], and a precision that is [[warn|undefined]].",
    "paradox": "An accuracy of <<accuracy:%>> sounds good, but always answering **<<majority>>** scores <<baseline:%>>. "
    f"Precision and recall tell more: at **<<threshold>>** there are {_ERRORS}.",
}


@draw.register
def threshold_scene(run: ScoresEvaluation, layout: Layout = "course", about: str = "") -> Scene:
    """`about` says whose scores these are."""
    low, high = _ends(run)
    thresholds = _thresholds(run, low, high)
    counts, knob = run.outcomes(thresholds), formulas.beta_knob(run.beta)
    axis = charts.axis_over([low, high], "score", margin=0.04)
    drawn_at = np.clip(thresholds, low - (high - low) * 0.02, high + (high - low) * 0.02)
    picture, notes = _line(run, axis, low, high)
    matrix = confusion_panel(
        np.stack(counts, 1).reshape(-1, 2, 2),
        run.labels,
        positive_first=formulas.positive_first(layout),
        error_types=True,
    )
    graphs = {
        "ROC": curves.roc_view(run),
        "Precision–recall": curves.precision_recall_view(run),
        "Accuracy": curves.accuracy_view(drawn_at, counts.accuracy, axis),
    }
    working = Working(formulas.metric_lines(list(TITLES), {}), inline=True)
    values = (
        formulas.metric_values(counts) | formulas.beta_values(counts, knob) | _words(run, thresholds, counts)
    )
    values |= {
        "threshold": thresholds,
        "drawn_at": drawn_at,
        "about": about or counted(len(run.scores), "row"),
    }
    values |= {"size": max(charts.point_size(len(run.scores)) * 1.2, 85)}
    return Scene(
        "Confusion matrix",
        Timeline(
            len(thresholds),
            "threshold",
            counter="threshold <<threshold>>",
            start=int(np.searchsorted(thresholds, run.threshold)),
            pace=max(1.2, len(thresholds) / 16),
            anchor="threshold",
        ),
        _SENTENCES,
        values,
        Row([picture, Column([Row([matrix, Tabs(graphs)], (1, 1.05)), working], (1, "16.8em"))], (1, 1.42)),
        smooth=("drawn_at",),
        lasting=("cell", "metric"),
        knob=knob,
        notes=[*run.notes, *notes],
        question="The threshold rises to <<threshold>>. Which rows change sides, and what is the accuracy then?",
    )


def _ends(run: ScoresEvaluation) -> tuple[float, float]:
    """Of the axis. A few far scores are drawn at its ends rather than squeezing the others."""
    low, near, far, high = np.percentile(run.scores, [0, 2, 98, 100])
    if low >= 0 and high <= 1 and high - low > 0.4:
        low, high = 0, 1
    elif len(run.thresholds) > FEW_SCORES and 0 < 2 * (far - near) < high - low:
        low, high = near, far
    low, high = min(low, run.threshold), max(high, run.threshold)
    room = 0 if high > low else max(abs(high) / 10, 0.5)
    return float(low - room), float(high + room)


def _thresholds(run: ScoresEvaluation, low: float, high: float) -> np.ndarray:
    """The steps, from calling every row positive to calling none. Where it can, each prints exactly."""
    scores, room = run.thresholds[:-1], (high - low) / 100
    ends = np.array([scores[0], max(scores[-1] + room, np.nextafter(scores[-1], np.inf))])
    exact = np.append(scores if len(scores) <= FEW_SCORES else scores[0], ends[1])
    nearby = np.concatenate(
        [exact, (exact[1:] + exact[:-1])[: len(scores) * (len(scores) <= FEW_SCORES)] / 2]
    )
    choices = np.concatenate([rounded(np.append(nearby, min(scores[0], low) - room)), exact])
    # For each way of parting the rows, the first choice that does so.
    steps = choices[np.unique(np.searchsorted(scores, choices), return_index=True)[1]]
    if len(scores) > FEW_SCORES:
        spread = np.append(np.linspace(low, high, 101), np.quantile(scores, np.linspace(0, 1, 60)))
        steps = np.append(steps, rounded(spread) if room >= 0.001 else spread)
    return np.unique(np.append(steps, run.threshold)) + 0.0


def _words(run: ScoresEvaluation, thresholds: np.ndarray, counts: Outcomes) -> dict[str, Any]:
    names, prevalence = charts.signed(run.labels), run.is_positive.mean()
    baseline = run.at(run.threshold).baseline
    called, above = counts.tp + counts.fp, run.outcomes(np.nextafter(thresholds, np.inf))
    tie = called - above.tp - above.fp
    cases = {
        "all": called == len(run.scores),
        "none": called == 0,
        "perfect": counts.error_rate == 0,
        "paradox": (baseline.accuracy >= 0.9) & (counts.accuracy >= 0.85),
        "tied": tie > 1,
    }
    return {
        "case": np.select(list(cases.values()), list(cases), "between"),
        "positive": names[0],
        "negative": names[1],
        "majority": names[int(prevalence < 0.5)],
        "baseline": baseline.accuracy,
        "prevalence": prevalence,
        "tie": tie,
        "alarms": [counted(count, "false alarm") for count in counts.fp.tolist()],
        "misses": [counted(count, "miss", "misses") for count in counts.fn.tolist()],
        "roc_area": run.roc_area,
        "average_precision": run.average_precision,
        "roc_lacks": "" if 0 < prevalence < 1 else " (one class only)",
        "recall_lacks": "" if prevalence else " (no positive)",
    }


def _is_lit(cell: str) -> str:
    return f"($cell ? {cell} == $cell : $metric ? indexof(split({json.dumps(LIT_BY)}[{cell}], ' '), $metric) >= 0 : true)"


@charts.spec
def _line_spec() -> list[Any]:
    layers = []
    for cell, side, lane in (("FN", 0, 1), ("TP", 1, 1), ("TN", 0, -1), ("FP", 1, -1)):
        tone, lit, edge = formulas.TONES[cell], _is_lit(repr(cell)), f"xDomain[{side}]"
        quarter = source(None, x="$drawn_at", x2=edge, y="0", y2=str(lane))
        layers.append(
            charts.boxes(quarter, tone, opacity=expr(f"!{lit} ? 0.02 : $cell || $metric ? 0.18 : 0.08"))
        )
        layers.append(
            charts.labels(
                source(None, f"abs($drawn_at - {edge}) * xUnit > 70", x=edge, y=str(lane * 0.94)),
                f"'{cell} ' + format(${cell}, ',')",
                tone,
                align=("left", "right")[side],
                dx=(8, -8)[side],
                fontSize=17,
                fontWeight=700,
            )
        )
    rows = source(
        "rows", cell="datum.score >= $threshold ? (datum.y > 0 ? 'TP' : 'FP') : (datum.y > 0 ? 'FN' : 'TN')"
    )
    wrong, lit = "datum.cell == 'FN' || datum.cell == 'FP'", _is_lit("datum.cell")
    handle = source(None, x="clamp($drawn_at, xDomain[0] + 42 / xUnit, xDomain[1] - 42 / xUnit)", y="0")
    pill = source(
        None,
        x="clamp($drawn_at - 42 / xUnit, xDomain[0], xDomain[1] - 84 / xUnit)",
        x2="datum.x + 84 / xUnit",
        y="-14 / yUnit",
        y2="14 / yUnit",
    )
    return [
        *layers,
        charts.segments(source(None, x="xDomain[0]", x2="xDomain[1]", y="0", y2="0"), "faint", 1.5),
        charts.segments(source(None, x="$drawn_at", x2="$drawn_at", y="-1", y2="1"), "model", 5),
        charts.dots(
            rows,
            size=expr("$size"),
            opacity=expr(f"{lit} ? 1 : 0.13"),
            stroke=expr(f"{wrong} ? palette.bad : palette.paper"),
            strokeWidth=expr(f"{wrong} ? 2.2 : $n > 300 ? 0 : 0.8"),  # outlines cost frames in a crowd
        ),
        charts.boxes(pill, "model", cornerRadius=14),
        charts.labels(
            handle,
            "'‹ ' + format($threshold, inrange(abs($threshold), [0.01, 100]) ? '.3~f' : '.3~g') + ' ›'",
            "paper",
            fontSize=16,
            fontWeight=700,
            baseline="middle",
        ),
    ]


def _drawn_of_class(run: ScoresEvaluation, positive: bool) -> np.ndarray:
    """Spread evenly by score, with the worst few, so that neither a rare class nor a rare error is hidden."""
    rows = np.flatnonzero(run.is_positive == positive)
    if len(rows) <= MOST_DOTS:
        return rows
    worst_first = rows[np.argsort(run.scores[rows] * (1 if positive else -1))]
    worst = _WORST * (len(rows) <= 10 * MOST_DOTS)  # of very many, they would look like a cluster
    spread = np.linspace(worst, len(rows) - 1, MOST_DOTS - worst).astype(int)
    return np.sort(worst_first[np.append(np.arange(worst), spread)])


def _line(run: ScoresEvaluation, axis: Axis, low: float, high: float) -> tuple[View, list[str]]:
    drawn = np.concatenate([_drawn_of_class(run, positive) for positive in (True, False)])
    notes = [f"All rows count; at most {MOST_DOTS} of a class are drawn."] * (len(drawn) < len(run.scores))
    scores, positive = run.scores[drawn], run.is_positive[drawn]
    x = np.clip(scores, low, high)
    if (x != scores).any():
        notes.append("Scores beyond the axis are drawn at its ends.")
    # Rows of one class with about the same score make a pile, which is squeezed if it would leave its lane.
    _, pile, sizes = np.unique(
        ((x - low) / (high - low) * _BINS).round() * 2 + positive, return_inverse=True, return_counts=True
    )
    rank = np.argsort(np.argsort(pile, kind="stable")) - (np.cumsum(sizes) - sizes)[pile]
    gap = np.minimum(0.13 if len(x) <= 60 else 0.07, 0.74 / sizes[pile])
    y = np.where(positive, 1, -1) * (0.14 + rank * gap)
    tones = [class_tone(place) for place in run.places]
    keys = charts.class_keys([f"truly {name}" for name in charts.signed(run.labels)], run.places)
    view = View(
        _line_spec(),
        {
            "rows": Table(
                {"x": x, "y": y.astype(np.float32), "score": scores, "tone": np.where(positive, *tones)}
            )
        },
        Axis(axis.low, axis.high, "score (drag the threshold)"),
        Axis(-1, 1),
        scrubs="drawn_at",
        title="<<about>>",
        legend=[*keys, Key("wrong", "bad", "ring")],
    )
    return view, notes
