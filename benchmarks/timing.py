"""Timing two ways of doing a thing in one run, and printing their ratio."""

import time
from collections.abc import Callable
from statistics import median


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median time, after one call to warm up."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def report(name: str, ours: float, other: str = "", theirs: float | None = None) -> None:
    """One row of a Markdown table."""
    against = f"{other}: {theirs * 1000:,.0f} ms | {theirs / ours:.1f}×" if theirs else "|"
    print(f"| {name} | {ours * 1000:,.0f} ms | {against} |", flush=True)
