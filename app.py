"""`streamlit run app.py`. An st.App, because a plain script is skipped by a cold link to a sub-page."""

import streamlit as st

from mlviz.ui.navigation import run_page
from mlviz.ui.routes import routes
from mlviz.ui.server import lifespan


def main() -> None:
    run_page()


app = st.App(main, routes=routes(), lifespan=lifespan)
