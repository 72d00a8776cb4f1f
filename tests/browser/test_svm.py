from playwright.sync_api import expect

import mlviz
from mlviz.player.notation import number


def test_the_perceptrons_play_and_the_svm_has_the_widest_margin(screen):
    run = mlviz.widest_margin(mlviz.generate("blobs", n=40, seed=2))
    screen.open("svm")
    screen.press("Play")
    screen.wait_for_step(screen.steps - 1)
    assert screen.slot("margin") == number(run.margins.max())
    assert screen.matrix() == [20, 0, 0, 20]
    screen.press("Previous step")
    screen.wait_for_step(4)
    assert screen.slot("margin") == number(run.margins[4])


def test_c_can_be_typed_or_dragged(screen):
    screen.open("svm?example=slack")
    screen.type_in("Price of slack C", "3")
    run = mlviz.svm(mlviz.generate("blobs", n=40, noise=0.45, seed=4), C=3)
    assert (screen.slot("C"), screen.slot("objective")) == ("3", number(run.objective))
    assert screen.matrix() == run.fit.counts.ravel().tolist()
    screen.click_plot(0.95, 0.5, plot=1)
    screen.wait_for_step(screen.steps - 1)
    assert screen.slot("objective") == number(run.path[-1].objective)


def test_the_rows_rise_and_a_kernel_value_is_found_both_ways(screen):
    run = mlviz.kernel_trick(mlviz.generate("circles"))
    highest = "Math.max(...document.querySelector('.figure')?.data?.[2].z ?? [-1])"
    screen.open("svm?example=lift")
    screen.page.wait_for_function(f"{highest} === 0")
    screen.go(4)
    screen.page.wait_for_function(f"Math.abs({highest} - {(run.inputs.X**2).sum(1).max()}) < 0.001")
    x, z = run.lifted(run.inputs.X[:2])
    expect(screen.root.locator(".working [data-slot=K]:visible")).to_have_text([number(x @ z)] * 2)


def test_a_kernel_has_no_weights_to_read(screen):
    screen.open("svm?example=rbf")
    screen.tab("Weights")
    expect(screen.root.get_by_text("None to read.")).to_be_visible()
