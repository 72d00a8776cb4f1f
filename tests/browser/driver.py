"""Starting the app and driving its player in Chromium. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
MLVIZ = [sys.executable, "-m", "mlviz.cli", "--no-browser"]
PATIENCE_MS = int(os.environ.get("MLVIZ_PATIENCE_MS", 60_000))
expect.set_options(timeout=PATIENCE_MS)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(
    command=MLVIZ, *, port=None, port_flag="--port", cwd=ROOT, env=None, prefix="", health="/_stcore/health"
):
    """Yields the address of a server on loopback. A traceback in its log fails the caller."""
    port = port or free_port()
    address = f"http://127.0.0.1:{port}{prefix}"
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            [*command, port_flag, str(port)],
            cwd=cwd,
            env=os.environ | {"STREAMLIT_LOGGER_ENABLE_RICH": "false"} | (env or {}),
            stdout=log,
            stderr=log,
        )
        try:
            _wait_until_up(address + health, process, log)
            yield Server(address, process)
        finally:
            process.kill()
            process.wait()
            log.seek(0)
            output = log.read()
            if "Traceback" in output:
                print(output[-6000:], file=sys.stderr)
        assert "Traceback" not in output, output[-6000:]


class Server(str):
    def __new__(cls, address, process):
        server = super().__new__(cls, address)
        server.process = process
        return server


def _wait_until_up(address, process, log):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 180
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return direct.open(address, timeout=5).close()
        except OSError:
            time.sleep(0.2)
    log.seek(0)
    raise RuntimeError(f"The server did not start:\n{log.read()}")


def installed_chromium():
    """$CHROMIUM, or the one on the PATH. With None, Playwright uses its own."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=installed_chromium(),
            args=["--disable-quic", "--enable-unsafe-swiftshader"],
        )
        yield browser
        browser.close()


class Screen:
    """A clean browser window. `faults` collects console errors and requests to any other host."""

    def __init__(self, browser, address="", *, size=(1366, 768), **options):
        self.address = address
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.root = self.page.locator(".mlviz")
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._note_console)
        self.page.on("request", self._note_request)

    def _note_console(self, message):
        # Streamlit probes for its own endpoints under a sub-page's path before it finds them.
        if message.type == "error" and "/_stcore/" not in message.location.get("url", ""):
            self.faults.append(message.text)

    def _note_request(self, request):
        if request.url.startswith("http") and not request.url.startswith("http://127.0.0.1:"):
            self.faults.append(f"request to {request.url}")

    def open(self, path):
        """Follow a cold link, and wait for the player to draw or to say why it cannot."""
        self.page.goto(path if "://" in path else f"{self.address}/{path.lstrip('/')}")
        self.page.locator(".mlviz[data-mlviz-step], .mlviz.has-problem, [data-testid=stException]").wait_for()
        # In the app, the controls follow the picture.
        self.page.wait_for_function(
            "!document.querySelector('.stApp') || document.querySelector('.mlviz-idea, [data-testid=stException]')"
            " && !document.querySelector('[data-testid=stSkeleton]')"
        )
        return self

    @property
    def step(self):
        return int(self.root.get_attribute("data-mlviz-step"))

    @property
    def steps(self):
        return int(self.root.get_attribute("data-mlviz-steps"))

    def wait_for_step(self, step):
        expect(self.root).to_have_attribute("data-mlviz-step", str(step))

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def go(self, step):
        step %= self.steps
        self.page.get_by_role("slider", name="Step", exact=True).fill(str(step))
        self.wait_for_step(step)

    def tab(self, name):
        self.root.get_by_role("tab", name=name, exact=True).click()

    @contextmanager
    def new_scene(self):
        """Wait, on leaving, until Python has answered what was done inside and the player has drawn it."""
        before = self.root.get_attribute("data-mlviz-scene")
        yield
        expect(self.root).not_to_have_attribute("data-mlviz-scene", before)
        expect(self.page.locator(".stApp[data-test-script-state=running]")).to_have_count(0)

    def type_in(self, label, text):
        with self.new_scene():
            box = self.page.get_by_role("textbox", name=label, exact=True)
            box.fill(text)
            box.press("Enter")

    def choose(self, label, option):
        with self.new_scene():
            box = self.page.get_by_role("combobox", name=label)
            box.scroll_into_view_if_needed()
            self.page.wait_for_timeout(100)  # the scroll would shut the list again
            box.click()
            box.fill(option)  # a long list draws only the options in sight
            self.page.get_by_role("option", name=option, exact=True).click()

    def more_settings(self):
        self.page.get_by_text("More settings").click()
        self.page.locator("[data-testid=stSidebar] details [data-testid=stWidgetLabel]").last.wait_for()
        self.page.wait_for_function(
            "document.querySelector('[data-testid=stSidebar]').getAnimations({subtree: true}).length === 0"
        )

    def text(self, selector=".sentence"):
        return " ".join(self.root.locator(f"{selector}:visible").all_text_contents())

    def slot(self, name):
        """The text of the first visible slot of this name."""
        return self.root.locator(f"[data-slot={name}]:visible").first.text_content()

    def matrix(self):
        counts = self.root.locator(".matrix:visible").first.locator(".count")
        counts = counts.evaluate_all("cells => cells.map((cell) => cell.value ?? cell.textContent)")
        return [int(count.replace(",", "")) for count in counts]

    def click_plot(self, across, down, plot=0):
        """At these shares of a plot's width and height."""
        box = self.root.locator(".plot:visible").nth(plot).bounding_box()
        self.page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])

    def misfits(self):
        """What a projector would show badly: small text, a cut-off sentence or formula, a transport off screen."""
        return self.root.evaluate(_MISFITS)


_MISFITS = """root => {
  const found = [];
  if (root.querySelector(".transport").getBoundingClientRect().bottom > innerHeight) found.push("transport below the fold");
  for (const element of root.querySelectorAll(".stage *, .transport *, .knob *, .notes")) {
    if (!element.checkVisibility() || element.closest(".figure")) continue;
    const words = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    if (words && parseFloat(getComputedStyle(element).fontSize) < 14) found.push(`small: ${element.textContent}`);
    const overflow = Math.max(element.scrollHeight - element.clientHeight, element.scrollWidth - element.clientWidth);
    if (element.matches(".sentence, .working, .code, .text, .heading, .counter") && overflow > 3) {
      found.push(`${element.className} is ${overflow}px too small for: ${element.textContent.slice(0, 60)}`);
    }
  }
  return found;
}"""
