"""One timeline made of chapters, each with its own tab, steps and sentences."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.player import Key, Node, Scene, Tabs, Timeline
from mlviz.player.theme import class_tone
from mlviz.runs.spam_filter.process import SpamFilter
from mlviz.scenes import charts


@dataclass(frozen=True, eq=False)
class Chapter:
    name: str
    layout: Node
    sentences: Mapping[str, str]
    steps: Sequence[Mapping[str, Any]]  # the values that each step sets; they last until set again
    question: str  # asked before each of its steps


def names(run: SpamFilter) -> list[str]:
    return [shortened(name, 18) for name in charts.signed(run.sides.names)]


def tones(run: SpamFilter) -> list[str]:
    return [class_tone(place) for place in run.sides.places]


def keys(run: SpamFilter, prefix: str = "") -> list[Key]:
    return [Key(prefix + name, tone, "area") for name, tone in zip(names(run), tones(run), strict=True)]


def shortened(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def quoted(run: SpamFilter, which: np.ndarray, most: int = 70) -> list[str]:
    """The messages; or, where only their features came, their row numbers."""
    if run.text:
        return [shortened(message, most) for message in run.messages(which)]
    return [f"row {row + 1:,}" for row in run.rows[which]]


def common_values(run: SpamFilter) -> dict[str, Any]:
    (pos, neg), (pos_tone, neg_tone) = names(run), tones(run)
    counts = {"n": len(run.rows), "n_train": len(run.training), "n_test": len(run.test)}
    return counts | {"pos": pos, "neg": neg, "pos_tone": pos_tone, "neg_tone": neg_tone}


def told(run: SpamFilter, makers: Sequence[Callable[[SpamFilter, int], Chapter]]) -> Scene:
    """Each maker is given the number of its chapter's first step."""
    steps: list[dict[str, Any]] = []
    tabs: dict[str, Node] = {}
    sentences: dict[str, str] = {}
    for number, make in enumerate(makers, 1):
        chapter = make(run, len(steps))
        tab = f"{number}. {chapter.name}"
        tabs[tab] = chapter.layout
        sentences |= chapter.sentences
        steps += [{"chapter": tab, "question": chapter.question, **step} for step in chapter.steps]
    now = {name: value for step in reversed(steps) for name, value in step.items()}
    filled = [now := now | step for step in steps]
    values = {name: [step[name] for step in filled] for name in now}
    # A place that means the same when a chapter before it grows or shrinks.
    chapters = np.array([list(tabs).index(tab) for tab in values["chapter"]])
    place = 1000 * chapters + np.arange(len(steps)) - np.searchsorted(chapters, chapters)
    return Scene(
        "A spam filter, from start to end",
        Timeline(len(steps), "spam filter", pace=0.35, anchor="place"),
        sentences,
        {name: column[0] if len(set(column)) == 1 else column for name, column in values.items()}
        | common_values(run)
        | {"place": place},
        Tabs(tabs, follows="chapter"),
        notes=run.notes,
        question="<<question>>",
    )
