"""`mlviz.online_perceptron`: each row seen once, against the same effort spent on a few rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mlviz.algorithms.perceptron import AtZero
from mlviz.datasets import Dataset
from mlviz.runs.checks import check_number, check_whole
from mlviz.runs.perceptron.binary import PerceptronRun, perceptron
from mlviz.runs.perceptron.trail import MOST_VISITS, Learner


@dataclass(frozen=True, eq=False, repr=False)
class StreamRun:
    """Both learners make the same number of visits."""

    online: PerceptronRun
    passes: PerceptronRun

    def to_frame(self) -> pd.DataFrame:
        """The online learner's visits, with each learner's mistakes so far as a share of its visits."""
        frame = self.online.to_frame()
        done = frame["visit"].to_numpy()
        frame["running error"] = self.online.trail.updates(done) / done
        frame["running error of repeated passes"] = self.passes.trail.updates(done) / done
        return frame

    def __repr__(self) -> str:
        return (
            f"<Online perceptron: {self.online.updates:,} mistakes on {len(self.online.order):,} rows; "
            f"{self.passes.updates:,} on repeated passes over {len(self.passes.training):,}>"
        )


def online_perceptron(
    data: Dataset,
    *,
    repeat: int = 10,
    held_out: float = 0.3,
    rate: float = 1.0,
    at_zero: AtZero = "positive",
    shuffle: bool = False,
    seed: int = 0,
    standardise: bool = False,
) -> StreamRun:
    """`online` sees each training row once. `passes` goes round and round the first `repeat` of them."""
    check_whole("The number of rows to repeat", repeat, 1, MOST_VISITS)
    check_number("The share of rows to hold out", held_out, 0, 0.95, above=True)
    online = perceptron(
        data,
        rate=rate,
        at_zero=at_zero,
        epochs=1,
        shuffle=shuffle,
        seed=seed,
        standardise=standardise,
        held_out=held_out,
    )
    few = online.training.take(online.order[:repeat])
    order = np.arange(len(online.order)) % len(few)
    learner = Learner(few.X, few.y, online.trail.start, rate, at_zero)
    learner.sweep(order, 0, len(order))
    trail = learner.trail(order)
    settled = not (trail.visits >= len(order) - len(few)).any()
    passes = replace(
        online, training=few, order=order, trail=trail, outcome="converged" if settled else "limit"
    )
    return StreamRun(online, passes)
