"""The `lsviz` command. Each part imports what it needs only when it runs, which saves most of a second."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module

from lsviz.errors import LsvizError

_COMMANDS = ("fit", "page", "shortcut", "stop")  # Any other first word is for the app.
_INTERRUPTED = 130  # What shells report after Ctrl+C.


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    name = words.pop(0) if words and words[0] in _COMMANDS else "app"
    # PowerShell 5 and Excel know UTF-8 only by its mark. JSON is ASCII, and its parsers refuse one.
    _write_unicode(marked=sys.platform == "win32" and "--json" not in words)
    try:
        command = import_module(f"lsviz.cli.{name}_command")
        command.run(command.parser().parse_args(words))
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:  # The reader has seen enough, as `head` does.
        sys.stdout = None
    except LsvizError as error:
        sys.exit("\n".join(filter(None, [f"lsviz: {error}", getattr(error, "pointer", "")])))


def _write_unicode(marked: bool) -> None:
    """Windows gives files and pipes a code page, with no room for − or for many people's column names."""
    for stream, encoding in ((sys.stdout, "utf-8-sig" if marked else "utf-8"), (sys.stderr, "utf-8")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else encoding, errors="backslashreplace")
