"""The confusion matrix, as every lesson shows it: rows are true, and the positive class comes first."""

from collections.abc import Sequence

import numpy as np

from mlviz.player import Matrix, Table
from mlviz.scenes.charts import signed

_BINARY = {
    "TP": "accuracy precision recall f1",
    "FN": "error recall f1",
    "FP": "error precision specificity f1",
    "TN": "accuracy specificity",
}


def confusion_panel(
    counts: np.ndarray,
    names: Sequence[str],
    *,
    at: str = "step",
    title: str = "",
    positive_first: bool = True,
) -> Matrix:
    """`counts` is shaped (frames, true, predicted). Two classes get the tags TP, FN, FP and TN.

    `positive_first=False` draws two classes as scikit-learn does, with the negative class first.
    """
    size, names = len(names), signed(names)
    true, predicted = np.divmod(np.arange(size * size), size)
    cells = np.array(
        list(_BINARY)
        if size == 2
        else [f"{row}-{column}" for row, column in zip(true, predicted, strict=True)]
    )
    lit_by = (
        np.array(list(_BINARY.values())) if size == 2 else np.where(true == predicted, "accuracy", "error")
    )
    flat = counts.reshape(len(counts), -1)
    shade = (counts / np.maximum(counts.sum(2, keepdims=True), 1)).reshape(flat.shape).astype(np.float32)
    order = slice(None, None, 1 if positive_first or size != 2 else -1)
    columns = {
        "count": flat[:, order],
        "shade": shade[:, order],
        "tone": np.where(true == predicted, "good", "bad"),
        "tag": cells[order] if size == 2 else "",
        "cell": cells[order],
        "lit_by": lit_by[order],
    }
    return Matrix(Table(columns, at=at), names[order], names[order], "true", "predicted", title=title)
