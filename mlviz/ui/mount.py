"""The player as a Streamlit component."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

from mlviz.lessons.lesson import Event
from mlviz.ui.routes import script_urls

_SCRIPT = (files("mlviz.ui") / "mount.js").read_text("utf-8")


@cache
def _component() -> Any:
    return st.components.v2.component("mlviz_player", js=_SCRIPT, isolate_styles=False)


def mount(key: str, on_event: Callable[[Event], None], **data: Any) -> None:
    def changed() -> None:
        if event := st.session_state[key].get("event"):
            on_event(event)

    _component()(key=key, data={"scripts": script_urls(), **data}, on_event_change=changed)
