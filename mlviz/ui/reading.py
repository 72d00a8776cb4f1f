"""Below the player: things to try, the idea, and the code. Few elements, as each is sent on every rerun."""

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
    st.html("<h2 class='mlviz-heading'>Things to try</h2>")
    with st.container(horizontal=True, key="tries"):
        for example in lesson.examples:
            if example.prompt:
                label = f"**{example.label}** {example.prompt}"
                st.button(label, on_click=state.open_example, args=(example,), width="stretch", wrap=True)
    st.markdown(_idea(lesson), unsafe_allow_html=True)
    # An expander that reruns when opened costs nothing while it is shut.
    with st.expander("The code", key="code", on_change="rerun") as section:
        if section.open:
            if built:
                st.markdown("This run, for a script or a notebook:")
                st.code(built.code, wrap_lines=True)
            st.markdown("The algorithm, exactly as mlviz runs it:")
            st.code(_source(lesson))
    if lesson.data(values) and (about := bundled_tables().get(values.data)):
        st.caption(f"{about.title}: {about.credit} Licence: {about.licence}")


@cache
def _idea(lesson: Lesson) -> str:
    parts = [
        f"## The idea\n\n{lesson.idea}",
        "\n- ".join(["### Strengths\n", *lesson.strengths]),
        "\n- ".join(["### Weaknesses\n", *lesson.weaknesses]),
    ]
    columns = "".join(f"<div>\n\n{part}\n\n</div>" for part in parts)
    return f'<div class="mlviz-idea">{columns}</div>\n\n{" ".join(lesson.closing.split())}'


@cache
def _source(lesson: Lesson) -> str:
    return "\n\n".join(getsource(part) for part in lesson.source)
