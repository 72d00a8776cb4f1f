import streamlit as st

from mlviz.lessons.catalog import lessons, picture_of
from mlviz.ui.navigation import page_file
from mlviz.ui.opening import lesson_file_opener

st.title("See how machines learn", anchor=False)
st.markdown(
    "**mlviz** plays learning algorithms step by step, forwards or back, with the real arithmetic beside the "
    "picture, on textbook examples or your own table. Take the lessons in order, or go straight to one."
)
with st.container(key="cards"):
    for number, lesson in enumerate(lessons().values(), 1):
        with st.container(border=True, gap=None):
            st.image(picture_of(lesson), width="stretch", alt="")
            st.caption(f"{number} · {lesson.group}")
            st.page_link(page_file(lesson), label=lesson.title)
            st.markdown(lesson.blurb)
lesson_file_opener()
