"""Long jobs leave the server's process, where they would hold up every other visitor."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import cache
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from streamlit import runtime
from threadpoolctl import threadpool_limits

from mlviz import progress
from mlviz.errors import InputError

Result = TypeVar("Result")
_WORKERS = min(max(os.cpu_count() or 1, 2), 4)  # two, so that one long job never makes the next one wait
_SHORT_SECONDS = 0.1  # of processor time
_NEWS_SECONDS = 0.1


class _TooLong(BaseException):
    pass


def considerately(job: Callable[[], Result], *, large: bool = False) -> Result:
    """Run a job that can be pickled. With other visitors about, one that is `large` or proves long goes to a worker."""
    if large and _others_are_here():
        return _in_worker(job)
    due, tell = time.thread_time() + _SHORT_SECONDS, progress.listener()

    def report(share_done: float) -> None:
        if time.thread_time() > due and _others_are_here():
            raise _TooLong
        tell(share_done)

    with suppress(_TooLong), progress.listening(report):
        return job()
    return _in_worker(job)


def _others_are_here() -> bool:
    return runtime.get_instance()._session_mgr.num_active_sessions() > 1


@cache
def _pool() -> ProcessPoolExecutor:
    # Spawned, since a process with threads cannot be forked safely. Each starts when it is first needed.
    return ProcessPoolExecutor(_WORKERS, multiprocessing.get_context("spawn"), _begin_work)


def _in_worker(job: Callable[[], Result]) -> Result:
    news, sender = multiprocessing.Pipe(duplex=False)
    share_done, done = 0.0, threading.Event()
    try:
        future = _pool().submit(_work, job, sender)
        future.add_done_callback(lambda _: done.set())
        try:
            while not done.wait(_NEWS_SECONDS):
                while news.poll():
                    share_done = news.recv()
                progress.report(share_done)
            return future.result()
        finally:
            future.cancel()
            news.close()  # the worker's next report then fails, which ends a job that nobody waits for
    except BrokenProcessPool:
        _pool.cache_clear()
        raise InputError("The server had to stop this job, perhaps for lack of memory. Try less.") from None


def _begin_work() -> None:
    def end_with_server() -> None:
        server: Any = multiprocessing.parent_process()
        server.join()
        os._exit(0)

    threading.Thread(target=end_with_server, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threadpool_limits(1)
    if hasattr(os, "nice"):
        os.nice(10)


def _work(job: Callable[[], Result], sender: Connection) -> Result:
    due = 0.0

    def report(share_done: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            sender.send(share_done)
            due = time.monotonic() + _NEWS_SECONDS

    try:
        with sender, progress.listening(report):
            report(0)
            return job()
    finally:
        threading.Timer(1, gc.collect).start()  # or an idle worker could keep a visitor's table for good
