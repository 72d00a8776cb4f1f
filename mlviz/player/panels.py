"""The kinds of panel that the player can draw.

A *template* is our own text with slots, `<<name>>` or `<<name:format>>` (see notation.py), filled from the
scene's values. It may hold `**bold**` and `[[tone|coloured]]` words. Users' text goes in through a slot
or a table, never into a template. A *tone* is a colour's name in theme.py.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

import numpy as np

from mlviz.player.tables import Table

# Value name -> the value it must have, or a list of those it may have.
When = Mapping[str, Any]


@dataclass(frozen=True)
class Key:
    """An entry of a legend. The label is plain text."""

    label: str
    tone: str
    shape: Literal["marker", "line", "dashed", "ring", "arrow", "area"] = "marker"


@dataclass(frozen=True, kw_only=True, eq=False)
class Panel:
    title: str = ""  # a template
    legend: Sequence[Key] = ()


@dataclass(frozen=True)
class Axis:
    """An end given as a name follows that scene value. With no title there is no visible axis."""

    low: float | str
    high: float | str
    title: str | None = None  # plain text
    _: KW_ONLY
    log: bool = False
    whole: bool = False  # ticks on whole numbers only
    labels: Sequence[str] = ()  # plain text for the ticks at 0, 1, 2, ...
    room: int | None = None  # pixels for the ticks and title, where the usual amount is wrong
    least_unit: float | str = 0  # pixels a unit needs; with less room the view shows a window and pans


@dataclass(frozen=True, eq=False)
class Field:
    """Bytes painted under a view, shaped (frames, boxes, height, width). Row 0 is at the box's low y.

    "diverging" runs from tones[0] at 0 through clear at 128 to tones[1] at 255; "sequential" from clear to
    tones[0]; with "classes" a byte is 16 × (index into tones) + (strength from 0 to 15).
    """

    pixels: np.ndarray
    boxes: Sequence[tuple[float, float, float, float]]  # x low, x high, y low, y high
    ramp: Literal["diverging", "sequential", "classes"]
    tones: Sequence[str]
    at: str = "step"
    opacity: float = 0.4


@dataclass(frozen=True)
class Editable:
    """Lets the user add, drag and remove the rows of the view's table "points" (columns x, y and id).

    `id` is the row's position in the data's frame. A drawn coordinate is (value − centre) / spread.
    """

    columns: tuple[str, str]
    classes: Sequence[Key] = ()  # empty where the y axis is the target
    centre: tuple[float, float] = (0.0, 0.0)
    spread: tuple[float, float] = (1.0, 1.0)


@dataclass(frozen=True, eq=False)
class View(Panel):
    """A data-free Vega-Lite spec (see scenes/charts.py) over named tables. The player owns the axes."""

    spec: str
    tables: Mapping[str, Table]
    x: Axis
    y: Axis
    _: KW_ONLY
    equal: bool = False  # one scale for both axes
    field: Field | None = None
    editable: Editable | None = None
    # In the browser alone:
    selects: str = ""  # pointing at a mark whose row has this column sets the scene value of that name
    toggles: str = ""  # double-clicking such a mark adds it to, or takes it from, the list $toggled
    scrubs: str = ""  # dragging along x goes to the step at which this scene value is nearest
    zoom: bool = False
    follow: tuple[str, str] | None = None  # scene values: a point to keep in sight
    # Events for Python, live in the app only:
    click: str = ""  # the name of the event that a click sends, with x and y, and id if a mark has one
    drags: str = ""  # a table (x, y, id) whose rows can be dragged; the event has the table's name
    hint: str = ""  # says what clicking or dragging does


@dataclass(frozen=True, eq=False)
class Plotly(Panel):
    """A 3-D figure. "@tone" in it is a colour. A table's columns replace those of the trace at its index."""

    figure: Mapping[str, Any]
    tables: Mapping[int, Table] = field(default_factory=dict)


@dataclass(frozen=True)
class Col:
    title: str  # plain text
    text: str  # a template, filled from the row first
    _: KW_ONLY
    left: bool = False
    bar: str = ""  # a column of shares from 0 to 1, drawn as a bar behind the text
    tone: str = ""  # a column of tones


@dataclass(frozen=True, eq=False)
class Grid(Panel):
    """A table. The row whose `key` column equals the scene value of that name is lit and kept in sight."""

    table: Table
    columns: Sequence[Col]
    _: KW_ONLY
    key: str = ""
    choose: bool = False  # choosing a row sets that scene value, or goes there if the key is "step"
    where: str = ""  # only the rows whose column of this name equals the scene value
    click: str = ""  # the event that a button on each row sends, with the row's id
    button: str = ""


@dataclass(frozen=True, eq=False)
class Matrix(Panel):
    """Shaded cells in row order, from columns count, shade (0 to 1), tone, tag, cell and lit_by.

    Pointing at a cell sets the scene value "cell". It is lit while the value "metric" is a word of lit_by.
    """

    table: Table
    rows: Sequence[str]
    columns: Sequence[str]
    row_title: str
    column_title: str
    edits: str = ""  # lets counts be typed; the event of this name has the cell's index as id, the text as x


@dataclass(frozen=True)
class Line:
    """A label, a formula (LaTeX with slots, coloured by \\textcolor{tone}{...}) and a remark."""

    label: str = ""  # a template
    latex: str = ""
    remark: str = ""  # a template
    _: KW_ONLY
    slots: Mapping[str, Any] = field(default_factory=dict)  # looked up before the scene's values
    when: When = field(default_factory=dict)
    sets: When = field(default_factory=dict)  # scene values that pointing at the line sets


@dataclass(frozen=True, eq=False)
class Working(Panel):
    lines: Sequence[Line]
    _: KW_ONLY
    inline: bool = False  # labels beside the formulas, not above them


@dataclass(frozen=True, eq=False)
class Code(Panel):
    """Pseudocode: each line is a template, and when it is lit (None for never)."""

    lines: Sequence[tuple[str, When | None]]


@dataclass(frozen=True, eq=False)
class Text(Panel):
    paragraphs: Sequence[str]  # templates
