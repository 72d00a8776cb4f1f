"""What is kept for one visitor, and dropped when they leave: their table and each lesson's settings."""

from dataclasses import dataclass
from functools import cached_property

import streamlit as st

from mlviz.datasets import Dataset
from mlviz.lessons.data_choice import OWN
from mlviz.lessons.stored_table import digest, table_text


@dataclass(frozen=True, eq=False)
class OwnTable:
    data: Dataset
    private: bool  # then it stays out of the address bar, and so out of history and logs
    choices: int  # counts the times that the visitor chose a table; editing points is not one

    @cached_property
    def digest(self) -> str:
        return digest(self.data)

    @cached_property
    def text(self) -> str | None:
        return table_text(self.data)


def own_table() -> OwnTable | None:
    return st.session_state.get(OWN)


def use_table(data: Dataset, *, private: bool = True, everywhere: bool = True) -> None:
    """Make this the visitor's table. With `everywhere`, each lesson turns to it when it is next shown."""
    previous = own_table()
    st.session_state[OWN] = OwnTable(data, private, (previous.choices if previous else 0) + everywhere)


def arrive(path: str) -> None:
    if st.session_state.get("path") != path:
        st.session_state.update(path=path, link_unread=True)


def unread_link() -> dict[str, str]:
    """The query that the visitor came to this page with, once."""
    return st.query_params.to_dict() if st.session_state.pop("link_unread", False) else {}
