"""Python for the browser: fetched once by pip and Deno, which check it against `pins`, and then cached.

The folder holds `node_modules/pyodide`, the compiled packages in `packages`, and Deno itself, which runs
Pyodide outside a browser. Both clients use whatever mirror or proxy they are set up for.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from lsviz.errors import LsvizError

Progress = Callable[[float, str], None]

_PINS = Path(__file__).with_name("pins")
_PIP = (
    *(sys.executable, "-m", "pip", "install", "--no-deps", "--only-binary=:all:", "--require-hashes"),
    *("--no-compile", "--no-user", "--no-input", "--disable-pip-version-check", "--progress-bar=raw"),
    *("--retries=1", "--timeout=15"),
)
_FOR_PYODIDE = ("--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32")
_UNUSED_SECONDS = 30 * 86_400
_NPM_SECONDS = 180  # For 7 MB. Deno itself would wait far longer for a firewall that says nothing.
_FETCHING = "Downloading Python for the browser, once (55 MB)"
_INSTEAD = "The report needs no download, and also opens in any browser."
_UNREACHABLE = (
    "The first live page needs to download Python for the browser (55 MB), and {registry} could not be "
    f"reached. Connect to the internet and try again. {_INSTEAD}"
)
_ALTERED = (
    "What {registry} sent is not what lsviz expects, so it was thrown away. "
    f"Try again, or on another network. {_INSTEAD}"
)


def quietly(share: float, words: str) -> None:
    pass


def is_cached() -> bool:
    return _place().is_dir()


def fetch(progress: Progress = quietly) -> Path:
    """The runtime's folder."""
    with building(_place(), progress) as draft:
        if draft:
            _download(draft, progress)
    return _place()


def deno(
    folder: Path, *arguments: str | Path, seconds: float | None = None
) -> subprocess.CompletedProcess[str]:
    settings = {"DENO_DIR": str(folder / "deno-cache"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    return subprocess.run(
        [folder / "deno" / "bin" / "deno", *arguments],
        stdin=subprocess.DEVNULL,
        cwd=folder,
        env={"DENO_TLS_CA_STORE": "system,mozilla", **os.environ, **settings},
        capture_output=True,
        encoding="utf-8",
        timeout=seconds,
    )


@contextmanager
def building(place: Path, progress: Progress) -> Iterator[Path | None]:
    """An empty folder to fill, or None if `place` is there. It gets that name only once it is whole."""
    if place.is_dir():
        with suppress(OSError):  # A cache may be read-only.
            os.utime(place)
        yield None
        return
    draft = place.with_name(f"{place.name}.draft")
    try:
        with _alone(place.with_name(f"{place.name}.lock"), progress):
            if place.is_dir():
                yield None
                return
            shutil.rmtree(draft, ignore_errors=True)  # Its maker was killed.
            draft.mkdir()
            try:
                yield draft
                draft.rename(place)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
        _drop_unused(place.parent)
    except OSError as error:
        raise LsvizError(
            f"lsviz could not keep Python for the browser in {_place().parent} ({error.strerror}). "
            f"It needs to write 200 MB there. {_INSTEAD}"
        ) from error


def _drop_unused(folder: Path) -> None:
    """What earlier versions of lsviz have left."""
    for other in folder.iterdir():
        with suppress(OSError):  # Another maker may be at work here.
            if other.is_dir() and other.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                shutil.rmtree(other)


@contextmanager
def _alone(path: Path, progress: Progress) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    while True:
        try:
            held = FileLock(path).acquire(timeout=0.5)
            break
        except Timeout:
            progress(0.0, "Waiting for another live page to be made")
    with held:
        yield


def _place() -> Path:
    pins = b"".join(path.read_bytes() for path in sorted(_PINS.iterdir()))
    return user_cache_path("lsviz", appauthor=False) / "live" / hashlib.sha256(pins).hexdigest()[:12]


def _download(folder: Path, progress: Progress) -> None:
    progress(0.0, _FETCHING)
    _install("deno.txt", folder / "deno", lambda share: progress(0.75 * share, _FETCHING))
    _install("wheels.txt", folder / "packages", lambda _: progress(0.8, _FETCHING), *_FOR_PYODIDE)
    progress(0.9, _FETCHING)
    for name in ("deno.json", "deno.lock", "package.json"):
        shutil.copy(_PINS / name, folder)
    try:
        outcome = deno(folder, "install", seconds=_NPM_SECONDS)
    except subprocess.TimeoutExpired:
        raise _failure("npm", "") from None
    if outcome.returncode:
        raise _failure("npm", outcome.stderr)
    shutil.rmtree(folder / "deno-cache")
    progress(1.0, _FETCHING)


def _install(pins: str, target: Path, progress: Callable[[float], None], *options: str) -> None:
    command = [*_PIP, *options, f"--target={target}", f"--requirement={_PINS / pins}"]
    said = []
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as pip:
        try:
            for line in pip.stdout or ():
                if counts := re.match(r"Progress (\d+) of ([1-9]\d*)", line):
                    progress(int(counts[1]) / int(counts[2]))
                else:
                    said.append(line)
        except BaseException:
            pip.kill()
            raise
    if pip.returncode:
        raise _failure("PyPI", "".join(said))


def _failure(registry: str, said: str) -> Exception:
    if full := re.search("No space left on device|not enough space on the disk", said):
        return OSError(0, full[0])
    words = _ALTERED if re.search("DO NOT MATCH THE HASHES|checksum|[Ii]ntegrity", said) else _UNREACHABLE
    error = LsvizError(words.format(registry=registry))
    error.add_note(said)
    return error
