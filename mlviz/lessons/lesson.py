"""A lesson, declared once. Its controls, links, examples, exports and code all come from this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from mlviz.datasets import Dataset
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.recipe import Recipe
from mlviz.lessons.settings import FromData, Setting, Values

Group = Literal["Start", "Linear models", "Trees", "Evaluation", "Going further"]
Event = Mapping[str, Any]


@dataclass(frozen=True)
class Example:
    """Settings that differ from the defaults. One with a `prompt` is also among the things to try."""

    key: str
    label: str
    values: Mapping[str, Any] = field(default_factory=dict)
    step: int | None = None  # where it opens, if not at the timeline's start; −1 is the last step
    prompt: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Lesson:
    path: str
    title: str
    group: Group
    order: int  # its place in the course
    blurb: str
    settings: Sequence[Setting]
    examples: Sequence[Example]  # the page opens on the first
    data: Callable[[Values], DataChoice | None]  # return the same few objects, not new ones
    plan: Callable[[Values, Any], Recipe]  # settings and the data's Recipe (or None) -> `shown(...)`
    idea: str  # Markdown
    strengths: Sequence[str]
    weaknesses: Sequence[str]
    source: Sequence[Any]  # the functions or modules of mlviz.algorithms to show
    closing: str = ""  # our own HTML, shown below the idea
    react: Callable[[Event, Values], Mapping[str, Any]] | None = None  # an event -> the settings it changes
    own_table: Mapping[str, Any] = field(default_factory=dict)  # settings to take with a newly brought table

    def values(self, given: Mapping[str, Any]) -> Values:
        """Every setting's value: as given, or else its default."""
        values = Values({setting.key: setting.default for setting in self.settings} | dict(given))
        choice = self.data(values)
        return Values(
            {setting.key: setting.default for setting in (choice.settings if choice else ())} | values
        )

    def declared(self, values: Values) -> list[Setting]:
        """The choice of "mode" if there is one, then the data's settings, then the lesson's own."""
        choice = self.data(values)
        return sorted(
            [*(choice.settings if choice else ()), *self.settings], key=lambda setting: setting.key != "mode"
        )

    def active(self, values: Values) -> list[Setting]:
        return [setting for setting in self.declared(values) if setting.when is None or setting.when(values)]

    def choose_data(self, values: Values, own: Dataset | None = None) -> Recipe | None:
        """The data for these values. It fills in those that were left to mlviz."""
        choice = self.data(values)
        if choice is None:
            return None
        data = choice.recipe(values, own)
        for setting in self.settings:
            if isinstance(setting, FromData) and not values[setting.key] and setting in self.active(values):
                values[setting.key] = next(iter(setting.options(data.value)), "")
        return data

    def recipe(self, given: Mapping[str, Any], own: Dataset | None = None) -> Recipe:
        """`.value` is what `mlviz.show` gives for these settings, and `.code()` the Python that does it."""
        values = self.values(given)
        return self.plan(values, self.choose_data(values, own))

    def changed(self, values: Values, changes: Mapping[str, Any]) -> Values:
        """The values after a change. What described the old data or mode does not outlive it."""
        kept = dict(values)
        before, after = self.data(values), self.data(Values(values | dict(changes)))
        if after and after is not before and values.get("data") not in (*after.sources, "own"):
            changes = {"data": after.sources[0], **changes}
        moved = {key for key, value in changes.items() if values.get(key) != value}
        stale = set()
        if after is not before or moved & {"data", "target"}:
            stale = {"features", "positive", *(["target"] if "data" in moved else [])}
        if stale or "features" in moved:
            stale |= {setting.key for setting in self.settings if setting.of_data}
        return self.values({key: value for key, value in kept.items() if key not in stale} | dict(changes))
