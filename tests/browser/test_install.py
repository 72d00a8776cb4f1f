"""mlviz works outside the checkout, from a wheel and from a git URL."""

import os
import subprocess
import sys

import pytest

from mlviz.lessons.catalog import lessons
from tests.browser.driver import ROOT, Screen, serving

PIP = [sys.executable, "-m", "pip", "--quiet"]


def wheel(folder):
    subprocess.run(
        [*PIP, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, ROOT], check=True
    )
    return next(folder.glob("mlviz-*.whl"))


@pytest.mark.parametrize("source", [wheel, lambda _: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_an_installed_mlviz_serves_the_lessons(browser, tmp_path, source):
    target = tmp_path / "installed"
    subprocess.run(
        [*PIP, "install", "--no-deps", "--no-build-isolation", "--target", target, source(tmp_path)],
        check=True,
    )
    env = {"PYTHONPATH": str(target)}
    where = [sys.executable, "-c", "from mlviz.paths import APP_ROOT; print(APP_ROOT)"]
    assert subprocess.check_output(where, cwd=tmp_path, env=os.environ | env, text=True).startswith(
        str(target)
    )
    with serving([target / "bin" / "mlviz", "--no-browser"], cwd=tmp_path, env=env) as address:
        screen = Screen(browser, address)
        for path in ("perceptron", "gradient-descent", "decision-tree", "confusion-matrix"):
            assert screen.open(f"{path}?step=1").step == 1
        assert not screen.faults
        screen.context.close()


def test_the_static_site_plays_from_disk(offline_screen, tmp_path):
    subprocess.run([sys.executable, "-m", "mlviz.cli", "export", tmp_path], check=True, cwd=ROOT)
    page = offline_screen.page
    page.goto((tmp_path / "index.html").as_uri())
    assert page.locator("li a").count() == sum(len(lesson.examples) for lesson in lessons().values())
    page.get_by_role("link", name="The AND gate").first.click()
    offline_screen.wait_for_step(0)
    offline_screen.go(-1)
    assert "11 updates" in offline_screen.text()
