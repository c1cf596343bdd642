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


def matching(path: Path) -> list[Path]:
    """Windows leaves `*.csv` to the program."""
    is_pattern = "*" in path.name and not path.exists()
    return (sorted(path.parent.glob(path.name.replace("**", "*"))) if is_pattern else []) or [path]


def check_apart(out: Path, source: Path) -> None:
    if out.exists() and source.exists() and out.samefile(source):
        raise LsvizError(f"Writing to {out} would replace the data. Give another name.")
