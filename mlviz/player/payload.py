"""A scene as the JSON that the browser reads. Arrays travel as base64 in the smallest type that fits."""

import base64
import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from mlviz.player.mathml import mathml
from mlviz.player.panels import Field, Line, View
from mlviz.player.scene import Scene
from mlviz.player.tables import ByKnob, Table
from mlviz.player.vega import vega


def payload(scene: Scene) -> str:
    packer = _Packer()
    packed = packer.record(scene, values={name: _array(value) for name, value in scene.values.items()})
    packed |= {"tables": packer.tables, "formulas": [mathml(latex) for latex in packer.formulas]}
    return json.dumps(packed, separators=(",", ":"), allow_nan=False)


class _Packer:
    """Sends each table and formula once, however many panels and lines use it."""

    def __init__(self) -> None:
        self.tables: list[dict[str, Any]] = []
        self.formulas: dict[str, int] = {}
        self._places: dict[Table, int] = {}

    def pack(self, item: Any) -> Any:
        if item is None or isinstance(item, str | bool | int):
            return item
        if isinstance(item, float):
            return (
                item if math.isfinite(item) else None if math.isnan(item) else str(item).replace("inf", "∞")
            )
        if isinstance(item, np.ndarray | np.generic):
            return self.pack(item.tolist())
        if isinstance(item, Line):
            formula = self.formulas.setdefault(item.latex, len(self.formulas)) if item.latex else None
            parts = {"label": item.label, "remark": item.remark, "slots": item.slots}
            parts |= {"when": item.when, "sets": item.sets}
            return {name: self.pack(part) for name, part in parts.items() if part} | {"formula": formula}
        if isinstance(item, Table):
            return self._table(item)
        if isinstance(item, Field):
            return self.record(item, pixels=_array(item.pixels))
        if isinstance(item, View):
            return self.record(item, spec=vega(item.spec))
        if is_dataclass(item):
            return self.record(item)
        if isinstance(item, Mapping):
            return {name: self.pack(value) for name, value in item.items()}
        return [self.pack(part) for part in item]

    def record(self, item: Any, **ready: Any) -> dict[str, Any]:
        names = [field.name for field in fields(item) if field.name not in ready]
        return {
            "kind": type(item).__name__,
            **{name: self.pack(getattr(item, name)) for name in names},
            **ready,
        }

    def _table(self, table: Table) -> int:
        if table not in self._places:
            self._places[table] = len(self.tables)
            self.tables.append(
                self.record(
                    table,
                    columns={name: _array(column) for name, column in table.columns.items()},
                    since=None if table.since is None else _array(table.since),
                    until=None if table.until is None else _array(table.until),
                )
            )
        return self._places[table]


def _array(value: Any) -> dict[str, Any]:
    by_knob = isinstance(value, ByKnob)
    array = np.asarray(value.array if by_knob else value)
    packed: dict[str, Any] = {"shape": array.shape[by_knob:], "byKnob": by_knob}
    if array.dtype.kind in "OUT":
        codes: dict[Any, int] = {}
        array = np.array([codes.setdefault(text, len(codes)) for text in array.ravel().tolist()], dtype=int)
        packed["words"] = [str(word) for word in codes]
    if array.dtype.kind in "biu":
        low, high = int(array.min(initial=0)), int(array.max(initial=0))
        fitting = (
            kind for kind in ("u1", "i2", "i4") if np.iinfo(kind).min <= low and high <= np.iinfo(kind).max
        )
        kind = next(fitting, "f8")
    else:
        kind = "f4" if array.dtype == np.float32 else "f8"
    return packed | {"type": kind, "bytes": base64.b64encode(array.astype(f"<{kind}").tobytes()).decode()}
