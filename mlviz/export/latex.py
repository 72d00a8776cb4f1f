"""The worked solution as LaTeX that compiles with pdflatex and only the packages that every TeX has."""

import re
from functools import lru_cache

from pylatexenc.latexencode import UnicodeToLatexEncoder

from mlviz.export.solution import WorkedLine, WorkedTable, worked_steps
from mlviz.player import Scene
from mlviz.player.notation import SLOT
from mlviz.player.theme import PALETTES

_RAISED, _LOWERED, _PLAIN = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹ᵀ", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ", "-0123456789T"
_SCRIPTS = re.compile(f"([{_RAISED}]+|[{_LOWERED}]+)")
_LEVEL = str.maketrans(_RAISED + _LOWERED, _PLAIN + "0123456789ijk")
_ENCODER = UnicodeToLatexEncoder(unknown_char_policy="keep", unknown_char_warning=False)
_SPECIAL = {
    "−": r"\ensuremath{-}",
    "‖": r"\ensuremath{\|}",
    "ŷ": r"\^y",
    "[": "{[}",
    "*": "{*}",
    "-": "{-}",
    "\n": " ",
}
_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{amsmath,amssymb,color,longtable}
\setlength{\parindent}{0pt}\setlength{\parskip}{4pt}\raggedright
\addtolength{\textwidth}{4cm}\addtolength{\oddsidemargin}{-2cm}
"""


def latex_solution(scene: Scene, digits: int = 3) -> str:
    body = [rf"\section*{{{_text(scene.title)}: worked solution}}", _text(" ".join(scene.notes))]
    for step in worked_steps(scene, digits):
        body += [rf"\subsection*{{{_text(step.heading)}}}", _text(step.sentence)]
        body += [_line(part) if isinstance(part, WorkedLine) else _table(part) for part in step.parts]
    document = "\n\n".join(filter(None, body))
    colours = [
        rf"\definecolor{{{tone}}}{{RGB}}{{{','.join(map(str, bytes.fromhex(colour[1:])))}}}"
        for tone, colour in PALETTES["light"].items()
        if rf"\textcolor{{{tone}}}" in document
    ]
    # pdflatex has no glyph for these and prints their code. XeLaTeX with a fitting font prints them.
    foreign = [
        rf"\ifdefined\DeclareUnicodeCharacter\DeclareUnicodeCharacter{{{ord(letter):04X}}}{{[U+{ord(letter):04X}]}}\fi"
        for letter in sorted(set(document))
        if not letter.isascii()
    ]
    return "\n".join([_PREAMBLE, *colours, *foreign, r"\begin{document}", document, r"\end{document}", ""])


@lru_cache(maxsize=4096)
def _letter(letter: str) -> str:
    if letter in _SPECIAL:
        return _SPECIAL[letter]
    if not letter.isprintable():
        return " "
    encoded = _ENCODER.unicode_to_latex(letter)
    # Cyrillic and phonetic commands need packages that may not be there.
    return letter if 0x250 <= ord(letter) < 0x370 or 0x400 <= ord(letter) < 0x2000 else encoded


def _text(text: str) -> str:
    pieces = _SCRIPTS.split(text)
    return "".join(
        rf"\ensuremath{{{{}}{'^' if piece[0] in _RAISED else '_'}{{{piece.translate(_LEVEL)}}}}}"
        if index % 2
        else "".join(map(_letter, piece))
        for index, piece in enumerate(pieces)
    )


def _line(line: WorkedLine) -> str:
    slots = iter(line.slots)

    def filled(_: re.Match[str]) -> str:
        text, style = next(slots)
        if style == "eq":
            return "=" if text == "=" else r"\approx "
        return (
            rf"{text[0].replace('−', '-')}\text{{{_text(text[2:])}}}"
            if style == "s" and text[1:2] == " "
            else rf"\text{{{_text(text)}}}"
        )

    template = re.sub(r"[^\x00-\x7f]", lambda letter: rf"\text{{{_text(letter[0])}}}", line.latex)
    formula = template and rf"$\displaystyle {SLOT.sub(filled, template)}$"
    label = _text(line.label) + (r"\\*\relax" if line.label and formula else "")
    return " ".join(filter(None, [label, formula, _text(line.remark)]))


def _table(table: WorkedTable) -> str:
    header, *rows = (" & ".join(map(_text, cells)) + r" \\" for cells in table.rows)
    columns = "l" * len(table.rows[0])
    return "\n".join(
        [
            _text(table.title),
            rf"{{\small\begin{{longtable}}{{{columns}}}",
            header + r" \hline",
            *rows,
            r"\end{longtable}}",
        ]
    )
