"""How far a command has got."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_BAR = 20  # Characters.


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """A log gets each step's words once, and a terminal one line that is drawn again."""
    last = ""

    def show(share: float, words: str) -> None:
        nonlocal last
        if sys.stderr.isatty():
            words = f"[{'#' * round(_BAR * share):<{_BAR}}] {words}"
            print(f"\r{words:<{len(last)}}", end="", file=sys.stderr, flush=True)
        elif words != last:
            print(f"{words}…", file=sys.stderr, flush=True)
        last = words

    try:
        yield show
    finally:
        if sys.stderr.isatty():
            print(f"\r{'':<{len(last)}}", end="\r", file=sys.stderr, flush=True)
