import re

from playwright.sync_api import expect

import mlviz
from mlviz.player.notation import number

TUMOURS = mlviz.load("breast_cancer", features=["mean radius", "mean texture"])


def on_screen(screen):
    return screen.matrix(), screen.slot("precision"), screen.slot("roc_area")


def in_python(model, threshold):
    scored = mlviz.evaluate_model(TUMOURS, model, standardise=True).scored()
    at = scored.at(float(threshold))
    return at.matrix.ravel().tolist(), number(at.precision, zeros=True), number(scored.roc_area, zeros=True)


def drag(screen, start, end):
    box = screen.root.locator(".plot").first.bounding_box()
    (x, y), (to_x, to_y) = (
        (box["x"] + a * box["width"], box["y"] + b * box["height"]) for a, b in (start, end)
    )
    screen.page.mouse.move(x, y)
    screen.page.mouse.down()
    screen.page.mouse.move(to_x, to_y, steps=4)
    screen.page.mouse.up()


def test_the_threshold_plays_drags_and_outlasts_a_change_of_model(screen):
    screen.open("confusion-matrix")
    assert on_screen(screen) == in_python("logistic", 0.5)
    start = screen.step
    screen.press("Play")
    expect(screen.root).not_to_have_attribute("data-mlviz-step", str(start))
    screen.go(start)
    screen.press("Previous step")
    screen.wait_for_step(start - 1)
    drag(screen, (0.5, 0.5), (0.2, 0.5))
    expect(screen.root.locator("[data-slot=threshold]").first).to_have_text(re.compile(r"^0\.1[678]"))
    threshold = screen.slot("threshold")
    assert on_screen(screen) == in_python("logistic", threshold)
    screen.choose("Model", "Neural network")
    assert abs(float(screen.slot("threshold")) - float(threshold)) < 0.011
    assert on_screen(screen) == in_python("network", screen.slot("threshold"))


def test_a_metric_lights_its_cells_a_cell_its_rows_and_beta_is_live(screen):
    screen.open("confusion-matrix?example=ties")
    screen.root.locator(".line", has_text="Precision P").hover()
    expect(screen.root.locator(".matrix td.lit .tag")).to_have_text(["TP", "FP · Type I"])
    picture = screen.root.locator(".plot canvas").first
    before = picture.evaluate("canvas => canvas.toDataURL()")
    screen.root.locator(".matrix td", has_text="TN").hover()
    expect(screen.root.locator(".matrix td.lit .tag")).to_have_text(["TN"])
    screen.page.wait_for_function(
        "([canvas, old]) => canvas.toDataURL() !== old", arg=[picture.element_handle(), before]
    )
    # No "change" event, so Python hears nothing: the slider is still held.
    knob = screen.page.get_by_role("slider", name="β", exact=True)
    knob.evaluate("slider => { slider.value = 0; slider.dispatchEvent(new Event('input')) }")
    expected = mlviz.evaluate("truth", "verdict", data=mlviz.load("filter_scores"), beta=0.1).f_beta
    expect(screen.root.locator(".knob [data-slot=f_beta]")).to_have_text(number(expected, zeros=True))


def test_counts_are_typed_into_the_matrix_and_a_class_is_folded(screen):
    screen.open("confusion-matrix?example=averages")
    assert screen.slot("macro_f1") == "0.514"
    screen.type_in("true B, predicted C", "5")
    assert screen.slot("macro_f1") == number(
        mlviz.evaluate_counts([[7, 1, 0], [0, 1, 5], [1, 0, 0]]).f1, zeros=True
    )
    screen.root.locator(".grid tr").nth(2).click()
    screen.wait_for_step(2)
    expect(screen.root.locator(".matrix").nth(1).locator(".count")).to_have_text(["1", "5", "1", "8"])


def test_dragging_a_prediction_changes_the_errors(screen):
    screen.open("confusion-matrix?example=errors&y=0,5,10&guesses=0,5,10")
    assert screen.slot("mae") == "0"
    box = screen.root.locator(".plot").first.bounding_box()
    # The middle of the plot's own area, which its axes push up and to the right.
    middle = 0.5 + 26 / box["width"], 0.5 - 17 / box["height"]
    with screen.new_scene():
        drag(screen, middle, (middle[0], 0.25))
    guesses = [
        float(text)
        for text in screen.page.get_by_role("textbox", name="Predictions").input_value().split(",")
    ]
    assert guesses[::2] == [0, 10] and guesses[1] > 7
    assert screen.slot("rmse") == number(mlviz.evaluate_regression([0, 5, 10], guesses).rmse)


def test_an_error_keeps_its_length_when_it_is_shown_again(screen):
    lengths = screen.open("confusion-matrix?example=errors").root.locator(".plot").last
    opening = lengths.screenshot()
    for step in (2, -1):
        screen.go(step)
        screen.page.wait_for_timeout(600)
        assert (lengths.screenshot() == opening) == (step == -1)
