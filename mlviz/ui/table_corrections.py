"""The controls that correct how a table was understood. Each sets a keyword of `mlviz.load`."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from mlviz.datasets import Dataset
from mlviz.datasets.reader.corrections import GAPS, SPACES, WIDE_SPACES, Corrections
from mlviz.datasets.targets import class_names
from mlviz.ui.table_draft import Draft

_SEPARATORS = {
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    "|": "Vertical bar",
    ":": "Colon",
    SPACES: "Spaces",
    WIDE_SPACES: "Two or more spaces",
}
_ENCODINGS = {
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Simplified Chinese (GBK)",
    "big5": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
}
_HEADERS = {0: "None"} | {row: f"Row {row}" for row in range(1, 61)}


def _bound(
    widget: Callable[..., Any], label: str, value: Any, changed: Callable[[Any], None], **options: Any
) -> None:
    """A widget that always shows `value`."""
    key = f"table {label}"
    st.session_state[key] = value
    widget(label, key=key, on_change=lambda: changed(st.session_state[key]), **options)


def _pick(
    label: str, names: Mapping[Any, str], value: Any, changed: Callable[[Any], None], help: str
) -> None:
    names = names if value in names or value is None else {value: str(value), **names}
    _bound(st.selectbox, label, value, changed, options=list(names), format_func=names.get, help=help)


def sheet_picker(draft: Draft) -> None:
    if len(sheets := draft.reading.sheets) > 1:
        _pick(
            "Sheet",
            dict(zip(sheets, sheets, strict=True)),
            draft.reading.found.get("sheet"),
            lambda sheet: draft.correct(sheet=sheet),
            "The sheet of the workbook that holds the table.",
        )


def role_controls(draft: Draft, data: Dataset) -> None:
    target, positive, unused = st.columns([1, 1, 2])
    others = [name for name in data.frame.columns if name != data.target]
    with target:
        _pick(
            "Target",
            {name: name for name in data.frame.columns},
            data.target,
            lambda name: draft.correct(
                target=name, positive=None, ignore=[other for other in draft.given.ignore if other != name]
            ),
            "The column to predict.",
        )
    with positive:
        if classes := class_names(data):
            _pick(
                "Positive class",
                {name: name for name in classes},
                data.positive or classes[0],
                lambda name: draft.correct(target=data.target, positive=name),
                "Where a lesson has two sides, this class counts as +1 and all others as −1.",
            )
    with unused:
        _bound(
            st.multiselect,
            "Left out",
            [name for name in others if name not in data.features],
            lambda names: draft.use_features([name for name in others if name not in names]),
            options=others,
            placeholder="No column",
            help="Columns that stay in the table, but are not learned from.",
        )


def file_controls(draft: Draft) -> None:
    """They stay when a file cannot be read, as one of them may be the cure."""
    with st.expander("Correct how it is read", key="table corrections", on_change="rerun") as section:
        if not section.open:
            return
        if draft.is_file:
            _format_controls(draft)
        if draft.reading.data:
            _column_controls(draft, draft.reading.data)
        if draft.is_file and (keywords := draft.given.keywords()):
            written = ", ".join(
                f"{name}={value!r}" for name, value in keywords.items() if value != [] or name == "gaps"
            )
            st.code(f"data = mlviz.load(path, {written})", wrap_lines=True)
            st.button("Undo my corrections", on_click=lambda: draft.correct(**vars(Corrections())))


def _format_controls(draft: Draft) -> None:
    found = draft.reading.found
    if "separator" not in found and "sheet" not in found and draft.reading.data:  # ARFF says all this itself
        return
    controls: list[tuple[str, str, Mapping[Any, str], str]] = [
        ("header", "Header", _HEADERS, "The row that holds the columns' names."),
        (
            "decimal",
            "Decimal mark",
            {".": "Point: 1.5", ",": "Comma: 1,5"},
            "The other mark may group thousands.",
        ),
    ]
    if not draft.reading.sheets:
        controls.append(("separator", "Separator", _SEPARATORS, "What stands between two cells."))
        if isinstance(draft.content, bytes):
            controls.append(("encoding", "Encoding", _ENCODINGS, "Change this if letters look wrong."))
    for column, (keyword, label, names, help) in zip(st.columns(4), controls, strict=False):
        value = found.get(keyword, getattr(draft.given, keyword))

        def changed(chosen: Any, keyword: str = keyword) -> None:
            draft.correct(**{keyword: False if chosen == 0 else chosen})

        with column:
            _pick(label, names, 0 if value is False else value, changed, help)
    _bound(
        st.toggle,
        "The table lies on its side",
        bool(draft.given.transpose),
        lambda on: draft.correct(transpose=on, header=None),
        help="Turn this on if each row of the file is a feature, with its name first.",
    )


def _column_controls(draft: Draft, data: Dataset) -> None:
    names = list(data.frame.columns)
    numeric = [name for name in names if data.is_numeric(name)]

    def retyped(chosen: list[str]) -> None:
        changed = set(chosen) ^ set(numeric)
        draft.answer({"kinds": {name: "number" if name in chosen else "category" for name in changed}})

    _bound(
        st.multiselect,
        "Columns of numbers",
        numeric,
        retyped,
        options=names,
        placeholder="No column",
        help="The others are categories. In a column of numbers, a word becomes a gap.",
    )
    gaps, rows = st.columns([3, 1])
    with gaps:
        words = list(GAPS if draft.given.gaps is None else draft.given.gaps)
        _bound(
            st.multiselect,
            "Words that mean a gap",
            words,
            lambda chosen: draft.correct(gaps=chosen),
            options=list(dict.fromkeys([*GAPS, "-", *words])),
            accept_new_options=True,
            help="An empty cell is always a gap. Type a word or a code, such as -999, to add it.",
        )
    with rows:
        _bound(
            st.text_input,
            "Rows to leave out",
            ", ".join(map(str, draft.given.skip)),
            lambda text: draft.correct(skip=_row_numbers(text, draft)),
            autocomplete="off",
            help="Their numbers in the file, with commas between them, such as 2, 17.",
        )


def _row_numbers(text: str, draft: Draft) -> list[int]:
    words = text.replace(",", " ").split()
    if all(word.isdecimal() and len(word) < 9 and int(word) for word in words):
        return list(map(int, words))
    st.toast("Give the rows as numbers from 1, with commas between them.")
    return list(draft.given.skip)
