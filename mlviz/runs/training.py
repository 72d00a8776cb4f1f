"""Descent watched epoch by epoch, on training and validation rows, with early stopping."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal

import numpy as np
import pandas as pd

from mlviz import progress
from mlviz.algorithms.descent import Step
from mlviz.datasets.dataset import counted
from mlviz.datasets.inputs import Inputs
from mlviz.datasets.splitting import split_rows
from mlviz.errors import InputError
from mlviz.runs.checks import check_number, check_whole

RECORDED_EPOCHS = 120
MOST_EPOCHS = 20_000
MOST_UPDATES = 400_000
MOST_PRODUCTS = 2e10


@dataclass(frozen=True, eq=False)
class Training:
    """Epoch 0 is the start. Every epoch has its losses; those in `epochs` have their θ too."""

    epochs: np.ndarray
    thetas: np.ndarray
    losses: np.ndarray  # a column for the training rows, and one for the validation rows if there are any
    best: int  # the epoch with the least loss in the last column
    outcome: Literal["limit", "stopped", "diverged"]
    first: Step

    @property
    def last(self) -> int:
        return len(self.losses) - 1

    @property
    def notes(self) -> list[str]:
        if len(self.epochs) > self.last:
            return []
        return [f"All {self.last:,} epochs were run; {len(self.epochs) - 1} of them are shown."]

    def theta(self, epoch: int) -> np.ndarray:
        return self.thetas[np.searchsorted(self.epochs, epoch)]

    def to_frame(self) -> pd.DataFrame:
        named = dict(zip(("training_loss", "validation_loss"), self.losses.T, strict=False))
        return pd.DataFrame({"epoch": np.arange(len(self.losses)), **named})


def held_out(count: int, validation: float, seed: int) -> list[np.ndarray]:
    """The training rows, then the validation rows unless their share is 0."""
    check_number("The validation share", validation, 0, 0.9)
    check_whole("The seed", seed, 0, 2**32)
    return list(split_rows(count, validation, seed)) if validation else [np.arange(count)]


def standardised(inputs: Inputs, training: np.ndarray) -> Inputs:
    """By the mean and spread of the training rows alone, so that nothing leaks from the others."""
    seen = inputs.X[training]
    centre, spread = seen.mean(0), seen.std(0)
    spread[(np.ptp(seen, axis=0) == 0) | (spread == 0)] = 1
    note = "Features are standardised to mean 0 and standard deviation 1."
    return replace(
        inputs, X=(inputs.X - centre) / spread, centre=centre, spread=spread, notes=(*inputs.notes, note)
    )


def check_effort(rows: int, weights: int, batch_size: int | None, epochs: int, patience: int | None) -> None:
    check_whole("The number of epochs", epochs, 1, MOST_EPOCHS)
    for name, count in (("The batch size", batch_size), ("The patience", patience)):
        if count is not None:
            check_whole(name, count, 1, 1_000_000)
    updates = -(-rows // (batch_size or rows))
    most = int(min(MOST_UPDATES / updates, MOST_PRODUCTS / (rows * (weights + 100))))
    if epochs > most:
        raise InputError(
            f"That would take too long: with {rows:,} rows and {counted(updates, 'update')} an epoch, the limit is "
            f"{counted(most, 'epoch')}. Ask for fewer."
        )


def train(
    steps: Iterator[Step],
    losses_of: Callable[[np.ndarray], Sequence[float]],
    epochs: int,
    patience: int | None = None,
    largest: float = 1e150,
    per_epoch: int = 1,
) -> Training:
    """Stop after `patience` epochs with no new best, or when a weight or a loss runs away.

    `per_epoch` counts an epoch's updates, for progress: in small batches, one epoch of a long table takes seconds.
    """
    # Closer together at first, when most changes.
    wanted = set((epochs * np.linspace(0, 1, RECORDED_EPOCHS) ** 2).round().astype(int).tolist())
    wanted |= set(range(RECORDED_EPOCHS // 10)) if epochs > RECORDED_EPOCHS else set(range(epochs))
    outcome: Literal["limit", "stopped", "diverged"] = "limit"
    with np.errstate(all="ignore"):
        first = next(steps)
        losses, kept = [losses_of(first.before)], {0: first.before}
        best = last = (0, first.before)
        ceiling = 1e12 * (1 + sum(losses[0]))
        for step in chain([first], steps):
            if not step.ends_epoch:
                if step.batch % (1 + per_epoch // 1000) == 0:
                    progress.report((step.epoch + step.batch / per_epoch) / epochs)
                continue
            now = losses_of(step.after)
            if not (sum(now) < ceiling and np.abs(step.after).max() < largest):
                outcome = "diverged"
                break
            losses.append(now)
            last = (step.epoch + 1, step.after)
            if now[-1] < losses[best[0]][-1]:
                best = last
            if last[0] in wanted:
                kept[last[0]] = step.after
            if patience and last[0] - best[0] >= patience:
                outcome = "stopped"
                break
            progress.report(last[0] / epochs)
    kept |= dict([best, last])
    order = sorted(kept)
    thetas = np.array([kept[epoch] for epoch in order])
    return Training(np.array(order), thetas, np.array(losses), best[0], outcome, first)
