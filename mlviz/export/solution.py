"""The full worked solution of a scene, step by step, ready to be typeset."""

from collections.abc import Iterator
from dataclasses import dataclass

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
    """What has not changed since the step before is not printed again."""
    earlier: dict[WorkedLine | WorkedTable, None] = {}
    for step in range(scene.timeline.steps):
        moment = Moment(scene, step, digits=digits)
        parts = dict.fromkeys(_parts(moment))
        counter = moment.text(scene.timeline.counter)
        yield WorkedStep(
            counter[:1].upper() + counter[1:],
            moment.sentence,
            [part for part in parts if part not in earlier],
        )
        earlier = parts


def _parts(moment: Moment) -> Iterator[WorkedLine | WorkedTable]:
    panels = list(moment.scene.panels())
    grids = [panel for panel in panels if isinstance(panel, Grid)]
    # On screen the reader chooses one candidate at a time; on paper each is worked.
    choices = [
        {grid.key: row[grid.key]}
        for grid in grids
        if grid.choose and grid.key != "step"
        for row in moment.rows(grid.table)[:MOST_TABLE_ROWS]
    ]
    for panel in panels:
        if isinstance(panel, Working):
            for selected in [{}, *choices]:
                chosen = Moment(moment.scene, moment.step, selected, moment.digits)
                yield from (_filled(line, chosen) for line in chosen.lines(panel))
    for grid in grids:
        # A table that only grows is printed once, when it is complete.
        growing = grid.table.since is not None and grid.table.until is None
        if not growing or moment.step == moment["last"]:
            cells = moment.cells(grid)
            if cells and (growing or len(cells) <= MOST_TABLE_ROWS):
                yield WorkedTable(
                    moment.text(grid.title),
                    (tuple(column.title for column in grid.columns), *map(tuple, cells)),
                )


def _filled(line: Line, moment: Moment) -> WorkedLine:
    slots = tuple((moment.slot(name, style, line.slots), style) for name, style in SLOT.findall(line.latex))
    return WorkedLine(
        moment.text(line.label, line.slots), line.latex, slots, moment.text(line.remark, line.slots)
    )
