"""The tables in data/: NAME.csv, with NAME.toml for its title, target, credit and licence."""

import tomllib
from dataclasses import dataclass
from functools import cache

import pandas as pd

from mlviz.datasets.dataset import Dataset
from mlviz.paths import APP_ROOT

_FOLDER = APP_ROOT / "data"


@dataclass(frozen=True)
class About:
    title: str
    target: str
    credit: str
    licence: str
    ignore: tuple[str, ...] = ()  # columns that are not features unless asked for
    plot: tuple[str, ...] = ()  # the features to take first where a lesson draws only one or two


@cache
def bundled_tables() -> dict[str, About]:
    return {
        path.stem: About(**tomllib.loads(path.read_text("utf-8"))) for path in sorted(_FOLDER.glob("*.toml"))
    }


def bundled(name: str) -> Dataset:
    about, frame = bundled_tables()[name], _frame(name)
    features = [column for column in frame.columns if column not in (about.target, *about.ignore)]
    return Dataset(frame.copy(deep=False), features, about.target, about.title)


@cache
def _frame(name: str) -> pd.DataFrame:
    path = _FOLDER / f"{name}.csv"
    frame = pd.read_csv(path, keep_default_na=False, na_values=[""])
    for column in frame.select_dtypes(bool):  # TRUE and FALSE stay as written
        frame[column] = pd.read_csv(path, usecols=[column], dtype=str)[column]
    return frame
