"""The data of a scene: columns that may change from step to step."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike


@dataclass(frozen=True, eq=False)
class ByKnob:
    """A value or column with one more leading axis: the position of the scene's knob."""

    array: ArrayLike


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of numbers or text. A column is a scalar, or shaped (rows,) or (frames, rows).

    The frame on show is the scene value named `at`, so many steps can share a frame. A row is present
    from frame `since` to just before frame `until`. The columns in `smooth` glide between frames.
    Pass float32 for what is only drawn: it halves the payload.
    """

    columns: Mapping[str, Any]
    at: str = "step"
    since: ArrayLike | None = None
    until: ArrayLike | None = None
    smooth: tuple[str, ...] = ()
