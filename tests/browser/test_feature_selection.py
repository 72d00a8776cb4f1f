import numpy as np

import mlviz
from mlviz.player.notation import number, slot_text


def needles(**options):
    useful = ["useful 1", "useful 2", "useful 3"]
    return mlviz.selection_task(mlviz.load("needles"), test=0.5, useful=useful, **options)


def test_it_opens_overfitted_and_dragging_takes_features_away(screen):
    run = mlviz.add_features(needles())
    screen.open("feature-selection")
    assert screen.text().startswith("Overfitting.")
    assert screen.slot("test") == slot_text(run.test.score[-1], "%")
    screen.click_plot(0.13, 0.5)
    screen.root.get_by_text("known to be useful, and nothing else").wait_for()
    assert screen.slot("test") == slot_text(run.test.score[screen.step], "%")


def test_the_cut_off_is_dragged_and_r_is_worked(screen):
    screen.open("feature-selection?example=pearson")
    assert [screen.slot(name) for name in ("xy", "xx", "yy", "r")] == ["−18", "40", "10", "−0.9"]
    box, mouse = screen.root.locator(".plot").first.bounding_box(), screen.page.mouse
    mouse.move(box["x"] + 0.7 * box["width"], box["y"] + 100)
    mouse.down()
    mouse.move(box["x"] + 0.3 * box["width"], box["y"] + 100, steps=3)
    mouse.up()
    screen.wait_for_step(1)
    assert (screen.slot("name"), screen.slot("r")) == ("hours", "0.6")


def test_the_search_plays_candidate_by_candidate(screen):
    run = mlviz.search_features(needles())
    screen.open("feature-selection?example=forward&step=197")
    screen.press("Play")
    screen.wait_for_step(screen.steps - 1)
    assert screen.slot("models") == str(run.models)
    assert screen.matrix() == run.marks[1].counts[-1].ravel().tolist()
    screen.go(3)
    screen.press("Previous step")
    screen.wait_for_step(2)
    assert screen.slot("score") == slot_text(run.rounds[0].scores[1].mean(), "%")


def test_dragging_c_zeroes_l1_weights(screen):
    run = mlviz.penalise_features(needles(standardise=True))
    screen.open("feature-selection?example=l1")
    assert screen.slot("l1_zeros") == str(np.sum(run.l1.w[screen.step] == 0))
    assert screen.slot("l1_objective") == number(run.l1.objective[screen.step])
    screen.click_plot(0.95, 0.5)
    screen.wait_for_step(screen.steps - 1)
    assert (screen.slot("l1_zeros"), screen.slot("l2_used")) == ("50", "50")


def test_a_method_is_chosen_from_the_table_and_a_setting_changes_it(screen):
    screen.open("feature-selection?example=duplicates")
    screen.type_in("Features to keep", "1")
    assert screen.slot("kept") == "A"
    screen.root.get_by_role("cell", name="Embedded").click()
    screen.wait_for_step(3)
    assert screen.slot("kept").endswith("B, C")
