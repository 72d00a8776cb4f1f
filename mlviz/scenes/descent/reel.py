"""The steps that a scene shows of a run, at every rate on the knob."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.datasets.dataset import counted
from mlviz.player import ByKnob, Knob
from mlviz.player.notation import rounded
from mlviz.runs.descent.run import ARRIVED, Descent
from mlviz.runs.descent.tracing import Moves, Trace, Verdict
from mlviz.scenes import charts

FRAMES = 5_000  # rates × steps that a scene may send
FEWEST_RATES = 12
MOST_LIVE_UPDATES = 5_000
NOT_LIVE = "This run is long, so the picture follows the rate when you let go of the slider."
_TONES = {"crawling": "faint", "converging": "good", "oscillating": "warn", "diverging": "bad"}


def can_follow_knob(run: Descent, steps: int) -> bool:
    """Is the run cheap enough to repeat at every rate while the page waits?"""
    schedule = run.schedule
    rows = schedule.updates * schedule.batch_size + 3 * steps * schedule.n
    return schedule.updates <= MOST_LIVE_UPDATES and rows <= 400_000 and rows * len(run.names) <= 10_000_000


@dataclass(frozen=True, eq=False)
class Lanes:
    """A run at each rate of the knob if it is `live`, and else at its own rate alone."""

    run: Descent
    rates: np.ndarray
    live: bool

    @cached_property
    def own(self) -> int:
        """The lane of the run's own rate."""
        return int(np.searchsorted(self.rates, self.run.rate)) if self.live else 0

    @cached_property
    def _others(self) -> Trace:
        return self.run.at_rates(np.delete(self.rates, self.own))

    def _joined(self, ours: tuple[np.ndarray, ...], others: tuple[np.ndarray, ...]) -> list[np.ndarray]:
        return [np.concatenate([b[: self.own], a, b[self.own :]]) for a, b in zip(ours, others, strict=True)]

    def at(self, updates: np.ndarray) -> Moves:
        ours = self.run.trace.at(updates)
        return Moves(*self._joined(ours, self._others.at(updates))) if self.live else ours

    @cached_property
    def verdict(self) -> Verdict:
        ours = self.run.trace.verdict
        return Verdict(*self._joined(ours, self._others.verdict)) if self.live else ours

    def each(self, array: np.ndarray) -> Any:
        """An array whose first axis is the lanes, as a scene's value or column."""
        return ByKnob(array) if self.live else array[0]

    def knob(self, remark: str, coloured: bool = True) -> Knob:
        tones = [_TONES[regime] for regime in self.verdict.regime] if self.live and coloured else []
        index = int(np.searchsorted(self.rates, self.run.rate))
        return Knob("rate", "Learning rate η", self.rates.tolist(), index, remark=remark, tones=tones)


def knob_rates(run: Descent, most: int) -> np.ndarray:
    """At most about `most` of the rates to try, and the run's own."""
    rates = run.rates_to_try()
    kept = np.linspace(0, len(rates) - 1, min(max(most, FEWEST_RATES), len(rates))).round().astype(int)
    return np.union1d(rates[kept], run.rate)


@dataclass(frozen=True, eq=False)
class Reel:
    """Step 0 is the start and the last step the verdict; each between is an update. Arrays are (lanes, steps)."""

    lanes: Lanes
    updates: np.ndarray  # for each step
    moves: Moves  # at rest, `before` is `after` and the gradient is that of all the rows
    moving: np.ndarray
    loss: np.ndarray
    old_loss: np.ndarray
    notes: list[str]

    @property
    def run(self) -> Descent:
        return self.lanes.run

    @property
    def steps(self) -> int:
        return len(self.updates)

    def each(self, array: np.ndarray) -> Any:
        return self.lanes.each(array)

    @cached_property
    def endings(self) -> np.ndarray:
        """For each lane, the key of its closing sentence."""
        regime, left, settled, _ = self.lanes.verdict
        cases = {
            "diverged": regime == "diverging",
            "settled": settled,
            "zigzagged": (regime == "oscillating") & (left < 0.5) & self._smooth,
            "bounced": regime == "oscillating",
            "crawled": regime == "crawling",
            "arrived": left <= ARRIVED,
            "neared": np.full(len(left), self._smooth),
        }
        return np.select(list(cases.values()), list(cases), "jittered")

    @property
    def _smooth(self) -> bool:
        return self.run.schedule.per_epoch == 1 and not self.run.landscape.has_corners

    def cases(self, endings: np.ndarray) -> np.ndarray:
        moves, overshot = self.moves, self.run.trace.overshot(self.moves)
        far = (rounded(moves.after) != rounded(moves.before)).any(-1)
        effects = {
            "still": np.isclose(moves.after, moves.before, rtol=1e-12, atol=0).all(-1),
            "level": overshot & far & np.isclose(self.loss, self.old_loss, rtol=1e-9, atol=0),
            "slight": rounded(self.loss) == rounded(self.old_loss),
            "up": self.loss > self.old_loss * (1 + 1e-9),
            "over": overshot,
        }
        cases = np.where(
            self.moving, np.select(list(effects.values()), list(effects), "down"), endings[:, None]
        )
        cases[:, 0] = "start"
        return cases

    def values(self, noun: str) -> dict[str, Any]:
        lanes, verdict = self.lanes, self.lanes.verdict
        by_lane = {
            "rate": lanes.rates if lanes.live else np.array([self.run.rate]),
            "regime": np.char.capitalize(verdict.regime),
            "ran": np.array([counted(count, noun) for count in verdict.updates]),
            "come": 1 - np.minimum(verdict.left, 1),
            "moving": self.moving,
            "loss": self.loss,
            "old_loss": self.old_loss,
        }
        return {name: self.each(value) for name, value in by_lane.items()} | {
            "update": self.updates,
            "limit": self.run.stable_rate or 0.0,
            "curvature": self.run.landscape.curvature,
            "momentum": self.run.schedule.momentum,
            "decay": self.run.schedule.decay,
            "tolerance": self.run.schedule.tolerance,
        }

    def knob(self) -> Knob:
        limited = self.run.stable_rate and self.run.schedule.per_epoch == 1
        return self.lanes.knob("**<<regime>>**" + " · stable below <<limit>>" * bool(limited))


def reel_of(run: Descent, weight: float = 1) -> Reel:
    """`weight` is how many times the usual amount the scene sends for a frame."""
    schedule, landscape = run.schedule, run.landscape
    frames = int(FRAMES / weight)
    most = frames // FEWEST_RATES
    live = can_follow_knob(run, min(schedule.updates, most))
    if live:
        # A rate that diverges keeps its steps, for the sake of the other rates on the knob.
        known = np.arange((run.updates if run.trace.settled[0] else schedule.updates) + 1)
    else:
        known = run.recorded
        most = int(np.clip(min(1e7 / landscape.n, 3e8 / landscape.n / len(run.names)), 40, 1000 / weight))
    kept, notes = charts.coarser(len(known) - 1, most, "updates")
    if len(kept) < known[-1]:
        notes = [f"All {known[-1]:,} updates were run, and {len(kept):,} of them are shown."]
    updates = np.concatenate([[0], known[1:][kept], [known[-1]]])
    lanes = Lanes(run, knob_rates(run, frames // len(updates) if live else frames), live)
    moves = lanes.at(np.append(updates[:-1], schedule.updates))
    moving = moves.update == updates
    moving[:, [0, -1]] = False
    moves.before[~moving] = moves.after[~moving]
    moves.gradient[~moving] = landscape.slopes(moves.after[~moving])
    loss = landscape.losses(moves.after)
    old_loss = np.where(moving, np.roll(loss, 1, axis=1), loss)
    skips = np.flatnonzero(np.diff(updates) > 1) + 1
    if len(skips):
        old_loss[:, skips] = landscape.losses(moves.before[:, skips])
    return Reel(lanes, updates, moves, moving, loss, old_loss, notes + [NOT_LIVE] * (not live))
