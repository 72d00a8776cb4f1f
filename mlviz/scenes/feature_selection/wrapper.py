"""A forward or backward search, candidate by candidate, with the count of models that it trains."""

from typing import Any

import numpy as np

from mlviz.datasets.dataset import counted
from mlviz.player import Axis, Column, Key, Line, Row, Scene, Table, Timeline, View, Working
from mlviz.player.notation import relation
from mlviz.runs.feature_selection.wrapper import SearchRun
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import source
from mlviz.scenes.feature_selection import panels

WRITTEN_OUT = 5  # folds that a formula spells out


def _sentences(run: SearchRun) -> dict[str, str]:
    forward = run.direction == "forward"
    score, standing = (panels.slot(run.task, name) for name in ("score", "standing"))
    doing = "adding" if forward else "dropping"
    return {
        "start": f"Start with {'no feature' if forward else 'every feature'}, which scores {score} in cross-validation. "
        f"Each round tries {doing} each feature in turn, and takes the best change.",
        "try": f"Round <<round:n>>: try {doing} **<<name>>**. The model is trained <<folds>> times, each time judged "
        f"on a fold of the training rows that it did not see, and averages **{score}**.",
        "take": f"Of <<tried>>, {doing} **<<name>>** scored best, [[good|{score}]], so it {'stays in' if forward else 'goes'}. "
        "The search now keeps <<features>>.",
        "stop": f"The best of <<tried>>, {doing} **<<name>>**, scores {score}: "
        f"[[warn|{'no better' if forward else 'worse'}]] than the {standing} in hand, so the search stops.",
        "end": f"[[good|Done]], after **<<models:n>> models**. It keeps <<kept>>, for {panels.judged_score(run.task)}.",
    }


@draw.register
def search_scene(run: SearchRun) -> Scene:
    task, rounds, d = run.task, run.rounds, len(run.task.features)
    # A step is (case, round from 1, feature, its folds' scores, candidates tried in the round and in all).
    steps: list[tuple[str, int, int, np.ndarray, int, int]] = [("start", 0, -1, run.opening, 0, 0)]
    for number, one in enumerate(rounds, 1):
        done, count = steps[-1][-1], len(one.candidates)
        steps += [
            ("try", number, feature, one.scores[place], place + 1, done + place + 1)
            for place, feature in enumerate(one.candidates)
        ]
        steps.append(
            (
                "take" if one.taken else "stop",
                number,
                one.candidates[one.best],
                one.scores[one.best],
                count,
                done + count,
            )
        )
    last_taken = next(step for step in reversed(steps) if step[0] in ("start", "take"))
    steps.append(("end", len(rounds), -1, last_taken[3], *steps[-1][4:]))
    kept, thinned = charts.coarser(len(steps))
    case, number, feature, scores, tried, done = (np.array(part)[kept] for part in zip(*steps, strict=True))
    held = number - (case == "try")  # which of the run's sets
    sizes = np.array([len(features) for features in run.sets])
    across, down = panels.tile_places(task)
    values = panels.score_values(task, run.marks, held) | {
        "case": case,
        "round": number,
        "held": held,
        "feature": feature,
        "name": np.array([panels.listed([name]) for name in task.features])[feature],
        "score": scores.mean(1),
        "score_is": relation(lambda scores: scores.mean(1), scores),
        "standing": run.standings[held],
        "reached": tried,
        "tried": [counted(count, "candidate") for count in tried],
        "sets": done + 1,
        "folds": run.folds,
        "models": run.folds * (done + 1),
        "features": [counted(size, "feature") for size in sizes[held]],
        "kept": panels.listed(run.chosen),
        "across": across[np.maximum(feature, 0)],
        "down": down[np.maximum(feature, 0)],
    }
    values |= {f"fold{fold}": scores[:, fold] for fold in range(min(run.folds, WRITTEN_OUT))}
    values["frame"] = number + (case == "end")
    lower = panels.with_matrix(_progress(run, sizes), task, run.marks, "held")
    return Scene(
        "Wrapper",
        Timeline(
            len(kept),
            f"search {run.direction}",
            counter="<<models:n>> models trained",
            pace=min(8, 1 + d / 6),
        ),
        _sentences(run),
        values,
        Row([_board(run), Column([_working(run), lower], (0.72, 1))], (1.05, 1)),
        notes=[*panels.notes(task), *thinned],
        question="What is the mean of the folds' scores for the next set?",
        given=("feature",),
    )


def _working(run: SearchRun) -> Working:
    folds = [f"<<fold{fold}:p>>" for fold in range(min(run.folds, WRITTEN_OUT))] + [r"\cdots"] * (
        run.folds > WRITTEN_OUT
    )
    return Working(
        [
            Line(
                f"Cross-validated {panels.measure(run.task)}: the mean over the folds",
                rf"\frac{{{' + '.join(folds)}}}{{<<folds>>}} <<score_is:eq>> {panels.slot(run.task, 'score')}",
            ),
            Line(
                "Models trained so far",
                r"\text{sets} \times \text{folds} = <<sets:n>> \times <<folds>> = <<models:n>>",
            ),
            panels.score_line(
                run.task,
                panels.judged_on(run.task),
                "of the <<features>> kept (hidden from the search)"
                if len(run.task.test_y)
                else "of the <<features>> kept",
            ),
        ]
    )


@charts.spec
def _board_spec() -> list[Any]:
    tried = "datum.turn > 0 && datum.turn <= $reached"
    return panels.tile_layers(
        "datum.held != ($case == 'take' && datum.feature == $feature ? 1 : 0)",
        f"{tried} ? datum.text : ''",
        "datum.turn == datum.winner && $case != 'try' ? 'good' : 'ink'",
        f"{tried} ? datum.share : 0",
        "datum.feature == $feature",
    )


def _board(run: SearchRun) -> View:
    """Its frames are the start, each round, and the end."""
    shape = (len(run.rounds) + 2, len(run.task.features))
    held, turn, winner, score = (
        np.zeros(shape, int),
        np.zeros(shape, int),
        np.zeros(shape, int),
        np.zeros(shape),
    )
    for frame, features in enumerate([run.sets[0], *run.sets]):
        held[frame, features] = 1
    for frame, one in enumerate(run.rounds, 1):
        turn[frame, one.candidates] = np.arange(len(one.candidates)) + 1
        score[frame, one.candidates], winner[frame] = one.scores.mean(1), one.best + 1
    columns = {
        "feature": np.arange(shape[1]),
        "held": held,
        "turn": turn,
        "winner": winner,
        "text": panels.written(run.task, score),
        "share": np.clip(score, 0, 1).astype(np.float32),
    }
    legend = [
        Key("kept", "model", "area"),
        Key(f"score if {'added' if run.direction == 'forward' else 'dropped'}", "muted", "line"),
    ]
    return panels.board(run.task, _board_spec(), columns, legend, at="frame", follow=("across", "down"))


@charts.spec
def _progress_spec() -> list[Any]:
    rows = source("sets", y="max(datum.score, yDomain[0])")
    return [charts.path(rows, "model"), charts.dots(rows, "model", 60)]


def _progress(run: SearchRun, sizes: np.ndarray) -> View:
    return View(
        _progress_spec(),
        {"sets": Table({"x": sizes, "score": run.standings}, at="held", since=np.arange(len(sizes)))},
        Axis(sizes.min() - 0.4, sizes.max() + 0.4, "features kept", whole=True),
        panels.score_axis(run.task, run.standings, ""),
        title=f"Cross-validated {panels.measure(run.task)}",
    )
