"""The forest tree by tree: its steps, its layout and the values of each step."""

from typing import Any

import numpy as np

from mlviz.algorithms import forest as algorithm
from mlviz.datasets.dataset import counted
from mlviz.player import Column, Node, Row, Scene, Tabs, Timeline
from mlviz.player.notation import number, relation
from mlviz.runs.checks import check_whole
from mlviz.runs.forest import MOST_TREES, ForestRun
from mlviz.scenes import charts, draw
from mlviz.scenes.forest import insets, pictures, words
from mlviz.scenes.forest.frames import Ask, Frames, plotted, with_blank
from mlviz.scenes.tree.words import short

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
        words.sentences(run),
        values,
        Column([_panels(frames), words.working(run)], (1, "9em")),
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


def _constants(frames: Frames) -> dict[str, Any]:
    run, asked = frames.run, frames.asked
    n, deep = int((~run.is_test).sum()), run.deep_losses
    point = ", ".join(number(value) for value in asked.point[:2])
    where = f"({point})" if run.classes else f"{run.coding.names[0]} = {point}"
    errors = _error("deep_training", deep[~run.is_test].sum(), n)
    errors |= _error("deep_test", deep[run.is_test].sum(), run.is_test.sum())
    return errors | {
        "n": n,
        "d": len(run.coding.names),
        "m": run.max_features,
        "chance": algorithm.out_of_bag_chance(n),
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
        listed = ", ".join(drawn)
        gets = f"draws {listed} and " * (1 < len(drawn) < len(names) and len(listed) <= 40)
        roots.append(short(f"the root {gets}asks {insets.question(member, member.root, run.coding)}", 100))
    draws, distinct = (with_blank(table[column].to_numpy()) for column in ("draws", "distinct"))
    return {
        "member_name": np.array(["One deep tree", *(f"Tree {tree:,}" for tree in table["tree"])]),
        "draws": np.array([counted(count, "draw") for count in draws]),
        "distinct_rows": np.array([counted(count, "distinct row") for count in distinct]),
        "distinct": distinct,
        "repeats": np.array([counted(count, "repeat") for count in draws - distinct]),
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
        values |= _error(rows, *with_blank(losses[frames.trees]).T)
    return values


def _error(name: str, loss: Any, rows: Any) -> dict[str, Any]:
    parts = {
        "loss": loss,
        "rows": rows,
        "error": algorithm.mean_loss(loss, rows),
        "is": relation(np.divide, loss, rows),
    }
    return {f"{name}_{part}": value for part, value in parts.items()}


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
        names = [short(name, 24) for name in charts.signed(run.coding.classes.names)]
        most = totals.max(1).astype(int)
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
    ranked = np.argsort(-votes, kind="stable")[: min(3, np.count_nonzero(votes))]
    return ", ".join(f"{votes[place]:,.0f} for {short(names[place], 12)}" for place in ranked)
