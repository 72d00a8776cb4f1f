"""Bringing a table: the ways in and the preview, for the page and for each lesson's dialog."""

from importlib.resources import files
from pathlib import PurePath

import streamlit as st

from mlviz.datasets.limits import LIMITS
from mlviz.ui import visitor
from mlviz.ui.table_draft import Draft, current_draft
from mlviz.ui.table_grid import grid
from mlviz.ui.table_preview import preview

_STYLE = f"<style>{(files('mlviz.ui') / 'table_preview.css').read_text('utf-8')}</style>"
_WAYS = ("Upload or paste", "Type or edit")


def own_table_button() -> None:
    if st.button("Use your own table", type="tertiary", icon=":material/upload:"):
        _dialog()


@st.dialog("Your table", width="large", on_dismiss="rerun")
def _dialog() -> None:
    corner = st.container(horizontal=True, horizontal_alignment="distribute")
    with corner:
        way = way_picker()
    draft = bring_table(way)
    table = visitor.own_table() if draft and draft.reading.data and not draft.reading.questions else None
    if corner.button("Show it in this lesson", type="primary", disabled=not table) and table:
        visitor.use_table(table.data, private=table.private)  # the lesson may have turned to other data since
        if draft:
            draft.beside = visitor.own_table()
        st.rerun()


def way_picker() -> str | None:
    return st.segmented_control(
        "Way in", _WAYS, default=_WAYS[0], required=True, key="table way", label_visibility="collapsed"
    )


def bring_table(way: str | None) -> Draft | None:
    st.html(_STYLE)
    with st.container():
        if way == _WAYS[1]:
            grid()
        else:
            _upload_or_paste()
    if draft := current_draft():
        preview(draft)
    st.caption(
        f"Limits: {LIMITS}. Your table is seen by no other visitor, and is dropped soon after you leave."
    )
    return draft


def _upload_or_paste() -> None:
    upload, paste = st.columns(2, gap="medium")
    upload.file_uploader("Upload a file: CSV, TSV, text, xlsx or ARFF", key="table file", on_change=_uploaded)
    with paste.container(horizontal=True, vertical_alignment="bottom"):
        st.text_area(
            "Or paste from a spreadsheet, a PDF or Markdown",
            key="table text",
            on_change=_pasted,
            height=96,
            placeholder="Outlook  Wind    Play\nSunny    Weak    No",
        )
        st.button("Read it", on_click=_pasted)


def _uploaded() -> None:
    if file := st.session_state["table file"]:
        Draft(PurePath(file.name).stem, file.getvalue()).read()


def _pasted() -> None:
    if (text := st.session_state["table text"]).strip():
        Draft("Pasted table", text).read()
