"""How a table was understood. Users' text reaches the page only as escaped HTML or as a list's options."""

from html import escape

import streamlit as st

from mlviz.datasets import Dataset
from mlviz.datasets.dataset import counted
from mlviz.datasets.frames import as_text
from mlviz.datasets.reader.corrections import Reading
from mlviz.ui import visitor
from mlviz.ui.controls import message
from mlviz.ui.table_corrections import file_controls, role_controls, sheet_picker
from mlviz.ui.table_draft import Draft

_FIRST_ROWS, _LAST_ROWS, _LONGEST_CELL, _MOST_LINES = 5, 2, 60, 5


def preview(draft: Draft) -> None:
    reading, table = draft.reading, visitor.own_table()
    sheet_picker(draft)
    if reading.problem:
        message(
            reading.problem
            + (f"\nThe lessons still have your previous table, {table.data.name}." if table else "")
        )
    for number, question in enumerate(reading.questions[:_MOST_LINES]):
        with st.container(horizontal=True, vertical_alignment="center", key=f"table-question-{number}"):
            st.html(f'<p role="alert">{escape(question.text)}</p>')
            for label, fix in question.fixes.items():
                st.button(label, key=f"table fix {number} {label}", on_click=draft.answer, args=(fix,))
    with st.container():
        if reading.data:
            _understood(draft, reading.data)
        if draft.complaint:
            message(draft.complaint)
    file_controls(draft)


def _understood(draft: Draft, data: Dataset) -> None:
    reading = draft.reading
    gaps = int(data.frame.isna().sum().sum())
    size = (
        f"{counted(len(data), 'row')} × {counted(len(data.frame.columns), 'column')}, {counted(gaps, 'gap')}"
    )
    status = (
        "Answer above, and the lessons will use it." if reading.questions else "Every lesson now uses it."
    )
    st.html(
        f'<p class="table-summary" role="status"><b>{escape(data.name)}</b>: {size}. {status}</p>{_table(data, reading)}'
    )
    with st.container(gap=None):
        for number, (column, reason) in enumerate(list(data.left_out.items())[:_MOST_LINES]):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(
                    f'<p class="table-note">“{escape(column)}” is left out: {reason}.</p>', width="content"
                )
                st.button(
                    "Bring it back",
                    key=f"table-back-{number}",
                    type="tertiary",
                    on_click=draft.use_features,
                    args=([*data.features, column],),
                )
        if reading.notes:
            st.html("".join(f'<p class="table-note">{escape(note)}</p>' for note in reading.notes))
    if all(
        question.column for question in reading.questions
    ):  # until the rows are settled, nor are the names
        role_controls(draft, data)


def _table(data: Dataset, reading: Reading) -> str:
    places = list(range(len(data)))
    cut = len(places) > _FIRST_ROWS + _LAST_ROWS + 1
    places = places[:_FIRST_ROWS] + places[-_LAST_ROWS:] if cut else places
    shown, features = data.frame.iloc[places], set(data.features)
    heads, lines = [], [[f"<th>{reading.rows[place]:,}</th>"] for place in places]
    for name in data.frame.columns:
        role = "target" if name == data.target else "feature" if name in features else "unused"
        style = f'class="{role}{" number" * data.is_numeric(name)}"'
        heads.append(f"<th {style}><b>{escape(name)}</b><small>{_kind(data, name, role)}</small></th>")
        for line, cell in zip(lines, as_text(shown[name]), strict=True):
            text = (
                escape(cell[:_LONGEST_CELL]) + "…" * (len(cell) > _LONGEST_CELL)
                if isinstance(cell, str)
                else "<i>gap</i>"
            )
            line.append(f"<td {style}>{text}</td>")
    body = "".join(
        f"<tr{' class=after-cut' * (cut and number == _FIRST_ROWS)}>{''.join(line)}</tr>"
        for number, line in enumerate(lines)
    )
    head = f"<tr><th>row</th>{''.join(heads)}</tr>"
    return f'<div class="table-preview" tabindex="0"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>'


def _kind(data: Dataset, name: str, role: str) -> str:
    column = data.frame[name]
    kind = "number" if data.is_numeric(name) else counted(column.nunique(), "category", "categories")
    gaps = int(column.isna().sum())
    return (
        ", ".join(filter(None, [kind, counted(gaps, "gap") if gaps else ""]))
        + f"<br>{role.replace('unused', 'left out')}"
    )
