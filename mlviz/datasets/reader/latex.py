"""The rows of a LaTeX tabular, as in the source of an exam or a slide."""

import re

from pylatexenc.latex2text import LatexNodes2Text

from mlviz.errors import InputError

_LONGEST = 100_000  # characters: typed by hand, and slow to convert
_BEGIN = re.compile(r"^[^,;\t\n]{0,80}?\\begin\{tabular\}(?:\[\w\])?\{(?:[^{}]|\{[^{}]*\})*\}", re.MULTILINE)
_NO_CELL = re.compile(
    r"(?<!\\)%.*|\\(?:hline|(?:top|mid|bottom)rule|c(?:line|midrule)(?:\(\w*\))?\{[\d-]*\})"
)


def latex_rows(text: str) -> list[list[str]] | None:
    """None if the text is something else."""
    begin = text.lstrip().startswith(("\\", "%")) and _BEGIN.search(text[:2000])
    if not begin:
        return None
    body, _, after = text[begin.end() :].partition("\\end{tabular}")
    if len(body) > _LONGEST:
        raise InputError(f"A LaTeX table can have up to {_LONGEST:,} characters. Save it as CSV.")
    if re.search(r"\\multi(?:column|row)", body) or "\\begin{tabular}" in body + after:
        raise InputError("Paste one LaTeX table, with one cell for each column in every row.")
    rows = re.split(r"\\\\(?:\[[\w. ]*\])?", _NO_CELL.sub("", body))
    try:
        return [[_plain(cell) for cell in re.split(r"(?<!\\)&", row)] for row in rows]
    except (RecursionError, IndexError, KeyError, AttributeError, TypeError, ValueError):
        raise InputError("A cell of the LaTeX table is not complete LaTeX.") from None


def _plain(cell: str) -> str:
    return (
        " ".join(LatexNodes2Text().latex_to_text(cell).split())
        if re.search(r"[\\${]", cell)
        else cell.strip()
    )
