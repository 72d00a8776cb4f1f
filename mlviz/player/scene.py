"""A scene: everything that the player needs to show any step of a run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Union

from mlviz.player.panels import Panel

Node = Union[Panel, "Row", "Column", "Tabs"]


@dataclass(frozen=True, eq=False)
class Row:
    """A size is a share of the free room, or a fixed length such as "11em"."""

    children: Sequence[Node]
    sizes: Sequence[float | str] = ()


@dataclass(frozen=True, eq=False)
class Column:
    children: Sequence[Node]
    sizes: Sequence[float | str] = ()


@dataclass(frozen=True, eq=False)
class Tabs:
    tabs: Mapping[str, Node]
    follows: str = ""  # a scene value that names the open tab; choosing a tab then goes to its first step


@dataclass(frozen=True)
class Timeline:
    """A new scene keeps the player's place if its timeline has the same name."""

    steps: int
    name: str = "step"
    _: KW_ONLY
    counter: str = "step <<step:n>> of <<last:n>>"
    start: int = 0
    pace: float = 1.2  # steps a second at normal speed
    anchor: str = ""  # a scene value that marks the place better than the step's number does


@dataclass(frozen=True)
class Knob:
    """A slider over precomputed values. Letting go, or typing a value, changes the setting named `key`."""

    key: str
    label: str
    values: Sequence[float]
    index: int
    _: KW_ONLY
    remark: str = ""  # a template beside the slider
    tones: Sequence[str] = ()  # colours the track, one for each value


@dataclass(frozen=True, eq=False)
class Scene:
    """A value is a scalar, an array with an entry for each step, or a ByKnob of either.

    Values fill templates and formulas, and are `$name` in a view's expressions, where those in `smooth`
    glide. "step", "last" and `$mix` (0 to 1 as a step arrives) are always there. A selection made in the
    browser overrides the value of its name until the step changes, or for good if it is in `lasting`.
    """

    title: str
    timeline: Timeline
    sentences: Mapping[str, str]  # templates; the value "case" picks one
    values: Mapping[str, Any]
    layout: Node
    _: KW_ONLY
    smooth: Sequence[str] = ()
    lasting: Sequence[str] = ()
    knob: Knob | None = None
    notes: Sequence[str] = ()  # plain text: what was done to the data or left out of the picture
    question: str = "What will the next step do?"  # "Ask first" shows this template for the coming step
    given: Sequence[str] = ()  # values that the picture takes from that step meanwhile

    def panels(self) -> Iterator[Panel]:
        return _panels(self.layout)


def _panels(node: Node) -> Iterator[Panel]:
    if isinstance(node, Panel):
        yield node
        return
    for child in node.tabs.values() if isinstance(node, Tabs) else node.children:
        yield from _panels(child)
