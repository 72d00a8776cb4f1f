"""Learning on new features: the original plane with the boundary mapped back, and how they are worked out."""

from typing import Any

import numpy as np

from mlviz.player import Field, Line, Table, View, Working
from mlviz.player.notation import relation
from mlviz.scenes import charts
from mlviz.scenes.charts import source
from mlviz.scenes.perceptron.plane import MARKS, Picture, point_layers, point_tables, side_tones
from mlviz.scenes.perceptron.steps import MISTAKES, RESTING, TESTED, Steps
from mlviz.scenes.perceptron.working import score_line, update_formulas, weights_line

MOST_STATES = 200
_PIXELS = 96, 64
_MOST_FINE_STATES = 30  # so few can afford twice the pixels each way


@charts.spec
def _spec() -> list[Any]:
    pole = source("pole")
    return [
        *point_layers("$plain0", "$plain1"),
        charts.rings(pole, "model", 330, 2, fill=charts.tone("paper")),
        charts.labels(pole, "'c'", "model", fontSize=16, fontWeight=700, fontStyle="italic"),
    ]


def _field(steps: Steps, middle: np.ndarray, half: float) -> Field:
    """Wider than the points, since the view may be."""
    reach = half * np.array([_PIXELS[0] / _PIXELS[1], 1]) * 1.12
    counts = np.multiply(_PIXELS, 2 if len(steps.states) <= _MOST_FINE_STATES else 1)
    across, up = (
        middle[side] + reach[side] * ((np.arange(count) + 0.5) * 2 / count - 1)
        for side, count in enumerate(counts)
    )
    grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    score = steps.run.score_all(steps.run.space.lifted(grid), steps.states).reshape(-1, len(up), len(across))
    # In pixels from the boundary, which gives it a smooth edge.
    slope = np.hypot(*np.gradient(score, axis=(1, 2)))
    shade = np.clip(1.5 * score, -slope, slope) / np.where(slope > 0, slope, 1)
    shade = np.where(slope > 0, shade, np.sign(score))
    (left, bottom), (right, top) = middle - reach, middle + reach
    pixels = (127.5 - 127.5 * shade).round().astype(np.uint8)[:, None]
    return Field(pixels, [(left, right, bottom, top)], "diverging", side_tones(steps.run), "state", 0.22)


def original(steps: Steps, drawn: np.ndarray) -> Picture:
    run, inputs = steps.run, steps.run.space.inputs
    polar = run.space.lift == "polar"
    pole = run.space.centre[None][:polar]
    x, y = (
        charts.axis_over(inputs.X[:, side], inputs.titles[side], margin=0.15, include=pole[:, side].tolist())
        for side in (0, 1)
    )
    low, high = np.array([(x.low, y.low), (x.high, y.high)], dtype=float)
    keys = charts.class_keys(run.sides.names, run.sides.places)
    view = View(
        _spec(),
        point_tables(steps, inputs.X, drawn) | {"pole": Table({"x": pole[:, 0], "y": pole[:, 1], "id": 0})},
        x,
        y,
        equal=True,
        field=_field(steps, (low + high) / 2, float((high - low).max()) / 2),
        editable=charts.editable(inputs, keys),
        drags="pole" * polar,
        hint="Drag the centre c" * polar,
        title="Mapped back",
        legend=[*keys, *MARKS],
    )
    plain = inputs.X[steps.visits.row]
    first, second = (plain - run.space.centre * polar).T
    made = run.training.X[steps.visits.row].T
    values = {"plain0": plain[:, 0], "plain1": plain[:, 1], "from0": first, "from1": second}
    values["new_is"] = relation(
        np.hypot if polar else np.multiply, first, second, result=made[0 if polar else 2]
    )
    return Picture(view, values | {"size": charts.point_size(len(drawn))})


def lifted_working(steps: Steps) -> Working:
    d, tested = len(steps.run.w), {"case": TESTED}
    if steps.run.space.lift == "polar":
        rule = r"x = (r, \theta)", "the distance from the centre c, and the angle round it"
        worked = r"r = \sqrt{{<<from0:p>>}^2 + {<<from1:p>>}^2} <<new_is:eq>> <<x0>> \qquad \theta = <<x1>>"
    else:
        rule = r"x = (x_1, x_2, x_1 x_2)", "the two inputs, and their product"
        worked = r"x_1 x_2 = <<from0>> \times <<from1:p>> <<new_is:eq>> <<x2>>"
    return Working(
        [
            Line("Features", *rule, when={"case": RESTING}),
            Line("Features", worked, when=tested),
            score_line(d, "Score"),
            Line("Update w", update_formulas(d)[0], when={"case": MISTAKES}),
            Line("Update b", update_formulas(d)[1], when={"case": MISTAKES}),
            weights_line(d, "Weights"),
        ],
        inline=True,
    )
