"""The page of any lesson: settings at the side, the player, and the reading below it."""

import time
from urllib.parse import urlencode

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import mlviz
from mlviz.datasets import Dataset
from mlviz.datasets.bundled import bundled, bundled_tables
from mlviz.errors import InputError
from mlviz.lessons import links
from mlviz.lessons.data_choice import OWN
from mlviz.lessons.lesson import Lesson
from mlviz.lessons.settings import Values
from mlviz.ui.building import Job, build_for_page, showing_progress
from mlviz.ui.controls import control, example_picker, message
from mlviz.ui.lesson_state import LessonState, lesson_state
from mlviz.ui.mount import mount
from mlviz.ui.own_table import own_table_button
from mlviz.ui.reading import reading
from mlviz.ui.sharing import Sharing


def lesson_page(lesson: Lesson) -> None:
    st.sidebar.title(lesson.title, anchor=False)  # first, so that the player is never pushed aside
    state = lesson_state(lesson)
    values, problem, data, built = Values(state.values), state.refusal, None, None
    try:
        data = lesson.choose_data(values, state.own)
    except InputError as error:
        problem = problem or str(error)
    fields = links.written(lesson, values)
    table = state.table if fields.get("data") == OWN else None
    job = Job(lesson.path, values, data)
    sharing, reply = Sharing(job, fields, table), None
    if table:
        fields = fields | (
            {"table": table.text} if not table.private and table.text else {"own": table.digest}
        )
    bar = st.container(key="progress").empty()
    if not problem:
        try:
            with showing_progress(bar):
                built = build_for_page(f"{lesson.path}?{urlencode(fields)}", job, private=table is not None)
                reply = state.request and {"token": state.request["token"], **sharing.answer(state.request)}
        except InputError as error:
            problem = str(error)
    query = "" if state.refusal else urlencode(fields | ({"example": state.example} if state.example else {}))
    mount(
        f"{lesson.path}.player",
        state.react,
        path=lesson.path,
        payload=built and built.payload,
        problem=problem,
        query=query,
        seek=state.seek,
        settings=_described(lesson, values),
        reply=reply,
    )
    state.request = None
    _let_the_picture_go_first(bar)
    with st.sidebar:
        _settings(state, values)
    reading(state, values, built)


def _let_the_picture_go_first(bar: DeltaGenerator) -> None:
    """The browser lays out all that has arrived before it paints, so the controls are sent a moment later."""
    time.sleep(0.04)
    if "has seen a player" not in st.session_state:  # its code and the controls' have yet to be loaded
        st.session_state["has seen a player"] = True
        for _ in range(3):
            bar.empty()  # React holds a new kind of element back for 300 ms, unless something arrives after it
            time.sleep(0.05)


def _settings(state: LessonState, values: Values) -> None:
    example_picker(state)
    table = _table(state, values)
    settings = [setting for setting in state.lesson.active(values) if not setting.hidden]
    for setting in settings:
        if not setting.more:
            control(state, setting, values[setting.key], table)
            if setting.key == "data":
                own_table_button()
    with st.container():
        if state.complaint:
            message(state.complaint)
    if more := [setting for setting in settings if setting.more]:
        with st.expander("More settings", key=f"{state.lesson.path}.more", on_change="rerun") as section:
            for setting in more if section.open else ():
                control(state, setting, values[setting.key], table)


def _described(lesson: Lesson, values: Values) -> dict[str, str]:
    """The settings in words, for the player to say how a pinned run differs."""
    return {setting.label: setting.describe(values[setting.key]) for setting in lesson.active(values)}


def _table(state: LessonState, values: Values) -> Dataset | None:
    """The table whose columns the controls offer, even while the settings do not suit it."""
    source = values.get("data")
    table = state.own if source == OWN else bundled(source) if source in bundled_tables() else None
    if table is None or values.get("target") not in table.frame.columns:
        return table
    return mlviz.load(table, target=values.target)
