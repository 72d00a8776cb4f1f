import mlviz
from mlviz.player.notation import number


def click_at(screen, x, y, width, height):
    """At a point of the first view, whose axes run from 0 on one scale."""
    box = screen.root.locator(".plot:visible").first.bounding_box()
    across, down = box["width"] - 14, box["height"] - 12  # less the view's padding
    unit = min(across / width, down / height)
    with screen.new_scene():
        screen.page.mouse.click(
            box["x"] + 4 + across / 2 + (x - width / 2) * unit,
            box["y"] + 8 + down / 2 - (y - height / 2) * unit,
        )


def test_the_bag_plays_and_is_filled_by_clicking_or_typing(screen):
    screen.open("impurity?step=2")
    assert "88 of the 144" in screen.text()
    screen.press("Play")
    screen.wait_for_step(3)
    screen.press("Pause")
    screen.go(2)
    screen.press("Previous step")
    screen.wait_for_step(1)
    click_at(screen, 0.85 + 1.66 * 3, 2.5, 10, 12)
    assert screen.slot("entropy") == number(mlviz.bag([2, 4, 6, 1]).entropy, zeros=True)
    click_at(screen, 0.85, 0.5, 10, 12)
    assert screen.slot("entropy") == number(mlviz.bag([1, 4, 6, 1]).entropy, zeros=True)
    screen.type_in("Balls in the bag", "9, 5")
    assert screen.slot("entropy") == "0.940"


def test_a_clicked_ball_changes_sides(screen):
    screen.open("impurity?example=split&balls=3,1&left=1,0&step=5")
    assert screen.slot("gain") == number(mlviz.split_bag([[1, 0], [2, 1]]).gain, zeros=True)
    click_at(screen, 3.5, 1.35, 14, 10)
    assert screen.slot("gain") == "0"


def test_a_table_is_split_by_the_chosen_column(screen):
    screen.open("impurity?example=tennis&step=6")
    assert screen.slot("gain") == "0.247"
    screen.choose("Split by", "Wind")
    screen.go(5)
    assert screen.slot("gain") == "0.048"


def test_a_click_on_the_curves_goes_to_that_mixture(screen):
    screen.open("impurity?example=curves")
    screen.click_plot(0.545, 0.5)
    screen.wait_for_step(10)
    assert screen.text().startswith("Flat")
