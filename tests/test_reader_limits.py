"""Past each limit, a refusal that names it."""

import io
import zipfile

import pytest
from openpyxl import Workbook

from mlviz.datasets.limits import MOST_BYTES, MOST_COLUMNS, MOST_ROWS, MOST_UNPACKED_BYTES
from mlviz.datasets.reader import read
from mlviz.datasets.reader.corrections import Corrections
from tests.tables import saved, xlsx


def table(rows, columns):
    return ",".join(f"c{place}" for place in range(columns)) + ("\n" + ",".join("7" * columns)) * rows


def far_cell():
    book = Workbook()
    book.active["A1"], book.active["XFD1048576"] = "a", "b"
    return saved(book)


def swollen_workbook():
    file = io.BytesIO(xlsx(data=[["a", "b"], [1, 2]]))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings2.xml", bytes(MOST_UNPACKED_BYTES))
    return file.getvalue()


def sparse_arff():
    return (
        "@relation r\n"
        + "".join(f"@attribute a{place} numeric\n" for place in range(400))
        + "@data\n"
        + "{}\n" * 100_000
    )


TOO_BIG = {
    "bytes": (lambda: bytes(MOST_BYTES + 1), "25 MB"),
    "rows": (lambda: table(MOST_ROWS + 1, 2), "200,000 rows"),
    "columns": (lambda: table(2, MOST_COLUMNS + 1), "500 columns"),
    "cells": (lambda: table(20_000, 300), "5,000,000 cells"),
    "one long line": (lambda: "ab " * 500_000, "too wide"),
    "a far cell": (far_cell, "XFD1048576"),
    "unpacked": (swollen_workbook, "100 MB"),
    "sparse": (sparse_arff, "5,000,000 cells"),
}


@pytest.mark.parametrize("limit", TOO_BIG)
def test_past_a_limit_the_refusal_names_it(limit):
    make, said = TOO_BIG[limit]
    assert said in read(make(), "table", Corrections()).problem


@pytest.mark.parametrize("shape", [(MOST_ROWS, 2), (2, MOST_COLUMNS)])
def test_at_a_limit_the_whole_table_is_read(shape):
    assert read("Title\n" + table(*shape), "table", Corrections()).data.frame.shape == shape
