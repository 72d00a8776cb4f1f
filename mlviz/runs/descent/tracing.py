"""Running the loop at one rate or at many, recording it, and naming what each rate does."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from mlviz import progress
from mlviz.algorithms.descent import Rows, Step, batches, descend, largest_stable_rate
from mlviz.runs.descent.landscapes import Landscape

FAR = 0.15  # with more of the way than this still to go, a run has not arrived
_PROBES = 24
_FIRST_IN_FULL = 50


@dataclass(frozen=True)
class Schedule:
    """All of a run's settings but the rate."""

    n: int
    batch_size: int
    epochs: int
    momentum: float
    decay: float
    tolerance: float
    shuffle: bool = False
    seed: int = 0

    @property
    def per_epoch(self) -> int:
        return math.ceil(self.n / self.batch_size)

    @property
    def updates(self) -> int:
        return self.per_epoch * self.epochs

    def batches(self) -> Iterator[Sequence[Rows]]:
        rng = np.random.default_rng(self.seed) if self.shuffle else None
        return batches(self.n, self.batch_size, self.epochs, rng)

    def rows_of(self, updates: np.ndarray) -> list[np.ndarray]:
        """The batch of each of these updates, which are in order and count from 1. Update 0 has none."""
        every, epochs, reached, current = np.arange(self.n), self.batches(), -1, []
        found = []
        for update in updates.tolist():
            epoch, batch = divmod(update - 1, self.per_epoch)
            while reached < epoch:
                current, reached = list(next(epochs)), reached + 1
            found.append(every[current[batch]] if update else every[:0])
        return found

    def rows_seen(self, updates: np.ndarray) -> np.ndarray:
        epochs, more = np.divmod(updates, self.per_epoch)
        return epochs * self.n + more * self.batch_size


class Moves(NamedTuple):
    """Updates in full. Each array is shaped (rates, updates), and the vectors have a last axis too."""

    update: np.ndarray
    rate: np.ndarray
    before: np.ndarray
    gradient: np.ndarray
    velocity: np.ndarray
    after: np.ndarray


class Verdict(NamedTuple):
    """For each rate."""

    regime: np.ndarray  # "crawling", "converging", "oscillating" or "diverging"
    left: np.ndarray  # the share of the way to a minimum that is still to go
    settled: np.ndarray  # the tolerance stopped it
    updates: np.ndarray


@dataclass(frozen=True, eq=False)
class Trace:
    """The recorded updates, after an update 0 that stands for the start."""

    landscape: Landscape
    schedule: Schedule
    moves: Moves
    ends: np.ndarray  # for each rate, its last record: where it settled, or its last finite one
    settled: np.ndarray
    overflowed: np.ndarray

    @property
    def recorded(self) -> np.ndarray:
        return self.moves.update[0]

    def at(self, updates: np.ndarray) -> Moves:
        """The latest record at each of these updates. A rate that has stopped stays where it was."""
        return self._records(np.searchsorted(self.recorded, updates, "right") - 1)

    def _records(self, places: np.ndarray) -> Moves:
        chosen = np.arange(len(self.ends))[:, None], np.minimum(places, self.ends[:, None])
        return Moves(*(array[chosen] for array in self.moves))

    def overshot(self, moves: Moves) -> np.ndarray:
        """Did a move end going uphill, past the lowest point on its line?"""
        with np.errstate(all="ignore"):
            return (self.landscape.slopes(moves.after) * (moves.after - moves.before)).sum(-1) > 0

    @cached_property
    def verdict(self) -> Verdict:
        landscape, schedule = self.landscape, self.schedule
        probes = self._records(np.ceil(np.linspace(0, 1, _PROBES + 1) * self.ends[:, None]).astype(int))
        in_batches = schedule.per_epoch > 1
        rough = in_batches or landscape.has_corners  # such a run always jitters a little at the end
        with np.errstate(all="ignore"):
            distance = landscape.distance(probes.after[:, [0, *range(-4 if rough else -1, 0)]])
            # A start at the minimum has no way to go, however the rounding falls.
            way = np.maximum(distance[:, 0], 1e-9 * landscape.distance(0 * probes.after[:1, 0]))
            left = np.where(distance[:, 1:].any(1), distance[:, 1:].mean(1) / way, 0)
        first_loss, last_loss = landscape.losses(probes.after[:, [0, -1]]).T
        stride = np.abs(probes.after - probes.before).max(-1)
        moving = stride > 1e-9 * stride.max(1, keepdims=True)
        overshot = self.overshot(probes) & moving
        bounces = overshot.sum(1) / np.maximum(moving.sum(1), 1)
        if landscape.has_corners and not landscape.knows_distance:
            # The slope never flattens at a corner, but a run that crosses one is within a stride of it.
            travelled = np.abs(probes.after - probes.after[:, :1]).max((1, 2))
            crossing = overshot[:, -8:].any(1)
            left[crossing] = np.minimum(left[crossing], stride[crossing, -8:].mean(1) / travelled[crossing])

        diverging = self.overflowed.copy()
        if landscape.bowl and in_batches:
            diverging |= last_loss / 10 > first_loss
        elif landscape.bowl:
            limit = largest_stable_rate(landscape.curvature, schedule.momentum)
            diverging |= (probes.rate[:, -1] > limit * (1 + 1e-9)) & (left > 1e-9) & ~self.settled
        oscillating = (bounces > 0.3) & ((left > FAR) | (not rough))
        regime = np.select(
            [diverging, oscillating, left > FAR], ["diverging", "oscillating", "crawling"], "converging"
        )
        return Verdict(regime, left, self.settled, probes.update[:, -1])


def traced(landscape: Landscape, schedule: Schedule, start: np.ndarray, rates: np.ndarray) -> Trace:
    """Every update is recorded, unless keeping them or working out their losses would cost too much."""
    n, size = landscape.n, len(start)
    most = np.clip(min(1e6 / size, 1e8 / n, 2e9 / n / size), 100, 50_000)
    every, starts = math.ceil(schedule.updates / most), np.tile(start, (len(rates), 1))
    # Recording costs as much as descending, so a field that tells nothing new is left out.
    needed = {
        "before": every > 1,
        "rate": schedule.decay,
        "velocity": schedule.momentum,
        "settled": schedule.tolerance,
    }
    fields = ["after", "gradient", *(field for field in needed if needed[field])]
    updates, wanted = [0], attrgetter(*fields)
    kept: list[np.ndarray] = []
    with np.errstate(all="ignore"):
        for done, step in _kept(landscape, schedule, start, rates, every):
            updates.append(done)
            kept += wanted(step)

        def recorded(field: str, first: np.ndarray) -> np.ndarray:
            """Shaped (rates, records, ...). One that was left out stays at `first`."""
            if field not in fields:
                return np.broadcast_to(first[:, None], (len(rates), len(updates), *first.shape[1:]))
            rows = np.array(kept[fields.index(field) :: len(fields)]).reshape(-1, *first.shape)
            return np.concatenate([first[None], rows]).swapaxes(0, 1)

        after, gradient = recorded("after", starts), recorded("gradient", 0 * starts)
        moves = Moves(
            np.broadcast_to(updates, after.shape[:2]),
            recorded("rate", rates),
            recorded("before", starts) if every > 1 else np.concatenate([after[:, :1], after[:, :-1]], 1),
            gradient,
            recorded("velocity", 0 * starts) if schedule.momentum else gradient,
            after,
        )
        finite = np.logical_and.accumulate(landscape.in_range(after) & landscape.in_range(moves.before), 1)
    settled = recorded("settled", np.zeros(len(rates), dtype=bool)) & finite
    ends = np.where(settled.any(1), settled.argmax(1), finite.sum(1) - 1)
    return Trace(landscape, schedule, moves, ends, settled.any(1), ~finite[:, -1] & ~settled.any(1))


def _kept(
    landscape: Landscape, schedule: Schedule, start: np.ndarray, rates: np.ndarray, every: int
) -> Iterator[tuple[int, Step]]:
    """The first updates, then one in `every`, and the last, with their numbers."""
    alone = len(rates) == 1  # one rate runs faster without the extra axis
    steps = descend(
        landscape.gradient,
        start if alone else np.tile(start, (len(rates), 1)),
        rates[0] if alone else rates,
        schedule.batches(),
        momentum=schedule.momentum,
        decay=schedule.decay,
        tolerance=schedule.tolerance,
    )
    look_up = max(schedule.updates // 100, 1 if landscape.n > 1000 else 100)
    for done, step in enumerate(steps, 1):
        if wanted := done % every == 0 or done <= _FIRST_IN_FULL:
            yield done, step
        if done % look_up == 0:
            progress.report(done / schedule.updates)
            if not landscape.in_range(step.after).any():
                break
    if not wanted:
        yield done, step
