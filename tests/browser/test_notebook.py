"""The example notebook plays in JupyterLab, with several players at once and no network."""

import os
import secrets
import shutil
import sys

from playwright.sync_api import expect

from tests.browser.driver import ROOT, Screen, serving


def test_the_example_notebook_plays_in_jupyterlab(browser, tmp_path):
    shutil.copy(ROOT / "examples" / "tour.ipynb", tmp_path)
    token = secrets.token_hex()
    command = [
        sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser",
        f"--IdentityProvider.token={token}", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]  # fmt: skip
    folders = {f"JUPYTER_{kind}_DIR": str(tmp_path / f".{kind}") for kind in ("CONFIG", "DATA", "RUNTIME")}
    env = folders | {
        "PYTHONPATH": str(ROOT),
        "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"],
    }
    with serving(command, cwd=tmp_path, env=env, health="/api") as address:
        screen = Screen(browser, size=(1400, 2600))
        page = screen.page
        page.goto(f"{address}/lab/tree/tour.ipynb?token={token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
        tree, perceptron = (
            page.frame_locator(".jp-OutputArea iframe").nth(n).locator(".mlviz") for n in (0, 1)
        )
        tree.get_by_role("button", name="Next step").click()
        expect(tree).to_have_attribute("data-mlviz-step", "1")
        expect(perceptron).to_have_attribute("data-mlviz-step", "0")
        perceptron.locator(".sentence:visible").click()
        page.keyboard.press("End")
        expect(perceptron.locator(".sentence:visible")).to_contain_text("11 updates")
        expect(tree).to_have_attribute("data-mlviz-step", "1")
        assert not [fault for fault in screen.faults if fault.startswith("request to")]
        screen.context.close()
