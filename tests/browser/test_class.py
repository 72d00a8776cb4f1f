"""Several visitors on one server."""

import psutil
from playwright.sync_api import expect

from tests.browser.driver import Screen, serving

LONG = "random-forest?example=spirals&n=2000&classes=6&trees=300&noise=1"
TABLE = "a,b,y\n" + "".join(
    f"{row % 97},{row**2 % 9973},{'yes' if row % 97 > 40 else 'no'}\n" for row in range(30_000)
)


def test_heavy_work_goes_to_workers_which_end_with_the_server(browser):
    with serving() as server:
        light, heavy = Screen(browser, server).open("perceptron"), Screen(browser, server)
        heavy.page.goto(f"{server}/{LONG}")
        expect(heavy.page.get_by_role("progressbar")).to_be_attached()
        workers = psutil.Process(server.process.pid).children()
        assert workers
        light.type_in("Learning rate η", "0.7")
        expect(heavy.root).to_have_attribute("data-mlviz-step", "0")

        heavy.page.goto(f"{server}/your-data")
        upload = {"name": "long.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
        heavy.page.locator("input[type=file]").set_input_files(upload)
        heavy.page.locator(".st-key-table-lessons").get_by_role("link", name="Decision tree").click()
        expect(heavy.root.locator(".sentence:visible")).to_contain_text("30,000")
        heavy.press("Share")
        with heavy.page.expect_download() as download:
            heavy.page.get_by_role("button", name="CSV").click()
        assert "40.5" in download.value.path().read_text("utf-8")
        with heavy.page.expect_download() as download:
            heavy.page.get_by_role("button", name="Lesson file").click()
        saved = {
            "name": "long.mlviz",
            "mimeType": "application/gzip",
            "buffer": download.value.path().read_bytes(),
        }
        light.page.goto(server)
        light.page.locator("input[type=file]").set_input_files(saved)
        expect(light.root.locator(".sentence:visible")).to_contain_text("30,000")
        assert not light.faults + heavy.faults
        light.context.close()
        heavy.context.close()
    _, alive = psutil.wait_procs(workers, timeout=20)
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)
