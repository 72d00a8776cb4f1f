from playwright.sync_api import expect

import mlviz
from mlviz.player.notation import number


def test_the_process_plays_through_its_chapters(screen):
    screen.open("spam-filter").press("Play")
    screen.wait_for_step(1)
    screen.press("Pause")
    screen.tab("4. Perceptron")
    expect(screen.root.locator(".sentence:visible")).to_contain_text("The first learner")
    screen.press("Previous step")
    expect(screen.root.get_by_role("tab", name="3. Words")).to_have_attribute("aria-selected", "true")
    screen.go(-1)
    screen.more_settings()
    screen.type_in("Random draw", "3")
    run = mlviz.spam_filter(mlviz.load("messages"), shuffle=True, seed=3)
    assert screen.matrix() == run.results["perceptron"].matrix.ravel().tolist()


def test_a_typed_message_is_scored_and_the_map_leads_on(screen):
    message = "Free <b>cash</b> for lunch"
    screen.open("spam-filter?example=type-a-message").type_in("Your message", message)
    pushes = mlviz.spam_filter(mlviz.load("messages"), shuffle=True).explain(message)
    assert (screen.slot("score"), screen.slot("message")) == (number(pushes["score"].iloc[-1]), message)
    screen.go(1)
    assert (screen.slot("word"), screen.slot("push")) == ("free", number(pushes["weight"][0]))
    screen.page.get_by_role("link", name="Many classes").click()
    expect(screen.root.locator(".sentence:visible")).to_contain_text("highest score wins")
