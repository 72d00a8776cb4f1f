"""The first lesson: a spam filter from start to end."""

from dataclasses import replace
from functools import cached_property

import mlviz
from mlviz.algorithms import spam_filter as algorithm
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.lesson import Example, Lesson
from mlviz.lessons.problem_types import PROBLEM_TYPES
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Choice, FromData, Number, Setting, Switch, Values, Words
from mlviz.runs.spam_filter.process import MOST_DEPTH, text_columns


class _Messages(DataChoice):
    """The words are the features here, so the table's own are out of the way."""

    @cached_property
    def settings(self) -> list[Setting]:
        usual = DataChoice(self.sources, self.task).settings
        return [
            replace(setting, more=True, when=_measured) if setting.key == "features" else setting
            for setting in usual
        ]


def _measured(values: Values) -> bool:
    return bool(values.data != "messages" and not values.text)


def _worded(values: Values) -> bool:
    return bool(values.data != "spambase")


_ANY, _TEXT = _Messages(("messages", "spambase"), "sides"), _Messages(("messages",), "sides")
_SETTINGS = (
    Choice(
        "mode",
        "Show",
        "Build the filter, try it on a message, or see what more examples do.",
        "process",
        {"process": "The whole process", "message": "Try a message", "experience": "More experience"},
    ),
    Words(
        "message",
        "Your message",
        "Type anything, then press Enter.",
        "Click now to claim the free lunch we promised",
        when=lambda values: values.mode == "message",
    ),
    Number(
        "test",
        "Share kept for the test",
        "These messages are locked away until the end.",
        0.3,
        0.1,
        0.9,
        0.05,
    ),
    Number(
        "depth",
        "Questions in a row",
        "The most questions that the tree may ask about one message.",
        4,
        1,
        MOST_DEPTH,
        1,
    ),
    FromData(
        "text",
        "Column of messages",
        "The column that holds the text.",
        "",
        text_columns,
        when=_worded,
        more=True,
        of_data=True,
    ),
    Number(
        "words",
        "Words to keep",
        "The vocabulary has at most this many of the commonest words.",
        300,
        1,
        2000,
        when=_worded,
        more=True,
    ),
    Number("draw", "Random draw", "Another number picks other messages for the test.", 0, 0, 1e9, more=True),
    Switch(
        "shuffle", "Shuffle", "The perceptron reads the training messages in a random order.", True, more=True
    ),
    Switch(
        "standardise",
        "Standardise",
        "Put ready-made features on one scale for the perceptron, so that large numbers do not drown the rest.",
        True,
        when=_measured,
        more=True,
    ),
)


def _plan(values: Values, data: Recipe) -> Recipe:
    run = Recipe(
        "run",
        mlviz.spam_filter,
        data,
        text=values.text or None,
        test=values.test,
        words=values.words if _worded(values) else 300,
        max_depth=values.depth,
        shuffle=values.shuffle,
        seed=values.draw,
        standardise=_measured(values) and values.standardise,
    )
    if values.mode == "experience":
        return shown(Recipe("curve", mlviz.learning_curve, run))
    return shown(run, message=values.message) if values.mode == "message" else shown(run)


LESSON = Lesson(
    path="spam-filter",
    title="A spam filter",
    group="Start",
    order=10,
    blurb="Start here: teach a computer to spot spam from examples, then test it on messages it has never seen.",
    settings=_SETTINGS,
    data=lambda values: _TEXT if values.mode == "message" else _ANY,
    plan=_plan,
    examples=(
        Example("messages", "Build a spam filter"),
        Example(
            "type-a-message",
            "Type a message",
            {"mode": "message"},
            prompt="Type a message and see each word push the score. Can you write spam that gets through?",
        ),
        Example(
            "false-alarm",
            "A false alarm",
            {"mode": "message", "message": "Your phone is here, call now!"},
            prompt="A friend's message is taken for spam. Which words are to blame? Reword it so that it arrives.",
        ),
        Example(
            "experience",
            "Does more experience help?",
            {"mode": "experience", "depth": 8},
            prompt="How many examples does a filter need before it beats always giving the same answer?",
        ),
        Example("spambase", "Real e-mail: Spambase", {"data": "spambase", "depth": 3}),
        Example(
            "spambase-experience",
            "More experience, on real e-mail",
            {"mode": "experience", "data": "spambase"},
        ),
    ),
    idea="Nobody tells this filter what spam looks like. It is shown messages with the right answers, and it finds "
    "its own rules. That is **machine learning**: getting better at a **task**, by some **performance measure**, "
    "with **experience**. The 120 short messages here are made up and model-labelled, and are easier than real "
    "mail. Spambase has the measurements of 4,601 real e-mails.",
    strengths=(
        "There are no rules to write by hand.",
        "When spam changes, new examples are enough to teach it again.",
    ),
    weaknesses=(
        "It knows only the words in its examples, and not their order or meaning.",
        "It copies any mistakes in the labels.",
        "A spammer who knows the weights can write around them.",
    ),
    closing=PROBLEM_TYPES,
    source=(algorithm,),
)
