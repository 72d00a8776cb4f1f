"""Files for the tests of the reader."""

import io

from openpyxl import Workbook

AWKWARD_NAMES = ["a.b", "R&D", "it's", "</script>", "=1+1", "$$$", "<=50K"]


def xlsx(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def cells(data):
    """The names, then the rows, with None for a gap."""
    frame = data.frame.astype(object)
    return [list(frame.columns), *frame.where(frame.notna(), None).to_numpy().tolist()]
