"""In Chromium: frames a second, a step, a changed setting and opening a page, beside the baseline."""

import random
import sys
from statistics import median

from benchmarks.servers import baseline
from mlviz.lessons.catalog import lessons
from tests.browser.driver import Screen, chromium, serving

LARGE = {
    "spam-filter": "example=spambase&depth=12",
    "perceptron": "example=averaged&n=2000&by=example&epochs=20",
    "gradient-descent": "example=forty-thousand",
    "regression": "example=ridge&n=2000&degree=15",
    "impurity": "example=iris",
    "decision-tree": "example=large",
    "random-forest": "example=spirals&n=2000&classes=6&trees=300",
    "confusion-matrix": "example=rare&rare=no&rows=training",
    "feature-selection": "example=l1&data=spambase",
    "svm": "example=rbf&data=spirals&n=400&gamma=2",
    "neural-network": "example=deep",
}
# A typed setting of each main lesson's opening example, and a source of values that no cache has seen.
CHANGES = {
    "perceptron": ("Learning rate η", lambda: f"{random.uniform(0.2, 0.5):.6f}"),
    "gradient-descent": ("Starting w", lambda: f"{random.uniform(0.5, 1.5):.6f}"),
    "decision-tree": ("Least gain", lambda: f"{random.uniform(0, 0.2):.6f}"),
    "confusion-matrix": ("Split's seed", lambda: str(random.randrange(10**6))),
}

_AFTER_PAINT = "scheduler.postTask(() => {}, { priority: 'user-blocking' })"
# From the next click or Enter key until `ready` holds and the frame that shows it has been painted.
_ARM = f"""ready => {{
  const isReady = new Function(`return ${{ready}}`);
  window.timed = new Promise((resolve, reject) => {{
    let start;
    const begin = (event) => (start ??= event.timeStamp);
    for (const type of ["click", "keydown"]) addEventListener(type, begin, {{ capture: true, once: true }});
    const frame = async () => {{
      await {_AFTER_PAINT};
      if (start && performance.now() - start > 20000) reject(new Error(`never true: ${{ready}}`));
      else if (start && isReady()) resolve(performance.now() - start);
      else requestAnimationFrame(frame);
    }};
    requestAnimationFrame(frame);
  }});
}}"""
_OPENED = f"""async ready => {{
  const isReady = new Function(`return ${{ready}}`);
  while (!isReady()) {{
    if (performance.now() > 20000) throw new Error(`never true: ${{ready}}`);
    await new Promise(requestAnimationFrame);
  }}
  await {_AFTER_PAINT};
  return performance.now();
}}"""
# Moves a slider on every frame, so that every frame counted is one that the player had to draw.
_SCRUB = """async selector => {
  const slider = document.querySelector(selector), last = Number(slider.max);
  const start = performance.now();
  let frames = 0;
  while (performance.now() - start < 2000) {
    slider.value = (++frames * Math.ceil(last / 120)) % (last + 1);
    slider.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
  }
  return (1000 * frames) / (performance.now() - start);
}"""
_PLAY = """async () => {
  const start = performance.now();
  let frames = 0;
  for (; performance.now() - start < 2000; frames++) {
    document.querySelector("[aria-label=Play]")?.click();
    await new Promise(requestAnimationFrame);
  }
  document.querySelector("[aria-label=Pause]")?.click();
  return (1000 * frames) / (performance.now() - start);
}"""
_BASELINE_SHOWS = "[...document.querySelectorAll('.gtitle')].filter((title) => title.textContent === 'step {}').length === 3"
_CONTROLS = "document.querySelector('[data-testid=stSidebar] input')"
_PLAYER_HAS = "document.querySelector('.mlviz').dataset.{} {}"


def timed(screen: Screen, ready: str, act) -> float:
    screen.page.wait_for_timeout(520)
    screen.page.evaluate(_ARM, ready)
    act()
    return screen.page.evaluate("timed")


def opening_ms(screen: Screen, address: str, ready: str) -> float:
    """From following the link to the painted picture, by the page's own clock."""
    times = []
    for _ in range(7):
        screen.page.goto("about:blank")
        screen.page.goto(address, wait_until="commit")
        times.append(screen.page.evaluate(_OPENED, ready))
    return median(times[2:])


def step_ms(screen: Screen) -> float:
    times = []
    for count in range(9):
        step = 1 + count % (screen.steps - 1)
        screen.go(step - 1)
        times.append(
            timed(screen, _PLAYER_HAS.format("mlvizStep", f"== {step}"), lambda: screen.press("Next step"))
        )
    return median(times)


def frame_rates(screen: Screen) -> str:
    screen.page.get_by_role("combobox", name="Speed").select_option("4")
    sliders = [".scrubber"] + [".knob input[type=range]"] * screen.root.locator(".knob").is_visible()
    rates = [screen.page.evaluate(_PLAY), min(screen.page.evaluate(_SCRUB, slider) for slider in sliders)]
    return " / ".join(f"{rate:.0f}" for rate in rates)


def change_ms(screen: Screen, label: str, fresh_value) -> float:
    box, times = screen.page.get_by_role("textbox", name=label), []
    if not box.is_visible():
        screen.more_settings()
    for _ in range(15):
        screen.page.wait_for_timeout(200)
        box.fill(fresh_value())
        shown = screen.root.get_attribute("data-mlviz-scene")
        times.append(
            timed(screen, _PLAYER_HAS.format("mlvizScene", f"!= {shown}"), lambda: box.press("Enter"))
        )
    return median(times)


def main(paths: list[str] | None = None) -> None:
    with serving() as ours, baseline() as theirs, chromium() as browser:
        screen = Screen(browser, ours)
        usual_opening = opening_ms(screen, theirs, _BASELINE_SHOWS.format(0))
        usual_step = median(
            timed(screen, _BASELINE_SHOWS.format(n), lambda: screen.press("Next step")) for n in range(1, 16)
        )
        print(f"Baseline: a step takes {usual_step:.0f} ms, and opening {usual_opening:,.0f} ms.")
        usual, own = (opening_ms(screen, address, _CONTROLS) for address in (theirs, f"{ours}/perceptron"))
        print(
            f"The controls appear after {usual:,.0f} ms there, and {own:,.0f} ms in the perceptron lesson.\n"
        )
        print(
            "| Lesson | Frames/s, play / scrub | The same, large | A step | A changed setting | Opening |\n"
            + "|---" * 6
            + "|"
        )
        for path in paths or lessons():
            opening = opening_ms(screen, f"{ours}/{path}", "document.querySelector('[data-mlviz-step]')")
            step, small = step_ms(screen), frame_rates(screen)
            change = change_ms(screen.open(path), *CHANGES[path]) if path in CHANGES else None
            large = frame_rates(screen.open(f"{path}?{LARGE[path]}")) if path in LARGE else "–"
            changed = f"{change:.0f} ms, {usual_step / change:.1f}×" if change else "–"
            print(
                f"| {lessons()[path].title} | {small} | {large} | {step:.0f} ms, {usual_step / step:.0f}× | {changed} "
                f"| {opening:,.0f} ms, {usual_opening / opening:.1f}× |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
