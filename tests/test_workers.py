"""Long jobs move to a worker process when other visitors are there."""

import os
import pickle
import time
from functools import partial

import pytest

from mlviz import InputError, progress
from mlviz.lessons.catalog import lessons
from mlviz.ui import workers
from mlviz.ui.building import Job
from mlviz.ui.workers import considerately


@pytest.fixture(autouse=True)
def others(monkeypatch):
    monkeypatch.setattr(workers, "_others_are_here", lambda: True)


def busy(seconds, ended=None):
    start = time.thread_time()
    try:
        while (spent := time.thread_time() - start) < seconds:
            progress.report(spent / seconds)
    finally:
        if ended:
            ended.touch()
    return os.getpid()


def refuse():
    raise InputError("Too many rows.")


def test_only_a_long_or_large_job_with_others_about_moves(monkeypatch):
    assert considerately(partial(busy, 0.01)) == os.getpid()
    assert considerately(partial(busy, 0.3)) != os.getpid()
    assert considerately(os.getpid, large=True) != os.getpid()
    monkeypatch.setattr(workers, "_others_are_here", lambda: False)
    assert considerately(partial(busy, 0.3), large=True) == os.getpid()


def test_progress_comes_back_and_an_abandoned_job_ends(tmp_path):
    def abandon_once_begun(share_done):
        if share_done > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.listening(abandon_once_begun):
        considerately(partial(busy, 600, tmp_path / "ended"), large=True)
    deadline = time.monotonic() + 60
    while not (tmp_path / "ended").exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_refusal_and_a_lost_worker_give_a_message_and_work_goes_on():
    with pytest.raises(InputError, match="Too many rows"):
        considerately(refuse, large=True)
    with pytest.raises(InputError, match="lack of memory"):
        considerately(partial(os._exit, 1), large=True)
    assert considerately(os.getpid, large=True) != os.getpid()


@pytest.mark.parametrize("lesson", lessons().values(), ids=lessons())
def test_a_worker_builds_what_the_server_would(lesson):
    jobs = []
    for example in lesson.examples:
        values = lesson.values(example.values)
        jobs.append(Job(lesson.path, values, lesson.choose_data(values)))
        assert pickle.loads(pickle.dumps(jobs[-1])).values == values
    there, here = considerately(jobs[0].build, large=True), jobs[0].build()
    assert (there.code, len(there.payload)) == (here.code, len(here.payload))
