"""How big a file may be."""

from mlviz.errors import InputError

MOST_BYTES = 25 * 2**20
MOST_UNPACKED_BYTES = 100 * 2**20
MOST_ROWS = 200_000
MOST_COLUMNS = 500
MOST_CELLS = 5_000_000
LIMITS = (
    f"{MOST_BYTES >> 20} MB, {MOST_ROWS:,} rows, {MOST_COLUMNS} columns and {MOST_CELLS:,} cells; "
    f"a workbook may unpack to {MOST_UNPACKED_BYTES >> 20} MB"
)


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"The file is larger than the limit of {MOST_BYTES >> 20} MB. Save fewer rows.")


def check_size(*, rows: int = 0, columns: int = 0, cells: int = 0, slack: int = 0) -> None:
    """`slack` allows for that many rows of titles and totals, while it is not yet known which are data."""
    for count, most, spare, noun in (
        (columns, MOST_COLUMNS, 0, "columns"),
        (rows, MOST_ROWS, slack, "rows"),
        (cells or rows * columns, MOST_CELLS, slack * MOST_COLUMNS, "cells"),
    ):
        if count > most + spare:
            raise InputError(f"The table has more than the limit of {most:,} {noun}. Save a part of it.")
