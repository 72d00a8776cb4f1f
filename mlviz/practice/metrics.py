"""Problems on the confusion matrix and its averages."""

from typing import Any

import numpy as np

from mlviz.algorithms import metrics
from mlviz.practice.parts import Part, Play, Problem, Slip, Working, frac, gives, tex, total

_PAIRS = (("spam", "ham"), ("ill", "well"), ("fraud", "honest"), ("faulty", "sound"))
_ANIMALS = ("cat", "dog", "fox")
_TRANSPOSED = "A transposed matrix", "That reads the rows as predictions. Here the rows are the truth."
_SWAPPED = "Precision for recall", "Precision divides by the predicted column, and recall by the true row."


def two_classes(rng: np.random.Generator) -> Problem:
    names, counts = (
        _PAIRS[rng.integers(len(_PAIRS))],
        rng.integers(1, [[13, 11], [11, 21]]) * rng.choice([1, 1, 5]),
    )
    tp, fn, fp, tn = counts.ravel()
    accuracy, p, r, specificity, f1 = right = _figures(counts)
    return Problem(
        text=f"A classifier gave this confusion matrix. With “{names[0]}” as the positive class, find these figures.",
        table=_table(counts, names),
        parts=[
            Part(label, value, chained=label == "F1")
            for label, value in zip(
                ("Accuracy", "Precision", "Recall", "Specificity", "F1"), right, strict=True
            )
        ],
        slips=[
            Slip(*_SWAPPED, [accuracy, r, p, specificity, f1]),
            Slip(*_TRANSPOSED, _figures(counts.T)),
            Slip(
                "The other class as positive",
                f"That takes “{names[1]}” as the positive class.",
                _figures(counts[::-1, ::-1]),
            ),
            Slip("A missing factor 2", "F1 is 2PR / (P + R), with a 2 on top.", [*right[:4], f1 / 2]),
            Slip(
                "A plain mean for F1",
                "That is (P + R) / 2. F1 is the harmonic mean, 2PR / (P + R).",
                [*right[:4], (p + r) / 2],
            ),
        ],
        hint="Name the four cells. Precision is TP over its column, recall TP over its row, and specificity TN over its row.",
        working=lambda: [
            (f"TP = {tp}, FN = {fn}, FP = {fp} and TN = {tn}.", ""),
            ("Accuracy", f"{frac('TP + TN', 'n')} = {frac(f'{tp} + {tn}', counts.sum())} = {tex(accuracy)}"),
            ("Precision", f"P = {frac('TP', 'TP + FP')} = {frac(tp, f'{tp} + {fp}')} = {tex(p)}"),
            ("Recall", f"R = {frac('TP', 'TP + FN')} = {frac(tp, f'{tp} + {fn}')} = {tex(r)}"),
            ("Specificity", f"{frac('TN', 'TN + FP')} = {frac(tn, f'{tn} + {fp}')} = {tex(specificity)}"),
            ("F1", f"{frac('2PR', 'P + R')} = {_harmonic(p, r)}"),
        ],
        play=_play(counts, names),
    )


def averages(rng: np.random.Generator) -> Problem:
    # One class is common and mostly right, so that the averages part.
    order = rng.permutation(3)
    counts = (rng.integers(0, 4, (3, 3)) + np.diag([rng.integers(6, 16), rng.integers(1, 5), 1]))[
        np.ix_(order, order)
    ]
    each = metrics.fold(counts)
    figures = np.array([each.precision, each.recall, each.f1])
    p, r, f1 = metrics.macro(figures).tolist()
    micro, of_macros = float(metrics.pooled(each).f1), float(metrics.harmonic(p, r))
    harmonic = bool(rng.integers(2))
    definitions = ["the mean of the classes' F1", "the harmonic mean of macro precision and macro recall"]
    macro_f1, other_f1 = (of_macros, f1) if harmonic else (f1, of_macros)
    weighted = metrics.weighted(figures, each.support).tolist()

    def working() -> Working:
        lines = []
        for title, bottoms, result in (("precision", each.tp + each.fp, p), ("recall", each.support, r)):
            shares = total(frac(top, bottom) for top, bottom in zip(each.tp, bottoms, strict=True))
            side = "column" if title == "precision" else "row"
            lines.append(
                (
                    f"Macro {title}: each diagonal cell over its {side}, averaged",
                    rf"{frac(1, 3)} \left({shares}\right) = {tex(result)}",
                )
            )
        if harmonic:
            lines.append(("Macro F1", f"{frac('2PR', 'P + R')} = {_harmonic(p, r)}"))
        else:
            shares = total(
                frac(2 * top, 2 * top + wrong) for top, wrong in zip(each.tp, each.fp + each.fn, strict=True)
            )
            lines.append(
                (
                    "Macro F1: each class's 2TP / (2TP + FP + FN), averaged",
                    rf"{frac(1, 3)} \left({shares}\right) = {tex(f1)}",
                )
            )
        pooled = f"{frac(total(each.tp), counts.sum())} = {tex(micro)}"
        return [*lines, ("Micro F1 pools the counts, so with one label a row it is the accuracy", pooled)]

    return Problem(
        text=f"A classifier gave this confusion matrix. Find these averages, taking macro F1 as {definitions[harmonic]}.",
        table=_table(counts, _ANIMALS),
        parts=[
            Part("Macro precision", p, chained=True),
            Part("Macro recall", r, chained=True),
            Part("Macro F1", macro_f1, chained=True),
            Part("Micro F1", micro),
        ],
        slips=[
            Slip(
                "Precision for recall, or a transposed matrix",
                f"{_SWAPPED[1]} Here the rows are the truth.",
                [r, p, macro_f1, micro],
            ),
            Slip(
                "Micro for macro",
                "That pools the counts. A macro average works out each class alone, then takes the mean.",
                [micro] * 4,
            ),
            Slip(
                "Weighted for macro",
                "That weights the classes by size. A macro average counts each once.",
                [*weighted, micro],
            ),
            Slip(
                "Micro as a mean",
                "Micro F1 is not made from the classes' figures: pool TP, FP and FN first.",
                [p, r, macro_f1, macro_f1],
            ),
            Slip(
                "The other macro F1",
                f"That is {definitions[not harmonic]}. Books differ, and this asks for the other.",
                [p, r, other_f1, micro],
            ),
        ],
        hint="Fold each class against the rest: its diagonal cell is TP, the rest of its row FN and the rest of its column FP.",
        working=working,
        play=_play(counts, _ANIMALS, macro="harmonic" if harmonic else "mean"),
    )


def _figures(counts: np.ndarray) -> list[float]:
    cells = metrics.Outcomes(*counts.ravel())
    return np.array([cells.accuracy, cells.precision, cells.recall, cells.specificity, cells.f1]).tolist()


def _harmonic(p: float, r: float) -> str:
    top = rf"2 \times {tex(p)} \times {tex(r)}"
    return f"{frac(top, total([p, r]))} {gives(metrics.harmonic, p, r)}"


def _table(counts: np.ndarray, names: tuple[str, ...]) -> dict[str, list[Any]]:
    predicted = {f"predicted {name}": column.tolist() for name, column in zip(names, counts.T, strict=True)}
    return {"": [f"truly {name}" for name in names], **predicted}


def _play(counts: np.ndarray, names: tuple[str, ...], **settings: str) -> Play:
    typed = {"counts": tuple(map(tuple, counts.tolist())), "names": ", ".join(names)}
    return Play("confusion-matrix", {"mode": "counts", **typed, **settings}, step=0)
