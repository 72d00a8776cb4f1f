"""`mlviz.descent` and `mlviz.logistic`: the score w·x + b, fitted by descent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from mlviz.algorithms import losses
from mlviz.algorithms.counting import confusion
from mlviz.datasets import Dataset
from mlviz.datasets.dataset import counted
from mlviz.datasets.inputs import LARGEST_VALUE, Inputs, inputs_of
from mlviz.datasets.targets import Sides, numbers_of, sides_of
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_data, check_number, check_whole
from mlviz.runs.descent.landscapes import LinearLandscape
from mlviz.runs.descent.run import Descent, started
from mlviz.runs.descent.tracing import Schedule, Trace

MOST_UPDATES = 400_000
MOST_ROWS_SEEN = 100_000_000
MOST_CELLS_SEEN = 8_000_000_000


class Parts(NamedTuple):
    """What some rows add to a gradient, shaped (..., rows)."""

    prediction: np.ndarray
    slope: np.ndarray  # the row's part for b; times its x, it is the part for w


@dataclass(frozen=True, eq=False, repr=False)
class LinearRun(Descent):
    data: Dataset
    inputs: Inputs
    loss: str

    @property
    def landscape(self) -> LinearLandscape:
        assert isinstance(self.trace.landscape, LinearLandscape)
        return self.trace.landscape

    @property
    def bias(self) -> bool:
        return len(self.names) > len(self.inputs.names)

    @property
    def w(self) -> np.ndarray:
        return self.path[-1, : len(self.inputs.names)]

    @property
    def b(self) -> float:
        return float(self.path[-1, -1]) if self.bias else 0.0

    def link(self, score: np.ndarray) -> np.ndarray:
        """The prediction that a score stands for."""
        return score

    def predictions(self, theta: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return self.link(theta @ self.landscape.X[rows].T)

    def parts(self, theta: np.ndarray, rows: np.ndarray, sizes: np.ndarray) -> Parts:
        """For θ shaped (rates, updates, parameters), some `rows` of each update's batch, and the batches' sizes."""
        landscape = self.landscape
        score = np.einsum("lup,urp->lur", theta, landscape.X[rows])
        divisors = np.array([landscape.loss.divisor(size) for size in sizes])
        return Parts(self.link(score), landscape.loss.row_slope(score, landscape.y[rows]) / divisors[:, None])

    def _outputs(self, frame: pd.DataFrame) -> np.ndarray:
        return self.link(self.inputs.transform(frame) @ self.w + self.b)

    def counters(self, updates: np.ndarray) -> dict[str, np.ndarray]:
        epoch, batch = np.divmod(updates - 1, self.schedule.per_epoch)
        return {
            "epoch": epoch + 1,
            "batch": np.where(updates > 0, batch + 1, 0),
            "rows seen": self.schedule.rows_seen(updates),
        }


@dataclass(frozen=True, eq=False, repr=False)
class DescentRun(LinearRun):
    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        return self._outputs(frame)


@dataclass(frozen=True, eq=False, repr=False)
class LogisticRun(LinearRun):
    sides: Sides
    threshold: float = 0.5  # the probability from which the prediction is positive

    def link(self, score: np.ndarray) -> np.ndarray:
        return losses.sigmoid(score)

    def confusions(self, theta: np.ndarray) -> np.ndarray:
        """The matrix on all the rows, positive first, for each θ."""
        X, y = self.landscape.X, self.landscape.y
        return self.landscape.in_parts(lambda stack: confusion(y == 0, stack @ X.T < 0, 2), theta)

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        return self.sides.labels(self._outputs(frame) >= self.threshold)

    def scores(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Each class's probability."""
        positive = self._outputs(frame)
        return pd.DataFrame(dict(zip(self.sides.names, (positive, 1 - positive), strict=True)))


def descent(
    data: Dataset,
    *,
    rate: float | None = 0.01,
    loss: str = "mse",
    batch_size: int | None = None,
    epochs: int = 100,
    w: Sequence[float] | None = None,
    b: float = 0.0,
    bias: bool = True,
    momentum: float = 0.0,
    decay: float = 0.0,
    tolerance: float = 0.0,
    shuffle: bool = False,
    seed: int = 0,
    standardise: bool = False,
) -> DescentRun:
    """Fit w·x + b to a numeric target, from the start `w` and `b`. `rate=None` picks a rate for the data.

    `loss` is "mse", "sse", "half_mse" or "mae". `batch_size` is None for batch descent and 1 for stochastic.
    """
    check_data(data)
    check_choice("loss", loss, losses.REGRESSION_LOSSES)
    y = numbers_of(data)
    inputs = inputs_of(data, standardise=standardise)
    y = y[inputs.rows]
    if not (np.abs(y) <= LARGEST_VALUE).all():
        raise InputError(f"“{data.target}” has values beyond ±{LARGEST_VALUE:g}. Rescale the column.")
    schedule = _schedule(inputs, batch_size, epochs, momentum, decay, tolerance, shuffle, seed)
    fitted = _fit(inputs, y, losses.REGRESSION_LOSSES[loss], schedule, rate, w, b if bias else None)
    return DescentRun(*fitted, data, inputs, loss)


def logistic(
    data: Dataset,
    *,
    rate: float | None = None,
    batch_size: int | None = None,
    epochs: int = 300,
    w: Sequence[float] | None = None,
    b: float = 0.0,
    momentum: float = 0.0,
    decay: float = 0.0,
    tolerance: float = 0.0,
    shuffle: bool = False,
    seed: int = 0,
    standardise: bool = False,
) -> LogisticRun:
    """Fit the probability of the positive class, σ(w·x + b), by descent on the mean log loss, with no penalty."""
    check_data(data)
    inputs, sides = inputs_of(data, standardise=standardise), sides_of(data)
    y = (sides.y[inputs.rows] > 0).astype(float)
    schedule = _schedule(inputs, batch_size, epochs, momentum, decay, tolerance, shuffle, seed)
    return LogisticRun(
        *_fit(inputs, y, losses.logistic, schedule, rate, w, b), data, inputs, "logistic", sides
    )


def _schedule(
    inputs: Inputs,
    batch_size: int | None,
    epochs: int,
    momentum: float,
    decay: float,
    tolerance: float,
    shuffle: bool,
    seed: int,
) -> Schedule:
    n, d = inputs.X.shape
    batch_size = n if batch_size is None else batch_size
    check_whole("The batch size", batch_size, 1, 10**9)
    check_whole("The number of epochs", epochs, 1, MOST_UPDATES)
    check_whole("The seed", seed, 0, 2**63)
    schedule = Schedule(n, min(batch_size, n), epochs, momentum, decay, tolerance, shuffle, seed)
    most = min(MOST_UPDATES // schedule.per_epoch, MOST_ROWS_SEEN // n, MOST_CELLS_SEEN // (n * d))
    if epochs > most:
        raise InputError(
            f"With {n:,} rows of {counted(d, 'input')} in batches of {schedule.batch_size:,}, "
            f"the limit is {counted(most, 'epoch')}. Use fewer epochs, larger batches or a smaller table."
        )
    return schedule


def _fit(
    inputs: Inputs,
    y: np.ndarray,
    loss: losses.Loss,
    schedule: Schedule,
    rate: float | None,
    w: Sequence[float] | None,
    b: float | None,
) -> tuple[Trace, float, list[str]]:
    X, names = inputs.X, [f"w[{name}]" for name in inputs.names]
    start = [0.0] * len(names) if w is None else np.atleast_1d(w).tolist()
    if len(start) != len(names):
        raise InputError(f"The starting w needs one number for each input: {len(names)}, not {len(start)}.")
    if b is not None:
        X, names, start = np.column_stack([X, np.ones(len(X))]), [*names, "b"], [*start, b]
    for value in start:
        check_number("A starting weight", value)
    return *started(LinearLandscape(X, y, loss), schedule, np.array(start, dtype=float), rate), names
