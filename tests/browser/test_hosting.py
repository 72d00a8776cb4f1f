"""Two replicas behind nginx under a path prefix, with the configuration that docs/hosting.md gives."""

import re
import shutil
import subprocess
import time
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.browser.driver import ROOT, Screen, free_port, serving

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_visitors_stick_to_a_replica_and_can_upload(browser, tmp_path):
    ports = {"8501": free_port(), "8502": free_port(), "8080": free_port()}
    documented = re.search(
        r"```nginx\n(.*?)```", (ROOT / "docs" / "hosting.md").read_text("utf-8"), re.DOTALL
    )[1]
    site = re.sub(r"\b(850[12]|8080)\b", lambda port: str(ports[port[0]]), documented)
    temporary = "".join(
        f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ {temporary}"
        f"log_format route '$cookie_mlviz $upstream_addr'; access_log {tmp_path}/routes route; {site} }}"
    )
    (tmp_path / "exam.csv").write_text("hours,sleep,passed\n1,5,no\n2,8,no\n6,7,yes\n8,6,yes\n")
    with ExitStack() as stack:
        for replica in ("8501", "8502"):
            stack.enter_context(
                serving(port=ports[replica], env={"STREAMLIT_SERVER_BASE_URL_PATH": "ml"}, prefix="/ml")
            )
        nginx = stack.enter_context(
            subprocess.Popen([NGINX, "-c", tmp_path / "nginx.conf", "-e", tmp_path / "errors"])
        )
        stack.callback(nginx.terminate)
        time.sleep(1)
        # The first visitor gets a cookie from nginx; the others bring ones that are known to go to different replicas.
        for cookie in (None, "a", "b", "c", "d"):
            screen = Screen(browser, f"http://127.0.0.1:{ports['8080']}/ml")
            if cookie:
                screen.context.add_cookies([{"name": "mlviz", "value": cookie, "url": f"{screen.address}/"}])
            screen.page.goto(f"{screen.address}/your-data")
            screen.page.locator("input[type=file]").set_input_files(tmp_path / "exam.csv")
            expect(screen.page.get_by_text("4 rows").first).to_be_visible()
            assert screen.open("perceptron?step=1").step == 1
            assert not screen.faults
            screen.context.close()
    routes = {
        tuple(line.split()) for line in (tmp_path / "routes").read_text().splitlines() if line[0] != "-"
    }
    assert len(routes) == len({visitor for visitor, _ in routes}) == 5
    assert len({replica for _, replica in routes}) == 2
