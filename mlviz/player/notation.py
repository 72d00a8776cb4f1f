"""How numbers are printed. js/notation.js prints the same, and a test holds the two together.

Formats for a slot:
    (none)  5.5, 0.667       f  0.940, with its zeros      n  40,000       %  62.5%
    p       (−3), in brackets if negative                   s  + 3 or − 3, as a term of a sum
    eq      = or ≈, from `relation`
"""

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

DIGITS = (3, 4, 6)
_BITS = 1 << np.arange(len(DIGITS))
SLOT = re.compile(r"<<(\w+)(?::([\w%]+))?>>")
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SMALL, _TINY, _HUGE = 0.01, 1e-6, 1e9
# Halves round away from zero, also where the nearest float is a hair short of the half.
_NUDGE = 1 + 1e-14


def rounded(value: ArrayLike, digits: Any = 3) -> np.ndarray:
    """The number that is printed: `digits` decimals, or significant figures for the very small or large."""
    size = np.abs(np.asarray(value, dtype=float))
    with np.errstate(all="ignore"):
        by_figures = (size > 0) & ((size < _SMALL) | (size >= _HUGE))
        scale = 10.0 ** (digits - np.where(by_figures, 1 + np.floor(np.log10(size)), 0))
        return np.sign(value) * np.floor(size * scale * _NUDGE + 0.5) / scale


def relation(formula: Callable[..., Any], *terms: ArrayLike, result: ArrayLike | None = None) -> np.ndarray:
    """For an `eq` slot: do the printed terms give the printed result? One bit for each of DIGITS."""
    with np.errstate(all="ignore"):
        exact = formula(*(np.asarray(term, dtype=float) for term in terms)) if result is None else result
        printed = [_rounded_each(term) for term in terms]
        by_hand = np.array([formula(*(term[place] for term in printed)) for place in range(len(DIGITS))])
        by_hand, exact = np.broadcast_arrays(np.moveaxis(by_hand, 0, -1), np.asarray(exact)[..., None])
        return np.asarray((rounded(by_hand, DIGITS) == rounded(exact, DIGITS)) @ _BITS)


def _rounded_each(term: ArrayLike) -> np.ndarray:
    return rounded(term, np.reshape(DIGITS, (-1, *[1] * np.ndim(term))))


def number(value: float, digits: int = 3, *, zeros: bool = False) -> str:
    if math.isnan(value):
        return "undefined"
    size = abs(value)
    if math.isinf(size):
        text = "∞"
    elif size >= _HUGE or 0 < size < _TINY:
        mantissa, exponent = f"{min(size * _NUDGE, 1.797e308):.{digits - 1}e}".split("e")
        text = f"{_trimmed(mantissa)}×10{str(int(exponent)).translate(_SUPERSCRIPT)}"
    else:
        decimals = digits - 1 - math.floor(math.log10(size)) if 0 < size < _SMALL else digits
        text = f"{math.floor(size * 10**decimals * _NUDGE + 0.5) / 10**decimals:.{decimals}f}"
        if not zeros or size < _SMALL or size == int(size):
            text = _trimmed(text)
    return f"−{text}" if value < 0 else text


def slot_text(value: Any, style: str = "", digits: int = 3) -> str:
    if isinstance(value, str):
        return value
    if style == "eq":
        return "=" if int(value) >> DIGITS.index(digits) & 1 else "≈"
    value = math.nan if value is None else float(value)
    if math.isnan(value):
        return number(value)
    if style == "n" and abs(value) < 1e15:
        return f"{int(value):,}".replace("-", "−")
    if style == "%":
        return f"{number(value * 100, digits - 2)}%"
    if style == "s":
        return f"{'−' if value < 0 else '+'} {number(abs(value), digits)}"
    text = number(value, digits, zeros=style == "f")
    return f"({text})" if style == "p" and (value < 0 or "×" in text) else text


def _trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text
