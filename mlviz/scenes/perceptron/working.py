"""The perceptron in words and formulas: sentences, worked lines, pseudocode and the exam table."""

import numpy as np

from mlviz.player import Code, Col, Grid, Line, Table
from mlviz.runs.perceptron.binary import PerceptronRun
from mlviz.scenes.perceptron.steps import MISTAKES, RESTING, TESTED, WRITTEN_OUT, Steps, spelled

W = r"\textcolor{model}{w}"
SCORE = rf"{W} \cdot x + b"
EPOCH_SENTENCE = "Epoch <<epoch:n>> tested every row and made **<<slips:n>> <<slips_noun>>**."
TALLY = Line("Mistakes per epoch: <<earlier>>[[bad|<<slips>>]]")
_RULES = {
    "positive": "+1 if the score ≥ 0",
    "negative": "+1 if the score > 0",
    "mistake": "the score's sign; 0 is always a mistake",
}


def sentences(run: PerceptronRun) -> dict[str, str]:
    tested = "Row <<number>> is **<<truth>>** and scores <<score>>"
    update = "[[bad|a mistake]]. Adding [[change|ηyx]] to [[model|w]] and [[change|ηy]] to b <<effect>>."
    opening = (
        "They set the first boundary."
        if run.trail.start[:-1].any()
        else "With w = 0 there is no boundary yet."
    )
    surface = "line" if len(run.w) <= 2 else "plane"
    settled = "every row is on its own side."
    if not run.score_all(run.training.X, run.weights).all():
        side = "−1" if run.at_zero == "negative" else "+1"
        settled = f"every row is right. A row on the boundary scores 0, which predicts {side}."
    where = " in the new features" * bool(run.space.lift)
    return {
        "start": f"Start with [[model|w]] = (<<start>>) and b = <<b>>. {opening} "
        "An epoch tests each row once, in turn.",
        "right": f"{tested}, so the prediction is **<<guess>>**: [[good|correct]], and nothing changes.",
        "wrong": f"{tested}, so the prediction is **<<guess>>**: {update}",
        "zero": f"{tested}, which this rule counts as {update}",
        "epoch": f"{EPOCH_SENTENCE} Each mistake adds [[change|ηyx]] to [[model|w]].",
        "end": f"[[good|Converged.]] Epoch <<epoch:n>> had no mistake, so {settled} It took <<total>>."
        if run.outcome == "converged"
        else "[[warn|Stopped at the cap]] of <<cap>>, after <<total>>, with no epoch free of mistakes. "
        f"Either no {surface}{where} separates the classes, or it needs more epochs: the cap cannot tell which.",
    }


def parts(name: str, d: int) -> list[str]:
    return [f"<<{name}{j}>>" for j in range(min(d, WRITTEN_OUT))] + ["…"] * (d > WRITTEN_OUT)


def vector(name: str, d: int, colour: str = "model") -> str:
    return rf"\textcolor{{{colour}}}{{({', '.join(parts(name, d))})}}"


def products(d: int, prefix: str = "") -> str:
    terms = [
        rf"\textcolor{{model}}{{<<{prefix}w{j}{':p' * (j > 0)}>>}} \times <<x{j}:p>>"
        for j in range(min(d, WRITTEN_OUT))
    ]
    return " + ".join([*terms, *[r"\cdots"] * (d > WRITTEN_OUT), f"<<{prefix}b:p>>"])


def score_line(d: int, label: str = "Score row <<number>>") -> Line:
    return Line(label, f"{SCORE} = {products(d, 'old_')} <<score_is:eq>> <<score>>", when={"case": TESTED})


def update_formulas(d: int) -> tuple[str, str]:
    return (
        rf"{W} \leftarrow {W} + \textcolor{{change}}{{\eta y x}} = {vector('old_w', d)} + "
        rf"\textcolor{{change}}{{<<rate>> \times <<y:p>> \times}} {vector('x', d, 'change')} <<w_is:eq>> {vector('w', d)}",
        r"b \leftarrow b + \textcolor{change}{\eta y} = <<old_b>> + "
        r"\textcolor{change}{<<rate>> \times <<y:p>>} <<b_is:eq>> <<b>>",
    )


def weights_line(d: int, label: str = "The weights now") -> Line:
    return Line(label, rf"{W} = {vector('w', d)} \qquad b = <<b>>", when={"case": [*RESTING, "right"]})


def visit_lines(d: int) -> list[Line]:
    mistake = {"case": MISTAKES}
    return [
        score_line(d),
        Line("Predicted <<prediction>>, but y = <<label>>: [[bad|update]]", when={"case": "wrong"}),
        Line("y × score = 0, which counts as a mistake: [[bad|update]]", when={"case": "zero"}),
        *(Line(latex=formula, when=mistake) for formula in update_formulas(d)),
    ]


def full_lines(run: PerceptronRun) -> list[Line]:
    d, rule, resting = len(run.w), _RULES[run.at_zero], {"case": RESTING}
    again = f"{SCORE} = {products(d)} <<new_score_is:eq>> <<new_score>>" if d <= 2 else ""
    return [
        *visit_lines(d),
        Line(
            f"Predict ({rule})",
            r"\hat{y} = <<prediction>>",
            "matches y: [[good|keep w and b]]",
            when={"case": "right"},
        ),
        Line(
            "The same row, with the new weights" + ", scores <<new_score>>" * (d > 2),
            again,
            when={"case": MISTAKES},
        ),
        weights_line(d),
        Line("The score of a row x", SCORE, f"predict {rule}", when=resting),
        Line(
            "On a mistake, where y is the row's label, +1 or −1",
            rf"{W} \leftarrow {W} + \textcolor{{change}}{{\eta y x}} \qquad b \leftarrow b + \textcolor{{change}}{{\eta y}}",
            "rate η = <<rate>>",
            when=resting,
        ),
    ]


def pseudocode(run: PerceptronRun) -> Code:
    test = "y × score ≤ 0" if run.at_zero == "mistake" else "prediction ≠ y"
    end, converged = {"case": "end"}, run.outcome == "converged"
    return Code(
        [
            ("set w and b", {"case": "start"}),
            ("repeat, for each row (x, y):", {"case": "epoch"}),
            ("    score ← w·x + b", None),
            (f"    if {test}:", {"case": "right"}),
            ("        w ← w + ηyx;  b ← b + ηy", {"case": MISTAKES}),
            ("until an epoch has no mistake", end if converged else None),
            ("or the cap is reached", None if converged else end),
        ]
    )


def exam_table(steps: Steps) -> Grid:
    """It fills in as the run goes, so that it gives no answer away."""
    run, visits, d = steps.run, steps.visits, len(steps.run.w)
    columns = {
        "epoch": steps.moments.numbers // len(run.training) + 1,
        "number": run.training.places[visits.row] + 1,
        "y": np.where(run.training.y[visits.row] > 0, "+1", "−1"),
        "score": visits.score,
        "prediction": np.where(run.sign(visits.score) > 0, "+1", "−1"),
        "verdict": np.where(visits.mistake, "✗", "✓"),
        "tone": np.where(visits.mistake, "bad", "good"),
        "changed": np.where(visits.mistake, "model", "muted"),
        "b": visits.after[:, -1],
        "step": np.arange(len(visits.row)),
        **spelled("x", run.training.X[visits.row]),
        **spelled("w", visits.after[:, :-1]),
    }
    return Grid(
        Table({name: column[1:-1] for name, column in columns.items()}, since=columns["step"][1:-1]),
        [
            Col("epoch", "<<epoch:n>>"),
            Col("row", "<<number>>"),
            Col("x", f"({', '.join(parts('x', d))})"),
            Col("y", "<<y>>"),
            Col("score", "<<score>>"),
            Col("ŷ", "<<prediction>> <<verdict>>", tone="tone"),
            Col("new w", f"({', '.join(parts('w', d))})", tone="changed"),
            Col("new b", "<<b>>", tone="changed"),
        ],
        key="step",
        choose=True,
        title="Start: [[model|w]] = (<<start>>), b = <<start_b>>",
    )
