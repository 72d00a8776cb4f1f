"""Running a lesson's recipe for a page: cached, with progress, and given up when a newer change comes."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlviz import progress
from mlviz.lessons.recipe import Recipe
from mlviz.player.payload import payload

_MOST_CACHED_BYTES = 48_000_000
_QUIET_SECONDS, _REPORT_SECONDS = 0.4, 0.15


@dataclass(frozen=True)
class Built:
    payload: str
    code: str


class _SharedCache:
    """The most recently used scenes, bounded in bytes. Never for a visitor's own table."""

    def __init__(self) -> None:
        self._entries: OrderedDict[str, Built] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: str, make: Callable[[], Built]) -> Built:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key]
        built = make()
        with self._lock:
            self._bytes += len(built.payload) * (key not in self._entries)
            self._entries[key] = built
            while self._bytes > _MOST_CACHED_BYTES:
                self._bytes -= len(self._entries.popitem(last=False)[1].payload)
        return built


shared = _SharedCache()


def build(recipe: Recipe) -> Built:
    return Built(payload(recipe.value.scene), recipe.code())


def build_for_page(key: str, plan: Callable[[], Recipe], bar: DeltaGenerator, *, private: bool) -> Built:
    """`key` stands for the settings and the whole content of the table."""
    due = quiet_until = time.monotonic() + _QUIET_SECONDS

    def report(share_done: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            bar.progress(min(share_done, 1.0))  # where Streamlit stops this run if a newer one is waiting
            due = time.monotonic() + _REPORT_SECONDS

    def make() -> Built:
        try:
            with progress.listening(report):
                return build(plan())
        finally:
            if due > quiet_until:
                bar.empty()

    if not private:
        return shared.get(key, make)
    if st.session_state.get("built", ("",))[0] != key:
        st.session_state["built"] = key, make()
    return st.session_state["built"][1]
