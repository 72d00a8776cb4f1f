"""What ten times the rows, columns, classes or steps costs, from table to payload."""

import tracemalloc
from collections.abc import Callable

import numpy as np
import pandas as pd

import mlviz
from benchmarks.timing import seconds
from mlviz.player.payload import payload

USUAL = {"rows": 1000, "columns": 4, "classes": 2, "steps": 5}
LEARNERS: dict[str, Callable[[mlviz.Dataset, int], object]] = {
    "Perceptron": lambda data, steps: mlviz.perceptron(data, epochs=steps),
    "Logistic descent": lambda data, steps: mlviz.logistic(data, epochs=8 * steps),
    "Tree, depth 6": lambda data, _: mlviz.tree(data, algorithm="cart", max_depth=6),
    "Forest": lambda data, steps: mlviz.forest(data, trees=steps),
    "Network": lambda data, steps: mlviz.network(data, epochs=steps),
}


def cost(
    learn: Callable[[mlviz.Dataset, int], object], rows: int, columns: int, classes: int, steps: int
) -> np.ndarray:
    """Seconds, peak bytes, and the payload's bytes."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns))
    labels = pd.qcut(X[:, 0] + X[:, 1] + rng.normal(0, 0.5, rows), classes, labels=False)
    data = mlviz.load(pd.DataFrame(X).add_prefix("x").assign(y=[f"c{label}" for label in labels]), target="y")

    def ready() -> str:
        return payload(mlviz.show(learn(data, steps)).scene)

    taken = seconds(ready, 1)
    tracemalloc.start()
    size, peak = len(ready()), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([taken, peak, size])


def main() -> None:
    print("| Learner | Usual | " + " | ".join(f"10× {name}" for name in USUAL) + " |\n" + "|---" * 6 + "|")
    for name, learn in LEARNERS.items():
        usual = cost(learn, **USUAL)
        cells = [f"{usual[0] * 1000:.0f} ms, {usual[1] / 1e6:.0f} MB, {usual[2] / 1000:.0f} KB"]
        for key, value in USUAL.items():
            try:
                cells.append(
                    " / ".join(f"{ratio:.1f}" for ratio in cost(learn, **USUAL | {key: 10 * value}) / usual)
                )
            except mlviz.InputError:
                cells.append("refused")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
