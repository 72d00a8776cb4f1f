"""An ARFF file as cells, with what its declarations settle."""

import re
from dataclasses import replace
from itertools import chain

import arff

from mlviz.datasets.dataset import label_name
from mlviz.datasets.limits import check_size
from mlviz.datasets.reader.cells import Cells, cells_of_rows, tidy
from mlviz.datasets.reader.corrections import Corrections
from mlviz.errors import InputError

_DECLARATION = r"""(?im)^([ \t]*@attribute\s+(?:'[^'\n]*'|"[^"\n]*"|\S+)[ \t]+)"""


def is_arff(text: str) -> bool:
    lines = (line.strip() for line in text[:200_000].splitlines())
    return next((line for line in lines if line and line[0] != "%"), "").lower().startswith("@relation")


def arff_cells(text: str, given: Corrections) -> tuple[Cells, Corrections]:
    text = tidy(text).replace("\r\n", "\n").replace("\r", "\n").replace("\t", " ")
    # liac-arff knows no dates, and cuts the fraction off an "integer", which Weka does not.
    text = re.sub(_DECLARATION + r"integer\b.*", r"\1numeric", text)
    text = re.sub(_DECLARATION + r"date\b.*", r"\1string", text)
    try:
        file = arff.loads(text, return_type=arff.DENSE_GEN)
        columns = len(file["attributes"])
        check_size(rows=text.count("\n") - columns, columns=columns, slack=2000)
        rows = chain([[name for name, _ in file["attributes"]]], file["data"])
        cells = cells_of_rows(["" if cell is None else label_name(cell) for cell in row] for row in rows)
    except InputError:
        raise
    except (arff.ArffException, ValueError, IndexError, KeyError) as error:
        raise InputError(f"The ARFF file cannot be read. {_fault(error)}") from None
    kinds = {name.strip(): "category" for name, kind in file["attributes"] if kind not in ("NUMERIC", "REAL")}
    kinds.pop("", None)
    return cells, replace(
        given, header=1, decimal=".", gaps=given.gaps or (), kinds=kinds | dict(given.kinds or {})
    )


def _fault(error: Exception) -> str:
    """liac-arff formats its messages with %, and counts no lines while it yields rows."""
    message = getattr(error, "message", None) or "It has a line that is not valid."
    line = getattr(error, "line", -1)
    return (message.replace("%d", str(line)) if line > 0 else re.sub(r",? (at|in) line %d", "", message))[
        :200
    ]
