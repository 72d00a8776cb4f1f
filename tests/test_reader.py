"""Files as people save them give the clean file's table, or a message that names the row and the cure."""

import ast
import datetime
import re

import pytest
from openpyxl import Workbook

import mlviz
from mlviz import InputError
from tests.tables import AWKWARD_NAMES, cells, saved, xlsx

TABLE = [
    ["size", "price", "city", "sold"],
    [1.5, 1200, "São Paulo", "Yes"],
    [2.25, -300, "Köln", "No"],
    [0.75, 45000, "Köln", "Yes"],
    [3.5, 8, "São Paulo", "No"],
]


def joined(separator, rows=TABLE, end="\n"):
    return "".join(separator.join(map(str, row)) + end for row in rows)


CLEAN = joined(",")
MARKDOWN = "".join(f"| {line} |\n" for line in joined(" | ").splitlines()).replace(
    "\n", "\n|---|--:|:-|---|\n", 1
)


@pytest.fixture
def load(tmp_path):
    def loaded(content, **corrections):
        path = tmp_path / "table.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return mlviz.load(path, **corrections)

    return loaded


SAME = {
    "clean": CLEAN,
    "tabs": joined("\t"),
    "semicolons and decimal commas": joined(";").replace(".", ","),
    "thousands points": joined(";").replace(".", ",").replace("45000", "45.000").replace("1200", "1.200,00"),
    "thousands spaces": joined(";").replace("45000", "45\u202f000"),
    "thousands commas": CLEAN.replace("45000", '"45,000"'),
    "quoted decimal commas": re.sub(r"(\d)\.(\d+)", r'"\1,\2"', CLEAN),
    "spaces and quotes": joined(" ").replace("São Paulo", '"São Paulo"'),
    "spaces and decimal commas": joined("  ").replace(".", ","),
    "aligned": "".join("".join(f"{cell!s:<12}" for cell in row) + "\n" for row in TABLE),
    "markdown": MARKDOWN,
    "latex": "\\begin{table}[h] % a & b\n\\begin{tabular}{|r|p{2cm}|l|l|}\\toprule\n"
    + joined(" & ")
    .replace("\n", " \\\\[2pt] \\cline{1-2}\n")
    .replace("size", "\\textbf{size}")
    .replace("ö", '\\"o')
    + "\\hline\n\\end{tabular}\n\\caption{Cities}\\end{table}",
    "bold markdown in a fence": "```md\n" + MARKDOWN.replace("size", "**size**") + "```\n",
    "padded": joined("  , "),
    "padded quotes": joined('" , "', end='"\n"').join('"\0')[:-2],
    "bom and crlf": b"\xef\xbb\xbf" + joined(",", end="\r\n").encode(),
    "old mac": joined(",", end="\r"),
    "utf-16": joined("\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("ö", "o\u0308", 1),
    "blank rows": "\n" + joined(",", end="\n,,,\n \n"),
    "blank columns": joined(",,", end=",\n"),
    "title": "Sales, by city\n\n" + CLEAN,
    "padded title": "Sales,,,\n" + CLEAN,
    "export details": "Exported,2024-01-31\nBy,shop\n\n" + CLEAN,
    "comments": "# one, two\n# three\n" + CLEAN,
    "group names": "Home,,Where,\n" + CLEAN,
    "excel's hint": "sep=;\n" + joined(";"),
    "true minus": CLEAN.replace("-300", "−300"),
    "accountants": CLEAN.replace("-300", "(300)"),
    "dollars": CLEAN.replace("1200", '"$1,200"').replace("-300", "-$300"),
    "full-width digits": CLEAN.replace("1200", "１２００"),
    "exponents and signs": CLEAN.replace("1200", "+1.2E3"),
    "xlsx": xlsx(data=TABLE),
    "xlsx with a cover, a title and a margin": xlsx(
        cover=[["Sales"]], data=[["Sales"], [], *([None, *row] for row in TABLE)]
    ),
    "xlsx with numbers as text": xlsx(data=[[str(cell).replace(".", ",") for cell in row] for row in TABLE]),
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_in_another_form_gives_the_same_table(load, form):
    data = load(SAME[form])
    assert cells(data) == TABLE
    assert (data.features, data.target) == (["size", "price", "city"], "sold")
    assert list(map(str, data.frame.dtypes)) == ["float64", "int64", "str", "str"]


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ("title", "Sales, by city"),
        ("windows-1252", "guessed"),
        ("accountants", "“(300)” in “price”, read as -300"),
    ],
)
def test_what_was_assumed_or_left_out_is_said(load, form, said):
    assert said in repr(load(SAME[form]))
    assert not load(CLEAN).notes


NO_PRICE = [TABLE[0], TABLE[1], [2.25, None, "Köln", "No"], *TABLE[3:]]
IN_DOUBT = {
    "units": (CLEAN.replace("\n", "\nm,EUR,,\n", 1), "Row 2 (“m, EUR”)", TABLE),
    "totals": (CLEAN + "Total,45908,,\n", "Row 6 (“Total, 45908”)", TABLE),
    "unlabelled totals": (CLEAN + "8,45908,,\n", "Row 6", TABLE),
    "footnote": (CLEAN + "\nSource: the shop\n", "Row 7 (“Source: the shop”)", TABLE),
    "header again": (joined(",", [*TABLE[:3], TABLE[0], *TABLE[3:]]), "Row 4", TABLE),
    "long row": (CLEAN + "1,2,Rio, Brazil,No\n", "Row 6 (“1, 2, Rio, Brazil, No”) has 5 cells, not 4", TABLE),
    "cut short": (CLEAN + "1,2", "Row 6 (“1, 2”) has 2 cells, not 4", TABLE),
    "stray word": (CLEAN.replace("-300", "ask"), "Row 3 has “ask” in “price”", NO_PRICE),
    "infinity": (CLEAN.replace("-300", "inf"), "Row 3 has “inf”", NO_PRICE),
    "error cell": (
        xlsx(data=[*TABLE[:2], [2.25, "#DIV/0!", "Köln", "No"], *TABLE[3:]]),
        "“#DIV/0!”",
        NO_PRICE,
    ),
    "case": (
        CLEAN.replace("Köln,Yes", "Köln,yes"),
        "Row 4 has “yes” in “sold”, where other rows have “Yes”",
        TABLE,
    ),
    "letters": (re.sub(r"(,-?\d+),", r"\1K,", CLEAN), "Row 2 has “1200K” in “price”", TABLE),
    "two sheets": (xlsx(small=TABLE[:2], large=TABLE), "“small”, “large”", TABLE),
    "a cell a line": (joined("\n"), "4 columns", TABLE),
    "thousands or decimals": (
        "a;b\n1.234;x\n5.678;x\n",
        "Row 2 has “1.234”",
        [["a", "b"], [1.234, "x"], [5.678, "x"]],
    ),
    "sideways": ("x 1 2 3\ny 2 4 5\n", "Row 1", [["x", "y"], [1, 2], [2, 4], [3, 5]]),
    "second header": (
        "Sky,Play\nkind,answer\n" + "Sun,No\nSun,Yes\n" * 2,
        "Row 2",
        [["Sky", "Play"], *[["Sun", "No"], ["Sun", "Yes"]] * 2],
    ),
    "open quote": ('a\tb\n1\t"so\n2\tno\n', "Row 2 opens", [["a", "b"], [1, '"so'], [2, "no"]]),
    "years as names": (
        "k,2019,2020\np,5,7\nq,6,8\n",
        "Row 1",
        [["k", "2019", "2020"], ["p", 5, 7], ["q", 6, 8]],
    ),
}


@pytest.mark.parametrize("doubt", IN_DOUBT)
def test_a_doubt_names_its_place_and_a_keyword_that_settles_it(load, doubt):
    content, place, table = IN_DOUBT[doubt]
    with pytest.raises(InputError, match=re.escape(place)) as raised:
        load(content)
    ways = re.findall(r"(?:Pass|or) (\w+)=(.+?) to ", str(raised.value))
    (keyword, value), *others = [(keyword, ast.literal_eval(value)) for keyword, value in ways]
    assert cells(load(content, **{keyword: value})) == table
    for keyword, value in others:
        try:
            assert cells(load(content, **{keyword: value})) != table
        except InputError as error:
            assert str(error) != str(raised.value)


def test_a_stray_word_among_distinct_numbers_is_not_passed_off_as_an_identifier(load):
    rows = [[row + 0.5, row % 2, row % 3] for row in range(20)]
    with pytest.raises(InputError, match="Row 22 has “tall”"):
        load(joined(",", [["height", "b", "c"], *rows, ["tall", 1, 1]]))


def test_a_doubt_in_a_column_that_is_not_used_is_not_raised(load):
    assert load(CLEAN.replace("-300", "ask"), ignore=["price"]).frame["price"][1] == "ask"


def test_words_stay_as_written(load):
    data = load(
        "pat,windy,doors,zip,y\nNone,TRUE,2,01234,Yes\nSome,FALSE,4,90210,No\nNone,TRUE,5more,10001,NA\n?,TRUE,3,10001,No\n"
    )
    assert cells(data)[1:] == [
        ["None", "TRUE", "2", "01234", "Yes"],
        ["Some", "FALSE", "4", "90210", "No"],
        ["None", "TRUE", "5more", "10001", None],
        [None, "TRUE", "3", "10001", "No"],
    ]


@pytest.mark.parametrize("separator", [",", "\t", ";", " ", " | "])
def test_awkward_names_stay_as_typed(load, separator):
    rows = [AWKWARD_NAMES, AWKWARD_NAMES[1:] + AWKWARD_NAMES[:1], AWKWARD_NAMES[2:] + AWKWARD_NAMES[:2]]
    assert cells(load(joined(separator, rows))) == rows


def test_no_header_loses_no_row(load):
    assert cells(load(joined(",", TABLE[1:])))[1:] == TABLE[1:]
    words = [["a", "x", "y"], ["b", "x", "n"], ["a", "z", "y"]]
    assert cells(load(joined(" ", words))) == [["column 1", "column 2", "column 3"], *words]


def test_a_sparse_first_row_of_data_is_not_taken_for_a_title(load):
    with pytest.raises(InputError, match="Row 1"):
        load("7,,,\n" + joined(",", TABLE[1:]))
    assert len(load("7,,,\n" + joined(",", TABLE[1:]), keep=[1])) == 5


def test_rows_with_few_cells_are_not_taken_for_titles(load):
    data = load("v1,v2,,\nham,go to it,,\nspam,win it all,,\nham,so it is,more,x\nspam,a b c,d,e\n")
    assert (len(data), list(data.frame)[:2]) == (4, ["v1", "v2"])


def test_long_codes_keep_every_digit(load):
    assert load("card,y\n9007199254740993,1\n9007199254740992,0\n").frame["card"][0] == "9007199254740993"


def test_empty_and_repeated_names_are_made_distinct(load):
    assert cells(load("x,x,,x (2)\n1,2,3,4\n5,6,7,8\n"))[0] == ["x", "x (3)", "column 3", "x (2)"]


def test_a_header_without_a_name_for_the_row_labels_is_not_shifted(load):
    data = load('"a" "b"\n"1" 5 7\n"2" 6 9\n"3" 2 9\n')
    assert (data.frame["a"].tolist(), data.features, data.target) == ([5, 6, 2], ["a"], "b")


def test_a_pasted_name_with_a_space_is_not_split_silently(load):
    with pytest.raises(InputError, match="Row 1"):
        load("Outlook Wind Play Tennis\nSunny Weak No\nRain Strong No\nRain Weak Yes\nSunny Weak Yes\n")


def test_each_guess_can_be_overruled(load):
    assert cells(load("1:2\n3:4\n", separator=":", header=True)) == [["1", "2"], [3, 4]]
    assert len(load("a,b\nx,y\nx,y\n", header=False)) == 3
    assert load("a,b\n1.234,NA\n2.5,EU\n", gaps=["2.5"], decimal=",").frame.iloc[0].tolist() == [1234, "NA"]
    assert load("a,b\nДа,1\nНет,2\n".encode("cp1251"), encoding="cp1251").frame["a"][0] == "Да"
    assert load(CLEAN, kinds={"price": "category"}).frame["price"][1] == "-300"
    assert cells(load(xlsx(a=TABLE, b=[["p", "q"], [1.234, 2]]), sheet="b", decimal=",")) == [
        ["p", "q"],
        [1.234, 2],
    ]


def test_a_workbook_keeps_truth_values_dates_and_merged_cells(load):
    book = Workbook()
    for row in (["group", "day", "ok"], ["A", datetime.date(2024, 1, 31), True], [None, None, False]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    assert cells(load(saved(book)))[1:] == [["A", "2024-01-31", "TRUE"], ["A", None, "FALSE"]]


ARFF = """% a comment
@RELATION shop
@attribute 'sale day' date "yyyy-MM-dd"
@attribute grade {1, 2, NA}
@attribute size integer
@attribute sold {TRUE,FALSE}
@data
2024-01-31,1,2.5,TRUE
?,NA,?,FALSE
"""


def test_arff_is_read_as_it_is_declared(load):
    assert cells(load(ARFF)) == [
        ["sale day", "grade", "size", "sold"],
        ["2024-01-31", "1", 2.5, "TRUE"],
        [None, "NA", None, "FALSE"],
    ]
    with pytest.raises(InputError, match="MAYBE"):
        load(ARFF + "?,1,1,MAYBE\n")


@pytest.mark.parametrize(
    ("content", "corrections", "said"),
    [
        ("", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        ("a\n1\n2\n", {}, "one column"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "not a table"),
        (xlsx(data=TABLE)[:900], {}, "damaged"),
        (xlsx(data=TABLE), {"sheet": "other"}, "It has: data"),
        (CLEAN, {"target": "Sold"}, "no column “Sold”"),
        (CLEAN, {"encoding": "ascii"}, "not in the encoding"),
        (CLEAN, {"encoding": "klingon"}, "no encoding"),
        (CLEAN, {"header": 0}, "counting from 1"),
        (CLEAN, {"header": 9}, "Row 9"),
        (CLEAN, {"skip": 2}, "lists of row numbers"),
        (CLEAN, {"separator": "::"}, "one character"),
        (CLEAN, {"kinds": {"city": "number"}}, "it has none"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_what_cannot_be_read_says_why(load, content, corrections, said):
    with pytest.raises(InputError, match=said):
        load(content, **corrections)
