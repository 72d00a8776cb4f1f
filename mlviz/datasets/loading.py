"""`mlviz.load`: a bundled name, a path or a DataFrame as a Dataset."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from mlviz.datasets.bundled import bundled, bundled_tables
from mlviz.datasets.dataset import Dataset, label_name
from mlviz.errors import InputError


def load(
    source: str | Path | pd.DataFrame | Dataset,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    positive: object = None,
) -> Dataset:
    """A table to learn from. `features` names the columns to use; `ignore` names those to leave out."""
    data = _dataset(source)
    target = data.target if target is None else target
    data.require([target, *ignore])
    if features is None:
        usable = {data.target, *data.features} - {target}
        features = [column for column in data.frame.columns if column in usable]
    if positive is None and target == data.target:
        positive = data.positive
    return replace(
        data,
        target=target,
        features=[column for column in features if column not in ignore],
        positive=None if positive is None else label_name(positive),
    )


def _dataset(source: str | Path | pd.DataFrame | Dataset) -> Dataset:
    if isinstance(source, Dataset):
        return source
    if isinstance(source, str) and source in bundled_tables():
        return bundled(source)
    if not isinstance(source, pd.DataFrame):
        if not Path(source).is_file():
            raise InputError(f"“{source}” is not a file or a bundled table ({', '.join(bundled_tables())}).")
        source = pd.read_csv(source, keep_default_na=False, na_values=["", "NA", "?"])
    frame = source.rename(columns=str).reset_index(drop=True)
    return Dataset(frame, list(frame.columns[:-1]), frame.columns[-1])
