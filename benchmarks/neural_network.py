"""Training a network against scikit-learn's MLPClassifier, with the same layers, batches and epochs."""

import warnings

from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import mlviz
from benchmarks.timing import report, seconds


def _compare(n: int, layers: int, epochs: int) -> None:
    data, hidden = mlviz.generate("spirals", n=n), (8,) * layers
    theirs = MLPClassifier(
        hidden, activation="tanh", solver="sgd", batch_size=32, max_iter=epochs, n_iter_no_change=epochs
    )
    report(
        f"Network {layers} × 8, {n:,} rows, {epochs} epochs",
        seconds(lambda: mlviz.network(data, hidden=hidden, rate=0.02, batch_size=32, epochs=epochs), 3),
        "scikit-learn",
        seconds(lambda: theirs.fit(data.frame[data.features], data.frame.y), 3),
    )


def main() -> None:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for n, layers, epochs in (400, 3, 200), (400, 6, 200), (50_000, 3, 5):
            _compare(n, layers, epochs)


if __name__ == "__main__":
    main()
