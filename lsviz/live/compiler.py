"""Runs in Pyodide while a page's parts are packed, since only that Python can write its own bytecode."""

import io
import json
import marshal
import zipfile
from collections.abc import Iterator
from importlib import import_module
from importlib.util import MAGIC_NUMBER

_LEVEL = 16  # Higher ones take far longer, for little.
_WINDOW_BITS = 24  # NumPy's libraries repeat one another, megabytes apart.


def as_zip(sources: bytes) -> bytes:
    """Not compressed, since the whole compresses better."""
    with io.BytesIO() as buffer:
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in _compiled(sources):
                archive.writestr(zipfile.ZipInfo(name), data)
        return buffer.getvalue()


def as_bundle(sources: bytes) -> bytes:
    """A line of names and lengths, then the files end to end. Zstandard makes it a quarter less than gzip."""
    members, zstd = dict(_compiled(sources)), import_module("compression.zstd")
    index = json.dumps([(name, len(data)) for name, data in members.items()])
    settings = zstd.CompressionParameter
    options = {
        settings.compression_level: _LEVEL,
        settings.window_log: _WINDOW_BITS,
        settings.checksum_flag: 1,
    }
    return bytes(zstd.compress(b"".join([index.encode(), b"\n", *members.values()]), options=options))


def _compiled(sources: bytes) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(sources)) as archive:
        for name in archive.namelist():
            if name.endswith(".py"):
                code = compile(archive.read(name), name, "exec", dont_inherit=True)
                yield f"{name}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            else:
                yield name, archive.read(name)
