"""What every lesson must do in a browser."""

import pytest
from playwright.sync_api import expect

from mlviz.lessons.catalog import lessons
from mlviz.player.reading import Moment

every_lesson = pytest.mark.parametrize("lesson", lessons().values(), ids=list(lessons()))
_ANY_PAINTED = """plots => !plots.length || plots.some((plot) => {
  const canvas = plot.querySelector(".chart canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size > 2;
})"""


@every_lesson
def test_every_example_fits_a_projector_and_says_what_python_does(screen, lesson):
    screen.open(lesson.path)
    misfits = {}
    for example in lesson.examples:
        if example is not lesson.examples[0]:
            screen.choose("Example", example.label)
        scene = lesson.recipe(example.values).value.scene
        assert screen.steps == scene.timeline.steps, example.key
        for step in sorted({0, min(1, screen.steps - 1), screen.steps // 2, screen.steps - 1}):
            screen.go(step)
            assert screen.text() == Moment(scene, step).sentence
            if found := screen.misfits():
                misfits[example.key, step] = found
        assert screen.root.locator(".plot:visible").evaluate_all(_ANY_PAINTED), example.key
    assert not misfits


@every_lesson
def test_a_lesson_plays_and_its_address_reopens_the_step(new_screen, lesson):
    screen = new_screen(color_scheme="dark").open(f"{lesson.path}?step=0")
    assert screen.root.evaluate("root => root.style.colorScheme") == "dark"
    screen.press("Play")
    expect(screen.root).not_to_have_attribute("data-mlviz-step", "0")
    screen.press("Last step")
    screen.press("Previous step")
    screen.wait_for_step(screen.steps - 2)
    screen.page.wait_for_function("step => location.search.endsWith(`&step=${step}`)", arg=screen.steps - 2)
    shown = ":is(.sentence, .working, .matrix)"
    again = new_screen().open(screen.page.url)
    assert (again.step, again.text(shown)) == (screen.step, screen.text(shown))


def test_home_has_a_card_with_a_picture_for_each_lesson(screen):
    screen.page.goto(screen.address)
    cards = screen.page.locator(".st-key-cards")
    expect(cards.get_by_role("link")).to_have_text([lesson.title for lesson in lessons().values()])
    screen.page.wait_for_function(
        "count => [...document.querySelectorAll('.st-key-cards img')].filter((img) => img.naturalWidth).length === count",
        arg=len(lessons()),
    )
    cards.get_by_role("link", name="Perceptron").click()
    screen.wait_for_step(0)
