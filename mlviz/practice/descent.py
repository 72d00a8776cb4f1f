"""Problems on a step of gradient descent, and on counting its updates."""

import numpy as np

from mlviz.algorithms import losses
from mlviz.algorithms.descent import batches, descend, linear_gradient
from mlviz.player.notation import number
from mlviz.practice.parts import (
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
    vector,
)
from mlviz.runs.descent.tracing import Schedule

# In words, and the factor before the sum in its gradient as LaTeX.
_LOSSES = {
    "mse": ("the mean squared error, L = (1/n) Σ(ŷ − y)²", lambda n: frac(2, n)),
    "sse": ("the sum of squared errors, L = Σ(ŷ − y)²", lambda _: "2"),
    "half_mse": ("half the mean squared error, L = (1/2n) Σ(ŷ − y)²", lambda n: frac(1, n)),
}


def descent_step(rng: np.random.Generator) -> Problem:
    n, loss = int(rng.choice([2, 2, 3, 4])), str(rng.choice(list(_LOSSES)))
    x, y = np.sort(rng.choice(np.arange(-1, 5), n, replace=False)), rng.integers(-1, 8, n)
    start, rate = rng.integers(-1, 3, 2).astype(float), float(rng.choice([0.1, 0.1, 0.05, 0.2]))
    gradient_of = linear_gradient(np.column_stack([x, np.ones(n)]), y, losses.REGRESSION_LOSSES[loss])
    step = next(descend(gradient_of, start, rate, batches(n, None, 1)))
    (w, b), (words, scale) = start, _LOSSES[loss]

    def scaled(by: float) -> list[float]:
        return (start - by * rate * step.gradient).tolist()

    def working() -> Working:
        errors = w * x + b - y
        lines = [
            (
                "The errors, one for each row",
                rf"\hat{{y}} - y = {vector(w * x + b)} - {vector(y)} = {vector(errors)}",
            )
        ]
        products = [times(error, value) for error, value in zip(errors, x, strict=True)]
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
