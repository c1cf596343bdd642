"""The `lsviz` command. Each part imports what it needs only when it runs, which saves most of a second."""

import sys
from collections.abc import Sequence

from lsviz.cli import app_command, fit_command
from lsviz.errors import LsvizError


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if words[:1] == ["fit"]:
            fit_command.run(fit_command.parser().parse_args(words[1:]))
        else:
            app_command.run(app_command.parser().parse_args(words))
    except BrokenPipeError:  # The reader has seen enough, as `head` does.
        sys.stdout = None
    except LsvizError as error:
        sys.exit("\n".join(filter(None, [f"lsviz: {error}", getattr(error, "pointer", "")])))
