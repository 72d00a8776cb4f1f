"""What is served beside Streamlit's own routes: the scripts, and the HTML that each lesson starts from."""

import gzip
import hashlib
from functools import cache
from importlib.metadata import version
from importlib.resources import files

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from mlviz.lessons.catalog import lessons
from mlviz.player import assets

_STATIC = files("streamlit") / "static"


def base_path() -> str:
    """Either "/" or "/prefix/"."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}/".replace("//", "/")


@cache
def script_urls() -> dict[str, str]:
    """Each names its version, so that browsers may keep it for good."""
    content = assets.player_script() + version("vl-convert-python") + version("plotly")
    stamp = hashlib.blake2b(content.encode(), digest_size=6).hexdigest()
    return {name: f"{base_path()}assets/{name}.js?{stamp}" for name in assets.SCRIPTS}


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(assets.SCRIPTS[name]().encode(), 6)


def _script(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets.SCRIPTS:
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Content-Encoding": "gzip"}
    return Response(compressed(name), media_type="text/javascript", headers=headers)


@cache
def _start_html() -> str:
    """Streamlit's page, told where its server is (it would guess wrong first) and what a lesson will load."""
    component = next(file.name for file in (_STATIC / "static/js").iterdir() if "BidiComponent." in file.name)
    early = [f"./static/js/{component}", script_urls()["player"], script_urls()["vega"]]
    page = (_STATIC / "index.html").read_text("utf-8")
    return page.replace(
        "<title>Streamlit</title>",
        '<title>mlviz</title><script>window.__streamlit = {BACKEND_BASE_URL: new URL(".", location).href}</script>',
    ).replace("</head>", "".join(f'<script type="module" src="{url}"></script>' for url in early) + "</head>")


def _start(_: Request) -> Response:
    return HTMLResponse(_start_html(), headers={"Cache-Control": "no-cache"})


def routes() -> list[Route]:
    pages = [Route(f"{base_path()}{path}", _start) for path in lessons()]
    return [Route(f"{base_path()}assets/{{name}}.js", _script), *pages]
