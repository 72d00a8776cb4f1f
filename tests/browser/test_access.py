"""With a screen reader, with a keyboard alone, and on a phone."""

import pytest
from playwright.sync_api import expect

from mlviz.lessons.catalog import lessons
from tests.browser.driver import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
needs_axe = pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed: run `npm install`")
every_lesson = pytest.mark.parametrize("path", lessons())
MAIN = "[data-testid=stMain]"


def serious(screen, selector):
    screen.page.add_script_tag(path=AXE)
    violations = screen.page.evaluate("async selector => (await axe.run(selector)).violations", selector)
    return [
        (found["id"], node["html"][:150])
        for found in violations
        if found["impact"] in ("serious", "critical")
        for node in found["nodes"][:2]
    ]


@needs_axe
@every_lesson
def test_axe_finds_nothing_serious_in_a_lesson(new_screen, path):
    for scheme in ("light", "dark"):
        screen = new_screen(color_scheme=scheme).open(f"{path}?step=1")
        screen.page.locator(".mlviz-idea").wait_for()
        assert not serious(screen, ".mlviz, .mlviz-idea, .st-key-tries")
        expect(screen.root.locator(".sentence:visible")).to_have_attribute("aria-live", "polite")
        screen.page.close()


@needs_axe
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_elsewhere(new_screen, scheme):
    screen = new_screen(color_scheme=scheme, reduced_motion="reduce").open("perceptron")
    page = screen.page
    screen.press("Share")
    screen.root.get_by_role("textbox", name="Link").wait_for()
    assert not serious(screen, ".mlviz .share")
    page.goto(screen.address)
    expect(page.locator(".st-key-cards").get_by_role("link")).to_have_count(len(lessons()))
    assert not serious(screen, ".st-key-cards")
    page.goto(f"{screen.address}/your-data")
    page.get_by_role("textbox").fill("Outlook,Wind,Play\nSunny,3,No\nRain,5,Yes\nRain,8,No")
    screen.press("Read it")
    page.locator(".st-key-table-lessons").get_by_role("link").first.wait_for()
    assert not serious(screen, f"{MAIN} .stHtml, .st-key-table-lessons")
    page.goto(f"{screen.address}/practice")
    screen.press("Worked solution")
    page.locator(f"{MAIN} math").first.wait_for()
    assert not serious(screen, f"{MAIN} .stHtml")


def test_a_keyboard_alone_opens_a_lesson_changes_it_and_shares_it(screen):
    page, keys = screen.page, screen.page.keyboard

    def tab_to(target, key="Tab"):
        target.wait_for()
        for _ in range(120):
            if target.evaluate("element => element === document.activeElement"):
                return
            keys.press(key)
        pytest.fail(f"Tab never reaches {target}")

    page.goto(screen.address)
    tab_to(page.locator(".st-key-cards").get_by_role("link", name="Perceptron"))
    keys.press("Enter")
    screen.wait_for_step(0)
    tab_to(page.get_by_role("textbox", name="Learning rate η"))
    with screen.new_scene():
        keys.press("Control+a")
        keys.type("2\n")
    tab_to(screen.root.get_by_role("tab", name="Mistakes"))
    keys.press("Enter")
    expect(screen.root.get_by_role("tab", name="Mistakes")).to_have_attribute("aria-selected", "true")
    keys.press("ArrowRight")
    screen.wait_for_step(1)
    tab_to(screen.root.get_by_role("button", name="Share"))
    keys.press("Enter")
    assert "&rate=2&" in screen.root.get_by_role("textbox", name="Link").input_value()
    keys.press("Escape")
    expect(screen.root.get_by_role("button", name="Share")).to_be_focused()


def test_every_lesson_fits_a_phone(new_screen):
    screen = new_screen(size=(390, 844))
    for path in lessons():
        screen.open(f"{path}?step=1")
        assert not screen.misfits(), path
        assert screen.page.locator(MAIN).evaluate("main => main.scrollWidth <= main.clientWidth"), path
