"""Problems on the perceptron, gradient descent, batches, ridge and correlation."""

import math

import numpy as np
from numpy.typing import ArrayLike

from mlviz.algorithms import losses, perceptron
from mlviz.algorithms.descent import batches, descend, linear_gradient
from mlviz.algorithms.feature_selection import pearson
from mlviz.algorithms.perceptron import AtZero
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
    total,
)
from mlviz.runs.descent.tracing import Schedule

# In words, and the factor before the sum in its gradient as LaTeX.
_LOSSES = {
    "mse": ("the mean squared error, L = (1/n) Σ(ŷ − y)²", lambda n: frac(2, n)),
    "sse": ("the sum of squared errors, L = Σ(ŷ − y)²", lambda _: "2"),
    "half_mse": ("half the mean squared error, L = (1/2n) Σ(ŷ − y)²", lambda n: frac(1, n)),
}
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


def perceptron_pass(rng: np.random.Generator) -> Problem:
    X, y = rng.integers(-2, 4, (3, 2)), rng.permutation([1, -1, rng.choice([1, -1])])
    w, b, rate = (
        rng.integers(-2, 3, 2).astype(float),
        float(rng.integers(-2, 3)),
        float(rng.choice([1, 1, 0.5])),
    )

    table = {"x1": X[:, 0].tolist(), "x2": X[:, 1].tolist(), "y": y.tolist()}
    start, inputs = np.append(w, b), perceptron.with_one(X)
    tally = perceptron.tallied(start)
    updated = {row: perceptron.settled(tally) for row in perceptron.epoch(X, y, tally, rate, "positive")}

    def slipped(rates: ArrayLike = rate, at_zero: AtZero = "positive") -> list[float]:
        """The pass of a student who moves w₁, w₂ and b by these rates."""
        weights = start
        for x, label in zip(inputs, y, strict=True):
            weights = weights + rates * label * x * perceptron.is_mistake(weights @ x, label, at_zero)
        return weights.tolist()

    def working() -> Working:
        lines, new = [], start
        for row, x in enumerate(X):
            old, new = new, updated.get(row, new)
            score, step = old @ inputs[row], rf"{tex(rate)} \times {factor(y[row])}"
            products = [
                rf"{factor(weight)} \times {factor(value)}" for weight, value in zip(old, x, strict=False)
            ]
            outcome = "a mistake" if row in updated else "right, so nothing changes"
            words = f"Row {row + 1} is predicted {'+1' if score >= 0 else '−1'}: {outcome}"
            lines.append((words, rf"w \cdot x + b = {total([*products, old[2]])} = {tex(score)}"))
            if row in updated:
                move_w = rf"w \leftarrow {_vector(old[:2])} + {step} \times {_vector(x)} = {_vector(new[:2])}"
                move_b = rf"b \leftarrow {tex(old[2])} + {step} = {tex(new[2])}"
                lines += [("Add ηyx to w", move_w), ("Add ηy to b", move_b)]
        return lines

    right, wrong = perceptron.settled(tally).tolist(), perceptron.is_mistake(inputs @ start, y, "positive")
    slips = [
        Slip(
            "A wrong sign",
            "That subtracts the update. On a mistake, add ηyx: y supplies the sign.",
            slipped(-rate),
        ),
        Slip(
            "A forgotten bias",
            "That leaves b as it was. Each mistake also adds ηy to b.",
            slipped(np.array([rate, rate, 0])),
        ),
        Slip(
            "Updating on every row",
            "That updates on right answers too. Only a mistake changes w and b.",
            (start + rate * y @ inputs).tolist(),
        ),
    ]
    # These matter only in some problems.
    slips += [
        slip
        for slip in (
            Slip("A forgotten rate", "That uses η = 1. Multiply each update by η.", slipped(1)),
            Slip(
                "Another rule at zero",
                "A score of exactly 0 came up, and here it predicts +1.",
                slipped(at_zero="negative"),
            ),
            Slip(
                "Stale weights",
                "That scores every row with the starting weights. Each update counts for the next row.",
                (start + rate * (y * wrong) @ inputs).tolist(),
            ),
        )
        if slip.answers != right
    ]
    return Problem(
        text=f"A perceptron starts from w = ({number(w[0])}, {number(w[1])}) and b = {number(b)}, with η = {number(rate)}. "
        "It predicts +1 when w·x + b ≥ 0. What are its weights after one pass over these rows, in order?",
        table=table,
        parts=[Part(name, float(value)) for name, value in zip(("w₁", "w₂", "b"), right, strict=True)],
        slips=slips,
        hint="Score each row with the weights as they are by then. On a mistake only, add ηyx to w and ηy to b.",
        working=working,
        play=Play("perceptron", {"w": tuple(w.tolist()), "b": b, "rate": rate, "epochs": 1}, table),
    )


def descent_step(rng: np.random.Generator) -> Problem:
    n, loss = int(rng.choice([2, 2, 3, 4])), str(rng.choice(list(_LOSSES)))
    x, y = np.sort(rng.choice(np.arange(-1, 5), n, replace=False)), rng.integers(-1, 8, n)
    start, rate = rng.integers(-1, 3, 2).astype(float), float(rng.choice([0.1, 0.1, 0.05, 0.2]))
    gradient_of = linear_gradient(np.column_stack([x, np.ones(n)]), y, losses.REGRESSION_LOSSES[loss])
    step = next(descend(gradient_of, start, rate, batches(n, None, 1)))
    (w, b), (words, scale) = start, _LOSSES[loss]

    def scaled(times: float) -> list[float]:
        return (start - times * rate * step.gradient).tolist()

    def working() -> Working:
        errors = w * x + b - y
        lines = [
            (
                "The errors, one for each row",
                rf"\hat{{y}} - y = {_vector(w * x + b)} - {_vector(y)} = {_vector(errors)}",
            )
        ]
        products = [
            rf"{factor(error)} \times {factor(value)}" for error, value in zip(errors, x, strict=True)
        ]
        for name, terms, slope in zip("wb", (products, errors), step.gradient, strict=True):
            partial = frac(r"\partial L", rf"\partial {name}")
            summed = rf"\sum (\hat{{y}} - y){'x' * (name == 'w')}"
            lines.append(
                (
                    f"The slope in {name}",
                    f"{partial} = {scale(n)} {summed} = {scale(n)} ({total(terms)}) = {tex(slope)}",
                )
            )
        for name, old, slope in zip("wb", start, step.gradient, strict=True):
            result = gives(lambda old, slope: old - rate * slope, old, slope)
            lines.append(
                (
                    f"The new {name}",
                    rf"{name} \leftarrow {tex(old)} - {tex(rate)} \times {factor(slope)} {result}",
                )
            )
        return lines

    if loss == "half_mse":
        two = Slip("A spare factor 2", "The ½ in this loss cancels the 2 from the square.", scaled(2))
    else:
        two = Slip(
            "A missing factor 2",
            "The derivative of (ŷ − y)² is 2(ŷ − y): the gradient needs its 2.",
            scaled(0.5),
        )
    if loss == "sse":
        mean = Slip("A mean for a sum", "That divides by n, but this loss is a sum.", scaled(1 / n))
    else:
        mean = Slip("A sum for a mean", "This loss is a mean, so divide the gradient by n.", scaled(n))
    table = {"x": x.tolist(), "y": y.tolist()}
    return Problem(
        text=f"The model ŷ = wx + b starts from w = {number(w)} and b = {number(b)}. The loss is {words}. "
        f"What are w and b after one step of batch gradient descent on these rows, with η = {number(rate)}?",
        table=table,
        parts=[
            Part(name, float(value), chained=n == 3) for name, value in zip("wb", step.after, strict=True)
        ],
        slips=[
            two,
            mean,
            Slip(
                "A wrong sign",
                "That steps uphill. Subtract η times the gradient, with errors ŷ − y.",
                scaled(-1),
            ),
            Slip(
                "A forgotten bias",
                "That leaves b as it was. It has a slope too, and moves in the same step.",
                [step.after[0], b],
            ),
            Slip(
                "A forgotten rate",
                "That subtracts the whole gradient. Multiply it by η first.",
                scaled(1 / rate),
            ),
        ],
        hint="Find each error ŷ − y. The slope in w adds up error × x, "
        "and the slope in b the errors alone; mind the loss's factor.",
        working=working,
        play=Play(
            "gradient-descent",
            {"mode": "line", "w": (w,), "b": b, "rate": rate, "loss": loss, "epochs": 1},
            table,
        ),
    )


def batches_and_epochs(rng: np.random.Generator) -> Problem:
    rows = int(rng.integers(3, 41) * 10)
    size, epochs = int(rng.choice([4, 5, 8, 10, 16, 20, 25])), int(rng.choice([3, 5, 8, 10, 12, 20, 25, 50]))
    schedule = Schedule(rows, size, epochs, 0, 0, 0)
    each, updates = schedule.per_epoch, schedule.updates
    slips = [
        Slip(
            "An update for each row",
            "That is stochastic descent. Here a whole batch makes one update.",
            [rows, rows * epochs],
        ),
        Slip(
            "An update for each epoch", "That is batch descent. Here each batch makes an update.", [1, epochs]
        ),
        Slip(
            "The batch size for the number of batches",
            "Divide the rows by the batch size to count the batches.",
            [size, size * epochs],
        ),
        Slip(
            "Forgotten epochs", "That is one epoch's updates. Multiply by the number of epochs.", [each, each]
        ),
    ]
    if rows % size:
        slips.append(
            Slip(
                "A dropped last batch",
                "The rows left over make one more, smaller batch: round up.",
                [each - 1, (each - 1) * epochs],
            )
        )
    return Problem(
        text=f"Mini-batch descent trains on {rows} rows, in batches of {size}, for {epochs} epochs. Every row is used in "
        "every epoch. How many times are the weights updated in one epoch, and how many in all?",
        table={},
        parts=[Part("Updates in an epoch", each, whole=True), Part("Updates in all", updates, whole=True)],
        slips=slips,
        hint="An epoch is one pass over all the rows, and each batch makes one update, even a smaller last one.",
        working=lambda: [
            ("Batches in an epoch, rounded up", rf"\lceil {frac(rows, size)} \rceil = {each}"),
            ("Updates in all", rf"{each} \times {epochs} = {updates}"),
        ],
        play=Play(
            "gradient-descent",
            {
                "mode": "line",
                "data": "line",
                "n": rows,
                "method": "mini",
                "batch_size": size,
                "epochs": epochs,
            },
        ),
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


def _vector(values: np.ndarray) -> str:
    return f"({', '.join(map(tex, values))})"


def _sums(x: np.ndarray, y: np.ndarray) -> Working:
    dx, dy = x - x.mean(), y - y.mean()
    products = total(rf"{factor(across)} \times {factor(up)}" for across, up in zip(dx, dy, strict=True))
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
