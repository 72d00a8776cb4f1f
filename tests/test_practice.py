"""Practice problems: their answers, their marking, their links and their sheets."""

import math
import re
from fractions import Fraction
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from sklearn import metrics
from sklearn.linear_model import Ridge

import mlviz
from mlviz import practice
from mlviz.lessons import links
from mlviz.lessons.catalog import lessons
from mlviz.player.notation import number
from mlviz.practice import TOPICS, Problem, mark, problem
from mlviz.practice.parts import Part, Play
from mlviz.ui.practice_memory import read_results, written_results
from tests.scene_checks import words_at

WAYS = {
    "three decimals": lambda value: f"{value:.3f}",
    "two, with a comma": lambda value: f"{value:.2f}".replace(".", ","),
    "cut short": lambda value: f"{value:.9f}"[:-7],
    "a percentage": lambda value: f"{100 * value:.1f} %",
    "a fraction": lambda value: str(Fraction(value).limit_denominator(10**7)),
}


def typed(asked, values, way):
    pairs = zip(asked.parts, values, strict=True)
    return [
        part.options[int(value)] if part.options else f"{value:,}" if part.whole else way(value)
        for part, value in pairs
    ]


def answers(asked):
    return [part.answer for part in asked.parts]


@pytest.mark.parametrize("topic", TOPICS)
def test_over_a_thousand_seeds_the_answer_is_accepted_and_each_slip_is_refused_by_name(topic):
    ways, seen = list(WAYS.values()), set()
    for seed in range(1000):
        asked = problem(topic, seed)
        seen.add((asked.text, repr(asked.table)))
        for way in ways:
            assert mark(asked, typed(asked, answers(asked), way)).right, seed
        for place, slip in enumerate(asked.slips):
            marking = mark(asked, typed(asked, slip.answers, ways[(seed + place) % len(ways)]))
            assert not marking.right, (seed, slip.name)
            assert slip in marking.slips, (seed, slip.name)
    assert len(seen) > 200


def numbers_in(text):
    return [
        float(found.replace("−", "-")) for found in re.findall(r"(?<=[ (])−?\d+(?:\.\d+)?(?![/n\d])", text)
    ]


def gains_of(frame):
    return [
        metrics.mutual_info_score(frame[column], frame.Walk) / math.log(2) for column in frame.columns[:-1]
    ]


def labels_of(frame):
    counts = frame.iloc[:, 1:].to_numpy()
    return np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(counts))


def independently(topic, text, frame):
    """The answers, from what the student is shown and with none of mlviz's mathematics."""
    given = numbers_in(text)
    if topic == "entropy":
        return [stats.entropy(given[1:], base=2)]
    if topic == "gini":
        balls = np.repeat(range(len(given) - 1), np.array(given[1:], dtype=int))
        return [(balls[:, None] != balls).mean()]
    if topic == "gain":
        counts = frame[["red", "blue"]].to_numpy()
        before = stats.entropy(counts.sum(0), base=2)
        gain = metrics.mutual_info_score(None, None, contingency=counts) / math.log(2)
        return [before, before - gain, gain]
    if topic == "best-split":
        return [np.argmax(gains_of(frame)), max(gains_of(frame))]
    if topic == "perceptron":
        weights = np.array(given[:3])
        for *x, y in frame.to_numpy():
            weights += given[3] * y * np.array([*x, 1]) * ((weights @ [*x, 1] >= 0) != (y > 0))
        return weights
    if topic == "descent":
        scale = 0.5 / len(frame) if "half" in text else 1 / len(frame) if "mean" in text else 1
        slope = optimize.approx_fprime(
            given[:2], lambda at: scale * ((at[0] * frame.x + at[1] - frame.y) ** 2).sum()
        )
        return given[:2] - given[-1] * slope
    if topic == "batches":
        rows, size, epochs = map(int, given)
        return [len(range(0, rows, size)), len([*range(0, rows, size)] * epochs)]
    if topic == "ridge":
        fit = Ridge(len(frame) * given[0]).fit(frame[["x"]], frame.y)
        return [fit.coef_[0], fit.intercept_]
    if topic == "correlation":
        return [stats.pearsonr(frame.x, frame.y).statistic]
    pair = labels_of(frame)
    if topic == "metrics":
        p, r, f1, _ = metrics.precision_recall_fscore_support(*pair)
        return [metrics.accuracy_score(*pair), p[0], r[0], r[1], f1[0]]
    p, r, f1, _ = metrics.precision_recall_fscore_support(*pair, average="macro")
    return [p, r, stats.hmean([p, r]) if "harmonic" in text else f1, metrics.f1_score(*pair, average="micro")]


@pytest.mark.parametrize("topic", TOPICS)
def test_the_answers_are_true_and_the_working_reaches_them(topic):
    for seed in range(20):
        asked = problem(topic, seed)
        assert answers(asked) == pytest.approx(
            independently(topic, asked.text, pd.DataFrame(asked.table)), abs=1e-5
        )
        working = " ".join(" ".join(line) for line in asked.working()).replace("-", "−")
        assert all(part.printed.replace(",", "") in working for part in asked.parts), seed


@pytest.mark.parametrize("topic", TOPICS)
def test_the_link_plays_the_same_numbers(topic):
    for seed in range(4):
        asked = problem(topic, seed)
        link = urlsplit(asked.play.link())
        lesson = lessons()[link.path]
        opened = links.read(lesson, dict(parse_qsl(link.query, keep_blank_values=True)))
        scene = lesson.recipe(opened.values, opened.table).value.scene
        steps = {*range(min(scene.timeline.steps, 12)), scene.timeline.steps - 1}
        words = "\n".join(words_at(scene, step) for step in steps)
        for part in asked.parts:
            forms = (
                {part.printed}
                if part.options or part.whole
                else {part.printed, number(part.answer, zeros=True)}
            )
            assert any(re.search(rf"(?<![\d.−]){re.escape(form)}(?!\.?\d)", words) for form in forms), (
                seed,
                part,
            )


@pytest.mark.parametrize("digits", [2, 3])
def test_a_gain_made_from_rounded_entropies_is_accepted(digits):
    for seed in range(200):
        asked = problem("gain", seed)
        counts = np.column_stack([asked.table["red"], asked.table["blue"]])
        before = round(stats.entropy(counts.sum(0), base=2), digits)
        after = round(
            stats.entropy(counts, base=2, axis=1).round(digits) @ counts.sum(1) / counts.sum(), digits
        )
        assert mark(asked, [f"{value:.{digits}f}" for value in (before, after, before - after)]).right, seed


@pytest.mark.parametrize(
    ("part", "verdicts"),
    [
        (
            Part("", 2 / 3),
            {
                "right": ["2/3", "4 / 6", "0,67", ".667", "0.66", "67%", "66,7 %", "≈ 0.6667"],
                "again": ["", "0.7", "66.7", "two", "1/0", "nan", "1e999"],
                "wrong": ["0.68", "0.660", "3/5", "-2/3", "1", "0.65", "70%"],
            },
        ),
        (
            Part("", -1.5),
            {"right": ["−1.5", "-1 1/2", "-3/2", "-1,50", "-15e-1"], "wrong": ["-2", "-1", "1.5", "-1.49"]},
        ),
        (
            Part("", 40_000, whole=True),
            {"right": ["40000", "40,000", "40 000", "40.000", "4e4"], "wrong": ["40", "39999.999"]},
        ),
        (
            Part("", 0.24675, chained=True),
            {"right": ["0.247", "0.246 bits", "0.25", "0.24"], "wrong": ["0.23", "0.26", "0.239"]},
        ),
        (Part("", 1, options=["a", "b"]), {"right": ["b"], "wrong": ["a"], "again": ["", "c"]}),
    ],
)
def test_answers_are_read_as_people_type_them(part, verdicts):
    asked = Problem(text="", table={}, parts=[part], slips=[], hint="", working=list, play=Play("", {}))
    for verdict, texts in verdicts.items():
        assert {text: mark(asked, [text]).marks[0].verdict for text in texts} == dict.fromkeys(texts, verdict)


def diagnosed(topic, slipped):
    asked = problem(topic, 7)
    values = slipped(asked, pd.DataFrame(asked.table))
    return [slip.name for slip in mark(asked, typed(asked, values, WAYS["three decimals"])).slips]


def test_slips_worked_independently_are_named():
    def transposed(asked, frame):
        frame.iloc[:, 1:] = frame.iloc[:, 1:].to_numpy().T
        return independently("metrics", asked.text, frame)

    def unweighted(asked, frame):
        after = stats.entropy(frame[["red", "blue"]], base=2, axis=1).mean()
        return [asked.parts[0].answer, after, asked.parts[0].answer - after]

    assert diagnosed("entropy", lambda asked, _: [stats.entropy(numbers_in(asked.text)[1:])]) == [
        "ln for log₂"
    ]
    assert diagnosed("gain", unweighted) == ["Unweighted branches"]
    assert diagnosed("metrics", transposed) == ["A transposed matrix"]
    assert diagnosed("metrics", lambda asked, _: np.take(answers(asked), [0, 2, 1, 3, 4])) == [
        "Precision for recall"
    ]
    assert diagnosed("entropy", lambda *_: [123]) == []


def test_a_sheet_has_different_problems_and_only_its_key_has_answers():
    printed = practice.sheet(60, ["entropy"], 3)
    assert len({asked.text for *_, asked in printed.problems}) == 60
    questions, key = practice.question_page(printed), practice.key_page(printed)
    assert questions == practice.question_page(practice.sheet(60, ["entropy"], 3))
    assert questions != practice.question_page(practice.sheet(60, ["entropy"], 4))
    for topic, seed, asked in printed.problems:
        assert problem(topic, seed).text in questions
        assert f"<b>{asked.parts[0].printed}</b>" in key
    assert not re.search(r"<math|\d\.\d{3}", questions)


def test_the_key_typesets_every_topic():
    key = practice.key_page(practice.sheet(2 * len(TOPICS)))
    assert key.count("<section>") == 2 * len(TOPICS)
    assert not re.search(r"\\|&amp;#|http|<script", key)


@pytest.mark.parametrize(
    "call",
    [
        lambda: problem("magic", 1),
        lambda: problem("gini", -1),
        lambda: practice.sheet(0),
        lambda: practice.sheet(5, []),
    ],
)
def test_bad_requests_are_refused(call):
    with pytest.raises(mlviz.InputError):
        call()


def test_a_printed_address_keeps_its_problem():
    assert problem("entropy", 12).text.startswith("A bag holds 7 balls: 5 red, 1 blue and 1 yellow.")
    assert problem("descent", 5).table == {"x": [-1, 0, 3], "y": [1, 7, 3]}


def test_damaged_results_from_the_browser_are_skipped():
    results = {("gain", 12): True, ("best-split", 0): False}
    assert read_results(f"<b>:1:1 gain:x:1 gini {written_results(results)} gini:1:1:1") == results
