"""The three ways to select, in one table: what each keeps, how well that does, and what it cost."""

import numpy as np

from mlviz.datasets.dataset import counted
from mlviz.player import Col, Column, Grid, Key, Line, Row, Scene, Table, Timeline, Working
from mlviz.runs.feature_selection.comparison import Comparison
from mlviz.scenes import draw
from mlviz.scenes.feature_selection import panels

NAMES_ROOM = 32  # characters in the table's column of features
_COSTS = {
    "all": "Nothing is chosen, so nothing is spent.",
    "filter": "One score for each feature, and no model.",
    "wrapper": "A model for each fold of each candidate set.",
    "embedded": "A model for each fold of each C, and one more at the C chosen.",
}


def _briefly(names: list[str]) -> str:
    lists = (panels.listed(names, most) for most in (3, 2, 1))
    return next((text for text in lists if len(text) <= NAMES_ROOM), counted(len(names), "feature"))


@draw.register
def comparison_scene(run: Comparison) -> Scene:
    task, marks = run.task, (run.training, run.test)
    rows = panels.judged_on(task)
    result = f"It keeps **<<kept>>**, for {panels.judged_score(task)}."
    sentences = {
        "all": f"With no selection, the model takes all <<size:n>> features, for {panels.judged_score(task)}. "
        "Each method now chooses from the training rows alone.",
        "filter": f"The **filter** trains no model: it ranks each feature alone by {'gain' if run.by == 'gain' else '|r|'}, "
        f"blind to pairs and to copies. {result}",
        "wrapper": f"The **wrapper** judges features together, searching {run.direction} through <<models:n>> models. {result}",
        "embedded": f"The **L1 SVM** selects as it trains, in <<models:n>> models to choose C. {result}",
    }
    on = np.array([np.isin(np.arange(len(task.features)), features) for features in run.sets.values()])
    values = panels.score_values(task, marks) | {
        "case": list(run.sets),
        "method": [method.capitalize() for method in run.sets],
        "size": on.sum(1),
        "kept": [panels.listed(names, 3) for names in run.chosen.values()],
        "models": np.array(run.models),
        "cost": [_COSTS[method] for method in run.sets],
    }
    # Under each name, the initials of the methods so far that chose it.
    initials = np.where(on, np.array([[method[0].upper() + " "] for method in run.sets]), "")
    text = np.array(
        [["".join(column).strip() for column in initials[1 : step + 1].T] for step in range(len(on))]
    )
    board = panels.board(
        task,
        panels.chosen_spec(),
        {"on": on, "text": text},
        [Key("kept; F, W, E: by which method", "model", "area")],
    )
    columns = {name: values[name] for name in ("method", "judged", "models")} | {
        "step": np.arange(len(on)),
        "names": [f"all {len(task.features)}", *map(_briefly, list(run.chosen.values())[1:])],
        "share": np.clip(np.nan_to_num(values["judged"]), 0, 1),
    }
    table = Grid(
        Table(columns),
        [
            Col("Method", "<<method>>", left=True),
            Col("Features chosen", "<<names>>", left=True),
            Col(rows.capitalize(), panels.slot(task, "judged"), bar="share"),
            Col("Models", "<<models:n>>"),
        ],
        key="step",
        choose=True,
    )
    lower = panels.with_matrix(
        Working([*panels.score_lines(task), Line("The cost of choosing", "", "<<cost>>")]), task, marks
    )
    return Scene(
        "Three ways to select",
        Timeline(len(on), "comparison", counter="<<method>>", pace=0.4),
        sentences,
        values,
        Row([board, Column([table, lower], (0.55, 1))], (1, 1.1)),
        notes=["The same model is trained on each choice.", *panels.notes(task)],
        question="The next method keeps <<kept>>. Will it score better or worse?",
    )
