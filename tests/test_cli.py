"""The `mlviz` command, up to the point where Streamlit would start."""

import os
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import pytest

from mlviz import cli
from mlviz.paths import APP_ROOT
from mlviz.ui import server


def adapter(name, *addresses):
    return SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=address) for address in addresses])


@pytest.fixture
def started(monkeypatch):
    """Runs the command with Streamlit replaced, and gives the arguments that Streamlit would have had."""

    def start(*arguments, adapters=()):
        calls = []
        monkeypatch.setattr(os, "environ", dict(os.environ))
        monkeypatch.setattr("streamlit.web.cli.main", lambda arguments, **_: calls.append(arguments))
        monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
        monkeypatch.setattr(sys, "argv", ["mlviz", *arguments])
        cli.main()
        return calls[0]

    return start


def test_by_default_it_stays_on_loopback(started):
    assert not [option for option in started("--port", "9000") if "address" in option]
    config = tomllib.loads((APP_ROOT / ".streamlit" / "config.toml").read_text())
    assert (config["server"]["address"], config["browser"]["gatherUsageStats"]) == ("127.0.0.1", False)


def test_a_classroom_listens_everywhere_and_shows_where_to_join(started, capsys):
    adapters = [
        adapter("docker0", "198.51.100.1"),
        adapter("lo", "127.0.0.1", ("::1", 0, 0)),
        adapter("wlan0", "192.0.2.7"),
    ]
    assert "--server.address=0.0.0.0" in started("--classroom", adapters=adapters)
    server._welcome()
    assert "join at http://192.0.2.7:" in capsys.readouterr().out.splitlines()[1]


def test_a_classroom_with_no_network_says_so(started):
    with pytest.raises(SystemExit, match="no network"):
        started("--classroom", adapters=[adapter("lo", "127.0.0.1")])


def test_importing_mlviz_loads_no_interface():
    check = "import sys, mlviz; print({'streamlit', 'altair', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True, cwd=APP_ROOT).strip() == "set()"
