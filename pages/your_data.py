import streamlit as st

from mlviz.ui import visitor
from mlviz.ui.own_table import bring_table, way_picker
from mlviz.ui.table_lessons import lesson_links

bringing, onward = st.columns([4, 1], gap="medium")
with bringing:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.header("Your data", anchor=False, width="content")
        way = way_picker()
    bring_table(way)
with onward:
    if table := visitor.own_table():
        lesson_links(table.data)
    else:
        st.caption(
            "Bring a table with a row for each example and a column to predict. You will see how it was "
            "understood and can correct that. Then every lesson can use it."
        )
