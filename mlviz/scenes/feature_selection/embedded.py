"""The L1 and the L2 SVM side by side as C falls: one drops weights to exactly 0, the other only shrinks them."""

from typing import Any

import numpy as np

from mlviz.player import Axis, Column, Key, Line, Row, Scene, Table, Tabs, Timeline, View, Working
from mlviz.player.notation import number, relation
from mlviz.runs.feature_selection.embedded import Path, PenaltyRun
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import source
from mlviz.scenes.feature_selection import panels

MOST_PATHS = 50

_COUNTS = "At **C = <<C>>**, [[model|L1]] has set **<<l1_zeros:n>> of <<d:n>>** weights to exactly 0; L2 uses <<l2_used:n>>."
_SENTENCES = {
    "path": f"{_COUNTS} As C falls, errors cost less, and L1 drops each weight that no longer pays for itself.",
    "chosen": f"{_COUNTS} [[good|Selection stops here]], keeping <<kept>>.",
    "empty": f"{_COUNTS} No feature saves enough slack to pay for its L1 weight.",
}


@draw.register
def penalty_scene(run: PenaltyRun) -> Scene:
    task, C, marks = run.task, run.prices, (run.l1.training, run.l1.test)
    case = np.where(np.arange(len(C)) == run.place, "chosen", np.where(run.l1.w.any(1), "path", "empty"))
    values = panels.score_values(task, marks) | {
        "case": case,
        "C": C,
        "l1_zeros": (run.l1.w == 0).sum(1),
        "d": task.X.shape[1],
        "kept": panels.listed(run.chosen),
        "validated": run.validated,
        "l2_judged": getattr(run.l2, panels.judged_on(task)).score,
    }
    for name, path in (("l1", run.l1), ("l2", run.l2)):
        values |= {
            f"{name}_used": (path.w != 0).sum(1),
            f"{name}_penalty": path.penalty,
            f"{name}_slack": path.slack,
            f"{name}_objective": path.objective,
            f"{name}_is": relation(lambda penalty, slack: penalty + C * slack, path.penalty, path.slack),
        }
    drawn = np.argsort(-np.abs(run.l1.w).sum(0), kind="stable")[:MOST_PATHS]
    paths = Row([_paths(run, run.l1, drawn, "L1"), _paths(run, run.l2, drawn, "L2")])
    thinned = [f"The paths of the {MOST_PATHS} largest L1 weights are drawn."] * (
        len(drawn) < task.X.shape[1]
    )
    moving = ~np.isclose(run.l1.w[1:], run.l1.w[:-1], atol=0).all(
        1
    )  # it opens where the weights start to fall
    lower = panels.with_matrix(_validation(run), task, marks)
    return Scene(
        "Embedded selection",
        Timeline(len(C), "penalty", counter="C = <<C>>", start=int(moving.argmax())),
        _SENTENCES,
        values,
        Row(
            [Tabs({"Paths": paths, "Weights": _board(run)}), Column([_working(run), lower], (0.72, 1))],
            (1.25, 1),
        ),
        smooth=("C",),
        notes=[*task.notes, *thinned],
        question="C falls to <<C>>. Will more of the L1 weights be exactly 0, and what will its objective be?",
    )


def _working(run: PenaltyRun) -> Working:
    def objective(name: str, penalty: str) -> str:
        numbers = rf"<<{name}_penalty>> + <<C>> \times <<{name}_slack>>"
        return rf"{penalty} + C\,\Sigma\xi = {numbers} <<{name}_is:eq>> <<{name}_objective>>"

    return Working(
        [
            Line(
                "[[model|L1]] pays in full even for a tiny weight, and C for each unit of slack ξ",
                objective("l1", r"\Sigma \left| w \right|"),
            ),
            Line(
                "L2 pays almost nothing for a small weight, so keeps it",
                objective("l2", r"\tfrac{1}{2}\Sigma w^2"),
            ),
            panels.score_line(
                run.task, panels.judged_on(run.task), "with L1 (with L2 it is <<l2_judged:%>>)"
            ),
        ]
    )


def _cursor() -> Any:
    return charts.segments(source(None, x="$C", x2="$C", y="yDomain[0]", y2="yDomain[1]"), "change", 3)


@charts.spec
def _paths_spec() -> list[Any]:
    return [
        charts.path(source("paths", "!datum.named"), "faint", 1.2, by="column"),
        charts.path(source("paths", "datum.named"), "model", 2.5, by="column"),
        _cursor(),
        charts.dots(source("now", "datum.y != 0", x="$C"), "datum.named ? 'model' : 'muted'", 55),
    ]


def _along_prices(run: PenaltyRun) -> Axis:
    return Axis(run.prices[0] * 1.2, run.prices[-1] / 1.2, "C, falling", log=True)


def _paths(run: PenaltyRun, path: Path, drawn: np.ndarray, name: str) -> View:
    task, w = run.task, path.w[:, drawn]
    named = np.isin(task.owner, [task.features.index(name) for name in task.useful or run.chosen])[drawn]
    lines = {
        "x": np.tile(run.prices, len(drawn)),
        "y": w.T.ravel(),
        "column": np.repeat(drawn, len(w)),
        "named": np.repeat(named, len(w)),
    }
    return View(
        _paths_spec(),
        {"paths": Table(lines), "now": Table({"y": w, "named": named}, smooth=("y",))},
        _along_prices(run),
        charts.axis_over(w, "", room=44),
        scrubs="C",
        title=f"{name}: <<{name.lower()}_used:n>> weights in use",
        legend=[Key("useful" if task.useful else "chosen", "model", "line")],
    )


def _board(run: PenaltyRun) -> View:
    def largest(path: Path) -> np.ndarray:
        """For each C and feature, the weight of the feature's strongest column."""
        blocks = [path.w[:, run.task.columns([feature])] for feature in range(len(run.task.features))]
        return np.column_stack([block[np.arange(len(block)), np.abs(block).argmax(1)] for block in blocks])

    l1, l2 = largest(run.l1), largest(run.l2)
    text = [
        [f"{number(one, 2)} | {number(other, 2)}" for one, other in zip(*pair, strict=True)]
        for pair in zip(l1, l2, strict=True)
    ]
    legend = [Key("kept by L1", "model", "area"), Key("L1 weight | L2 weight", "paper", "area")]
    return panels.board(run.task, panels.chosen_spec(), {"on": l1 != 0, "text": np.array(text)}, legend)


@charts.spec
def _validation_spec() -> list[Any]:
    return [
        charts.path(source("scores"), "model"),
        _cursor(),
        charts.rings(source("scores", "datum.chosen"), "good", 160, 3),
    ]


def _validation(run: PenaltyRun) -> View:
    return View(
        _validation_spec(),
        {"scores": Table({"x": run.prices, "y": run.validated, "chosen": run.prices == run.C})},
        _along_prices(run),
        panels.score_axis(run.task, run.validated, ""),
        scrubs="C",
        title="L1, cross-validated: <<validated:%>>",
        legend=[Key("chosen", "good", "ring")],
    )
