"""Bringing a table in a real browser: upload, paste, the grid, and points on a plot."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

import mlviz
from mlviz.lessons.catalog import lessons
from mlviz.lessons.stored_table import table_from_text
from tests.tables import AWKWARD_NAMES, awkward_csv, cells, xlsx

EXAM = "Day;Hours;Sleep;Pass\nD1;1,5;4;No\nD2;2;8;No\nD3;6,25;7;Yes\nD4;8;5;Yes\n"


class Bringing:
    def __init__(self, screen):
        self.screen, self.page = screen, screen.page
        self.summary, self.table = self.page.locator(".table-summary"), self.page.locator(".table-preview")

    def open(self):
        self.page.goto(f"{self.screen.address}/your-data")
        return self

    def upload(self, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.locator(".st-key-table-file input[type=file]").set_input_files(file)

    def paste(self, text):
        self.page.get_by_role("textbox", name="Or paste").fill(text)
        self.screen.press("Read it")

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label)
        box.scroll_into_view_if_needed()
        self.page.wait_for_timeout(300)  # the scroll would shut the list again
        box.click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def expect_row(self, place, texts):
        expect(self.table.locator("tbody tr").nth(place).locator("td")).to_have_text(texts)

    def type_cell(self, row, column, columns, text):
        """The grid is a canvas: rows are 28 px tall, under a row of letters."""
        canvas = self.page.get_by_test_id("data-grid-canvas")
        width = canvas.bounding_box()["width"]
        canvas.click(position={"x": width * (column + 0.5) / columns, "y": 35 + 28 * row + 14}, force=True)
        self.page.wait_for_timeout(300)
        self.page.keyboard.press("Enter")
        box = self.page.locator(".gdg-input")
        box.fill(text)
        self.page.wait_for_timeout(100)
        box.press("Enter")

    def watch(self, lesson):
        self.page.locator(".st-key-table-lessons").get_by_role("link", name=lesson.title).click()
        self.page.locator(".mlviz[data-mlviz-step], .mlviz.has-problem").wait_for()

    def come_back(self):
        self.page.go_back()
        self.summary.wait_for()


@pytest.fixture
def bringing(screen):
    return Bringing(screen)


def test_an_upload_is_previewed_corrected_and_played_and_stays_private(bringing, new_screen, tmp_path):
    screen = bringing.open().screen
    bringing.upload("exam.csv", EXAM.encode())
    expect(bringing.summary).to_contain_text("exam: 4 rows × 4 columns")
    bringing.expect_row(2, ["D3", "6.25", "7", "Yes"])
    expect(bringing.page.get_by_text("“Day” is left out: an identifier.")).to_be_visible()

    bringing.upload("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    expect(bringing.page.get_by_role("alert")).to_contain_text("still have your previous table, exam")
    bringing.watch(lessons()["perceptron"])
    (path := tmp_path / "exam.csv").write_text(EXAM)
    assert screen.steps == mlviz.show(mlviz.perceptron(mlviz.load(path), rate=0.5)).scene.timeline.steps
    expect(screen.page).to_have_url(re.compile("own="))
    assert "table=" not in screen.page.url
    assert "Load that table again" in new_screen().open(screen.page.url).root.inner_text()


def test_a_workbook_asks_for_its_sheet_and_roles_can_be_changed(bringing):
    marks = [["ID", "mark", "grade"], [1, 50, "B"], [2, 80, "A"]]
    bringing.open().upload("class.xlsx", xlsx(marks=marks, other=[["p", "q", "r", "s"]] + [[1, 2, 3, 4]] * 3))
    expect(bringing.page.get_by_role("alert")).to_contain_text("Several sheets")
    bringing.choose("Sheet", "marks")
    expect(bringing.summary).to_contain_text("2 rows × 3 columns, 0 gaps. Every lesson now uses it.")
    bringing.screen.press("Bring it back")
    expect(bringing.table.locator("th.feature b")).to_have_text(["ID", "mark"])
    bringing.choose("Target", "mark")
    expect(bringing.table.locator("th.feature b")).to_have_text(["ID", "grade"])
    expect(bringing.page.get_by_role("combobox", name="Positive class")).to_have_value("80")
    bringing.page.get_by_text("Correct how it is read").click()
    bringing.choose("Header", "Row 2")
    expect(bringing.table.locator("th b")).to_have_text(["1", "50", "B"])


def test_a_table_pasted_in_a_lesson_is_asked_about_and_then_shown(bringing):
    screen = bringing.screen.open("decision-tree")
    bringing.page.get_by_role("button", name="Use your own table").click()
    bringing.paste("| Sky | Play |\n|---|---|\n| Sun | Yes |\n| Rain | No |\n| Sun | yes |\n| Sun | Yes |")
    expect(bringing.page.get_by_role("alert")).to_contain_text("Row 5 has “yes” in “Play”")
    expect(bringing.page.get_by_role("button", name="Show it in this lesson")).to_be_disabled()
    screen.press("Treat them as the same")
    bringing.expect_row(2, ["Sun", "Yes"])
    with screen.new_scene():
        screen.press("Show it in this lesson")
    screen.go(-1)
    expect(screen.root).to_contain_text("Sky")
    assert screen.matrix() == [3, 0, 0, 1]


def test_a_bundled_table_is_edited_in_the_grid_and_a_blank_one_typed(bringing):
    bringing.open().page.get_by_text("Type or edit").click()
    bringing.choose("Edit a copy of a bundled table", "AND gate")
    expect(bringing.summary).to_contain_text("4 rows × 3 columns")
    bringing.type_cell(0, 0, 3, "a.b")
    expect(bringing.table.locator("th b")).to_have_text(["a.b", "x2", "y"])
    bringing.type_cell(2, 1, 3, "7.5")
    bringing.expect_row(1, ["0", "7.5", "-1"])
    bringing.watch(lessons()["perceptron"])
    bringing.come_back()
    bringing.expect_row(1, ["0", "7.5", "-1"])
    assert mlviz.load("and_gate").frame["x2"].max() == 1

    bringing.page.get_by_text("Type or edit").click()
    bringing.screen.press("Start a blank table")
    expect(bringing.page.get_by_test_id("data-grid-canvas")).to_contain_text("x1")
    bringing.type_cell(1, 0, 3, "42")
    bringing.expect_row(0, ["42", "gap", "gap"])


def test_points_are_added_dragged_and_removed_on_a_plot(screen):
    def after(action):
        address = screen.page.url.partition("&step")[0]
        with screen.new_scene():
            action()
        screen.page.wait_for_url(lambda url: not url.startswith(address + "&step") and "table=" in url)
        return cells(table_from_text(parse_qs(urlsplit(screen.page.url).query)["table"][0]))

    def drag():
        box = screen.root.locator(".plot:visible").first.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        screen.page.mouse.move(x, y)
        screen.page.mouse.down()
        screen.page.mouse.move(x + 0.05 * box["width"], y, steps=4)
        screen.page.mouse.up()

    original = cells(mlviz.generate("blobs", n=4, noise=0.2))
    screen.open("perceptron?data=blobs&n=4&noise=0.2&seed=0")
    screen.press("Edit points")
    screen.press("Add −1")
    *kept, (x, y, label) = after(lambda: screen.click_plot(0.5, 0.5))
    assert (kept, label) == (original, -1)
    *kept, moved = after(drag)
    assert kept == original
    assert moved[0] > x
    assert moved[1:] == [pytest.approx(y, abs=0.02), -1]
    screen.press("Remove")
    assert after(lambda: screen.click_plot(0.55, 0.5)) == original


def test_awkward_names_appear_as_typed_on_every_page(bringing):
    bringing.open()
    unseen = dict(lessons())
    for numeric in (False, True):
        bringing.paste(awkward_csv(numeric))
        bringing.expect_row(1, ["5", "0", "1", "2", "1.5" if numeric else "$$$"])
        expect(bringing.table.locator("th b")).to_have_text(["a.b", "R&D", "it's", "=1+1", "</script>"])
        links = bringing.page.locator(".st-key-table-lessons")
        expect(links).to_contain_text("Regression" if numeric else "Decision tree")
        offered = links.inner_text()
        for lesson in [lesson for lesson in unseen.values() if f"{lesson.title} →" in offered]:
            bringing.watch(unseen.pop(lesson.path))
            bringing.screen.go(-1)
            text = bringing.screen.root.inner_text() + bringing.page.get_by_test_id("stSidebar").inner_text()
            assert any(name in text for name in AWKWARD_NAMES), lesson.path
            assert not re.search(r"&(amp|lt|gt|#\w+);|\\[$&]|(?<!\$)\$\$?(?!\$)", text), lesson.path
            bringing.come_back()
    assert not unseen


def test_drawing_on_other_points_does_not_replace_a_brought_table(bringing):
    screen = bringing.open().screen
    bringing.upload("exam.csv", EXAM.encode())
    bringing.watch(lessons()["perceptron"])
    screen.choose("Example", "The AND gate")
    screen.press("Edit points")
    with screen.new_scene():
        screen.click_plot(0.5, 0.5)
    assert sum(screen.matrix()) == 5
    screen.choose("Data", "Blobs")
    screen.choose("Data", "Your table")
    expect(screen.root.locator(".plot").first).to_have_accessible_name("Perceptron: Sleep against Hours")
