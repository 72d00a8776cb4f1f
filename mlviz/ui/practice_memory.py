"""Keeping a visitor's results in their browser tab, since a reload starts a new session on the server."""

from contextlib import suppress
from functools import cache
from typing import Any

import streamlit as st

from mlviz.practice import TOPICS
from mlviz.ui.practice_state import PracticeState

_KEY = "practice.memory"
_MOST_RESULTS = 2_000
# Until Python has heard what the tab holds, it sends null, so that nothing is overwritten.
_SCRIPT = """export default function ({ data, setTriggerValue }) {
  try {
    if (data.results !== null) sessionStorage.setItem("mlviz.practice", data.results);
    else setTriggerValue("recalled", { results: sessionStorage.getItem("mlviz.practice") ?? "" });
  } catch {
    // Storage is switched off, so the results last as long as the page.
  }
}"""


@cache
def _component() -> Any:
    return st.components.v2.component("mlviz_practice_memory", js=_SCRIPT)


def remember(state: PracticeState) -> None:
    def recalled() -> None:
        if event := st.session_state[_KEY].get("recalled"):
            state.results |= read_results(str(event.get("results")))
            state.recalled = True

    results = written_results(state.results) if state.recalled else None
    _component()(key=_KEY, data={"results": results}, on_recalled_change=recalled)


def written_results(results: dict[tuple[str, int], bool]) -> str:
    latest = list(results.items())[-_MOST_RESULTS:]
    return " ".join(f"{topic}:{seed}:{right:d}" for (topic, seed), right in latest)


def read_results(text: str) -> dict[tuple[str, int], bool]:
    """Whatever is damaged is skipped."""
    results = {}
    for entry in text.split()[-_MOST_RESULTS:]:
        with suppress(ValueError):
            topic, seed, right = entry.split(":")
            if topic in TOPICS:
                results[topic, int(seed)] = right == "1"
    return results
