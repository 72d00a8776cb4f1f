"""mlviz and the baseline, each in a process of its own on loopback."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.browser.driver import Server, serving

# Default settings, but for those that would reach other hosts.
_BASELINE = [
    *(sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("baseline_app.py"))),
    *("--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"),
]


@contextmanager
def baseline() -> Iterator[Server]:
    # Started elsewhere, so that it does not pick up mlviz's .streamlit/config.toml.
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(_BASELINE, port_flag="--server.port", cwd=folder) as server,
    ):
        yield server
