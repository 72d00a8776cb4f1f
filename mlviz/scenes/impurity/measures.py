"""Entropy, Gini and error as worked formulas and as curves."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mlviz.algorithms.impurity import IMPURITIES, entropy_terms
from mlviz.player.notation import relation

WRITTEN_OUT = 6  # terms that a sum spells out


class Measure(NamedTuple):
    name: str
    letter: str
    tone: str
    unit: str


MEASURES = {
    "entropy": Measure("Entropy", "H", "model", "bits"),
    "gini": Measure("Gini", "G", "change", ""),
    "error": Measure("Error", "E", "muted", ""),
}


def coloured(colour: str, latex: str) -> str:
    return rf"\textcolor{{{colour}}}{{{latex}}}"


def fraction(top: str, bottom: str) -> str:
    return rf"\frac{{<<{top}:n>>}}{{<<{bottom}:n>>}}"


def joined(terms: Sequence[str], sign: str = "+", most: int = WRITTEN_OUT) -> str:
    return f" {sign} ".join([*terms[:most], *[r"\cdots"] * (len(terms) > most)])


def formula(measure: str, tones: Sequence[str], of: str = "") -> str:
    """Symbols = numbers = result, for the slots that `slots` fills. `of` follows the measure's letter."""
    _, letter, colour, _ = MEASURES[measure]
    shares = [(tone, fraction(f"count{place}", "total")) for place, tone in enumerate(tones)]
    if measure == "entropy":
        terms = [coloured(tone, rf"{share} \, \log_2 {share}") for tone, share in shares]
        working = rf"-\sum p \, \log_2 p = - {joined(terms, '-', 4 if of else WRITTEN_OUT)}"
        if len(tones) <= 3:
            bits = [coloured(tone, f"<<bits{place}:f>>") for place, tone in enumerate(tones)]
            working += f" = {joined(bits)} <<bits_is:eq>>"
        else:
            working += " ="
    elif measure == "gini":
        squares = [
            coloured(tone, rf"\frac{{<<count{place}:n>>^2}}{{<<total:n>>^2}}")
            for place, tone in enumerate(tones)
        ]
        working = rf"1 - \sum p^2 = 1 - {joined(squares, '-')} = {fraction('unlike', 'all_pairs')} ="
    else:
        working = rf"1 - \max p = 1 - {fraction('most', 'total')} = {fraction('others', 'total')} ="
    return f"{coloured(colour, letter + of)} = {working} {coloured(colour, f'<<{measure}:f>>')}"


def slots(counts: np.ndarray) -> dict[str, Any]:
    """For counts shaped (classes,), or (steps, classes) to give each slot a value at each step."""
    total, bits = counts.sum(-1), entropy_terms(counts)
    values = {name: measure(counts) for name, measure in IMPURITIES.items()}
    for place in range(min(counts.shape[-1], WRITTEN_OUT)):
        values |= {f"count{place}": counts[..., place], f"bits{place}": bits[..., place]}
    return values | {
        "total": total,
        "bits_is": relation(lambda terms: terms.sum(-1), bits),
        "all_pairs": total**2,
        "unlike": total**2 - (counts**2).sum(-1),
        "most": counts.max(-1),
        "others": total - counts.max(-1),
    }
