"""Checks on the arguments of the public functions."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from mlviz.datasets import Dataset
from mlviz.errors import InputError


def check_data(data: Any) -> None:
    if not isinstance(data, Dataset):
        raise InputError(
            f"The data must come from mlviz.load or mlviz.generate. This is a {type(data).__name__}."
        )


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in list(choices):
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_number(
    name: str, value: Any, low: float = -1e100, high: float = 1e100, *, above: bool = False
) -> None:
    """`above` rules out `low` itself."""
    if not (isinstance(value, Real) and math.isfinite(value) and low <= float(value) <= high) or (
        above and value == low
    ):
        span = f"above {low:g} and at most {high:g}" if above else f"from {low:g} to {high:g}"
        raise InputError(f"{name} must be a number {span}, not {value!r}.")


def check_whole(name: str, value: Any, low: int, high: int) -> None:
    if not (isinstance(value, Integral) and low <= int(value) <= high):
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}.")
