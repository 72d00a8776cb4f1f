"""The SVM solvers against scikit-learn and SciPy, and how long each example of the two lessons takes."""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import RidgeClassifier
from sklearn.svm import SVC

import mlviz
from benchmarks.timing import report, seconds
from mlviz.algorithms import l1_svm
from mlviz.lessons import feature_selection, svm
from mlviz.lessons.lesson import Example, Lesson
from mlviz.player.payload import payload


def machines() -> None:
    for data, kernel, C in [
        (mlviz.generate("blobs", n=40, noise=0.45), "linear", 1),
        (mlviz.generate("moons", n=200, noise=0.4), "linear", 1000),
        (mlviz.generate("moons", n=200, noise=0.4), "rbf", 1),
        (mlviz.load("breast_cancer"), "rbf", 1),
        (mlviz.load("spambase"), "linear", 1),
        (mlviz.generate("moons", n=20_000, noise=0.4), "linear", 1),
        (mlviz.generate("moons", n=20_000, noise=0.4), "rbf", 1),
    ]:
        ours = partial(mlviz.svm, data, kernel=kernel, C=C, standardise=True)
        run = ours()
        theirs = partial(SVC(kernel=kernel, C=C).fit, run.inputs.X, run.y)
        name = f"SVM, {kernel}, C = {C}, {len(data):,} × {len(data.features)}"
        report(name, seconds(ours, 3), "scikit-learn", seconds(theirs, 1))


def _programmes(X: np.ndarray, y: np.ndarray, prices: np.ndarray) -> None:
    (n, d), signed = X.shape, y[:, None] * X
    rows = -sparse.hstack([signed, -signed, y[:, None], sparse.eye(n)])
    bounds = [(0, None)] * 2 * d + [(None, None)] + [(0, None)] * n
    for C in prices:
        linprog(np.r_[np.ones(2 * d), 0, np.full(n, C)], rows, -np.ones(n), bounds=bounds)


def selection(name: str) -> None:
    task = mlviz.selection_task(mlviz.load(name), test=0.5, standardise=True)
    X, y, prices = task.X, task.y, np.geomspace(0.1, 300, 16) / len(task.y)
    size = f"{len(y):,} × {X.shape[1]}"
    ours, theirs = (
        seconds(lambda: list(l1_svm.path(X, y, prices)), 3),
        seconds(lambda: _programmes(X, y, prices), 1),
    )
    report(f"L1 SVM at 16 values of C, {size}", ours, "linprog", theirs)
    selector = SequentialFeatureSelector(RidgeClassifier(), n_features_to_select=3)
    ours, theirs = (
        seconds(lambda: mlviz.search_features(task, keep=3), 3),
        seconds(lambda: selector.fit(X, y), 1),
    )
    report(f"Forward search for 3, {size}", ours, "scikit-learn", theirs)


def ready(lesson: Lesson, example: Example) -> None:
    took = seconds(lambda: payload(lesson.recipe(example.values).value.scene), 3)
    report(f"{lesson.path}?example={example.key} (target 1,000 ms)", took)


def main() -> None:
    machines()
    for name in ("needles", "spambase"):
        selection(name)
    for lesson in (svm.LESSON, feature_selection.LESSON):
        for example in lesson.examples:
            ready(lesson, example)


if __name__ == "__main__":
    main()
