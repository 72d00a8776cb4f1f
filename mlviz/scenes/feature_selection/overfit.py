"""More and more features on the same few rows: the training score climbs while the test score falls."""

import numpy as np

from mlviz.datasets.dataset import counted
from mlviz.player import Column, Key, Row, Scene, Tabs, Timeline, Working
from mlviz.runs.feature_selection.overfit import GrowthRun
from mlviz.scenes import draw
from mlviz.scenes.feature_selection import panels

WIDE_GAP = 0.15  # between the training and the test score


@draw.register
def growth_scene(run: GrowthRun) -> Scene:
    task, marks = run.task, (run.training, run.test)
    training, test = (panels.slot(task, rows) for rows in ("training", "test"))
    both = f"[[model|{training}]] on its <<n:n>> training rows and [[class1|{test}]] on new ones"
    sentences = {
        "fit": f"With **<<features>>** the model scores {both}. The latest to join is “<<added>>”.",
        "useful": f"With **<<features>>** known to be useful, and nothing else, the model scores {both}.",
        "overfit": f"[[bad|Overfitting.]] With **<<features>>** the model scores {both}. "
        "It has learned accidents of these few rows; feature selection aims to leave those out.",
        "blind": f"With **<<features>>** the model scores [[model|{training}]] on its training rows. "
        "Hold some rows out to see whether that lasts.",
    }
    case = np.select(
        [run.sizes <= len(task.useful), run.training.score - run.test.score >= WIDE_GAP],
        ["useful", "overfit"],
        "fit",
    )
    values = panels.score_values(task, marks) | {
        "case": case if len(task.test_y) else "blind",
        "size": run.sizes,
        "features": [counted(size, "feature") for size in run.sizes],
        "added": [panels.listed([name]) for name in task.named(run.order[run.sizes - 1])],
        "n": len(task.y),
    }
    curves = panels.curves(task, run.sizes, marks)
    on = np.argsort(run.order) < run.sizes[:, None]
    board = panels.board(
        task, panels.chosen_spec(), {"on": on, "text": ""}, [Key("in the model", "model", "area")]
    )
    working, matrices = Working(panels.score_lines(task)), panels.matrices(task, marks)
    return Scene(
        "Too many features",
        Timeline(len(run.sizes), "growth", counter="<<features>>", pace=3),
        sentences,
        values,
        Row(
            [
                Tabs({"Scores": curves, "Features": board}),
                Column([working, Row(list(matrices.values()))], (0.5, 1)) if matrices else working,
            ],
            (1.2, 1),
        ),
        notes=panels.notes(task),
        question="“<<added>>” joins the model. Will its score rise or fall?",
    )
