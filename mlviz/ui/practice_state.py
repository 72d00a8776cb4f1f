"""One visitor's present problem, and their progress by topic."""

from dataclasses import dataclass, field
from secrets import randbelow

import streamlit as st

from mlviz import practice
from mlviz.errors import InputError
from mlviz.lessons.settings import Number
from mlviz.practice import TOPICS, Marking, Problem
from mlviz.practice.topics import LAST_SEED
from mlviz.ui import visitor

_SEED = Number("seed", "seed", "", 0, 0, LAST_SEED)
_FIRST_SEEDS = 100_000


@dataclass
class Attempt:
    topic: str
    seed: int
    problem: Problem
    texts: list[str]
    marking: Marking | None = None
    hinted: bool = False
    solution_shown: bool = False


@dataclass
class PracticeState:
    attempt: Attempt = field(init=False)
    mixed: bool = True  # each new problem is of the next topic
    complaint: str = ""
    # Whether each problem tried was solved unaided. Only its first outcome counts.
    results: dict[tuple[str, int], bool] = field(default_factory=dict)
    recalled: bool = False  # the results from before a reload have come back from the browser

    def open(self, topic: str, seed: int) -> None:
        drawn = practice.problem(topic, seed)
        self.attempt, self.complaint = Attempt(topic, seed, drawn, [""] * len(drawn.parts)), ""

    def open_link(self, fields: dict[str, str]) -> None:
        try:
            seed = int(_SEED.read(fields["seed"])) if "seed" in fields else self.attempt.seed
            if (fields["topic"], seed) != (self.attempt.topic, self.attempt.seed):
                self.open(fields["topic"], seed)
            self.mixed = fields.get("mixed") == "1"
        except InputError as error:
            self.complaint = f"This link cannot be opened, so here is another problem. {error}"

    def choose(self, topic: str | None) -> None:
        """None asks for all the topics in turn."""
        self.mixed = topic is None
        if topic not in (None, self.attempt.topic):
            self.open(str(topic), self._next_seed)

    def advance(self) -> None:
        topics = list(TOPICS)
        self.open(topics[(topics.index(self.attempt.topic) + self.mixed) % len(topics)], self._next_seed)

    def check(self, texts: list[str]) -> None:
        marking = practice.mark(self.attempt.problem, texts)
        self.attempt.texts, self.attempt.marking = texts, marking
        if marking.right or marking.wrong:
            self._record(marking.right)

    def show_hint(self) -> None:
        self.attempt.hinted = True

    def show_solution(self) -> None:
        self.attempt.solution_shown = True
        self._record(False)

    def score(self, topic: str) -> tuple[int, int]:
        """Problems right at the first try, and problems tried."""
        own = [right for (tried, _), right in self.results.items() if tried == topic]
        return sum(own), len(own)

    @property
    def _next_seed(self) -> int:
        return (self.attempt.seed + 1) % (LAST_SEED + 1)

    def _record(self, right: bool) -> None:
        self.results.setdefault((self.attempt.topic, self.attempt.seed), right)


def practice_state() -> PracticeState:
    if "practice" not in st.session_state:
        st.session_state["practice"] = PracticeState()
        st.session_state["practice"].open(next(iter(TOPICS)), randbelow(_FIRST_SEEDS))
    state: PracticeState = st.session_state["practice"]
    if "topic" in (fields := visitor.unread_link()):
        state.open_link(fields)
    return state
