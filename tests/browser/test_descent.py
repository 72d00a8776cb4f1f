"""The gradient descent lesson in a real browser."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

import mlviz
from mlviz.player.notation import number

LINE = mlviz.generate("line", 30)


def shows(screen, slot, text):
    expect(screen.root.locator(f"[data-slot={slot}]:visible").first).to_have_text(text)


def read(screen, slot):
    return float(screen.slot(slot).replace("−", "-"))


def test_w_squared_plays_steps_back_and_takes_a_typed_rate(screen):
    screen.open("gradient-descent")
    assert (screen.step, screen.slot("grad0"), screen.slot("new0")) == (1, "2", "0.6")
    screen.press("Play")
    expect(screen.root).not_to_have_attribute("data-mlviz-step", "1")
    screen.press("Pause")
    screen.go(3)
    screen.press("Previous step")
    screen.wait_for_step(2)
    assert screen.slot("new0") == "0.36"
    screen.type_in("Learning rate η, exact value", "1.234")
    shows(screen, "new0", number(mlviz.curve_descent(w=1, rate=1.234, steps=2).w))
    assert (screen.step, screen.slot("regime")) == (2, "Diverging")
    with screen.new_scene():
        screen.click_plot(0.25, 0.5)
    screen.go(0)
    assert -1.2 < read(screen, "new0") < -0.7


def test_the_path_follows_the_rate_before_the_mouse_is_released(screen):
    screen.open("gradient-descent?example=line&step=3")
    mouse, scene = screen.page.mouse, screen.root.get_attribute("data-mlviz-scene")
    picture = screen.root.locator(".chart canvas").first
    before = picture.evaluate("canvas => canvas.toDataURL()")
    box = screen.page.get_by_role("slider", name="Learning rate η").bounding_box()
    mouse.move(box["x"] + 0.4 * box["width"], box["y"] + box["height"] / 2)
    mouse.down()
    mouse.move(box["x"] + 0.93 * box["width"], box["y"] + box["height"] / 2, steps=4)
    shows(screen, "regime", "Diverging")
    rate = float(screen.page.get_by_role("textbox", name="Learning rate η, exact value").input_value())
    shows(screen, "loss", number(mlviz.descent(LINE, rate=rate, w=(-0.4,), b=1.3, epochs=3).losses[-1]))
    assert picture.evaluate("canvas => canvas.toDataURL()") != before
    assert screen.root.get_attribute("data-mlviz-scene") == scene
    with screen.new_scene():
        mouse.up()
    screen.page.wait_for_url(lambda url: parse_qs(urlsplit(url).query).get("rate") == [str(rate)])


def test_a_click_on_the_map_moves_the_start_and_the_surface_loads_on_request(screen):
    screen.open("gradient-descent?example=line")
    with screen.new_scene():
        screen.click_plot(0.85, 0.8)
    w, b = read(screen, "new0"), read(screen, "new1")
    assert b < 0.5 < 2 < w
    screen.go(-1)
    assert screen.slot("new0") == number(mlviz.descent(LINE, rate=0.1, w=(w,), b=b, epochs=40).w[0])
    assert screen.page.evaluate("window.Plotly === undefined")
    screen.tab("3-D surface")
    screen.root.locator(".plotly-panel canvas").first.wait_for()


def test_dragging_the_outlier_hardly_moves_the_mae_line(screen):
    screen.open("gradient-descent?example=outlier")
    w, loss = read(screen, "new0"), read(screen, "loss")
    screen.press("Edit points")
    box, mouse = screen.root.locator(".plot:visible").first.bounding_box(), screen.page.mouse
    # The axes run from −2.315 to 2.815 and from −6.032 to 4.632, and the outlier is at (2, −5).
    x = box["x"] + 62 + (box["width"] - 72) * 4.315 / 5.13
    y = box["y"] + 8 + (box["height"] - 50) * 9.632 / 10.664
    with screen.new_scene():
        mouse.move(x, y)
        mouse.down()
        mouse.move(x, y - 150, steps=3)
        mouse.up()
    assert read(screen, "loss") < loss - 0.2
    assert read(screen, "new0") == pytest.approx(w, abs=0.05)


def test_the_logistic_matrix_follows_the_step(screen):
    screen.open("gradient-descent?example=logistic")
    data = mlviz.generate("blobs", 80, 0.45)
    for step in (2, 30):
        screen.go(step)
        guesses = mlviz.logistic(data, rate=0.5, w=(-1, 1.5), b=1, epochs=step).predict(data.frame)
        assert screen.matrix() == confusion_matrix(data.frame["y"], guesses, labels=[1, -1]).ravel().tolist()


def test_a_race_compares_at_equal_rows_seen(screen):
    screen.open("gradient-descent?example=race-batches")
    screen.go(-1)
    for place, size in enumerate([None, 5, 1]):
        run = mlviz.descent(LINE, rate=0.03, batch_size=size, epochs=6, shuffle=True)
        assert (screen.slot(f"updates{place}"), screen.slot(f"rows{place}")) == (str(run.updates), "180")
        assert screen.slot(f"loss{place}") == number(run.losses[-1])
