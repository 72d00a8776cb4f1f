"""The forest tree by tree: its steps, sentences and arithmetic."""

from typing import Any

import numpy as np

from mlviz.algorithms import forest as algorithm
from mlviz.datasets.dataset import counted
from mlviz.player import Column, Line, Node, Row, Scene, Tabs, Timeline, Working
from mlviz.player.notation import number, relation
from mlviz.runs.checks import check_whole
from mlviz.runs.forest import MOST_TREES, ForestRun
from mlviz.scenes import charts, draw
from mlviz.scenes.forest import insets, pictures
from mlviz.scenes.forest.frames import Ask, Frames, plotted, with_blank

_MOST_TREES, _MOST_CLASSES = 120, 12
_STAGES = ("sample", "grow", "vote")
_QUESTIONS = {
    "grow": "How large will the tree grow?",
    "vote": "What will the forest say now?",
    "end": "How many rows will the forest get wrong?",
}


@draw.register
def forest_scene(run: ForestRun, ask: Ask = None, staged: int = 2) -> Scene:
    """`ask` is a row's number or a plotted point to put to the vote. The first `staged` trees take three steps each."""
    check_whole("The number of trees to show in stages", staged, 0, MOST_TREES)
    trees, thinned = charts.coarser(len(run.members), _MOST_TREES, "trees")
    rows, sampled = charts.sample(len(run.is_test))
    frames = Frames(run, trees, rows, ask)
    steps = [("start", 0)]
    for frame in range(1, len(trees) + 1):
        steps += [(stage, frame) for stage in (_STAGES if frame <= staged else ["tree"])]
    case, member = map(np.array, zip(*steps, ("end", 0), strict=True))
    poll = np.where(case == "end", len(trees), member - np.isin(case, ["sample", "grow"]))
    values = {name: column[member] for name, column in _of_members(frames).items()}
    values |= {name: column[poll] for name, column in (_of_polls(frames) | _of_vote(frames)).items()}
    values |= _constants(frames) | {
        "case": case,
        "member": member,
        "poll": poll,
        "grown": case != "sample",
        "painted": np.where(case == "sample", 0, member + 1),
        "asking": [_QUESTIONS.get(stage, "How many rows will the next sample leave out?") for stage in case],
    }
    return Scene(
        "Random forest",
        Timeline(len(case), "forest", pace=1.5),
        _sentences(run),
        values,
        Column([_panels(frames), _working(run)], (1, "9em")),
        notes=[*run.coding.notes, *sampled, *thinned],
        question="<<asking>>",
    )


def _panels(frames: Frames) -> Node:
    run = frames.run
    inside: dict[str, Node] = {"Features": insets.features(frames), "Sample": insets.sample(frames)}
    if not plotted(run):
        picture = pictures.verdicts(frames)
        if len(frames.rows) <= 60:  # few enough to read one by one
            inside = dict(reversed(inside.items()))
        inside["Importance"] = insets.importance(frames)
    else:
        picture, tree = (pictures.plane if run.classes else pictures.curve)(frames)
        inside = {"Tree": tree, **inside}
    results: dict[str, Node] = {"Error": insets.errors(frames), "Ballots": insets.ballots(frames)}
    if run.coding.classes and run.classes <= _MOST_CLASSES:
        results["Confusion"] = insets.matrix(frames, run.coding.classes.names)
    return Row([picture, Tabs(inside), Tabs(results)], (1.5, 1.08, 0.95))


def _sentences(run: ForestRun) -> dict[str, str]:
    def error(name: str) -> str:
        return f"**<<{name}:%>>**" if run.classes else f"**<<{name}>>**"

    measure, combine = ("error", "vote") if run.classes else ("mean squared error", "be averaged")
    tried = "It may try every feature at every split."
    if run.max_features < len(run.coding.names):
        tried = {
            "split": "**Each split** may try only [[change|<<m:n>> of the <<d:n>> features]], drawn afresh, which makes the trees differ more.",
            "tree": "It drew [[change|<<m:n>> of the <<d:n>> features]] **once**, and must make every split with those. Breiman's forest redraws at each split.",
        }[run.redraw]
    sample = "draws <<draws:n>> rows **with replacement**. Some come up again, so only <<distinct:n>> are distinct, and <<left_out:n>> stay [[warn|out of bag]]."
    oob = (
        f"[[warn|Out of bag]], with no test rows needed, it is {error('oob_error')}." if run.bootstrap else ""
    )
    if run.is_test.any():
        start = f"One deep tree has {measure} {error('deep_training')} on its own rows but {error('deep')} on the test rows."
        end = f"With <<forest_size>> the [[model|test]] {measure} is {error('test_error')}, against {error('deep')} for one deep tree. {oob}"
    else:
        start = f"One deep tree has {measure} {error('deep_training')} on its own rows, but it fits their noise too."
        end = f"With <<forest_size>> the {measure} on the training rows is {error('training_error')}. {oob}"
    return {
        "start": f"{start} A forest grows many different trees and lets them {combine}.",
        "sample": f"<<member_name>> {sample if run.bootstrap else 'takes every training row once, so none is out of bag.'}",
        "grow": f"<<member_name>> grows on that sample, to <<leaves>>. {tried}",
        "vote": "<<member_name>> joins the forest. On <<asked_name>> <<ballot>>, <<verdict>>.",
        "tree": "<<member_name>> grows <<leaves>> on <<distinct:n>> distinct rows. On <<asked_name>> <<ballot>>, <<verdict>>.",
        "end": end,
    }


def _constants(frames: Frames) -> dict[str, Any]:
    run, asked = frames.run, frames.asked
    n, test = int((~run.is_test).sum()), run.is_test
    point = ", ".join(number(value) for value in asked.point[:2])
    where = f"({point})" if run.classes else f"{run.coding.names[0]} = {point}"
    return {
        "n": n,
        "d": len(run.coding.names),
        "m": run.max_features,
        "all_trees": len(run.members),
        "chance": algorithm.out_of_bag_chance(n) * run.bootstrap,
        "deep": run.deep_tree_error,
        "deep_loss": run.deep_losses[test].sum(),
        "deep_training": run.deep_losses[~test].mean(),
        "deep_training_loss": run.deep_losses[~test].sum(),
        "tested": test.sum(),
        "asked_name": where if asked.row < 0 else f"row {run.coding.rows[asked.row] + 1:,}",
        "size": min(charts.point_size(len(frames.rows)) * 1.3, 130),
    }


def _of_members(frames: Frames) -> dict[str, np.ndarray]:
    run, names = frames.run, np.array(frames.run.coding.names)
    table, deep = run.to_frame().iloc[frames.trees], run.deep_tree.batch
    roots = []
    for member in frames.members:
        if member.batch.feature[member.root] < 0:
            roots.append("the root is a leaf")
            continue
        drawn = names[member.drawn[member.batch.table[member.root]]].tolist()
        listed = (
            ", ".join(drawn) if len(drawn) == 1 or len(", ".join(drawn)) <= 40 else f"{len(drawn)} features"
        )
        roots.append(
            f"the root gets {listed} and asks {insets.question(member, member.root, run.coding)}"[:100]
        )
    draws, distinct = (with_blank(table[column].to_numpy()) for column in ("draws", "distinct"))
    return {
        "member_name": np.array(["One deep tree", *(f"Tree {tree:,}" for tree in table["tree"])]),
        "draws": draws,
        "distinct": distinct,
        "repeats": draws - distinct,
        "left_out": with_blank(table["out_of_bag"].to_numpy()),
        "leaves": np.array(
            [counted(count, "leaf", "leaves") for count in [len(deep.leaves()), *table["leaves"]]]
        ),
        "root": np.array(roots),
    }


def _of_polls(frames: Frames) -> dict[str, np.ndarray]:
    run, trees = frames.run, with_blank(frames.trees + 1)
    sizes = [counted(count, "tree") for count in trees]
    values = {
        "trees": trees,
        "forest_size": np.array(sizes),
        "forest_name": np.array(["No trees yet", *sizes[1:]]),
    }
    for rows, losses in run.losses.items():
        total, count = with_blank(losses[frames.trees]).T
        values |= {f"{rows}_loss": total, f"{rows}_rows": count}
        values[f"{rows}_error"] = with_blank(run.errors(rows)[frames.trees], np.nan)
        values[f"{rows}_is"] = relation(np.divide, total, count)
    return values


def _of_vote(frames: Frames) -> dict[str, np.ndarray]:
    """The vote on the point that is asked about."""
    run, asked = frames.run, frames.asked
    polls = list(frames.kept(algorithm.polls(asked.ballots[:, None], run.classes, asked.may_vote[:, None])))
    totals, voters = (
        with_blank([poll.totals[0] for poll in polls]),
        with_blank([poll.voters[0] for poll in polls]),
    )
    answer = with_blank([poll.answers(run.classes)[0] for poll in polls])
    ballots, votes = with_blank(asked.ballots[frames.trees]), with_blank(asked.may_vote[frames.trees])
    values = {"voters": voters, "answer": answer, "voted": voters > 0}
    if run.coding.classes:
        names, most = charts.signed(run.coding.classes.names), totals.max(1).astype(int)
        tied = (totals == most[:, None]).sum(1) > 1
        said = [f"it votes {names[ballot]}" for ballot in ballots]
        verdicts = [
            f"and the tie goes to the first class, {names[winner]}"
            if tie
            else f"and {names[winner]} leads with {count:,} of {counted(of, 'vote')}"
            for winner, tie, count, of in zip(answer, tied, most, voters, strict=True)
        ]
        values |= {"winner": np.array(names)[answer], "most": most, "lead": most / np.maximum(voters, 1)}
        values["tally"] = np.array([_tally(counts, names) for counts in totals])
    else:
        said = [f"it says {number(ballot)}" for ballot in ballots]
        verdicts = [
            f"and the mean of {counted(of, 'tree')} is {number(mean)}"
            for of, mean in zip(voters, answer, strict=True)
        ]
        new = ballots * votes
        values |= {"earlier": totals[:, 0] - new, "new": new}
        values["mean_is"] = relation(lambda a, b: (a + b) / voters, values["earlier"], new, result=answer)
    values["ballot"] = np.where(votes, said, "it has no say, having drawn that row")
    return values | {"verdict": np.where(voters > 0, verdicts, "and no tree has yet")}


def _tally(votes: np.ndarray, names: list[str]) -> str:
    ranked = np.argsort(-votes, kind="stable")[: min(4, np.count_nonzero(votes))]
    return ", ".join(f"{votes[place]:,.0f} for {names[place][:20]}" for place in ranked)


def _working(run: ForestRun) -> Working:
    def ratio(name: str, colour: str, loss: str, rows: str, error: str, same: str = "=") -> str:
        worked = f"<<{loss}:n>> / <<{rows}:n>> = " if run.classes else f"<<{loss}>> / <<{rows}:n>> {same} "
        result = f"<<{error}{':%' * bool(run.classes)}>>"
        return rf"\textcolor{{{colour}}}{{\text{{{name}}}}} = {worked}\textcolor{{{colour}}}{{{result}}}"

    def forest_error(rows: str) -> str:
        name, colour = insets.ERRORS[rows]
        return ratio(
            name,
            colour.replace("faint", "muted"),
            f"{rows}_loss",
            f"{rows}_rows",
            f"{rows}_error",
            f"<<{rows}_is:eq>>",
        )

    tested, counted_now = bool(run.is_test.any()), ["vote", "tree", "end"]
    judged = [*["oob"] * bool((run.samples[:, ~run.is_test] == 0).any()), *["test"] * tested, "training"][:2]
    deep = [ratio("test", "ink", "deep_loss", "tested", "deep")] * tested
    deep.append(ratio("training", "muted", "deep_training_loss", "n", "deep_training"))
    if run.classes:
        vote = Line(
            "Vote",
            r"\text{votes for } <<winner>> / \text{trees} = <<most:n>> / <<voters:n>> = <<lead:%>>",
            "<<tally>>",
            when={"case": counted_now, "voted": True},
        )
    else:
        latex = r"\hat{y} = (\text{earlier trees} + \text{new}) / \text{trees} = (<<earlier>> + \textcolor{change}{<<new:p>>}) / <<voters:n>> <<mean_is:eq>> \textcolor{model}{<<answer>>}"
        vote = Line("Average", latex, when={"case": counted_now, "voted": True})
    return Working(
        [
            Line(
                "Sample",
                r"\textcolor{warn}{\text{out of bag}} = n - \text{distinct} = <<n:n>> - <<distinct:n>> = \textcolor{warn}{<<left_out:n>>}",
                "<<draws:n>> draws = <<distinct:n>> distinct + <<repeats:n>> repeats",
                when={"case": ["sample", "grow", "tree"]},
            ),
            *[
                Line(
                    "Expected",
                    r"(1 - 1/n)^n = (1 - 1/<<n:n>>)^{<<n:n>>} = <<chance:%>>",
                    "of the rows are missed by all n draws, on average",
                    when={"case": ["sample", "grow"]},
                )
            ]
            * run.bootstrap,
            Line(
                "Features",
                remark=f"[[change|<<m:n>> of <<d:n>>]] drawn for each {run.redraw}: <<root>>",
                when={"case": ["grow", "tree"]},
            ),
            vote,
            Line(
                "Error" if run.classes else "MSE",
                r" \qquad ".join(map(forest_error, judged)),
                when={"case": counted_now},
            ),
            Line("One tree", r" \qquad ".join(deep), "with <<leaves>>", when={"case": ["start", "end"]}),
            Line(
                "The plan",
                remark="For each of <<all_trees:n>> trees: draw a sample of the <<n:n>> training rows, grow a tree on it, and add it to the forest.",
                when={"case": "start"},
            ),
        ],
        inline=True,
    )
