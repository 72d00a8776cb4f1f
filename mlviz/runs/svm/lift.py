"""`mlviz.kernel_trick`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlviz.algorithms import kernels
from mlviz.algorithms.kernels import Lift
from mlviz.datasets import Dataset
from mlviz.datasets.inputs import Inputs
from mlviz.datasets.targets import Sides
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_number
from mlviz.runs.svm.machine import Fit, check_stiffness, fit, reach_of, two_sides


@dataclass(frozen=True, eq=False, repr=False)
class LiftRun:
    data: Dataset
    inputs: Inputs
    sides: Sides
    y: np.ndarray
    lift: Lift
    flat: Fit  # the best line before the lift
    plane: Fit  # the best plane after it

    def lifted(self, X: np.ndarray) -> np.ndarray:
        return kernels.lift(X, self.lift) + 0.0

    def decide(self, X: np.ndarray) -> np.ndarray:
        return self.lifted(X) @ self.plane.w + self.plane.b

    def kernel(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """K(x, z) for pairs of rows, without lifting them."""
        return kernels.lifted_dot(self.inputs.X[first], self.inputs.X[second], self.lift) + 0.0

    def to_frame(self) -> pd.DataFrame:
        """A row for each row: its lifted coordinates, and its score before and after the lift."""
        return pd.DataFrame(
            {
                "row": self.inputs.rows + 1,
                "y": self.y,
                **{f"phi{axis}": column for axis, column in enumerate(self.lifted(self.inputs.X).T, 1)},
                "flat_score": self.flat.score,
                "score": self.plane.score,
                "alpha": self.plane.alpha,
            }
        )

    def __repr__(self) -> str:
        return f"<Kernel trick: {self.lift}, w={self.plane.w}, b={self.plane.b:g}>"


def kernel_trick(data: Dataset, *, lift: Lift = "bowl", C: float = 1.0, standardise: bool = False) -> LiftRun:
    """Lift two features into three, and fit a linear SVM before and after.

    "bowl" is (x₁, x₂, x₁² + x₂²). "squares" is (x₁², √2 x₁x₂, x₂²), whose kernel is (x·z)².
    """
    check_choice("lift", lift, ("bowl", "squares"))
    check_number("C", C, 1e-9, 1e9)
    inputs, sides, y = two_sides(data, standardise)
    if len(inputs.names) != 2:
        raise InputError(
            f"The lift takes two inputs into three dimensions, and this table has {len(inputs.names)}. "
            "Choose two columns of numbers as the features."
        )
    lifted = kernels.lift(inputs.X, lift)
    with np.errstate(over="ignore"):
        check_stiffness(C, max(reach_of(lifted), float(np.abs(lifted).max())))
    return LiftRun(data, inputs, sides, y, lift, fit(inputs.X, y, C), fit(lifted, y, C))
