"""What the scenes on selection share: the board of features, and a model's scores."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mlviz.player import Axis, Key, Line, Matrix, Row, Table, View
from mlviz.player.notation import relation, slot_text
from mlviz.player.scene import Node
from mlviz.runs.feature_selection.task import Marks, Task
from mlviz.scenes import charts
from mlviz.scenes.charts import expr, source
from mlviz.scenes.matrix import confusion_panel

TONES = {"training": "model", "test": "class1"}


def measure(task: Task) -> str:
    return "accuracy" if task.sides else "R²"


def written(task: Task, scores: Any) -> np.ndarray:
    """Scores as text: accuracy as a percentage, R² as it is."""
    texts = [slot_text(score, "%" if task.sides else "") for score in np.ravel(scores)]
    return np.reshape(texts, np.shape(scores))


def slot(task: Task, name: str) -> str:
    """A template's slot for a score."""
    return f"<<{name}:%>>" if task.sides else f"<<{name}>>"


def judged_score(task: Task) -> str:
    """Words for the score that judges a set of features, in the colour of its rows."""
    rows = judged_on(task)
    return f"a {rows} {measure(task)} of [[{TONES[rows]}|{slot(task, 'judged')}]]"


def judged_on(task: Task) -> str:
    return "test" if len(task.test_y) else "training"


def starred(task: Task) -> np.ndarray:
    """The features' names, with a star on those known to be useful."""
    return np.array([f"★ {name}" if name in task.useful else name for name in task.features])


def listed(names: Sequence[str], most: int = 4) -> str:
    shown = ", ".join(name if len(name) <= 22 else f"{name[:21]}…" for name in names[:most])
    return (shown or "no feature") + (f" and {len(names) - most} more" if len(names) > most else "")


def notes(task: Task) -> list[str]:
    model = "least squares with a slight ridge" if task.model == "linear" else "the 5 nearest neighbours"
    return [f"The model is {model}.", *task.notes]


def score_values(task: Task, marks: Sequence[Marks], at: Any = slice(None)) -> dict[str, Any]:
    """What `score_lines` needs, from the training and the test marks. `at` gives each step's model."""
    values: dict[str, Any] = {}
    for rows, one, count in zip(TONES, marks, (len(task.y), len(task.test_y)), strict=True):
        right = one.counts.trace(axis1=1, axis2=2)
        top, bottom = (right, count) if task.sides else (one.errors, one.spread)
        exact = relation(lambda top, bottom: top / bottom if task.sides else 1 - top / bottom, top, bottom)
        values |= {
            rows: one.score[at],
            f"{rows}_top": top[at],
            f"{rows}_bottom": bottom,
            f"{rows}_is": exact[at],
        }
    return values | {"judged": values[judged_on(task)]}


def score_line(task: Task, rows: str, label: str = "", **options: Any) -> Line:
    style = ":n" if task.sides else ""
    share = rf"\frac{{<<{rows}_top{style}>>}}{{<<{rows}_bottom{style}>>}}"
    formula = (
        rf"\frac{{\text{{right}}}}{{\text{{rows}}}} = {share}"
        if task.sides
        else rf"1 - \frac{{\Sigma (y - \hat{{y}})^2}}{{\Sigma (y - \bar{{y}})^2}} = 1 - {share}"
    )
    return Line(
        f"{rows.capitalize()} {measure(task)} {label}".strip(),
        rf"{formula} <<{rows}_is:eq>> \textcolor{{{TONES[rows]}}}{{{slot(task, rows)}}}",
        **options,
    )


def score_lines(task: Task, label: str = "") -> list[Line]:
    """The test score first, if there is one."""
    return [score_line(task, rows, label) for rows in dict.fromkeys([judged_on(task), "training"])]


def matrices(task: Task, marks: Sequence[Marks], at: str = "step") -> dict[str, Matrix]:
    """The confusion matrix on each kind of rows that there is. A number as target has none."""
    return {
        rows: confusion_panel(one.counts, task.sides.names, at=at, title=f"On the {rows} rows")
        for rows, one in zip(TONES, marks, strict=True)
        if task.sides and one.counts.any()
    }


def with_matrix(panel: Node, task: Task, marks: Sequence[Marks], at: str = "step") -> Node:
    matrix = matrices(task, marks, at).get(judged_on(task))
    return Row([panel, matrix], (1.3, 1)) if matrix else panel


def score_axis(task: Task, scores: Any, title: str) -> Axis:
    """A very poor R² would squash the rest, so the axis stops at −1."""
    lowest = float(np.nanmin(np.append(scores, 0.5 if task.sides else 0)))
    return Axis(max(lowest, -1) - 0.03, 1.03, title, room=56 if title else 40)


@charts.spec
def _curves_spec() -> list[Any]:
    layers = [charts.segments(source(None, x="$size", x2="$size", y="yDomain[0]", y2="yDomain[1]"), "faint")]
    for rows, colour in TONES.items():
        known = f"isFinite(datum.{rows}) && datum.{rows} != null"
        place = {"y": f"max(datum.{rows}, yDomain[0])"}
        layers += [
            charts.path(source("scores", known, **place), colour, 2, opacity=0.3),
            charts.path(source("scores", f"{known} && datum.x <= $size", **place), colour, 3),
            charts.dots(source("scores", f"{known} && datum.x == $size", **place), colour, 130),
        ]
    return layers


def curves(task: Task, sizes: np.ndarray, marks: Sequence[Marks]) -> View:
    """The scores against the number of features, up to the value "size"."""
    scores = {rows: one.score for rows, one in zip(TONES, marks, strict=True)}
    return View(
        _curves_spec(),
        {"scores": Table({"x": sizes} | scores)},
        Axis(0, sizes[-1] * 1.01 + 0.5, "number of features", whole=True),
        score_axis(task, list(scores.values()), measure(task)),
        scrubs="size",
        legend=[
            Key(f"{rows} rows", TONES[rows], "line") for rows in dict.fromkeys(["training", judged_on(task)])
        ],
    )


def tile_places(task: Task) -> tuple[np.ndarray, np.ndarray]:
    """The column and the row of each feature's tile."""
    count, longest = len(task.features), max(map(len, task.features))
    across = min(round((count / 2) ** 0.5), 5 if longest <= 10 else 3)
    down, along = np.divmod(np.arange(count), across)
    return along, down


def tile_layers(on: str, text: str, colour: str, share: str = "0", current: str = "false") -> list[Any]:
    """Tiles, from expressions on a row of the table "tiles": is it chosen, its second line, and its bar."""

    def tiles(where: str = "", top: str = "2", right: str = "1") -> Any:
        return source(
            "tiles",
            where,
            x="datum.across + 2 / xUnit",
            x2=f"datum.across + 2 / xUnit + ({right}) * (1 - 4 / xUnit)",
            y=f"datum.down + ({top}) / abs(yUnit)",
            y2="datum.down + 1 - 2 / abs(yUnit)",
        )

    size = "clamp(min(xUnit / 10, yUnit / 4), 14, 22)"

    def words(words: str, tone: str, lines_down: str, **style: Any) -> Any:
        style |= {"fontSize": expr(size), "dy": expr(f"({lines_down}) * {size}")}
        rows = source("tiles", x="datum.across + 0.5", y="datum.down + 0.5")
        return charts.labels(
            rows, words, tone, limit=expr("xUnit - 10"), clip=True, baseline="middle", **style
        )

    return [
        charts.boxes(tiles(), f"({on}) ? 'model' : 'faint'", cornerRadius=5, opacity=0.2),
        charts.boxes(
            tiles(f"({share}) > 0", "abs(yUnit) - 7", share), f"({on}) ? 'model' : 'muted'", cornerRadius=2
        ),
        *(
            charts.boxes(
                tiles(where),
                "paper",
                fillOpacity=0,
                cornerRadius=5,
                stroke=charts.tone(edge),
                strokeWidth=width,
            )
            for where, edge, width in ((on, "model", 1.5), (current, "ink", 3))
        ),
        words(
            "datum.name",
            f"({on}) ? 'ink' : 'muted'",
            f"({text}) ? -0.64 : 0",
            fontWeight=expr(f"({on}) ? 700 : 400"),
        ),
        words(text, colour, "0.57"),
    ]


def board(
    task: Task, spec: str, columns: Mapping[str, Any], legend: Sequence[Key], at: str = "step", **options: Any
) -> View:
    """A tile for each feature. A long board pans."""
    across, down = tile_places(task)
    rows = int(down.max()) + 1
    return View(
        spec,
        {"tiles": Table({"across": across, "down": down, "name": starred(task), **columns}, at=at)},
        Axis(0, int(across.max()) + 1),
        Axis(max(rows, 3), 0, least_unit=42),
        legend=[*legend, *[Key("★ known to be useful", "paper", "area")] * bool(task.useful)],
        zoom=rows > 12,
        **options,
    )


@charts.spec
def chosen_spec() -> list[Any]:
    """For a board with the columns "on" and "text"."""
    return tile_layers("datum.on", "datum.text", "muted")
