"""The full worked solution of a scene, step by step, ready to be typeset."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mlviz.player import Grid, Line, Scene, Working
from mlviz.player.notation import SLOT
from mlviz.player.reading import Moment

MOST_TABLE_ROWS = 40


@dataclass(frozen=True)
class WorkedLine:
    label: str
    latex: str  # still a template
    slots: tuple[tuple[str, str], ...]  # the text and the format of each of its slots, in order
    remark: str


@dataclass(frozen=True)
class WorkedTable:
    title: str
    rows: tuple[tuple[str, ...], ...]  # the first is the header


@dataclass(frozen=True)
class WorkedStep:
    heading: str
    sentence: str
    parts: list[WorkedLine | WorkedTable]


def worked_steps(scene: Scene, digits: int = 3) -> Iterator[WorkedStep]:
    """Working or a table that is just as it was a step before is not printed again."""
    earlier: list[Sequence[WorkedLine | WorkedTable]] = []
    for step in range(scene.timeline.steps):
        moment = Moment(scene, step, digits=digits)
        blocks: list[Sequence[WorkedLine | WorkedTable]] = [
            *_workings(moment),
            *([table] for table in _tables(moment)),
        ]
        counter = moment.text(scene.timeline.counter)
        parts = [part for block in blocks if block not in earlier for part in block]
        yield WorkedStep(counter[:1].upper() + counter[1:], moment.sentence, parts)
        earlier = blocks


def _workings(moment: Moment) -> Iterator[list[WorkedLine]]:
    panels = list(moment.scene.panels())
    # On screen the reader chooses one candidate at a time; on paper each is worked.
    choices = [
        replace(moment, selected={grid.key: row[grid.key]})
        for grid in panels
        if isinstance(grid, Grid) and grid.choose and grid.key != "step"
        for row in moment.rows(grid.table, grid.where)[:MOST_TABLE_ROWS]
    ]
    for panel in panels:
        if isinstance(panel, Working):
            filled = (
                (id(line), _filled(line, chosen))
                for chosen in [moment, *choices]
                for line in chosen.lines(panel)
            )
            yield [line for _, line in dict.fromkeys(filled)]


def _tables(moment: Moment) -> Iterator[WorkedTable]:
    for grid in moment.scene.panels():
        if not isinstance(grid, Grid):
            continue
        # A table that only grows is printed once, when it is complete.
        growing = grid.table.since is not None and grid.table.until is None
        if growing and moment.step < moment["last"]:
            continue
        if 0 < len(moment.rows(grid.table, grid.where)) <= (math.inf if growing else MOST_TABLE_ROWS):
            header = tuple(column.title for column in grid.columns)
            yield WorkedTable(moment.text(grid.title), (header, *map(tuple, moment.cells(grid))))


def _filled(line: Line, moment: Moment) -> WorkedLine:
    slots = tuple((moment.slot(name, style, line.slots), style) for name, style in SLOT.findall(line.latex))
    label, remark = (moment.text(words, line.slots) for words in (line.label, line.remark))
    return WorkedLine(label, line.latex, slots, f"({remark})" if remark and line.latex else remark)
