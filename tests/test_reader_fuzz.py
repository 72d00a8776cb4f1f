"""The reader on tables and bytes that nobody chose."""

import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from mlviz.datasets.reader import read
from mlviz.datasets.reader.corrections import Corrections
from mlviz.datasets.writing import corrections_for, csv_text, rows_of
from tests.tables import AWKWARD_NAMES, cells, xlsx
from tests.test_reader import ARFF, SAME

WORDS = st.sampled_from(
    [*AWKWARD_NAMES, "None", "TRUE", "São Paulo", "a, b", 'say "hi"', "x;y", "是", "two\nlines"]
)
NUMBERS = st.integers(-(10**9), 10**9) | st.floats(
    allow_nan=False, allow_infinity=False, min_value=-1e15, max_value=1e15
)
PIECES = [
    *",;\t| \n\n\r\"'.-−($%0129eEx?\0\x1c٣²",
    "1,5",
    "1.234",
    "NA",
    "inf",
    "1e999",
    "Total",
    "yes",
    "Yes",
    "---",
    "```",
]


@st.composite
def tables(draw):
    rows, kinds = (
        draw(st.integers(1, 8)),
        draw(st.lists(st.sampled_from([WORDS, NUMBERS]), min_size=1, max_size=4)),
    )
    columns = [draw(st.lists(kind | st.none(), min_size=rows, max_size=rows)) for kind in kinds]
    columns.insert(0, draw(st.lists(NUMBERS, min_size=rows, max_size=rows)))
    return [[f"name {place}" for place in range(len(columns))], *map(list, zip(*columns, strict=True))]


@settings(max_examples=120)
@given(
    tables(),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_table_is_read_as_written_or_asked_about(table, separator, decimal, encoding):
    file = io.StringIO()
    written = [
        [str(cell).replace(".", decimal) if isinstance(cell, float) else cell for cell in row]
        for row in table
    ]
    csv.writer(file, delimiter=separator).writerows(written)
    reading = read(file.getvalue().encode(encoding), "table", Corrections())
    assert not reading.problem
    assert reading.questions or cells(reading.data) == table


def settled(content):
    """Each first fix is taken, until no question is left."""
    corrections = Corrections()
    for _ in range(40):
        reading = read(content, "table", corrections)
        if reading.problem or not reading.questions:
            return reading
        corrections = corrections.plus(next(iter(reading.questions[0].fixes.values())))
    raise AssertionError(f"still asking: {reading.questions[0]}")


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join) | st.binary(max_size=60))
def test_anything_gives_a_message_or_a_table_that_survives_the_grid(content):
    data = settled(content).data
    if data:
        assert all(dtype in ("int64", "float64", "str") for dtype in data.frame.dtypes)
        again = read(csv_text(rows_of(data)), "table", corrections_for(data))
        assert (again.problem, again.questions) == ("", [])
        assert cells(again.data) == [row for row in cells(data) if set(row) != {None}]


@settings(max_examples=100)
@given(
    st.sampled_from([*SAME.values(), ARFF, ARFF, xlsx(data=[])]),
    st.integers(0, 10**6),
    st.integers(0, 9),
    st.sampled_from(PIECES),
)
def test_a_damaged_file_gives_a_message_or_a_table(content, place, lost, piece):
    content = content.encode() if isinstance(content, str) else content
    place %= len(content)
    reading = settled(content[:place] + piece.encode() + content[place + lost :])
    assert bool(reading.problem) != bool(reading.data)


LATEX_PIECES = [
    "\\\\",
    "&",
    "$",
    "{",
    "}",
    "%",
    "\n",
    "a",
    "-1",
    "\\frac",
    "\\textbf",
    "\\input{x}",
    "\\sqrt[",
    "\\href",
    "\\begin{",
]


@given(st.lists(st.sampled_from(LATEX_PIECES), max_size=25))
def test_broken_latex_gives_a_table_or_a_message(pieces):
    reading = read("\\begin{tabular}{ll} x & y \\\\" + "".join(pieces), "exam", Corrections())
    assert reading.data is not None or reading.problem
