"""The table that a visitor is bringing, with their corrections. It lives in their session only."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from mlviz.datasets import Dataset
from mlviz.datasets.reader import read
from mlviz.datasets.reader.corrections import Corrections, Reading
from mlviz.datasets.targets import class_names
from mlviz.datasets.writing import corrections_for, csv_text, rows_of
from mlviz.errors import InputError
from mlviz.ui import visitor
from mlviz.ui.workers import considerately

_KEY = "table draft"
_LARGE_BYTES = 200_000
_RENAMING = {"encoding", "separator", "header", "quotes", "wrap", "transpose"}
_UNDONE_IF_WRONG = {"kinds", "skip", "gaps"}  # their controls show only beside a table


@dataclass
class Draft:
    name: str
    content: bytes | str | None  # None for a table that came from elsewhere, until it is corrected
    given: Corrections = field(default_factory=Corrections)
    is_file: bool = True  # or else mlviz wrote the content, from a table or the grid
    reading: Reading = field(default_factory=Reading)
    beside: visitor.OwnTable | None = None  # the visitor's table when this was last read
    complaint: str = ""  # about a correction that was not made

    def read(self) -> None:
        """The lessons get the table as soon as nothing about it is in doubt."""
        if self.content is None and self.reading.data:
            self.content = csv_text(rows_of(self.reading.data))
        content = self.content or ""
        try:
            self.reading = considerately(
                partial(read, content, self.name, self.given), large=len(content) > _LARGE_BYTES
            )
        except InputError as error:
            self.reading = Reading(problem=str(error))
        data = self.reading.data
        if data and not self.reading.questions:
            if data.positive not in class_names(data):
                data = self.reading.data = replace(data, positive=None)
            visitor.use_table(replace(data, notes=()))  # the preview has said them
        self.beside = visitor.own_table()
        st.session_state[_KEY] = self

    def correct(self, **changes: Any) -> None:
        """What was said about the columns does not outlive a change that may rename them."""
        before, readable = self.given, self.reading.data is not None
        given = Corrections() if "sheet" in changes else before
        self.given = replace(about_columns(given, ()) if _RENAMING & set(changes) else given, **changes)
        self.read()
        self.complaint = self.reading.problem if readable and set(changes) <= _UNDONE_IF_WRONG else ""
        if self.complaint:
            self.given = before
            self.read()

    def answer(self, fix: Mapping[str, Any]) -> None:
        merged = self.given.plus(fix)
        self.correct(**{keyword: getattr(merged, keyword) for keyword in fix})

    def use_features(self, features: Collection[str]) -> None:
        data = self.reading.data
        assert data is not None
        ignored = [
            name for name in data.frame.columns if name not in (*features, data.target, *data.unsuited)
        ]
        self.correct(include=list(features), ignore=ignored, target=data.target)


def about_columns(given: Corrections, names: Collection[str]) -> Corrections:
    """Without what it says of any other column."""
    kept = {
        key: [name for name in getattr(given, key) if name in names] for key in ("ignore", "include", "merge")
    }
    kinds = {name: kind for name, kind in (given.kinds or {}).items() if name in names}
    given = replace(
        given, ignore=kept["ignore"], include=kept["include"], merge=kept["merge"], kinds=kinds or None
    )
    return given if given.target in names else replace(given, target=None, positive=None)


def current_draft() -> Draft | None:
    """A table that came another way since, from a link or by editing points, takes the draft's place."""
    draft, table = st.session_state.get(_KEY), visitor.own_table()
    if table and not (draft and draft.beside is table):
        draft = st.session_state[_KEY] = _draft_of(table.data)
    return draft


def _draft_of(data: Dataset) -> Draft:
    reading = Reading(data, rows=range(2, len(data) + 2))
    return Draft(data.name, None, corrections_for(data), False, reading, visitor.own_table())
