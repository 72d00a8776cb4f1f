import pandas as pd
from playwright.sync_api import expect

import mlviz
from mlviz.lessons import links
from mlviz.lessons.regression import LESSON
from mlviz.player.notation import number


def test_the_degree_plays_steps_back_and_follows_a_drag_on_the_errors(screen):
    fits = LESSON.recipe(LESSON.examples[0].values).value.run
    screen.open("regression")
    screen.press("Play")
    expect(screen.root).not_to_have_attribute("data-mlviz-step", "1")
    screen.press("Last step")
    screen.press("Previous step")
    screen.wait_for_step(11)
    assert [screen.slot("training"), screen.slot("validation")] == [
        number(error) for error in fits.errors[11]
    ]
    screen.click_plot(0.56, 0.5, plot=1)
    screen.wait_for_step(6)
    assert screen.slot("validation") == number(fits.errors[6, 1])


def test_a_linked_table_shows_its_ridge_slope_for_a_typed_lambda(screen):
    table = mlviz.load(pd.DataFrame({"x": [-1, 0, 1], "y": [-2, 0, 2]}))
    screen.open(links.link(LESSON, {"mode": "closed", "ridge": 1.0}, table, step=7))
    assert "42+3=0.8" in screen.text(".working")
    screen.type_in("Ridge λ", "2/3")
    assert "42+2=1" in screen.text(".working")


def test_an_added_point_is_fitted(screen):
    screen.open("regression?example=by-hand")
    screen.press("Edit points")
    with screen.new_scene():
        screen.click_plot(0.3, 0.3)
    assert "6 rows" in screen.text()


def test_lasso_shows_an_exact_zero_where_ridge_does_not(screen):
    screen.open("regression?example=diamond&at=8&step=0")
    path = LESSON.recipe(links.read(LESSON, {"example": "diamond", "at": "8"}).values).value.run
    screen.go(path.asked)
    assert [screen.slot("w0"), screen.slot("w1")] == [number(path.w[0]), "0"]
    with screen.new_scene():
        screen.page.get_by_role("radio", name="Ridge").click()
    assert "Ridge takes no weight to exactly 0" in screen.text()


def test_the_knob_changes_the_rows_that_the_cost_is_counted_for(screen):
    screen.open("regression?example=cost&step=3")
    assert screen.slot("forming") == "1,000,000"
    with screen.new_scene():
        screen.root.get_by_role("slider", name="Rows n").fill("0")
    assert screen.slot("forming") == "1,000"
