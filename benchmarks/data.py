"""The reader against pandas, and a large CSV from upload to a playing tree."""

import io
import time
from functools import partial
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.timing import report, seconds
from mlviz.datasets.reader import read
from mlviz.datasets.reader.corrections import Corrections
from mlviz.lessons.catalog import lessons
from tests.browser.driver import Screen, chromium, serving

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
    theirs = seconds(lambda: pd.read_excel(file), 1)
    report("Read 10,000 × 10 xlsx", seconds(partial(_ours, file.getvalue())), "pandas", theirs)


def _upload_to_tree(screen: Screen, seed: int) -> float:
    file = {
        "name": "big.csv",
        "mimeType": "text/csv",
        "buffer": table(100_000, seed=seed).to_csv(index=False).encode(),
    }
    screen.page.goto(f"{screen.address}/your-data")
    chooser = screen.page.locator("input[type=file]")
    chooser.wait_for(state="attached")
    start = time.perf_counter()
    chooser.set_input_files(file)
    screen.page.locator(".st-key-table-lessons").get_by_role(
        "link", name=lessons()["decision-tree"].title
    ).click()
    screen.page.locator(".mlviz[data-mlviz-step]").wait_for()
    screen.press("Play")
    screen.page.get_by_role("button", name="Pause", exact=True).wait_for()
    return time.perf_counter() - start


def main() -> None:
    _reader()
    with serving() as address, chromium() as browser:
        screen = Screen(browser, address).open("decision-tree")
        taken = median(_upload_to_tree(screen, seed) for seed in range(3))
    report("100,000 × 10 CSV, from upload to a playing tree", taken, "target", TARGET_SECONDS)


if __name__ == "__main__":
    main()
