"""Drawing sacks and the balls in them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mlviz.player import Key, Table
from mlviz.player.theme import class_tone
from mlviz.runs.impurity import COLOURS
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source, tone

MOST_BALLS = 200
MOST_KEYS = 6
# The right half of a sack, from the middle of its floor to the middle of its frill, in a box 1 wide and 1 high.
_BODY = [(0.2, 0), (0.46, 0), (0.51, 0.12), (0.51, 0.5), (0.48, 0.78), (0.2, 0.85)]
_HALF = [*_BODY, (0.05, 0.87), (0.27, 1.03), (0.08, 0.97)]
_OUTLINE = np.array([*_HALF, (0, 1.02), *((-x, y) for x, y in reversed(_HALF))])
_FLOOR, _ROOM = 0.05, (0.84, 0.68)  # where the balls go, as shares of the box


class Sack(NamedTuple):
    middle: float
    floor: float
    width: float
    height: float


def tones_of(names: Sequence[str]) -> list[str]:
    """A ball that is called red is drawn red."""
    if all(name.casefold() in COLOURS for name in names):
        return [name.casefold() for name in names]
    return [class_tone(place) for place in range(len(names))]


def keys_of(names: Sequence[str]) -> list[Key]:
    keys = [Key(name, colour) for name, colour in zip(charts.signed(names), tones_of(names), strict=True)]
    more = len(keys) - MOST_KEYS
    return keys[:MOST_KEYS] + [Key(f"and {more} more", "paper")] * (more > 0)


def drawn(counts: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """How many balls to draw for these counts, and a note if they are fewer."""
    each = -(-int(counts.sum()) // MOST_BALLS)
    if each <= 1:
        return counts, []
    return -(-counts // each), [f"Each ball stands for up to {each:,}; the arithmetic counts them all."]


def pitch(sack: Sack, balls: int, widest: float) -> float:
    """The most room that each ball can have."""
    width, height = sack.width * _ROOM[0], sack.height * _ROOM[1]
    columns = np.arange(1, max(balls, 1) + 1)
    return float(min(widest, np.minimum(width / columns, height / np.ceil(len(columns) / columns)).max()))


def places(sack: Sack, balls: int, apart: float) -> np.ndarray:
    """x and y of each ball, in centred rows from the floor up."""
    columns = max(1, int(sack.width * _ROOM[0] / apart + 1e-9))
    row, column = np.divmod(np.arange(balls), columns)
    in_row = np.minimum(columns, balls - row * columns)
    x = sack.middle + (column - (in_row - 1) / 2) * apart
    return np.array([x, sack.floor + _FLOOR * sack.height + (row + 0.5) * apart], dtype=np.float32)


def outlines(sacks: Sequence[Sack]) -> Table:
    x, y = np.concatenate([_OUTLINE * sack[2:] + sack[:2] for sack in sacks], dtype=np.float32).T
    return Table({"x": x, "y": y, "sack": np.repeat(np.arange(len(sacks)), len(_OUTLINE))})


def sack_layer(colour: str = "faint", where: str = "", width: float = 2) -> Any:
    look = {"fill": tone("panel"), "interpolate": "basis-closed", "clip": False}
    return charts.path(source("sacks", where), colour, width, "sack", **look)


def ball_layers(table: str = "balls", opacity: float = 1) -> list[Any]:
    """Round balls that each bear their class's marker, so that colour is not the only clue."""
    ball, marker = (expr(f"pow({share} * $pitch * xUnit, 2)") for share in (0.94, 0.36))
    return [
        charts.dots(source(table), size=ball, shape="circle", opacity=opacity),
        charts.dots(source(table), size=marker, fill=tone("paper"), strokeWidth=0, opacity=0.9),
    ]
