"""The scenes of a two-class perceptron, put together from the other modules' parts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from mlviz.player import Column, Node, Row, Scene, Tabs, Working
from mlviz.runs.checks import check_choice
from mlviz.runs.perceptron.binary import PerceptronRun
from mlviz.runs.perceptron.stream import StreamRun
from mlviz.scenes import charts, draw
from mlviz.scenes.matrix import confusion_panel
from mlviz.scenes.perceptron import lifted, studies, working
from mlviz.scenes.perceptron.curves import mistakes_view
from mlviz.scenes.perceptron.plane import Picture, plane
from mlviz.scenes.perceptron.space import space
from mlviz.scenes.perceptron.steps import Grain, Steps, step_values, steps_of
from mlviz.scenes.perceptron.studies import Study
from mlviz.scenes.perceptron.weights import asked_lines, neuron, reading, weight_bars

_MOST_CURVE_STEPS = 600
_WRONG_NOW = "Wrong now: <<errors:n>> of <<n:n>>"


@draw.register
def perceptron_scene(
    run: PerceptronRun,
    by: Grain = "example",
    view: Literal["picture", "neuron", "table"] = "picture",
    ask: Sequence[float] | None = None,
    against: PerceptronRun | None = None,
    separator: Sequence[float] | None = None,
) -> Scene:
    check_choice("view", view, ("picture", "neuron", "table"))
    if against is not None or separator is not None or run.average or run.held:
        steps = steps_of(run, by, _MOST_CURVE_STEPS)
        if against is not None:
            return _study_scene(steps, studies.rates(steps, against))
        if separator is not None:
            return _study_scene(steps, studies.bounded(steps, separator))
        return _study_scene(
            steps,
            studies.held_out(steps, run.held) if run.held and not run.average else studies.averaged(steps),
        )
    if view == "picture" and run.space.lift:
        few = run.updates <= lifted.MOST_STATES
        return _lifted_scene(steps_of(run, by, charts.MOST_STEPS if few else lifted.MOST_STATES))
    steps = steps_of(run, "mistake" if (view, by) == ("table", "epoch") else by, charts.MOST_STEPS)
    return _neuron_scene(steps, ask) if view == "neuron" else _plain_scene(steps, view == "table")


@draw.register
def stream_scene(run: StreamRun) -> Scene:
    steps = steps_of(run.online, "example", _MOST_CURVE_STEPS)
    assert run.online.held
    scene = _study_scene(steps, studies.stream(steps, run.passes, run.online.held))
    return replace(scene, timeline=replace(scene.timeline, counter="step <<step:n>> of <<last:n>>", pace=6))


def _drawn(steps: Steps) -> np.ndarray:
    return charts.sample(len(steps.run.training))[0]


def _picture(steps: Steps, study: Study | None = None) -> Picture:
    inputs = len(steps.run.w)
    if inputs <= 2:
        return plane(steps, _drawn(steps), study)
    return space(steps, _drawn(steps)) if inputs == 3 else Picture(weight_bars(steps), {})


def _matrix(steps: Steps) -> Node:
    return confusion_panel(steps.counts, steps.run.sides.names, at="state", title=_WRONG_NOW)


def _scene(
    steps: Steps, layout: Node, values: dict[str, Any], sentences: dict[str, str] | None = None
) -> Scene:
    run, when = steps.run, steps.moments
    values = step_values(steps) | values
    return Scene(
        "Perceptron",
        when.timeline("perceptron"),
        working.sentences(run) | (sentences or {}),
        values,
        layout,
        smooth=[name for name in ("w0", "w1", "b", "rival_w0", "rival_w1", "rival_b") if name in values],
        notes=[*run.space.inputs.notes, *charts.sample(len(run.training))[1], *when.notes],
        question="Where will the boundary be after one more epoch?"
        if when.by == "epoch"
        else "Row <<number>> is <<truth>>. What is its score, and will the perceptron change its weights?",
        given=[name for name in ("row", "x0", "x1", "plain0", "plain1") if name in values],
    )


def _plain_scene(steps: Steps, table_first: bool) -> Scene:
    run, by, picture = steps.run, steps.moments.by, _picture(steps)
    lines = Working([working.TALLY, *working.full_lines(run)])
    tabs: dict[str, Node] = {"Algorithm": working.pseudocode(run), "Mistakes": mistakes_view(steps.moments)}
    if by == "epoch" or run.outcome != "converged":
        tabs = dict(reversed(tabs.items()))
    if table_first:
        beside = Tabs({"Picture": picture.panel, "Mistakes": tabs["Mistakes"], "Matrix": _matrix(steps)})
        brief = Working([*working.visit_lines(len(run.w)), working.weights_line(len(run.w)), working.TALLY])
        return _scene(
            steps,
            Row([working.exam_table(steps), Column([brief, beside], (1, 1.75))], (1.12, 1)),
            picture.values,
        )
    side = Column([lines, Row([Tabs(tabs), _matrix(steps)], (1.2, 1))], (1.3, 1))
    return _scene(steps, Row([picture.panel, side], (1.12, 1)), picture.values)


def _neuron_scene(steps: Steps, ask: Sequence[float] | None) -> Scene:
    run, diagram = steps.run, neuron(steps, ask)
    said, slots = reading(run)
    ending = "[[good|Converged.]]" if run.outcome == "converged" else "[[warn|Stopped at the cap.]]"
    answer = (
        "" if ask is None else " The new row (<<asked>>) scores <<sum>>, so the answer is **<<answer>>**."
    )
    tabs = Tabs(
        {"Weights": weight_bars(steps, 7), "Mistakes": mistakes_view(steps.moments), "Matrix": _matrix(steps)}
    )
    lines = [working.TALLY, *working.full_lines(run), *asked_lines(run, ask)]
    side = Column([Working(lines), tabs], (1.2, 1))
    sentences = {
        "start": "A perceptron multiplies each input by its weight, adds them up with the bias b, and compares the sum "
        "with 0. The bias is its answer before it sees any evidence.",
        "end": f"{ending} {said}{answer}",
    }
    return _scene(steps, Row([diagram.panel, side], (1.12, 1)), diagram.values | slots, sentences)


def _study_scene(steps: Steps, study: Study) -> Scene:
    d, picture = len(steps.run.w), _picture(steps, study)
    # With more inputs, the update's formulas would leave no room for the study's own.
    visit = working.visit_lines(d) if d <= 2 else [working.score_line(d)]
    lines = Working([*visit, working.weights_line(d), *study.lines])
    tabs = {
        study.tab: study.chart,
        "Mistakes per epoch": mistakes_view(steps.moments),
        "Matrix": _matrix(steps),
    }
    if study.stream:  # it has only the one epoch
        del tabs["Mistakes per epoch"]
    side = Column([lines, Tabs(tabs)], (0.85 if steps.moments.by == "epoch" else 1.12, 1))
    return _scene(
        steps,
        Row([picture.panel, side], (1.12, 1)),
        picture.values | dict(study.values),
        dict(study.sentences),
    )


def _lifted_scene(steps: Steps) -> Scene:
    before, after = lifted.original(steps, _drawn(steps)), _picture(steps)
    below = Row([lifted.lifted_working(steps), mistakes_view(steps.moments, _WRONG_NOW)], (3.4, 1))
    shape = "straight line" if steps.run.space.lift == "polar" else "flat plane"
    sentences = {
        "start": f"Each point gets new features, and the perceptron looks for a {shape} there. "
        "Mapped back to the original inputs, that boundary can bend.",
    }
    if steps.run.outcome == "converged":
        sentences["end"] = (
            f"[[good|Converged]] after <<total>>. In the new features a {shape} separates the classes. "
            "Mapped back, it is the boundary in the original inputs."
        )
    layout = Column([Row([before.panel, after.panel]), below], (2.6 if len(steps.run.w) == 2 else 2.15, 1))
    return _scene(steps, layout, before.values | after.values, sentences)
