"""The rest of a page, which is the same for all work: packed once, and cached beside the runtime."""

import base64
import gzip
import hashlib
import io
import zipfile
from collections.abc import Callable
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from lsviz.errors import LsvizError
from lsviz.live import compiler, contents, licences, runtime
from lsviz.live.runtime import Progress
from lsviz.live.top import block
from lsviz.player import assets, plotly_script

_PACKING = "Packing Python for the browser, once"
_END = b'<footer id="lsviz-foot">%b</footer>\n<div id="lsviz-parts" hidden>%b</div>\n</body>\n</html>\n'
# Docstrings and the columns for tracebacks would add 2 MB.
_IN_DENO = """
import { loadPyodide } from "pyodide";
const [compiler, step, file] = Deno.args;
const python = await loadPyodide({ env: { PYTHONOPTIMIZE: "2", PYTHONNODEBUGRANGES: "1" } });
python.runPython(Deno.readTextFileSync(compiler));
const run = python.runPython(`lambda sources: ${step}(sources.to_bytes())`);
Deno.writeFileSync(file, run(Deno.readFileSync(file)).toJs());
"""

Parts = dict[str, bytes]


def shared_parts(progress: Progress) -> bytes:
    folder = runtime.fetch(lambda share, words: progress(0.3 * share, words))
    makers = __file__, compiler.__file__, contents.__file__, plotly_script.__file__
    recipe = b"".join(Path(path).read_bytes() for path in makers)
    versions = " ".join(map(version, (*contents.PURE_PACKAGES, "plotly"))).encode()
    engine = _zipped(contents.engine())

    def own(draft: Path) -> Parts:
        progress(0.85, _PACKING)
        worker = f"{assets.script('live/worker.js')};".encode()
        return {"worker": worker, "engine": _compiled(compiler.as_bundle, engine, folder, draft)}

    parts = [
        _cached(folder, recipe + versions, lambda draft: _others(folder, draft, progress), progress),
        _cached(folder, recipe + engine, own, progress),
    ]
    progress(1.0, "Writing the page")
    return _END % (licences.notice(folder).encode(), b"".join(parts))


def _cached(folder: Path, made_from: bytes, make: Callable[[Path], Parts], progress: Progress) -> bytes:
    place = folder / "packed" / hashlib.sha256(made_from).hexdigest()[:12]
    with runtime.building(place, progress) as draft:
        if draft:
            blocks = (block(name, base64.b64encode(data).decode()) for name, data in make(draft).items())
            (draft / "parts.html").write_bytes("\n".join(blocks).encode())
    return (place / "parts.html").read_bytes()


def _others(folder: Path, draft: Path, progress: Progress) -> Parts:
    """A browser unpacks gzip by itself, so that is for all that it needs before Python runs."""
    pyodide = folder / "node_modules" / "pyodide"
    progress(0.3, _PACKING)
    library = _compiled(compiler.as_zip, _zipped(contents.standard_library(pyodide)), folder, draft)
    progress(0.45, _PACKING)
    packages = _compiled(compiler.as_bundle, _zipped(contents.packages(folder / "packages")), folder, draft)
    progress(0.75, _PACKING)
    plotly = files("plotly") / "package_data" / "plotly.min.js"
    early = {
        "wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        "pyodide": _as_plain_script(pyodide),
        "library": library,
        "plotly": plotly_script.compiled_early(plotly.read_bytes()),
    }
    return {name: gzip.compress(data, 7, mtime=0) for name, data in early.items()} | {"packages": packages}


def _as_plain_script(pyodide: Path) -> bytes:
    """Chromium starts no module as a worker from a file."""
    module = (pyodide / "pyodide.asm.mjs").read_bytes().replace(b"import.meta.url", b"location.href")
    loader = (pyodide / "pyodide.js").read_bytes().partition(b"//# sourceMappingURL")[0]
    return module.replace(b"export default _createPyodideModule;", b"\n") + loader


def _compiled(step: Callable[[bytes], bytes], sources: bytes, folder: Path, draft: Path) -> bytes:
    (path := draft / "work").write_bytes(sources)
    outcome = runtime.deno(folder, "eval", _IN_DENO, compiler.__file__, step.__name__, path)
    if outcome.returncode:
        error = LsvizError(f"Python for the browser would not run. Delete {folder}, and try again.")
        error.add_note(outcome.stderr)
        raise error
    compiled = path.read_bytes()
    path.unlink()
    return compiled


def _zipped(members: contents.Files) -> bytes:
    with io.BytesIO() as buffer:
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in members.items():
                archive.writestr(zipfile.ZipInfo(name), data)
        return buffer.getvalue()
