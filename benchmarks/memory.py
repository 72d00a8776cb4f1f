"""A thousand changed settings in one tab: the browser's and the server's memory."""

from benchmarks.crowd import megabytes
from benchmarks.pages import CHANGES
from tests.browser.driver import Screen, chromium, serving


def main() -> None:
    label, fresh_value = CHANGES["perceptron"]
    with serving() as server, chromium() as browser:
        screen = Screen(browser, server).open("perceptron?step=1")
        tools = screen.context.new_cdp_session(screen.page)
        box = screen.page.get_by_role("textbox", name=label).element_handle()
        print("| Changes | Browser heap | Page nodes | Server |\n|---|---|---|---|")
        for change in range(1, 1001):
            shown = screen.page.evaluate("document.querySelector('.mlviz').dataset.mlvizScene")
            box.fill(fresh_value())
            screen.page.keyboard.press("Enter")
            screen.page.wait_for_function(
                "shown => document.querySelector('.mlviz').dataset.mlvizScene !== shown", arg=shown
            ).dispose()
            if change % 250 == 0:
                tools.send("HeapProfiler.collectGarbage")
                heap, nodes = (
                    tools.send("Runtime.getHeapUsage")["usedSize"] / 1e6,
                    tools.send("Memory.getDOMCounters")["nodes"],
                )
                print(f"| {change:,} | {heap:.0f} MB | {nodes:,} | {megabytes(server):.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
