"""Scenes whose timeline is the epoch: SGD closing on the closed form, and early stopping."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.datasets.dataset import counted
from mlviz.player import Axis, Column, Key, Line, Row, Scene, Table, Tabs, Timeline, View, Working
from mlviz.player.notation import relation
from mlviz.runs.regression.by_descent import EarlyStopping, SgdFit
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import source
from mlviz.scenes.learning_curves import curves_view
from mlviz.scenes.regression.pictures import contour_table, drawn_rows, fit_view, mse_lines, weights_grid

ARRIVED = 1e-3  # the share of the least MSE that is left to gain

_THETA = "θ = (w, b)"
_DIVERGED = (
    "[[bad|Diverged]] after epoch <<epoch:n>>: with η = <<rate>> each step overshoots by more than the last. "
    "Lower the rate, or standardise."
)
_SGD_SENTENCES = {
    "start": "The closed form has the answer already. SGD starts from [[model|w = 0 and b = 0]], "
    "and looks at one row at a time.",
    "closing": "After <<done>> and <<updates:n>> updates, [[model|SGD]]'s error is <<gap>> above the closed form's. "
    "The rate keeps falling, so single rows jolt it less and less.",
    "arrived": "[[good|The same answer.]] After <<done>> [[model|SGD]]'s error is only <<gap>> above the "
    "closed form's: the MSE is one bowl, and both find its bottom.",
    "short": "[[warn|Not there yet]] after <<done>>: SGD's error is still <<gap>> above the closed form's. "
    "Give it more epochs, or standardise the features.",
    "diverged": _DIVERGED,
}
_STOPPING_SENTENCES = {
    "start": "All the weights start at 0. Descent sees only the [[class0|training]] rows; "
    "the [[class1|validation]] rows judge it after each epoch.",
    "learning": "Epoch <<epoch:n>>: descent learns the broad shape first. The [[class0|training error]] is "
    "<<training>> and the [[class1|validation error]] <<validation>>, with better to come.",
    "best": "[[good|Epoch <<epoch:n>> is the best]]: the [[class1|validation error]] is at its least, <<validation>>. "
    "Early stopping keeps these weights.",
    "over": "Epoch <<epoch:n>>: the [[class0|training error]] is <<training>>, but the [[class1|validation error]] has "
    "[[bad|risen]] from <<least>> to <<validation>>. The extra epochs have not helped.",
    "stopped": "[[warn|Stopped at epoch <<epoch:n>>]], after <<patience>> with no better validation error. "
    "The weights go back to those of [[good|epoch <<best:n>>]], the dashed fit.",
    "limit": "After <<epoch:n>> epochs the [[class1|validation error]] is <<validation>>. Stopping early, at "
    "[[good|epoch <<best:n>>]], gives <<least>>: fewer epochs do the work of a penalty.",
    "unfinished": "The [[class1|validation error]] is still falling at epoch <<epoch:n>>, the last, "
    "so there is no reason to stop yet.",
    "diverged": _DIVERGED,
}


@draw.register
def sgd_scene(run: SgdFit) -> Scene:
    problem, training = run.problem, run.training
    epochs, thetas, least = training.epochs, training.thetas, problem.errors(run.exact)[0]
    gaps = np.maximum(training.losses - least, 0)
    risk, gap = training.losses[epochs, 0], gaps[epochs, 0]
    arrived = gap <= ARRIVED * least + 1e-9 * risk[0]
    case = np.where(arrived, "arrived", "closing").astype(object)
    case[0] = "start"
    case[-1] = "diverged" if run.outcome == "diverged" else "arrived" if arrived[-1] else "short"
    updates = epochs * len(problem.y)
    values = {
        "case": case,
        "epoch": epochs,
        "place": epochs,
        "done": [counted(epoch, "epoch") for epoch in epochs],
        "updates": updates,
        "rate": run.rate,
        "decay": run.decay,
        "eta": run.rate_after(updates),
        "eta_is": relation(lambda rate, decay: rate / (1 + decay * updates), run.rate, run.decay),
        "risk": risk,
        "least": least,
        "gap": gap,
        "gap_is": relation(np.subtract, risk, least, result=gap),
        "w0": thetas[:, 0],
        "b": thetas[:, -1],
    }
    theta = r"\textcolor{model}{\theta}"
    working = Working(
        [
            Line(
                "Gap",
                r"\textcolor{model}{\text{MSE}} - \text{least} = \textcolor{model}{<<risk>>} - <<least>> "
                "<<gap_is:eq>> <<gap>>",
            ),
            Line("Each row", rf"{theta} \leftarrow {theta} - \eta_k \times 2 (\hat{{y}} - y) x", _THETA),
            Line(
                "Falling rate",
                r"\eta_k = \frac{<<rate>>}{1 + <<decay>> \times <<updates:n>>} <<eta_is:eq>> <<eta>>",
            ),
        ],
        inline=True,
    )
    across = Axis(0, max(training.last, 1), "epoch", whole=True)
    closing = curves_view(np.arange(len(gaps)), gaps, across, "MSE above the least", tones=("model",))
    tabs = {"Gap": replace(closing, legend=())}
    weights = weights_grid(problem, thetas, closed_form=run.exact)
    below = {"The bowl": _bowl(run), **tabs} if len(run.w) == 1 else tabs
    return Scene(
        "SGD against the closed form",
        Timeline(len(epochs), "sgd", counter="epoch <<epoch:n>>", pace=4, anchor="epoch"),
        _SGD_SENTENCES,
        values,
        Row(
            [
                fit_view(problem, thetas, ("closed form", run.exact)),
                Column([working, Tabs({**below, "Weights": weights})], ("9em", 1)),
            ],
            (1.1, 1),
        ),
        smooth=("place", "w0", "b"),
        notes=[*drawn_rows(problem)[1], *training.notes],
        question="How far above the closed form's error will SGD be after epoch <<epoch:n>>?",
    )


@charts.spec
def _bowl_spec() -> list[Any]:
    return [
        charts.path(source("contours"), "faint", 1, by="ring"),
        charts.path(source("trail"), "model", 2),
        charts.rings(source("exact"), "ink", 260, 2.5),
        charts.dots(source(None, x="$w0", y="$b"), "model", 120, clip=True),
    ]


def _bowl(run: SgdFit) -> View:
    thetas = run.training.thetas
    calm = thetas[run.training.losses[run.training.epochs, 0] <= run.training.losses[0, 0]]
    seen = np.vstack([calm, run.exact, 1.3 * run.exact])
    return View(
        _bowl_spec(),
        {
            "contours": contour_table(run.curvature(), run.exact, np.zeros(2)),
            "trail": Table({"x": thetas[:, 0], "y": thetas[:, 1]}, since=np.arange(len(thetas))),
            "exact": Table({"x": run.exact[:1], "y": run.exact[1:]}),
        },
        charts.axis_over(seen[:, 0], "w", margin=0.15),
        charts.axis_over(seen[:, 1], "b", margin=0.15),
        legend=[Key("SGD", "model"), Key("closed form", "ink", "ring"), Key("equal MSE", "faint", "line")],
    )


@draw.register
def stopping_scene(run: EarlyStopping) -> Scene:
    problem, training = run.problem, run.training
    epochs, best = training.epochs, training.best
    case = np.select(
        [epochs == best, epochs == 0, epochs < best], ["best", "start", "learning"], "over"
    ).astype(object)
    case[-1] = "unfinished" if run.outcome == "limit" and best == training.last else run.outcome
    lines, values = mse_lines(problem, training.losses[epochs])
    # A log axis has no 0, so the start sits just before epoch 1.
    places = np.maximum(np.arange(training.last + 1), 0.7)
    values |= {
        "case": case,
        "epoch": epochs,
        "place": places[epochs],
        "best": best,
        "least": training.losses[best, 1],
        "rate": run.rate,
        "patience": counted(run.patience or 0, "epoch"),
    }
    rule = Line(
        "Each epoch",
        r"\textcolor{model}{\theta} \leftarrow \textcolor{model}{\theta} - <<rate>> \times \nabla \textcolor{class0}{\text{MSE}}",
        _THETA,
    )
    curves = curves_view(
        places, training.losses, Axis(0.7, max(training.last, 2), "epoch", log=True), "MSE", places[best]
    )
    below = Tabs({"Error": curves, "Weights": weights_grid(problem, training.thetas)})
    return Scene(
        "Early stopping",
        Timeline(len(epochs), "early stopping", counter="epoch <<epoch:n>>", pace=8, anchor="epoch"),
        _STOPPING_SENTENCES,
        values,
        Row(
            [
                fit_view(problem, training.thetas, (f"best: epoch {best:,}", run.theta)),
                Column([Working([*lines, rule], inline=True), below], ("11.5em", 1)),
            ],
            (1.2, 1),
        ),
        smooth=("place",),
        notes=[*drawn_rows(problem)[1], *training.notes],
        question="By epoch <<epoch:n>>, will the validation error have risen or fallen?",
    )
