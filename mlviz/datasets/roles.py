"""Which column to predict, and which to leave out, when nobody has said."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mlviz.datasets.dataset import Dataset, label_name
from mlviz.datasets.targets import MOST_CLASSES, NEGATIVE_WORDS, POSITIVE_WORDS
from mlviz.errors import InputError

FREE_TEXT = "free text"
DATE = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/]\d{2,4}|\d\d?\.\d\d?\.\d{4}|\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}"
_IDENTIFIER_NAME = re.compile(r"(?i:(.*[ _.-])?id|id[ _.-].*|[rt]id|uuid|编号|序号)|.*[a-z](Id|ID)")
_COUNTER_NAME = re.compile(
    r"#|(s\.? ?)?(no|nr|num|number)\.?|index|row(names)?|obs|day|example|instance|sample|case|record"
    r"|patient|student|customer|unnamed: 0",
    re.IGNORECASE,
)
_REMARK_NAME = re.compile(r"(note|remark|comment)s?", re.IGNORECASE)
_TARGET_NAME = re.compile(
    r"target|class|label|outcome|response|species|diagnosis|survived|churn", re.IGNORECASE
)


def suggested(
    frame: pd.DataFrame,
    name: str = "table",
    *,
    nameless_first: bool = False,
    spared: Collection[str | None] = (),
) -> Dataset:
    """`spared` columns are kept whatever they look like."""
    if not len(frame.columns):
        raise InputError("The table has no columns.")
    reasons = {
        column: reason
        for place, column in enumerate(frame.columns)
        if column not in spared
        and (reason := _reason_to_leave_out(frame[column], place == 0, nameless_first and place == 0))
    }
    if len(frame.columns) - len(reasons) < 2:  # a poor column is better than none
        reasons = {column: reason for column, reason in reasons.items() if reason == FREE_TEXT}
    usable = [column for column in frame.columns if column not in reasons]
    target = _target(frame, usable or list(frame.columns))
    return Dataset(frame, [column for column in usable if column != target], target, name, unsuited=reasons)


def with_roles(
    data: Dataset,
    target: str | None = None,
    features: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    include: Sequence[str] = (),
    positive: object = None,
) -> Dataset:
    target = data.target if target is None else str(target)
    ignore, include = column_list(ignore), column_list(include)
    data.require([target, *ignore, *include])
    if features is None:
        usable = {data.target, *data.features, *include} - {target}
        features = [column for column in data.frame.columns if column in usable]
    if positive is None and target == data.target:
        positive = data.positive
    return replace(
        data,
        target=target,
        features=[column for column in column_list(features) if column not in ignore],
        positive=None if positive is None else label_name(positive),
    )


def column_list(columns: Sequence[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else list(map(str, columns))


def _reason_to_leave_out(column: pd.Series, first: bool, nameless: bool) -> str | None:
    name, count = str(column.name), column.count()
    if len(column) >= 5 and count < len(column) / 4:
        return "mostly gaps" if count else "empty"
    if count < 2:
        return None
    if _IDENTIFIER_NAME.fullmatch(name) and column.nunique() > count / 2 and column.dtype.kind != "f":
        return "an identifier"
    if column.dtype.kind in "iuf":
        # Distinct numbers prove nothing: it takes a count of the rows, and a name or a length to match.
        named = nameless or _COUNTER_NAME.fullmatch(name)
        if not (column.dtype.kind == "i" and (named or (first and count >= 30 and len(name) > 2))):
            return None
        counts = column.iloc[0] in (0, 1) and (np.diff(column) == 1).all()
        return "row numbers" if counts or (nameless and column.is_unique) else None
    distinct, sample = column.nunique(), column.dropna().head(500)
    if distinct > 2 and sample.str.fullmatch(f"({DATE})([ T].*)?").all():
        return "dates"
    words = sample.str.count(" ").mean() + 1
    if (distinct > max(2, 0.7 * count) and words >= 2.5) or (distinct > MOST_CLASSES and words >= 6):
        return FREE_TEXT
    if distinct == count and (count >= 6 or nameless or _COUNTER_NAME.fullmatch(name)):
        return "an identifier"
    return "nearly all different" if distinct > max(MOST_CLASSES, count / 2) else None


def _target(frame: pd.DataFrame, usable: list[str]) -> str:
    """The last column, unless another is named like a target and the last does not answer yes or no."""
    usable = [column for column in usable if not _REMARK_NAME.fullmatch(column)] or usable
    named = [column for column in usable if _TARGET_NAME.fullmatch(column)]
    if not named and "x" not in map(str.casefold, usable):  # beside x, y may be a coordinate
        named = [column for column in usable if column.casefold() == "y"]
    return named[-1] if named and not _answers_yes_or_no(frame[usable[-1]]) else usable[-1]


def _answers_yes_or_no(column: pd.Series) -> bool:
    words = column.dropna().unique()[:3] if column.dtype == "str" else [""]
    return {word.casefold() for word in words} <= POSITIVE_WORDS | NEGATIVE_WORDS
