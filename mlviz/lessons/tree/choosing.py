"""The user's own splits, as the settings hold them.

"splits" is a JSON list, oldest first, of [path, feature] for categories and [path, feature, threshold] for a
number, where null asks for the best threshold. A number typed as "cut" replaces the threshold of the last.
"""

import json
from contextlib import suppress
from typing import Any

from mlviz.errors import InputError
from mlviz.lessons.settings import Values, read_number

Split = list[Any]


def takes_threshold(values: Values) -> bool:
    with suppress(InputError):
        return values.mode == "choose" and any(len(split) == 3 for split in _read(values.splits)[-1:])
    return False


def choices(values: Values) -> dict[tuple[int, ...], Any]:
    """As `mlviz.tree` takes them."""
    return {
        tuple(path): name if rest in ([], [None]) else (name, *rest) for path, name, *rest in _splits(values)
    }


def after_click(values: Values, clicked: str, *, undo: bool) -> dict[str, str]:
    [choice] = _read(f"[{clicked}]")
    splits = _splits(values)
    # Choices further down were made for nodes that no longer exist.
    splits = [split for split in splits if split[0][: len(choice[0])] != choice[0]] + [choice] * (not undo)
    return {
        "splits": json.dumps(splits, ensure_ascii=False, separators=(",", ":")) if splits else "",
        "cut": "",
    }


def _splits(values: Values) -> list[Split]:
    splits = _read(values.splits)
    if values.cut.strip() and takes_threshold(values):
        splits[-1][2] = read_number(values.cut)
    return splits


def _read(text: str) -> list[Split]:
    with suppress(ValueError, TypeError, RecursionError):
        splits = [list(split) for split in json.loads(text or "[]")]
        if all(
            isinstance(name, str) and isinstance(path, list) and all(type(turn) is int for turn in path)
            for path, name, *_ in splits
        ):
            return splits
    raise InputError("The chosen splits in this link cannot be read. Choose an example to start again.")
