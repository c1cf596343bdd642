"""The scripts that the browser loads. plotly.js comes from the installed package, so no network is needed."""

import hashlib
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response

STATIC = Path(__file__).parent / "board" / "static"
_PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
_FILES = {path.stem: path for path in (*STATIC.glob("*.js"), _PLOTLY)}


@cache
def folder() -> str:
    """Named after its contents, so that browsers can keep the files for good."""
    content = b"".join(path.read_bytes() for path in sorted(STATIC.glob("*.js")))
    return hashlib.sha256(content + version("plotly").encode()).hexdigest()[:12]


async def script(request: Request) -> Response:
    path = _FILES.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return FileResponse(path, media_type="text/javascript", headers=headers)
