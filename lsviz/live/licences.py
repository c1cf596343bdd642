"""The licences of all that a page holds, to be read at its foot."""

import json
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

from markupsafe import Markup

from lsviz.charts.html.markup import tag
from lsviz.live.contents import PURE_PACKAGES

_UNPACKAGED = Path(__file__).with_name(
    "notices"
)  # The packages of Pyodide and plotly.js bring no such files.


def notice(runtime: Path) -> Markup:
    compiled = sorted(distributions(path=[str(runtime / "packages")]), key=lambda package: package.name)
    texts = {path.stem: path.read_text(encoding="utf-8") for path in sorted(_UNPACKAGED.iterdir())}
    pyodide = json.loads((runtime / "package.json").read_bytes())["dependencies"]["pyodide"]
    texts[f"Pyodide {pyodide}"] = texts.pop("Pyodide")
    for package in (*compiled, *map(distribution, PURE_PACKAGES)):
        texts[f"{package.name} {package.version}"] = "\n\n".join(_texts(package))
    each = (tag("details", tag("summary", name), tag("pre", text)) for name, text in texts.items())
    return tag("details", tag("summary", "Made with lsviz · Licences"), tag("div", *each, tabindex=0))


def _texts(package: Distribution) -> Iterator[str]:
    for path in package.files or ():
        if "licenses" in path.parts:
            yield f"{path.as_posix().partition('licenses/')[2]}\n\n{path.read_text(encoding='utf-8')}"
