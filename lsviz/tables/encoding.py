"""A text file's bytes → UTF-8, which is what Arrow reads."""

from lsviz.cells.text import NO_TABLE
from lsviz.errors import LsvizError
from lsviz.wording import quoted

# A table has too few words to tell more encodings apart, and a wrong guess among them would be baffling.
GUESSED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def as_utf8(data: bytes | str, encoding: str | None) -> tuple[bytes, str | None]:
    """The text, and the encoding that was chosen or guessed. There is none if the file is plainly UTF-8."""
    if isinstance(data, str):
        return data.encode(errors="replace"), None
    if encoding is not None:
        return _decoded(data, encoding).encode(errors="replace"), encoding
    if _is_utf8(data):
        return data, None
    import chardet

    guess = chardet.detect(data, include_encodings=GUESSED, max_bytes=len(data), compat_names=False)
    if (found := guess["encoding"]) is None:
        raise LsvizError(NO_TABLE)
    return data.decode(found, errors="replace").encode(), found


def _is_utf8(data: bytes) -> bool:
    if b"\0" in data[:200]:  # UTF-16, whose bytes may be valid too.
        return False
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def _decoded(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise LsvizError(
            f"This file is not in the encoding {encoding}: line {line:,} cannot be read so. "
            "Choose another encoding, or save the file as UTF-8."
        ) from None
    except (LookupError, ValueError):
        raise LsvizError(
            f"There is no encoding {quoted(encoding)}. Use a name such as utf-8, cp1252 or cp932."
        ) from None
