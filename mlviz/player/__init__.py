"""The player: what a scene is, how it travels, and the JavaScript that draws it. It knows no algorithm."""

from mlviz.player.panels import (
    Axis,
    Code,
    Col,
    Editable,
    Field,
    Grid,
    Key,
    Line,
    Matrix,
    Plotly,
    Text,
    View,
    Working,
)
from mlviz.player.scene import Column, Knob, Node, Row, Scene, Tabs, Timeline
from mlviz.player.tables import ByKnob, Table

__all__ = [
    "Axis",
    "ByKnob",
    "Code",
    "Col",
    "Column",
    "Editable",
    "Field",
    "Grid",
    "Key",
    "Knob",
    "Line",
    "Matrix",
    "Node",
    "Plotly",
    "Row",
    "Scene",
    "Table",
    "Tabs",
    "Text",
    "Timeline",
    "View",
    "Working",
]
