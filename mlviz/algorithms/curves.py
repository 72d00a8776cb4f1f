"""Functions to practise descent on. Each takes points shaped (..., variables)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Curve:
    value: Callable[[np.ndarray], np.ndarray]
    slope: Callable[[np.ndarray], np.ndarray]
    minima: np.ndarray  # the lowest first
    curvature: float  # the greatest second derivative at a minimum
    start: tuple[float, ...]
    reach: float  # all that is of interest lies this near the origin


CURVES = {
    "square": Curve(lambda w: w[..., 0] ** 2, lambda w: 2 * w, np.zeros((1, 1)), 2, (1.0,), 1.5),
    "valleys": Curve(
        lambda w: (w**4 - 3 * w**2 + w + 4)[..., 0],
        lambda w: 4 * w**3 - 6 * w + 1,
        np.sort(np.roots([4, 0, -6, 1]))[::2, None],
        14.3,
        (2.0,),
        2.15,
    ),
    "plateau": Curve(
        lambda w: -np.expm1(-(w[..., 0] ** 2)),
        lambda w: 2 * w * np.exp(-(w**2)),
        np.zeros((1, 1)),
        2,
        (2.0,),
        3,
    ),
    "corner": Curve(lambda w: np.abs(w[..., 0]), np.sign, np.zeros((1, 1)), np.inf, (1.0,), 1.5),
    "saddle": Curve(
        lambda w: w[..., 0] ** 2 + (w[..., 1] ** 2 - 1) ** 2,
        lambda w: np.stack([2 * w[..., 0], 4 * w[..., 1] * (w[..., 1] ** 2 - 1)], -1),
        np.array([[0.0, 1.0], [0.0, -1.0]]),
        8,
        (1.4, 0.001),
        1.6,
    ),
}
