"""Links: `?v=1&key=value&...&step=N`. Every setting that applies is written, so no default can alter one."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from mlviz.datasets import Dataset
from mlviz.errors import InputError
from mlviz.lessons.data_choice import OWN
from mlviz.lessons.lesson import Lesson
from mlviz.lessons.settings import Number, Setting, Values
from mlviz.lessons.stored_table import table_from_text, table_text

VERSION = "1"
_STEP = Number("step", "step", "", 0, 0, 1e9)


@dataclass(frozen=True)
class Opened:
    """What a link or a lesson file asks for."""

    values: Values
    step: int | None = None
    example: str | None = None
    table: Dataset | None = None


def written(lesson: Lesson, values: Values) -> dict[str, str]:
    active = [setting for setting in lesson.active(values) if values[setting.key] is not None]
    return {"v": VERSION} | {setting.key: setting.write(values[setting.key]) for setting in active}


def sealed(lesson: Lesson, fields: Mapping[str, str]) -> str:
    """A query string with a check at its front, so that one that is cut short or mangled is noticed."""
    return urlencode({"v": VERSION, "check": _check(lesson, fields)} | dict(fields))


def link(
    lesson: Lesson, given: Mapping[str, Any], table: Dataset | None = None, step: int | None = None
) -> str:
    """The path and query that open a lesson with these settings, on a small table if one is given."""
    values = lesson.values({"data": OWN, **given} if table is not None else given)
    lesson.choose_data(values, table)
    fields = written(lesson, values)
    if table is not None:
        text = table_text(table)
        if text is None:
            raise InputError("This table is too big for a link.")
        fields["table"] = text
    return f"{lesson.path}?{sealed(lesson, fields)}" + ("" if step is None else f"&step={step}")


def read(lesson: Lesson, fields: Mapping[str, str]) -> Opened:
    """Keys that mlviz does not know, such as those that mail programs add, are ignored."""
    version = fields.get("v")
    if version not in (None, VERSION):
        raise InputError(
            f"It has format version “{version}”, and this mlviz reads version {VERSION}. Update mlviz."
        )
    examples = {example.key: example for example in lesson.examples}
    name = fields.get("example")
    given: dict[str, Any] = {}
    step = None
    if version is None:  # typed by hand: an example, and changes to it
        name = name or lesson.examples[0].key
        if name not in examples:
            raise InputError(f"There is no example “{name}”. There are: {', '.join(examples)}.")
        given, step = dict(examples[name].values), examples[name].step
    changes = _read_settings(list(lesson.settings), fields)
    declared = lesson.declared(lesson.values(given | changes))
    changes = _read_settings(declared, fields)
    values = lesson.changed(lesson.values(given), changes) if version is None else lesson.values(changes)
    signed = {key: text for key, text in fields.items() if key in changes or key == "table"}
    if "check" in fields and fields["check"] != _check(lesson, signed):
        raise InputError("Part of it is missing or was changed. Ask for the link again, and copy all of it.")
    return Opened(
        values,
        _read_settings([_STEP], fields).get("step", step),
        name if name in examples and (version or not changes) else None,
        table_from_text(fields["table"]) if "table" in fields else None,
    )


def _read_settings(settings: list[Setting], fields: Mapping[str, str]) -> dict[str, Any]:
    values = {}
    for setting in settings:
        if setting.key in fields:
            try:
                values[setting.key] = setting.read(fields[setting.key])
            except InputError as error:
                raise InputError(f"Its setting “{setting.key}” is wrong: {error}") from None
    return values


def _check(lesson: Lesson, fields: Mapping[str, str]) -> str:
    signed = sorted((key, text) for key, text in fields.items() if text and key not in ("v", "example"))
    text = f"{lesson.path}?" + urlencode(signed, errors="replace")
    return f"{zlib.crc32(text.encode()):08x}"
