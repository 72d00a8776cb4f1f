"""`mlviz.penalise_features`."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
import pandas as pd

from mlviz import progress
from mlviz.algorithms import l1_svm
from mlviz.algorithms.feature_selection import deviations
from mlviz.algorithms.svm import best_bias, slack
from mlviz.datasets import Dataset
from mlviz.errors import InputError
from mlviz.runs.checks import check_number
from mlviz.runs.feature_selection.task import Marks, Task, task_of
from mlviz.runs.svm.machine import check_stiffness, fit, reach_of

MOST_WORK = 1.5e8  # of (rows + columns) × columns × the smaller of the two
MOST_PRICES = 24


@dataclass(frozen=True, eq=False)
class Path:
    """The optimum at each C."""

    w: np.ndarray
    b: np.ndarray
    penalty: np.ndarray  # ‖w‖₁, or ½‖w‖²
    slack: np.ndarray  # Σξ
    objective: np.ndarray
    training: Marks
    test: Marks


@dataclass(frozen=True, eq=False, repr=False)
class PenaltyRun:
    task: Task
    prices: np.ndarray  # C, falling
    validated: np.ndarray  # the L1 machine's cross-validated accuracy at each
    folds: int
    place: int  # of the chosen C
    l1: Path

    @property
    def C(self) -> float:
        return float(self.prices[self.place])

    @property
    def w(self) -> np.ndarray:
        return self.l1.w[self.place]

    @property
    def b(self) -> float:
        return float(self.l1.b[self.place])

    @property
    def objective(self) -> float:
        return float(self.l1.objective[self.place])

    @property
    def kept(self) -> np.ndarray:
        return np.unique(self.task.owner[self.w != 0])

    @property
    def chosen(self) -> list[str]:
        return self.task.named(self.kept)

    @property
    def models(self) -> int:
        """How many it takes to choose C by cross-validation, and to train at that C."""
        return len(self.prices) * self.folds + 1

    @cached_property
    def l2(self) -> Path:
        check_stiffness(self.prices[0], reach_of(self.task.X))
        X, y = self.task.X, self.task.y
        w = np.array([fit(X, y, C, place, len(self.prices)).w for place, C in enumerate(self.prices)])
        return _path(self.task, self.prices, w, (w**2).sum(1) / 2)

    def to_frame(self) -> pd.DataFrame:
        """A row for each C and penalty."""
        return pd.concat(
            (
                pd.DataFrame(
                    {
                        "penalty": name,
                        "C": self.prices,
                        "objective": path.objective,
                        "nonzero": np.count_nonzero(path.w, axis=1),
                        "test_score": path.test.score,
                        **{
                            f"w[{column}]": w
                            for column, w in zip(self.task.inputs.names, path.w.T, strict=True)
                        },
                        "b": path.b,
                    }
                )
                for name, path in (("L1", self.l1), ("L2", self.l2))
            ),
            ignore_index=True,
        )

    def __repr__(self) -> str:
        return f"<L1 SVM at C={self.C:g}: {self.chosen}>"


def penalise_features(task: Dataset | Task, *, C: float | None = None, folds: int = 5) -> PenaltyRun:
    """Minimise ‖w‖₁ + C Σξ along a range of C, and keep the features whose weight is not 0.

    With no `C`, it takes the smallest whose cross-validated accuracy is within a standard error of the best.
    """
    task = task_of(task)
    task.classes("The L1 SVM")
    X, y, held_back = task.X, task.y, task.folds(folds)
    if len(np.unique(y)) < 2:
        raise InputError("The L1 SVM needs training rows of both classes. Add some, or hold fewer out.")
    if sum(X.shape) * X.shape[1] * min(X.shape) > MOST_WORK:
        raise InputError(
            f"The exact L1 solver takes up to (rows + columns) × columns² = {MOST_WORK:,.0f}, and the training "
            f"rows are {len(X):,} × {X.shape[1]:,}. Use fewer, or filter first."
        )
    prices = _prices(X)
    if C is not None:
        check_number("C", C, 1e-9, 1e9)
        prices = np.union1d(prices, C)
    trained = count(1)

    def solved(rows: np.ndarray) -> np.ndarray:
        weights = []
        for w in l1_svm.path(X[rows], y[rows], prices):
            weights.append(w)
            progress.report(next(trained) / (len(prices) * (len(held_back) + 1)))
        return np.array(weights[::-1])

    accuracy = []
    for back in held_back:
        score = solved(~back) @ X.T
        b = np.array([[best_bias(one[~back], y[~back])] for one in score])
        accuracy.append(((score[:, back] + b < 0) == (y[back] < 0)).mean(1))
    validated, w, prices = np.mean(accuracy, axis=0).round(12), solved(np.arange(len(y))), prices[::-1]
    error = np.std(accuracy, axis=0, ddof=1)[validated.argmax()] / len(accuracy) ** 0.5
    place = np.flatnonzero(validated >= validated.max() - error if C is None else prices == C)[-1]
    return PenaltyRun(
        task, prices, validated, len(held_back), int(place), _path(task, prices, w, np.abs(w).sum(1))
    )


def _prices(X: np.ndarray) -> np.ndarray:
    """Round values of C, from one too low for any weight to pay its way to one at which the faintest can."""
    pull = np.abs(deviations(X)).sum(0)  # the most slack that a unit of each weight could save
    pull = pull[pull > 1e-100] if pull.max() > 1e-100 else np.ones(1)
    lowest = 1 / pull.max()
    highest = min(300 / pull.min(), lowest * 1e7)
    powers = range(int(np.log10(lowest)) - 2, int(np.log10(highest)) + 2)
    ladder = np.array([float(f"{digit}e{power}") for power in powers for digit in (1, 1.5, 2, 3, 5, 7)])
    ladder = ladder[np.searchsorted(ladder, lowest) - 1 : np.searchsorted(ladder, highest)]
    return ladder[:: 1 + len(ladder) // MOST_PRICES]


def _path(task: Task, prices: np.ndarray, w: np.ndarray, penalty: np.ndarray) -> Path:
    n, score = len(task.y), w @ np.vstack([task.X, task.test_X]).T
    b = np.array([best_bias(one[:n], task.y) for one in score])
    total = slack(score[:, :n] + b[:, None], task.y).sum(1)
    return Path(w, b, penalty, total, penalty + prices * total, *task.marked(score + b[:, None]))
