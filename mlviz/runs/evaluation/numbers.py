"""`mlviz.evaluate_regression`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlviz.algorithms import metrics
from mlviz.datasets import Dataset
from mlviz.runs.evaluation.columns import finite, paired


@dataclass(frozen=True, eq=False, repr=False)
class RegressionEvaluation:
    actual: np.ndarray
    predicted: np.ndarray
    notes: tuple[str, ...]

    @property
    def errors(self) -> np.ndarray:
        return self.predicted - self.actual

    @property
    def mae(self) -> float:
        return metrics.mean_absolute_error(self.errors)

    @property
    def mse(self) -> float:
        return metrics.mean_squared_error(self.errors)

    @property
    def rmse(self) -> float:
        return self.mse**0.5

    def to_frame(self) -> pd.DataFrame:
        errors = self.errors
        sizes = {"error": errors, "absolute": np.abs(errors), "squared": errors**2}
        return pd.DataFrame({"actual": self.actual, "predicted": self.predicted, **sizes})

    def __repr__(self) -> str:
        return (
            f"<Errors of {len(self.actual):,} rows: MAE {self.mae:g}, MSE {self.mse:g}, RMSE {self.rmse:g}>"
        )


def evaluate_regression(actual: Any, predicted: Any, *, data: Dataset | None = None) -> RegressionEvaluation:
    """Judge predicted numbers. With `data`, the first two arguments name its columns."""
    first, second, notes = paired(actual, predicted, data)
    return RegressionEvaluation(finite(first), finite(second), notes)
