"""A file that is named on the command line."""

from pathlib import Path

from lsviz import limits
from lsviz.errors import LsvizError


def contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise LsvizError(f"{path} could not be opened: {error.strerror}.") from None


def check_apart(out: Path, source: Path) -> None:
    if out.exists() and out.samefile(source):
        raise LsvizError(f"Writing to {out} would replace the data. Give another name.")
