"""The marks of a tree: a card for each node, with its classes as a bar, and a label on each branch."""

from typing import Any

from mlviz.runs.tree.story import NEVER
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.tree.sketch import sketch_layers

# The pixels between levels that a node needs: for a remark below it, for its counts, and for its name.
LEVEL, _COUNTED, NAMED = 90, 77, 50


@charts.spec
def cards_spec(sketching: bool) -> list[Any]:
    there = "datum.born <= $step && $step < datum.gone + (datum.gone == $step)"
    closed = "datum.closing == $step ? $mix : 0"
    position = {
        "place": f"lerp([datum.own_x, datum.own_last], {closed})",
        "from": f"lerp([datum.parent_x, datum.parent_last], {closed})",
    }
    in_sight = (
        "datum.depth > yDomain[1] - 1 && datum.depth < yDomain[0] + 1 && "
        "max(datum.place, datum.from) > xDomain[0] - 1 && min(datum.place, datum.from) < xDomain[1] + 1"
    )
    unfolded = "!(length($toggled) && test(regexp('-(' + join($toggled, '|') + ')-'), datum.above))"
    # With less room a node drops its counts, and then its words, down to a bare bar.
    shared = {
        "roomy": f"xUnit > datum.unit * 0.7 && yUnit > {NAMED}",
        "tall": f"datum.roomy && yUnit > {_COUNTED}",
        # A branch of the node in focus is drawn at the edge of the view rather than beyond it.
        "at": "datum.near == $step && inrange(datum.from, xDomain) && span(xDomain) > datum.before + datum.after + 1"
        " ? clamp(datum.place, xDomain[0] + datum.before + 0.5, xDomain[1] - datum.after - 0.5) : datum.place",
        "w": "min(0.47 * datum.room, clamp(0.47 * xUnit, datum.card * 0.5 * datum.roomy, datum.card * 0.66) / xUnit)",
        "h": "datum.tall ? 27 / yUnit : datum.roomy ? 15 / yUnit : min(0.2, 8 / yUnit)",
        "bar": "datum.tall ? 0.5 : datum.roomy ? 8.5 : 0",
        "thick": "datum.tall ? 4.5 : datum.roomy ? 2.5 : datum.h * yUnit",
        "fade": "datum.gone == $step ? 1 - 0.7 * $mix : datum.born == $step && $step ? $mix : 1",
    }

    def rows(table: str = "nodes", where: str = "", **columns: str) -> Any:
        chart = source(table, there, **position).transform_filter(f"{in_sight} && {unfolded}")
        chart = chart.transform_calculate(**shared)
        if table == "nodes":
            chart = chart.transform_calculate(
                asks="datum.split <= $step && $step < datum.cut",
                spot="$spot || $step",
                lit="datum.spot && (datum.split == datum.spot || datum.judged == datum.spot) || datum.reached <= $step",
            )
        return (chart.transform_filter(where) if where else chart).transform_calculate(**columns)

    def label(text: str, colour: str, down: str, where: str = "true", **style: Any) -> Any:
        at = rows("nodes", f"datum.roomy && ({where})", x="datum.at", y=f"datum.depth + ({down}) / yUnit")
        return charts.labels(at, text, colour, limit=expr("datum.w * xUnit * 2 - 4"), opacity=fade, **style)

    fade, taken = expr("datum.fade"), f"datum.reached < {NEVER} && datum.near <= $step"
    edges = rows(
        "nodes",
        "datum.depth > 0",
        x="datum.from",
        y="datum.depth - 1 + datum.h",
        x2="datum.at",
        y2="datum.depth - datum.h - (datum.roomy ? 18 / yUnit : 0)",
    )
    cards = rows(
        x="datum.at - datum.w", x2="datum.at + datum.w", y="datum.depth - datum.h", y2="datum.depth + datum.h"
    )
    bars = rows(
        "bars",
        x="datum.at + (datum.low * 2 - 1) * datum.w * (datum.roomy ? 0.86 : 1)",
        x2="datum.at + (datum.high * 2 - 1) * datum.w * (datum.roomy ? 0.86 : 1)",
        y="datum.depth + (datum.bar - datum.thick) / yUnit",
        y2="datum.depth + (datum.bar + datum.thick) / yUnit",
    )
    folded = "datum.asks && (datum.untold || indexof($toggled, datum.node) >= 0)"
    why = "datum.cut <= $step ? 'pruned' : datum.split <= $step ? '' : datum.stopped"
    foot = f"{folded} ? datum.more : yUnit < {LEVEL - 2} ? '' : {why}"
    # In a narrow picture the key would cover the root.
    keys = source(
        "keys", "width > 450", x="xDomain[0] + 10 / xUnit", y="yDomain[1] + (10 + 19 * datum.place) / yUnit"
    )
    backing = keys.transform_calculate(x2="datum.x + datum.width / xUnit", y2="datum.y + 10 / yUnit")
    corner = source(
        None, "$about", x="xDomain[0]", y="yDomain[0]", x2="xDomain[1]", y2="yDomain[0] - 22 / yUnit"
    )
    return [
        *(sketch_layers() if sketching else []),
        charts.segments(
            edges,
            f"{taken} ? 'model' : 'faint'",
            expr(f"{taken} ? 4.5 : 1.2 + 4 * datum.flow"),
            opacity=fade,
            strokeCap="round",
        ),
        charts.boxes(
            cards,
            "datum.asks || datum.waits > $step ? 'paper' : datum.tone",
            fillOpacity=expr("datum.asks || datum.waits > $step ? 1 : 0.13"),
            stroke=charts.tone(
                "datum.lit ? 'model' : datum.asks || datum.waits > $step ? 'faint' : datum.tone"
            ),
            strokeWidth=expr("datum.lit ? 3.5 : 1.2"),
            strokeDash=expr("datum.waits > $step ? [4, 3] : [1, 0]"),
            cornerRadius=expr("datum.tall ? 8 : datum.roomy ? 5 : 2"),
            opacity=fade,
        ),
        charts.boxes(bars, "datum.tone", opacity=fade),
        label(
            "datum.asks ? datum.question : datum.answer",
            "datum.asks ? 'ink' : datum.tone",
            "datum.tall ? -15 : -4",
            fontWeight=700,
        ),
        label("datum.counts", "muted", "17", "datum.tall"),
        label(
            "datum.branch",
            f"{taken} ? 'model' : 'ink'",
            "-datum.h * yUnit - 9",
            "datum.depth > 0",
            fontWeight=600,
        ),
        label(foot, "warn", "datum.h * yUnit + 11", foot, fontStyle="italic"),
        charts.boxes(
            backing.transform_calculate(x="xDomain[0]", y="datum.y - 10 / yUnit"), "paper", opacity=0.9
        ),
        charts.dots(keys, size=130),
        charts.labels(keys, "datum.name", align="left", dx=11),
        charts.boxes(corner, "panel", opacity=0.92),
        charts.labels(corner, "$about", "ink", align="left", dx=4, dy=-10, limit=expr("width - 8")),
    ]
