"""`mlviz.curve_descent`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlviz.algorithms.curves import CURVES
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_number, check_whole
from mlviz.runs.descent.landscapes import CurveLandscape
from mlviz.runs.descent.run import Descent, started
from mlviz.runs.descent.tracing import Schedule

MOST_STEPS = 100_000


@dataclass(frozen=True, eq=False, repr=False)
class CurveRun(Descent):
    curve: str

    @property
    def w(self) -> float | np.ndarray:
        """Where it ended: a number, or two on the saddle."""
        return self.path[-1] if len(self.names) > 1 else float(self.path[-1, 0])


def curve_descent(
    curve: str = "square",
    *,
    w: float | Sequence[float] | None = None,
    rate: float | None = None,
    steps: int = 20,
    momentum: float = 0.0,
    decay: float = 0.0,
    tolerance: float = 0.0,
) -> CurveRun:
    """Descend "square" (w²), "valleys", "plateau", "corner" (|w|) or, in two variables, "saddle" from `w`."""
    check_choice("The curve", curve, CURVES)
    check_whole("The number of steps", steps, 1, MOST_STEPS)
    shape = CURVES[curve]
    start = shape.start if w is None else np.atleast_1d(w).tolist()
    names = ["w"] if len(shape.start) == 1 else ["w₁", "w₂"]
    if len(start) != len(names):
        raise InputError(f"The start needs a number for {' and one for '.join(names)}, and has {len(start)}.")
    for value in start:
        check_number("The start", value, -1e9, 1e9)
    landscape = CurveLandscape(shape, bowl=curve == "square")
    schedule = Schedule(1, 1, steps, momentum, decay, tolerance)
    return CurveRun(*started(landscape, schedule, np.array(start, dtype=float), rate), names, curve)
