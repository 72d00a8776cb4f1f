"""`mlviz.descent_race`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlviz.errors import InputError
from mlviz.runs.descent.linear import LinearRun

MOST_RUNNERS = 5


@dataclass(frozen=True, eq=False, repr=False)
class Race:
    runs: Sequence[LinearRun]
    names: list[str]  # what sets each run apart

    def to_frame(self) -> pd.DataFrame:
        """Each run's own frame, under its name."""
        frames = [run.to_frame() for run in self.runs]
        return pd.concat(frames, keys=self.names, names=["runner"]).reset_index(0).reset_index(drop=True)

    def __repr__(self) -> str:
        return f"<Race: {'; '.join(self.names)}>"


def descent_race(*runs: LinearRun) -> Race:
    """Set runs of `mlviz.descent`, or of `mlviz.logistic`, side by side. They share a table, loss and start."""
    if not (2 <= len(runs) <= MOST_RUNNERS and all(isinstance(run, LinearRun) for run in runs)):
        raise InputError(f"A race needs from 2 to {MOST_RUNNERS} runs of mlviz.descent or mlviz.logistic.")
    first = runs[0]
    for run in runs[1:]:
        ours, theirs = ((each.landscape.X, each.landscape.y, each.path[0]) for each in (first, run))
        if run.loss != first.loss or not all(map(np.array_equal, ours, theirs)):
            raise InputError("The runs of a race need the same table, scaling, loss and start.")
    traits = [trait for trait in zip(*map(_traits, runs), strict=True) if len(set(trait)) > 1]
    names = [", ".join(trait[place] for trait in traits) for place in range(len(runs))]
    if len(set(names)) < len(names):
        names = [f"run {place + 1}: {name}".removesuffix(": ") for place, name in enumerate(names)]
    return Race(runs, names)


def _traits(run: LinearRun) -> list[str]:
    schedule, size = run.schedule, run.schedule.batch_size
    return [
        "batch" if size == schedule.n else "stochastic" if size == 1 else f"mini-batch of {size:,}",
        f"η = {run.rate:g}",
        f"momentum {schedule.momentum:g}" if schedule.momentum else "no momentum",
        f"decay {schedule.decay:g}" if schedule.decay else "fixed rate",
    ]
