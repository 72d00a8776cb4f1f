"""A call to a public function that can be both made and printed, so the code shown is the code that ran."""

import math
from collections.abc import Callable
from functools import cached_property
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

import mlviz

INLINE_CELLS = 400
TABLE_FILE = "table.parquet"


class Recipe:
    """`Recipe("run", mlviz.tree, data, max_depth=3)` is the line `run = mlviz.tree(data, max_depth=3)`.

    An argument is another Recipe, a DataFrame, or a plain value whose repr is Python.
    """

    def __init__(self, name: str, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> None:
        self.name, self.function, self.arguments, self.options = name, function, arguments, options

    @cached_property
    def value(self) -> Any:
        options = {name: _made(option) for name, option in self.options.items()}
        return self.function(*map(_made, self.arguments), **options)

    def code(self) -> str:
        lines: dict[str, None] = {}
        lines[self._call(lines)] = None
        imports = "import pandas as pd\n" if any("pd." in line for line in lines) else ""
        return f"{imports}import mlviz\n\n" + "\n".join(lines) + "\n"

    def _call(self, lines: dict[str, None]) -> str:
        name = self.function.__name__
        if getattr(mlviz, name, None) is not self.function:
            raise TypeError(f"A lesson may call only public functions, and mlviz.{name} is not one.")
        defaults = {key: parameter.default for key, parameter in signature(self.function).parameters.items()}
        given = [_written(argument, lines) for argument in self.arguments]
        for key, option in self.options.items():
            text = _written(option, lines)
            if key not in defaults or text != repr(defaults[key]):
                given.append(f"{key}={text}")
        return f"mlviz.{name}({', '.join(given)})"


def shown(run: Recipe, **options: Any) -> Recipe:
    """The last line of every lesson's plan."""
    return Recipe("", mlviz.show, run, **options)


def _made(argument: Any) -> Any:
    return argument.value if isinstance(argument, Recipe) else argument


def _written(argument: Any, lines: dict[str, None]) -> str:
    if isinstance(argument, Recipe):
        lines[f"{argument.name} = {argument._call(lines)}"] = None
        return argument.name
    if isinstance(argument, mlviz.Dataset):
        argument = argument.frame
    if isinstance(argument, pd.DataFrame):
        lines[f"table = {_table(argument)}"] = None
        return "table"
    return repr(argument.tolist() if isinstance(argument, np.ndarray | np.generic) else argument)


def _table(frame: pd.DataFrame) -> str:
    if frame.size > INLINE_CELLS:
        return f"pd.read_parquet({TABLE_FILE!r})"
    columns = {
        name: [
            None if cell is pd.NA or (isinstance(cell, float) and math.isnan(cell)) else cell
            for cell in cells
        ]
        for name, cells in frame.to_dict("list").items()
    }
    return (
        "pd.DataFrame({\n" + "".join(f"    {name!r}: {cells!r},\n" for name, cells in columns.items()) + "})"
    )
