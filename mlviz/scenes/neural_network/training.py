"""A network's training as a scene: the first update number by number if asked, then epoch by epoch."""

from typing import Any, Literal

import numpy as np

from mlviz.datasets.dataset import counted
from mlviz.player import Axis, Column, Line, Node, Row, Scene, Tabs, Timeline, Working
from mlviz.player.notation import relation
from mlviz.runs.checks import check_choice
from mlviz.runs.neural_network import NetworkRun, Pass
from mlviz.scenes import charts, draw
from mlviz.scenes.learning_curves import PARTS, curves_view
from mlviz.scenes.matrix import confusion_panel
from mlviz.scenes.neural_network import walk
from mlviz.scenes.neural_network.pictures import Diagram, boundary_view, is_planar, unit_id
from mlviz.scenes.slots import Slots, by_step

EPOCHS_AFTER_WALK = 25
SUCCESS = 0.95
_TONES = ("model", "bad")

_SCORE = "**<<accuracy:%>>** of the <<judged>> rows"
_EPOCH_SENTENCES = {
    "start": "A network is perceptrons stacked in layers: <<shape>> units here, with <<weights:n>> weights and biases. "
    "They start at random, so it knows nothing yet.",
    "learning": "Epoch <<epoch:n>>: every row has gone forward and back once more. "
    f"The training loss is <<training>>, and the network gets {_SCORE} right.",
    "best": "[[good|Epoch <<epoch:n>> has the least validation loss]], <<validation>>, "
    f"with {_SCORE} right. These are the weights that early stopping keeps.",
    "over": "Epoch <<epoch:n>>: the training loss is <<training>>, but the [[bad|validation loss]] is up from "
    "<<least>> to <<validation>>. The network is learning the noise.",
    "learned": f"[[good|Learned.]] After <<done>> it gets {_SCORE} right. <<moral>>",
    "limit": f"After <<done>> it gets {_SCORE} right. <<advice>>",
    "stopped": "[[warn|Stopped at epoch <<epoch:n>>]], after <<patience>> with no better validation loss.",
    "restored": f"Early stopping goes back to the weights of [[good|epoch <<epoch:n>>]], which get {_SCORE} right.",
    "diverged": "[[bad|Diverged]] after epoch <<epoch:n>>: the weights grow without end. "
    "Lower the learning rate, or standardise.",
}


@draw.register
def network_scene(run: NetworkRun, by: Literal["epoch", "number"] = "epoch") -> Scene:
    """`by="number"` begins with the first update, a unit at a time."""
    check_choice("by", by, ("epoch", "number"))
    training, trip, slot = run.training, run.first_pass(), Slots()
    moves = walk.moves(run, trip, slot) if by == "number" and training.last else []
    # Frame 0 is the start and frame 1 the first update; the recorded epochs follow.
    thetas = np.insert(training.thetas, 1, training.first.after if moves else training.thetas[0], axis=0)
    later = _later_epochs(run, EPOCHS_AFTER_WALK if moves else len(thetas))
    frames = np.array([0, *[0] * (len(moves) - 1), *[1] * bool(moves), *(later + 1) * (later > 0)])
    epochs = np.insert(training.epochs, 1, 0)[frames]
    used, frames = np.unique(np.append(frames, [0, 1]), return_inverse=True)
    thetas, frames = thetas[used], frames[:-2]
    counts = run.confusions(thetas, run.parts[-1])
    values = _epoch_values(run, epochs, counts[frames]) | _walk_values(run, trip, moves, len(frames))
    values["case"][1 : len(moves) + 1] = [move.case for move in moves]
    diagram = Diagram(run)
    picture, map_frames = diagram.view(thetas, frames, trip, moves)
    values |= slot.values | {"frame": frames, "map": map_frames}
    working = Working([*by_step((move.worked for move in moves), first=1), *_epoch_lines(run)], inline=True)
    loss = curves_view(
        np.arange(training.last + 1),
        training.losses,
        Axis(0, max(training.last, 1), "epoch", whole=True),
        "loss",
        training.best if len(run.parts) > 1 else None,
        _TONES,
    )
    matrix = confusion_panel(counts, run.classes.names, at="frame", title="On the <<judged>> rows")
    rows, sampled = charts.sample(len(run.codes))
    side: Node = Column([loss, matrix])
    if is_planar(run):
        rows = np.union1d(rows, [trip.row])
        side = Column(
            [boundary_view(run, thetas, rows), Tabs({"Loss": loss, "Confusion": matrix})], (1.55, 1)
        )
    return Scene(
        "Neural network",
        Timeline(
            len(frames),
            f"network by {by}",
            counter="step <<step:n>> of <<last:n>> · epoch <<epoch:n>>"
            if moves
            else f"epoch <<epoch:n>> of {training.last:,}",
            pace=1.2 if moves else 12,
            anchor="" if moves else "epoch",
        ),
        walk.SENTENCES | _EPOCH_SENTENCES,
        values,
        Row(
            [
                Column(
                    [picture, working], (1, "10.2em" if moves and max(run.network.sizes) > 2 else "8.1em")
                ),
                side,
            ],
            (1.6, 1),
        ),
        smooth=("place",),
        notes=[*run.inputs.notes, *sampled * is_planar(run), *diagram.notes, *training.notes * (not moves)],
        question="<<ask>>",
        given=("unit", "row"),
    )


def _later_epochs(run: NetworkRun, most: int) -> np.ndarray:
    """Places among the recorded epochs, for each step after the start."""
    training = run.training
    last, best = len(training.epochs) - 1, int(np.searchsorted(training.epochs, training.best))
    spread = np.linspace(1, last, min(last, most)).round().astype(int)
    return np.array([*np.union1d(spread, [best or last]), *[best] * (run.epoch < training.last)])


def _epoch_values(run: NetworkRun, epochs: np.ndarray, counts: np.ndarray) -> dict[str, Any]:
    training, held = run.training, len(run.parts) > 1
    losses, least = training.losses[epochs], training.losses[training.best, -1]
    right, rows = np.trace(counts, axis1=1, axis2=2), len(run.parts[-1])
    closer = (epochs > training.best) & (losses[:, 0] < training.losses[training.best, 0])
    worse = held & closer & (losses[:, -1] > 1.1 * least + 0.02)
    case = np.select([held & (epochs == training.best), worse], ["best", "over"], "learning").astype(object)
    ending = "learned" if right[-1] >= SUCCESS * rows else "over" if worse[-1] else "limit"
    case[epochs == training.last] = ending if run.outcome == "limit" else run.outcome
    case[0] = "start"
    if run.epoch < training.last:
        case[-1] = "restored"
    straight = run.activation == "linear" or len(run.network.sizes) == 2
    values = {
        "case": case,
        "epoch": epochs,
        "place": epochs,
        "done": counted(training.last, "epoch"),
        "patience": counted(run.patience or 0, "epoch"),
        "shape": "–".join(map(str, run.network.sizes)),
        "weights": training.thetas.shape[1],
        "judged": PARTS[held],
        "least": least,
        "right": right,
        "judged_rows": rows,
        "accuracy": right / rows,
        "accuracy_is": relation(np.divide, right, rows),
        "moral": "Straight boundaries are enough here, with no bend in any hidden layer."
        if straight
        else "The layers combine soft lines into a shape.",
        "advice": "With no hidden layer that bends, it can only draw straight boundaries."
        if straight
        else "If the loss is still falling it needs more epochs; if not, more units or another start.",
    }
    for name, part, loss in zip(PARTS, run.parts, losses.T, strict=False):
        values |= {name: loss, f"{name}_sum": loss * len(part), f"{name}_rows": len(part)}
        values[f"{name}_is"] = relation(np.divide, loss * len(part), len(part))
    return values


def _walk_values(run: NetworkRun, trip: Pass, moves: list[walk.Move], steps: int) -> dict[str, Any]:
    def each(during: list[Any], otherwise: Any) -> list[Any]:
        return [otherwise, *during, *[otherwise] * (steps - len(moves) - 1)]

    asks = {
        "input": "Which numbers go into the network?",
        "loss": "What is the loss on this row?",
        "update": "What are the new weights into #?",
        "error": "What is δ at #?",
        "backward": "What is δ at #?",
    }
    row = run.inputs.rows[trip.row]
    return {
        "unit": each([unit_id(*move.unit) for move in moves], -1),
        "name": each([move.name for move in moves], ""),
        "remark": each([move.remark for move in moves], ""),
        "ask": each(
            [
                asks.get(move.case, "What is the sum z at #?").replace("#", move.name.lower())
                for move in moves
            ],
            "Will the loss fall, and where will the boundary move?",
        ),
        "row": each([row] * len(moves), -1),
        "number": row + 1,
        "truth": charts.signed(run.classes.names)[run.codes[trip.row]],
        "chance": trip.chance,
        "batch": f", averaged over this batch of {trip.batch_size:,} rows" if trip.batch_size > 1 else "",
    }


def _epoch_lines(run: NetworkRun) -> list[Line]:
    when = {"case": list(_EPOCH_SENTENCES)}
    lines = [
        Line(
            f"[[{tone}|{name.title()}]]",
            rf"L = \sum (-\ln p_{{\text{{true class}}}}) / n = <<{name}_sum>> / <<{name}_rows:n>> <<{name}_is:eq>> "
            rf"\textcolor{{{tone}}}{{<<{name}>>}}",
            when=when,
        )
        for name, tone, _ in zip(PARTS, _TONES, run.parts, strict=False)
    ]
    accuracy = r"\text{right} / n = <<right:n>> / <<judged_rows:n>> <<accuracy_is:eq>> <<accuracy>>"
    return [*lines, Line("Accuracy", accuracy, "on the <<judged>> rows", when=when)]
