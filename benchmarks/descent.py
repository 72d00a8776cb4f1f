"""Gradient descent: the course's 40,000 updates, the learning-rate knob, and large tables."""

import numpy as np
import pandas as pd

import mlviz
from benchmarks.timing import report, seconds
from mlviz.lessons.descent import LESSON
from mlviz.player.payload import payload


def plain_loop(X: np.ndarray, y: np.ndarray, batch_size: int, epochs: int) -> np.ndarray:
    """What a student would write. It records nothing."""
    rng, theta = np.random.default_rng(0), np.zeros(X.shape[1])
    for _ in range(epochs):
        for rows in rng.permutation(len(X)).reshape(-1, batch_size):
            theta = theta - 0.01 * 2 / batch_size * (X[rows] @ theta - y[rows]) @ X[rows]
    return theta


def page(key: str) -> str:
    example = next(example for example in LESSON.examples if example.key == key)
    return payload(LESSON.recipe(example.values).value.scene)


def large_table(n: int, d: int) -> None:
    X = np.random.default_rng(0).normal(size=(n, d))
    data = mlviz.load(pd.DataFrame(X).add_prefix("x").assign(y=X.sum(1)), target="y")
    report(
        f"{n:,} × {d}, 40 epochs in batches of 1,000, ready to play",
        seconds(
            lambda: payload(mlviz.show(mlviz.descent(data, batch_size=1000, epochs=40, shuffle=True)).scene),
            1,
        ),
        "a plain loop",
        seconds(lambda: plain_loop(X, X.sum(1), 1000, 40), 1),
    )


def main() -> None:
    report("w² at every rate, ready to play", seconds(lambda: page("square")))
    report("A line at every rate, ready to play", seconds(lambda: page("line")))
    landscape = mlviz.descent(mlviz.generate("line", 200)).landscape
    report(
        "200 rows, 40,000 updates, ready to play",
        seconds(lambda: page("forty-thousand")),
        "a plain loop",
        seconds(lambda: plain_loop(landscape.X, landscape.y, 5, 1000)),
    )
    run = mlviz.descent(mlviz.generate("line", 200), batch_size=5, epochs=10)
    rates = run.rates_to_try()
    report(
        f"{len(rates)} rates in one loop",
        seconds(lambda: run.at_rates(rates)),
        "one at a time",
        seconds(lambda: [run.at_rates(rate) for rate in rates[:, None]]),
    )
    large_table(200_000, 1)
    large_table(200_000, 100)


if __name__ == "__main__":
    main()
