"""One visitor's settings for one lesson, and everything that changes them."""

from collections.abc import Mapping
from dataclasses import dataclass
from secrets import token_hex
from typing import Any

import streamlit as st

from mlviz.datasets import Dataset
from mlviz.datasets.editing import edited
from mlviz.errors import InputError
from mlviz.lessons import links
from mlviz.lessons.data_choice import OWN
from mlviz.lessons.lesson import Event, Example, Lesson
from mlviz.lessons.settings import Setting, Values
from mlviz.ui import visitor


@dataclass
class LessonState:
    lesson: Lesson
    values: Values
    example: str | None = None
    seek: tuple[str, int | None] = ("", None)  # a new token sends the player to the step, or to the start
    complaint: str = ""  # about what was just typed or clicked
    refusal: str = ""  # about a link, shown instead of any example
    table_choices: int = 0
    drawn: visitor.OwnTable | None = None  # edited points that must not replace a table the visitor brought
    request: Event | None = None  # for a link or a file, until it is answered

    @property
    def table(self) -> visitor.OwnTable | None:
        return self.drawn or visitor.own_table()

    @property
    def own(self) -> Dataset | None:
        return self.table.data if self.table else None

    def open(self, opened: links.Opened, *, private: bool = False) -> None:
        if opened.table is not None:
            visitor.use_table(opened.table, private=private, everywhere=False)
        self.values, self.example, self.seek = opened.values, opened.example, (token_hex(4), opened.step)
        self.complaint = self.refusal = ""
        self.drawn = None

    def open_example(self, example: Example) -> None:
        self.open(links.Opened(self.lesson.values(example.values), example.step, example.key))

    def open_link(self, fields: Mapping[str, str]) -> None:
        try:
            opened = links.read(self.lesson, fields)
            table = visitor.own_table()
            if "own" in fields and opened.table is None and not (table and table.digest == fields["own"]):
                raise InputError(
                    "It is for a table that is not in it. Load that table again, or ask for a lesson file."
                )
            self.open(opened)
        except InputError as error:
            self.refusal = f"This link cannot be opened. {error}\n\nOr choose an example in the settings."
            self.example = None

    def change(self, changes: Mapping[str, Any]) -> None:
        self.values = self.lesson.changed(self.values, changes)
        self.example, self.complaint, self.refusal = None, "", ""
        if "data" in changes:
            self.drawn = None

    def type_in(self, setting: Setting, text: str) -> None:
        try:
            self.change({setting.key: setting.read(text)})
        except InputError as error:
            self.complaint = f"{setting.label}: {error}"

    def turn_to_own_table(self) -> None:
        suggested = self.lesson.own_table.get("mode", self.values.get("mode"))
        if self.lesson.data(self.values) is None or suggested == self.values.get("mode"):
            self.values = self.lesson.values(self.values | dict(self.lesson.own_table))
        # Through "no data", so that what described the previous table is dropped even if that was "own" too.
        self.values = Values(self.values | {"data": ""})
        self.change({"data": OWN})
        self.seek = (token_hex(4), None)

    def react(self, event: Event) -> None:
        """To the knob, an edited point, or a click or drag that the lesson knows."""
        try:
            if event["name"] == "set":
                setting = next(setting for setting in self.lesson.settings if setting.key == event["key"])
                self.type_in(setting, str(event["value"]))
            elif event["name"] == "ask":
                self.request = event
            elif event["name"] == "edit":
                self._edit_points(event)
            elif self.lesson.react and (changes := self.lesson.react(event, self.values)):
                self.change(changes)
        except InputError as error:
            self.complaint = str(error)

    def _edit_points(self, event: Event) -> None:
        recipe = self.lesson.choose_data(self.values, self.own)
        if recipe is None:
            return
        plot, table = event["editable"], visitor.own_table()
        cells = {
            column: event[side] * spread + centre
            for side, column, centre, spread in zip(
                "xy", plot["columns"], plot["centre"], plot["spread"], strict=True
            )
            if side in event
        }
        data = edited(recipe.value, event.get("id"), cells, event.get("label"))
        brought = table is not None and table.private
        if brought and (self.drawn or self.values.data != OWN):
            self.drawn = visitor.OwnTable(data, private=False, choices=0)
        else:
            visitor.use_table(data, private=brought, everywhere=False)
        roles = {
            "data": OWN,
            "target": data.target,
            "features": tuple(data.features),
            "positive": data.positive or "",
        }
        self.values, self.example, self.complaint = Values(self.values | roles), None, ""


def lesson_state(lesson: Lesson) -> LessonState:
    key = f"lesson {lesson.path}"
    if key not in st.session_state:
        st.session_state[key] = LessonState(lesson, Values())
        st.session_state[key].open_example(lesson.examples[0])
    state: LessonState = st.session_state[key]
    table = visitor.own_table()
    if table and table.choices != state.table_choices:
        state.table_choices = table.choices
        state.turn_to_own_table()
    elif state.values.get("data") == OWN and state.own:
        named = {state.values.get("target"), *(state.values.get("features") or ())} - {"", None}
        if not named <= set(state.own.frame.columns):  # points drawn in another lesson have replaced it
            state.turn_to_own_table()
    if fields := visitor.unread_link():
        state.open_link(fields)
    return state
