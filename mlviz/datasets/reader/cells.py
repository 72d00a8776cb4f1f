"""A file's cells as text, before anything is known about them. Every format arrives here."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlviz.datasets.limits import check_size
from mlviz.datasets.reader.corrections import quoted
from mlviz.errors import InputError

MOST_TITLE_ROWS = 60
_BATCH = 200_000  # cells held as Python strings at a time


@dataclass(frozen=True, eq=False)
class Cells:
    """Trimmed, without blank rows and columns. An empty cell is ""."""

    columns: list[pa.Array]
    rows: np.ndarray  # each row's number in the file, from 1
    widths: np.ndarray  # how many of the columns each row reaches, even with empty cells
    filled: np.ndarray  # (row, column)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, which: np.ndarray | slice) -> "Cells":
        picked = which if isinstance(which, slice) else pa.array(which)
        columns = [
            column[picked] if isinstance(picked, slice) else column.filter(picked) for column in self.columns
        ]
        return Cells(columns, self.rows[which], self.widths[which], self.filled[which])

    def row(self, place: int) -> list[str]:
        return [column[place].as_py() for column in self.columns]

    def described(self, place: int) -> str:
        return f"Row {self.rows[place]:,} ({quoted(', '.join(filter(None, self.row(place))))})"


def tidy(text: str) -> str:
    """Characters that look the same are made the same."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        for unseen, plain in (("\xa0", " "), ("\u202f", " "), ("\ufeff", ""), ("\u200b", "")):
            text = text.replace(unseen, plain)
    return text.replace("\0", "")


def cells_of_rows(rows: Iterable[Sequence[str]]) -> Cells:
    batches, batch, widths, count = [], list[str](), [], 0
    for row in rows:
        batch += row
        widths.append(len(row))
        if len(batch) > _BATCH:
            count += len(batch)
            check_size(cells=count, slack=MOST_TITLE_ROWS)
            batches.append(pa.array(batch, pa.string()))
            batch = []
    return cells_of(pa.concat_arrays([*batches, pa.array(batch, pa.string())]), np.array(widths, int))


def cells_of(flat: pa.Array, widths: np.ndarray) -> Cells:
    """`flat` has the cells of all rows, end to end."""
    check_size(cells=len(flat), slack=MOST_TITLE_ROWS)
    flat = pc.utf8_trim_whitespace(flat)
    starts = (np.cumsum(widths) - widths).astype(np.int32)
    has_text = np.append(mask(pc.not_equal(flat, "")), False)
    if not has_text.any():
        raise InputError("There is no table here: it is empty.")
    row_of = np.repeat(np.arange(len(widths), dtype=np.int32), widths)[has_text[:-1]]
    rows = np.flatnonzero(np.bincount(row_of))
    places = np.flatnonzero(np.bincount(np.flatnonzero(has_text) - starts[row_of]))
    check_size(rows=len(rows), columns=len(places), slack=MOST_TITLE_ROWS)
    padded, starts, widths = pa.concat_arrays([flat, pa.array([""])]), starts[rows], widths[rows]
    columns, filled = [], np.empty((len(rows), len(places)), bool)
    for column, place in enumerate(places):
        at = np.where(place < widths, starts + place, len(flat))
        columns.append(padded.take(at))
        filled[:, column] = has_text[at]
    return Cells(columns, rows + 1, np.searchsorted(places, widths), filled)


def mask(flags: pa.Array) -> np.ndarray:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def matches(column: pa.Array, pattern: str) -> np.ndarray:
    return mask(pc.match_substring_regex(column, f"^(?:{pattern})$"))
