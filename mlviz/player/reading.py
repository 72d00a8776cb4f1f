"""Reading a scene in Python, as the browser does: for printed solutions, and for tests."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from mlviz.player.notation import SLOT, slot_text
from mlviz.player.panels import Grid, Line, Working
from mlviz.player.scene import Scene
from mlviz.player.tables import ByKnob, Table

_MARKUP = re.compile(r"\*\*|\[\[\w+\||\]\]")
_Index = dict[tuple[str, ...], dict[tuple[Any, ...], list[int]]]
_INDEXES: WeakKeyDictionary[Working, _Index] = WeakKeyDictionary()


def _by_condition(panel: Working) -> _Index:
    """The places of the lines, by the values that they wait for. A large tree has thousands of lines."""
    if panel not in _INDEXES:
        index: _Index = {}
        for place, line in enumerate(panel.lines):
            allowed = (
                each if isinstance(each, list | tuple | range | np.ndarray) else [each]
                for each in line.when.values()
            )
            for values in product(*allowed):
                index.setdefault(tuple(line.when), {}).setdefault(values, []).append(place)
        _INDEXES[panel] = index
    return _INDEXES[panel]


@dataclass(frozen=True)
class Moment:
    scene: Scene
    step: int
    selected: Mapping[str, Any] = field(default_factory=dict)
    digits: int = 3

    def __getitem__(self, name: str) -> Any:
        built_in = {"step": self.step, "last": self.scene.timeline.steps - 1, **self.selected}
        if name in built_in:
            return built_in[name]
        value = self.scene.values[name]
        if isinstance(value, list | tuple):
            return value[self.step]
        array = self._array(value)
        return array.item(self.step) if array.ndim else array.item()

    def get(self, name: str) -> Any:
        """None for a selection that nobody has made."""
        try:
            return self[name]
        except KeyError:
            return None

    def slot(self, name: str, style: str | None, own: Mapping[str, Any]) -> str:
        return slot_text(own[name] if name in own else self[name], style or "", self.digits)

    def text(self, template: str, own: Mapping[str, Any] | None = None) -> str:
        """A template as plain text."""
        return SLOT.sub(lambda slot: self.slot(slot[1], slot[2], own or {}), _MARKUP.sub("", template))

    @property
    def sentence(self) -> str:
        sentences = self.scene.sentences
        return self.text(
            sentences[self["case"]] if "case" in self.scene.values else next(iter(sentences.values()))
        )

    def lines(self, panel: Working) -> list[Line]:
        found = [
            place
            for names, places in _by_condition(panel).items()
            for place in places.get(tuple(map(self.get, names)), ())
        ]
        return [panel.lines[place] for place in sorted(set(found))]

    def rows(self, table: Table, where: str = "") -> list[dict[str, Any]]:
        arrays = {name: self._array(column) for name, column in table.columns.items()}
        moving = (
            table.since is not None or table.until is not None or any(a.ndim == 2 for a in arrays.values())
        )
        frame = self[table.at] if moving else 0
        columns = np.broadcast_arrays(
            *(np.atleast_1d(a[frame] if a.ndim == 2 else a) for a in arrays.values())
        )
        present = np.ones(len(columns[0]), dtype=bool)
        if table.since is not None:
            present &= self._array(table.since) <= frame
        if table.until is not None:
            present &= self._array(table.until) > frame
        if where:
            present &= columns[list(arrays).index(where)] == self[where]
        cells = zip(*(column[present].tolist() for column in columns), strict=True)
        return [dict(zip(arrays, row, strict=True)) for row in cells]

    def cells(self, grid: Grid) -> list[list[str]]:
        rows = self.rows(grid.table, grid.where)
        return [[self.text(column.text, row) for column in grid.columns] for row in rows]

    def _array(self, value: Any) -> np.ndarray:
        if isinstance(value, ByKnob):
            return np.asarray(np.asarray(value.array)[self.scene.knob.index if self.scene.knob else 0])
        return np.asarray(value)
