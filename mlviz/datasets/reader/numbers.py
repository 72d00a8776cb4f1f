"""Numbers as people write them: 1,234.5 and 1.234,5 and −3 and (40) and $5."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlviz.datasets.reader.cells import Cells, mask, matches
from mlviz.datasets.reader.corrections import Corrections, Reading, quoted

OTHER_MARK = {".": ",", ",": "."}
CURRENCIES = "$€£¥₹₩"
_PLAIN_CHARACTERS = str.maketrans("０１２３４５６７８９．－＋−–’\u2009", "0123456789.-+--' ")


def _digits(mark: str) -> str:
    group = f"[{OTHER_MARK[mark]} ']"
    whole = (
        rf"[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}"
    )
    return rf"(?:(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"


_PLAIN = {mark: f"[-+]?{_digits(mark)}" for mark in OTHER_MARK}
_DRESSED = {
    mark: re.compile(
        rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>[{CURRENCIES}])? ?(?P<minus>-)?(?P<digits>{_digits(mark)})"
        rf" ?(?P<after>[{CURRENCIES}%]|°?[^\W\d]{{1,4}})?(?(open)\)|(?P<trailing>-)?)"
    )
    for mark in OTHER_MARK
}
_NEARLY_A_NUMBER = rf"[-+−–－＋( {CURRENCIES}.,]{{0,4}}\pN.{{0,40}}"


@dataclass(frozen=True, eq=False)
class Numbers:
    values: np.ndarray  # NaN for a gap or a word
    unit: str = ""  # a sign or letters that the numbers carry
    respelt: int | None = None  # the place of a number that was not written plainly


def looks_numeric(cell: str) -> bool:
    found = (pattern.fullmatch(cell.translate(_PLAIN_CHARACTERS)) for pattern in _DRESSED.values())
    return len(cell) < 50 and any(number and not (number["after"] or "").isalpha() for number in found)


def numbers_in(column: pa.Array, mark: str) -> Numbers:
    """`column` has nulls for gaps."""
    try:
        if mark == ".":
            _floats(column[:100])  # a cast that fails still goes through every cell
            return Numbers(_floats(column))
    except pa.ArrowInvalid:
        pass
    plain = matches(column, _PLAIN[mark])
    values = np.full(len(column), np.nan)
    values[plain] = _floats(_bare(column.filter(plain), mark))
    respelt = plain & matches(column, f".*[{OTHER_MARK[mark]} '].*")
    others = np.flatnonzero(~plain & matches(column, _NEARLY_A_NUMBER))
    written = column.take(others).dictionary_encode()
    found = [
        _DRESSED[mark].fullmatch(cell.translate(_PLAIN_CHARACTERS)) for cell in written.dictionary.to_pylist()
    ]
    units = np.array([(each["before"] or "") + (each["after"] or "") if each else "" for each in found], str)
    digits = _floats(_bare(pa.array([each and each["digits"] for each in found], pa.string()), mark))
    signed = digits * [-1 if each and _is_negative(each) else 1 for each in found]
    at, names = written.indices.to_numpy(), set(units) - {""}
    unit = str(names.pop()) if len(names) == 1 else ""
    # A unit counts only if it is the one unit, and no number lacks it: 50% beside 0.5 is another matter.
    if unit not in CURRENCIES and (plain.any() or (np.isfinite(signed) & (units == "")).any()):
        unit = ""
    values[others] = np.where((units == "") | (units == unit), signed, np.nan)[at]
    respelt[others] = np.isfinite(values[others]) & ~matches(column.take(others), "−.*")
    return Numbers(values, unit, int(respelt.argmax()) if respelt.any() else None)


def decimal_mark(cells: Cells, names: list[str], given: Corrections, reading: Reading) -> str:
    """The mark that most numbers can be read with. In 1,234 and 1.234 it could be either."""
    if given.decimal:
        return given.decimal
    # Where semicolons part the cells, even 1.234 is in doubt.
    doubtful = "[.,]" if reading.found.get("separator") == ";" else ","
    if (
        not any(pc.any(pc.match_substring(column, ",")).as_py() for column in cells.columns)
        and doubtful == ","
    ):
        return "."
    votes, example = {".": 0, ",": 0}, None
    for name, column in zip(names, cells.columns, strict=True):
        places = np.flatnonzero(
            mask(pc.match_substring(column, ",")) | mask(pc.match_substring(column, "."))
        )[:2000]
        sample = column.take(places)
        point, comma = (
            matches(sample, rf"[-+−( {CURRENCIES}]*{_digits(mark)}[^0-9.,]{{0,5}}") for mark in ".,"
        )
        if (point | comma).sum() * 2 <= len(sample):
            continue
        votes["."] += (point & ~comma).sum()
        votes[","] += (comma & ~point).sum()
        either = np.flatnonzero(point & comma & matches(sample, f".*{doubtful}[0-9].*"))
        if example is None and len(either):
            example = name, cells.rows[places[either[0]]], sample[either[0]].as_py()
    if example and votes["."] == votes[","]:
        name, row, cell = example
        reading.ask(
            f"Row {row:,} has {quoted(cell)} in {quoted(name)}, which could have decimals or be in thousands.",
            {
                "Take the point as the decimal mark": {"decimal": "."},
                "Take the comma as it": {"decimal": ","},
            },
        )
    # A workbook's own numbers are written with a point.
    return "," if votes[","] > votes["."] and "sheet" not in reading.found else "."


def _is_negative(number: re.Match[str]) -> bool:
    return bool(number["open"] or number["minus"] or number["trailing"] or number["sign"] == "-")


def _bare(column: pa.Array, mark: str) -> pa.Array:
    for separator in (OTHER_MARK[mark], " ", "'"):
        column = pc.replace_substring(column, separator, "")
    return pc.replace_substring(column, mark, ".")


def _floats(column: pa.Array) -> np.ndarray:
    values = pc.cast(column, pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.isfinite(values), values, np.nan)
