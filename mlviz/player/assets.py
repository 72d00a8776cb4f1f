"""The three scripts that a page needs: Vega, Plotly and the player. All come from installed packages."""

import json
import re
from functools import cache
from importlib.resources import files

from mlviz.player.notation import DIGITS
from mlviz.player.theme import MARKERS, PALETTES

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
def player_script() -> str:
    """The player's modules as one, each after those it imports. Their top-level names must differ."""
    css = "".join(sheet.read_text("utf-8") for sheet in sorted((_HERE / "css").iterdir(), key=str))
    style = {"css": css, "palettes": PALETTES, "markers": MARKERS, "digits": DIGITS}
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
