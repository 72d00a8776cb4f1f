"""Words as features: a message becomes a row with a 1 for each known word that it holds."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

# Signs that spam is fond of count as words. So does each character of the scripts that use no spaces.
_ALONE = "!$£€\u3040-\u30ff\u4e00-\u9fff"
_LETTER = f"[^\\s{_ALONE}\x00-/:-@\\[-`{{-¿\u2000-\u206f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]"
_WORD = re.compile(f"{_LETTER}+(?:'{_LETTER}+)?|[{_ALONE}]")


def words_of(message: str) -> list[str]:
    """In lower case and in order, each word once."""
    return list(dict.fromkeys(_WORD.findall(message.lower().replace("’", "'"))))


def vocabulary(messages: Sequence[list[str]]) -> list[str]:
    """Every word, with those that most messages hold first."""
    return [word for word, _ in Counter(chain.from_iterable(messages)).most_common()]


def bag_of_words(messages: Sequence[list[str]], known: Sequence[str]) -> np.ndarray:
    """Shaped (messages, known words). A word that is not known leaves no trace."""
    column = {word: place for place, word in enumerate(known)}
    rows = np.repeat(np.arange(len(messages)), [len(words) for words in messages])
    columns = np.array([column.get(word, -1) for words in messages for word in words], dtype=int)
    table = np.zeros((len(messages), len(known)), dtype=np.uint8)
    table[rows[columns >= 0], columns[columns >= 0]] = 1
    return table
