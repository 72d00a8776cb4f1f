"""What the server does besides pages: it warms up, says where it is, and forgets visitors who have left."""

import asyncio
import gc
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from streamlit import net_util, runtime
from streamlit.runtime.state import SessionState
from threadpoolctl import threadpool_limits

from mlviz.lessons.catalog import lessons
from mlviz.ui.building import build
from mlviz.ui.routes import base_path, compressed

CLASSROOM_HOSTS = "MLVIZ_CLASSROOM_HOSTS"  # where `mlviz --classroom` leaves the addresses to join


def classroom_hosts() -> list[str]:
    return os.environ.get(CLASSROOM_HOSTS, "").split()


def _welcome() -> None:
    host, place = st.get_option("server.address"), f":{st.get_option('server.port')}{base_path()}"
    print(f"mlviz is at http://{'localhost' if host in ('0.0.0.0', '::') else host}{place}", flush=True)
    for host in classroom_hosts():
        print(f"Anyone on your network can join at http://{host}{place}", flush=True)


def _end_expired_visits() -> None:
    """Left alone, Streamlit keeps an expired visit, and its table, until the next visitor comes and goes."""
    visits: Any = runtime.get_instance()._session_mgr
    with visits._storage_lock:
        expired = visits._session_storage._cache.expire()
    for _, visit in expired:
        visit.session.shutdown()
        visit.session._session_state = SessionState()  # clearing it would leave the widgets' callbacks


async def _forget_those_who_left() -> None:
    while True:
        await asyncio.sleep(min(20, st.get_option("server.disconnectedSessionTTL")) or 1)
        _end_expired_visits()
        gc.collect()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # To judge a connection from another site, Streamlit would ask outside hosts for this machine's address.
    net_util.get_internal_ip = net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    threadpool_limits(1)  # one visitor's matrices must not take every core from the class
    compressed("vega")
    for lesson in lessons().values():  # so that no visitor waits for a lesson's specs and formulas
        build(lesson.recipe(lesson.examples[0].values))
    # Frozen, the imports no longer add 70 ms to each garbage collection.
    gc.collect()
    gc.freeze()
    _welcome()
    sweeper = asyncio.create_task(_forget_those_who_left())
    yield
    sweeper.cancel()
