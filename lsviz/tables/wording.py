"""Phrases for the line that says what reading did."""

from collections.abc import Sequence

import numpy as np

from lsviz.arrays import Rows

NAMED_ROWS = 3
QUOTED_CHARACTERS = 30


def counted(count: int | np.integer, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def numbered(noun: str, positions: Rows) -> str:
    """Such as "row 3", or "rows 3, 8, 9 and 12 more"."""
    items = [str(position + 1) for position in positions[:NAMED_ROWS]]
    if len(positions) > NAMED_ROWS:
        items.append(f"{len(positions) - NAMED_ROWS:,} more")
    return f"{noun}{'' if len(positions) == 1 else 's'} {listed(items)}"


def quoted(text: str) -> str:
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= QUOTED_CHARACTERS else f'"{line[:QUOTED_CHARACTERS]}…"'
