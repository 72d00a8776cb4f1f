"""Counting pairs and sweeping thresholds against scikit-learn, and dragging the threshold in Chromium."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import metrics

import mlviz
from benchmarks.timing import report, seconds
from tests.browser.driver import Screen, chromium

# The pointer is down. It moves on every frame, so each frame counted is one that the player had to draw.
_DRAG = """async plot => {
  const box = plot.getBoundingClientRect(), root = plot.closest(".mlviz"), start = performance.now();
  let [frames, moves, step] = [0, 0, root.dataset.mlvizStep];
  while (performance.now() - start < 3000) {
    const across = 0.1 + 0.8 * Math.abs((++frames % 100) / 50 - 1);
    const place = { clientX: box.left + across * box.width, clientY: box.top + box.height / 2 };
    plot.dispatchEvent(new PointerEvent("pointermove", { ...place, buttons: 1, pointerId: 1 }));
    await new Promise(requestAnimationFrame);
    moves += step !== (step = root.dataset.mlvizStep);
  }
  return [frames, moves].map((count) => (1000 * count) / (performance.now() - start));
}"""


def counting(rows, rng):
    numbers = rng.integers(0, 5, (2, rows))
    words = np.array(["spam", "ham", "news", "bills", "friends"])[numbers]
    for kind, pair in {
        "numbers": numbers,
        "text": words,
        "text in pandas": [pd.Series(side) for side in words],
    }.items():
        ours = seconds(lambda pair=pair: mlviz.evaluate(*pair).matrix)
        theirs = seconds(lambda pair=pair: metrics.confusion_matrix(*pair), 1 if rows > 10_000 else 5)
        report(f"Count {rows:,} pairs of {kind}", ours, "scikit-learn", theirs)


def scored(rows, rng):
    truth = rng.random(rows) < 0.3
    return truth, 1 / (1 + np.exp(1 - 2 * truth - rng.normal(0, 1.3, rows)))


def sweeping(rows, rng):
    pair = scored(rows, rng)

    def ours():
        run = mlviz.evaluate_scores(*pair)
        return run.roc_area, run.average_precision

    theirs = seconds(lambda: (metrics.roc_auc_score(*pair), metrics.average_precision_score(*pair)), 3)
    report(f"Both areas of {rows:,} scores", seconds(ours), "scikit-learn", theirs)


def dragging(rows, rng):
    shown = mlviz.show(mlviz.evaluate_scores(*scored(rows, rng)))
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        screen = Screen(browser).open(shown.save(Path(folder) / "scores.html").as_uri())
        plot = screen.root.locator(".plot").first
        plot.hover()
        screen.page.mouse.down()
        frames, moves = plot.evaluate(_DRAG)
    print(f"| Drag the threshold over {rows:,} scores | {frames:.0f} frames/s | {moves:.0f} thresholds/s | |")


def main():
    rng = np.random.default_rng(0)
    for rows in (1000, 1_000_000):
        counting(rows, rng)
        sweeping(rows, rng)
    dragging(100_000, rng)


if __name__ == "__main__":
    main()
