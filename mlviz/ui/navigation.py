"""The menu, and running the page that was asked for."""

from importlib.resources import files
from pathlib import Path

import streamlit as st

from mlviz.lessons.catalog import lessons
from mlviz.lessons.lesson import Lesson
from mlviz.paths import APP_ROOT
from mlviz.ui import visitor

_PAGES = APP_ROOT / "pages"
_TOOLS = {"your_data": "Your data", "practice": "Practice"}
_STYLE = f"<style>{(files('mlviz.ui') / 'page.css').read_text('utf-8')}</style>"


def page_file(lesson: Lesson) -> Path:
    return _PAGES / f"{lesson.path.replace('-', '_')}.py"


def run_page() -> None:
    menu: dict[str, list[st.Page]] = {"": [st.Page(_PAGES / "home.py", title="mlviz", default=True)]}
    for lesson in lessons().values():
        menu.setdefault(lesson.group, []).append(
            st.Page(page_file(lesson), title=lesson.title, url_path=lesson.path)
        )
    for name, title in _TOOLS.items():
        if (_PAGES / f"{name}.py").exists():
            menu.setdefault("On your own", []).append(
                st.Page(_PAGES / f"{name}.py", title=title, url_path=name.replace("_", "-"))
            )
    page = st.navigation(menu, position="top")
    st.set_page_config(page_title=f"{page.title} · mlviz" if page.url_path else "mlviz", layout="wide")
    st.html(_STYLE)
    visitor.arrive(page.url_path)
    page.run()
