from pathlib import Path

from playwright.sync_api import expect

from mlviz import practice


def answer(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.get_by_role("button", name="Check").click()


def test_a_slip_is_named_and_then_the_problem_is_hinted_worked_and_played(screen):
    asked, page = practice.problem("entropy", 12), screen.page
    page.goto(f"{screen.address}/practice?topic=entropy&seed=12")
    expect(page.get_by_text(asked.text)).to_be_visible()
    answer(page, "Entropy H", f"{asked.slips[0].answers[0]:.3f}".replace(".", ","))
    expect(page.get_by_text("ln for log₂?")).to_be_visible()
    screen.press("Hint")
    expect(page.get_by_text(asked.hint)).to_be_visible()
    screen.press("Worked solution")
    expect(page.locator(".st-key-solution .katex-html")).to_contain_text(asked.parts[0].printed)
    with screen.context.expect_page() as opened:
        page.get_by_role("link", name="Play it").click()
    opened.value.locator("[data-mlviz-step]").get_by_role("button", name="Last step").click()
    expect(opened.value.locator(".mlviz")).to_contain_text(asked.parts[0].printed)

    screen.press("Next problem")
    following = practice.problem("entropy", 13)
    expect(page.get_by_text(following.text)).to_be_visible()
    answer(page, "Entropy H", following.parts[0].printed)
    expect(page.get_by_text("All right.")).to_be_visible()
    expect(page.locator(".mlviz-progress")).to_contain_text("Entropy1 of 2")
    assert page.url.endswith("topic=entropy&seed=13")


def test_a_damaged_link_says_so_and_a_sheet_downloads_with_its_key(screen):
    page = screen.page
    page.goto(f"{screen.address}/practice?topic=<b>magic&seed=1")
    expect(page.get_by_text("This link cannot be opened")).to_contain_text("<b>magic")
    page.get_by_text("Print a sheet").click()
    printed = practice.sheet(len(practice.TOPICS))
    for name, expected in (("sheet", practice.question_page), ("key", practice.key_page)):
        with page.expect_download() as download:
            screen.press(f"Download the {name}")
        assert Path(download.value.path()).read_text("utf-8") == expected(printed)


def test_a_reload_keeps_the_problem_and_the_count_and_gives_no_second_first_try(screen):
    asked, page = practice.problem("entropy", 12), screen.page
    page.goto(f"{screen.address}/practice?topic=entropy&seed=12")
    answer(page, "Entropy H", "7")
    page.wait_for_function("sessionStorage.getItem('mlviz.practice')")
    page.reload()
    expect(page.get_by_text(asked.text)).to_be_visible()
    expect(page.locator(".mlviz-progress")).to_contain_text("Entropy0 of 1")
    answer(page, "Entropy H", asked.parts[0].printed)
    expect(page.get_by_text("All right.")).to_be_visible()
    expect(page.locator(".mlviz-progress")).to_contain_text("Entropy0 of 1")
