"""The kinds of setting. A setting's key and the text of its values are in links, so they never change."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from mlviz.datasets import Dataset
from mlviz.errors import InputError


class Values(dict[str, Any]):
    """The value of each setting, also as an attribute."""

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(key) from None


def read_number(text: str) -> float:
    """As people type it: 0.5, 0,5, 1/2, 5e-1 or −2."""
    try:
        top, slash, bottom = text.replace("−", "-").replace(",", ".").partition("/")
        value = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"“{text}” is not a number.")
    return value


def write_number(value: float) -> str:
    return repr(float(value)).removesuffix(".0").replace("e+", "e")


@dataclass(frozen=True)
class Setting:
    """A setting added to a released lesson needs the default under which older links look as they did."""

    key: str
    label: str
    help: str
    default: Any
    _: KW_ONLY
    when: Callable[[Values], Any] | None = None  # it applies, and is in links, only while this is true
    more: bool = False  # under "More settings"
    hidden: bool = False  # set from the picture, with no control of its own
    of_data: bool = False  # it describes one table, so it returns to its default when the data changes

    def read(self, text: str) -> Any:
        """The value that this text stands for, in a link or typed."""
        raise NotImplementedError

    def write(self, value: Any) -> str:
        return str(value)

    def describe(self, value: Any) -> str:
        return "" if value is None else self.write(value)


@dataclass(frozen=True)
class Choice(Setting):
    options: Mapping[str, str]  # stable key -> label

    def read(self, text: str) -> str:
        if text not in self.options:
            raise InputError(f"“{text}” is not one of {', '.join(self.options)}.")
        return text

    def describe(self, value: str) -> str:
        return self.options[value]


@dataclass(frozen=True)
class Switch(Setting):
    def read(self, text: str) -> bool:
        if text not in ("0", "1"):
            raise InputError(f"“{text}” is not 0 or 1.")
        return text == "1"

    def write(self, value: bool) -> str:
        return str(int(value))

    def describe(self, value: bool) -> str:
        return "on" if value else "off"


@dataclass(frozen=True)
class Number(Setting):
    """A slider if it has a step, else typed. It is whole if its default is an int."""

    low: float
    high: float
    step: float | None = None

    def read(self, text: str) -> float:
        whole = isinstance(self.default, int)
        value = read_number(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text) if whole else text)
        if not self.low <= value <= self.high or (whole and not value.is_integer()):
            raise InputError(
                f"“{text}” is not a {'whole ' * whole}number from {self.low:g} to {self.high:g}."
            )
        return int(value) if whole else value

    def write(self, value: float) -> str:
        return write_number(value)


@dataclass(frozen=True)
class Numbers(Setting):
    """A tuple, typed as "2, 5" or, with decimal commas, "2,5; 1". Empty is allowed."""

    def read(self, text: str) -> tuple[float, ...]:
        text = text.strip("()[] ")
        pieces = re.split(
            r";" if ";" in text else r",?\s+" if re.search(r"\s", text) and "." not in text else r"[,\s]+",
            text,
        )
        return tuple(read_number(piece) for piece in pieces if piece.strip())

    def write(self, value: Sequence[float]) -> str:
        return ", ".join(map(write_number, value))


@dataclass(frozen=True)
class Words(Setting):
    longest: int = 500

    def read(self, text: str) -> str:
        if len(text) > self.longest:
            raise InputError(f"The text is longer than {self.longest:,} characters.")
        return text


@dataclass(frozen=True)
class FromData(Setting):
    """One of a list that depends on the table, such as its columns. The default "" means the first."""

    options: Callable[[Dataset], Sequence[str]]

    def read(self, text: str) -> str:
        return text


@dataclass(frozen=True)
class ManyFromData(Setting):
    """A tuple from such a list. None leaves the choice to the lesson, and () means all the table's features."""

    options: Callable[[Dataset], Sequence[str]]

    def read(self, text: str) -> tuple[str, ...]:
        try:
            names = json.loads(text)
        except (ValueError, RecursionError):
            names = None
        if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
            raise InputError(f"“{text}” is not a list of names.")
        return tuple(names)

    def write(self, value: Sequence[str]) -> str:
        return json.dumps(list(value), ensure_ascii=False, separators=(",", ":"))

    def describe(self, value: Sequence[str] | None) -> str:
        return ", ".join(value or ["all"])
