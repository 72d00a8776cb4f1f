"""Where the table starts, and whether its first row holds names."""

import re

import numpy as np

from mlviz.datasets.dataset import counted
from mlviz.datasets.reader.cells import MOST_TITLE_ROWS, Cells
from mlviz.datasets.reader.corrections import Corrections, Reading
from mlviz.datasets.reader.numbers import looks_numeric
from mlviz.datasets.roles import DATE
from mlviz.errors import InputError

_SAMPLE = 100
_ANSWERS = {"yes", "no", "true", "false"}


def usual_width(cells: Cells) -> int:
    counts = np.bincount(cells.widths)
    return int(np.flatnonzero(counts == counts.max())[-1])


def find_top(cells: Cells, given: Corrections, reading: Reading) -> tuple[int, bool]:
    """The place of the table's first row, and whether that is a header."""
    if given.header is not None and not isinstance(given.header, bool):
        if given.header not in cells.rows:
            raise InputError(
                f"Row {given.header:,} cannot be the header: it is blank, skipped or past the end."
            )
        return int(np.searchsorted(cells.rows, given.header)), True
    top = _first_full_row(cells, given)
    named = _holds_names(cells, top, given)
    if top and not (named and given.header is not False and _is_clear_of_title(cells, top, given)):
        above, lone = top - 1, cells.filled[:top].sum(1) == 1
        fits = cells.widths[above] == usual_width(cells) and _holds_names(cells, above, given)
        if given.header is not False and not lone[-1] and (fits or lacks_first_name(cells, above)):
            return above, True
        if not lone.all() or any(map(looks_numeric, cells.row(above))):
            row = int(cells.rows[above])
            reading.ask(
                f"{cells.described(above)} has {counted(cells.filled[above].sum(), 'value')}, and the table below it has "
                f"{counted(usual_width(cells), 'column')}. If a name or value has the separator in it, put it in quotes.",
                {
                    "Leave it out": {"skip": [row]},
                    "Take it as the header": {"header": row},
                    "Keep it as a row": {"keep": [row]},
                },
            )
    if given.header is not None:
        return top, bool(given.header)
    if named is None:
        reading.ask(
            f"{cells.described(top)} could be the columns' names or the first row of data.",
            {"Take it as the header": {"header": int(cells.rows[top])}, "Take it as data": {"header": False}},
        )
    return top, named is not False


def lacks_first_name(cells: Cells, top: int) -> bool:
    """As R and pandas print a table: the rows have labels, and the header has no cell above them."""
    body = cells.take(slice(top + 1, top + 1 + _SAMPLE))
    if len(body) < 2 or not cells.filled[top].sum() == cells.widths[top] == usual_width(body) - 1:
        return False
    labels = body.columns[0].to_pylist()
    counting = any(labels == [str(first + row) for row in range(len(labels))] for first in (0, 1))
    words = len(set(labels)) == len(labels) > 4 and not any(map(looks_numeric, labels))
    return (counting or words) and not any(map(looks_numeric, cells.row(top)))


def number_columns(cells: Cells, given: Corrections) -> list[bool]:
    """Judged by the first rows. Dates count too, as they are no more like a name."""
    gaps = given.gap_words
    samples = (
        [cell for cell in column[:_SAMPLE].to_pylist() if cell not in gaps] for column in cells.columns
    )
    return [sum(map(is_figure, sample)) > 0.6 * len(sample) for sample in samples]


def is_figure(cell: str) -> bool:
    return (
        cell.removeprefix("-").replace(".", "", 1).isdecimal()
        or looks_numeric(cell)
        or bool(re.match(DATE, cell))
    )


def _first_full_row(cells: Cells, given: Corrections) -> int:
    counts, width = cells.filled.sum(1), usual_width(cells)
    usual = np.quantile(counts, 0.75, method="higher")
    head = slice(min(MOST_TITLE_ROWS, len(cells) - 1))
    thin = (counts[head] <= usual / 2) | (cells.widths[head] != width)
    if usual == 2:  # only one name is missing
        thin &= cells.filled[head, 0]
    for blank in np.flatnonzero(np.diff(cells.rows[: head.stop + 1]) > 1) + 1:
        thin[:blank] |= (counts[:blank] < usual).all()
    thin &= ~np.isin(cells.rows[head], given.keep)
    starts = (place for place in range(len(thin)) if not thin[place] or _is_sparse_data(cells, place, width))
    return next(starts, len(thin))


def _is_sparse_data(cells: Cells, place: int, width: int) -> bool:
    """A title shares no word with the column under it."""
    words = {column: cell for column, cell in enumerate(cells.row(place)) if cell and not is_figure(cell)}
    below = slice(place + 2, place + _SAMPLE)  # the next row may be the header, which a title can echo
    return cells.widths[place] == width and any(
        cell in cells.columns[column][below].to_pylist() for column, cell in words.items()
    )


def _is_clear_of_title(cells: Cells, top: int, given: Corrections) -> bool:
    """Among columns of words, a first row of data can pass for a header, and the real header for a title."""
    apart = cells.rows[top] - cells.rows[top - 1] > 1 and cells.filled[top - 1].sum() < usual_width(cells) - 1
    lone = cells.filled[top - 1].sum() == 1
    return bool(apart or lone or any(number_columns(cells.take(slice(top + 1, None)), given)))


def _holds_names(cells: Cells, top: int, given: Corrections) -> bool | None:
    """None where the evidence points both ways."""
    first, body = cells.row(top), cells.take(slice(top + 1, top + 1 + 10 * _SAMPLE))
    if not len(body):
        return not any(map(is_figure, first))
    words, figures, repeated, unique = 0, [], 0, 0
    for cell, column, numeric in zip(first, body.columns, number_columns(body, given), strict=True):
        if cell in given.gap_words:
            continue
        if not numeric:
            below = column.to_pylist()
            alike = cell in below or {word.lower() for word in (cell, *below)} <= _ANSWERS
            repeated += alike
            unique += not alike and len(set(below)) < len(below)
        elif is_figure(cell):
            figures.append(cell)
        else:
            words += 1
    if words and words >= len(figures):
        return True
    if figures:
        if words:
            return True if not repeated and (unique or words > 1) else None
        return None if not repeated and (unique > 2 or _count_up(figures)) else False
    if repeated and first not in map(body.row, np.flatnonzero(np.array(body.columns[0]) == first[0])[:20]):
        return False if repeated >= 3 * unique else None
    return None if repeated else True


def _count_up(cells: list[str]) -> bool:
    """Names such as 0, 1, 2 or 2019, 2020."""
    if not all(cell.isdecimal() and len(cell) < 5 for cell in cells) or len(cells) < 2:
        return False
    first, steps = int(cells[0]), set(np.diff(list(map(int, cells))))
    return (steps == {1} and first == 0 and len(cells) > 2) or (1900 <= first <= 2100 and steps <= {1, 5, 10})
