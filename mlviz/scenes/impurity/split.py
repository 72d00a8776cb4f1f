"""A bag split into smaller ones: the impurity before, in each branch and after, and the gain."""

from typing import Any

import numpy as np

from mlviz.algorithms import bag as algorithm
from mlviz.player import Column, Line, Row, Scene, Timeline, Working
from mlviz.player.notation import relation
from mlviz.runs.impurity import Split
from mlviz.scenes import draw
from mlviz.scenes.impurity import sacks, split_views
from mlviz.scenes.impurity.measures import (
    MEASURES,
    WRITTEN_OUT,
    coloured,
    formula,
    fraction,
    joined,
    slots,
)
from mlviz.scenes.tree.words import short

MOST_BRANCHES = 14  # that are drawn and get a step each

_ONE = "The branch **<<branch>>** holds <<size:n>> of the <<n:n>>"
_SENTENCES = {
    "before": "Before the split, the whole bag has <<measure>> **<<before:f>>**. That is how unsure we are of <<target>>.",
    "split": "Now sort the bag by **<<feature>>** into <<branches>>. Each will count by its share of the whole.",
    "mixed": f"{_ONE}. Measured as a bag of its own, it has <<measure>> **<<within:f>>**.",
    "pure": f"{_ONE}, all alike. It is [[good|pure]], so its <<measure>> is **0**.",
    "empty": "The branch **<<branch>>** is empty. Its share is 0, so it adds nothing.",
    "after": "Average the branches, each weighted by its share. The <<measure>> left after the split is **<<after:f>>**.",
    "gain": "The [[good|gain]] is the <<measure>> that the split removed: from <<before:f>> down to <<after:f>>, "
    "or **<<gain:f>>**. A tree picks the split that gains most.",
    "no gain": "The <<measure>> is <<before:f>> before the split and the same after it, so the [[good|gain]] is **0**.",
    "mutual": "Information gain is the **mutual information** of X and Y: knowing either one tells you "
    "**<<information:f>> bits** about the other.",
    "independent": "Every branch has the same mix as the whole bag, so X and Y are **independent**: "
    "knowing X tells you nothing, and the mutual information is 0.",
    "agree": "All three measures gain from this split. Their scales differ, so compare splits under one measure at a time.",
    "blind": "[[muted|Error]] sees **no progress**: the same guess is best in every branch. [[model|Entropy]] and "
    "[[change|Gini]] are curved, so they reward the purer branch.",
    "none": "No measure gains anything. A tree learns nothing from this split on its own.",
}


@draw.register
def split_scene(run: Split) -> Scene:
    sizes, working, measure = run.counts.sum(1), run.working, MEASURES[run.criterion]
    shown = np.sort(np.argsort(-sizes, kind="stable")[:MOST_BRANCHES])
    known, gains = algorithm.information(run.counts), run.gains()["gain"]
    kinds = np.select([sizes == 0, run.counts.max(1) == sizes], ["empty", "pure"], "mixed")[shown]
    cases = ["before", "split", *kinds, "after", "gain" if run.gain else "no gain"]
    if run.criterion == "entropy":
        cases.append("independent" if known.independent else "mutual")
    cases.append("none" if known.independent else "agree" if gains["error"] else "blind")
    place = np.full(len(cases), -1)
    place[2 : 2 + len(shown)] = np.arange(len(shown))
    branch = shown[place]
    picture, placing, thinned = split_views.branches(run, shown)
    asked = {
        "before": "How impure is the whole bag?",
        "split": "What share of the bag goes down each branch?",
        "after": "What is the weighted average of the branches?",
        "mutual": "How much do X and Y tell you about each other?",
        "independent": "How much do X and Y tell you about each other?",
    } | dict.fromkeys(kinds, "How impure is the next branch?")
    values = {
        "case": cases,
        "asked": [asked.get(case, "What does the split gain?") for case in cases],
        "measure": measure.name if run.criterion == "gini" else run.criterion,
        "tone": measure.tone,
        "target": run.target,
        "feature": run.feature,
        "branches": f"{len(sizes):,} branch{'es' * (len(sizes) != 1)}",
        "n": sizes.sum(),
        "place": place,
        "branch": np.array(run.branches)[branch],
        "size": sizes[branch],
        "within": working.after[branch],
        "whole_p": run.counts[:, 0].sum() / sizes.sum(),
        "before": run.before,
        "after": run.after,
        "gain": run.gain,
        "information": gains["entropy"],
        "parted": np.minimum(np.arange(len(cases)), 1),
        "stage": np.clip(np.arange(len(cases)) - 1 - len(shown), 0, 2),  # 1: averaged; 2: gain found
    }
    hidden = len(sizes) - len(shown)
    cut = [f"The {len(shown)} largest branches are drawn; the sums include the other {hidden:,}."] * (
        hidden > 0
    )
    return Scene(
        "Information gain",
        Timeline(len(cases), "split", pace=0.4),
        _SENTENCES,
        values | placing,
        Column(
            [Row([picture, split_views.side(run, shown)], (1.3, 1)), _working(run, shown, cases)],
            (1, "9em"),
        ),
        notes=[*run.notes, *cut, *thinned],
        question="<<asked>>",
        given=("place",),
    )


def _working(run: Split, shown: np.ndarray, cases: list[str]) -> Working:
    _, letter, colour, unit = MEASURES[run.criterion]
    tones, sizes, working = sacks.tones_of(run.names), run.counts.sum(1), run.working
    each: dict[str, Any] = {}
    for place in range(min(len(sizes), WRITTEN_OUT + 1)):
        each |= {f"size{place}": sizes[place], f"within{place}": working.after[place]}
        each |= {f"name{place}": short(run.branches[place], 14), f"share{place}": working.share[place]}
    places = range(min(len(sizes), WRITTEN_OUT + 1))
    shares = [rf"<<name{place}>> \colon \; {fraction(f'size{place}', 'n')}" for place in places]
    terms = [rf"{fraction(f'size{place}', 'n')} \times <<within{place}:f>>" for place in places]
    each["after_is"] = relation(lambda within: working.share @ within, working.after)
    whole, given = coloured(colour, f"{letter}(Y)"), coloured(colour, rf"{letter}(Y \mid X)")
    is_ = "=" if run.threshold is None else r"\;"  # a cut's branches are named with their own sign
    averaged, last = 2 + len(shown), len(cases) - 1
    gain_is = relation(np.subtract, run.before, run.after, result=run.gain)
    rounding = (
        "" if gain_is & 1 else "from unrounded values; a book that rounds first may differ in the last digit"
    )
    by = "<<feature>>" if run.data else "the branch that it takes"
    lines = [
        Line("Shares", joined(shares, r"\qquad"), slots=each, when={"step": 1}),
        *(
            Line(
                "Branch",
                formula(run.criterion, tones, rf"(Y \mid X {is_} <<name>>)"),
                slots=slots(run.counts[branch]) | {"name": short(run.branches[branch], 14)},
                when={"step": step},
            )
            for step, branch in enumerate(shown, 2)
            if sizes[branch]
        ),
        _information(run),
        Line(
            "Gain",
            rf"{whole} - {given} = <<before:f>> - <<after:f>> <<gain_is:eq>> {coloured('good', '<<gain:f>>')}",
            "; ".join(filter(None, [unit, rounding])),
            slots={"gain_is": gain_is},
            when={"step": list(range(averaged + 1, last))},
        ),
        Line(
            "After",
            rf"{given} = \sum P(v) \, {letter}(Y \mid X = v) = {joined(terms, most=4)} "
            f"<<after_is:eq>> {coloured(colour, '<<after:f>>')}",
            slots=each,
            when={"step": [averaged, averaged + 1]},
        ),
        Line(
            "Before",
            formula(run.criterion, tones, "(Y)"),
            unit,
            slots=slots(run.counts.sum(0)),
            when={"step": list(range(averaged + 1))},
        ),
        Line(
            "Symbols",
            remark=f"Y is <<target>>. X is {by}, and v is one branch.",
            when={"step": [0, 1, averaged]},
        ),
    ]
    for key, row in run.gains().iterrows():
        name, letter, colour, unit = MEASURES[str(key)]
        latex = rf"{letter}(Y) - {letter}(Y \mid X) = <<before:f>> - <<after:f>> <<is:eq>> {coloured(colour, '<<gain:f>>')}"
        numbers = {str(column): value for column, value in row.items()}
        numbers["is"] = relation(np.subtract, row["before"], row["after"], result=row["gain"])
        lines.append(Line(name, latex, unit, slots=numbers, when={"step": last}))
    return Working(lines, inline=True)


def _information(run: Split) -> Line:
    known, when = algorithm.information(run.counts), {"case": ["mutual", "independent"]}
    terms = {"x": known.of_branch, "y": known.of_class, "xy": known.joint}
    same = relation(lambda x, y, xy: x + y - xy, *terms.values(), result=run.gain)
    latex = rf"I(X; Y) = H(X) + H(Y) - H(X, Y) = <<x:f>> + <<y:f>> - <<xy:f>> <<is:eq>> {coloured('good', '<<gain:f>>')}"
    return Line("Mutual", latex, "bits", slots=terms | {"is": same}, when=when)
