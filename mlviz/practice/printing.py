"""A sheet of problems to print, and its key, as two HTML pages that stand alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import count

from mlviz.errors import InputError
from mlviz.player.mathml import mathml
from mlviz.player.notation import slot_text
from mlviz.practice.parts import Problem
from mlviz.practice.topics import TOPICS, problem
from mlviz.runs.checks import check_whole

MOST_PROBLEMS = 60
LAST_SHEET = 999_999
_SEEDS_A_SHEET = 1000
_STYLE = """
body { font: 11pt/1.4 system-ui, sans-serif; max-width: 48em; margin: 2em auto; padding: 0 1em; }
section { break-inside: avoid; border-top: 1px solid #999; padding: 0.5em 0; }
h2 { font-size: 1em; margin: 0.3em 0; } p { margin: 0.4em 0; } small { color: #555; font-weight: 400; }
table { border-collapse: collapse; margin: 0.5em 0; }
th, td { border: 1px solid #999; padding: 0.15em 0.8em; text-align: center; }
math { font-size: 1.1em; font-family: "STIX Two Math", "Cambria Math", "STIX Math", "Latin Modern Math", math; }
.blanks { margin-top: 5em; line-height: 2.2; } .blank { display: inline-block; margin-right: 1.5em; }
.blank::after { content: ""; display: inline-block; width: 6em; margin-left: 0.4em; border-bottom: 1px solid; }
"""


@dataclass(frozen=True)
class Sheet:
    number: int
    problems: list[tuple[str, int, Problem]]  # each with its topic and seed


def sheet(size: int, topics: Sequence[str] = tuple(TOPICS), number: int = 1) -> Sheet:
    """`size` different problems that take the topics in turn. The same arguments give the same sheet."""
    check_whole("The number of problems", size, 1, MOST_PROBLEMS)
    check_whole("The sheet's number", number, 0, LAST_SHEET)
    if not topics:
        raise InputError("A sheet needs at least one topic.")
    found: dict[str, tuple[str, int, Problem]] = {}
    seeds = count(number * _SEEDS_A_SHEET)
    while len(found) < size:
        topic, seed = topics[len(found) % len(topics)], next(seeds)
        drawn = problem(topic, seed)
        found.setdefault(question_html(drawn), (topic, seed, drawn))
    return Sheet(number, list(found.values()))


def question_html(asked: Problem) -> str:
    def row(cells: Sequence[object], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(slot_text(cell))}</{tag}>" for cell in cells) + "</tr>"

    rows = "".join(row(cells, "td") for cells in zip(*asked.table.values(), strict=True))
    return f"<p>{escape(asked.text)}</p>" + (rows and f"<table>{row(list(asked.table), 'th')}{rows}</table>")


def question_page(printed: Sheet) -> str:
    sections = []
    for place, (topic, _, asked) in enumerate(printed.problems, 1):
        blanks = "".join(f'<span class="blank">{escape(part.label)}</span>' for part in asked.parts)
        sections.append(
            f'<h2>{place}. {TOPICS[topic].title}</h2>{question_html(asked)}<p class="blanks">{blanks}</p>'
        )
    opening = '<span class="blank">Name</span> Give each answer as a fraction, or to at least two decimals.'
    return _page(f"Practice sheet {printed.number}", opening, sections)


def key_page(printed: Sheet) -> str:
    sections = []
    for place, (topic, seed, asked) in enumerate(printed.problems, 1):
        answers = "; ".join(f"{escape(part.label)}: <b>{escape(part.printed)}</b>" for part in asked.parts)
        lines = "".join(
            f"<p><small>{escape(words)}</small><br>{latex and mathml(latex)}</p>"
            for words, latex in asked.working()
        )
        where = escape(f"/practice?topic={topic}&seed={seed}")
        sections.append(
            f"<h2>{place}. {TOPICS[topic].title} <small>{where}</small></h2><p>{answers}</p>{lines}"
        )
    opening = "Each address opens that problem in mlviz, where a student's answers can be diagnosed."
    return _page(f"Key to practice sheet {printed.number}", opening, sections)


def _page(title: str, opening: str, sections: list[str]) -> str:
    body = "\n".join(f"<section>{section}</section>" for section in sections)
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>'
        f"<h1>{title}</h1><p>{opening}</p>\n{body}</html>"
    )
