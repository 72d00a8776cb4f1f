"""Running a lesson's recipe for a page: cached, with progress, and given up when a newer change comes."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlviz import progress
from mlviz.lessons.catalog import lessons
from mlviz.lessons.recipe import Recipe
from mlviz.lessons.settings import Values
from mlviz.player.payload import payload
from mlviz.ui.workers import considerately

_MOST_CACHED_BYTES = 16_000_000
_QUIET_SECONDS, _REPORT_SECONDS = 0.4, 0.15
_LARGE_CELLS = 50_000


@dataclass(frozen=True)
class Built:
    payload: str
    code: str


@dataclass(frozen=True)
class Job:
    """What a page shows, in a form that can be sent to a worker."""

    path: str
    values: Values
    data: Recipe | None

    @property
    def large(self) -> bool:
        """Just preparing such a table takes a while, before any progress is reported."""
        return self.data is not None and self.data.value.frame.size > _LARGE_CELLS

    def recipe(self) -> Recipe:
        return lessons()[self.path].plan(self.values, self.data)

    def build(self) -> Built:
        return build(self.recipe())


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


@contextmanager
def showing_progress(bar: DeltaGenerator) -> Iterator[None]:
    due = quiet_until = time.monotonic() + _QUIET_SECONDS

    def report(share_done: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            bar.progress(min(share_done, 1.0))  # where Streamlit stops this run if a newer one is waiting
            due = time.monotonic() + _REPORT_SECONDS

    try:
        with progress.listening(report):
            yield
    finally:
        if due > quiet_until:
            bar.empty()


def build_for_page(key: str, job: Job, *, private: bool) -> Built:
    """`key` stands for the settings and the whole content of the table."""

    def make() -> Built:
        return considerately(job.build, large=job.large)

    if not private:
        return shared.get(key, make)
    if st.session_state.get("built", ("",))[0] != key:
        st.session_state["built"] = key, make()
    return st.session_state["built"][1]
