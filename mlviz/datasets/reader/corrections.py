"""What a user may say about a file, and what the reader says back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from numbers import Integral
from typing import Any

from mlviz.datasets import roles
from mlviz.datasets.dataset import Dataset
from mlviz.errors import InputError

KINDS = ("number", "category")
GAPS = ("?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null")
SPACES, WIDE_SPACES = " ", "  "


@dataclass(frozen=True)
class Corrections:
    """The keywords of `mlviz.load`. Rows are numbered as in the file, from 1."""

    target: str | None = None
    features: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    include: Sequence[str] = ()
    positive: object = None
    kinds: Mapping[str, str] | None = None
    merge: Sequence[str] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    quotes: bool = True
    decimal: str | None = None
    header: bool | int | None = None
    skip: Sequence[int] = ()
    keep: Sequence[int] = ()
    ragged: str | None = None
    wrap: int | None = None
    transpose: bool | None = None
    gaps: Sequence[str] | None = None

    def __post_init__(self) -> None:
        for keyword in ("ignore", "include", "merge", "gaps"):
            if (names := getattr(self, keyword)) is not None:
                object.__setattr__(self, keyword, tuple(roles.column_list(names)))
        separator, kinds = self.separator, self.kinds or {}
        for right, rule in (
            (
                isinstance(kinds, Mapping) and all(kind in KINDS for kind in kinds.values()),
                'kinds must give "number" or "category" for each column that it names.',
            ),
            (
                separator in (None, WIDE_SPACES)
                or (len(str(separator)) == 1 and str(separator) not in '"\r\n'),
                'separator must be one character, or "  " for two or more spaces.',
            ),
            (self.decimal in (None, ".", ","), 'decimal must be "." or ",".'),
            (self.ragged in (None, "skip", "keep"), 'ragged must be "skip" or "keep".'),
            (
                self.header is None or self.header is False or _counts([self.header]),
                "header must be True, False, or the number of the row with the names, counting from 1.",
            ),
            (
                _counts(self.skip) and _counts(self.keep),
                "skip and keep must be lists of row numbers, from 1.",
            ),
            (self.wrap is None or _counts([self.wrap]), "wrap must be the number of cells in a row."),
        ):
            if not right:
                raise InputError(rule)

    @property
    def gap_words(self) -> tuple[str, ...]:
        return ("", *(GAPS if self.gaps is None else self.gaps))

    def keywords(self) -> dict[str, Any]:
        """Those that were given."""
        values = {each.name: (getattr(self, each.name), each.default) for each in fields(self)}
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, (value, default) in values.items()
            if value is not default and not (default == () and not len(value))
        }

    def plus(self, changes: Mapping[str, Any]) -> "Corrections":
        """Lists and kinds are added to, not replaced."""
        merged = dict(changes)
        for name, value in changes.items():
            if isinstance(value, list):
                merged[name] = [*getattr(self, name), *value]
            elif isinstance(value, dict):
                merged[name] = {**(getattr(self, name) or {}), **value}
        return replace(self, **merged)


def _counts(values: Any) -> bool:
    return isinstance(values, list | tuple | range) and all(
        isinstance(value, Integral) and 0 < int(value) < 2**31 for value in values
    )


@dataclass(frozen=True)
class Question:
    """Something in a file that could be read in more than one way."""

    text: str
    fixes: Mapping[str, Mapping[str, Any]]  # a label, which never quotes the file -> the corrections it makes
    column: str | None = None  # if it matters only while this column is in use

    @property
    def is_about_numbers(self) -> bool:
        return any("number" in fix.get("kinds", {}).values() for fix in self.fixes.values())

    def message(self, given: Corrections) -> str:
        ways = []
        for label, changes in self.fixes.items():
            keywords = given.plus(changes).keywords()
            written = ", ".join(f"{name}={keywords[name]!r}" for name in changes)
            ways.append(f"{written} to {label[0].lower()}{label[1:]}")
        return f"{self.text} Pass {', or '.join(ways)}."


@dataclass
class Reading:
    """How a file was understood. While there are questions, `data` is only a first attempt."""

    data: Dataset | None = None
    problem: str = ""  # why there is no data
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    found: dict[str, Any] = field(default_factory=dict)  # the encoding, separator, ... that were used
    sheets: list[str] = field(default_factory=list)
    rows: Sequence[int] = ()  # where each row of the data is in the file

    def ask(self, text: str, fixes: Mapping[str, Mapping[str, Any]], column: str | None = None) -> None:
        self.questions.append(Question(text, fixes, column))


def quoted(text: str, most: int = 50) -> str:
    return f"“{text if len(text) <= most else text[: most - 1] + '…'}”"
