from playwright.sync_api import expect

import mlviz
from mlviz.lessons.perceptron import LESSON
from mlviz.player.notation import number
from mlviz.player.reading import Moment


def drag(screen, example, table, row, by):
    """Drag a handle of the first plot by some pixels. The plot has one scale, and the usual room for axes."""
    scene = LESSON.recipe(next(one.values for one in LESSON.examples if one.key == example)).value.scene
    view = next(scene.panels())
    handle, box = (
        Moment(scene, 0).rows(view.tables[table])[row],
        screen.root.locator(".plot").first.bounding_box(),
    )
    width, height = box["width"] - 72, box["height"] - 50
    unit = min(width / (view.x.high - view.x.low), height / (view.y.high - view.y.low))
    x = box["x"] + 62 + width / 2 + (handle["x"] - (view.x.low + view.x.high) / 2) * unit
    y = box["y"] + 8 + height / 2 - (handle["y"] - (view.y.low + view.y.high) / 2) * unit
    with screen.new_scene():
        screen.page.mouse.move(x, y)
        screen.page.mouse.down()
        screen.page.mouse.move(x + by[0] * unit, y - by[1] * unit, steps=3)
        screen.page.mouse.up()


def test_playing_stepping_back_and_changing_the_rate(screen):
    screen.open("perceptron?example=one-update&step=0").press("Play")
    screen.wait_for_step(screen.steps - 1)
    assert "Converged" in screen.text()
    screen.go(2)
    screen.press("Previous step")
    screen.wait_for_step(1)
    assert [screen.slot(name) for name in ("score", "w0", "w1", "b", "new_score")] == [
        "5.5",
        "1",
        "4.5",
        "0",
        "3.25",
    ]
    assert screen.matrix() == [0, 0, 1, 0]
    assert "w ← w + ηyx" in screen.text(".code .lit")
    screen.type_in("Learning rate η", "0.3")
    visit = mlviz.perceptron(mlviz.load("one_point"), rate=0.3, w=(2, 5), b=1).to_frame().iloc[0]
    assert (screen.step, screen.slot("w1"), screen.slot("b")) == (
        1,
        number(visit["w[x2]"]),
        number(visit["b"]),
    )


def test_dragging_w_turns_the_line_and_dragging_b_slides_it(screen):
    drag(screen.open("perceptron?example=bias"), "bias", "handles", 0, (1, -0.5))
    assert [screen.slot(name) for name in ("w0", "w1", "b")] == ["2", "1", "1.5"]
    drag(screen.open("perceptron?example=bias"), "bias", "handles", 1, (1, 1))
    assert [screen.slot(name) for name in ("w0", "w1")] == ["1", "1.5"]
    assert abs(float(screen.slot("b").replace("−", "-")) + 1) < 0.1


def test_dragging_the_centre_away_breaks_the_polar_features(screen):
    drag(screen.open("perceptron?example=polar"), "polar", "pole", 0, (1.8, 0))
    screen.go(-1)
    assert "Stopped at the cap" in screen.text()


def test_a_row_of_the_exam_table_leads_to_its_step(screen):
    screen.open("perceptron?example=exam-table")
    expect(screen.root.locator(".grid tbody tr")).to_have_count(24)
    screen.root.locator(".grid tbody tr").nth(19).click()
    screen.wait_for_step(20)


def test_three_classes_have_a_three_by_three_matrix(screen):
    screen.open("perceptron?example=one-vs-rest").go(-1)
    assert screen.matrix() == [15, 0, 0, 0, 15, 0, 0, 0, 15]
