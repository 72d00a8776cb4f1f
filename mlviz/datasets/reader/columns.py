"""Each column as numbers or as categories."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mlviz.datasets.dataset import counted, label_name, listed
from mlviz.datasets.frames import as_text
from mlviz.datasets.reader.cells import Cells, mask, matches
from mlviz.datasets.reader.corrections import Corrections, Reading, quoted
from mlviz.datasets.reader.numbers import OTHER_MARK, Numbers, decimal_mark, numbers_in
from mlviz.errors import InputError

_OPEN_ENDED = r"(?i)[0-9]* ?(\+|(or )?(more|less))|[<>≤≥]=? ?[0-9]+"  # as in 2, 3, 4, 5more
_FEW = 10


def typed_frame(cells: Cells, names: list[str], given: Corrections, reading: Reading) -> pd.DataFrame:
    mark = reading.found["decimal"] = decimal_mark(cells, names, given, reading)
    gap_words, gaps_met, columns = pa.array(given.gap_words), Counter[str](), {}
    for name, column in zip(names, cells.columns, strict=True):
        gaps = pc.is_in(column, gap_words)
        if gaps.true_count:
            met = column.filter(gaps).value_counts().to_pylist()
            gaps_met.update({each["values"]: each["counts"] for each in met if each["values"]})
            column = pc.if_else(gaps, None, column)
        columns[name] = _Column(name, column, cells.rows, reading).typed(mark, given)
    if gaps_met:
        words = [f"{quoted(word)} ({counted(count, 'cell')})" for word, count in gaps_met.most_common()]
        reading.notes.append(f"Read as gaps: {listed(words)}.")
    return pd.DataFrame(columns, copy=False)


def with_kinds(frame: pd.DataFrame, given: Corrections) -> pd.DataFrame:
    """`kinds` and `merge`, for a table that is already read."""
    frame = frame.copy(deep=False)
    for name in {*(given.kinds or ()), *given.merge}:
        text = pa.array(as_text(frame[name]).tolist(), pa.string(), from_pandas=True)
        frame[name] = _Column(name, text, np.arange(len(frame)) + 1, Reading()).typed(".", given)
    return frame


def plain_spellings(words: pd.Series) -> pd.Series:
    """Without the differences that are likelier slips than meant: case, width, spacing and a full stop."""
    plain = pc.utf8_lower(pc.utf8_normalize(pa.array(words), "NFKD"))
    return pd.Series(pd.array(plain, dtype="str")).str.replace(r"\s+", " ", regex=True).str.removesuffix(".")


class _Column:
    def __init__(self, name: str, cells: pa.Array, rows: np.ndarray, reading: Reading) -> None:
        self.name, self.cells, self.rows, self.reading = name, cells, rows, reading
        self.present = mask(cells.is_valid())
        self.as_written = {"Keep it as categories": {"kinds": {name: "category"}}}

    def typed(self, mark: str, given: Corrections) -> pd.Series:
        kind = (given.kinds or {}).get(self.name)
        if kind != "category":
            numbers = numbers_in(self.cells, mark)
            words = self.present & np.isnan(numbers.values)
            if words.any() and matches(self.cells.filter(words)[:20], "[^A-Za-z]*[0-9][.,][0-9].*").all():
                other = numbers_in(self.cells, OTHER_MARK[mark])
                if np.isfinite(other.values[self.present]).all() and not self._mixes_marks(numbers, other):
                    self._note(words, f"so its decimal mark is taken to be “{OTHER_MARK[mark]}”")
                    numbers, words = other, np.zeros_like(words)
            if kind == "number" or self._holds_numbers(numbers, words):
                return self._numbers(numbers, words)
        return self._categories(merge=self.name in given.merge, settled=kind == "category")

    def _mixes_marks(self, numbers: Numbers, other: Numbers) -> bool:
        """As in 1.234 beside 2,5, where the first would change its value."""
        changed = np.isfinite(numbers.values) & (numbers.values != other.values)
        point, comma, grouped = (
            matches(self.cells, f".*{marks}.*").any() for marks in (r"\.", ",", "[.,].*[.,]")
        )
        return bool(changed.any() and point and comma and not grouped)

    def _holds_numbers(self, numbers: Numbers, words: np.ndarray) -> bool:
        count, strays = self.present.sum(), words.sum()
        if strays * 2 > count:
            return False
        if numbers.unit[-1:].isalpha():
            self._ask(
                self.present & ~words,
                "and the column's other numbers end in the same way.",
                {"Read the numbers without the letters": {"kinds": {self.name: "number"}}, **self.as_written},
            )
            return False
        if not strays:
            whole = not (numbers.values % 1 > 0).any()
            # Leading zeros, or more digits than a float keeps.
            codes = matches(self.cells, "0[0-9]+|9[0-9]{15}|[0-9]{17,}") if whole else words
            if codes.any():
                self._note(codes, "so it is read as codes, not as numbers")
            return not codes.any()
        few_numbers = len(np.unique(numbers.values[self.present & ~words])) <= _FEW
        others = self.cells.filter(words)
        common = strays > max(2, count / 10) and (few_numbers or len(others.unique()) > _FEW)
        if common or (few_numbers and matches(others, _OPEN_ENDED).all()):
            self._note(words, "so it is read as categories")
            return False
        more = f" {counted(strays - 1, 'other cell')} there cannot be read as a number either." * int(
            strays > 1
        )
        as_gaps = f"Read {'them as gaps' if strays > 1 else 'it as a gap'}"
        fixes = {
            as_gaps: {"kinds": {self.name: "number"}},
            "Keep the column as categories": {"kinds": {self.name: "category"}},
        }
        self._ask(words, f"which otherwise holds numbers.{more}", fixes)
        return False

    def _numbers(self, numbers: Numbers, words: np.ndarray) -> pd.Series:
        values = numbers.values
        if words.any():
            if not np.isfinite(values).any():
                raise InputError(f"{quoted(self.name)} cannot be read as numbers: it has none.")
            self._note(words, f"which is not a number: {counted(words.sum(), 'cell')} became a gap")
        if numbers.respelt is not None:
            self._note(
                np.arange(len(values)) == numbers.respelt, f"read as {label_name(values[numbers.respelt])}"
            )
        whole = (np.abs(values) <= 2**53).all() and (values == np.round(values)).all()
        return pd.Series(values.astype(np.int64) if whole else values)

    def _categories(self, merge: bool, settled: bool) -> pd.Series:
        column = pd.Series(pd.array(self.cells, dtype="str"))
        if settled and not merge:
            return column
        spellings = (
            column.value_counts(sort=False).sort_values(ascending=False, kind="stable").index.to_series()
        )
        plain = plain_spellings(spellings)
        if plain.is_unique:
            return column
        commonest = spellings.groupby(plain.to_numpy()).transform("first")
        rare = commonest[commonest != spellings]
        if merge:
            self.reading.notes.append(
                f"In {quoted(self.name)}, {counted(len(rare), 'spelling')} joined a commoner one."
            )
            return column.map(commonest).astype("str")
        self._ask(
            (column == rare.index[0]).to_numpy(),
            f"where other rows have {quoted(rare.iloc[0])}.",
            {
                "Treat them as the same": {"merge": [self.name]},
                "Keep them apart": {"kinds": {self.name: "category"}},
            },
        )
        return column

    def _first(self, where: np.ndarray) -> str:
        place = int(where.argmax())
        return f"Row {self.rows[place]:,} has {quoted(self.cells[place].as_py())} in {quoted(self.name)}"

    def _note(self, where: np.ndarray, outcome: str) -> None:
        self.reading.notes.append(f"{self._first(where)}, {outcome}.")

    def _ask(self, where: np.ndarray, doubt: str, fixes: dict) -> None:
        if not any(asked.column == self.name for asked in self.reading.questions):
            self.reading.ask(f"{self._first(where)}, {doubt}", fixes, self.name)
