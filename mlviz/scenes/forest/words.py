"""The forest's sentences and worked lines. story.py has the values that fill them."""

import numpy as np

from mlviz.player import Line, Working
from mlviz.runs.forest import ForestRun
from mlviz.scenes.forest.insets import ERRORS

_SAMPLE = {
    True: "<<member_name>> makes <<draws>> **with replacement**, so a row can come up again. "
    "It gets <<distinct_rows>> and <<repeats>>, which leaves <<left_out:n>> [[warn|out of bag]].",
    False: "<<member_name>> takes every training row once, so none is out of bag.",
}
_SOME = "[[change|<<m:n>> of the <<d:n>> features]]"
_TRIED = {
    "split": f"**Each split** may try only {_SOME}, drawn afresh, which makes the trees differ more.",
    "tree": f"It drew {_SOME} **once**, and must make every split with those. Breiman's forest redraws at each split.",
    "all": "It may try every feature at every split.",
}
_BALLOT = "On <<asked_name>> <<ballot>>, <<verdict>>."
_RINGED = "on <<asked_name>>, ringed"
_COUNTED = ["vote", "tree", "end"]


def sentences(run: ForestRun) -> dict[str, str]:
    def error(name: str) -> str:
        return f"**<<{name}_error:%>>**" if run.classes else f"**<<{name}_error>>**"

    measure, combine = ("error", "lets them vote") if run.classes else ("mean squared error", "averages them")
    start = f"One deep tree has {measure} {error('deep_training')} on its own rows"
    if run.is_test.any():
        start += f" and {error('deep_test')} on the test rows."
        end = f"the [[model|test]] {measure} is {error('test')}, against {error('deep_test')} for one deep tree."
    else:
        start += ", but it fits their noise too."
        end = f"the {measure} on the training rows is {error('training')}."
    if np.isfinite(run.oob_error):
        end += f" The [[warn|out-of-bag]] estimate, which needs no test rows, is {error('oob')}."
    tried = _TRIED[run.redraw if run.max_features < len(run.coding.names) else "all"]
    return {
        "start": f"{start} A forest grows many different trees and {combine}.",
        "sample": _SAMPLE[bool(run.bootstrap)],
        "grow": f"<<member_name>> grows on that sample, to <<leaves>>. {tried}",
        "vote": f"<<member_name>> joins the forest. {_BALLOT}",
        "tree": f"<<member_name>> grows <<leaves>> on <<distinct_rows>>. {_BALLOT}",
        "end": f"With <<forest_size>> {end}",
    }


def working(run: ForestRun) -> Working:
    tested = bool(run.is_test.any())
    judged = [*["oob"] * bool(np.isfinite(run.oob_error)), *["test"] * tested, "training"][:2]
    forest = [_ratio(run, *ERRORS[rows], rows) for rows in judged]
    deep = [_ratio(run, "test", "ink", "deep_test")] * tested + [
        _ratio(run, "training", "muted", "deep_training")
    ]
    sample = Line(
        "Sample",
        r"\textcolor{warn}{\text{out of bag}} = n - \text{distinct} = <<n:n>> - <<distinct:n>> = "
        r"\textcolor{warn}{<<left_out:n>>}",
        "<<draws>> = <<distinct:n>> distinct + <<repeats>>",
        when={"case": ["sample", "grow", "tree"]},
    )
    expected = Line(
        "Expected",
        r"(1 - 1/n)^n = (1 - 1/<<n:n>>)^{<<n:n>>} = <<chance:%>>",
        "of the rows are missed by all n draws, on average",
        when={"case": ["sample", "grow"]},
    )
    features = f"[[change|<<m:n>> of <<d:n>>]] drawn for each {run.redraw}; <<root>>"
    plan = "For each tree: draw a sample of the training rows, grow a tree on it, and add it to the forest."
    lines = [
        sample,
        *([expected] if run.bootstrap else []),
        Line("Features", remark=features, when={"case": ["grow", "tree"]}),
        _vote(run),
        Line("Error" if run.classes else "MSE", r" \qquad ".join(forest), when={"case": _COUNTED}),
        Line("Deep tree", r" \qquad ".join(deep), "with <<leaves>>", when={"case": ["start", "end"]}),
        Line("The plan", remark=plan, when={"case": "start"}),
        Line(
            "The ring", remark="It marks <<asked_name>>, whose vote we will follow.", when={"case": "start"}
        ),
    ]
    return Working(lines, inline=True)


def _ratio(run: ForestRun, name: str, colour: str, slot: str) -> str:
    """An error as its total loss over the rows that were judged."""
    if run.classes:
        worked, result = f"<<{slot}_loss:n>> / <<{slot}_rows:n>> =", f"<<{slot}_error:%>>"
    else:
        worked, result = f"<<{slot}_loss>> / <<{slot}_rows:n>> <<{slot}_is:eq>>", f"<<{slot}_error>>"
    return rf"\textcolor{{{colour}}}{{\text{{{name}}}}} = {worked} \textcolor{{{colour}}}{{{result}}}"


def _vote(run: ForestRun) -> Line:
    when = {"case": _COUNTED, "voted": True}
    if run.classes:
        latex = r"\text{votes for } <<winner>> / \text{trees} = <<most:n>> / <<voters:n>> = <<lead:%>>"
        return Line("Vote", latex, f"{_RINGED}: <<tally>>", when=when)
    latex = (
        r"\hat{y} = (\text{earlier trees} + \text{new}) / \text{trees} = "
        r"(<<earlier>> + \textcolor{change}{<<new:p>>}) / <<voters:n>> <<mean_is:eq>> \textcolor{model}{<<answer>>}"
    )
    return Line("Average", latex, _RINGED, when=when)
