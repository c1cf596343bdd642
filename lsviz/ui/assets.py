"""The scripts that the browser loads. plotly.js comes from the installed package, so no network is needed."""

import gzip
import hashlib
import re
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

STATIC = Path(__file__).parent / "board" / "static"
_PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
_STREAMLIT = Path(str(files("streamlit") / "static"))
_FILES = {path.stem: path for path in (*STATIC.glob("*.js"), _PLOTLY)}
# What the first chart waits for. Asking early for the other controls' scripts too would only delay it.
_FIRST_OWN = ("board", "notes", "table", "room")
_FIRST_WIDGETS = ("BidiComponent", "Html")


@cache
def folder() -> str:
    """Named after its contents, so that browsers can keep the files for good."""
    content = b"".join(path.read_bytes() for path in sorted(STATIC.glob("*.js")))
    return hashlib.sha256(content + version("plotly").encode()).hexdigest()[:12]


async def script(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _FILES:
        return Response(status_code=404)
    headers = {"Cache-Control": "max-age=31536000, immutable", "Content-Encoding": "gzip"}
    return Response(packed(name), media_type="text/javascript", headers=headers)


@cache
def packed(name: str) -> bytes:
    """Once, and not for each of a class's thirty browsers."""
    code = _FILES[name].read_bytes()
    return gzip.compress(_compiled_early(code) if name == _PLOTLY.stem else code, 5)


def _compiled_early(plotly: bytes) -> bytes:
    """All of plotly.js is inside two arrow functions, and the page stands still while they are compiled.

    Written as `(function`, they are compiled during the download instead, on another thread.
    """
    wrapped = rb'this, \(\) => \{(\s*"use strict";var Plotly=)\(\(\)=>\{(.*)\}\)\);\s*\Z'
    return re.sub(wrapped, rb"this, (function(){\1(function(){\2})));", plotly, count=1, flags=re.DOTALL)


async def first_page(_: Request) -> Response:
    return HTMLResponse(_first_page(), headers={"Cache-Control": "no-cache"})


@cache
def _first_page() -> str:
    """Streamlit's own, which also asks at once for the scripts that it would find a need for one by one."""
    own = f"./lsviz/{folder()}"
    modules = [
        *(f"{own}/{name}.js" for name in _with_imports(STATIC, _FIRST_OWN)),
        *(f"./static/js/{name}.js" for name in _with_imports(_STREAMLIT / "static" / "js", _FIRST_WIDGETS)),
    ]
    early = (
        f'<link rel="preload" as="script" href="{own}/plotly.min.js">'
        + "".join(f'<link rel="modulepreload" href="{module}">' for module in modules)
        + f'<script type="module" src="{own}/board.js"></script>'
    )
    return (_STREAMLIT / "index.html").read_text(encoding="utf-8").replace("</head>", f"{early}</head>")


def _with_imports(place: Path, names: tuple[str, ...]) -> list[str]:
    found = [path.stem for name in names for path in place.glob(f"{name}.*js")]
    for name in found:
        imports = re.findall(r'(?:from|import) ?"\./([^"]+)\.js"', (place / f"{name}.js").read_text("utf-8"))
        found += [each for each in dict.fromkeys(imports) if each not in found]
    return found
