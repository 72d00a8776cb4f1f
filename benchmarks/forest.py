"""A forest beside scikit-learn's, and from table to playable scene. The target: 100 trees on 500 points in 1 s."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import mlviz
from benchmarks.timing import report, seconds
from mlviz.player.payload import payload


def _large() -> mlviz.Dataset:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(50_000, 10))
    return mlviz.load(pd.DataFrame(X).assign(y=X[:, 0] * X[:, 1] + X[:, 2] > rng.normal(size=len(X))))


def _ready(data: mlviz.Dataset, trees: int) -> str:
    return payload(mlviz.show(mlviz.forest(data, trees=trees)).scene)


def main() -> None:
    cases = [
        (mlviz.generate("moons", n=500, noise=0.5), 100, RandomForestClassifier, 5),
        (mlviz.generate("curve", n=500, noise=0.35), 100, RandomForestRegressor, 5),
        (mlviz.load("spambase"), 50, RandomForestClassifier, 1),
        (_large(), 10, RandomForestClassifier, 1),
    ]
    for data, trees, kind, repeats in cases:
        name = f"{trees} trees on {len(data):,} × {len(data.features)}"
        X, y = data.frame[data.features].to_numpy(), data.frame[data.target].to_numpy()
        theirs = seconds(partial(kind(trees, random_state=0).fit, X, y), repeats)
        grown = seconds(partial(mlviz.forest, data, trees=trees), repeats)
        report(f"{name}, grown", grown, "scikit-learn's fit", theirs)
        report(
            f"{name}, ready to play",
            seconds(partial(_ready, data, trees), repeats),
            "scikit-learn's fit",
            theirs,
        )


if __name__ == "__main__":
    main()
