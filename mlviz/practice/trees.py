"""Problems on entropy, Gini, gain and the best split."""

import math

import numpy as np

from mlviz.algorithms import impurity
from mlviz.algorithms.impurity import Gain
from mlviz.practice.parts import APART, Part, Play, Problem, Slip, Working, frac, gives, tex, total
from mlviz.runs.impurity import COLOURS

_COLUMNS = {
    "Sky": ("clear", "cloudy", "rain"),
    "Wind": ("calm", "windy"),
    "Day": ("weekday", "weekend"),
}
_LN = "ln for log₂", "That is what the natural logarithm gives. Entropy is in bits: log₂ p = ln p / ln 2."
_LOG10 = (
    "log₁₀ for log₂",
    "That is what the calculator's log key gives, which is log₁₀. Use log₂ p = log p / log 2.",
)
_UNWEIGHTED = (
    "Unweighted branches",
    "That averages the branches equally. Weight each by its share of the rows.",
)
_LEFT_OVER = (
    "The entropy left, not the gain",
    "That is the weighted entropy after the split. Take it from the entropy before.",
)


def entropy(rng: np.random.Generator) -> Problem:
    counts = _bag(rng)
    h, p = float(impurity.entropy(counts)), impurity.shares(counts)
    return Problem(
        text=f"{_told(counts)} What is the entropy of the colour of a ball drawn from it, in bits?",
        table={},
        parts=[Part("Entropy H", h, chained=True)],
        slips=[
            Slip(*_LN, [h * math.log(2)]),
            Slip(*_LOG10, [h * math.log10(2)]),
            Slip("A wrong sign", "Each log₂ p is negative, so the sum needs its minus sign.", [-h]),
            Slip(
                "Unweighted logarithms",
                "That adds up −log₂ p. Multiply each by its p first.",
                [-np.log2(p).sum()],
            ),
            Slip("Gini for entropy", "That is the Gini impurity, 1 − Σp².", [float(impurity.gini(counts))]),
        ],
        hint="Find each colour's share p of the bag, and add up −p log₂ p.",
        working=lambda: [("The entropy", rf"H = -\sum p \, \log_2 \, p = {_entropy_sum(counts)}")],
        play=_bag_play(counts),
    )


def gini(rng: np.random.Generator) -> Problem:
    counts = _bag(rng)
    g, n = float(impurity.gini(counts)), int(counts.sum())
    squares = total(f"{count}^2" for count in counts)
    return Problem(
        text=f"{_told(counts)} What is its Gini impurity?",
        table={},
        parts=[Part("Gini impurity", g, chained=True)],
        slips=[
            Slip(
                "A forgotten 1 −",
                "That is Σp², the chance that two draws match. Gini is 1 minus that.",
                [1 - g],
            ),
            Slip(
                "A missing factor 2",
                "That counts each pair of colours once, but red-blue and blue-red both count.",
                [g / 2],
            ),
            Slip(
                "Drawing without replacement",
                "Gini puts the first ball back, so divide by n², not n(n − 1).",
                [g * n / (n - 1)],
            ),
            Slip(
                "Entropy for Gini",
                "That is the entropy. Gini needs no logarithm.",
                [float(impurity.entropy(counts))],
            ),
        ],
        hint="Gini is the chance that two balls, drawn with replacement, differ in colour: 1 − Σp².",
        working=lambda: [
            (
                "Gini",
                rf"G = 1 - \sum p^2 = 1 - {frac(squares, f'{n}^2')} = {frac(round(g * n**2), n**2)} = {tex(g)}",
            )
        ],
        play=_bag_play(counts),
    )


def gain(rng: np.random.Generator) -> Problem:
    counts = rng.integers(0, 7, (rng.integers(2, 4), 2))
    counts[:, 0] += counts.sum(1) == 0
    branches = ["left", "middle", "right"] if len(counts) == 3 else ["left", "right"]
    split = impurity.gain(counts)
    before, after, gained = float(split.before), float(split.weighted), float(split.gain)

    def weighted_by(wrong: float) -> list[float]:
        return [before, wrong, before - wrong]

    sent = {branch: _floats(row) for branch, row in zip(branches[:-1], counts, strict=False)}
    return Problem(
        text="A split sends the red and blue balls of a bag down these branches. What is its information gain, in bits?",
        table={"branch": branches, "red": counts[:, 0].tolist(), "blue": counts[:, 1].tolist()},
        parts=[
            Part("Entropy before", before, chained=True),
            Part("Weighted entropy after", after, chained=True),
            Part("Gain", gained, chained=True),
        ],
        slips=[
            Slip(*_LN, np.multiply([before, after, gained], math.log(2)).tolist()),
            Slip(*_LOG10, np.multiply([before, after, gained], math.log10(2)).tolist()),
            Slip(*_UNWEIGHTED, weighted_by(split.after.mean())),
            Slip(
                "Summed branches",
                "That adds up the branches' entropies. Weight each by its share of the rows.",
                weighted_by(split.after.sum()),
            ),
            Slip(
                "A wrong sign", "Gain is before − after, so it is never negative.", [before, after, -gained]
            ),
        ],
        hint="Find the entropy of all the balls together, then of each branch. Weight each branch by its share of the balls.",
        working=lambda: [
            ("All the balls", f"H = {_entropy_sum(counts.sum(0))}"),
            *(
                (f"The {name} branch", f"H = {_entropy_sum(row)}")
                for name, row in zip(branches, counts, strict=True)
            ),
            ("Weighted by size", _weighted_sum(counts, split)),
            ("The gain", f"{tex(before)} - {tex(after)} {gives(np.subtract, before, after)}"),
        ],
        play=Play("impurity", {"mode": "split", "balls": _floats(counts.sum(0)), **sent}),
    )


def best_split(rng: np.random.Generator) -> Problem:
    names, rows = list(_COLUMNS), int(rng.choice([6, 8]))
    while True:
        walked = rng.integers(0, 2, rows)
        codes = np.array([rng.integers(0, len(values), rows) for values in _COLUMNS.values()])
        counts = np.zeros((len(names), 3, 2), dtype=int)  # column, branch, class
        np.add.at(counts, (np.arange(len(names))[:, None], codes, walked), 1)
        splits = impurity.gain(counts)
        worst, second, best = (int(place) for place in np.argsort(splits.gain, kind="stable"))
        if splits.gain[best] - splits.gain[second] > APART and (splits.share.max(1) < 1).all():
            break
    table = {
        name: [_COLUMNS[name][code] for code in column] for name, column in zip(names, codes, strict=True)
    }
    table["Walk"] = [("yes", "no")[code] for code in walked]
    unweighted = splits.before - splits.after.sum(1) / (splits.share > 0).sum(1)
    gained = float(splits.gain[best])

    def working() -> Working:
        lines = [("All the rows", f"H = {_entropy_sum(counts[0].sum(0))}")]
        for name, own in zip(names, counts, strict=True):
            told = "; ".join(
                f"{value} has {yes} yes and {no} no"
                for value, (yes, no) in zip(_COLUMNS[name], own, strict=False)
                if yes + no
            )
            own = own[own.any(1)]
            split = impurity.gain(own)
            lines.append((f"The weighted entropy after {name}, where {told}", _weighted_sum(own, split)))
            lines.append(
                (
                    f"The gain of {name}",
                    f"{tex(split.before)} - {tex(split.weighted)} {gives(np.subtract, split.before, split.weighted)}",
                )
            )
        return [*lines, (f"{names[best]} has the highest gain, so ID3 splits on it.", "")]

    return Problem(
        text="ID3 is to predict Walk from this table. Which column does it split on first, "
        "and what is that split's information gain, in bits?",
        table=table,
        parts=[Part("The column", best, options=names), Part("Its gain", gained, chained=True)],
        slips=[
            Slip(*_LN, [best, gained * math.log(2)]),
            Slip(*_LOG10, [best, gained * math.log10(2)]),
            Slip(*_UNWEIGHTED, [int(unweighted.argmax()), unweighted.max()]),
            Slip(*_LEFT_OVER, [best, splits.weighted[best]]),
            Slip(
                "The lowest gain",
                "That column leaves the most entropy. The best split leaves the least.",
                [worst, splits.gain[worst]],
            ),
        ],
        hint="For each column, count yes and no in each branch. The best split leaves the lowest weighted entropy.",
        working=working,
        play=Play("impurity", {"mode": "table", "feature": names[best]}, table),
    )


def _bag(rng: np.random.Generator) -> np.ndarray:
    return rng.integers(1, 9, rng.choice([2, 3, 3, 4]))


def _told(counts: np.ndarray) -> str:
    *others, last = (f"{count} {colour}" for count, colour in zip(counts, COLOURS, strict=False))
    return f"A bag holds {counts.sum()} balls: {', '.join(others)} and {last}."


def _floats(counts: np.ndarray) -> tuple[float, ...]:
    return tuple(map(float, counts))


def _bag_play(counts: np.ndarray) -> Play:
    return Play("impurity", {"mode": "bag", "balls": _floats(counts)})


def _entropy_sum(counts: np.ndarray) -> str:
    counts = counts[counts > 0]
    if len(counts) == 1:
        return r"-1 \, \log_2 \, 1 = 0"
    shares, terms = [frac(count, counts.sum()) for count in counts], impurity.entropy_terms(counts)
    return (
        " ".join(rf"- {share} \, \log_2 \, {share}" for share in shares)
        + f" = {total(terms)} {gives(np.sum, terms)}"
    )


def _weighted_sum(counts: np.ndarray, split: Gain) -> str:
    terms = (
        rf"{frac(size, counts.sum())} \times {tex(h)}"
        for size, h in zip(counts.sum(1), split.after, strict=True)
    )
    return f"{total(terms)} {gives(lambda after: split.share @ after, split.after)}"
