"""Before the first split: what the selected candidate would do to the rows."""

from typing import Any

import numpy as np

from mlviz.player import Table
from mlviz.player.notation import number
from mlviz.player.theme import class_tone
from mlviz.runs.tree.sheet import Sheet
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.tree import words

_MOST_SKETCHED = 6


def sketch_layers() -> list[Any]:
    """Each branch as a stack of its classes, as tall as it has rows."""
    pitch = "min(span(xDomain) / datum.count, 170 / xUnit)"
    middle = f"clamp(0, xDomain[0] + {pitch} * datum.count / 2, xDomain[1] - {pitch} * datum.count / 2)"
    rows = source(
        "sketch",
        "datum.candidate == $candidate",
        at=f"{middle} + (datum.turn - (datum.count - 1) / 2) * {pitch}",
        top="0.25 * yDomain[0] + 27 / yUnit",
        reach="yDomain[0] - 40 / yUnit - datum.top",
    )
    first = rows.transform_filter("datum.low == 0")
    stack = rows.transform_calculate(
        x=f"datum.at - {pitch} * 0.3",
        x2=f"datum.at + {pitch} * 0.3",
        y="datum.top + datum.low * datum.reach",
        y2="datum.top + datum.high * datum.reach",
    )
    middles = stack.transform_filter("(datum.y2 - datum.y) * yUnit > 16").transform_calculate(
        x="datum.at", y="(datum.y + datum.y2) / 2"
    )
    edges = first.transform_calculate(x="0", y="27 / yUnit", x2="datum.at", y2="datum.top - 22 / yUnit")
    heads = first.transform_calculate(x="datum.at", y="datum.top - 11 / yUnit")
    return [
        charts.segments(edges, "faint", 1.5, strokeDash=[5, 4]),
        charts.boxes(stack, "datum.tone", stroke=charts.tone("paper"), strokeWidth=2, cornerRadius=5),
        charts.labels(middles, "datum.label", "paper", fontWeight=700, limit=expr(f"{pitch} * xUnit * 0.58")),
        charts.labels(heads, "datum.branch", fontWeight=600, limit=expr(f"{pitch} * xUnit - 4")),
    ]


def sketch_table(sheet: Sheet) -> Table:
    """What each of the root's candidates would do to its rows. It shows until the root has split."""
    rows = []
    for candidate in np.flatnonzero(sheet.node == 0).tolist():
        names, labels = words.class_names(sheet.run), sheet.labels[candidate][:_MOST_SKETCHED]
        if len(sheet.labels[candidate]) > _MOST_SKETCHED:
            labels[-1] += ", …"
        sizes = sheet.sizes[candidate].tolist()
        for turn, branch in enumerate(labels):
            counts, low = sheet.counts[candidate, turn].tolist(), 0.0
            parts = [
                (count, words.amount(count), class_tone(place)) for place, count in enumerate(counts) if count
            ]
            for count, label, tone in (
                parts if names else [(sizes[turn], f"mean {number(counts[0], 1)}", "model")]
            ):
                high = low + count / max(sizes)
                rows.append((candidate, turn, len(labels), branch, low, high, label, tone))
                low = high
    fields = ["candidate", "turn", "count", "branch", "low", "high", "label", "tone"]
    columns = {field: [row[place] for row in rows] for place, field in enumerate(fields)}
    return Table(columns, until=np.ones(len(rows), dtype=int))
