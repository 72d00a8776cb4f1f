"""Opening a lesson file."""

from functools import partial

import streamlit as st

from mlviz.errors import InputError
from mlviz.lessons.catalog import lessons
from mlviz.lessons.lesson_file import SUFFIX, read_lesson_file
from mlviz.lessons.links import Opened
from mlviz.ui.controls import message
from mlviz.ui.lesson_state import lesson_state
from mlviz.ui.navigation import page_file
from mlviz.ui.workers import considerately

_LARGE_BYTES = 20_000  # packed


def _read(content: bytes) -> tuple[str, Opened]:
    lesson, opened = read_lesson_file(content)
    return lesson.path, opened  # a worker cannot send a lesson back


def lesson_file_opener() -> None:
    upload = st.file_uploader(
        "Open a lesson file", type=SUFFIX, help="Save one from any lesson, under Share."
    )
    if upload is None:
        return
    try:
        path, opened = considerately(partial(_read, upload.getvalue()), large=upload.size > _LARGE_BYTES)
    except InputError as error:
        message(str(error))
        return
    lesson = lessons()[path]
    lesson_state(lesson).open(opened, private=True)
    st.switch_page(page_file(lesson))
