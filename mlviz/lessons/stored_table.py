"""A table as it is stored in a link or a lesson file. This is part of the format."""

import base64
import hashlib
import json
import zlib
from typing import Any

import numpy as np
import pandas as pd

from mlviz.datasets import Dataset
from mlviz.errors import InputError

LONGEST_IN_LINK = 2000  # characters, so that a whole link still fits a QR code
_MOST_CELLS_IN_LINK = 5000


def table_record(data: Dataset) -> dict[str, Any]:
    columns = [
        {
            "name": name,
            "kind": "number" if data.is_numeric(name) else "category",
            "cells": data.frame[name].astype(object).where(data.frame[name].notna(), None).tolist(),
        }
        for name in data.frame.columns
    ]
    return {
        "name": data.name,
        "columns": columns,
        "features": data.features,
        "target": data.target,
        "positive": data.positive,
    }


def table_from_record(record: Any) -> Dataset:
    try:
        columns = {column["name"]: _column(column["kind"], column["cells"]) for column in record["columns"]}
        texts = [*columns, *record["features"], record["name"], record["target"], record["positive"] or ""]
        if len({len(column) for column in columns.values()}) != 1 or len(columns) != len(record["columns"]):
            raise ValueError
        "".join(texts).encode()
        return Dataset(
            pd.DataFrame(columns),
            list(record["features"]),
            record["target"],
            record["name"],
            record["positive"],
        )
    except (KeyError, TypeError, ValueError, OverflowError):
        raise InputError("Its table is damaged.") from None


def _column(kind: str, cells: list[Any]) -> pd.Series:
    types = set(map(type, cells)) - {type(None)}
    allowed: dict[str, set[type]] = {"number": {int, float}, "category": {str}}
    if not isinstance(cells, list) or not types <= allowed[kind]:
        raise ValueError
    if kind == "category":
        return pd.Series(cells, dtype="str")
    numbers = pd.Series(cells, dtype="int64" if types == {int} and None not in cells else float)
    if np.isinf(numbers).any():
        raise ValueError
    return numbers


def table_text(data: Dataset) -> str | None:
    """The table for a link, or None if it is too big for one."""
    if data.frame.size > _MOST_CELLS_IN_LINK:
        return None
    packed = zlib.compress(json.dumps(table_record(data), separators=(",", ":")).encode(), 9)
    text = base64.urlsafe_b64encode(packed).decode().rstrip("=")
    return text if len(text) <= LONGEST_IN_LINK else None


def table_from_text(text: str) -> Dataset:
    try:
        if len(text) > LONGEST_IN_LINK:  # which also bounds what it can unpack to
            raise ValueError
        record = json.loads(zlib.decompress(base64.urlsafe_b64decode(text + "==")))
    except (ValueError, zlib.error, RecursionError):
        raise InputError("Its table is damaged, or the link was cut short.") from None
    return table_from_record(record)


def digest(data: Dataset) -> str:
    """Of the whole content, to tell one table from another."""
    content = pd.util.hash_pandas_object(data.frame, index=False).to_numpy().tobytes()
    roles = repr((list(data.frame.columns), data.features, data.target, data.positive, data.notes))
    return hashlib.blake2b(content + roles.encode(), digest_size=8).hexdigest()
