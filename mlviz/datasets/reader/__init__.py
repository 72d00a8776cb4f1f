"""Reading a file as people save it: bytes -> cells -> rows of data -> typed columns -> a Dataset."""

from dataclasses import replace

from mlviz.datasets.dataset import Dataset, listed
from mlviz.datasets.frames import distinct_names
from mlviz.datasets.limits import check_bytes
from mlviz.datasets.reader.cells import Cells
from mlviz.datasets.reader.columns import typed_frame
from mlviz.datasets.reader.corrections import Corrections, Reading, quoted
from mlviz.datasets.reader.layout import table_of
from mlviz.datasets.reader.text import decoded, text_cells
from mlviz.datasets.reader.weka import arff_cells, is_arff
from mlviz.datasets.reader.workbook import is_workbook, workbook_cells
from mlviz.datasets.roles import suggested, with_roles
from mlviz.errors import InputError


def read(content: bytes | str, name: str, given: Corrections) -> Reading:
    """It raises nothing: what was found before a problem is what a user needs to correct it."""
    reading = Reading()
    try:
        reading.data = _dataset(*_cells(content, given, reading), name, reading)
    except InputError as error:
        reading.problem = str(error)
    return reading


def _cells(content: bytes | str, given: Corrections, reading: Reading) -> tuple[Cells, Corrections]:
    check_bytes(len(content))
    if isinstance(content, bytes) and is_workbook(content):
        return workbook_cells(content, given, reading), given
    text = content if isinstance(content, str) else decoded(content, given, reading)
    return arff_cells(text, given) if is_arff(text) else (text_cells(text, given, reading), given)


def _dataset(cells: Cells, given: Corrections, name: str, reading: Reading) -> Dataset:
    written, body = table_of(cells, given, reading)
    names = distinct_names(" ".join(filter(None, map(str.strip, each.splitlines()))) for each in written)
    if reading.found["header"] and (
        renamed := [new for new, old in zip(names, written, strict=True) if new != old]
    ):
        reading.notes.append(
            f"Columns with no name, or a repeated one, became {listed(list(map(quoted, renamed)))}."
        )
    earlier = list(reading.questions)
    frame = typed_frame(body, names, given, reading)
    nearly_numbers = [asked.column for asked in reading.questions if asked.is_about_numbers]
    data = suggested(frame, name, nameless_first=not written[0] and any(written), spared=nearly_numbers)
    reading.rows = body.rows.tolist()
    if earlier:  # the rows come first: settling them may change the names, and settle the cells too
        reading.questions = earlier
        return data
    data.require([*(given.kinds or ()), *given.merge])
    data = with_roles(data, given.target, given.features, given.ignore, given.include, given.positive)
    in_use = (None, data.target, *data.features)
    reading.questions = [asked for asked in reading.questions if asked.column in in_use]
    return replace(data, notes=tuple(reading.notes))
