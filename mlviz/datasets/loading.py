"""`mlviz.load`: a bundled name, a path or a DataFrame as a Dataset."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path

import pandas as pd

from mlviz.datasets.bundled import bundled, bundled_tables
from mlviz.datasets.dataset import Dataset
from mlviz.datasets.frames import plain_frame
from mlviz.datasets.limits import MOST_BYTES
from mlviz.datasets.reader import read
from mlviz.datasets.reader.columns import with_kinds
from mlviz.datasets.reader.corrections import Corrections
from mlviz.datasets.roles import suggested, with_roles
from mlviz.errors import InputError

_FOR_ANY_TABLE = ("target", "features", "ignore", "include", "positive", "kinds", "merge")


def load(
    source: str | Path | pd.DataFrame | Dataset,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    include: Sequence[str] = (),
    positive: object = None,
    kinds: Mapping[str, str] | None = None,
    merge: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    quotes: bool = True,
    decimal: str | None = None,
    header: bool | int | None = None,
    skip: Sequence[int] = (),
    keep: Sequence[int] = (),
    ragged: str | None = None,
    wrap: int | None = None,
    transpose: bool | None = None,
    gaps: Sequence[str] | None = None,
) -> Dataset:
    """A table to learn from: a bundled name, a DataFrame, or a CSV, TSV, text, xlsx or ARFF file.

    `features` names the columns to use. Or `ignore` names some to leave out, and `include` brings back some that
    mlviz would leave out. The rest correct how a file is read; where one is needed, the InputError names it.
    """
    arguments = locals()
    given = Corrections(**{field.name: arguments[field.name] for field in fields(Corrections)})
    if isinstance(source, str | PathLike) and source not in bundled_tables():
        return _from_file(Path(source).expanduser(), given)
    if for_files := [keyword for keyword in given.keywords() if keyword not in _FOR_ANY_TABLE]:
        raise InputError(f"{for_files[0]}= says how to read a file, and this table is not read from one.")
    data = _dataset(source)
    if given.kinds or given.merge:
        data.require([*(given.kinds or ()), *given.merge])
        data = replace(data, frame=with_kinds(data.frame, given))
    return with_roles(data, target, features, ignore, include, positive)


def _dataset(source: object) -> Dataset:
    if isinstance(source, Dataset):
        return source
    if isinstance(source, str):
        return bundled(source)
    if isinstance(source, pd.DataFrame):
        return suggested(plain_frame(source))
    raise InputError(f"A table is a bundled name, a path or a DataFrame. This is a {type(source).__name__}.")


def _from_file(path: Path, given: Corrections) -> Dataset:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (OSError, ValueError):
        raise InputError(
            f"“{str(path)[:200]}” is not a file that can be read, or a bundled table ({', '.join(bundled_tables())})."
        ) from None
    reading = read(content, path.stem, given)
    if reading.data is None or reading.questions:
        raise InputError(
            reading.problem or "\n".join(asked.message(given) for asked in reading.questions[:5])
        )
    return reading.data
