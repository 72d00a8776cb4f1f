"""The worked solution as an HTML page to print."""

import re
from html import escape

from mlviz.export.solution import WorkedLine, WorkedTable, worked_steps
from mlviz.player import Scene
from mlviz.player.mathml import mathml
from mlviz.player.theme import PALETTES

_EMPTY_SLOT = re.compile(r'(data-slot="\w+" data-style="[^"]*">)')
_STYLE = """
body { font: 11pt/1.4 system-ui, sans-serif; max-width: 48em; margin: 2em auto; padding: 0 1em; color: var(--ink); }
section { break-inside: avoid; border-top: 1px solid var(--grid); padding: 0.4em 0; }
h2 { font-size: 1em; margin: 0.3em 0; } p { margin: 0.35em 0; } small, caption { color: var(--muted); font-size: 0.95em; }
math { font-size: 1.1em; font-family: "STIX Two Math", "Cambria Math", "STIX Math", "Latin Modern Math", math; }
table { border-collapse: collapse; margin: 0.5em 0; } caption { text-align: left; }
th, td { padding: 0.15em 0.6em; border-bottom: 1px solid var(--grid); text-align: left; white-space: pre-wrap; }
"""


def printable_solution(scene: Scene, digits: int = 3) -> str:
    sections = "\n".join(
        f"<section><h2>{escape(step.heading)}</h2><p>{escape(step.sentence)}</p>"
        + "".join(_line(part) if isinstance(part, WorkedLine) else _table(part) for part in step.parts)
        + "</section>"
        for step in worked_steps(scene, digits)
    )
    tones = "".join(f"--{tone}:{colour};" for tone, colour in PALETTES["light"].items())
    title = f"{escape(scene.title)}: worked solution"
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>'
        f"<style>:root{{{tones}}}{_STYLE}</style><h1>{title}</h1><p>{escape(' '.join(scene.notes))}</p>\n{sections}</html>"
    )


def _line(line: WorkedLine) -> str:
    texts = iter(line.slots)
    formula = line.latex and _EMPTY_SLOT.sub(
        lambda slot: slot[1] + escape(next(texts)[0]), mathml(line.latex)
    )
    label = f"<small>{escape(line.label)}</small><br>" if line.label and formula else escape(line.label)
    return f"<p>{label}{formula} <small>{escape(line.remark)}</small></p>"


def _table(table: WorkedTable) -> str:
    def row(cells: tuple[str, ...], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row(cells, "td") for cells in table.rows[1:])
    return f"<table><caption>{escape(table.title)}</caption>{row(table.rows[0], 'th')}{body}</table>"
