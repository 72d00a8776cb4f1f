"""What a practice problem is made of."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

import mlviz
from mlviz.lessons import links
from mlviz.lessons.catalog import lessons
from mlviz.player.notation import number, relation

APART = 0.025  # no honest rounding of one number passes for another this far from it


@dataclass(frozen=True)
class Part:
    """One thing asked for."""

    label: str
    answer: float  # with `options`, the place of the right one
    _: KW_ONLY
    chained: bool = False  # by hand it is made from numbers that were rounded on the way
    whole: bool = False
    options: Sequence[str] = ()

    @property
    def printed(self) -> str:
        if self.options:
            return self.options[int(self.answer)]
        return f"{int(self.answer):,}" if self.whole else number(self.answer)


@dataclass(frozen=True)
class Slip:
    """A common mistake, and what it would give for each part."""

    name: str
    advice: str
    answers: Sequence[float]


LAST_STEP = 999  # a step past the end opens at the end


@dataclass(frozen=True)
class Play:
    """The lesson that plays this very problem. The last column of `table` is the target."""

    path: str
    settings: Mapping[str, Any]
    table: Mapping[str, Sequence[Any]] | None = None
    step: int | None = None

    def link(self) -> str:
        data = None if self.table is None else mlviz.load(pd.DataFrame(self.table))
        return links.link(lessons()[self.path], self.settings, data, self.step)


Working = list[tuple[str, str]]  # each line's words, and its LaTeX


@dataclass(frozen=True, kw_only=True)
class Problem:
    text: str
    table: Mapping[str, Sequence[Any]]  # its columns; empty where the text says it all
    parts: Sequence[Part]
    slips: Sequence[Slip]
    hint: str
    working: Callable[[], Working]
    play: Play

    @property
    def is_fair(self) -> bool:
        """Each slip changes some answer, and changes none by so little that it could pass for rounding."""
        off = np.abs(np.array([slip.answers for slip in self.slips]) - [part.answer for part in self.parts])
        return bool(((off > APART) | (off < 1e-9)).all() and (off > APART).any(1).all())


def tex(value: ArrayLike) -> str:
    text = number(float(np.asarray(value)))
    return f"{{-{text[1:]}}}" if text.startswith("−") else text  # grouped, or it is spaced as a subtraction


def factor(value: ArrayLike) -> str:
    """In brackets if it is negative."""
    text = tex(value)
    return f"({text})" if text.startswith("{-") else text


def times(first: ArrayLike, second: ArrayLike) -> str:
    """Grouped, so that a line does not break inside it."""
    return rf"{{{factor(first)} \times {factor(second)}}}"


def total(terms: Iterable[Any]) -> str:
    return " + ".join(term if isinstance(term, str) else factor(term) for term in terms)


def vector(values: np.ndarray) -> str:
    return f"({', '.join(map(tex, values))})"


def frac(top: Any, bottom: Any) -> str:
    return r"\frac" + "".join(f"{{{part if isinstance(part, str) else tex(part)}}}" for part in (top, bottom))


def gives(formula: Callable[..., Any], *terms: ArrayLike) -> str:
    """The end of a line: its result, after ≈ if the terms as printed do not quite give it."""
    sign = "=" if relation(formula, *terms) & 1 else r"\approx"
    return f"{sign} {tex(formula(*map(np.asarray, terms)))}"
