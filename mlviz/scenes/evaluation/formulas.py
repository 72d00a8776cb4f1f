"""The metrics of two classes as worked lines, and the β knob."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np

from mlviz.algorithms.metrics import Outcomes, harmonic
from mlviz.player import ByKnob, Knob, Line
from mlviz.player.notation import relation
from mlviz.runs.checks import check_choice
from mlviz.runs.evaluation.labels import UNDEFINED_WHEN

Layout = Literal["course", "sklearn"]
TITLES = {
    "accuracy": "Accuracy",
    "error_rate": "Error rate",
    "precision": "Precision P",
    "recall": "Recall R",
    "specificity": "Specificity",
    "f1": "F1",
    "f_beta": "Fβ",
}
TONES = {"TP": "good", "FN": "bad", "FP": "bad", "TN": "good"}
_FRACTIONS = {
    "accuracy": ("TP + TN", "n"),
    "error_rate": ("FP + FN", "n"),
    "precision": ("TP", "TP + FP"),
    "recall": ("TP", "TP + FN"),
    "specificity": ("TN", "TN + FP"),
}
_BETAS = (0.1, 0.2, 0.25, 0.33, 0.4, 0.5, 0.67, 0.8, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 10.0)
_OUTCOME = re.compile(r"TP|FN|FP|TN")


def positive_first(layout: Layout) -> bool:
    check_choice("layout", layout, ("course", "sklearn"))
    return layout == "course"


def beta_knob(beta: float) -> Knob:
    betas = sorted({*_BETAS, float(beta)})
    return Knob("beta", "β", betas, betas.index(beta), remark="Fβ = **<<f_beta:f>>**: <<leaning>>")


def beta_values(counts: Outcomes, knob: Knob) -> dict[str, Any]:
    betas = np.array(knob.values)
    beta = betas.reshape(-1, *[1] * np.ndim(counts.tp))
    f_beta = counts.f(beta)
    leaning = np.select(
        [betas < 1, betas > 1], ["precision counts more", "recall counts more"], "the same as F1"
    )
    by_knob = {"beta": betas, "f_beta": f_beta, "leaning": leaning}
    by_knob["f_beta_is"] = relation(lambda p, r: harmonic(p, r, beta), counts.precision, counts.recall)
    return {name: ByKnob(array) for name, array in by_knob.items()}


def metric_values(counts: Outcomes) -> dict[str, Any]:
    """For `metric_lines`. The counts are scalars, or have an entry for each step."""
    figures = {name: getattr(counts, name) for name in (*_FRACTIONS, "f1")}
    return {
        **{name.upper(): count for name, count in counts._asdict().items()},
        **figures,
        **{f"has_{name}": ~np.isnan(figures[name]) for name in UNDEFINED_WHEN},
        "n": counts.total,
        "has_hit": counts.tp > 0,
        "f1_is": relation(harmonic, counts.precision, counts.recall),
    }


def metric_lines(
    names: Sequence[str], when: dict[str, Any], *, stacked: bool = False, tones: Mapping[str, str] = TONES
) -> list[Line]:
    """Each as symbols = counts = result; pointing at it lights its cells. `stacked` fractions are taller."""

    def over(top: str, bottom: str, stacked: bool = stacked) -> str:
        if stacked:
            return rf"\frac{{{top}}}{{{bottom}}}"
        return "/".join(f"({part})" if "+" in part else part for part in (top, bottom))

    def symbolic(formula: str) -> str:
        return _OUTCOME.sub(lambda found: rf"\textcolor{{{tones[found[0]]}}}{{\text{{{found[0]}}}}}", formula)

    def counted(formula: str) -> str:
        formula = re.sub(r"\bn\b", "<<n:n>>", formula)
        return _OUTCOME.sub(lambda found: rf"\textcolor{{{tones[found[0]]}}}{{<<{found[0]}:n>>}}", formula)

    def line(name: str, latex: str, remark: str = "", /, **only: bool) -> Line:
        return Line(TITLES[name], latex, remark, when=when | only, sets={"metric": name})

    def undefined(name: str, symbols: str, like: str = "") -> Line:
        reason = f"[[warn|undefined]]: {UNDEFINED_WHEN[like or name]}"
        return line(name, f"{symbols} = {over('0', '0')}", reason, **{f"has_{like or name}": False})

    def from_counts(name: str, top: str, bottom: str, **only: bool) -> Line:
        formula = over(top, bottom)
        return line(name, f"{symbolic(formula)} = {counted(formula)} = <<{name}:f>>", **only)

    p, r, lines = "<<precision>>", "<<recall>>", []
    for name in names:
        if name in ("accuracy", "error_rate"):
            lines.append(from_counts(name, *_FRACTIONS[name]))
        elif name in _FRACTIONS:
            top, bottom = _FRACTIONS[name]
            lines.append(from_counts(name, top, bottom, **{f"has_{name}": True}))
            lines.append(undefined(name, symbolic(over(*_FRACTIONS[name]))))
        elif name == "f1":
            numbers = over(rf"2 \times {p} \times {r}", f"{p} + {r}")
            lines.append(
                line(name, f"{over('2PR', 'P + R')} = {numbers} <<f1_is:eq>> <<f1:f>>", has_hit=True)
            )
            # With no true positive, P + R is 0 or undefined, and only the counts give an answer.
            by_counts = symbolic(over(r"2\,TP", r"2\,TP + FP + FN"))
            numbers = counted(over("0", "FP + FN"))
            lines.append(line(name, f"{by_counts} = {numbers} = <<f1>>", has_hit=False, has_f1=True))
            lines.append(undefined(name, by_counts))
        else:
            symbols = over(r"(1 + \beta^2)PR", r"\beta^2 P + R", True)
            numbers = over(
                rf"(1 + {{<<beta>>}}^2) \times {p} \times {r}", rf"{{<<beta>>}}^2 \times {p} + {r}", True
            )
            lines.append(line(name, f"{symbols} = {numbers} <<f_beta_is:eq>> <<f_beta:f>>", has_hit=True))
            lines.append(line(name, r"F_\beta = <<f_beta>>", "for any β, as TP is 0", has_hit=False))
    return lines
