"""Each kind of panel and gesture, on a small scene with no algorithm behind it."""

import numpy as np
import pytest
from playwright.sync_api import expect

from mlviz.player import (
    Axis,
    ByKnob,
    Col,
    Column,
    Field,
    Grid,
    Knob,
    Line,
    Plotly,
    Row,
    Scene,
    Table,
    Tabs,
    Timeline,
    View,
    Working,
)
from mlviz.player.assets import _HERE
from mlviz.player.notation import DIGITS, slot_text
from mlviz.player.page import standalone_page
from mlviz.scenes import charts
from mlviz.scenes.matrix import confusion_panel

NAME = "</script><b>$$$ it's"


@charts.spec
def dots():
    faded = charts.expr("indexof($toggled, datum.id) >= 0 ? 0.2 : 1")
    return [
        charts.dots(charts.source("handles"), "class0", 900, opacity=faded),
    ]


def scene():
    steps = np.arange(11)
    handles = Table({"x": [2, 8], "y": [5, 5], "id": [0, 1], "spot": ["left", "right"]})
    ramp = np.tile(np.linspace(0, 255, 8).astype(np.uint8), (1, 1, 8, 1))
    square = Axis(0, 10, "x", room=40), Axis(0, 10, "y", room=40)
    plain = View(
        dots(),
        {"handles": handles},
        *square,
        selects="spot",
        toggles="id",
        zoom=True,
        field=Field(ramp, [(0, 10, 0, 10)], "diverging", ["class0", "class1"]),
    )
    pictures = {
        "Select": plain,
        "Scrub": View(dots(), {"handles": handles}, *square, scrubs="place"),
        "Send": View(dots(), {"handles": handles}, *square, click="start", drags="handles"),
        "Log": View(
            dots(), {"handles": handles}, Axis(1e-4, 1e3, "λ", log=True), Axis(1, 9, "loss", log=True)
        ),
        "Space": Plotly(
            {"data": [{"type": "scatter3d", "marker": {"color": "@model"}}], "layout": {}},
            {0: Table({"x": steps, "y": steps, "z": steps**2}, since=steps)},
        ),
    }
    rows = Table({"row": np.arange(500), "name": NAME, "share": np.linspace(0, 1, 500), "id": np.arange(500)})
    grid = Grid(
        rows, [Col("Row", "<<row>>"), Col(NAME, "<<name>>", left=True, bar="share")], key="row", choose=True
    )
    lines = [
        Line("At <<spot>>, row <<row>>", r"\eta \times t = <<rate>> \times <<step>> = <<product>>"),
        Line("Recall", r"\frac{1}{3} = <<third>>", sets={"metric": "recall"}),
        Line("Root", r"\sqrt{\sum_{i=1}^{n} x_i^2} - \left(\frac{a}{b}\right)^2 <<third:s>>"),
    ]
    rates = np.array([0.5, 1, 2])
    return Scene(
        "Test",
        Timeline(11, pace=20),
        {"": "Step <<step>> of <<name>>"},
        {
            "name": NAME,
            "place": steps,
            "row": steps * 40,
            "spot": "none",
            "third": 1 / 3,
            "rate": ByKnob(rates),
            "product": ByKnob(rates[:, None] * steps),
        },
        Row(
            [
                Tabs(pictures),
                Column(
                    [Working(lines), grid, confusion_panel(np.array([[[1, 2], [3, 4]]] * 11), [NAME, "no"])]
                ),
            ]
        ),
        knob=Knob("rate", "Rate", rates.tolist(), 1, tones=["good", "warn", "bad"]),
    )


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A saved page whose events are collected in `sent`."""
    page = (
        standalone_page(scene())
        .replace("<script>mlviz.openPage(", "<script>window.sent = []; mlviz.openPage(")
        .replace(".textContent, null);", ".textContent, null, { send: (event) => sent.push(event) });")
    )
    path = tmp_path_factory.mktemp("page") / "scene.html"
    path.write_text(page, encoding="utf-8")
    return path.as_uri()


@pytest.fixture
def player(offline_screen, saved):
    return offline_screen.open(saved)


def pixel(player, x, y):
    box = player.root.locator(".plot:visible").bounding_box()
    zoom = player.root.locator(".plot:visible").evaluate("plot => Number(getComputedStyle(plot).zoom)")
    across = 40 * zoom + x / 10 * (box["width"] - 50 * zoom)
    return box["x"] + across, box["y"] + 8 * zoom + (1 - y / 10) * (box["height"] - 48 * zoom)


def slot(player, name):
    return expect(player.root.locator(f".working [data-slot={name}]").first)


def test_keys_and_buttons_move_along_the_timeline(player):
    for key, step in [
        ("ArrowRight", 1),
        ("PageDown", 2),
        ("PageUp", 1),
        ("End", 10),
        ("ArrowLeft", 9),
        ("Home", 0),
    ]:
        player.page.keyboard.press(key)
        player.wait_for_step(step)
    player.press("Next step")
    player.page.keyboard.press("Space")  # plays, rather than pressing that button again
    player.wait_for_step(10)
    expect(player.page.get_by_role("button", name="Play")).to_be_visible()
    assert player.text() == f"Step 10 of {NAME}"


def test_the_knob_redraws_while_held_and_tells_python_when_let_go(player):
    player.go(3)
    box = player.page.get_by_role("slider", name="Rate").bounding_box()
    mouse, middle = player.page.mouse, box["y"] + box["height"] / 2
    mouse.move(box["x"] + box["width"] / 2, middle)
    mouse.down()
    mouse.move(box["x"] + box["width"], middle)
    slot(player, "product").to_have_text("6")
    assert player.page.evaluate("sent") == []
    mouse.up()
    assert player.page.evaluate("sent") == [{"name": "set", "key": "rate", "value": 2}]


def test_pointing_and_choosing_set_values(player):
    player.page.mouse.move(*pixel(player, 8, 5))
    slot(player, "spot").to_have_text("right")
    player.page.mouse.move(*pixel(player, 5, 1))
    slot(player, "spot").to_have_text("none")
    player.root.locator(".grid tbody tr").nth(2).click()
    slot(player, "row").to_have_text("2")
    player.go(9)
    slot(player, "row").to_have_text("360")
    expect(player.root.locator(".grid tr.lit")).to_be_in_viewport()
    expect(player.root.locator(".grid tr.lit")).to_have_text(f"360{NAME}")
    player.root.get_by_text("Recall").hover()
    expect(player.root.locator(".matrix .lit .tag")).to_have_text(["TP", "FN"])


def test_an_enlarged_chart_is_sharp_and_knows_where_the_pointer_is(player):
    player.page.set_viewport_size({"width": 1920, "height": 1080})
    player.page.wait_for_function(
        """() => { const canvas = document.querySelector(".chart canvas");
          return Math.abs(canvas.width - canvas.getBoundingClientRect().width) < 2 && canvas.width > 1.2 * canvas.clientWidth }"""
    )
    player.page.mouse.move(*pixel(player, 8, 5))
    slot(player, "spot").to_have_text("right")


def test_zooming_keeps_the_point_under_the_pointer(player):
    player.page.mouse.move(*pixel(player, 2, 5))
    player.page.mouse.wheel(0, -300)
    player.page.wait_for_timeout(300)
    player.page.mouse.move(*pixel(player, 8, 5))
    slot(player, "spot").to_have_text("none")
    player.page.mouse.move(*pixel(player, 2, 5))
    slot(player, "spot").to_have_text("left")


def test_dragging_scrubs_and_sends_data_coordinates(player):
    mouse = player.page.mouse

    def drag(start, end):
        mouse.move(*pixel(player, *start))
        mouse.down()
        mouse.move(*pixel(player, *end), steps=3)
        mouse.up()

    player.tab("Scrub")
    expect(player.root.locator(".plot:visible canvas")).to_be_visible()
    drag((1, 1), (7.2, 1))
    player.wait_for_step(7)
    player.tab("Send")
    expect(player.root.locator(".plot:visible canvas")).to_be_visible()
    mouse.click(*pixel(player, 4, 9))
    drag((8, 5), (6, 2))
    click, drop = player.page.evaluate("sent")
    assert (click["name"], drop["name"], drop["id"]) == ("start", "handles", 1)
    assert [click["x"], click["y"], drop["x"], drop["y"]] == pytest.approx([4, 9, 6, 2], abs=0.05)


def test_a_3d_figure_follows_the_step(player):
    player.tab("Space")
    player.go(3)
    player.page.wait_for_function("String(document.querySelector('.figure')?.data?.[0].z) === '0,1,4,9'")


def test_python_and_the_browser_print_numbers_alike(offline_screen):
    rng = np.random.default_rng(0)
    numbers = [
        0,
        -0.0,
        0.125,
        0.0125,
        1.0005,
        -0.0004,
        2.5,
        0.9996,
        0.00999951,
        1e9,
        1e-6,
        1e300,
        5e-324,
        40000,
        np.inf,
        np.nan,
    ]
    numbers += [
        *(rng.normal(size=600) * 10.0 ** rng.integers(-9, 12, 600)),
        *(rng.integers(-9999, 9999, 300) / 16000),
    ]
    cases = [
        (float(x), style, digits)
        for x in numbers
        for style in ("", "f", "p", "s", "%", "n")
        for digits in DIGITS
    ]
    source = (_HERE / "js" / "notation.js").read_text("utf-8").replace("export ", "")
    printed = offline_screen.page.evaluate(
        f"cases => {{ {source}; return cases.map(args => slotText(...args)); }}",
        [list(case) for case in cases],
    )
    assert printed == [slot_text(*case) for case in cases]
