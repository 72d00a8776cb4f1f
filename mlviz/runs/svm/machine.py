"""`mlviz.svm`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mlviz import progress
from mlviz.algorithms import svm as algorithm
from mlviz.algorithms.counting import confusion
from mlviz.algorithms.kernels import Kernel, KernelName, coordinates
from mlviz.datasets import Dataset
from mlviz.datasets.inputs import Inputs, inputs_of
from mlviz.datasets.targets import Sides, sides_of
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_data, check_number, check_whole

PRICES = np.array([float(f"{digit}e{power}") for power in range(-3, 4) for digit in (1, 2, 5)][:-2])
MOST_WORK = 4e9  # rows × dimensions², the cost of one Newton step
PATH_WORK = 4e9  # the same, added up over the values of C on a timeline
STIFFEST = 1e13  # of C × ‖x‖²; beyond it ½‖w‖² is lost in the rounding of C Σξ
STIFFEST_KERNEL = 1e9  # a kernel's scores are sums of terms this large, which cancel


@dataclass(frozen=True, eq=False)
class Fit:
    """The optimum for one C. With a kernel, `w` is in the solver's own coordinates and means nothing."""

    C: float
    w: np.ndarray
    b: float
    alpha: np.ndarray
    y: np.ndarray
    score: np.ndarray

    @cached_property
    def slack(self) -> np.ndarray:
        return algorithm.slack(self.score, self.y)

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.w))

    @property
    def width(self) -> float:
        return 2 / self.length if self.length else np.inf

    @property
    def objective(self) -> float:
        return float(self.length**2 / 2 + self.C * self.slack.sum())

    @property
    def counts(self) -> np.ndarray:
        return confusion(self.y < 0, self.score < 0, 2)


def reach_of(X: np.ndarray) -> float:
    """The largest squared distance of a row from the rows' centre."""
    return float(((X - X.mean(0)) ** 2).sum(1).max())


def fit(X: np.ndarray, y: np.ndarray, C: float, place: int = 0, count: int = 1) -> Fit:
    """For the report of progress, this is the fit at `place` among `count`."""
    w, alpha = algorithm.solve(X, y, C, lambda share: progress.report((place + share) / count))
    score = X @ w
    b = algorithm.best_bias(score, y)
    # What is only the solver's noise is 0, as by hand.
    b, score = (value * (np.abs(value) > 1e-9) + 0.0 for value in (b, score + b))
    return Fit(C, w, float(b), alpha, y, np.asarray(score))


def check_size(X: np.ndarray) -> None:
    if len(X) * min(X.shape) ** 2 > MOST_WORK:
        raise InputError(
            f"The exact solver takes tables up to rows × inputs² = {MOST_WORK:,.0f}, and this one is "
            f"{len(X):,} × {X.shape[1]:,}. Use fewer rows or features."
        )


def check_stiffness(C: float, reach: float, most: float = STIFFEST) -> None:
    if not C * reach <= most:
        raise InputError(
            f"At C = {C:g} the features are too large to solve accurately (C × ‖φ(x)‖² must stay below "
            f"{most:g}). Standardise them, or lower C."
        )


def two_sides(data: Dataset, standardise: bool) -> tuple[Inputs, Sides, np.ndarray]:
    check_data(data)
    inputs, sides = inputs_of(data, standardise=standardise), sides_of(data)
    y = sides.y[inputs.rows]
    if len(np.unique(y)) < 2:
        raise InputError("A margin lies between two classes, and these rows have only one. Add the other.")
    return inputs, sides, y


@dataclass(frozen=True, eq=False, repr=False)
class SvmRun:
    data: Dataset
    inputs: Inputs
    sides: Sides
    y: np.ndarray
    kernel: Kernel
    lifted: np.ndarray  # the rows as the solver sees them
    fit: Fit
    highest: float  # the largest C that these rows allow
    threshold: float = 0.0

    @property
    def C(self) -> float:
        return self.fit.C

    @property
    def w(self) -> np.ndarray:
        if self.kernel.name != "linear":
            raise InputError("With a kernel there is no weight for each feature. See alpha and support.")
        return self.fit.w

    @property
    def b(self) -> float:
        return self.fit.b

    @property
    def alpha(self) -> np.ndarray:
        return self.fit.alpha

    @property
    def support(self) -> np.ndarray:
        """The support vectors' positions in the table."""
        return self.inputs.rows[self.alpha > 0]

    @property
    def slack(self) -> np.ndarray:
        return self.fit.slack

    @property
    def width(self) -> float:
        return self.fit.width

    @property
    def objective(self) -> float:
        return self.fit.objective

    @cached_property
    def path(self) -> list[Fit]:
        """The optimum at each C of a timeline, this run's included. A large table gets fewer values."""
        prices = PRICES[self.highest >= PRICES]
        affordable = int(PATH_WORK / (len(self.y) * (min(self.lifted.shape) + 50) ** 2))
        if affordable < len(prices):
            prices = np.intersect1d(prices, PRICES[::3] if affordable >= 4 else PRICES[6:13:3])
        prices = np.union1d(prices, self.C)
        return [
            self.fit if C == self.C else fit(self.lifted, self.y, float(C), place, len(prices))
            for place, C in enumerate(prices)
        ]

    def decide(self, X: np.ndarray, fits: list[Fit]) -> np.ndarray:
        """The scores of encoded rows, shaped (fits, rows)."""
        b = np.array([[one.b] for one in fits])
        if self.kernel.name == "linear":
            return np.array([one.w for one in fits]) @ X.T + b
        votes = np.array([one.alpha for one in fits]) * self.y
        used = votes.any(0)
        votes, support = votes[:, used], self.inputs.X[used]
        batches = np.array_split(X, 1 + len(X) * len(support) // 2_000_000)
        return np.hstack([votes @ self.kernel(batch, support).T for batch in batches]) + b

    def scores(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A column for each class; the higher, the more the model favours it."""
        score = self.decide(self.inputs.transform(frame), [self.fit])[0]
        score = score * (np.abs(score) > 1e-9)
        return pd.DataFrame(dict(zip(self.sides.names, (score + 0.0, 0.0 - score), strict=True)))

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        return self.sides.labels(self.scores(frame).to_numpy()[:, 0] >= 0)

    def to_frame(self) -> pd.DataFrame:
        """A row for each C on the timeline."""
        names = self.inputs.names if self.kernel.name == "linear" else []
        return pd.DataFrame(
            {
                "C": one.C,
                "objective": one.objective,
                "width": one.width,
                "slack": one.slack.sum(),
                "support_vectors": np.count_nonzero(one.alpha),
                "wrong": len(self.y) - one.counts.trace(),
                **{f"w[{name}]": one.w[column] for column, name in enumerate(names)},
                "b": one.b,
            }
            for one in self.path
        )

    def __repr__(self) -> str:
        return (
            f"<SVM: {self.kernel.name}, C={self.C:g}, {len(self.support):,} support vectors, "
            f"objective {self.objective:g}>"
        )


def svm(
    data: Dataset,
    *,
    C: float = 1.0,
    kernel: KernelName = "linear",
    gamma: float | None = None,
    degree: int = 3,
    coef0: float = 1.0,
    standardise: bool = False,
) -> SvmRun:
    """Minimise ½‖w‖² + C Σξ, for the positive class against the others.

    "poly" is (γ x·z + coef0)^degree and "rbf" is exp(−γ‖x − z‖²). With no `gamma`, γ is 1 / (d × variance).
    """
    check_number("C", C, 1e-9, 1e9)
    check_choice("kernel", kernel, ("linear", "poly", "rbf"))
    check_whole("The degree", degree, 1, 10)
    check_number("coef0", coef0, 0, 1e9)
    if gamma is not None:
        check_number("γ", gamma, 0, 1e9, above=True)
    inputs, sides, y = two_sides(data, standardise)
    X = inputs.X
    spread = X.shape[1] * X.var()
    function = Kernel(kernel, gamma or (1 / spread if spread > 1e-290 else 1.0), degree, coef0)
    if kernel == "linear":
        reach, stiffest = reach_of(X), STIFFEST
    else:
        with np.errstate(over="ignore"):
            reach, stiffest = float(function.diagonal(X).max()), STIFFEST_KERNEL
    check_stiffness(C, reach, stiffest)
    lifted = X if kernel == "linear" else _lifted(function, X)
    check_size(lifted)
    highest = stiffest / max(reach, 1)
    return SvmRun(data, inputs, sides, y, function, lifted, fit(lifted, y, float(C)), highest)


def _lifted(kernel: Kernel, X: np.ndarray) -> np.ndarray:
    most = int((MOST_WORK / len(X)) ** 0.5)
    # The first rows alone need no more coordinates than all do, so most refusals are quick.
    hopeless = len(X) > 4 * most and coordinates(kernel, X[: 2 * most], most, progress.report) is None
    lifted = None if hopeless else coordinates(kernel, X, most, progress.report)
    if lifted is None:
        raise InputError(
            f"With this kernel, {len(X):,} rows are too many to solve exactly. Any table of up to "
            f"{int(MOST_WORK ** (1 / 3)):,} rows will do, or try a smaller γ or the linear kernel."
        )
    return lifted
