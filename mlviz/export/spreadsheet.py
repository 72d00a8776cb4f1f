"""A table as CSV in which text stays text when a spreadsheet opens it."""

import re

import pandas as pd

# A plain signed number, such as the label -1, is harmless.
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.]+$))|[\t\r]")


def spreadsheet_csv(frame: pd.DataFrame) -> bytes:
    """Text that would be read as a formula gets the apostrophe that spreadsheets use to mean "text"."""

    def guarded(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    if frame.index.name is not None or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(allow_duplicates=True)
    frame = frame.apply(lambda column: column if column.dtype.kind in "iufb" else column.map(guarded))
    # The byte order mark is what makes Excel read UTF-8.
    return frame.to_csv(index=False, header=[str(guarded(name)) for name in frame.columns]).encode(
        "utf-8-sig"
    )
