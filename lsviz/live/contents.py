"""Which files of the runtime, the packages and lsviz go into a page."""

import re
import zipfile
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

Files = dict[str, bytes]

PURE_PACKAGES = ("lark", "markupsafe", "mpmath")  # These come from lsviz's own environment.

_UNUSED_LIBRARY = re.compile(
    r"""(__phello__|_pyrepl|_pydatetime|_pyio|antigravity|argparse|bdb|cProfile|cmd|compileall|configparser
    |doctest|email|filecmp|fileinput|ftplib|getopt|http|imaplib|importlib/metadata|mailbox|mimetypes
    |modulefinder|multiprocessing|netrc|optparse|pdb|pickletools|plistlib|poplib|profile|pstats|pty|pyclbr
    |pydoc|shelve|smtplib|socketserver|sqlite3|tabnanny|tarfile|this|timeit|tomllib|trace|unittest|wave
    |concurrent/(interpreters|futures/(interpreter|process))|html/parser|_markupbase|zoneinfo|tracemalloc
    |pyodide/(console|http)|symtable|stringprep|py_compile|runpy|sched|rlcompleter
    |webbrowser|wsgiref|xml|xmlrpc|zipapp|logging/(config|handlers)|urllib/(request|robotparser)
    |encodings/(?!__init__|aliases|ascii|cp437|latin_1|utf_|unicode_escape|raw_unicode)\w+)[/.]""",
    re.VERBOSE,
)
_UNUSED_PACKAGES = re.compile(
    r""".*(/tests/|_tests\.|/conftest\.|/_pyinstaller/|/__pyinstaller/)
    |numpy/(f2py|testing|doc|core|random/_examples|_core/_simd|linalg/lapack_lite)[/.]
    |lark/tools/|contourpy/util/|markupsafe/_speedups|bin/""",
    re.VERBOSE,
)
_UNUSED_ENGINE = re.compile(
    r"""lsviz/(cli|ui|export|tables|notebook|library|__main__|charts/working|classroom/room\w*|web/(app|class|notebook)
    |live/(compiler|contents|licences|notices|packing|page|pins|runtime))[/.]|.*\.d\.ts""",
    re.VERBOSE,
)


def standard_library(pyodide: Path) -> Files:
    with zipfile.ZipFile(pyodide / "python_stdlib.zip") as archive:
        names = [name for name in archive.namelist() if name.endswith(".py")]
        return {name: archive.read(name) for name in names if not _UNUSED_LIBRARY.match(name)}


def packages(compiled: Path) -> Files:
    folders = [*sorted(compiled.iterdir()), *(Path(str(files(name))) for name in PURE_PACKAGES)]
    found = (each for folder in folders for each in _within(folder, ".py", ".so"))
    return {name: path.read_bytes() for name, path in found if not _UNUSED_PACKAGES.match(name)}


def engine() -> Files:
    found = _within(Path(__file__).parents[1], ".py", ".csv", ".js", ".css")
    return {name: path.read_bytes() for name, path in found if not _UNUSED_ENGINE.match(name)}


def _within(folder: Path, *endings: str) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.rglob("*")):
        if path.suffix in endings:
            yield path.relative_to(folder.parent).as_posix(), path
