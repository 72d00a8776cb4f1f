"""The worked formulas of a straight boundary, and the values that fill them."""

from typing import Any

import numpy as np

from mlviz.player import Line
from mlviz.player.notation import relation

W = r"\textcolor{model}{w}"
WRITTEN_OUT = 2  # inputs that a formula spells out


def _sum(terms: list[str], d: int) -> str:
    return " + ".join(terms[:d] + [r"\cdots"] * (d > WRITTEN_OUT))


def score_terms(d: int) -> str:
    products = [
        rf"\textcolor{{model}}{{<<weight{j}{':p' * j}>>}} \times <<x{j}:p>>" for j in range(WRITTEN_OUT)
    ]
    return _sum(products, d) + " <<bias:s>>"


def length_line(d: int) -> Line:
    squares = _sum([rf"\textcolor{{model}}{{<<weight{j}:p>>}}^2" for j in range(WRITTEN_OUT)], d)
    return Line("The length of w", rf"\|{W}\| = \sqrt{{{squares}}} <<length_is:eq>> <<length>>")


def score_values(weights: np.ndarray, X: np.ndarray, score: np.ndarray) -> dict[str, Any]:
    """For each step: its weights with b last, the row that it works out, and that row's score."""
    w, b = weights[:, :-1], weights[:, -1]
    values = {
        "bias": b,
        "score": score,
        "score_is": relation(lambda w, x, b: (w * x).sum(1) + b, w, X, b, result=score),
        "length": np.linalg.norm(w, axis=1),
        "length_is": relation(lambda w: np.linalg.norm(w, axis=1), w),
    }
    for j in range(min(X.shape[1], WRITTEN_OUT)):
        values |= {f"weight{j}": w[:, j], f"x{j}": X[:, j]}
    return values
