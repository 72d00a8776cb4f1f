"""Where to go next with a table."""

from html import escape

import streamlit as st

from mlviz.datasets import Dataset
from mlviz.lessons.catalog import lessons
from mlviz.ui.navigation import page_file
from mlviz.ui.table_fit import misfit


def lesson_links(data: Dataset) -> None:
    unsuited: dict[str, list[str]] = {}
    with st.container(key="table-lessons", gap=None):
        st.subheader("Watch it in", anchor=False)
        for lesson in lessons().values():
            if reason := misfit(lesson, data):
                unsuited.setdefault(reason, []).append(lesson.title)
            else:
                st.page_link(page_file(lesson), label=f"{lesson.title} →")
    for reason, titles in unsuited.items():
        st.html(f'<p class="table-note"><b>Not {escape(", ".join(titles))}.</b> {escape(reason)}</p>')
