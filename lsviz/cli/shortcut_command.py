"""`lsviz shortcut`: put an icon on the desktop."""

import argparse
import re
import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path

from lsviz.errors import LsvizError

_ICONS = Path(__file__).with_name("icons")


def parser() -> argparse.ArgumentParser:
    return argparse.ArgumentParser("lsviz shortcut", description="Put an icon for the app on the desktop.")


def run(_: argparse.Namespace) -> None:
    with redirect_stdout(None):  # On Windows it greets everyone with a remark about conda.
        import pyshortcuts

    try:
        made = pyshortcuts.make_shortcut(
            "-P -m lsviz",  # Without -P, a random.py in the home folder would be imported as Python's own.
            name="lsviz",
            description="Least-squares curve fitting",
            icon=str(_ICONS / f"lsviz.{pyshortcuts.ico_ext[-1]}"),
            executable=_quoted(sys.executable),
            terminal=True,  # Its window shows that the app is running, and closing it stops the app.
        )
    except OSError as error:
        raise LsvizError(f"The icon could not be made in {error.filename}: {error.strerror}.") from None
    print(f"Double-click lsviz in {Path(made.desktop_dir)} to start the app.")
    print(f"If you move or delete {sys.prefix}, make the icon again.")


def _quoted(path: str) -> str:
    """pyshortcuts quotes it only on Windows. macOS hands it to a shell, and Linux has rules of its own."""
    if sys.platform == "linux":
        argument = re.sub(r'["`$\\]', r"\\\g<0>", path)
        return '"' + argument.replace("\\", "\\\\").replace("%", "%%") + '"'
    return path if sys.platform == "win32" else shlex.quote(path)
