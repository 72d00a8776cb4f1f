from urllib.parse import parse_qs, urlsplit

import pandas as pd
from sklearn.metrics import confusion_matrix

from mlviz.lessons.forest import LESSON


def linked(screen, key):
    screen.page.wait_for_function(
        "key => !['', '0', null].includes(new URLSearchParams(location.search).get(key))", arg=key
    )
    return parse_qs(urlsplit(screen.page.url).query)[key][0]


def test_the_forest_plays_and_votes_on_a_clicked_point(screen):
    run = LESSON.recipe({"trees": 9}).value.run
    screen.open("random-forest?trees=9&step=1")
    assert screen.slot("distinct") == str(run.to_frame().distinct[0])
    screen.press("Play")
    screen.page.locator(".mlviz .sentence", has_text="leaves").wait_for()
    screen.press("Pause")
    screen.go(-1)
    screen.press("Previous step")
    screen.wait_for_step(screen.steps - 2)
    with screen.new_scene():
        screen.click_plot(0.45, 0.55)
    point = pd.DataFrame([map(float, linked(screen, "point").split(","))], columns=["x1", "x2"])
    assert f"leads with {run.votes(point).iloc[0].value_counts().max()} of 9 votes" in screen.text()
    screen.tab("Confusion")
    screen.go(-1)
    test = run.data.frame[run.is_test]
    assert screen.matrix() == list(confusion_matrix(test.y, run.predict(test), labels=[1, -1]).ravel())
    screen.choose("Features drawn", "All (bagging)")
    assert (
        screen.slot("oob_loss")
        == f"{LESSON.recipe({'trees': 9, 'tried': 'all'}).value.run.losses['oob'][-1, 0]:.0f}"
    )


def test_a_click_on_the_curve_averages_the_trees_there(screen):
    run = LESSON.recipe({"data": "curve", "n": 120, "noise": 0.35, "trees": 5}).value.run
    screen.open("random-forest?example=regression&trees=5&step=9")
    with screen.new_scene():
        screen.click_plot(0.6, 0.5)
    expected = run.predict(pd.DataFrame({"x": [float(linked(screen, "point"))]}))[0]
    assert abs(float(screen.slot("answer").replace("−", "-")) - expected) < 1e-3


def test_a_clicked_row_is_put_to_the_vote(screen):
    screen.open("random-forest?example=each-split&trees=3&step=7")
    with screen.new_scene():
        screen.click_plot(0.94, 0.68)  # the dense column of benign rows that every tree gets right
    assert screen.slot("asked_name") == f"row {linked(screen, 'row')}"
    assert screen.slot("winner") == "benign"
