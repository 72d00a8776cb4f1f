"""A run in, a Scene out. The module named like a run's own registers the scene for it."""

from functools import singledispatch
from importlib import import_module
from typing import Any

from mlviz.errors import InputError
from mlviz.player import Scene


@singledispatch
def draw(run: object, **options: Any) -> Scene:
    raise InputError(f"mlviz.show plays a run, such as mlviz.tree(data). This is a {type(run).__name__}.")


def scene_of(run: object, **options: Any) -> Scene:
    module = type(run).__module__.split(".")
    if module[:2] == ["mlviz", "runs"]:
        import_module(f"mlviz.scenes.{module[2]}")
    return draw(run, **options)
