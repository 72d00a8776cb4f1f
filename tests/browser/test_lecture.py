"""Presenting, asking first, comparing, sharing and exporting, in the running app."""

import io
import subprocess
import sys
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

import mlviz

GATE = "perceptron?example=and-gate"


def saved(screen, name):
    with screen.page.expect_download() as download:
        screen.root.get_by_role("button", name=name).click()
    return download.value


def shared_link(screen):
    screen.press("Share")
    return screen.root.get_by_role("textbox", name="Link").input_value()


def test_presenting_by_keyboard_alone(new_screen):
    screen = new_screen(size=(1920, 1080)).open("perceptron?example=one-update&step=0")
    keys = screen.page.keyboard
    keys.press("f")
    screen.page.wait_for_function(
        """() => { const canvas = document.querySelector(".presenting .chart canvas");
          return Math.abs(canvas.width - canvas.getBoundingClientRect().width) < 2 && canvas.width > 1.4 * canvas.clientWidth }"""
    )
    assert screen.root.bounding_box() == {"x": 0, "y": 0, "width": 1920, "height": 1080}
    keys.press("a")
    keys.press("PageDown")
    expect(screen.root.locator(".sentence.question")).to_be_visible()
    assert (screen.step, screen.slot("score")) == (0, "?")
    assert "5.5" not in screen.text(".stage")
    keys.press("PageDown")
    screen.wait_for_step(1)
    assert screen.slot("score") == "5.5"
    smallest = screen.root.evaluate(
        """root => Math.min(...[...root.querySelectorAll(".stage *, .counter *")]
            .filter((e) => e.checkVisibility() && [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim()))
            .map((e) => parseFloat(getComputedStyle(e).fontSize) * e.currentCSSZoom))"""
    )
    assert smallest >= 20
    keys.press("Escape")
    expect(screen.root).not_to_contain_class("presenting")


def test_a_pinned_run_plays_beside_the_changed_one(screen):
    screen.open(GATE).press("More tools")
    screen.press("Pin this run")
    screen.page.keyboard.press("Escape")
    screen.more_settings()
    screen.choose("At a score of 0", "Always a mistake")
    screen.press("Last step")
    pinned, current = screen.root.locator(".stage").all()
    expect(pinned).to_contain_text("At a score of 0: Predict +1")
    expect(pinned.locator(".sentence")).to_contain_text("11 updates")
    expect(current.locator(".sentence")).to_contain_text("18 updates")


def test_a_link_and_its_qr_code_reopen_drawn_points_in_a_clean_browser(new_screen):
    teacher = new_screen().open("perceptron?example=blobs")
    teacher.press("Edit points")
    with teacher.new_scene():
        teacher.click_plot(0.8, 0.8)
    teacher.go(31)
    link = shared_link(teacher)
    code = teacher.root.get_by_alt_text("QR code")
    code.click()
    assert zxingcpp.read_barcode(Image.open(io.BytesIO(code.screenshot()))).text == link
    student = new_screen().open(link)
    assert (student.step, student.text(), student.matrix()) == (31, teacher.text(), teacher.matrix())
    assert student.text(".working") == teacher.text(".working")


@pytest.mark.parametrize(
    "damage", [lambda link: link[: link.index("&rate")], lambda link: link.replace("rate=1", "rate=2")]
)
def test_a_damaged_link_is_refused(screen, damage):
    screen.open(damage(shared_link(screen.open(GATE))))
    expect(screen.root.get_by_role("alert")).to_contain_text("missing or was changed")
    expect(screen.root.locator(".stages")).to_be_hidden()


def test_a_lesson_file_opens_from_the_home_page(new_screen, tmp_path):
    teacher = new_screen().open(f"{GATE}&rate=0.25&step=7")
    shared_link(teacher)
    saved(teacher, "Lesson file").save_as(tmp_path / "gate.mlviz")
    student = new_screen()
    student.page.goto(student.address)
    student.page.locator("input[type=file]").set_input_files(tmp_path / "gate.mlviz")
    student.wait_for_step(7)
    assert student.text(".working") == teacher.text(".working")


def test_the_exports_hold_the_run_on_screen(screen, offline_screen, tmp_path):
    screen.open("perceptron?example=lihang&step=3")
    shared_link(screen)
    run = mlviz.perceptron(mlviz.load("lihang"), at_zero="mistake")

    saved(screen, "Playable page").save_as(tmp_path / "page.html")
    offline_screen.open((tmp_path / "page.html").as_uri())
    assert (offline_screen.step, offline_screen.text()) == (3, screen.text())
    offline_screen.press("Play")
    offline_screen.wait_for_step(5)

    assert pd.read_csv(saved(screen, "Steps as CSV").path())["b"].tolist() == run.to_frame()["b"].tolist()
    code = saved(screen, "Python").path().read_text() + "print(run.b)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(run.b)
    assert "Step 3" in saved(screen, "Worked solution").path().read_text("utf-8")
    assert r"\end{document}" in saved(screen, "LaTeX").path().read_text("utf-8")

    words = " ".join(ET.parse(saved(screen, "SVG").path()).getroot().itertext())
    assert all(word in words for word in ("mistake", "predicted", "x1"))
    picture = np.asarray(Image.open(saved(screen, "PNG").path()).convert("RGB"))
    assert (picture == (0x16, 0x68, 0xBD)).all(axis=2).sum() > 500  # the blue points
    assert Image.open(saved(screen, "GIF").path()).n_frames == screen.steps
    assert screen.step == 3
