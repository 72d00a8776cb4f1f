"""Training and whole scenes, against the textbook loop in numpy and against scikit-learn's compiled one."""

import numpy as np
import pandas as pd
from sklearn.linear_model import Perceptron

import mlviz
from benchmarks.timing import report, seconds
from mlviz.lessons.perceptron import LESSON
from mlviz.player.payload import payload

EPOCHS = 5


def row_by_row(X: np.ndarray, y: np.ndarray) -> None:
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(EPOCHS):
        for x, label in zip(X, y, strict=True):
            if label * (w @ x + b) <= 0:
                w, b = w + label * x, b + label


def training(rows: int, columns: int) -> None:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns))
    y = np.where(X[:, 0] + rng.normal(0, 0.5, rows) > 0, 1, -1)
    data = mlviz.load(pd.DataFrame(X).assign(y=y))
    name = f"{rows:,} × {columns}, not separable, {EPOCHS} epochs"
    ours = seconds(lambda: mlviz.perceptron(data, at_zero="mistake", epochs=EPOCHS), 3)
    report(name, ours, "numpy, row by row", seconds(lambda: row_by_row(X, y), 1))
    compiled = Perceptron(max_iter=EPOCHS, tol=None, shuffle=False)
    report(name, ours, "scikit-learn", seconds(lambda: compiled.fit(X, y), 3))
    run = mlviz.perceptron(data, epochs=EPOCHS)
    report(f"{name}: the scene", seconds(lambda: payload(mlviz.show(run).scene), 1))


def main() -> None:
    opening = LESSON.examples[0].values
    report(
        "A changed setting on the opening example",
        seconds(lambda: payload(LESSON.recipe(opening).value.scene), 21),
    )
    for rows, columns in ((1_000, 2), (100_000, 2), (100_000, 50)):
        training(rows, columns)


if __name__ == "__main__":
    main()
