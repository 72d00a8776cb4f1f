"""Opening a lesson file."""

import streamlit as st

from mlviz.errors import InputError
from mlviz.lessons.lesson_file import SUFFIX, read_lesson_file
from mlviz.ui.controls import message
from mlviz.ui.lesson_state import lesson_state
from mlviz.ui.navigation import page_file


def lesson_file_opener() -> None:
    upload = st.file_uploader(
        "Open a lesson file", type=SUFFIX, help="Save one from any lesson, under Share."
    )
    if upload is None:
        return
    try:
        lesson, opened = read_lesson_file(upload.getvalue())
    except InputError as error:
        message(str(error))
        return
    lesson_state(lesson).open(opened, private=True)
    st.switch_page(page_file(lesson))
