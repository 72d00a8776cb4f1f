"""Problems on ridge and correlation, which both start from sums about the means."""

import math

import numpy as np

from mlviz.algorithms.feature_selection import pearson
from mlviz.algorithms.regression import closed_form
from mlviz.player.notation import number
from mlviz.practice.parts import (
    LAST_STEP,
    Part,
    Play,
    Problem,
    Slip,
    Working,
    factor,
    frac,
    gives,
    tex,
    times,
    total,
)

# Around a mean of 0, for tables of three and of four rows.
_SPREADS = (
    [-1, 0, 1],
    [-2, 0, 2],
    [-2, 1, 1],
    [-1, -1, 2],
    [-2, -1, 1, 2],
    [-1, -1, 0, 2],
    [-2, 0, 1, 1],
    [-3, 0, 1, 2],
)


def ridge(rng: np.random.Generator) -> Problem:
    dx, dy = _deviations(rng)
    n, x_mean, y_mean, strength = (
        len(dx),
        int(rng.choice([1, -1])),
        int(rng.integers(0, 6)),
        float(rng.choice([0.5, 1, 2])),
    )
    x, y, xy, xx = dx + x_mean, dy + y_mean, dx @ dy, dx @ dx
    w = float(closed_form(dx[:, None].astype(float), dy.astype(float), strength)[0][0])

    def line(slope: float) -> list[float]:
        return [slope, y_mean - slope * x_mean]

    table = {"x": x.tolist(), "y": y.tolist()}
    formula = frac("S_{xy}", r"S_{xx} + n \lambda"), frac(xy, rf"{xx} + {n} \times {tex(strength)}")
    return Problem(
        text=f"Fit ŷ = wx + b to these rows by ridge regression: minimise MSE + λw², "
        f"with λ = {number(strength)}. The bias is not penalised.",
        table=table,
        parts=[Part("w", w), Part("b", line(w)[1], chained=True)],
        slips=[
            Slip(
                "No penalty", "That is plain least squares. Ridge adds nλ to the denominator.", line(xy / xx)
            ),
            Slip(
                "λ for nλ",
                "That adds λ to the denominator, which suits a sum of squared errors. With the mean, add nλ.",
                line(xy / (xx + strength)),
            ),
            Slip(
                "A forgotten bias",
                "That fits a line through the origin. Take the means from x and y first.",
                [x @ y / (x @ x + n * strength), 0],
            ),
            Slip(
                "A wrong sign", "The line passes through the means, so b = ȳ − w x̄.", [w, y_mean + w * x_mean]
            ),
        ],
        hint="Take the means from x and y. Then w = Σ(x − x̄)(y − ȳ) / (Σ(x − x̄)² + nλ), and b = ȳ − w x̄.",
        working=lambda: [
            *_sums(x, y)[:3],
            ("The slope", f"w = {' = '.join(formula)} = {tex(w)}"),
            (
                "The bias",
                rf"b = \bar{{y}} - w \bar{{x}} = {y_mean} - {factor(w)} \times {factor(x_mean)} {gives(lambda w: line(w)[1], w)}",
            ),
        ],
        play=Play("regression", {"mode": "closed", "ridge": strength}, table, step=LAST_STEP),
    )


def correlation(rng: np.random.Generator) -> Problem:
    dx, dy = _deviations(rng)
    x, y = dx + rng.integers(2, 6), dy + rng.integers(2, 7)
    found, n = pearson(x[:, None].astype(float), y.astype(float)), len(x)
    r, xy, xx, yy = (float(value[0]) for value in (found.r, found.xy, found.xx, found.yy))
    table = {"x": x.tolist(), "y": y.tolist()}
    formula = frac("S_{xy}", r"\sqrt{S_{xx} S_{yy}}"), frac(xy, rf"\sqrt{{{tex(xx)} \times {tex(yy)}}}")
    return Problem(
        text="What is Pearson's correlation between x and y?",
        table=table,
        parts=[Part("Correlation r", r, chained=True)],
        slips=[
            Slip("A wrong sign", "Check the signs of the products (x − x̄)(y − ȳ).", [-r]),
            Slip(
                "A forgotten square root",
                "That divides by Σ(x − x̄)² Σ(y − ȳ)². Take its square root first.",
                [xy / (xx * yy)],
            ),
            Slip(
                "Forgotten means",
                "That uses x and y as they are. Take each column's mean from it first.",
                [x @ y / math.sqrt((x @ x) * (y @ y))],
            ),
            Slip(
                "The covariance", "That is the covariance. Divide it by both standard deviations.", [xy / n]
            ),
            Slip(
                "The slope",
                "That is the slope of y on x. The correlation divides by the spread of y too.",
                [xy / xx],
            ),
            Slip(
                "n against n − 1",
                "That divides by n in one place and by n − 1 in another. Use sums, and neither is needed.",
                [r * (n - 1) / n],
            ),
        ],
        hint="Take the means from x and y. Then r = Σ(x − x̄)(y − ȳ) / √(Σ(x − x̄)² Σ(y − ȳ)²).",
        working=lambda: [*_sums(x, y), ("The correlation", f"r = {' = '.join(formula)} = {tex(r)}")],
        play=Play("feature-selection", {"mode": "filter", "test": 0.0, "keep": 1}, table),
    )


def _deviations(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Two short columns of whole numbers with means of 0, the second not constant."""
    dx = np.array(_SPREADS[rng.integers(len(_SPREADS))])
    like = [spread for spread in _SPREADS if len(spread) == len(dx)]
    return dx, rng.permutation(like[rng.integers(len(like))]) * rng.choice([-2, -1, 1, 2])


def _sums(x: np.ndarray, y: np.ndarray) -> Working:
    dx, dy = x - x.mean(), y - y.mean()
    products = total(times(across, up) for across, up in zip(dx, dy, strict=True))
    squares = [
        (
            f"The squares for {name}",
            rf"S_{{{name}{name}}} = \sum ({name} - \bar{{{name}}})^2 = {total(apart**2)} = {tex(apart @ apart)}",
        )
        for name, apart in (("x", dx), ("y", dy))
    ]
    return [
        ("The means", rf"\bar{{x}} = {tex(x.mean())} \qquad \bar{{y}} = {tex(y.mean())}"),
        ("The products", rf"S_{{xy}} = \sum (x - \bar{{x}})(y - \bar{{y}}) = {products} = {tex(dx @ dy)}"),
        *squares,
    ]
