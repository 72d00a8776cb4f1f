"""`mlviz.least_squares_cost`: the work of the closed form and of SGD, as a table grows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlviz.algorithms.regression import closed_form_products, sgd_products
from mlviz.runs.checks import check_whole

_ROUND = np.outer(10 ** np.arange(10), [1, 2, 5]).ravel()


@dataclass(frozen=True, eq=False, repr=False)
class LeastSquaresCost:
    """Counts of multiplications, shaped (each n, each d)."""

    n: int
    epochs: int
    rows: np.ndarray
    features: np.ndarray
    forming: np.ndarray
    solving: np.ndarray
    sgd: np.ndarray

    @property
    def place(self) -> int:
        """Of the n that was asked for."""
        return int(np.searchsorted(self.rows, self.n))

    @property
    def closed_form(self) -> np.ndarray:
        return self.forming + self.solving

    def to_frame(self) -> pd.DataFrame:
        counts = {"closed_form": self.closed_form[self.place], "sgd": self.sgd[self.place]}
        return pd.DataFrame({"n": self.n, "d": self.features.astype(int), **counts})

    def __repr__(self) -> str:
        return f"<Cost of least squares: {self.n:,} rows, {self.epochs:,} epochs of SGD>"


def least_squares_cost(n: int = 10_000, *, epochs: int = 100) -> LeastSquaresCost:
    """Count multiplications for `n` rows and from 1 to 100,000 features. Nothing is fitted."""
    check_whole("The number of rows", n, 1, 10**9)
    check_whole("The number of epochs", epochs, 1, 10**6)
    rows, features = np.union1d(_ROUND[3:22], [n]) * 1.0, _ROUND[:16] * 1.0
    each_n, each_d = np.meshgrid(rows, features, indexing="ij")
    forming, solving = closed_form_products(each_n, each_d)
    return LeastSquaresCost(n, epochs, rows, features, forming, solving, sgd_products(each_n, each_d, epochs))
