"""What every run of descent has, on a curve or on a table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from mlviz.algorithms.descent import largest_stable_rate
from mlviz.errors import InputError
from mlviz.runs.checks import check_number
from mlviz.runs.descent.landscapes import Landscape
from mlviz.runs.descent.tracing import Moves, Schedule, Trace, traced

ARRIVED = 1e-3  # the share of the way that a converged run may have left
# Rates to try, as shares of the rate at which descent stops working. They are closest where most changes.
_SHARES = np.array([0.005, 0.007, 0.01, 0.015, 0.02, 0.03, 0.05, 0.07, *np.arange(2, 23) / 20, 1.25, 1.5, 2])


_SHARES_WITH_NO_EDGE = np.geomspace(0.004, 8, 28)  # for the losses whose slope is bounded


def two_figures(rate: float) -> float:
    return float(f"{min(max(rate, 1e-300), 1e300):.2g}")


@dataclass(frozen=True, eq=False, repr=False)
class Descent:
    """θ is the weights, then the bias if there is one."""

    trace: Trace
    rate: float
    names: list[str]  # of the entries of θ

    @property
    def landscape(self) -> Landscape:
        return self.trace.landscape

    @property
    def schedule(self) -> Schedule:
        return self.trace.schedule

    @property
    def recorded(self) -> np.ndarray:
        """The updates that `path` holds, from 0 for the start: all of them, unless the run is very long."""
        return self.trace.recorded[: self.trace.ends[0] + 1]

    @property
    def path(self) -> np.ndarray:
        """θ after each recorded update."""
        return self.trace.moves.after[0, : len(self.recorded)]

    @cached_property
    def losses(self) -> np.ndarray:
        """The loss on all the rows, for each θ in `path`."""
        return self.landscape.losses(self.path)

    @property
    def updates(self) -> int:
        return int(self.recorded[-1])

    @property
    def epochs(self) -> int:
        return -(-self.updates // self.schedule.per_epoch)

    @property
    def regime(self) -> str:
        """One of "crawling", "converging", "oscillating" and "diverging"."""
        return str(self.trace.verdict.regime[0])

    @property
    def outcome(self) -> Literal["converged", "limit", "diverged"]:
        verdict = self.trace.verdict
        if self.regime == "diverging":
            return "diverged"
        return "converged" if verdict.settled[0] or verdict.left[0] <= ARRIVED else "limit"

    @property
    def stable_rate(self) -> float | None:
        """With all the rows in each update, descent on a squared loss converges exactly below this rate."""
        landscape = self.landscape
        return largest_stable_rate(landscape.curvature, self.schedule.momentum) if landscape.bowl else None

    def rates_to_try(self) -> np.ndarray:
        """From crawling to diverging. They follow the data and the other settings, but not the rate."""
        slowest = np.geomspace(min(0.05 / self.schedule.updates, 0.001), 0.003, 3)
        top = self.landscape.top_rate(self.schedule.batch_size) * (1 + self.schedule.momentum)
        shares = _SHARES if self.landscape.knows_distance else _SHARES_WITH_NO_EDGE
        fall = self.schedule.decay * self.schedule.updates  # a falling rate has to start higher to diverge
        fastest = shares[-1] * np.geomspace(1, 1 + fall, 4)
        return np.unique([two_figures(top * float(share)) for share in (*slowest, *shares, *fastest)])

    def at_rates(self, rates: np.ndarray) -> Trace:
        """The same run, from the same start and with the same batches, at each of these rates."""
        return traced(self.landscape, self.schedule, self.path[0], rates)

    def to_frame(self) -> pd.DataFrame:
        """A row for the start and for each recorded update: its gradient, and the θ and loss that it led to."""
        moves = Moves(*(array[0] for array in self.trace.at(self.recorded)))
        moved = np.where(moves.update > 0, 1, np.nan)
        return pd.DataFrame(
            {
                "update": moves.update,
                **self.counters(moves.update),
                "rate": moves.rate * moved,
                **{f"gradient of {name}": moves.gradient[:, j] * moved for j, name in enumerate(self.names)},
                **{name: moves.after[:, j] for j, name in enumerate(self.names)},
                "loss": self.losses,
            }
        )

    def counters(self, updates: np.ndarray) -> dict[str, np.ndarray]:
        return {}

    def __repr__(self) -> str:
        shown = ", ".join(
            f"{name}={value:.6g}" for name, value in zip(self.names[:4], self.path[-1], strict=False)
        )
        more = ", …" if len(self.names) > 4 else ""
        return f"<Descent: {self.outcome} after {self.updates:,} updates, {shown}{more}>"


def started(
    landscape: Landscape, schedule: Schedule, start: np.ndarray, rate: float | None
) -> tuple[Trace, float]:
    """Check the settings and run. With no rate, take one that suits the landscape."""
    check_number("The momentum", schedule.momentum, 0, 0.999)
    check_number("The decay", schedule.decay, 0, 1e9)
    check_number("The tolerance", schedule.tolerance, 0)
    if rate is None:
        rate = two_figures(landscape.usual_share * landscape.top_rate(schedule.batch_size))
    check_number("The rate", rate, 0, 1e300, above=True)
    if not landscape.in_range(start):
        raise InputError("The start is so far out that its loss overflows. Start nearer to 0.")
    return traced(landscape, schedule, start, np.array([rate], dtype=float)), float(rate)
