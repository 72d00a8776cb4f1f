from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

from mlviz.lessons import links
from mlviz.lessons.neural_network import LESSON
from mlviz.player.notation import number

_FIELDS = "canvases => canvases.map((canvas) => canvas.toDataURL())"


def run_of(**fields):
    return LESSON.recipe(links.read(LESSON, fields).values).value.run


def test_xor_is_worked_forward_and_back_and_then_learned(screen):
    trip = run_of(example="xor").first_pass()
    screen.open("neural-network?step=3")
    screen.press("Next step")
    screen.wait_for_step(4)
    assert screen.text(".working").endswith(number(trip.outputs[-1][0]))
    screen.go(7)
    assert f"={number(trip.deltas[0][0])}Slopes" in screen.text(".working").replace("≈", "=")
    screen.go(-1)
    assert "100%" in screen.text()


def test_training_plays_and_scrubs_back_to_the_same_pictures(screen):
    screen.open("neural-network?example=circles&step=2")
    fields = screen.root.locator("canvas.field")
    early = fields.evaluate_all(_FIELDS)
    screen.press("Play")
    expect(screen.root).not_to_have_attribute("data-mlviz-step", "2")
    screen.press("Last step")
    screen.wait_for_step(screen.steps - 1)
    assert not set(fields.evaluate_all(_FIELDS)) & set(early)
    screen.go(2)
    assert fields.evaluate_all(_FIELDS) == early
    screen.click_plot(0.99, 0.4, plot=2)
    screen.wait_for_step(screen.steps - 1)


def test_a_changed_setting_retrains_and_the_matrix_is_pythons(screen):
    screen.open("neural-network?example=circles&units=2")
    screen.more_settings()
    screen.type_in("Most epochs", "15")
    screen.go(-1)
    screen.tab("Confusion")
    run = run_of(example="circles", units="2", epochs="15")
    held = run.data.frame.iloc[run.parts[1]]
    expect(screen.root.locator(".matrix .count").first).not_to_be_empty()
    assert screen.matrix() == list(confusion_matrix(held.y, run.predict(held), labels=[1, -1]).flat)
    assert screen.slot("validation") == number(run.training.losses[-1, 1])
