"""A scene as one HTML page that needs no server and no network."""

from html import escape

from mlviz.player.assets import SCRIPTS, font_face
from mlviz.player.panels import Plotly
from mlviz.player.payload import payload
from mlviz.player.scene import Scene


def scripts_of(scene: Scene) -> list[str]:
    return ["vega", "player", *["plotly"] * any(isinstance(panel, Plotly) for panel in scene.panels())]


def standalone_page(scene: Scene, step: int | None = None, *, scripts_in: str | None = None) -> str:
    """With `scripts_in`, the scripts are not in the page but in that folder, as NAME.js and font.css."""
    if scripts_in is None:
        sources = (SCRIPTS[name]().replace("</script", r"<\/script") for name in scripts_of(scene))
        scripts = "".join(f"<script>{source}</script>" for source in sources)
        font = f"<style>{font_face()}</style>"
    else:
        scripts = "".join(f'<script src="{scripts_in}/{name}.js"></script>' for name in scripts_of(scene))
        font = f'<link rel="stylesheet" href="{scripts_in}/font.css">'
    # "<" is the only character with which users' text could end the script element.
    data = payload(scene).replace("<", r"\u003c")
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
{font}
<title>{escape(scene.title)} · mlviz</title></head>
<body class="mlviz-page"><main></main>
<script type="application/json" id="scene">{data}</script>
{scripts}
<script>mlviz.openPage(document.getElementById("scene").textContent, {"null" if step is None else int(step)});</script>
</body></html>"""
