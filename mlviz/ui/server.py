"""What the server does besides pages: it serves the scripts, and warms up."""

import gc
import gzip
import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from mlviz.player import assets


def base_path() -> str:
    """ "/" or "/prefix/"."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}/".replace("//", "/")


@cache
def script_urls() -> dict[str, str]:
    """Each names its version, so that browsers may keep it for good."""
    content = assets.player_script() + version("vl-convert-python") + version("plotly")
    stamp = hashlib.blake2b(content.encode(), digest_size=6).hexdigest()
    return {name: f"{base_path()}assets/{name}.js?{stamp}" for name in assets.SCRIPTS}


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(assets.SCRIPTS[name]().encode(), 6)


def _script(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets.SCRIPTS:
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Content-Encoding": "gzip"}
    return Response(_compressed(name), media_type="text/javascript", headers=headers)


def routes() -> list[Route]:
    return [Route(f"{base_path()}assets/{{name}}.js", _script)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    _compressed("vega")
    # Streamlit collects garbage after each rerun; frozen, the imports no longer cost 70 ms each time.
    gc.collect()
    gc.freeze()
    host, port = st.get_option("server.address"), st.get_option("server.port")
    print(
        f"mlviz is at http://{'localhost' if host in ('0.0.0.0', '::') else host}:{port}{base_path()}",
        flush=True,
    )
    yield
