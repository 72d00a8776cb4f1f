"""Scenes whose timeline is the model's freedom: the polynomial's degree, or λ."""

from typing import Any

import numpy as np

from mlviz.player import Axis, Column, Key, Line, Node, Row, Scene, Table, Tabs, Timeline, View, Working
from mlviz.player.notation import relation
from mlviz.player.theme import class_tone
from mlviz.runs.regression.paths import PenaltyPath, PolynomialFits
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import source
from mlviz.scenes.learning_curves import cursor, curves_view
from mlviz.scenes.regression.pictures import (
    compact,
    contour_table,
    contours,
    drawn_rows,
    fit_view,
    has_curve,
    mse_lines,
    weights_grid,
)

MOST_PATHS = 30
NAMED_PATHS = 8
CLOSE = 1.25  # an error within this factor of the least counts as about as good

_TRAINING = "[[class0|training error]]"
_VALIDATION = "[[class1|validation error]]"
_DEGREE_SENTENCES = {
    "mean": "Degree 0 ignores x and predicts the mean. Each further degree adds a power of x, and a chance to bend.",
    "under": "[[warn|Underfitting.]] Degree <<step>> is too stiff to follow the points: "
    f"the {_TRAINING} is <<training>> and the {_VALIDATION} <<validation>>, and both can fall further.",
    "close": f"Degree <<step>> does about as well as the best, degree <<best>>: its {_VALIDATION} is <<validation>> "
    "against <<least>>. Of two such models, prefer the simpler.",
    "best": f"[[good|Degree <<step>> predicts unseen rows best]], with a {_VALIDATION} of <<validation>>. "
    "It follows the trend and leaves the noise.",
    "over": f"[[bad|Overfitting.]] Degree <<step>> bends to the noise: the {_TRAINING} is down to <<training>>, "
    f"but the {_VALIDATION} is up from <<least>> to <<validation>>.",
    "blind": f"Degree <<step>> has a {_TRAINING} of <<training>>. That can only fall as the degree rises, "
    "so hold rows out to see overfitting.",
}
_PENALTY_SENTENCES = {
    "free": "With λ = <<place>> the [[change|penalty]] hardly counts, and the weights are free to follow the rows. "
    "Raising λ trades training error for smaller weights.",
    "shrinking": "At λ = <<place>> the [[change|penalty]] has shrunk [[model|<<measure>>]] from <<first_norm>> to <<norm>>, "
    "and the <<judged>> error is <<error>>. <<zeros>>",
    "touching": "At λ = <<place>> the weights sit where the <<shape>> [[model|<<measure>> = <<norm>>]] just touches a "
    "[[class0|contour of the MSE]]. <<corners>>",
    "dropped": "At λ = <<place>> the weight of **<<lost>>** is [[change|exactly 0]]: the error pulls on it by less "
    "than λ, so lasso leaves it out. <<zeros>>",
    "best": f"[[good|λ = <<place>> predicts unseen rows best]], with a {_VALIDATION} of <<error>>. "
    "A smaller λ overfits and a larger one underfits. <<zeros>>",
    "flat": "At λ = <<place>> the [[change|penalty]] outweighs the data, and the model predicts little but the mean. "
    "<<zeros>>",
}


@draw.register
def degree_scene(run: PolynomialFits) -> Scene:
    problem, degrees, judged = run.problem, np.arange(len(run.thetas)), run.errors[:, -1]
    held, least = len(problem.parts) > 1, judged[run.best_degree]
    case = np.select(
        [
            degrees == 0,
            not held,
            degrees == run.best_degree,
            judged <= CLOSE * least,
            degrees < run.best_degree,
        ],
        ["mean", "blind", "best", "close", "under"],
        "over",
    )
    lines, values = mse_lines(problem, run.errors)
    model = [_polynomial(theta, degree) for degree, theta in enumerate(run.thetas)]
    curves = curves_view(
        degrees,
        run.errors,
        Axis(0, len(degrees) - 1, "degree", whole=True),
        "MSE",
        run.best_degree if held else None,
    )
    side = Column(
        [
            Working([*lines, *model], inline=True),
            Tabs({"Error": curves, "Weights": weights_grid(problem, run.thetas)}),
        ],
        ("11.5em", 1),
    )
    return Scene(
        "Polynomial degree",
        Timeline(len(degrees), "degree", counter="degree <<step>> of <<last>>", pace=0.8),
        _DEGREE_SENTENCES,
        values | {"case": case, "place": degrees, "best": run.best_degree, "least": least},
        Row([fit_view(problem, run.thetas), side], (1.2, 1)),
        smooth=("place",),
        notes=drawn_rows(problem)[1],
        question="At degree <<step>>, will the training error rise or fall? And the validation error?",
    )


def _polynomial(theta: np.ndarray, degree: int) -> Line:
    powers = list(range(1, degree + 1)) if degree <= 2 else [1, degree]
    terms = [rf"<<w{place}:s>> \, u" + f"^{{{power}}}" * (power > 1) for place, power in enumerate(powers)]
    terms[1:1] = [r"+ \cdots"] * (degree > 2)
    slots = {f"w{place}": theta[power - 1] for place, power in enumerate(powers)} | {"b": theta[-1]}
    return Line("[[model|Fit]]", rf"\hat{{y}} = <<b>> {' '.join(terms)}", slots=slots, when={"step": degree})


@draw.register
def penalty_scene(run: PenaltyPath) -> Scene:
    problem, w = run.problem, run.thetas[:, :-1]
    held = len(problem.parts) > 1
    across = Axis(run.strengths[0], run.strengths[-1], "λ", log=True)
    lines, values = mse_lines(problem, run.errors)
    risk, norm = run.errors[:, 0], r"\|^2" if run.penalty == "ridge" else r"\|_1"
    values |= _penalty_words(run) | {
        "place": run.strengths,
        "norm": run.norms,
        "cost": run.costs,
        "cost_is": relation(
            lambda risk, strength, norm: risk + strength * norm, risk, run.strengths, run.norms
        ),
    }
    cost = Line(
        "Cost = empirical risk + penalty",
        rf"\textcolor{{class0}}{{\text{{MSE}}}} + \textcolor{{change}}{{\lambda \| w {norm}}} = "
        r"\textcolor{class0}{<<training>>} + \textcolor{change}{<<place>> \times <<norm>>} <<cost_is:eq>> <<cost>>",
    )
    measured, terms = _norm(run)
    errors = curves_view(run.strengths, run.errors, across, "MSE", run.strengths[run.best] if held else None)
    fit, paths, table = fit_view(problem, run.thetas), _paths(run, across), weights_grid(problem, run.thetas)
    main: Node
    if w.shape[1] == 2:
        plane, placing = _plane(run)
        main, values = Tabs({"Disc and diamond": plane, "Fit": fit}), values | placing
        below: list[Node] = [paths, Tabs({"Error": errors, "Weights": table})]
    elif has_curve(problem):
        main, below = fit, [paths, Tabs({"Error": errors, "Weights": table})]
    else:
        main, below = Tabs({"Paths": paths, "Fit": fit}), [Tabs({"Weights": table, "Error": errors})]
    working = Working([cost, measured, *([] if len(below) == 2 else lines)])
    return Scene(
        run.penalty.title(),
        Timeline(
            len(run.strengths),
            f"λ from {run.strength}" if run.asked is not None else "λ",
            counter="λ = <<place>>",
            start=run.asked or 0,
            pace=5,
        ),
        _PENALTY_SENTENCES,
        values | terms,
        Row(
            [
                main,
                Column(
                    [working, *below],
                    ("8.8em", 1, 1.15) if len(below) == 2 else (f"{8.5 + 4.5 * len(lines)}em", 1),
                ),
            ],
            (1.05, 1),
        ),
        smooth=("place", "w0", "w1", "rival0", "rival1"),
        notes=drawn_rows(problem)[1],
        question="λ rises to <<place>>. What happens to the weights, and to the training error?",
    )


def _penalty_words(run: PenaltyPath) -> dict[str, Any]:
    zero, steps = run.thetas[:, :-1] == 0, np.arange(len(run.strengths))
    dropped = np.vstack([np.zeros_like(zero[:1]), zero[1:] & ~zero[:-1]])
    kept, held = run.norms / (run.norms[0] or 1), len(run.problem.parts) > 1
    case = np.select(
        [held & (steps == run.best), dropped.any(1), steps == steps[-1], kept == 0, kept > 0.97],
        ["best", "dropped", "flat", "flat", "free"],
        "touching" if zero.shape[1] == 2 else "shrinking",
    )
    d, ridge = zero.shape[1], run.penalty == "ridge"
    none = "Ridge takes no weight to exactly 0." if ridge else "No weight is 0 yet."
    zeros = [f"Weights at exactly 0: {count:,} of {d:,}." if count else none for count in zero.sum(1)]
    return {
        "case": case,
        "first_norm": run.norms[0],
        "zeros": zeros,
        "lost": np.array(run.problem.columns.names)[dropped.argmax(1)],
        "measure": "‖w‖²" if ridge else "‖w‖₁",
        "shape": "disc" if ridge else "diamond",
        "corners": f"A disc has no corners. {none}"
        if ridge
        else "It often does so at a corner, where one weight is 0.",
        "judged": "validation" if held else "training",
        "error": run.errors[:, -1],
    }


def _norm(run: PenaltyPath) -> tuple[Line, dict[str, Any]]:
    w, ridge = run.thetas[:, :-1], run.penalty == "ridge"
    written = range(w.shape[1])[:2]
    terms = [f"{{<<w{j}:p>>}}^2" if ridge else rf"\text{{|}}<<w{j}>>\text{{|}}" for j in written]
    terms += [r"\cdots"] * (w.shape[1] > 2)
    norm = r"\| w \|^2" if ridge else r"\| w \|_1"
    line = Line(
        "The size of the weights; b is left out",
        rf"\textcolor{{model}}{{{norm}}} = {' + '.join(terms)} <<norm_is:eq>> \textcolor{{model}}{{<<norm>>}}",
    )
    holds = relation(lambda w: (np.abs(w) ** (2 if ridge else 1)).sum(1), w)
    return line, {f"w{j}": w[:, j] for j in written} | {"norm_is": holds}


@charts.spec
def _paths_spec(count: int) -> list[Any]:
    """The last of `count` layers takes every path that has no colour of its own."""
    now = source("now", x="$place")
    return [
        charts.segments(source(None, x="xDomain[0]", x2="xDomain[1]", y="0", y2="0"), "muted", 1),
        charts.path(source("paths", f"datum.path >= {count}"), "faint", 1.5, by="path"),
        *(
            charts.path(source("paths", f"datum.path == {path}"), class_tone(path), 2)
            for path in range(count)
        ),
        cursor(),
        charts.dots(
            now, size=80, fill=charts.tone("datum.y ? datum.tone : 'paper'"), stroke=charts.tone("datum.tone")
        ),
    ]


def _paths(run: PenaltyPath, across: Axis) -> View:
    w, names = run.thetas[:, :-1], run.problem.columns.names
    chosen = np.argsort(-np.abs(w).sum(0), kind="stable")[:MOST_PATHS]
    named = 0 if run.problem.degree > 2 else min(len(chosen), NAMED_PATHS)
    chosen[:named].sort()
    w, places = w[:, chosen], np.arange(len(chosen))
    title = "weight"
    if run.problem.degree > 2:  # an overfitted polynomial's weights would dwarf all the rest
        w, title = np.sign(w) * np.log10(1 + np.abs(w)), "± log₁₀(1 + |w|)"
    tones = [class_tone(int(place)) if place < named else "rest" if named else "model" for place in places]
    paths = {"x": np.tile(run.strengths, len(chosen)), "y": w.T.ravel(), "path": np.repeat(places, len(w))}
    return View(
        _paths_spec(named),
        {"paths": Table(paths), "now": Table({"y": w, "tone": tones}, smooth=("y",))},
        across,
        charts.axis_over(w, title, include=[0]),
        scrubs="place",
        title=f"The {len(chosen)} largest of {len(names):,} weights"
        if len(chosen) < len(names)
        else f"Each weight's path{'; hollow is exactly 0' * (run.penalty == 'lasso')}" * (not named),
        legend=[Key(names[column], tone) for column, tone in zip(chosen[:named], tones, strict=False)],
    )


@charts.spec
def _plane_spec() -> list[Any]:
    def budget(table: str, w: str, colour: str, **style: Any) -> list[Any]:
        radius = f"(datum.disc ? hypot(${w}0, ${w}1) : abs(${w}0) + abs(${w}1))"
        outline = source(table, x=f"datum.across * {radius}", y=f"datum.up * {radius}")
        point = source(None, x=f"${w}0", y=f"${w}1")
        return [
            charts.path(outline, colour, 2.5, fill=charts.tone(colour), **style),
            charts.dots(point, colour, 200),
        ]

    return [
        charts.segments(source(None, x="xDomain[0]", x2="xDomain[1]", y="0", y2="0"), "muted", 1),
        charts.segments(source(None, y="yDomain[0]", y2="yDomain[1]", x="0", x2="0"), "muted", 1),
        charts.path(source("contours"), "faint", 1, by="ring"),
        charts.path(source("level"), "class0", 2.5),
        *budget("other", "rival", "warn", fillOpacity=0.04, strokeDash=[7, 5]),
        charts.path(source("trail"), "model", 1.5, strokeDash=[2, 3]),
        *budget("own", "w", "model", fillOpacity=0.14),
        charts.dots(source("free"), "ink", 70),
    ]


def _plane(run: PenaltyPath) -> tuple[View, dict[str, Any]]:
    """The weights that the penalty can afford, touching the lowest contour of the MSE that they reach."""
    w, rival, free, curvature = run.thetas[:, :-1], run.rival(), *run.bowl()
    x, y = contours(curvature, free, ((w - free) @ curvature * (w - free)).sum(1))
    turn = np.linspace(0, 2 * np.pi, 73)
    shapes = {
        "ridge": Table({"across": np.cos(turn), "up": np.sin(turn), "disc": True}),
        "lasso": Table({"across": [1, 0, -1, 0, 1], "up": [0, 1, 0, -1, 0], "disc": False}),
    }
    names = {"ridge": "ridge: L2 disc", "lasso": "lasso: L1 diamond"}
    other = "lasso" if run.penalty == "ridge" else "ridge"
    reach = np.hypot(*free) or 1.0
    across, up = (
        charts.axis_over([middle - 1.05 * reach, middle + 1.05 * reach], f"w for {name}", margin=0)
        for middle, name in zip(free * 0.4, run.problem.columns.names, strict=True)
    )
    tables = {
        "contours": contour_table(curvature, free, np.zeros(2)),
        "level": Table({"x": compact(x, across), "y": compact(y, up)}, smooth=("x", "y")),
        "trail": Table({"x": w[:, 0], "y": w[:, 1]}),
        "free": Table({"x": free[:1], "y": free[1:]}),
        "own": shapes[run.penalty],
        "other": shapes[other],
    }
    legend = [
        Key(names[run.penalty], "model", "area"),
        Key(f"{names[other]}, at the same MSE", "warn", "dashed"),
        Key("equal MSE", "class0", "line"),
        Key("λ = 0", "ink"),
    ]
    view = View(_plane_spec(), tables, across, up, equal=True, legend=legend)
    return view, {"rival0": rival[:, 0], "rival1": rival[:, 1]}
