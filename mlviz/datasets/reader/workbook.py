"""A sheet of an xlsx workbook as cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mlviz.datasets.dataset import label_name, listed
from mlviz.datasets.limits import MOST_CELLS, MOST_UNPACKED_BYTES, check_size
from mlviz.datasets.reader.cells import MOST_TITLE_ROWS, Cells, cells_of_rows, tidy
from mlviz.datasets.reader.corrections import Corrections, Reading, quoted
from mlviz.errors import InputError

_VALUE_AT = re.compile(rb""" r=["']([A-Za-z]+)(\d{1,9})["'][^>/]*>""")
_NOT_XLSX = "This is not an xlsx workbook, or it is damaged or has a password. Save it again as xlsx or CSV."


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def workbook_cells(content: bytes, given: Corrections, reading: Reading) -> Cells:
    try:
        _check_unpacked(content)
        sheet = _sheet(CalamineWorkbook.from_filelike(io.BytesIO(content)), given, reading)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, CalamineError, EOFError, OSError, RuntimeError, ValueError):
        raise InputError(_NOT_XLSX) from None
    check_size(cells=sheet.height * sheet.width, slack=MOST_TITLE_ROWS)
    return cells_of_rows(_rows(sheet, given.decimal or "."))


def _check_unpacked(content: bytes) -> None:
    """Calamine fills the whole rectangle up to a sheet's furthest cell, so that is measured first."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(_NOT_XLSX)
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise InputError(
                f"The workbook unpacks to more than the limit of {MOST_UNPACKED_BYTES >> 20} MB. Save the sheet as CSV."
            )
        for part in archive.infolist():
            with archive.open(part) as file:
                xml = file.read(part.file_size + 1)  # its checksum fails if it is longer than it says
            if b"sheetData" in xml and (places := _VALUE_AT.findall(xml)):
                letters = max({letters for letters, _ in places}, key=lambda name: (len(name), name)).upper()
                row = max(map(int, {row for _, row in places}))
                width = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
                if width * row > MOST_CELLS:
                    raise InputError(
                        f"A sheet reaches as far as {letters.decode()}{row}, which is past the limit of "
                        f"{MOST_CELLS:,} cells. Delete any stray cells, or copy the table to a new workbook."
                    )


def _sheet(book: CalamineWorkbook, given: Corrections, reading: Reading) -> CalamineSheet:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    reading.sheets = [sheet.name for sheet in sheets]
    if not sheets or given.sheet not in (None, *reading.sheets):
        raise InputError(f"The workbook has no such sheet. It has: {listed(reading.sheets, 20) or 'none'}.")
    name = given.sheet or reading.sheets[0]
    if given.sheet is None and len(sheets) > 1:
        visible = (
            book.get_sheet_by_name(each.name, load_merged_cells=False)
            for each in sheets
            if each.visible == SheetVisibleEnum.Visible
        )
        sizes = {each.name: each.height * each.width for each in visible if min(each.height, each.width) > 1}
        name = max(sizes, key=sizes.__getitem__, default=name)
        if len(sizes) > 1:
            reading.ask(
                f"Several sheets hold a table: {listed(list(map(quoted, sizes)))}. The largest is {quoted(name)}.",
                {"Use the largest": {"sheet": name}},
            )
        else:
            reading.notes.append(f"Of the workbook's {len(sheets)} sheets, {quoted(name)} was read.")
    reading.found["sheet"] = name
    return book.get_sheet_by_name(name, load_merged_cells=True)


def _rows(sheet: CalamineSheet, decimal: str) -> Iterator[list[str]]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and top < len(rows) and left < len(rows[top]):  # one value for several rows
            for row in rows[top : bottom + 1]:
                row[left] = rows[top][left]
    return ([_written(cell, decimal) for cell in row] for row in rows)


def _written(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return label_name(cell).replace(".", decimal)
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.value if isinstance(cell, CellError) else tidy(str(cell))
