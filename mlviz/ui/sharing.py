"""Answers to the player's Share dialog: a link with its QR code, or a file."""

import base64
import mimetypes
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import Any
from urllib.parse import urlsplit
from zipfile import ZIP_DEFLATED, ZipFile

import segno

from mlviz.errors import InputError
from mlviz.export.gif import gif
from mlviz.export.latex import latex_solution
from mlviz.export.printable import printable_solution
from mlviz.export.spreadsheet import spreadsheet_csv
from mlviz.lessons import links
from mlviz.lessons.catalog import lessons
from mlviz.lessons.lesson import Event, Lesson
from mlviz.lessons.lesson_file import SUFFIX, lesson_file
from mlviz.lessons.recipe import TABLE_FILE
from mlviz.ui.building import Job
from mlviz.ui.server import classroom_hosts
from mlviz.ui.visitor import OwnTable
from mlviz.ui.workers import considerately

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Sharing:
    job: Job
    fields: dict[str, str]  # the settings, as a link has them
    table: OwnTable | None

    @property
    def lesson(self) -> Lesson:
        return lessons()[self.job.path]

    def answer(self, request: Event) -> dict[str, Any]:
        try:
            if request["kind"] == "link":
                return self._link(request["page"], request["step"], request["digits"])
            ending, content = considerately(partial(self._file, request), large=True)
        except InputError as error:
            return {"error": str(error)}
        name = self.lesson.path + ending
        encoded = base64.b64encode(content.encode() if isinstance(content, str) else content).decode()
        return {
            "name": name,
            "url": f"data:{mimetypes.guess_type(name)[0] or 'application/octet-stream'};base64,{encoded}",
        }

    def _link(self, page: str, step: int, digits: int) -> dict[str, Any]:
        fields, notes = dict(self.fields), []
        if self.table:
            if self.table.text is None:
                return {
                    "note": "Your table is too big for a link. Save a lesson file, below: it holds the data and the settings."
                }
            fields["table"] = self.table.text
            notes.append("Your table is in the link, so anyone who has the link can read it.")
        address = urlsplit(page)
        if address.hostname in _LOOPBACK:
            if hosts := classroom_hosts():
                address = address._replace(netloc=f"{hosts[0]}:{address.port}")
            else:
                notes.append(
                    "It opens only on this computer. Start mlviz with --classroom to let others join."
                )
        query = f"{links.sealed(self.lesson, fields)}&digits={digits}&step={step}"
        link = address._replace(query=query, fragment="").geturl()
        try:
            code = segno.make_qr(link, error="l").png_data_uri(scale=4)
        except segno.DataOverflowError:
            code = None
            notes.append("It is too long for a QR code.")
        return {"link": link, "qr": code, "note": " ".join(notes)}

    def _file(self, request: Event) -> tuple[str, str | bytes]:
        kind = request["kind"]
        if kind == "gif":
            return ".gif", gif(request["frames"])
        if kind == "lesson":
            fields = self.fields | {"step": str(request["step"])}
            return SUFFIX, lesson_file(self.lesson, fields, self.table.data if self.table else None)
        recipe = self.job.recipe()
        if kind == "python":
            return self._python(recipe.code())
        if kind == "html":
            return ".html", recipe.value.html(request["step"])
        if kind == "csv":
            return "-steps.csv", spreadsheet_csv(recipe.value.run.to_frame())
        if kind == "latex":
            return ".tex", latex_solution(recipe.value.scene, request["digits"])
        return "-solution.html", printable_solution(recipe.value.scene, request["digits"])

    def _python(self, code: str) -> tuple[str, str | bytes]:
        if self.table is None or TABLE_FILE not in code:
            return ".py", code
        file = BytesIO()
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            archive.writestr(f"{self.lesson.path}.py", code)
            archive.writestr(TABLE_FILE, self.table.data.frame.to_parquet())
        return ".zip", file.getvalue()
