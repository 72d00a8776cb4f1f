"""Descent on a curve: the tangent, the step and the arithmetic."""

import numpy as np

from mlviz.algorithms.curves import CURVES
from mlviz.player import Col, Column, Grid, Line, Row, Scene, Table, Tabs, Timeline, Working
from mlviz.player.notation import relation
from mlviz.player.scene import Node
from mlviz.runs.descent.curves import CurveRun
from mlviz.runs.descent.tracing import FAR
from mlviz.scenes import draw
from mlviz.scenes.descent import words
from mlviz.scenes.descent.reel import Reel, reel_of
from mlviz.scenes.descent.terrain import Terrain, curve_view, loss_view, map_view, surface_panel
from mlviz.scenes.descent.words import MOVING, RESTING, Symbol, tinted

# A function and its slope, in which A and B stand for the variables and * for a product.
_FORMULAS = {
    "square": ("A^2", "2*A"),
    "valleys": ("A^4 - 3*A^2 + A + 4", "4*A^3 - 6*A + 1"),
    "plateau": (r"1 - \text{exp}(-A^2)", r"2*A*\text{exp}(-A^2)"),
    "corner": (r"\text{|}A\text{|}", r"\text{sign}(A)"),
    "saddle": ("A^2 + (B^2 - 1)^2", "(2*A, 4*B*(B^2 - 1))"),
}
_STUCK = {
    "local": "[[warn|A local minimum.]] After <<ran>> the slope is close to 0 and f is <<loss>>, but the other "
    "valley is lower. Descent feels only the slope under its feet.",
    "flat": "[[warn|Stalled on flat ground.]] After <<ran>> the slope is close to 0, so the steps are tiny, "
    "yet f is still <<loss>>: this is no minimum.",
}


@draw.register
def curve_scene(run: CurveRun) -> Scene:
    reel, curve, single = reel_of(run), CURVES[run.curve], len(run.names) == 1
    symbol = Symbol("w", "f'(w)" if single else r"\nabla f", range(len(run.names)))
    moves = reel.moves
    arrays = {
        "case": reel.cases(_endings(run, reel)),
        "side": np.where(moves.gradient[..., 0] > 0, "left", "right"),
        "grad_is": symbol.all_hold(relation(curve.slope, moves.before, result=moves.gradient)),
        "loss_is": relation(curve.value, moves.after, result=reel.loss),
    }
    values = {name: reel.each(array) for name, array in arrays.items()}
    half = np.full(len(run.names), max(curve.reach, 1.15 * np.abs(run.path[0]).max()))
    terrain = Terrain(curve.value, 0 * half, half, curve.minima, run.names, "f(w)", equal=True)
    picture: Node
    if single:
        picture = curve_view(terrain, reel)
        start = "Start at w = <<new0>>. The [[warn|slope]] there says which way is uphill"
        lead = "At w = <<old0>> the [[warn|slope]] is <<grad0>>, so downhill is to the <<side>>."
    else:
        picture = Tabs({"Map": map_view(terrain, reel), "3-D surface": surface_panel(terrain, reel)})
        start = "Start at w = (<<new0>>, <<new1>>). The [[warn|gradient]] points uphill"
        lead = "The [[warn|gradient]] (<<grad0>>, <<grad1>>) points straight uphill."
    beside = {
        "Height": loss_view(reel, "f(w)", "step"),
        "Table": _table(reel, single),
        "Algorithm": words.pseudocode(run, "w", "f′(w)" if single else "∇f(w)"),
    }
    if run.schedule.momentum:
        start += ". With momentum, it is added to a velocity v, and each step is −ηv."
    else:
        start += ", so each step goes the other way, by the rate η times the slope."
    crowded = run.curve not in ("square", "corner") or run.schedule.momentum or run.schedule.decay
    return Scene(
        "Gradient descent",
        Timeline(reel.steps, "descent on a curve", counter="step <<update:n>> of <<planned:n>>", pace=1.5),
        words.sentences(run, start, lead, "f") | _STUCK,
        values | reel.values("step") | words.update_values(reel, [symbol]) | {"planned": reel.updates[-1]},
        Row(
            [picture, Column([_working(run, symbol), Tabs(beside)], (1.15 if crowded else 0.75, 1))],
            (1.12, 1),
        ),
        smooth=("new0", "new1", "loss"),
        knob=reel.knob(),
        notes=reel.notes,
        question="What is the slope here, and where will a step with η = <<rate>> land?",
    )


def _endings(run: CurveRun, reel: Reel) -> np.ndarray:
    """A small slope is not always the answer: say so where the run is stuck."""
    curve, end = CURVES[run.curve], reel.moves.after[:, -1]
    near = run.landscape.distance(end) < FAR
    resting = np.isin(reel.endings, ["arrived", "neared", "settled", "zigzagged"])
    higher = reel.loss[:, -1] > curve.value(curve.minima[0]) + 1
    flat = (np.abs(reel.moves.gradient[:, -1]).max(-1) < 0.1) & ~near
    return np.select([flat, near & resting & higher], ["flat", "local"], reel.endings)


def _written(formula: str, symbol: Symbol, value: str = "") -> str:
    """In symbols, or with the numbers of a value such as "old"."""
    names = ["w"] if len(symbol.places) == 1 else ["w_1", "w_2"]
    for place, (letter, name) in enumerate(zip("AB", names, strict=False)):
        if value:
            number = tinted("model", f"<<{value}{place}>>")
            formula = formula.replace(f"({letter})", f"({number})").replace(f"}}{letter}", f"}}{number}")
            name = tinted("model", f"<<{value}{place}:p>>")
        formula = formula.replace(letter, f"{{{name}}}" if value else name)
    return formula.replace("*", r" \times " if value else r"\,")


def _working(run: CurveRun, symbol: Symbol) -> Working:
    function, slope = _FORMULAS[run.curve]
    height = (
        f"f(w) = {_written(function, symbol)} = {_written(function, symbol, 'new')} <<loss_is:eq>> <<loss>>"
    )
    momentum = run.schedule.momentum
    brief = bool(momentum or run.schedule.decay)
    return Working(
        [
            Line(
                "The slope here",
                f"{tinted('warn', symbol.slope)} = {_written(slope, symbol)} = {_written(slope, symbol, 'old')} "
                f"<<grad_is:eq>> {tinted('warn', symbol.numbers('grad'))}",
                when=MOVING,
            ),
            *words.update_lines(
                run, [symbol], "Add it to the velocity, and step" if momentum else "Step against it"
            ),
            Line("" if brief else "The new height", height, when=MOVING),
            Line("The height here", height, when=RESTING),
            *words.resting_lines(run, [symbol]),
        ]
    )


def _table(reel: Reel, single: bool) -> Grid:
    """Where each step lands, as an exam asks for it."""
    theta = reel.moves.after[:, :-1]
    slope = reel.run.landscape.slopes(theta)
    columns = {"f": reel.loss[:, :-1]}
    for place in range(theta.shape[-1]):
        columns |= {f"w{place}": theta[..., place], f"g{place}": slope[..., place]}
    table = {name: reel.each(column) for name, column in columns.items()} | {"update": reel.updates[:-1]}
    return Grid(
        Table(table, since=np.arange(reel.steps - 1)),
        [
            Col("step", "<<update:n>>"),
            Col("w", "<<w0>>" if single else "(<<w0>>, <<w1>>)"),
            Col("f(w)", "<<f>>"),
            Col("slope", "<<g0>>" if single else "(<<g0>>, <<g1>>)"),
        ],
        key="update",
    )
