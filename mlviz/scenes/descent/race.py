"""Several descents from one start, against both updates and rows seen."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from mlviz.player import Axis, Column, Key, Line, Row, Scene, Table, Timeline, View, Working
from mlviz.player.theme import class_tone
from mlviz.runs.checks import check_choice
from mlviz.runs.descent.linear import LinearRun
from mlviz.runs.descent.race import Race
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import source
from mlviz.scenes.descent.linear import LOSS_NAMES, terrain_of
from mlviz.scenes.descent.reel import FRAMES, NOT_LIVE, Lanes, can_follow_knob, knob_rates
from mlviz.scenes.descent.terrain import LOWEST, drawable, ground_layers

MOST_TICKS = 130
_CLOCKS = {"rows": "rows seen", "updates": "updates"}
_SENTENCES = {
    "start": "All start from the same weights, where the <<loss_name>> is <<lowest>>. "
    "They are compared at equal numbers of <<clock_name>>.",
    "lead": "At <<clock:n>> <<clock_name>>, **<<leader>>** leads: its <<loss_name>> is <<lowest>>, against <<highest>> "
    "for **<<last_placed>>**.",
    "tie": "At <<clock:n>> <<clock_name>> they are level, with the <<loss_name>> at <<lowest>>.",
    "end": "At the finish the <<loss_name>> is <<lowest>> for **<<leader>>** and <<highest>> for **<<last_placed>>**. "
    "Updates count the steps taken, and rows seen the work done.",
}


@draw.register
def race_scene(race: Race, by: Literal["rows", "updates"] = "rows") -> Scene:
    """`by` is the clock. If the runs share a rate, the knob changes it for them all."""
    check_choice("by", by, _CLOCKS)
    runs, first = race.runs, race.runs[0]
    readings = [
        run.schedule.rows_seen(run.trace.recorded) if by == "rows" else run.trace.recorded for run in runs
    ]
    every = np.unique(np.concatenate(readings))
    most = int(np.clip(3e8 / first.landscape.X.size / len(runs), 30, MOST_TICKS))
    ticks = _ticks(every, most)
    shared = len({run.rate for run in runs}) == 1
    live = shared and all(can_follow_knob(run, len(ticks) // 3) for run in runs)
    rates = knob_rates(first, 2 * FRAMES // len(ticks) // len(runs))
    lanes = [Lanes(run, rates, live) for run in runs]
    moves = [
        lane.at(lane.run.trace.recorded[np.searchsorted(reading, ticks, "right") - 1])
        for lane, reading in zip(lanes, readings, strict=True)
    ]
    # These are shaped (lanes, runners, ticks).
    theta, updates = (np.stack([getattr(move, field) for move in moves], 1) for field in ("after", "update"))
    rows = np.stack([run.schedule.rows_seen(move.update) for run, move in zip(runs, moves, strict=True)], 1)
    loss = first.landscape.losses(theta)

    def table(x: np.ndarray, y: np.ndarray) -> Table:
        runner, tick = np.divmod(np.arange(x[0].size), len(ticks))
        places = {name: lanes[0].each(column.reshape(len(x), -1)) for name, column in (("x", x), ("y", y))}
        return Table(places | {"runner": runner, "step": tick})

    name = LOSS_NAMES[first.loss]
    top = 3 * float(loss[0, 0, 0]) or 1.0
    y = Axis(max(float(loss.min()) / 1.3, top * 1e-6), top, name, log=True)
    heights = drawable(np.clip(loss, float(y.low) / 10, top * 1e3))
    most_rows = max(1, int(rows.max()))
    by_updates, by_rows = (
        View(
            _race_spec(len(runs), False),
            {"paths": table(drawable(np.maximum(count, least)), heights)},
            axis,
            y,
        )
        # A log axis has no 0, so the start sits just before update 1.
        for count, least, axis in (
            (updates, 0.7, Axis(0.6, 1.3 * max(2, int(updates.max())), "updates", log=True)),
            (rows, 0, Axis(-0.04 * most_rows, 1.05 * most_rows, "rows seen", whole=True)),
        )
    )
    keys = [Key(runner, class_tone(place), "line") for place, runner in enumerate(race.names)]
    if len(first.names) == 2:
        terrain = terrain_of(first)
        field, tables = terrain.ground()
        paths = table(*np.moveaxis(terrain.within_reach(theta), -1, 0))
        main = View(
            _race_spec(len(runs), True),
            tables | {"paths": paths},
            terrain.axis(0),
            terrain.axis(1),
            equal=terrain.equal,
            field=field,
            click="start_on_map",
            hint="Click to choose the start",
            legend=[*keys, LOWEST],
        )
        below = [by_updates, by_rows]
    else:
        main, below = replace(by_rows, legend=keys), [by_updates]
    arrays = _standings(race, loss)
    for place, lane in enumerate(lanes):
        arrays |= {
            f"{key}{place}": array[:, place]
            for key, array in (("loss", loss), ("updates", updates), ("rows", rows))
        }
        arrays[f"regime{place}"] = lane.verdict.regime
    values = {key: lanes[0].each(array) for key, array in arrays.items()}
    notes = [f"Every update was run, and {len(ticks)} moments are shown."] * (len(ticks) < len(every))
    lines = list(map(_line, runs, race.names, range(len(runs))))
    working = Working(lines, title="Updates × rows in a batch = rows seen")
    return Scene(
        "A race of descents",
        Timeline(len(ticks), f"race by {by}", counter="<<clock:n>> <<clock_name>>", pace=6, anchor="clock"),
        _SENTENCES,
        values | {"clock": ticks, "clock_name": _CLOCKS[by], "loss_name": name},
        Row([main, Column([working, Row(below)], (0.3 + 0.2 * len(runs), 1.2))]),
        knob=lanes[0].knob("for every runner", coloured=False) if shared else None,
        notes=[*first.inputs.notes, *notes, *[NOT_LIVE] * (shared and not live)],
        question="Which runner will lead next?",
    )


def _ticks(readings: np.ndarray, most: int) -> np.ndarray:
    """Closest together at the start, where most happens."""
    if len(readings) <= most:
        return readings
    places = np.arange(most) + ((len(readings) - most) * np.linspace(0, 1, most) ** 2).round().astype(int)
    return readings[places]


def _standings(race: Race, loss: np.ndarray) -> dict[str, np.ndarray]:
    names, lowest, highest = np.array(race.names), loss.min(1), loss.max(1)
    level = np.isclose(lowest, highest, rtol=1e-9, atol=0)
    case = np.full(level.shape, "lead", dtype=object)
    case[:, -1], case[level], case[:, 0] = "end", "tie", "start"
    return {
        "case": case,
        "leader": names[loss.argmin(1)],
        "last_placed": names[loss.argmax(1)],
        "lowest": lowest,
        "highest": highest,
    }


def _line(run: LinearRun, name: str, place: int) -> Line:
    size, tone = run.schedule.batch_size, class_tone(place)
    # The last batch of an epoch may be short, and then the product is only an upper bound.
    sign = "=" if run.schedule.n % size == 0 else r"\geq"
    return Line(
        latex=rf"<<updates{place}:n>> \times <<size:n>> {sign} <<rows{place}:n>> "
        rf"\qquad \textcolor{{{tone}}}{{\text{{{LOSS_NAMES[run.loss]}}} = <<loss{place}>>}}",
        label=f"[[{tone}|<<name>>]]: <<regime{place}>>",
        slots={"name": name, "size": size},
    )


@charts.spec
def _race_spec(runners: int, on_map: bool) -> list[Any]:
    layers = ground_layers() if on_map else []
    order = range(runners - 1, -1, -1)  # the noisiest runner tends to come last, and is drawn underneath
    for runner in order:
        own, tone = f"datum.runner == {runner}", class_tone(runner)
        layers.append(charts.path(source("paths", own), tone, 1.5, opacity=0.28))
        layers.append(charts.path(source("paths", f"{own} && datum.step <= $step"), tone, 2.5))
    now = source("paths", "datum.step == $step", tone="'class' + datum.runner")
    return [*layers, charts.dots(now, size=200 if on_map else 90, clip=True)]
