"""The confusion matrix, as every lesson shows it: rows are true, and the positive class comes first."""

from collections.abc import Sequence

import numpy as np

from mlviz.player import Matrix, Table
from mlviz.scenes.charts import signed

# Each outcome, in the matrix's order, and the metrics whose formulas use it.
LIT_BY = {
    "TP": "accuracy precision recall f1 f_beta",
    "FN": "error_rate recall f1 f_beta",
    "FP": "error_rate precision specificity f1 f_beta",
    "TN": "accuracy specificity",
}
MOST_SHOWN = 7  # classes that can be read in a panel beside a picture
_ERROR_TYPES = ["TP", "FN · Type II", "FP · Type I", "TN"]


def confusion_panel(
    counts: np.ndarray,
    names: Sequence[str],
    *,
    at: str = "step",
    title: str = "",
    positive_first: bool = True,
    error_types: bool = False,
) -> Matrix:
    """`counts` is shaped (frames, true, predicted). Two classes get the tags TP, FN, FP and TN.

    `positive_first=False` draws two classes as scikit-learn does, with the negative class first.
    Of more than MOST_SHOWN classes, the rarest share the last row and column.
    """
    names, merged = signed(names), len(names) > MOST_SHOWN
    if merged:
        counts, names = _with_rarest_merged(counts, names)
    size = len(names)
    true, predicted = np.divmod(np.arange(size * size), size)
    right = true == predicted
    if size == 2:
        cells, lit_by = np.array(list(LIT_BY)), np.array(list(LIT_BY.values()))
        tags = np.array(_ERROR_TYPES) if error_types else cells
    else:
        cells = np.array([f"{row}-{column}" for row, column in zip(true, predicted, strict=True)])
        lit_by, tags = np.where(right, "accuracy", "error_rate"), np.full(size * size, "")
    mixed = merged & (true == size - 1) & right  # it holds mistakes among the merged classes too
    order = slice(None, None, 1 if positive_first or size != 2 else -1)
    columns = {
        "count": counts.reshape(len(counts), -1)[:, order],
        "shade": row_shares(counts).reshape(len(counts), -1)[:, order],
        "tone": np.select([mixed, right], ["rest", "good"], "bad"),
        "tag": tags[order],
        "cell": cells[order],
        "lit_by": lit_by[order],
    }
    return Matrix(Table(columns, at=at), names[order], names[order], "true", "predicted", title=title)


def row_shares(counts: np.ndarray) -> np.ndarray:
    """Shading by the share of the true class keeps a rare class visible."""
    return (counts / np.maximum(counts.sum(-1, keepdims=True), 1)).astype(np.float32)


def _with_rarest_merged(counts: np.ndarray, names: list[str]) -> tuple[np.ndarray, list[str]]:
    kept = np.sort(np.argsort(-counts[-1].sum(1), kind="stable")[: MOST_SHOWN - 1])
    order = np.append(kept, np.setdiff1d(np.arange(len(names)), kept))
    for axis in (1, 2):
        counts = np.add.reduceat(counts.take(order, axis), np.arange(MOST_SHOWN), axis)
    return counts, [*(names[place] for place in kept), f"{len(names) - len(kept)} others"]
