"""Least squares, ridge and lasso against scikit-learn, and the closed form against SGD."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge, lasso_path

import mlviz
from benchmarks.timing import report, seconds


def _table(n: int, d: int) -> mlviz.Dataset:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d)) + rng.normal(size=(n, 1))
    y = X @ (rng.normal(size=d) * (rng.random(d) < 0.3)) + rng.normal(size=n)
    return mlviz.load(pd.DataFrame(X).add_prefix("x").assign(y=y))


def _compare(n: int, d: int) -> None:
    data, size = _table(n, d), f"{n:,} × {d}"
    X, y = data.frame[data.features], data.frame.y
    timed = partial(seconds, repeats=5 if n * d < 1e6 else 1)
    exact = timed(lambda: mlviz.least_squares(data))
    report(f"Least squares, {size}", exact, "scikit-learn", timed(lambda: LinearRegression().fit(X, y)))
    ridge = timed(lambda: mlviz.least_squares(data, ridge=0.1))
    report(f"Ridge, {size}", ridge, "scikit-learn", timed(lambda: Ridge(alpha=0.1 * n).fit(X, y)))
    alphas = mlviz.penalty_path(data, "lasso").strengths / 2
    report(
        f"Lasso path, {size}",
        timed(lambda: mlviz.penalty_path(data, "lasso")),
        "scikit-learn",
        timed(lambda: lasso_path(X - X.mean(), y - y.mean(), alphas=alphas)),
    )
    if n <= 10_000:
        descended = timed(lambda: mlviz.least_squares_by_sgd(data, epochs=10))
        report(f"Closed form, {size}", exact, "10 epochs of mlviz's SGD", descended)


def main() -> None:
    for n, d in (100, 5), (10_000, 50), (200_000, 100):
        _compare(n, d)


if __name__ == "__main__":
    main()
