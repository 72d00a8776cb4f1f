"""A Streamlit control for each kind of setting."""

from html import escape
from typing import Any

import streamlit as st

from mlviz.datasets import Dataset
from mlviz.lessons.settings import Choice, FromData, ManyFromData, Number, Setting, Switch
from mlviz.ui.lesson_state import LessonState

_SEGMENT_LETTERS = 22  # what fits across the sidebar


def message(text: str) -> None:
    """An error that may quote a user's text, which st.error would read as Markdown."""
    st.html(f'<p class="mlviz-message" role="alert">{escape(text)}</p>')


def example_picker(state: LessonState) -> None:
    examples = {example.key: example for example in state.lesson.examples}
    key = f"{state.lesson.path}.example"
    st.session_state[key] = state.example

    def chosen() -> None:
        if st.session_state[key]:
            state.open_example(examples[st.session_state[key]])

    st.selectbox(
        "Example",
        list(examples),
        None,
        lambda name: examples[name].label,
        key=key,
        on_change=chosen,
        placeholder="Your own settings",
        help="Each example sets up the whole page.",
    )


def control(state: LessonState, setting: Setting, value: Any, data: Dataset | None) -> None:
    key = f"{state.lesson.path}.{setting.key}"
    entered = f"{key} entered"
    # Sent back, the value just entered could land on top of the next one that the visitor is entering.
    shown_already = st.session_state.pop(entered, ()) == (value,) and key in st.session_state

    def show(shown: Any) -> None:
        if not shown_already:
            st.session_state[key] = shown

    def changed() -> None:
        chosen = st.session_state[key]
        if chosen is not None:
            chosen = tuple(chosen) if isinstance(chosen, list) else chosen
            state.change({setting.key: chosen})
            st.session_state[entered] = (chosen,)

    def typed() -> None:
        state.type_in(setting, st.session_state[key])
        st.session_state[entered] = () if state.complaint else (state.values.get(setting.key),)

    common: dict[str, Any] = {"key": key, "help": setting.help, "on_change": changed}
    if isinstance(setting, Choice):
        show(value)
        options, label = list(setting.options), setting.options.__getitem__
        if len(options) <= 3 and len("".join(setting.options.values())) <= _SEGMENT_LETTERS:
            st.segmented_control(
                setting.label, options, format_func=label, required=True, width="stretch", **common
            )
        else:
            st.selectbox(setting.label, options, format_func=label, **common)
    elif isinstance(setting, FromData | ManyFromData):
        if data is None:
            return
        names = list(setting.options(data))
        if isinstance(setting, FromData):
            show(value if value in names else None)
            st.selectbox(setting.label, names, **common)
        else:
            show([name for name in value or () if name in names])
            st.multiselect(setting.label, names, placeholder=f"All {len(data.features)}", **common)
    elif isinstance(setting, Switch):
        show(value)
        st.toggle(setting.label, **common)
    elif isinstance(setting, Number) and setting.step:
        kind = type(setting.default)
        show(kind(value))
        st.slider(setting.label, kind(setting.low), kind(setting.high), step=kind(setting.step), **common)
    else:
        show(setting.write(value))
        common["on_change"] = typed
        st.text_input(setting.label, autocomplete="off", **common)
