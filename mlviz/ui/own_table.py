"""Bringing a table."""

import streamlit as st


def own_table_button() -> None:
    st.button("Use your own table", type="tertiary")
