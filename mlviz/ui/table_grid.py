"""Typing a table, or editing the present one, in a grid."""

from dataclasses import dataclass, replace
from itertools import product
from string import ascii_uppercase

import pandas as pd
import streamlit as st

from mlviz.datasets.bundled import bundled, bundled_tables
from mlviz.datasets.limits import MOST_COLUMNS
from mlviz.datasets.reader.corrections import Corrections
from mlviz.datasets.writing import corrections_for, csv_text, rows_of
from mlviz.ui import visitor
from mlviz.ui.table_draft import Draft, about_columns, current_draft

MOST_CELLS = 300_000
_KEY = "table grid"
# The names are a row of cells, under letters: so they can be edited, and Streamlit never interprets them.
_LETTERS = [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))]
_BLANK = [["x1", "x2", "y"], *[["", "", ""]] * 6]


@dataclass
class _Grid:
    base: list[list[str]]  # the widget keeps its edits relative to these rows
    rows: list[list[str]]
    draft: Draft | None  # the one that was current when the grid last changed
    name: str
    given: Corrections
    serial: int = 0
    edited: bool = False

    @property
    def key(self) -> str:
        return f"{_KEY} {self.serial}"

    def restart(self, rows: list[list[str]]) -> None:
        self.base, self.rows, self.serial = rows, rows, self.serial + 1


def grid() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        tables = bundled_tables()
        st.selectbox(
            "Edit a copy of a bundled table",
            sorted(tables, key=lambda name: tables[name].title),
            None,
            lambda name: tables[name].title,
            key="table copy",
            on_change=_copy,
            placeholder="Choose a table",
            width=300,
        )
        st.button("Start a blank table", on_click=_blank)
        widen = st.button("Add a column")
    state, draft = st.session_state.get(_KEY), current_draft()
    if state is None or state.draft is not draft:
        if draft and draft.reading.data and draft.reading.data.frame.size > MOST_CELLS:
            st.caption(f"The grid holds {MOST_CELLS:,} cells at most. Edit this table in a spreadsheet.")
            return
        state = _start(draft)
    if widen and len(state.rows[0]) < MOST_COLUMNS:
        state.restart([[*row, ""] for row in state.rows])
    elif state.key not in st.session_state:  # it has been off the screen, and has lost its edits
        state.restart(state.rows)
    _editor(state)
    st.caption(
        "The first row holds the names. Double-click a cell to change it, or paste a block from a spreadsheet. "
        "To delete rows, tick them at the left and press Delete."
    )


def _copy() -> None:
    if name := st.session_state["table copy"]:
        visitor.use_table(bundled(name))
        st.session_state["table copy"] = None


def _blank() -> None:
    _start(None)


def _start(draft: Draft | None) -> _Grid:
    previous = st.session_state.get(_KEY)
    rows, name, given = _BLANK, "Typed table", Corrections(separator=",", header=1)
    if draft and (data := draft.reading.data):
        unsettled = [asked.column for asked in draft.reading.questions]
        rows, name, given = rows_of(data), draft.name, corrections_for(data, unsettled)
    st.session_state[_KEY] = _Grid(
        rows, rows, current_draft(), name, given, previous.serial + 1 if previous else 0
    )
    return st.session_state[_KEY]


def _editor(state: _Grid) -> None:
    letters = _LETTERS[: len(state.base[0])]
    edited = st.data_editor(
        pd.DataFrame(state.base, columns=letters, dtype="str"),
        key=state.key,
        num_rows="dynamic",
        hide_index=True,
        height=270,
        row_height=28,
        placeholder="",
    )
    rows = edited.fillna("").to_numpy().tolist() or [[""] * len(letters)]
    if rows == state.rows:
        return
    given = state.draft.given if state.edited and state.draft else state.given
    if len(rows) < len(state.rows):  # the rows' numbers have changed
        given = replace(given, skip=(), keep=())
    state.rows, state.edited = rows, True
    state.draft = Draft(
        state.name, csv_text(rows), about_columns(given, [name.strip() for name in rows[0]]), False
    )
    state.draft.read()
