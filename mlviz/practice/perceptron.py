"""A problem on one pass of the perceptron."""

import numpy as np
from numpy.typing import ArrayLike

from mlviz.algorithms import perceptron
from mlviz.algorithms.perceptron import AtZero
from mlviz.player.notation import number
from mlviz.practice.parts import Part, Play, Problem, Slip, Working, factor, tex, times, total, vector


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
            products = [times(weight, value) for weight, value in zip(old, x, strict=False)]
            outcome = "a mistake" if row in updated else "right, so nothing changes"
            words = f"Row {row + 1} is predicted {'+1' if score >= 0 else '−1'}: {outcome}"
            lines.append((words, rf"w \cdot x + b = {total([*products, old[2]])} = {tex(score)}"))
            if row in updated:
                move_w = rf"w \leftarrow {vector(old[:2])} + {step} \times {vector(x)} = {vector(new[:2])}"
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
