"""Reading typed answers, and telling right ones, honest rounding and known slips apart."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from mlviz.errors import InputError
from mlviz.lessons.settings import read_number
from mlviz.practice.parts import Part, Problem, Slip

LEAST_DECIMALS = 2
# How far rounding on the way can move an answer that is given to two decimals, and to more.
_DRIFT = 0.011, 0.006
_NOISE = 1e-9


@dataclass(frozen=True)
class Typed:
    value: float
    decimals: int | None  # None for a fraction, which claims to be exact


@dataclass(frozen=True)
class Mark:
    verdict: Literal["right", "wrong", "again"]  # "again" is no attempt yet: empty, unreadable or too rough
    words: str


@dataclass(frozen=True)
class Marking:
    marks: list[Mark]
    slips: list[Slip]  # those that best explain the wrong answers

    @property
    def right(self) -> bool:
        return all(mark.verdict == "right" for mark in self.marks)

    @property
    def wrong(self) -> bool:
        return any(mark.verdict == "wrong" for mark in self.marks)


def mark(problem: Problem, texts: Sequence[str]) -> Marking:
    """`texts` has what was typed for each part."""
    marks, given = [], {}
    for place, (part, text) in enumerate(zip(problem.parts, texts, strict=True)):
        try:
            given[place] = read_answer(text, part)
            marks.append(_judged(given[place], part))
        except InputError as error:
            marks.append(Mark("again", str(error)))
    unexplained = {place for place, each in enumerate(marks) if each.verdict == "wrong"}
    fits = [
        {
            place
            for place, typed in given.items()
            if _stands_for(typed, slip.answers[place], problem.parts[place])
        }
        for slip in problem.slips
    ]
    # A slip that accounts for more of the answers, the right ones included, is the likelier one.
    slips = []
    for size in sorted({len(fit) for fit in fits}, reverse=True):
        found = [
            (slip, fit)
            for slip, fit in zip(problem.slips, fits, strict=True)
            if len(fit) == size and fit & unexplained
        ]
        slips += [slip for slip, _ in found]
        unexplained = unexplained.difference(*(fit for _, fit in found))
    return Marking(marks, slips)


def read_answer(text: str, part: Part) -> Typed:
    """0.75, 0,75, 3/4, 1 1/2 or 75%; for a count also 40,000 or 40 000."""
    text = text.strip()
    if not text:
        raise InputError("Not answered yet.")
    if part.options:
        if text not in part.options:
            raise InputError(f"Choose one of {', '.join(part.options)}.")
        return Typed(part.options.index(text), None)
    figure = re.sub(r"^[=≈~]\s*|\s*(bits?|%)$", "", text).replace("–", "-").replace("−", "-")
    percent = text.endswith("%")
    if part.whole and re.fullmatch(r"[1-9]\d{0,2}([,.\s]\d{3})+", figure):
        figure = re.sub(r"\D", "", figure)
    try:
        if mixed := re.fullmatch(r"(-?)(\d+)\s+(\d+\s*/\s*\d+)", figure):
            value = (read_number(mixed[2]) + read_number(mixed[3])) * (-1 if mixed[1] else 1)
        else:
            value = read_number(figure)
    except InputError:
        raise InputError("That is not a number. Type one such as 0.75, 0,75, 3/4 or 75%.") from None
    plain = re.fullmatch(r"[-+]?\d*(?:[.,](\d*))?", figure)
    decimals = min(len(plain[1] or "") + 2 * percent, 12) if plain else None
    return Typed(value / 100 if percent else value, decimals)


def _judged(typed: Typed, part: Part) -> Mark:
    if _stands_for(typed, part.answer, part):
        exact = abs(typed.value - part.answer) < (_NOISE if typed.decimals is None else 5e-4 + _NOISE)
        return Mark(
            "right", "Right." if exact else f"Right, within rounding. More exactly it is {part.printed}."
        )
    if typed.decimals == 1 and not part.whole and abs(typed.value - part.answer) <= 0.05 + _NOISE:
        return Mark("again", "Close. Give at least two decimals, or a fraction.")
    as_percentage = Typed(typed.value / 100, (typed.decimals or 0) + 2)
    if 0 < part.answer < 1 < typed.value and _stands_for(as_percentage, part.answer, part):
        return Mark("again", "If that is a percentage, add a % sign.")
    return Mark("wrong", "Not right yet.")


def _stands_for(typed: Typed, value: float, part: Part) -> bool:
    """Is it this value, rounded or cut at the last digit typed, or moved a little by rounding on the way?"""
    off = abs(typed.value - value)
    decimals = math.inf if typed.decimals is None or part.whole else max(typed.decimals, LEAST_DECIMALS)
    unit = 10.0**-decimals
    cut = typed.value * value >= 0 and 0 <= abs(value) - abs(typed.value) < unit - _NOISE
    drift = _DRIFT[decimals > LEAST_DECIMALS] * part.chained
    return cut or off <= max(unit / 2, drift) + _NOISE
