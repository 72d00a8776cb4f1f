"""Text as cells: delimited, aligned with spaces, or a Markdown or LaTeX table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

import chardet
import pyarrow as pa
import pyarrow.compute as pc

from mlviz.datasets.limits import MOST_CELLS, check_size
from mlviz.datasets.reader.cells import MOST_TITLE_ROWS, Cells, cells_of, cells_of_rows, tidy
from mlviz.datasets.reader.corrections import SPACES, WIDE_SPACES, Corrections, Reading
from mlviz.datasets.reader.latex import latex_rows
from mlviz.datasets.reader.numbers import looks_numeric
from mlviz.errors import InputError

_MARKS = ("\t", ";", "|", ",")  # in order of preference, when they fit equally well
_SPACE_RUNS = {WIDE_SPACES: r"[ \t]{2,}|\t", SPACES: r"[ \t]+"}
_SAMPLE_CHARACTERS, _SAMPLE_LINES, _LONGEST_LINE = 200_000, 200, 1_000_000
_RULE = re.compile(r"^(?=.*(?:--|==|:-|-:|\|-\|))[ \t|+:=-]+$", re.MULTILINE)
_MARKDOWN_CELL = re.compile(r"\s*(\*\*|`)(.+)\1\s*")


def decoded(content: bytes, given: Corrections, reading: Reading) -> str:
    encoding = (
        given.encoding
        or chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]
    )
    if encoding is None:
        raise InputError("This is not a table that mlviz can read. It reads CSV, TSV, text, xlsx and ARFF.")
    reading.found["encoding"] = encoding
    try:
        text = content.decode(encoding)
        text.encode()
    except LookupError:
        raise InputError(f"There is no encoding “{encoding}”.") from None
    except UnicodeError:
        raise InputError(f"The file is not in the encoding {encoding}. Give another encoding.") from None
    if not (given.encoding or text.isascii() or encoding.lower().startswith("utf")):
        reading.notes.append(
            f"The file is not UTF-8, and its encoding was guessed as {encoding}. If letters look wrong, give another."
        )
    return text


def text_cells(text: str, given: Corrections, reading: Reading) -> Cells:
    # Lines that are no part of the table are blanked, not removed, so that rows keep their numbers.
    text = tidy(text).replace("\r\n", "\n").replace("\r", "\n").rstrip("\n\x1a")
    if text.lstrip().startswith("```"):
        text = re.sub(r"```.*", "", text, count=1).rstrip().removesuffix("```")
    if not given.separator and (tabular := latex_rows(text)):
        return cells_of_rows(tabular)
    declared = re.match(r'"?sep=([^"\n])"?.*', text)
    text = text[declared.end() :] if declared else text
    separator = reading.found["separator"] = given.separator or (declared[1] if declared else _guess(text))
    check_size(
        cells=text.count("\n") + text.count(separator) * (separator not in _SPACE_RUNS), slack=MOST_TITLE_ROWS
    )
    lines = _lines(text)
    if pc.max(pc.binary_length(lines)).as_py() > _LONGEST_LINE:
        raise InputError(
            f"A line is longer than {_LONGEST_LINE:,} characters, which is too wide for a table."
        )
    if separator in ("|", *_SPACE_RUNS) and _RULE.search(text[:_SAMPLE_CHARACTERS]):
        text = _RULE.sub("", text)
        if separator == "|":
            return cells_of_rows(map(_markdown_row, io.StringIO(text)))
        lines = _lines(text)
    if given.quotes and '"' in text:
        rows = _quoted_rows(text, separator)
        try:
            return cells_of_rows(rows)
        except csv.Error as error:
            reading.ask(str(error), {"Read quotation marks as ordinary letters": {"quotes": False}})
    if separator in _SPACE_RUNS:
        lines = pc.utf8_trim_whitespace(lines)
        split = pc.split_pattern_regex(lines, _SPACE_RUNS[separator], max_splits=MOST_CELLS)
    else:
        split = pc.split_pattern(lines, separator)
    return cells_of(split.flatten(), split.value_lengths().to_numpy())


def _lines(text: str) -> pa.Array:
    return pc.split_pattern(pa.array([text]), "\n").flatten()


def _markdown_row(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    return [
        (styled[2] if (styled := _MARKDOWN_CELL.fullmatch(cell)) else cell).replace("\\|", "|")
        for cell in cells
    ]


def _quoted_rows(text: str, separator: str, strict: bool = True) -> Iterator[list[str]]:
    if separator in _SPACE_RUNS:
        runs = re.compile(f'("[^"]*")|{_SPACE_RUNS[separator]}')
        lines = (runs.sub(lambda run: run[1] or "\t", line.strip()) for line in io.StringIO(text))
        text, separator = "\n".join(lines), "\t"
    if '" ' in text:  # padding after a closing quotation mark
        text = re.sub(rf'(?<!")" +(?={re.escape(separator)}|\n|$)', '"', text)
    row = 0
    try:
        for cells in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict):
            row += 1
            yield cells
    except csv.Error:
        if strict:
            raise csv.Error(
                f"Row {row + 1:,} opens a quotation that does not close at the end of a cell."
            ) from None


def _guess(text: str) -> str:
    """The separator that gives most lines the same number of cells."""
    lines = [line for line in _RULE.sub("", text[:_SAMPLE_CHARACTERS]).split("\n") if line.strip()]
    sample = "\n".join(lines[:_SAMPLE_LINES])
    tables, fit = {}, {}
    for separator in (*_MARKS, *_SPACE_RUNS):
        rows = list(_quoted_rows(sample, separator, strict=False))
        widths = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
        tables[separator] = [row for row in rows if widths and len(row) == widths[0][0]]
        fit[separator] = len(tables[separator]) / max(len(rows), 1)
    best = max(_MARKS, key=fit.__getitem__)
    spaces = max(_SPACE_RUNS, key=fit.__getitem__)
    if best == ",":  # unless its commas are all inside numbers
        for other in (*_MARKS[:-1], spaces):
            cells = [
                cell.strip() for row in tables[other][1:] or tables[other] for cell in row if "," in cell
            ]
            if cells and fit[other] >= 0.6 and all(map(looks_numeric, cells)):
                return other
    if fit[best] >= 0.45:
        return best
    if sum(not re.search(r"[\s;|,]", line.strip()) for line in lines) * 2 > len(lines):
        return "\t"  # a cell on each line
    return best if fit[best] >= fit[spaces] else spaces
