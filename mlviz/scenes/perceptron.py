"""The perceptron's scene: the plane, the worked score and update, and the count of mistakes."""

from typing import Any, Literal

import numpy as np

from mlviz.datasets.dataset import counted
from mlviz.player import (
    Axis,
    Code,
    Column,
    Key,
    Line,
    Row,
    Scene,
    Table,
    Tabs,
    Timeline,
    View,
    Working,
)
from mlviz.player.notation import relation
from mlviz.player.theme import class_tone
from mlviz.runs.checks import check_choice
from mlviz.runs.perceptron import PerceptronRun, Visits
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import expr, source
from mlviz.scenes.matrix import confusion_panel

Grain = Literal["example", "mistake", "epoch"]
WRITTEN_OUT = 3  # inputs that a formula spells out

_TESTED = "Row <<number>> is **<<truth>>** and scores <<score>>"
_SENTENCES = {
    "start": "Start with w = (<<start>>) and b = <<b>>. <<opening>> Each row will be tested in turn.",
    "right": f"{_TESTED}, so the prediction is **<<guess>>**: [[good|correct]], and nothing changes.",
    "wrong": f"{_TESTED}, so the prediction is **<<guess>>**: [[bad|a mistake]]. "
    "Adding [[change|ηyx]] to [[model|w]] moves the boundary in this point's favour<<still>>.",
    "zero": f"{_TESTED}, and this rule counts a score of 0 as [[bad|a mistake]]. "
    "Adding [[change|ηyx]] to [[model|w]] moves the boundary in this point's favour<<still>>.",
    "epoch": "Epoch <<epoch:n>> tested every row and made **<<slips>>**. Each one added [[change|ηyx]] to [[model|w]].",
    "converged": "[[good|Converged.]] Epoch <<epoch:n>> had no mistake, so the line separates the classes. "
    "It took <<total>>.",
    "limit": "[[warn|Stopped at the cap]] of <<cap>>, after <<total>>, with no epoch free of mistakes. "
    "Either no line separates the classes, or it needs more epochs.",
}
_MISTAKES = ["wrong", "zero"]


@draw.register
def perceptron_scene(run: PerceptronRun, by: Grain = "example") -> Scene:
    check_choice("by", by, ("example", "mistake", "epoch"))
    n, d = run.inputs.X.shape
    drawn, sampled = charts.sample(n)
    every = {"mistake": run.mistakes, "epoch": np.arange(n - 1, len(run.order), n)}.get(by)
    most = int(np.clip(min(6e5 / len(drawn), 2e7 / n, 3e5 / d), 150, charts.MOST_STEPS))
    kept, thinned = charts.coarser(len(run.order) if every is None else len(every), most, f"{by}s")
    # The opening and closing steps borrow the first and the last visit.
    numbers = np.concatenate([[0], kept if every is None else every[kept], [len(run.order) - 1]])
    visits = run.visits(numbers)
    updates = np.append(0, visits.updates[1:])
    states, state = np.unique(updates, return_inverse=True)
    weights = run.weights(states)
    counts = run.confusions(weights)
    values = _words(run, visits, numbers, by) | _arithmetic(run, visits, weights[state])
    values |= {"state": state, "updates": updates, "errors": (counts[:, 0, 1] + counts[:, 1, 0])[state]}
    values["visit"] = np.concatenate([[-1], numbers[1:-1], [len(run.order)]])
    if by == "epoch":
        values |= {f"old_{name}": np.append(values[name][0], values[name][:-1]) for name in ("w0", "w1", "b")}
    picture, placing = _plane(run, weights, drawn) if d <= 2 else (_bars(run, weights), {})
    side = Column(
        [
            _working(run),
            Row(
                [
                    Tabs({"Algorithm": _pseudocode(run), "Mistakes": _mistakes(run, values)}),
                    confusion_panel(
                        counts, run.sides.names, at="state", title="Wrong now: <<errors:n>> of <<n:n>>"
                    ),
                ],
                (1.2, 1),
            ),
        ],
        (1.3, 1),
    )
    return Scene(
        "Perceptron",
        Timeline(
            len(numbers),
            "perceptron",
            counter="step <<step:n>> of <<last:n>> · epoch <<epoch:n>>",
            pace=2.5 if by == "example" else 1.2,
            anchor="visit" if by != "example" else "",
        ),
        _SENTENCES,
        values | placing | {"n": n, "rate": run.rate},
        Row([picture, side], (1.12, 1)),
        smooth=("w0", "w1", "b"),
        notes=[*run.inputs.notes, *sampled, *thinned],
        question="Row <<number>> is <<truth>>. What is its score, and will the perceptron change its weights?"
        if by != "epoch"
        else "Where will the boundary be after one more epoch?",
        given=("row", "x0", "x1"),
    )


def _words(run: PerceptronRun, visits: Visits, numbers: np.ndarray, by: Grain) -> dict[str, Any]:
    n, y = len(run.y), run.y[visits.row]
    signed = run.sides.names == ("1", "-1")
    names = np.array(
        ["+1", "−1"]
        if signed
        else [f"{name} ({sign})" for name, sign in zip(run.sides.names, ("+1", "−1"), strict=True)]
    )
    positive = run.sign(visits.score) > 0
    case = np.where(
        visits.mistake, np.where((visits.score == 0) & (run.at_zero == "mistake"), "zero", "wrong"), "right"
    )
    case = np.array(["start", *(["epoch"] * (len(case) - 2) if by == "epoch" else case[1:-1]), run.outcome])
    epoch = numbers // n + 1
    slips = np.append(0, (visits.updates - np.searchsorted(run.mistakes, (epoch - 1) * n))[1:])
    start = ", ".join(f"{value:g}".replace("-", "−") for value in run.start[:-1][:WRITTEN_OUT])
    return {
        "case": case,
        "row": np.where(np.isin(case, ["right", *_MISTAKES]), visits.row, -1),
        "number": run.inputs.rows[visits.row] + 1,
        "truth": names[(y < 0).astype(int)],
        "guess": names[(~positive).astype(int)],
        "prediction": np.where(positive, "+1", "−1"),
        "still": np.where(visits.still_wrong, ", though not far enough yet", ""),
        "epoch": epoch,
        "slips": [counted(count, "mistake") for count in slips],
        "slip_count": slips,
        "start": start + (", …" if len(run.w) > WRITTEN_OUT else ""),
        "opening": "They set the first boundary."
        if run.start[:-1].any()
        else "With w = 0 there is no boundary yet.",
        "total": counted(run.updates, "update"),
        "cap": counted(run.epochs, "epoch"),
    }


def _arithmetic(run: PerceptronRun, visits: Visits, weights: np.ndarray) -> dict[str, Any]:
    X, y = run.inputs.X[visits.row], run.y[visits.row]
    old = visits.before

    def dot(w: np.ndarray, x: np.ndarray, b: np.ndarray) -> np.ndarray:
        return (w * x).sum(1) + b

    values: dict[str, Any] = {
        "y": y,
        "score": visits.score,
        "new_score": visits.new_score,
        "b": weights[:, -1],
        "old_b": old[:, -1],
        "score_is": relation(dot, old[:, :-1], X, old[:, -1], result=visits.score),
        "new_score_is": relation(dot, visits.after[:, :-1], X, visits.after[:, -1], result=visits.new_score),
        "w_is": np.bitwise_and.reduce(
            relation(lambda w, rate, x: w + rate * y[:, None] * x, old[:, :-1], run.rate, X), axis=1
        ),
        "b_is": relation(lambda b, rate: b + rate * y, old[:, -1], run.rate),
    }
    values |= dict.fromkeys(
        ("x1", "w1", "old_w1"), np.zeros(len(y))
    )  # a single input is drawn on a plane too
    for column in range(min(X.shape[1], WRITTEN_OUT)):
        values |= {
            f"x{column}": X[:, column],
            f"w{column}": weights[:, column],
            f"old_w{column}": old[:, column],
        }
    return values


def _working(run: PerceptronRun) -> Working:
    d = len(run.w)
    columns, more = range(min(d, WRITTEN_OUT)), d > WRITTEN_OUT

    def vector(name: str, colour: str) -> str:
        return rf"\textcolor{{{colour}}}{{({', '.join(f'<<{name}{j}>>' for j in columns)}{', …' * more})}}"

    def dot(old: str) -> str:
        products = [
            rf"\textcolor{{model}}{{<<{old}w{j}{':p' * (j > 0)}>>}} \times <<x{j}:p>>" for j in columns
        ]
        return " + ".join(products + [r"\cdots"] * more + [f"<<{old}b:p>>"])

    w, score = r"\textcolor{model}{w}", r"\textcolor{model}{w} \cdot x + b"
    rule = {
        "positive": "+1 if the score ≥ 0",
        "negative": "+1 if the score > 0",
        "mistake": "a mistake if y × score ≤ 0",
    }[run.at_zero]
    mistake, tested = {"case": _MISTAKES}, {"case": ["right", *_MISTAKES]}
    resting = {"case": ["start", "epoch", "converged", "limit"]}
    return Working(
        [
            Line("Score row <<number>>", f"{score} = {dot('old_')} <<score_is:eq>> <<score>>", when=tested),
            Line(
                f"Predict ({rule})",
                r"\hat{y} = <<prediction>>",
                "matches y: [[good|keep w and b]]",
                when={"case": "right"},
            ),
            Line("Predicted <<prediction>>, but y = <<y>>: [[bad|update]]", when={"case": "wrong"}),
            Line("y × score = 0, which counts as a mistake: [[bad|update]]", when={"case": "zero"}),
            Line(
                latex=rf"{w} \leftarrow {w} + \textcolor{{change}}{{\eta y x}} = {vector('old_w', 'model')} + "
                rf"\textcolor{{change}}{{<<rate>> \times <<y:p>> \times}} {vector('x', 'change')} "
                rf"<<w_is:eq>> {vector('w', 'model')}",
                when=mistake,
            ),
            Line(
                latex=r"b \leftarrow b + \textcolor{change}{\eta y} = <<old_b>> + "
                r"\textcolor{change}{<<rate>> \times <<y:p>>} <<b_is:eq>> <<b>>",
                when=mistake,
            ),
            Line(
                "The same row, with the new weights",
                f"{score} = {dot('')} <<new_score_is:eq>> <<new_score>>",
                when=mistake,
            ),
            Line(
                "The weights now",
                rf"{w} = {vector('w', 'model')} \qquad b = <<b>>",
                when=resting | {"case": [*resting["case"], "right"]},
            ),
            Line(f"The score of a row x ({rule})", score, when=resting),
            Line(
                "On a mistake",
                rf"{w} \leftarrow {w} + \textcolor{{change}}{{\eta y x}} \qquad b \leftarrow b + \textcolor{{change}}{{\eta y}}",
                "with η = <<rate>>",
                when=resting,
            ),
        ]
    )


def _pseudocode(run: PerceptronRun) -> Code:
    test = "y × score ≤ 0" if run.at_zero == "mistake" else "prediction ≠ y"
    return Code(
        [
            ("set w and b", {"case": "start"}),
            ("repeat, for each row (x, y):", {"case": "epoch"}),
            ("    score ← w·x + b", None),
            (f"    if {test}:", {"case": "right"}),
            ("        w ← w + ηyx;  b ← b + ηy", {"case": _MISTAKES}),
            ("until an epoch has no mistake", {"case": "converged"}),
            ("or the cap is reached", {"case": "limit"}),
        ]
    )


@charts.spec
def _plane_spec() -> list[Any]:
    w, old = ("$w0", "$w1"), ("$old_w0", "$old_w1")
    tail = "$tail_x", "$tail_y"
    tip, old_tip = ((f"$tail_x + $stretch * {x}", f"$tail_y + $stretch * {y}") for x, y in (w, old))
    turned = "$case == 'wrong' || $case == 'zero'"
    return [
        *charts.half_planes(w, "$b", "$positive_tone", "$negative_tone"),
        charts.boundary(old, "$old_b", "muted", 2, f"{turned} || $case == 'epoch'", strokeDash=[7, 5]),
        charts.boundary(w, "$b"),
        charts.dots(source("points"), size=expr("$size")),
        charts.rings(source("wrong", "datum.wrong"), "bad", expr("$size * 2 + 60"), 1.8),
        charts.rings(source(None, "$row >= 0", x="$x0", y="$x1"), "ink", expr("$size * 2 + 520"), 3.5),
        *charts.arrow(tail, old_tip, "model", turned, opacity=0.35),
        *charts.arrow(old_tip, tip, "change", turned),
        *charts.arrow(tail, tip, "model"),
        charts.labels(
            source(None, "$w0 || $w1", x=tip[0], y=tip[1]),
            "'w'",
            "model",
            dx=expr("14 * $w0 / hypot($w0, $w1)"),
            dy=expr("-14 * $w1 / hypot($w0, $w1)"),
            fontSize=20,
            fontWeight=700,
            fontStyle="italic",
        ),
    ]


def _plane(run: PerceptronRun, weights: np.ndarray, drawn: np.ndarray) -> tuple[View, dict[str, Any]]:
    inputs, tones = run.inputs, [class_tone(place) for place in run.sides.places]
    points = np.pad(inputs.X, ((0, 0), (0, 2 - len(run.w))))
    low, high = points.min(0), points.max(0)
    span = float((high - low).max()) or 2.0
    # Arrows start at the origin unless that would push the data into a corner.
    tail = np.zeros(2) if np.abs(np.clip(0, low, high)).max() <= span else (low + high) / 2
    arrows = np.pad(weights[:, :-1], ((0, 0), (0, 2 - len(run.w))))
    longest = np.hypot(*arrows.T).max()
    reach = max(span, np.abs([low - tail, high - tail]).max())
    stretch = 1.0 if not longest or 0.25 <= longest / reach <= 0.8 else float(f"{0.5 * reach / longest:.1g}")
    seen = np.vstack([low, high, tail, tail + stretch * arrows])
    place = {"x": points[drawn, 0], "y": points[drawn, 1]}
    wrong = run.predicts_positive(weights, inputs.X[drawn]) != (run.y[drawn] > 0)
    keys = charts.class_keys(run.sides.names, run.sides.places)
    scaled = "" if stretch == 1 else f" (drawn ×{stretch:g})"
    view = View(
        _plane_spec(),
        {
            "points": Table(place | {"id": inputs.rows[drawn], "tone": np.where(run.y[drawn] > 0, *tones)}),
            "wrong": Table(place | {"wrong": wrong}, at="state"),
        },
        charts.axis_over(seen[:, 0], inputs.names[0], margin=0.1),
        charts.axis_over(seen[:, 1], inputs.names[1] if len(run.w) == 2 else None, margin=0.1),
        equal=True,
        editable=charts.editable(inputs, keys),
        legend=[
            *keys,
            Key("tested", "ink", "ring"),
            Key("wrong now", "bad", "ring"),
            Key(f"w{scaled}", "model", "arrow"),
            Key("ηyx", "change", "arrow"),
            Key("before", "muted", "dashed"),
        ],
    )
    placing = {
        "tail_x": tail[0],
        "tail_y": tail[1],
        "stretch": stretch,
        "size": charts.point_size(len(drawn)),
    }
    return view, placing | {"positive_tone": tones[0], "negative_tone": tones[1]}


@charts.spec
def _bars_spec() -> list[Any]:
    rows = source("weights", x="0", x2="datum.weight", y="datum.place - 0.36", y2="datum.place + 0.36")
    return [charts.boxes(rows, "datum.weight < 0 ? datum.negative : datum.positive", cornerRadius=2)]


def _bars(run: PerceptronRun, weights: np.ndarray) -> View:
    largest = np.sort(np.argsort(-np.abs(run.w), kind="stable")[:20])
    positive, negative = (class_tone(place) for place in run.sides.places)
    columns = {
        "place": np.arange(len(largest)),
        "weight": weights[:, largest],
        "positive": positive,
        "negative": negative,
    }
    return View(
        _bars_spec(),
        {"weights": Table(columns, at="state", smooth=("weight",))},
        charts.axis_over(weights[:, largest], "weight", include=[0]),
        Axis(len(largest) - 0.5, -0.5, "", labels=[run.inputs.names[column] for column in largest], room=170),
        title="The weights" if len(largest) == len(run.w) else f"The 20 largest of {len(run.w)} weights",
        legend=charts.class_keys(
            [f"speaks for {name}" for name in run.sides.names], run.sides.places, "area"
        ),
    )


@charts.spec
def _mistakes_spec() -> list[Any]:
    height = "datum.epoch == $epoch ? $slip_count : datum.count"
    rows = source(
        "epochs", "datum.epoch <= $epoch", x="datum.epoch - 0.42", x2="datum.epoch + 0.42", y="0", y2=height
    )
    return [charts.boxes(rows, "bad")]


def _mistakes(run: PerceptronRun, values: dict[str, Any]) -> View:
    counts = np.bincount(run.mistakes // len(run.y), minlength=run.epochs)
    epochs = np.unique(values["epoch"])
    return View(
        _mistakes_spec(),
        {"epochs": Table({"epoch": epochs, "count": counts[epochs - 1]})},
        Axis(0.4, run.epochs + 0.6, "epoch", whole=True),
        Axis(0, max(1, int(counts.max())), "mistakes", whole=True, room=50),
    )
