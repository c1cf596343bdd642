"""The scripts that the browser loads. plotly.js comes from the installed package, so no network is needed."""

import gzip
import hashlib
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from lsviz.player.plotly_script import compiled_early

STATIC = Path(__file__).parents[2] / "web"
_PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
_FILES = {f"{path.parent.name}/{path.stem}": path for path in STATIC.glob("*/*.js")} | {_PLOTLY.stem: _PLOTLY}


@cache
def folder() -> str:
    """Named after its contents, so that browsers can keep the files for good."""
    content = b"".join(path.read_bytes() for path in sorted(STATIC.glob("*/*.*s")))
    return hashlib.sha256(content + version("plotly").encode()).hexdigest()[:12]


async def script(request: Request) -> Response:
    name = request.path_params["name"]
    return for_good(packed(name)) if name in _FILES else Response(status_code=404)


def for_good(packed_script: bytes) -> Response:
    headers = {"Cache-Control": "max-age=31536000, immutable", "Content-Encoding": "gzip"}
    return Response(packed_script, media_type="text/javascript", headers=headers)


@cache
def packed(name: str) -> bytes:
    """Once, and not for each of a class's thirty browsers."""
    code = _FILES[name].read_bytes()
    return gzip.compress(compiled_early(code) if name == _PLOTLY.stem else code, 5)
