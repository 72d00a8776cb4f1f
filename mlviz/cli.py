"""The `mlviz` command."""

import argparse
import sys

from mlviz.paths import APP_ROOT


def main() -> None:
    parser = argparse.ArgumentParser(prog="mlviz", description="Learning algorithms at work, step by step.")
    parser.add_argument("--port", type=int, help="the port to serve on (default: 8501, or the next free one)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    arguments = parser.parse_args()
    options = [f"--server.headless={arguments.no_browser}"]
    if arguments.port is not None:
        options.append(f"--server.port={arguments.port}")

    from streamlit.web.cli import main as streamlit

    sys.argv = ["streamlit", "run", str(APP_ROOT / "app.py"), *options]
    streamlit()


if __name__ == "__main__":
    main()
