"""A scene as one HTML page that needs no server and no network."""

from html import escape

from mlviz.player.assets import player_script, plotly_script, vega_script
from mlviz.player.panels import Plotly
from mlviz.player.payload import payload
from mlviz.player.scene import Scene


def standalone_page(scene: Scene, step: int | None = None) -> str:
    needs_plotly = any(isinstance(panel, Plotly) for panel in scene.panels())
    # "<" is the only character with which users' text could end the script element.
    data = payload(scene).replace("<", r"\u003c")
    plotly = _script(plotly_script()) if needs_plotly else ""
    start = (
        f'openPage(document.getElementById("scene").textContent, {"null" if step is None else int(step)});'
    )
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(scene.title)} · mlviz</title></head>
<body class="mlviz-page"><main></main>
<script type="application/json" id="scene">{data}</script>
{plotly}{_script(vega_script(), "module")}{_script(player_script() + start, "module")}
</body></html>"""


def _script(source: str, kind: str = "text/javascript") -> str:
    return f'<script type="{kind}">' + source.replace("</script", r"<\/script") + "</script>"
