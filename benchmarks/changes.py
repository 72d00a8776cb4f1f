"""Every example, and the same with its counts at their highest: how long until a scene, or word of progress."""

import time
from contextlib import suppress

import numpy as np
from threadpoolctl import threadpool_limits

from mlviz import InputError, progress
from mlviz.lessons.catalog import lessons
from mlviz.lessons.lesson import Lesson
from mlviz.lessons.settings import Number
from mlviz.ui.building import build

PATIENCE_SECONDS = 1.5
WORK = {"n", "classes", "epochs", "steps", "trees", "depth", "degree", "layers", "units"}


def waits(lesson: Lesson, values: dict) -> tuple[float, float]:
    """Seconds in all, up to the patience, and the longest silence."""
    times = [time.perf_counter()]

    def report(_: float) -> None:
        times.append(time.perf_counter())
        if times[-1] - times[0] > PATIENCE_SECONDS:
            raise InputError

    with suppress(InputError), progress.listening(report):
        build(lesson.recipe(values))
    times.append(time.perf_counter())
    return times[-1] - times[0], float(np.diff(times).max())


def highest(lesson: Lesson, values: dict) -> dict:
    counts = [setting for setting in lesson.active(lesson.values(values)) if isinstance(setting, Number)]
    return values | {setting.key: int(setting.high) for setting in counts if setting.key in WORK}


def main() -> None:
    threadpool_limits(1)
    for lesson in lessons().values():  # as the server does
        build(lesson.recipe(lesson.examples[0].values))
    for name, change in (("As they are", lambda _, values: values), ("Counts at their highest", highest)):
        found = {
            f"{lesson.path} {example.key}": waits(lesson, change(lesson, dict(example.values)))
            for lesson in lessons().values()
            for example in lesson.examples
        }
        whole, silence = np.array(list(found.values())).T
        print(
            f"{name}: {(whole <= 1).sum()} of {len(found)} are built or refused within 1 s (median "
            f"{np.median(whole) * 1000:.0f} ms). "
            f"The longest silence is {silence.max():.2f} s, in {list(found)[silence.argmax()]}."
        )


if __name__ == "__main__":
    main()
