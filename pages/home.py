import streamlit as st

from mlviz.lessons.catalog import lessons
from mlviz.ui.navigation import page_file

st.title("mlviz")
for lesson in lessons().values():
    st.page_link(page_file(lesson), label=lesson.title)
