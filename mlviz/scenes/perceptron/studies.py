"""What a variant adds to the plain scene: a chart, a few worked lines, and its own ending."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.datasets.dataset import counted
from mlviz.errors import InputError
from mlviz.player import Axis, Line, View
from mlviz.player.notation import number, relation
from mlviz.runs.perceptron.binary import PerceptronRun
from mlviz.runs.perceptron.space import Rows
from mlviz.scenes.perceptron.curves import RIVAL, Curve, curves_view
from mlviz.scenes.perceptron.steps import TESTED, Steps, spelled
from mlviz.scenes.perceptron.working import EPOCH_SENTENCE, vector

_BEGUN = {"case": [*TESTED, "epoch", "end"]}


@dataclass(frozen=True, eq=False)
class Study:
    tab: str
    chart: View
    lines: Sequence[Line]
    sentences: Mapping[str, str]
    values: Mapping[str, Any]
    own: str = ""  # the name of the run's boundary, where it has a rival
    rival: str = ""  # the name of a second boundary, whose weights are the values rival_w0, ..., rival_b
    band: float = 0.0  # a margin to draw either side of it
    stream: int = 0  # if rows appear only as they arrive: how many of them the rival sees


def _rival(weights: np.ndarray) -> dict[str, np.ndarray]:
    return spelled("rival_w", weights[:, :-1]) | {"rival_b": weights[:, -1]}


def _share(name: str, wrong: np.ndarray, of: Any) -> dict[str, Any]:
    return {
        f"{name}_wrong": wrong,
        f"{name}_of": of,
        f"{name}_error": wrong / np.maximum(of, 1),
        f"{name}_is": relation(lambda top, bottom: top / bottom, wrong, np.maximum(of, 1)),
    }


def _fraction(name: str, words: str, colour: str) -> str:
    return (
        rf"\textcolor{{{colour}}}{{\text{{{words}}}}}\colon\; <<{name}_wrong:n>> / <<{name}_of:n>> "
        rf"<<{name}_is:eq>> \textcolor{{{colour}}}{{<<{name}_error>>}}"
    )


def _error_axis(title: str, *errors: np.ndarray) -> Axis:
    return Axis(0, max(0.05, 1.08 * float(np.max(errors))), title)


def _held_wrong(steps: Steps, held: Rows) -> np.ndarray:
    return steps.run.errors(steps.states, held)[steps.state]


def averaged(steps: Steps) -> Study:
    run, done, d = steps.run, steps.moments.done, len(steps.run.w)
    rows, kind = (run.held, "test") if run.held else (run.training, "training")
    means = run.trail.averages(done)
    values = _share("plain", _held_wrong(steps, rows), len(rows)) | _share(
        "mean", run.errors(means, rows), len(rows)
    )
    errors = values["plain_error"], values["mean_error"]
    sums = means * done[:, None]
    exact = relation(lambda total, count: total / count, sums[:, :-1], np.maximum(done, 1)[:, None])
    values |= (
        _rival(means) | spelled("sum", sums[:, :-1]) | {"mean_w_is": np.bitwise_and.reduce(exact, axis=1)}
    )
    both = (
        f"On the {kind} rows, the latest weights get **<<plain_error:%>>** wrong "
        "and [[class3|their average]] **<<mean_error:%>>**."
    )
    return Study(
        f"{kind.capitalize()} error",
        curves_view(
            steps.moments,
            [Curve("plain", errors[0], "ink"), Curve("averaged", errors[1], RIVAL)],
            _error_axis(f"{kind} error", *errors),
        ),
        [
            Line(
                "The average of w after each of <<done:n>> rows (b likewise)",
                rf"\textcolor{{class3}}{{w_{{\text{{avg}}}}}} = {vector('sum', d, 'ink')} / <<done:n>> "
                rf"<<mean_w_is:eq>> {vector('rival_w', d, RIVAL)}",
                when=_BEGUN,
            ),
            Line(
                f"Wrong on the {kind} rows",
                rf"{_fraction('plain', 'plain', 'ink')} \qquad {_fraction('mean', 'averaged', RIVAL)}",
            ),
        ],
        {
            "start": "Where classes overlap, each mistake throws the line about. Watch [[class3|the average]] of all its "
            "positions, which weighs each by how long it lasted.",
            "epoch": f"{EPOCH_SENTENCE} {both}",
            "end": (
                "[[good|Converged]] after <<total>>. "
                if run.outcome == "converged"
                else "[[warn|Stopped at the cap]] of <<cap>>, still making mistakes. "
            )
            + both,
        },
        values,
        "plain",
        "averaged",
    )


def held_out(steps: Steps, held: Rows) -> Study:
    """Training against held-out error, with early stopping if the run used it."""
    run = steps.run
    kind = "validation" if run.patience else "test"
    values = _share("train", steps.wrong, len(run.training)) | _share(
        "held", _held_wrong(steps, held), len(held)
    )
    errors = values["train_error"], values["held_error"]
    lines = [
        Line("Rows wrong", _fraction("train", "training", "ink")),
        Line(latex=_fraction("held", kind, RIVAL)),
    ]
    sentences = {
        "epoch": f"{EPOCH_SENTENCE} Its weights get **<<held_error:%>>** of the [[class3|{kind} rows]] wrong."
    }
    if run.patience:
        finished = steps.moments.done // len(run.training)
        best = run.best_epochs[finished]
        values |= {"best": best, "waited": finished - best, "patience": run.patience}
        lines.append(
            Line(
                "Epochs since the best one",
                r"<<epoch:n>> - \textcolor{good}{<<best:n>>} = <<waited:n>>",
                "stop at <<patience:n>>",
                when={"case": ["epoch", "end"]},
            )
        )
        why = {
            "stopped": f"[[warn|Stopped early]], after {counted(run.patience, 'epoch')} with no new best.",
            "converged": "[[good|Converged]] on the training rows.",
            "limit": "[[warn|Stopped at the cap]] of <<cap>>.",
        }[run.outcome]
        sentences = {
            "start": "The [[class3|validation rows]] are never trained on. After each epoch they judge the weights, "
            "and the best weights so far are put aside.",
            "epoch": sentences["epoch"] + " The best so far is [[good|epoch <<best:n>>]].",
            "end": f"{why} The weights go back to those of [[good|epoch <<best:n>>]], which had the lowest "
            "validation error: **<<held_error:%>>**.",
        }
    curves = [Curve("training", errors[0], "ink"), Curve(kind, errors[1], RIVAL)]
    axis = _error_axis("error", *(error[1:] for error in errors))
    chart = curves_view(steps.moments, curves, axis, best_epoch=run.best_epoch, first_step=1)
    return Study("Error", chart, lines, sentences, values)


def stream(steps: Steps, passes: PerceptronRun, held: Rows) -> Study:
    done, few = steps.moments.done, len(passes.training)
    slips = passes.trail.updates(done)
    weights = passes.trail.weights(slips)
    values = (
        _share("online", steps.run.trail.updates(done), done)
        | _share("passes", slips, done)
        | _rival(weights)
    )
    values |= {
        "online_test": _held_wrong(steps, held) / len(held),
        "passes_test": passes.errors(weights, held) / len(held),
    }
    curves = [
        Curve("online", values["online_error"], "ink"),
        Curve("repeated passes", values["passes_error"], RIVAL),
    ]
    tests = [
        Curve("on the test rows", values["online_test"], "ink", True),
        Curve("", values["passes_test"], RIVAL, True),
    ]
    lines = [
        Line("Running error: mistakes so far / rows seen", _fraction("online", "online", "ink"), when=_BEGUN),
        Line(latex=_fraction("passes", "passes", RIVAL), when=_BEGUN),
        Line(
            f"Error on {len(held):,} test rows: online **<<online_test:%>>**, passes [[class3|<<passes_test:%>>]]"
        ),
    ]
    sentences = {
        "start": "Rows arrive one at a time. The **online** perceptron predicts each, learns from it and never sees it "
        f"again. [[class3|Its rival]] makes repeated passes over the first {few:,}.",
        "end": "Online, the running error is **<<online_error:%>>** and the test error **<<online_test:%>>**. With "
        "[[class3|repeated passes]] they are **<<passes_error:%>>** and **<<passes_test:%>>**: only new rows show how "
        "good a model is.",
    }
    chart = curves_view(steps.moments, curves + tests, Axis(0, 0.7, "error"), first_step=1)
    return Study(
        "Error", chart, lines, sentences, values, "online", "passes over the ringed rows", stream=few
    )


def bounded(steps: Steps, separator: Sequence[float]) -> Study:
    bound = steps.run.bound(separator)
    made, line = steps.run.trail.updates(steps.moments.done), np.array(separator, dtype=float)
    values = {
        "radius": bound.radius,
        "gamma": bound.margin,
        "bound": bound.mistakes,
        "bound_is": relation(lambda radius, margin: (radius / margin) ** 2, bound.radius, bound.margin),
    }
    return Study(
        "Against the bound",
        curves_view(
            steps.moments,
            [Curve("mistakes so far", np.maximum(made, 0.7), "bad")],
            Axis(0.7, min(max(bound.mistakes, 2), 1e30) * 1.5, "mistakes (log scale)", log=True),
            level=(f"the bound: {number(bound.mistakes)}", bound.mistakes),
        ),
        [
            Line(
                "R is the length of the longest (x, 1), and [[class3|γ]] the margin",
                r"(R / \textcolor{class3}{\gamma})^2 = (<<radius>> / \textcolor{class3}{<<gamma>>})^2 <<bound_is:eq>> <<bound>>",
                "against [[bad|<<updates:n>>]] so far",
            )
        ],
        {
            "start": "A [[class3|known line]] separates these points with a margin of γ = <<gamma>>. So the perceptron can "
            "make at most (R/γ)² = **<<bound>>** mistakes, in any order and however many points there are.",
            **(
                {
                    "end": "[[good|Converged]] after **<<total>>**, within the bound of **<<bound>>**. "
                    "Halving the margin makes the bound four times as large."
                }
                if steps.run.outcome == "converged"
                else {
                    "end": "[[warn|Stopped at the cap]] of <<cap>>, after <<total>>. "
                    "With more epochs it must converge, within **<<bound>>** updates."
                }
            ),
        },
        values | {name: column[0] for name, column in _rival(line[None]).items()},
        "learned",
        "known line and margin",
        band=bound.margin * float(np.linalg.norm(line)),
    )


def rates(steps: Steps, other: PerceptronRun) -> Study:
    run, done, d = steps.run, steps.moments.done, len(steps.run.w)
    if not isinstance(other, PerceptronRun) or not np.array_equal(other.training.X, run.training.X):
        raise InputError("`against` must be another perceptron trained on the same rows.")
    ours, theirs = run.trail.updates(done), other.trail.updates(done)
    theirs[-1] = other.updates
    names = [f"η = {number(one.rate)}" for one in (run, other)]
    same = np.array_equal(run.trail.visits, other.trail.visits)
    zero = not run.trail.start.any() and not other.trail.start.any()
    endings = [
        f"{'converged' if one.outcome == 'converged' else 'hit the cap'} after **{counted(one.updates, 'update')}**"
        for one in (run, other)
    ]
    return Study(
        "Mistakes so far",
        curves_view(
            steps.moments,
            [Curve(names[0], ours, "ink"), Curve(names[1], theirs, RIVAL, True)],
            Axis(0, 1.1 * max(ours[-1], theirs[-1], 1), "mistakes so far", whole=True),
        ),
        [
            Line(
                f"With [[class3|{names[1]}]], whose update count is <<rival_updates:n>> against <<updates:n>>",
                rf"\textcolor{{class3}}{{w}} = {vector('rival_w', d, RIVAL)} \qquad b = <<rival_b>>",
            )
        ],
        {
            "start": f"Two perceptrons see the same rows, one with **{names[0]}** and one with [[class3|{names[1]}]]. "
            "Will the higher rate converge sooner?",
            "end": f"Both {endings[0]}, on the very same mistakes. From a zero start the rate only rescales w and b, "
            "so the boundary is the same at every step."
            if same and zero
            else f"With {names[0]} it {endings[0]}; with [[class3|{names[1]}]] it {endings[1]}."
            + (" Here the rate can matter: it sets how soon the updates outweigh the start." * (not zero)),
        },
        _rival(other.trail.weights(theirs)) | {"rival_updates": theirs},
        names[0],
        names[1],
    )
