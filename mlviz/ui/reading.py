"""Below the player: things to try, the idea, and the code."""

from functools import cache
from inspect import getsource

import streamlit as st

from mlviz.datasets.bundled import bundled_tables
from mlviz.lessons.lesson import Lesson
from mlviz.lessons.settings import Values
from mlviz.ui.building import Built
from mlviz.ui.lesson_state import LessonState


def reading(state: LessonState, values: Values, built: Built | None) -> None:
    lesson = state.lesson
    st.header("Things to try", anchor=False)
    tries = [example for example in lesson.examples if example.prompt]
    for column, example in zip(st.columns(len(tries), border=True), tries, strict=True):
        column.markdown(example.prompt)
        column.button(example.label, key=f"try {example.key}", on_click=state.open_example, args=(example,))
    st.header("The idea", anchor=False)
    idea, strengths, weaknesses = st.columns([2, 1, 1], gap="large")
    idea.markdown(lesson.idea)
    strengths.markdown("\n- ".join(["**Strengths**", *lesson.strengths]))
    weaknesses.markdown("\n- ".join(["**Weaknesses**", *lesson.weaknesses]))
    if lesson.closing:
        # st.html would strip the drawings.
        st.markdown(" ".join(lesson.closing.split()), unsafe_allow_html=True)
    # An expander that reruns when opened costs nothing while it is shut.
    with st.expander("This run in Python", key="python", on_change="rerun") as section:
        if section.open and built:
            st.code(built.code, wrap_lines=True)
    with st.expander("The algorithm, as mlviz runs it", key="source", on_change="rerun") as section:
        if section.open:
            st.code(_source(lesson))
    if lesson.data(values) and (about := bundled_tables().get(values.data)):
        st.caption(f"{about.title}: {about.credit} Licence: {about.licence}")


@cache
def _source(lesson: Lesson) -> str:
    return "\n\n".join(getsource(part) for part in lesson.source)
