"""A lesson file: what a link holds, as JSON, with a table of any size."""

import gzip
import json
import zlib
from collections.abc import Mapping
from dataclasses import replace
from io import BytesIO

from mlviz.datasets import Dataset
from mlviz.errors import InputError
from mlviz.lessons import links
from mlviz.lessons.catalog import lessons
from mlviz.lessons.data_choice import OWN
from mlviz.lessons.lesson import Lesson
from mlviz.lessons.stored_table import table_from_record, table_record

SUFFIX = ".mlviz"
MOST_UNPACKED_BYTES = 120_000_000


def lesson_file(lesson: Lesson, fields: Mapping[str, str], table: Dataset | None) -> bytes:
    """`fields` are those of the link. Gzip keeps the largest table within the upload limit, and checks it."""
    record = {
        "lesson": lesson.path,
        "settings": dict(fields),
        "table": None if table is None else table_record(table),
    }
    return gzip.compress(json.dumps(record, separators=(",", ":")).encode(), 3, mtime=0)


def read_lesson_file(content: bytes) -> tuple[Lesson, links.Opened]:
    try:
        with gzip.open(BytesIO(content)) as file:
            text = file.read(MOST_UNPACKED_BYTES + 1)
        if len(text) > MOST_UNPACKED_BYTES:
            raise InputError(f"The lesson file unpacks to more than {MOST_UNPACKED_BYTES // 10**6} MB.")
        record = json.loads(text)
        path, fields, table = record["lesson"], record["settings"], record["table"]
        "".join([path, fields["v"], *fields.values()]).encode()
    except InputError:
        raise
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError, RecursionError):
        raise InputError("This is not an mlviz lesson file, or it is damaged. Ask for it again.") from None
    try:
        if path not in lessons():
            raise InputError(f"It is for a lesson that this mlviz does not have, “{path}”. Update mlviz.")
        opened = links.read(lessons()[path], fields)
        if table is not None or fields.get("data") == OWN:
            opened = replace(opened, table=table_from_record(table))
    except InputError as error:
        raise InputError(f"This lesson file cannot be opened. {error}") from None
    return lessons()[path], opened
