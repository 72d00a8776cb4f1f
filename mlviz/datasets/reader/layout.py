"""Which rows are data: not the title, the header, units, totals or footnotes."""

import re

import numpy as np
import pyarrow.compute as pc

from mlviz.datasets.dataset import counted, listed
from mlviz.datasets.limits import check_size
from mlviz.datasets.reader.cells import Cells, cells_of_rows, mask, matches
from mlviz.datasets.reader.corrections import SPACES, Corrections, Reading
from mlviz.datasets.reader.header import find_top, is_figure, lacks_first_name, number_columns, usual_width
from mlviz.datasets.reader.numbers import numbers_in
from mlviz.errors import InputError

_TOTAL = r"(?i)((grand |sub-? ?)?totals?|sum|summe|gesamt|合计|总计|合計)( ?[:(].*)?"
_SUMMARY = r"(?i)(mean|average|avg|median|count|all|overall|total .*):?"
_LAST_ROWS = 5


def table_of(cells: Cells, given: Corrections, reading: Reading) -> tuple[list[str], Cells]:
    """The names as written ("" where there is none), and the rows of data."""
    if len(cells.columns) == 1:
        cells = _wrapped(cells, given, reading)
    if given.transpose:
        cells = _transposed(cells)
    cells = _without(cells, np.isin(cells.rows, given.skip), reading)
    top, named = find_top(cells, given, reading)
    if given.transpose is None and not (top or named or reading.questions) and _is_sideways(cells):
        reading.ask(
            f"{cells.described(0)} is a name and then numbers, as in a table that lies on its side.",
            {"Turn its rows into columns": {"transpose": True}, "Read it as it is": {"transpose": False}},
        )
    reading.found["header"] = int(cells.rows[top]) if named else False
    if top:
        more = f" and {counted(top - 1, 'more row')}" * (top > 1)
        reading.notes.append(
            f"{cells.described(0)}{more} above the table {'were' if more else 'was'} left out."
        )
    if not named and given.header is None:
        reading.notes.append("The first row looks like data, not names, so the columns are numbered.")
    names, body = cells.row(top) if named else [""] * len(cells.columns), cells.take(slice(top + named, None))
    if not len(body):
        raise InputError("The table has names for its columns, but no rows under them.")
    width = usual_width(body)
    if named and lacks_first_name(cells, top):
        names = ["", *names[:-1]]
        reading.notes.append("The header is one name short, so the first column is taken to label the rows.")
    elif named:
        width = max(width, int(cells.widths[top])) if len(body) > 2 else int(cells.widths[top])
    asked = len(reading.questions)
    for check in (_check_totals, _check_units, _check_repeated_header, _check_second_header, _check_footnote):
        if len(reading.questions) == asked:
            check(names, body, given, reading)
    if len(reading.questions) == asked:
        body = _even(body, width, given, reading)
    used = np.flatnonzero(body.filled.any(0) | np.array(list(map(bool, names))))
    check_size(rows=len(body), columns=len(used))
    if len(used) < 2:
        raise InputError(
            "Only one column was found, and a table needs a feature and a target. If it has more, give its separator."
        )
    columns = [body.columns[place] for place in used]
    return [names[place] for place in used], Cells(columns, body.rows, body.widths, body.filled[:, used])


def _without(cells: Cells, unwanted: np.ndarray, reading: Reading) -> Cells:
    if not unwanted.any():
        return cells
    if unwanted.all():
        raise InputError("Every row is left out.")
    reading.notes.append(f"Left out as asked: {_rows(cells.rows[unwanted])}.")
    return cells.take(~unwanted)


def _rows(rows: np.ndarray) -> str:
    return f"row{'s' * (len(rows) > 1)} {listed(list(map(str, rows)), 6)}"


def _is_sideways(cells: Cells) -> bool:
    if not 1 < len(cells) < min(len(cells.columns) - 1, 10):
        return False
    names = cells.columns[0].to_pylist()
    return (
        len(set(names)) == len(names)
        and not any(map(is_figure, names))
        and all(map(is_figure, cells.row(0)[1:]))
    )


def _transposed(cells: Cells) -> Cells:
    check_size(columns=len(cells))
    return cells_of_rows(column.to_pylist() for column in cells.columns)


def _wrapped(cells: Cells, given: Corrections, reading: Reading) -> Cells:
    """Some PDF readers copy a table with one cell on each line."""
    flat, width = cells.columns[0].to_pylist(), given.wrap
    if width is None:
        shapes = [re.sub(r"[-−]?\d[\d.,]*", "0", cell) for cell in flat[:3000]]
        widths = [width for width in range(2, min(31, len(flat) // 3 + 1)) if len(flat) % width == 0]
        variety = {
            width: np.mean([len(set(shapes[width + place :: width])) for place in range(width)])
            for width in [1, *widths]
        }
        # The right width sorts like with like; so do its multiples, which the square root holds back.
        width = min(variety, key=lambda width: variety[width] * width**0.25)
        if width == 1:
            return cells
        reading.ask(
            f"Each line has one cell. They may be a table of {width} columns, copied cell by cell.",
            {f"Make rows of {width}": {"wrap": width}},
        )
    if len(flat) % width:
        raise InputError(f"{counted(len(flat), 'cell')} cannot make whole rows of {width}.")
    reading.found["wrap"] = width
    return cells_of_rows(flat[start : start + width] for start in range(0, len(flat), width))


def _even(body: Cells, width: int, given: Corrections, reading: Reading) -> Cells:
    uneven = ((body.widths < width) | body.filled[:, width:].any(1)) & ~np.isin(body.rows, given.keep)
    if given.ragged == "skip":
        return _without(body, uneven, reading)
    if uneven.any() and given.ragged is None:
        place, others = int(uneven.argmax()), body.rows[uneven][1:]
        hint = " A value with a space in it needs quotes." * (reading.found.get("separator") == SPACES)
        more, them = (f" Also uneven: {_rows(others)}.", "them") if len(others) else ("", "it")
        reading.ask(
            f"{body.described(place)} has {counted(body.widths[place], 'cell')}, not {width}.{more}{hint}",
            {
                f"Leave {them} out": {"ragged": "skip"},
                f"Keep {them}, filled from the left": {"ragged": "keep"},
            },
        )
    return body


def _doubt(
    body: Cells, places: list[int], what: str, given: Corrections, reading: Reading, **fixes: dict
) -> None:
    places = [place for place in places if body.rows[place] not in given.keep][:200]
    if places:
        rows = body.rows[places]
        more, them = (f" Like it: {_rows(rows[1:])}.", "them") if len(rows) > 1 else ("", "it")
        reading.ask(
            f"{body.described(places[0])} {what}.{more}",
            {
                f"Leave {them} out": {"skip": rows.tolist()},
                **fixes,
                f"Keep {them} as data": {"keep": rows.tolist()},
            },
        )


def _check_units(names: list[str], body: Cells, given: Corrections, reading: Reading) -> None:
    numeric = number_columns(body.take(slice(1, None)), given)
    cells = [
        cell
        for cell, number in zip(body.row(0), numeric, strict=True)
        if number and cell not in given.gap_words
    ]
    alone = (
        sum(numeric) == 1 and body.filled[0].all()
    )  # then it is one stray word, which its column asks about
    if any(names) and cells and not alone and not any(map(is_figure, cells)):
        fix = {"Take it as the header": {"header": int(body.rows[0])}}
        _doubt(
            body,
            [0],
            "has words where the rows below have numbers, like a row of units",
            given,
            reading,
            **fix,
        )


def _check_second_header(names: list[str], body: Cells, given: Corrections, reading: Reading) -> None:
    """Among columns of words, it is the one row that shares no value with those below."""
    first, below = body.row(0), [column[1:1000].to_pylist() for column in body.columns]
    repeating = sum(len(set(column)) * 1.5 <= len(column) for column in below if column)
    alike = any(
        is_figure(cell) or cell in (*column, *given.gap_words)
        for cell, column in zip(first, below, strict=True)
    )
    if any(names) and repeating > 1 and not alike:
        fix = {"Take it as the header": {"header": int(body.rows[0])}}
        _doubt(body, [0], "shares no value with the rows below, like a header", given, reading, **fix)


def _check_totals(_: list[str], body: Cells, given: Corrections, reading: Reading) -> None:
    tail = np.arange(len(body)) >= max(2, len(body) - _LAST_ROWS)
    totals = np.zeros(len(body), bool)
    for place, column in enumerate(body.columns):
        labelled = matches(column, _TOTAL) if place == 0 else np.zeros_like(tail)
        for row in np.flatnonzero(tail)[matches(column.filter(tail), f"{_TOTAL}|{_SUMMARY}")]:
            # "average" may be a category. As a label it is said once, with nothing but numbers beside it.
            beside = [cell for other, cell in enumerate(body.row(row)) if cell and other != place]
            once = pc.equal(column, column[row]).true_count == 1
            labelled[row] |= once and all(map(is_figure, beside)) and not (place and body.filled[row].all())
        totals |= labelled & (labelled.sum() <= max(1, len(body) / 4))
    if len(body) > 3 and not body.filled[-1].all():
        totals[-1] |= _last_row_adds_up(body)
    _doubt(body, np.flatnonzero(totals).tolist(), "looks like a row of totals", given, reading)


def _last_row_adds_up(body: Cells) -> bool:
    for place in np.flatnonzero(body.filled[-1]):
        cells = body.columns[place].filter(body.filled[:, place])
        sums = (numbers_in(cells, mark).values / 1e12 for mark in ".,")  # scaled, so that no sum overflows
        if not any(each[-1] and np.isclose(np.nansum(each[:-1]), each[-1], 1e-6, 0) for each in sums):
            return False
    return True


def _check_repeated_header(names: list[str], body: Cells, given: Corrections, reading: Reading) -> None:
    same = np.full(len(body), any(names))
    for name, column in zip(names, body.columns, strict=True):
        if same.any():
            same &= mask(pc.equal(column, name))
    _doubt(body, np.flatnonzero(same).tolist(), "repeats the header", given, reading)


def _check_footnote(_: list[str], body: Cells, given: Corrections, reading: Reading) -> None:
    counts = body.filled.sum(1)
    lone = (counts == 1) & body.filled[:, 0] & (np.median(counts) > 2)
    places = [place for place in np.flatnonzero(lone)[:200] if not is_figure(body.columns[0][place].as_py())]
    _doubt(body, places, "has only one cell, like a note or a heading", given, reading)
