"""`mlviz.spam_filter`: split, turn words into features, learn twice, and test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from mlviz import progress
from mlviz.algorithms.spam_filter import bag_of_words, vocabulary, words_of
from mlviz.datasets import Dataset
from mlviz.datasets.dataset import counted
from mlviz.datasets.inputs import MOST_INPUT_CELLS, MOST_INPUTS, Inputs, inputs_of
from mlviz.datasets.splitting import split_rows
from mlviz.datasets.targets import REST, Sides, sides_of
from mlviz.errors import InputError
from mlviz.runs.checks import check_data, check_number, check_whole
from mlviz.runs.evaluation.labels import Evaluation, evaluate
from mlviz.runs.perceptron import PerceptronRun, perceptron
from mlviz.runs.tree.fitting import tree
from mlviz.runs.tree.run import TreeRun

EPOCHS = 10
MOST_DEPTH = 12
_LABEL = "(label)"  # no word has brackets


class Encoded(NamedTuple):
    X: np.ndarray  # for the perceptron
    columns: np.ndarray  # for the tree


@dataclass(frozen=True, eq=False, repr=False)
class SpamFilter:
    """Messages are counted from 0 among those in use; `rows` has their positions in the table."""

    data: Dataset
    text: str | None  # the column of messages; None if the table came with its features
    rows: np.ndarray
    training: np.ndarray
    test: np.ndarray
    features: Dataset  # a row for each message in use
    distinct_words: int  # in the training messages
    unscaled: Inputs  # the training rows as numbers, before any standardising
    perceptron: PerceptronRun
    tree: TreeRun
    shuffle: bool
    seed: int
    notes: tuple[str, ...]

    @property
    def vocabulary(self) -> list[str]:
        return self.perceptron.space.names

    @property
    def sides(self) -> Sides:
        return self.perceptron.sides

    @cached_property
    def is_spam(self) -> np.ndarray:
        """Whether each message is of the positive class."""
        return sides_of(self.features).y > 0

    def messages(self, which: np.ndarray) -> list[str]:
        return self.data.frame[self.text].iloc[self.rows[which]].astype(str).tolist()

    @cached_property
    def unseen(self) -> Encoded:
        frame = self.features.frame.iloc[self.test]
        return _from_words(frame[self.vocabulary].to_numpy()) if self.text else self._encoded(frame)

    @property
    def truth(self) -> np.ndarray:
        return self.features.frame[self.features.target].to_numpy()[self.test]

    @cached_property
    def answers(self) -> dict[str, np.ndarray]:
        """Each model's labels for the test messages."""
        return self._predictions(self.unseen)

    @cached_property
    def results(self) -> dict[str, Evaluation]:
        """Each model's matrix and figures on the test messages."""
        names = self.sides.names
        return {
            model: evaluate(self.truth, answers, positive=names[0], labels=names)
            for model, answers in self.answers.items()
        }

    def unknown_words(self, which: np.ndarray) -> list[str]:
        known = set(self.vocabulary)
        return [word for word in vocabulary(list(map(words_of, self.messages(which)))) if word not in known]

    def predict(self, messages: str | Sequence[str] | pd.DataFrame) -> pd.DataFrame:
        """A column of labels for each model. A filter that learned from ready-made features takes a frame."""
        if self.text is None and isinstance(messages, pd.DataFrame):
            return pd.DataFrame(self._predictions(self._encoded(messages)))
        return pd.DataFrame(
            self._predictions(_from_words(bag_of_words(self._words(messages), self.vocabulary)))
        )

    def explain(self, message: str) -> pd.DataFrame:
        """A row for each different word: its weight, and the score so far, which starts at b."""
        words, weights = self._words(message)[0], dict(zip(self.vocabulary, self.perceptron.w, strict=True))
        pushes = np.array([weights.get(word, 0.0) for word in words])
        known = np.array([word in weights for word in words], dtype=bool)
        return pd.DataFrame(
            {"word": words, "known": known, "weight": pushes, "score": self.perceptron.b + pushes.cumsum()}
        )

    def questions(self, message: str) -> list[tuple[str, bool]]:
        """The words that the tree asks about, from its root to a leaf, and whether the message has each."""
        grown, bag = self.tree.tree, bag_of_words(self._words(message), self.vocabulary)
        path = [int(at.node[0]) for at, _ in grown.levels(_from_words(bag).columns)]
        return [(self.vocabulary[column], bool(bag[0, column])) for column in grown.feature[path[:-1]]]

    def to_frame(self) -> pd.DataFrame:
        """A row for each test message, with its true label and both models' answers."""
        text = {"message": self.messages(self.test)} if self.text else {}
        return pd.DataFrame({"row": self.rows[self.test] + 1, **text, "label": self.truth, **self.answers})

    def _words(self, messages: str | Sequence[str] | pd.DataFrame) -> list[list[str]]:
        if self.text is None:
            raise InputError(
                "This table has no column of messages, so the filter knows no words. Choose a table of text."
            )
        if isinstance(messages, pd.DataFrame):
            if self.text not in messages:
                raise InputError(f"The rows to predict need a column “{self.text}”.")
            messages = messages[self.text].fillna("").tolist()
        return [words_of(str(message)) for message in ([messages] if isinstance(messages, str) else messages)]

    def _encoded(self, frame: pd.DataFrame) -> Encoded:
        return Encoded(self.perceptron.space.encode(frame), self.unscaled.transform(frame).T)

    def _predictions(self, rows: Encoded) -> dict[str, np.ndarray]:
        return {
            "perceptron": self.sides.labels(
                self.perceptron.predicts_positive(self.perceptron.weights, rows.X)
            ),
            "tree": self.tree.coding.answers(self.tree.tree.outputs(rows.columns)),
        }

    def __repr__(self) -> str:
        figures = ", ".join(f"{model} {result.accuracy:.1%}" for model, result in self.results.items())
        return f"<Spam filter: accuracy on {counted(len(self.test), 'unseen message')}: {figures}>"


def text_columns(data: Dataset) -> list[str]:
    """The columns that read as messages, the wordiest first."""
    lengths = {}
    for column in data.frame.columns:
        if column != data.target and not data.is_numeric(column):
            sample = data.frame[column].dropna().head(200).astype(str)
            if sample.nunique() > len(sample) / 10:
                lengths[column] = np.mean([len(words_of(cell)) for cell in sample])
    # With no other feature to learn from, even single words will do.
    least = 2 if set(data.features) - set(lengths) or len(lengths) > 1 else 0
    return sorted(
        (column for column in lengths if lengths[column] >= least), key=lambda column: -lengths[column]
    )


def spam_filter(
    data: Dataset,
    *,
    text: str | None = None,
    test: float = 0.3,
    words: int = 300,
    max_depth: int = 4,
    shuffle: bool = False,
    seed: int = 0,
    standardise: bool = False,
) -> SpamFilter:
    """Hold out the share `test`, and train a perceptron and a tree on the rest.

    The features are the `words` commonest words of the training messages, in the column `text` (by default
    the wordiest). A table with no such column is learned from its own features, which `standardise` scales.
    """
    check_data(data)
    check_number("The share of messages to test on", test, 0, 1)
    check_whole("The number of words", words, 1, MOST_INPUTS)
    check_whole("The tree's depth", max_depth, 1, MOST_DEPTH)
    check_whole("The seed", seed, 0, 2**63)
    text = text or next(iter(text_columns(data)), None)
    rows, notes = _usable_rows(data, text)
    training, held = split_rows(len(rows), test, seed)
    sides = sides_of(data)
    spam = sides.y[rows] > 0
    if len(set(spam[training].tolist())) < 2:
        raise InputError(
            "Every training message has the same label, so there is nothing to tell apart. Add messages of the "
            "other kind, or keep fewer for the test."
        )
    labels = np.where(spam, *sides.names) if REST in sides.names else sides.labels(spam)
    if text:
        messages = []
        for message in data.frame[text].iloc[rows].astype(str).tolist():
            messages.append(words_of(message))
            progress.report(len(messages) / len(rows))
        every = vocabulary([messages[row] for row in training])
        if not every:
            raise InputError(f"The training messages in “{text}” hold no words.")
        known = every[: min(words, MOST_INPUT_CELLS // len(rows))]
        frame = pd.DataFrame(bag_of_words(messages, known), columns=known).assign(**{_LABEL: labels})
        features = Dataset(frame, known, _LABEL, data.name, sides.names[0])
    else:
        every, frame = [], data.take(rows).frame.assign(**{data.target: labels})
        features = replace(data, frame=frame, positive=sides.names[0], notes=())
    seen = features.take(training)
    linear = perceptron(
        seen,
        at_zero="negative",
        epochs=EPOCHS,
        shuffle=shuffle,
        seed=seed,
        standardise=standardise and not text,
    )
    # The tree gets the same 0/1 columns for categories, so that every question is a yes-or-no one.
    unscaled = linear.space.inputs if text else inputs_of(seen)
    numeric = pd.DataFrame(unscaled.X, columns=unscaled.names).assign(**{_LABEL: labels[training]})
    grown = tree(
        Dataset(numeric, unscaled.names, _LABEL, data.name), criterion="entropy", max_depth=max_depth
    )
    notes = (*notes, *linear.space.inputs.notes)
    return SpamFilter(
        data,
        text,
        rows,
        training,
        held,
        features,
        len(every),
        unscaled,
        linear,
        grown,
        shuffle,
        seed,
        tuple(dict.fromkeys(notes)),
    )


def _usable_rows(data: Dataset, text: str | None) -> tuple[np.ndarray, tuple[str, ...]]:
    if text is None:
        inputs = inputs_of(data)
        return inputs.rows, inputs.notes
    data.require([text])
    if text == data.target:
        raise InputError(
            f"“{text}” is the target. Choose another column for the messages, or for the labels."
        )
    rows = np.flatnonzero(data.frame[[text, data.target]].notna().all(axis=1).to_numpy())
    left_out = [f"{counted(len(data) - len(rows), 'row')} with no message or no label left out."]
    return rows, (*data.notes, *left_out[: len(rows) < len(data)])


def _from_words(bag: np.ndarray) -> Encoded:
    """Words need no encoding, which saves a pass over hundreds of columns."""
    return Encoded(bag.astype(float), bag.T.astype(float))
