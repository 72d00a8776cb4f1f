"""The three scripts that a page needs: Vega, Plotly and the player. All come from installed packages."""

import base64
import json
import re
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from mlviz.player.notation import DIGITS
from mlviz.player.theme import CHART_FONT, MARKERS, PALETTES, TEXT_COLOURS

_HERE = files("mlviz.player")
_IMPORT = re.compile(r'^import [^;]+ from "\./([\w-]+\.js)";\n', re.MULTILINE)


@cache
def vega_script() -> str:
    import vl_convert

    return _enclosed(vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;"))


@cache
def plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")


@cache
def font_face() -> str:
    """The app's typeface (Source Sans, SIL Open Font License), so that a saved page is laid out the same."""
    media = Path(str(distribution("streamlit").locate_file("streamlit/static")))
    font = base64.b64encode(next(media.rglob("SourceSansVF-Upright*.woff2")).read_bytes()).decode()
    return (
        f'@font-face{{font-family:"Source Sans";font-weight:200 900;src:url(data:font/woff2;base64,{font})}}'
    )


@cache
def player_script() -> str:
    """The player's modules as one, each after those it imports. Their top-level names must differ."""
    css = "".join(sheet.read_text("utf-8") for sheet in sorted((_HERE / "css").iterdir(), key=str))
    style = {
        "css": css,
        "palettes": PALETTES,
        "text": TEXT_COLOURS,
        "markers": MARKERS,
        "digits": DIGITS,
        "chartFont": CHART_FONT,
    }
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        source = (_HERE / "js" / name).read_text("utf-8")
        for needed in _IMPORT.findall(source):
            if needed not in modules:
                add(needed)
        modules[name] = re.sub(r"(?m)^export ", "", _IMPORT.sub("", source))

    add("player.js")
    code = [f"const STYLE = {json.dumps(style)};", *modules.values(), "window.mlviz = { Player, openPage };"]
    return _enclosed("\n".join(code))


def _enclosed(source: str) -> str:
    """So that it runs as a plain script too: browsers refuse modules from a folder on disk."""
    return f'(() => {{"use strict";\n{source}\n}})();\n'


SCRIPTS = {"vega": vega_script, "plotly": plotly_script, "player": player_script}
