"""The rest of a page, which is the same for all work: packed once, and cached beside the runtime.

Python is packed as bytecode, which Pyodide itself compiles under Deno. From source it starts far more slowly.
"""

import base64
import gzip
import hashlib
import io
import json
import shutil
import time
import zipfile
from collections.abc import Callable
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from lsviz.errors import LsvizError
from lsviz.live import contents, licences, runtime
from lsviz.live.contents import Files
from lsviz.live.runtime import Progress
from lsviz.live.top import block
from lsviz.player import assets

_PACKING = "Packing Python for the browser, once"
_UNUSED_SECONDS = 30 * 86_400
_COMPILER = """
import { loadPyodide } from "pyodide";
const python = await loadPyodide({ env: { PYTHONOPTIMIZE: "2", PYTHONNODEBUGRANGES: "1" } });
python.FS.writeFile("/sources.zip", Deno.readFileSync(Deno.args[0]));
python.runPython(`
import importlib.util, marshal, zipfile
with zipfile.ZipFile("/sources.zip") as sources, zipfile.ZipFile("/compiled.zip", "w") as compiled:
    for name in sources.namelist():
        code = compile(sources.read(name), name, "exec", dont_inherit=True)
        compiled.writestr(name + "c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
`);
Deno.writeFileSync(Deno.args[0], python.FS.readFile("/compiled.zip"));
"""


def shared_parts(progress: Progress) -> bytes:
    folder = runtime.fetch(lambda share, words: progress(0.6 * share, words))
    recipe = b"".join(Path(path).read_bytes() for path in (__file__, contents.__file__))
    versions = " ".join(map(version, (*contents.PURE_PACKAGES, "plotly"))).encode()
    engine = contents.engine()

    def others(draft: Path) -> str:
        progress(0.6, _PACKING)
        return _others(folder, draft)

    def own(draft: Path) -> str:
        progress(0.9, _PACKING)
        worker = base64.b64encode(f"{assets.script('live/worker.js')};".encode()).decode()
        return str(block("worker", worker)) + _part("engine", _bundle(_compiled(engine, folder, draft)))

    parts = [
        _cached(folder, recipe + versions, others, progress),
        _cached(folder, recipe + _bundle(engine), own, progress),
    ]
    progress(1.0, "Writing the page")
    return (
        b'<footer id="lsviz-foot">%b</footer>\n<div id="lsviz-parts" hidden>%b</div>\n</body>\n</html>\n'
        % (
            licences.notice(folder).encode(),
            b"".join(parts),
        )
    )


def _cached(folder: Path, made_from: bytes, make: Callable[[Path], str], progress: Progress) -> bytes:
    place = folder / "packed" / hashlib.sha256(made_from).hexdigest()[:12]
    with runtime.building(place, progress) as draft:
        if draft:
            (draft / "parts.html").write_bytes(make(draft).encode())
            for other in place.parent.iterdir():  # Those of earlier versions of lsviz.
                if other.is_dir() and other.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                    shutil.rmtree(other, ignore_errors=True)
    return (place / "parts.html").read_bytes()


def _others(folder: Path, draft: Path) -> str:
    pyodide = folder / "node_modules" / "pyodide"
    # Chromium starts no module as a worker from a file, so this one is made a plain script.
    module = (pyodide / "pyodide.asm.mjs").read_bytes().replace(b"import.meta.url", b"location.href")
    script = (
        module.replace(b"export default _createPyodideModule;", b"\n") + (pyodide / "pyodide.js").read_bytes()
    )
    parts = {
        "wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        "pyodide": script.partition(b"//# sourceMappingURL")[0],
        "library": _zipped(_compiled(contents.standard_library(pyodide), folder, draft)),
        "packages": _bundle(_compiled(contents.packages(folder / "packages"), folder, draft)),
        "plotly": (files("plotly") / "package_data" / "plotly.min.js").read_bytes(),
    }
    return "".join(_part(name, data) for name, data in parts.items())


def _compiled(sources: Files, folder: Path, draft: Path) -> Files:
    python = {name: data for name, data in sources.items() if name.endswith(".py")}
    (path := draft / "python.zip").write_bytes(_zipped(python))
    outcome = runtime.deno(folder, "eval", _COMPILER, path)
    if outcome.returncode:
        error = LsvizError(
            f"Python for the browser would not run. Delete the folder {folder}, and try again."
        )
        error.add_note(outcome.stderr)
        raise error
    with zipfile.ZipFile(path) as archive:
        compiled = {name: archive.read(name) for name in archive.namelist()}
    path.unlink()
    return compiled | {name: data for name, data in sources.items() if name not in python}


def _zipped(members: Files) -> bytes:
    """Not compressed, since the whole compresses better, and the browser unpacks that faster than Python."""
    with io.BytesIO() as buffer:
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in members.items():
                archive.writestr(zipfile.ZipInfo(name), data)
        return buffer.getvalue()


def _bundle(members: Files) -> bytes:
    """A line of names and lengths, then the files end to end."""
    index = json.dumps([(name, len(data)) for name, data in members.items()])
    return b"".join([index.encode(), b"\n", *members.values()])


def _part(name: str, data: bytes) -> str:
    return str(block(name, base64.b64encode(gzip.compress(data, mtime=0)).decode()))
