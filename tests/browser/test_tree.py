"""The decision tree lesson in a real browser."""

import pandas as pd
from playwright.sync_api import expect

import mlviz
from mlviz.player.notation import number


def candidates(screen):
    return screen.root.locator(".grid:visible").first.locator("tbody tr")


def picture(screen, plot=0):
    return (
        screen.root.locator(".plot:visible")
        .nth(plot)
        .locator(".chart canvas")
        .evaluate("canvas => canvas.toDataURL()")
    )


def test_play_step_back_choose_a_candidate_and_change_a_setting(screen):
    data = mlviz.load("tennis")
    screen.open("decision-tree")
    assert screen.matrix() == [9, 0, 5, 0]
    screen.press("Play")
    screen.wait_for_step(screen.steps - 1)
    assert screen.matrix() == [9, 0, 0, 5]
    screen.press("Previous step")
    screen.wait_for_step(3)
    assert screen.slot("asked") == "Wind"
    screen.go(1)
    gains = mlviz.tree(data).gains(0).gain.sort_values(ascending=False)
    assert candidates(screen).locator("[data-slot=gain]").all_text_contents() == [
        number(gain) for gain in gains
    ]
    candidates(screen).filter(has_text="Humidity").click()
    expect(screen.root.locator(".working [data-slot=gain]")).to_have_text(number(gains["Humidity"]))
    screen.choose("Criterion", "Gini")
    assert screen.step == 1
    assert screen.slot("score") == number(mlviz.tree(data, criterion="gini").gains(0).gain.max())


def test_ask_first_keeps_the_roots_gains_until_they_are_asked_for(screen):
    screen.open("decision-tree")
    screen.page.keyboard.press("a")
    screen.press("Next step")
    expect(screen.root.locator(".sentence.question")).to_contain_text("highest information gain at the root")
    assert screen.root.locator("[data-slot=gain]:visible").count() == 0
    screen.press("Next step")
    screen.wait_for_step(1)
    assert screen.slot("gain") == "0.247"


def test_choose_a_feature_then_undo_it(screen):
    screen.open("decision-tree?example=beat-greedy")
    with screen.new_scene():
        candidates(screen).filter(has_text="Left").get_by_role("button", name="Use").click()
    assert "you chose Left" in screen.text()
    screen.go(-1)
    assert "Your tree has 4 leaves" in screen.text()
    screen.tab("Your splits")
    with screen.new_scene():
        screen.press("Undo")
    assert "it is the greedy tree" in screen.text()


def test_click_a_threshold(screen):
    screen.open("decision-tree?example=choose-threshold")
    screen.tab("Thresholds")
    screen.root.locator(".plot:visible canvas").first.wait_for()
    with screen.new_scene():
        screen.click_plot(0.6, 0.5)
    cut = float(screen.slot("asked").removeprefix("petal length ≤ "))
    cuts = mlviz.tree(mlviz.load("iris"), algorithm="cart").cuts(0, "petal length (cm)")
    assert 4 < cut < 5
    assert screen.slot("score") == number(cuts.gain[cuts.threshold == cut].item(), zeros=True)


def test_type_a_threshold(screen):
    screen.open("decision-tree?example=choose-threshold")
    screen.type_in("Threshold of your last split", "4.9")
    assert "you chose petal length ≤ 4.9," in screen.text()
    with screen.new_scene():
        candidates(screen).filter(has_text="petal width").get_by_role("button", name="Use").click()
    expect(screen.page.get_by_role("textbox", name="Threshold of your last split")).to_have_value("")
    assert screen.slot("asked") == "petal width ≤ 0.8"


def test_ask_about_a_point_and_a_row(screen):
    screen.open("decision-tree?example=ask-point")
    with screen.new_scene():
        screen.click_plot(0.9, 0.2, plot=1)
    screen.go(-1)
    asked = screen.page.get_by_role("textbox", name="Example to ask about").input_value().split(",")
    data = mlviz.load("iris", features=["petal length (cm)", "petal width (cm)"])
    point = pd.DataFrame([map(float, asked)], columns=data.features)
    assert screen.slot("answer") == mlviz.tree(data, algorithm="cart").predict(point)[0] == "virginica"
    screen.tab("Rows to ask")
    with screen.new_scene():
        screen.root.get_by_role("button", name="Ask", exact=True).first.click()
    screen.go(-1)
    assert "after 1 question. It says setosa" in screen.text()


def fold_the_root(screen):
    box = screen.root.locator(".plot:visible").bounding_box()
    root = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.15
    screen.page.mouse.move(*root)
    screen.page.wait_for_timeout(300)  # a double-click acts on the mark that the pointer has found
    screen.page.mouse.dblclick(*root)


def test_fold_zoom_and_pan(screen):
    screen.open("decision-tree?example=tennis&step=4")
    box = screen.root.locator(".plot:visible").bounding_box()
    root = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.15
    mouse, seen = screen.page.mouse, [picture(screen)]

    def changes(*actions):
        for action in actions:
            action()
        mouse.move(0, 0)
        screen.page.wait_for_timeout(400)
        seen.append(picture(screen))
        return seen[-1] != seen[-2]

    assert changes(lambda: fold_the_root(screen))
    assert len(seen[-1]) < len(seen[0]) / 2
    assert changes(lambda: fold_the_root(screen))
    assert changes(lambda: screen.press("Zoom in"))
    assert changes(
        lambda: mouse.move(*root), mouse.down, lambda: mouse.move(root[0] - 60, root[1], steps=3), mouse.up
    )


def test_a_fold_does_not_carry_over_to_another_tree(screen):
    screen.open("decision-tree?example=tennis&step=4")
    whole = len(picture(screen))
    fold_the_root(screen)
    screen.choose("Data", "Restaurant")
    screen.go(-1)
    screen.page.wait_for_timeout(800)
    assert len(picture(screen)) > 0.8 * whole
