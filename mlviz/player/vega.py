"""A view's Vega-Lite spec as Vega. Compiled once here, it costs no browser a tenth of a second."""

import json
from functools import lru_cache

from mlviz.player.theme import CHART_FONT, MARKERS

_CONFIG = {"text": {"font": CHART_FONT, "fontSize": 14}, "view": {"stroke": None}, "mark": {"aria": False}}


@lru_cache(1024)
def vega(spec: str) -> str:
    """Without a size, axes or the scales x and y: the player adds its own."""
    import vl_convert

    compiled = vl_convert.vegalite_to_vega(
        json.loads(spec) | {"width": 100, "height": 100, "config": _CONFIG}
    )
    for key in ("$schema", "background", "width", "height", "padding", "axes", "legends"):
        compiled.pop(key, None)
    compiled |= {
        "autosize": {"type": "none"},
        "aria": False,
        "signals": [{"name": "markers", "value": MARKERS}, *compiled.get("signals", ())],
        "scales": [scale for scale in compiled.get("scales", ()) if scale["name"] not in ("x", "y")],
    }
    return json.dumps(compiled, separators=(",", ":"))
