"""A visitor's table is freed once they have left."""

import sys
import time

from playwright.sync_api import expect

from tests.browser.driver import Screen, serving

# mlviz, with a thread that keeps a file saying whether any visitor's table is still in memory.
WATCHED = """
import os, pathlib, threading, time, weakref
from mlviz import cli
from mlviz.ui import visitor

tables, use_table = weakref.WeakSet(), visitor.use_table

def watched(data, **options):
    tables.add(data)
    use_table(data, **options)

def watch():
    while True:
        pathlib.Path(os.environ["HELD"]).write_text("held" if tables else "free")
        time.sleep(0.1)

visitor.use_table = watched
threading.Thread(target=watch, daemon=True).start()
cli.main()
"""


def becomes(file, text):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        if file.read_text() == text:
            return True
        time.sleep(0.1)
    return False


def test_a_table_is_freed_after_its_visitor_leaves(browser, tmp_path):
    held = tmp_path / "held"
    env = {"HELD": str(held), "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
    with serving([sys.executable, "-c", WATCHED, "--no-browser"], env=env) as address:
        screen = Screen(browser, address)
        screen.page.goto(f"{address}/your-data")
        upload = {"name": "exam.csv", "mimeType": "text/csv", "buffer": b"a,b,y\n1,5,no\n2,8,no\n6,7,yes\n"}
        screen.page.locator("input[type=file]").set_input_files(upload)
        screen.page.locator(".st-key-table-lessons").get_by_role("link", name="Decision tree").click()
        expect(screen.root).to_have_attribute("data-mlviz-step", "0")
        assert becomes(held, "held")
        screen.context.close()
        assert becomes(held, "free")
