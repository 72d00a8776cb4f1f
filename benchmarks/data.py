"""The reader against pandas, and a large CSV from upload to a playing tree."""

import io
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.timing import report, seconds
from mlviz.datasets.reader import read
from mlviz.datasets.reader.corrections import Corrections
from tests.browser.driver import Screen, chromium, serving

_CLICK_ONCE_THERE = (
    "selector => { const found = document.querySelector(selector); found?.click(); return !!found; }"
)
TARGET_SECONDS = 3


def table(rows: int, columns: int = 10, seed: int = 0) -> pd.DataFrame:
    """Numbers, one column of categories, and a noisy class."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, columns - 2)).round(4)).add_prefix("x")
    frame["colour"] = rng.choice(["red", "green", "blue"], rows)
    score = frame["x0"] + frame["x1"] * frame["x2"] + (frame["colour"] == "red") + rng.normal(0, 0.5, rows)
    return frame.assign(label=np.where(score > 0, "yes", "no"))


def _ours(content: bytes) -> None:
    reading = read(content, "table", Corrections())
    assert reading.data and not reading.questions


def _reader() -> None:
    for name, frame, options in (
        ("14 × 5 CSV", table(14, 5), {}),
        ("100,000 × 10 CSV", table(100_000), {}),
        ("100,000 × 10, semicolons and decimal commas", table(100_000), {"sep": ";", "decimal": ","}),
        ("100,000 × 10, every cell quoted", table(100_000), {"quoting": 1}),
        ("5,000 × 500 CSV", table(5_000, 500), {}),
    ):
        content = frame.to_csv(index=False, **options).encode()
        theirs = seconds(lambda content=content, options=options: pd.read_csv(io.BytesIO(content), **options))
        report(f"Read {name}", seconds(partial(_ours, content)), "pandas, told the format", theirs)
    file = io.BytesIO()
    table(10_000).to_excel(file, index=False)
    theirs = seconds(lambda: pd.read_excel(file, engine="openpyxl"), 1)
    report("Read 10,000 × 10 xlsx", seconds(partial(_ours, file.getvalue())), "pandas", theirs)


def _upload_to_tree(screen: Screen, file: Path) -> float:
    """The page watches for each stage itself, as Playwright would poll only twice a second."""
    screen.page.goto(f"{screen.address}/your-data")
    chooser = screen.page.locator("input[type=file]")
    chooser.wait_for(state="attached")
    screen.page.wait_for_timeout(1000)
    start = time.perf_counter()
    chooser.set_input_files(file)
    for selector in (".st-key-table-lessons a[href$='decision-tree']", "[data-mlviz-step] [aria-label=Play]"):
        screen.page.wait_for_function(_CLICK_ONCE_THERE, arg=selector)
    screen.page.wait_for_function("document.querySelector('[aria-label=Pause]')")
    return time.perf_counter() - start


def main() -> None:
    _reader()
    upload()


def upload() -> None:
    with serving() as address, chromium() as browser, tempfile.TemporaryDirectory() as folder:
        screen, times = Screen(browser, address).open("decision-tree"), []
        for seed in range(5):
            table(100_000, seed=seed).to_csv(file := Path(folder) / f"{seed}.csv", index=False)
            times.append(_upload_to_tree(screen, file))
    report("100,000 × 10 CSV, from upload to a playing tree", median(times), "target", TARGET_SECONDS)


if __name__ == "__main__":
    main()
