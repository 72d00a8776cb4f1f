"""A table back as cells of text, so that it can be edited and read again."""

import csv
import io
from collections.abc import Collection, Iterable, Sequence

import pandas as pd

from mlviz.datasets.dataset import Dataset
from mlviz.datasets.frames import as_text
from mlviz.datasets.reader.columns import plain_spellings
from mlviz.datasets.reader.corrections import GAPS, Corrections


def rows_of(data: Dataset) -> list[list[str]]:
    """The names, then the rows. A gap is empty."""
    columns = [as_text(data.frame[name]).fillna("").tolist() for name in data.frame.columns]
    return [list(data.frame.columns), *map(list, zip(*columns, strict=True))]


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    file = io.StringIO()
    csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(rows)
    return file.getvalue()


def corrections_for(data: Dataset, unsettled: Collection[str | None] = ()) -> Corrections:
    """Those with which its rows read back as this table. Columns that are `unsettled` are judged afresh."""
    texts = {
        name: data.frame[name].dropna().drop_duplicates()
        for name in data.frame.columns
        if not data.is_numeric(name)
    }
    words = {word for found in texts.values() for word in found[found.isin(GAPS)]}
    kinds = {
        name: "category" for name, found in texts.items() if name not in unsettled and _is_doubtful(found)
    }
    return Corrections(
        target=data.target,
        include=data.features,
        ignore=[
            name for name in data.frame.columns if name not in (data.target, *data.features, *data.unsuited)
        ],
        positive=data.positive,
        kinds=kinds,
        separator=",",
        header=1,
        keep=() if unsettled else range(2, len(data) + 2),
        gaps=[word for word in GAPS if word not in words] if words else None,
    )


def _is_doubtful(categories: pd.Series) -> bool:
    return not plain_spellings(categories).is_unique or bool(categories.str.match("[^A-Za-z]*[0-9]").any())
