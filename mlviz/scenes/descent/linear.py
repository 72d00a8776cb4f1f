"""Descent on a table: the fit, the path across the loss, and each update worked out."""

from typing import Any, Literal

import numpy as np

from mlviz.player import Col, Column, Grid, Line, Row, Scene, Table, Tabs, Timeline, Working
from mlviz.player.notation import relation
from mlviz.player.scene import Node
from mlviz.runs.checks import check_choice
from mlviz.runs.descent.landscapes import MAP_ROWS
from mlviz.runs.descent.linear import LinearRun, LogisticRun
from mlviz.scenes import draw
from mlviz.scenes.charts import signed
from mlviz.scenes.descent import words
from mlviz.scenes.descent.fits import fit_view, weights_view
from mlviz.scenes.descent.reel import Reel, reel_of
from mlviz.scenes.descent.terrain import Terrain, curve_view, loss_view, map_view, surface_panel
from mlviz.scenes.descent.words import MOVING, RESTING, Symbol, tinted
from mlviz.scenes.matrix import confusion_panel

LOSS_NAMES = {"mse": "MSE", "sse": "SSE", "half_mse": "½ MSE", "mae": "MAE", "logistic": "log loss"}
MOST_PARTS = 10
_ERROR = r"(\hat{y} - y)"
# The loss; and in its gradient, the factor before the sum and each row's term.
_FORMULAS = {
    "mse": (rf"\frac{{1}}{{n}} \Sigma {_ERROR}^2", 2, _ERROR),
    "sse": (rf"\Sigma {_ERROR}^2", 2, _ERROR),
    "half_mse": (rf"\frac{{1}}{{2n}} \Sigma {_ERROR}^2", 1, _ERROR),
    "mae": (r"\frac{1}{n} \Sigma \text{|}\hat{y} - y\text{|}", 1, rf"\, \text{{sign}}{_ERROR}"),
    "logistic": (r"-\frac{1}{n} \Sigma \ln p(\text{true class})", 1, "(p - y)"),
}


@draw.register
def linear_scene(run: LinearRun, large: Literal["loss", "data"] | None = None, parts: bool = False) -> Scene:
    """`large` picks the main picture. `parts` shows what each row adds to the gradient."""
    check_choice("large", large, (None, "loss", "data"))
    schedule, logistic = run.schedule, isinstance(run, LogisticRun)
    large = large or ("data" if logistic or len(run.names) > 2 else "loss")
    reel = reel_of(run, weight=1 + parts * min(schedule.n, MOST_PARTS) / 4 + (len(run.names) > 2) / 2)
    batches = schedule.rows_of(reel.updates)
    sizes = np.array([len(batch) or schedule.n for batch in batches])
    symbols = _symbols(run)
    fit, placing, sampled = fit_view(run, reel, batches, small=large != "data")
    ground = _ground(run, reel, small=large != "loss")
    values = (
        reel.values("update") | words.update_values(reel, symbols) | _counters(run, reel, sizes) | placing
    )
    values |= _sums(run, reel, symbols, sizes) | {"case": reel.each(reel.cases(reel.endings))}
    name, rows = LOSS_NAMES[run.loss], "the batch" if schedule.per_epoch > 1 else "all rows"
    curve = {
        "Loss": loss_view(reel, name, "update"),
        "Algorithm": words.pseudocode(run, "θ" if run.bias else "w", f"∇L on {rows}"),
    }
    main, other = (ground, {"Data": fit}) if large == "loss" else ({"Data": fit}, ground)
    below: Node = Row([Tabs(other), Tabs(curve)])
    if isinstance(run, LogisticRun):
        matrices, state = np.unique(
            run.confusions(reel.moves.after).reshape(-1, 4), axis=0, return_inverse=True
        )
        values["state"] = reel.each(state.reshape(reel.loss.shape))
        main |= other
        below = Row([Tabs(curve), confusion_panel(matrices.reshape(-1, 2, 2), run.sides.names, at="state")])
    elif len(run.names) > 2:
        main, below = main | other, Tabs(curve)
    if parts:
        values["listed"] = 1
        below = Tabs({"Each row's part": _parts(run, reel, batches), "Charts": below})
    picture = Tabs(main) if len(main) > 1 else next(iter(main.values()))
    rough_map = len(run.names) <= 2 and not run.landscape.bowl and schedule.n > MAP_ROWS
    return Scene(
        "Logistic regression" if logistic else "Gradient descent",
        _timeline(reel),
        _sentences(run),
        values,
        Row(
            [
                picture,
                Column(
                    [_working(run, symbols), below],
                    (1.25 if schedule.momentum and schedule.decay else 1, 1.08),
                ),
            ]
        ),
        smooth=("new0", "new1", "new2", "loss"),
        knob=reel.knob(),
        notes=[
            *run.inputs.notes,
            *sampled,
            *reel.notes,
            *[f"The loss is mapped on {MAP_ROWS} random rows."] * rough_map,
        ],
        question="What is the gradient here, and which way will the weights move?",
    )


def terrain_of(run: LinearRun) -> Terrain:
    """For one or two parameters. It holds the origin, the start and the minimum."""
    landscape, start = run.landscape, run.path[0]
    lowest, moments = landscape.lowest, landscape.moments
    seen = np.array([0 * start, lowest])
    # A unit of each parameter moves the prediction by about this much.
    effect = np.sqrt(np.diag(moments))
    effect = np.where(effect > 1e-120, effect, 1)
    equal = bool(effect.max() < 30 * effect.min())
    units = np.ones(len(start)) if equal else effect
    half = (0.9 * (np.abs(lowest) * units).max() or 1.0) / units
    centre = seen.mean(0) * (1.3 if len(start) == 2 else 2)
    half *= max(1 if len(start) == 2 else 1.9, 1.08 * (np.abs(start - centre) / half).max())
    names = ["w", "b"] if len(run.w) == 1 else ["w₁", "w₂"]
    lean = -moments[0, -1] / effect[0] ** 2
    return Terrain(landscape.heights, centre, half, lowest[None], names, LOSS_NAMES[run.loss], equal, lean)


def _ground(run: LinearRun, reel: Reel, small: bool) -> dict[str, Node]:
    if len(run.names) > 2:
        return {"Weights": weights_view(run, reel)}
    terrain = terrain_of(run)
    if len(run.names) == 1:
        return {"Curve": curve_view(terrain, reel)}
    small &= not isinstance(run, LogisticRun)
    return {"Map": map_view(terrain, reel, small), "3-D surface": surface_panel(terrain, reel)}


def _symbols(run: LinearRun) -> list[Symbol]:
    size = len(run.names)
    w = Symbol("w", r"\nabla_w L", range(1))
    if size == 1:
        return [w]
    if size == 2 and run.bias and not run.schedule.momentum:
        return [w, Symbol("b", r"\nabla_b L", range(1, 2))]
    more = size > words.WRITTEN_OUT
    return [Symbol(r"\theta", r"\nabla L", range(2 if more else size), more)]


def _timeline(reel: Reel) -> Timeline:
    counter = "update <<update:n>> of <<planned:n>>"
    return Timeline(reel.steps, "descent on a table", counter=counter, pace=max(2, min(reel.steps / 30, 8)))


def _counters(run: LinearRun, reel: Reel, sizes: np.ndarray) -> dict[str, Any]:
    schedule = run.schedule
    return run.counters(reel.updates) | {
        "m": sizes,
        "used": [
            "a single row (m = 1)" if size == 1 else f"this batch of m = {size:,} rows" for size in sizes
        ],
        "n": schedule.n,
        "batch_size": schedule.batch_size,
        "per_epoch": schedule.per_epoch,
        "epochs": schedule.epochs,
        "planned": schedule.updates,
    }


def _sums(run: LinearRun, reel: Reel, symbols: list[Symbol], sizes: np.ndarray) -> dict[str, Any]:
    """The sum over the rows that stands in each gradient's formula."""
    factor = (_FORMULAS[run.loss][1] / np.array([run.landscape.loss.divisor(size) for size in sizes]))[
        :, None
    ]
    gradient = reel.moves.gradient[..., : symbols[-1].places.stop]
    sums = gradient / factor
    holds = relation(lambda total: factor * total, sums, result=gradient)
    arrays = {f"sum{place}": sums[..., place] for place in range(sums.shape[-1])}
    arrays |= {f"grad_is{symbol.places[0]}": symbol.all_hold(holds) for symbol in symbols}
    return {name: reel.each(array) for name, array in arrays.items()}


def _sentences(run: LinearRun) -> dict[str, str]:
    schedule, height = run.schedule, f"the {LOSS_NAMES[run.loss]}"
    if schedule.per_epoch > 1:
        batch = "a single row" if schedule.batch_size == 1 else "a batch of <<batch_size:n>> rows"
        start = f"Each update will estimate the [[warn|gradient ∇L]] from {batch}, and step against it."
        lead = "The [[warn|gradient]] comes from <<used>>."
    else:
        start = "Each update will work out the [[warn|gradient ∇L]] from all the rows, and step against it."
        lead = "The [[warn|gradient]] points uphill, so the weights move the other way."
    if schedule.momentum:
        lead = "The [[warn|gradient]] is added to the velocity v, and the weights move against v."
    return words.sentences(run, f"At the start {height} is L = <<loss>>. {start}", lead, height)


def _sigmoid_lines(run: LinearRun) -> list[Line]:
    if not isinstance(run, LogisticRun):
        return []
    meaning = "p is the probability of <<positive>>, for which y is 1; otherwise y is 0"
    slots = {"positive": signed(run.sides.names)[0]}
    return [Line(meaning, r"\sigma(z) = 1 / (1 + e^{-z})", slots=slots, when=RESTING)]


def _working(run: LinearRun, symbols: list[Symbol]) -> Working:
    schedule, (loss, top, term) = run.schedule, _FORMULAS[run.loss]
    m = "m" if schedule.per_epoch > 1 else "n"
    summed = run.landscape.loss.summed
    factor, numbers = ("2", "2") if summed else (rf"\frac{{{top}}}{{{m}}}", rf"\frac{{{top}}}{{<<m:n>>}}")
    gradients = [
        rf"{tinted('warn', symbol.slope)} = {factor} \Sigma {term} {'x' * (symbol.name != 'b')} = {numbers} \times "
        rf"{symbol.numbers('sum', True)} <<grad_is{symbol.places[0]}:eq>> {tinted('warn', symbol.numbers('grad'))}"
        for symbol in symbols
    ]
    vector = "θ holds w, then b, and each x ends in a 1" * (symbols[0].name == r"\theta" and run.bias)
    score = ("wx" if len(run.w) == 1 else r"w \cdot x") + " + b" * run.bias
    model = rf"p = \sigma({score})" if isinstance(run, LogisticRun) else rf"\hat{{y}} = {score}"
    now = r" \qquad ".join(tinted("model", f"{symbol.name} = {symbol.numbers('new')}") for symbol in symbols)
    lines = [
        *(Line(vector, latex, when=MOVING) for latex in gradients),
        *words.update_lines(run, symbols),
        *[Line(latex=f"L = {loss} = <<loss>>", remark="with the new weights", when=MOVING)]
        * (not schedule.decay),
        Line("θ holds w, then b" * bool(vector), rf"{model} \qquad {now}", when=RESTING),
        *_sigmoid_lines(run),
        Line(latex=f"L = {loss} = <<loss>>", when=RESTING),
        *words.resting_lines(run, symbols),
    ]
    if schedule.per_epoch > 1:
        batches = "<<n:n>> / <<batch_size:n>>"
        batches = rf"\lceil {batches} \rceil" if schedule.n % schedule.batch_size else batches
        counts = rf"{batches} = <<per_epoch:n>> \qquad <<per_epoch:n>> \times <<epochs:n>> = <<planned:n>>"
        lines.append(Line("Updates in an epoch, and in all the epochs", counts, when=RESTING))
    batch = " · batch <<batch:n>> of <<per_epoch:n>>" * (schedule.per_epoch > 1)
    return Working(lines, title=f"Epoch <<epoch:n>> of <<epochs:n>>{batch} · update <<update:n>>")


def _parts(run: LinearRun, reel: Reel, batches: list[np.ndarray]) -> Grid:
    """Each row's part of the gradient, for the first weight and the bias. At rest, the batch is all the rows."""
    moving = reel.moving[reel.lanes.own]
    batches = [
        batch if moves else np.arange(run.schedule.n) for batch, moves in zip(batches, moving, strict=True)
    ]
    sizes, width = np.array(list(map(len, batches))), min(run.schedule.n, MOST_PARTS)
    rows = np.array([np.resize(batch[:width], width) for batch in batches])
    prediction, slope = run.parts(reel.moves.before, rows, sizes)
    x = run.inputs.X[rows, 0]
    columns = {
        "number": run.inputs.rows[rows] + 1,
        "listed": reel.each((np.arange(width) < sizes[:, None]) & (reel.moving == moving)[..., None]),
        "x": x,
        "y": run.landscape.y[rows],
        "guess": reel.each(prediction),
        "for_w": reel.each(slope * x),
        "for_b": reel.each(slope),
        "tone": "warn",
    }
    one = "₁" * (len(run.w) > 1)
    shown = [
        Col("row", "<<number>>"),
        Col(f"x{one}", "<<x>>"),
        Col("y", "<<y>>"),
        Col("p" if isinstance(run, LogisticRun) else "ŷ", "<<guess>>"),
        Col(f"part for w{one}", "<<for_w>>", tone="tone"),
        *[Col("part for b", "<<for_b>>", tone="tone")] * run.bias,
    ]
    totals = "[[warn|<<grad0>>]]" + " and [[warn|<<grad1>>]]" * (len(run.w) == 1 and run.bias)
    cut = f" (at most {width} are listed)" * (run.schedule.n > width)
    return Grid(Table(columns), shown, where="listed", title=f"All the parts add up to {totals}{cut}")
