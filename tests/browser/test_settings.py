"""Changing settings, losing the server, and other things that happen between the player and Python."""

from playwright.sync_api import expect

import mlviz
from mlviz.lessons.catalog import lessons
from tests.browser.driver import Screen, free_port, serving

GATE = "perceptron?example=and-gate"
RATE = "Learning rate η"


def test_a_changed_setting_keeps_the_step_and_the_chart(screen):
    screen.open(f"{GATE}&step=9")
    screen.root.locator(".chart canvas").first.evaluate("canvas => { window.kept = canvas; }")
    entries = screen.page.evaluate("history.length")
    screen.type_in(RATE, "0,5")
    run = mlviz.perceptron(mlviz.load("and_gate"), rate=0.5)
    assert (screen.step, float(screen.slot("score").replace("−", "-"))) == (9, run.to_frame().score[8])
    assert screen.page.evaluate("kept.isConnected")
    assert "&rate=0.5&" in screen.page.url
    assert screen.page.evaluate("history.length") == entries


def test_a_mistyped_setting_is_named_and_changes_nothing(screen):
    before = screen.open(f"{GATE}&step=1").text(".working")
    box = screen.page.get_by_role("textbox", name=RATE)
    box.fill("<b>fast</b>")
    box.press("Enter")
    expect(screen.page.locator(".mlviz-message")).to_have_text(f"{RATE}: “<b>fast</b>” is not a number.")
    assert screen.text(".working") == before


def test_fast_changes_end_on_the_last_one(screen):
    screen.open(f"{GATE}&step=1")
    box = screen.page.get_by_role("textbox", name=RATE)
    for rate in range(2, 14):
        box.fill(str(rate))
        box.press("Enter")
    expect(screen.root.locator("[data-slot=rate]").first).to_have_text("13")
    screen.page.wait_for_timeout(1000)
    assert (screen.slot("rate"), box.input_value()) == ("13", "13")


def test_an_entered_value_is_not_sent_back_over_the_next_one(screen):
    screen.open(GATE).type_in(RATE, "1/4")
    box = screen.page.get_by_role("textbox", name=RATE)
    screen.page.wait_for_timeout(300)
    assert box.input_value() == "1/4"
    screen.choose("Example", lessons()["perceptron"].examples[0].label)
    expect(box).to_have_value("0.3")


def test_a_clicker_works_while_a_setting_has_the_focus(screen):
    screen.open(GATE).page.get_by_role("textbox", name=RATE).press("PageDown")
    screen.wait_for_step(1)


def test_settings_outlive_a_visit_to_another_page(screen):
    screen.open(f"{GATE}&rate=3&step=4")
    screen.page.get_by_role("link", name="mlviz").first.click()
    screen.page.locator(".st-key-cards").wait_for()
    screen.page.go_back()
    screen.wait_for_step(4)
    expect(screen.page.get_by_role("textbox", name=RATE)).to_have_value("3")


def test_motion_is_smooth_unless_reduced(new_screen):
    count_pictures = """async () => {
      const canvas = document.querySelector(".chart canvas"), seen = new Set();
      // Each frame is told that 40 ms have passed, however slow this machine is.
      let now = performance.now();
      performance.now = () => now;
      document.querySelector("[aria-label='Next step']").click();
      for (let frame = 0; frame < 16; frame++, now += 40) {
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        seen.add(canvas.toDataURL());
      }
      return seen.size;
    }"""
    link = "perceptron?example=one-update&step=0"
    assert new_screen().open(link).page.evaluate(count_pictures) > 5
    assert new_screen(reduced_motion="reduce").open(link).page.evaluate(count_pictures) == 1


def test_playback_outlives_the_server_and_the_page_recovers(browser):
    port = free_port()
    with serving(port=port) as address:
        screen = Screen(browser, address).open(GATE)
        screen.type_in(RATE, "0.25")
    screen.page.wait_for_timeout(9000)  # long enough for Streamlit to complain
    for step in (1, 2, 3):
        screen.page.keyboard.press("PageDown")
        screen.wait_for_step(step)
    screen.press("Next step")
    screen.wait_for_step(4)
    with serving(port=port):
        expect(screen.page.get_by_role("textbox", name=RATE)).to_be_enabled()
        screen.page.wait_for_timeout(2000)
        expect(screen.page.get_by_role("textbox", name=RATE)).to_have_value("0.25")
        assert screen.step == 4
        screen.type_in("Starting w", "1, 1")
        screen.go(-1)
        run = mlviz.perceptron(mlviz.load("and_gate"), rate=0.25, w=(1, 1))
        assert f"{run.updates} updates" in screen.text()
    screen.context.close()
