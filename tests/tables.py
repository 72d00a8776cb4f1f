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


def awkward_csv(numeric_target=False):
    """Two classes that overlap a little, under names that Markdown, HTML, LaTeX or Vega would misread."""
    lines = ["a.b,R&D,it's,=1+1,</script>"]
    for row in range(40):
        side = row % 2
        target = row * 1.5 if numeric_target else ["<=50K", "$$$"][side]
        lines.append(f"{row % 7 + 4 * side},{row * 3 % 11 - 3 * side},{row % 5},{row % 3 + side},{target}")
    return "\n".join(lines)
