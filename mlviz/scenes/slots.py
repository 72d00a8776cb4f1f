"""Worked lines whose shape differs from step to step."""

from collections.abc import Iterable
from typing import Any

from mlviz.player import Line

Worked = list[tuple[str, str]]  # one step's labels and formulas


class Slots:
    """Called with a value, it gives a slot for it. `values` collects them all, for the scene."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}

    def __call__(self, value: Any, style: str = "") -> str:
        name = f"s{len(self.values)}"
        self.values[name] = value
        return f"<<{name}{':' * bool(style)}{style}>>"


def by_step(steps: Iterable[Worked], first: int = 0) -> list[Line]:
    return [
        Line(label, latex, when={"step": step})
        for step, worked in enumerate(steps, first)
        for label, latex in worked
    ]
