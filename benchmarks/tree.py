"""Growing a tree against scikit-learn, and table to picture against dtreeviz and supertree.

The rivals need `pip install dtreeviz supertree` and Graphviz's `dot`.
"""

import contextlib
import io
import logging
import tempfile
import warnings
from pathlib import Path
from timeit import timeit

import dtreeviz
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier
from supertree import SuperTree

import mlviz
from benchmarks.timing import report, seconds

DEPTH = 6


def compare(rows: int, folder: Path) -> None:
    X, y = make_classification(rows, 10, n_informative=6, random_state=0)
    names, classes = [f"x{column}" for column in range(10)], ["0", "1"]
    frame = pd.DataFrame(X, columns=names).assign(y=y)
    data, size = mlviz.load(frame), f"{rows:,} × 10, depth {DEPTH}"

    def fit(criterion: str = "gini") -> DecisionTreeClassifier:
        return DecisionTreeClassifier(criterion=criterion, max_depth=DEPTH, random_state=0).fit(X, y)

    for criterion in ("gini", "entropy"):
        ours = seconds(
            lambda name=criterion: mlviz.tree(data, algorithm="cart", criterion=name, max_depth=DEPTH)
        )
        theirs = seconds(lambda name=criterion: fit(name))
        report(f"Tree and its gain tables, {criterion}, {size}", ours, "scikit-learn's fit", theirs)

    def by_mlviz() -> None:
        mlviz.show(mlviz.tree(mlviz.load(frame), algorithm="cart", max_depth=DEPTH)).save(
            folder / "mlviz.html"
        )

    def by_dtreeviz() -> None:
        model = dtreeviz.model(fit(), X, y, feature_names=names, target_name="y", class_names=classes)
        model.view().save(str(folder / "dtreeviz.svg"))

    def by_supertree() -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            SuperTree(fit(), X, y, names, classes).save_html(str(folder / "supertree.html"))

    # The rivals take up to minutes on the long table, so it times them once; the short one has warmed them up.
    ours = seconds(by_mlviz, 3)
    for name, rival in (("dtreeviz", by_dtreeviz), ("supertree", by_supertree)):
        report(
            f"Table to a saved picture, {size}",
            ours,
            name,
            seconds(rival, 1) if rows < 10_000 else timeit(rival, number=1),
        )


def main() -> None:
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # dtreeviz asks for Arial
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for rows in (1_000, 100_000):
            compare(rows, Path(folder))


if __name__ == "__main__":
    main()
