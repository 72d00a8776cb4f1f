"""Which moments of a run become the player's steps, and the numbers and words of each."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mlviz.algorithms.perceptron import exact
from mlviz.datasets.dataset import counted
from mlviz.player import Timeline
from mlviz.player.notation import number, relation
from mlviz.runs.checks import check_choice
from mlviz.runs.perceptron.binary import PerceptronRun, Visits
from mlviz.scenes import charts

Grain = Literal["example", "mistake", "epoch"]
MISTAKES = ["wrong", "zero"]
TESTED = ["right", *MISTAKES]
RESTING = ["start", "epoch", "end"]
WRITTEN_OUT = 4  # inputs that a formula spells out
_EPOCHS_LISTED = 7


@dataclass(frozen=True, eq=False)
class Moments:
    """An opening step, a step for each chosen visit, and a closing step."""

    by: Grain
    rows: int
    numbers: np.ndarray  # each step's visit; the opening and the closing step borrow the first and the last
    mistakes: np.ndarray
    notes: list[str]

    @property
    def done(self) -> np.ndarray:
        return np.append(0, self.numbers[1:] + 1)

    def cases(self, of_visit: np.ndarray) -> np.ndarray:
        middle = ["epoch"] * (len(of_visit) - 2) if self.by == "epoch" else of_visit[1:-1]
        return np.array(["start", *middle, "end"])

    def timeline(self, name: str) -> Timeline:
        return Timeline(
            len(self.numbers),
            name,
            counter="step <<step:n>> of <<last:n>> · epoch <<epoch:n>>",
            pace=1.2 if self.by == "mistake" or len(self.numbers) < 30 else 2.5,
            anchor="visit",
        )

    def values(self) -> dict[str, Any]:
        epoch = self.numbers // self.rows + 1
        counts = np.bincount(self.mistakes // self.rows, minlength=epoch[-1])
        slips = np.searchsorted(self.mistakes, self.done) - np.searchsorted(
            self.mistakes, (epoch - 1) * self.rows
        )
        epochs, place = np.unique(epoch, return_inverse=True)
        earlier = [
            "…, " * (one > _EPOCHS_LISTED)
            + "".join(f"{count}, " for count in counts[max(0, one - _EPOCHS_LISTED) : one - 1])
            for one in epochs.tolist()
        ]
        return {
            "visit": np.append(self.done[:-1], self.done[-1] + 1),
            "done": self.done,
            "epoch": epoch,
            "slips": slips,
            "slips_noun": np.where(slips == 1, "mistake", "mistakes"),
            "earlier": np.array(earlier)[place],
            "total": counted(len(self.mistakes), "update"),
            "cap": counted(int(epoch[-1]), "epoch"),
            "n": self.rows,
        }


def moments(by: Grain, rows: int, visits: int, mistakes: np.ndarray, most: float) -> Moments:
    check_choice("by", by, ("example", "mistake", "epoch"))
    every = {"mistake": mistakes, "epoch": np.arange(rows - 1, visits, rows)}.get(by)
    count = visits if every is None else len(every)
    kept, notes = charts.coarser(count, int(min(most, charts.MOST_STEPS)), f"{by}s")
    numbers = np.concatenate([[0], kept if every is None else every[kept], [visits - 1]])
    return Moments(by, rows, numbers, mistakes, notes)


@dataclass(frozen=True, eq=False)
class Steps:
    """Steps with the same weights share a state."""

    run: PerceptronRun
    moments: Moments
    visits: Visits
    case: np.ndarray
    state: np.ndarray
    states: np.ndarray  # the weights of each state
    counts: np.ndarray  # and its confusion matrix on the training rows

    @property
    def weights(self) -> np.ndarray:
        return self.states[self.state]

    @property
    def wrong(self) -> np.ndarray:
        return (self.counts[:, 0, 1] + self.counts[:, 1, 0])[self.state]

    @property
    def tested(self) -> np.ndarray:
        return np.isin(self.case, TESTED)


def steps_of(run: PerceptronRun, by: Grain, most: int) -> Steps:
    n, d = run.training.X.shape
    affordable = max(150, min(most, 6e5 / min(n, charts.MOST_POINTS), 1.5e7 / n, 2e5 / d))
    when = moments(by, n, len(run.order), run.trail.visits, affordable)
    visits = run.visits(when.numbers)
    updates, weights = visits.updates.copy(), visits.after.copy()
    updates[0], weights[0] = 0, run.trail.start
    if run.best_epoch:
        updates[-1], weights[-1] = run.trail.updates(np.array(run.best_epoch * n)), run.weights
    _, first, state = np.unique(updates, return_index=True, return_inverse=True)
    at_zero = (visits.score == 0) & (run.at_zero == "mistake")
    case = when.cases(np.where(visits.mistake, np.where(at_zero, "zero", "wrong"), "right"))
    return Steps(run, when, visits, case, state, weights[first], run.confusions(weights[first], run.training))


def listed(vector: np.ndarray) -> str:
    return ", ".join(map(number, vector[:WRITTEN_OUT])) + ", …" * (len(vector) > WRITTEN_OUT)


def spelled(name: str, vectors: np.ndarray) -> dict[str, np.ndarray]:
    """The first few columns as the values name0, name1, and so on. A single input is drawn on a plane too."""
    return {f"{name}1": np.zeros(len(vectors))} | {
        f"{name}{place}": column for place, column in enumerate(vectors.T[:WRITTEN_OUT])
    }


def side_names(run: PerceptronRun) -> np.ndarray:
    if run.sides.names == ("1", "-1"):
        return np.array(["+1", "−1"])
    return np.array([f"{name} ({sign})" for name, sign in zip(run.sides.names, ("+1", "−1"), strict=True)])


def plus(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """As by hand, so that 0.2 + 0.1 − 0.3 is printed with = 0 and not with ≈ 0."""
    return exact(first + second, np.abs(first) + np.abs(second))


def dot(w: np.ndarray, x: np.ndarray, b: np.ndarray) -> np.ndarray:
    return exact((w * x).sum(1) + b, np.abs(w * x).sum(1) + np.abs(b))


def step_values(steps: Steps) -> dict[str, Any]:
    run, visits, new = steps.run, steps.visits, steps.weights
    X, y = run.training.X[visits.row], run.training.y[visits.row]
    old = np.vstack([new[:1], new[:-1]]) if steps.moments.by == "epoch" else visits.before
    negative, names = (run.sign(visits.score) < 0).astype(int), side_names(run)
    effect = np.select(
        [~new[:, :-1].any(1), visits.still_wrong],
        [
            "leaves w = 0, so there is no boundary",
            "moves the boundary in this point's favour, though not far enough yet",
        ],
        "moves the boundary, and this point is now on its own side",
    )
    moved = relation(lambda w, rate, x: plus(w, rate * y[:, None] * x), old[:, :-1], run.rate, X)
    return {
        **steps.moments.values(),
        **spelled("x", X),
        **spelled("w", new[:, :-1]),
        **spelled("old_w", old[:, :-1]),
        "case": steps.case,
        "state": steps.state,
        "updates": run.trail.updates(steps.moments.done),
        "errors": steps.wrong,
        "row": np.where(steps.tested, visits.row, -1),
        "number": run.training.places[visits.row] + 1,
        "truth": names[(y < 0).astype(int)],
        "guess": names[negative],
        "prediction": np.array(["+1", "−1"])[negative],
        "label": np.where(y > 0, "+1", "−1"),
        "effect": effect,
        "start": listed(run.trail.start[:-1]),
        "start_b": run.trail.start[-1],
        "rate": run.rate,
        "y": y,
        "b": new[:, -1],
        "old_b": old[:, -1],
        "score": visits.score,
        "new_score": visits.new_score,
        "score_is": relation(dot, old[:, :-1], X, old[:, -1], result=visits.score),
        "new_score_is": relation(dot, new[:, :-1], X, new[:, -1], result=visits.new_score),
        "w_is": np.bitwise_and.reduce(moved, axis=1),
        "b_is": relation(lambda b, rate: plus(b, rate * y), old[:, -1], run.rate),
    }
