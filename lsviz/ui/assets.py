"""The scripts that the browser loads. plotly.js comes from the installed package, so no network is needed."""

import gzip
import hashlib
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

STATIC = Path(__file__).parent / "board" / "static"
_PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
_STREAMLIT_PAGE = files("streamlit") / "static" / "index.html"
_FILES = {path.stem: path for path in (*STATIC.glob("*.js"), _PLOTLY)}


@cache
def folder() -> str:
    """Named after its contents, so that browsers can keep the files for good."""
    content = b"".join(path.read_bytes() for path in sorted(STATIC.glob("*.js")))
    return hashlib.sha256(content + version("plotly").encode()).hexdigest()[:12]


def script(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _FILES:
        return Response(status_code=404)
    headers = {"Cache-Control": "max-age=31536000, immutable", "Content-Encoding": "gzip"}
    return Response(packed(name), media_type="text/javascript", headers=headers)


@cache
def packed(name: str) -> bytes:
    """Once, and not for each of a class's thirty browsers."""
    return gzip.compress(_FILES[name].read_bytes(), 5)


def first_page(_: Request) -> Response:
    """Streamlit's own, which also starts on plotly.js: it can load while Streamlit's scripts are starting."""
    early = f'<script async id="lsviz-plotly" src="./lsviz/{folder()}/plotly.min.js"></script>' + "".join(
        f'<link rel="modulepreload" href="./lsviz/{folder()}/{name}.js">'
        for name in _FILES
        if name != _PLOTLY.stem
    )
    page = _STREAMLIT_PAGE.read_text(encoding="utf-8").replace("</head>", f"{early}</head>")
    return HTMLResponse(page, headers={"Cache-Control": "no-cache"})
