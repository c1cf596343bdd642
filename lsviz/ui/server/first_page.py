"""Streamlit's page, made to ask at once for the scripts that it would find a need for one by one."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from lsviz.ui.server.assets import STATIC, folder

_STREAMLIT = Path(str(files("streamlit") / "static"))
# What the first chart waits for. Asking early for the other controls' scripts too would only delay it.
_FIRST_WIDGETS = ("BidiComponent", "Html")
_PARTS = ("app", "board")


async def first_page(_: Request) -> Response:
    return HTMLResponse(html(), headers={"Cache-Control": "no-cache"})


@cache
def html() -> str:
    page = (_STREAMLIT / "index.html").read_text(encoding="utf-8")
    own = f"./lsviz/{folder()}"
    modules = [
        *(f"{own}/{part}/{path.name}" for part in _PARTS for path in sorted((STATIC / part).glob("*.js"))),
        *(f"./static/js/{name}.js" for name in _with_imports(_STREAMLIT / "static" / "js", _FIRST_WIDGETS)),
    ]
    early = (
        f'<link rel="preload" as="script" href="{own}/plotly.min.js">'
        + "".join(f'<link rel="modulepreload" href="{module}">' for module in modules if module not in page)
        + f'<script type="module" src="{own}/app/parts.js"></script>'
    )
    return page.replace("</head>", f"{early}</head>")


def _with_imports(place: Path, names: tuple[str, ...]) -> list[str]:
    found = [path.stem for name in names for path in place.glob(f"{name}.*js")]
    for name in found:
        imports = re.findall(r'(?:from|import) ?"\./([^"]+)\.js"', (place / f"{name}.js").read_text("utf-8"))
        found += [each for each in dict.fromkeys(imports) if each not in found]
    return found
