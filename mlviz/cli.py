"""The `mlviz` command."""

import argparse
import ipaddress
import os
import sys
from pathlib import Path

import ifaddr

from mlviz.paths import APP_ROOT


def main() -> None:
    parser = argparse.ArgumentParser(prog="mlviz", description="Learning algorithms at work, step by step.")
    parser.add_argument("--port", type=int, help="the port to serve on (default: 8501, or the next free one)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--classroom", action="store_true", help="let anyone on the local network join")
    export = parser.add_subparsers(dest="command").add_parser(
        "export", help="write every example as a static site"
    )
    export.add_argument("folder", type=Path, metavar="DIR")
    arguments = parser.parse_args()
    if arguments.port is not None and not 0 < arguments.port < 65536:
        parser.error("the port must be from 1 to 65535")
    if arguments.command == "export":
        _export(arguments.folder)
    else:
        _serve(arguments.port, headless=arguments.no_browser, classroom=arguments.classroom)


def _export(folder: Path) -> None:
    from mlviz.export.site import write_site

    try:
        print(f"Wrote {write_site(folder)} examples. Open {folder / 'index.html'}")
    except OSError as error:
        sys.exit(f"mlviz: cannot write to {folder}: {error.strerror}")


def _serve(port: int | None, *, headless: bool, classroom: bool) -> None:
    from streamlit.web.cli import main as streamlit

    from mlviz.ui.server import CLASSROOM_HOSTS

    options = [f"--server.headless={headless}"]
    if port is not None:
        options.append(f"--server.port={port}")
    if classroom:
        hosts = local_addresses()
        if not hosts:
            sys.exit("mlviz: this computer is on no network, so nobody could join.")
        os.environ[CLASSROOM_HOSTS] = " ".join(hosts)
        options.append("--server.address=0.0.0.0")
    streamlit(["run", str(APP_ROOT / "app.py"), *options], prog_name="streamlit")


def local_addresses() -> list[str]:
    """Read from the network adapters, so nothing is sent. Virtual adapters, such as Docker's, come last."""
    adapters = sorted(
        ifaddr.get_adapters(),
        key=lambda adapter: adapter.nice_name.lower().startswith(("docker", "br-", "v", "utun", "tun")),
    )
    addresses = [
        ipaddress.ip_address(ip.ip) for adapter in adapters for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    return [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]


if __name__ == "__main__":
    main()
