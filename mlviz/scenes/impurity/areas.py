"""Each measure of a bag as an area. Blocks are as wide as the shares, and each step gives them its own heights."""

from typing import Any

import numpy as np

from mlviz.algorithms import bag as algorithm
from mlviz.algorithms.impurity import entropy_terms
from mlviz.player import Axis, Table, View
from mlviz.player.notation import number
from mlviz.runs.impurity import Bag
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source, tone

TITLES = [
    "Width is the share p",
    "Width is p, height is surprise",
    "Pairs: first draw across, second up",
    "Matching pairs lie on the diagonal",
    "All but the commonest are guessed wrong",
    "The flat bag: every share is 1/k",
    "A flat bag above, this bag below",
]
_STRONG, _PALE = 0.85, 0.13


@charts.spec
def _spec() -> list[Any]:
    wide = "(datum.x2 - datum.x) * xUnit > 8 * length(datum.text) && (datum.y2 - datum.y) * yUnit > 16"
    middles = source("blocks", wide, x="(datum.x + datum.x2) / 2", y="(datum.y + datum.y2) / 2")
    look = {"fillOpacity": expr("datum.strength"), "stroke": tone("paper"), "strokeWidth": 1.5}
    roomy = "datum.width * xUnit > 8 * length(datum.text)"
    return [
        charts.boxes(source("blocks"), "datum.tone", **look),
        charts.labels(
            middles, "datum.text", "datum.strength > 0.5 ? 'paper' : 'ink'", fontSize=15, fontWeight=700
        ),
        charts.labels(
            source("tags", roomy),
            "datum.text",
            "datum.tone",
            fontSize=15,
            fontWeight=700,
            angle=expr("datum.angle"),
        ),
    ]


def view(run: Bag, tones: list[str]) -> View:
    blocks: list[dict[str, Any]] = []
    tags: list[dict[str, Any]] = []
    p, colours, k = run.shares, np.array(tones), len(tones)
    left, counts = np.cumsum(p) - p, [f"{count:,}" for count in run.counts]

    def add(rows: list[dict[str, Any]], step: int, **columns: Any) -> None:
        arrays = np.broadcast_arrays(step, *map(np.asarray, columns.values()))
        rows.append(dict(zip(["step", *columns], (array.ravel() for array in arrays), strict=True)))

    def strip(
        step: int, text: Any, y: Any = 0.0, y2: Any = 1.0, strength: Any = _STRONG, width: Any = p
    ) -> None:
        x = np.cumsum(width) - width
        add(blocks, step, x=x, x2=x + width, y=y, y2=y2, tone=colours, text=text, strength=strength)

    def tag(step: int, text: Any, y: Any = -0.05) -> None:
        add(tags, step, x=left + p / 2, y=y, text=text, tone=colours, width=p, angle=0)

    printed = [number(share, zeros=True) for share in p]
    strip(0, printed)
    surprise = algorithm.surprise(run.counts)
    height = 0.93 * surprise / max(surprise.max(), 1)
    strip(1, [number(bits, zeros=True) for bits in entropy_terms(run.counts)], y2=height)
    tag(1, [number(bits, zeros=True) for bits in surprise], height + 0.04)
    products = np.array([[f"{count:,}" for count in row] for row in algorithm.pairs(run.counts)])
    for step, lit in ((2, ~np.eye(k, dtype=bool)), (3, np.eye(k, dtype=bool))):
        strip(step, products, left[:, None], (left + p)[:, None], np.where(lit, _STRONG, _PALE))
        add(tags, step, x=-0.05, y=left + p / 2, text=counts, tone=colours, width=p, angle=-90)
    guessed = np.arange(k) == run.counts.argmax()
    strip(4, np.where(guessed, "right", "wrong"), strength=np.where(guessed, _PALE, _STRONG))
    flat = np.full(k, 1 / k)
    strip(5, f"1/{k}", width=flat)
    strip(6, printed, y2=0.7)
    strip(6, f"1/{k}", y=0.76, strength=_PALE, width=flat)
    for step in (0, 1, 2, 3, 4, 6):
        tag(step, counts)
    tables = {"blocks": _table(blocks), "tags": _table(tags)}
    return View(_spec(), tables, Axis(-0.09, 1), Axis(-0.1, 1), title="<<picture>>")


def _table(parts: list[dict[str, Any]]) -> Table:
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    step = columns.pop("step")
    return Table(columns, since=step, until=step + 1)
