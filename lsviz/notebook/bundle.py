"""All that a notebook's page needs to draw, as one module. The kernel sends it, so no file holds it."""

import gzip
import hashlib
import json
import re
from functools import cache
from importlib.metadata import version
from importlib.resources import files

from lsviz.player import assets

# The player is made for a window of its own. Here it takes a notebook's smaller type, whatever the page's rem
# is, so that two columns fit a cell. Its height is a little under that at which marimo scrolls an output.
_PIXELS = {"rem": 14, "dvh": 5.4, "px": 14 / 16}
_LENGTH = re.compile(r"([\d.]+)(rem|dvh)\b|(?<=-width: )(\d+)(px)(?=\))")  # Pixels only in a breakpoint.


@cache
def name() -> str:
    """Notebooks in one JupyterLab page may run different versions of lsviz."""
    return hashlib.sha256((_own_code() + version("plotly")).encode()).hexdigest()[:12]


@cache
def packed() -> bytes:
    """plotly.js is made to hand itself over, and to leave a notebook's own Plotly and RequireJS alone."""
    plotly = files("plotly").joinpath("package_data", "plotly.min.js").read_text(encoding="utf-8")
    private = plotly.replace("window.Plotly = Plotly;", "")
    parts = ("const module = { exports: {} }, define = undefined;", private, "const Plotly = module.exports;")
    return gzip.compress("\n".join([*parts, _own_code()]).encode(), 3)


@cache
def _own_code() -> str:
    sheet = assets.styles() + assets.web_file("notebook/notebook.css")
    in_pixels = _LENGTH.sub(lambda at: f"{float(at[1] or at[3]) * _PIXELS[at[2] or at[4]]:g}px", sheet)
    script = assets.script("notebook/screen.js")
    return f"export const {{ play }} = {script};\nexport const styles = {json.dumps(in_pixels)};"
