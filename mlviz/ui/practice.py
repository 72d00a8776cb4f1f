"""The practice page: a problem, its marking and help, progress by topic, and sheets to print."""

from collections.abc import Callable
from functools import partial
from html import escape

import streamlit as st

from mlviz import practice
from mlviz.practice import TOPICS
from mlviz.practice.printing import LAST_SHEET, MOST_PROBLEMS, Sheet, question_html
from mlviz.ui.controls import message
from mlviz.ui.practice_memory import remember
from mlviz.ui.practice_state import Attempt, PracticeState, practice_state

_MIXED = "mixed"
_SIGNS = {"right": ":green[**✓ {}**]", "wrong": ":red[**✗ {}**]", "again": ":orange[**{}**]"}
_STYLE = """<style>
.mlviz-question p { font-size: 1.2rem; line-height: 1.4; margin-bottom: 0.6rem; }
.mlviz-question table { border-collapse: collapse; font-size: 1.05rem; }
.mlviz-question :is(th, td) { border: 1px solid #8886; padding: 0.12rem 0.7rem; text-align: center; }
.mlviz-progress { display: grid; grid-template-columns: 1fr auto; gap: 0 0.5rem; font-size: 0.9rem; }
.mlviz-progress div { grid-column: span 2; height: 5px; margin-bottom: 0.4rem; border-radius: 3px; }
.st-key-solution { gap: 0.2rem; }
.st-key-solution [data-testid="stMarkdownContainer"] p { margin-bottom: 1.3rem; }
.st-key-solution .katex { display: inline-block; margin-top: 0.3rem; line-height: 1.9; }
</style>"""


def practice_page() -> None:
    state = practice_state()
    attempt = state.attempt
    st.query_params.from_dict(
        {"topic": attempt.topic, "seed": str(attempt.seed)} | ({"mixed": "1"} if state.mixed else {})
    )
    st.html(_STYLE)
    with st.sidebar:
        st.title("Practice", anchor=False)
        _topic(state)
        _progress(state)
        _sheet()
    if state.complaint:
        message(state.complaint)
    asked, helped = st.columns(2, gap="large")
    with asked:
        st.subheader(f"{TOPICS[attempt.topic].title}, no. {attempt.seed}", anchor=False)
        st.html(f'<div class="mlviz-question">{question_html(attempt.problem)}</div>')
        _answers(state)
    with helped:
        _help(state)
    remember(state)


def _topic(state: PracticeState) -> None:
    titles = {_MIXED: "All topics in turn"} | {key: topic.title for key, topic in TOPICS.items()}
    key = "practice.topic"
    st.session_state[key] = _MIXED if state.mixed else state.attempt.topic
    st.selectbox(
        "Topic",
        list(titles),
        format_func=titles.__getitem__,
        key=key,
        on_change=lambda: state.choose(None if st.session_state[key] == _MIXED else st.session_state[key]),
        help="The problems never run out, and the address of this page reopens the one on screen.",
    )


def _progress(state: PracticeState) -> None:
    rows = []
    for key, topic in TOPICS.items():
        right, tried = state.score(key)
        share, rest = 100 * right / max(tried, 1), "#c81e4a88" if tried else "#8883"
        bar = f'<div style="background: linear-gradient(90deg, #1fa37f {share}%, {rest} 0)"></div>'
        rows.append(
            f"<span>{escape(topic.title)}</span><span>{f'{right} of {tried}' if tried else '–'}</span>{bar}"
        )
    st.markdown("**Right at the first try**", help="Kept in this browser tab until you close it.")
    st.html(f'<div class="mlviz-progress">{"".join(rows)}</div>')


def _sheet() -> None:
    with st.expander("Print a sheet"):
        size = st.number_input(
            "Problems", 1, MOST_PROBLEMS, len(TOPICS), help="They take the topics in turn."
        )
        topics = st.multiselect(
            "Topics",
            list(TOPICS),
            format_func=lambda key: TOPICS[key].title,
            placeholder="All",
            help="Leave this empty for all.",
        )
        number = st.number_input(
            "Sheet number", 0, LAST_SHEET, 1, help="Another number gives other problems."
        )

        def written(page: Callable[[Sheet], str]) -> str:
            return page(practice.sheet(size, topics or list(TOPICS), number))

        for name, page in (("sheet", practice.question_page), ("key", practice.key_page)):
            st.download_button(
                f"Download the {name}",
                partial(written, page),
                f"practice-{name}-{number}.html",
                "text/html",
                on_click="ignore",
                width="stretch",
            )


def _answers(state: PracticeState) -> None:
    attempt = state.attempt
    parts = attempt.problem.parts
    keys = [f"practice.{attempt.topic}.{attempt.seed}.{place}" for place in range(len(parts))]
    with st.form(f"practice.{attempt.topic}.{attempt.seed}", border=False):
        for place, (part, key) in enumerate(zip(parts, keys, strict=True)):
            box, verdict = st.columns([2, 3], vertical_alignment="bottom")
            st.session_state.setdefault(key, attempt.texts[place] or (None if part.options else ""))
            if part.options:
                box.segmented_control(part.label, part.options, key=key, width="stretch")
            else:
                box.text_input(part.label, key=key, autocomplete="off", max_chars=40)
            if attempt.marking:
                mark = attempt.marking.marks[place]
                verdict.markdown(_SIGNS[mark.verdict].format(mark.words))
        st.form_submit_button(
            "Check",
            type="primary",
            on_click=lambda: state.check([st.session_state[key] or "" for key in keys]),
        )


def _help(state: PracticeState) -> None:
    attempt = state.attempt
    solved = bool(attempt.marking and attempt.marking.right)
    with st.container(horizontal=True):
        st.button("Hint", on_click=state.show_hint, disabled=attempt.hinted or attempt.solution_shown)
        st.button("Worked solution", on_click=state.show_solution, disabled=attempt.solution_shown)
        st.link_button(
            "Play it",
            attempt.problem.play.link(),
            help="Opens the lesson on this very problem, in a new tab.",
        )
        st.button("Next problem", on_click=state.advance, type="primary" if solved else "secondary")
    _diagnosis(attempt)
    if attempt.hinted and not attempt.solution_shown:  # the solution says more, and needs the room
        st.info(f"**Hint.** {attempt.problem.hint}")
    if attempt.solution_shown:
        with st.container(key="solution", border=True):
            for words, latex in attempt.problem.working():
                st.markdown(f":gray[{words}]" + (latex and f"  \n$\\displaystyle {latex}$"))
            st.markdown("; ".join(f"{part.label}: **{part.printed}**" for part in attempt.problem.parts))


def _diagnosis(attempt: Attempt) -> None:
    marking = attempt.marking
    if marking is None:
        st.caption(
            "Work it out on paper. Type a fraction, a percentage, or at least two decimals with a point or a comma."
        )
    elif marking.right:
        st.success("**All right.**")
    elif marking.wrong:
        for slip in marking.slips:
            st.warning(f"**{slip.name}?** {slip.advice}")
        if not marking.slips:
            st.warning("That matches none of the usual slips. Check the arithmetic.")
