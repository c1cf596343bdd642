"""Counts, lists and amounts as they read in a sentence."""

from collections.abc import Collection, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

NAMED_ROWS = 3
QUOTED_CHARACTERS = 30


def counted(number: int | np.integer, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * int(number != 1)


def unused_name(name: str, taken: Collection[str]) -> str:
    return next(each for n in count(1) if (each := f"{name} ({n})" if n > 1 else name) not in taken)


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def first_few(words: Sequence[str], most: int) -> list[str]:
    """No more than `most` items, of which the last may be such as "12 more"."""
    return [*words] if len(words) <= most else [*words[: most - 1], f"{len(words) - most + 1:,} more"]


def numbered(noun: str, positions: NDArray[np.intp]) -> str:
    """Such as "row 3", or "rows 3, 8, 9 and 12 more"."""
    items = [str(position + 1) for position in positions[:NAMED_ROWS]]
    if len(positions) > NAMED_ROWS:
        items.append(f"{len(positions) - NAMED_ROWS:,} more")
    return f"{noun}{'' if len(positions) == 1 else 's'} {listed(items)}"


def quoted(text: str) -> str:
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= QUOTED_CHARACTERS else f'"{line[:QUOTED_CHARACTERS]}…"'


def with_unit(number: str, unit: str) -> str:
    if unit in ("$", "£", "€", "¥"):
        return f"−{unit}{number[1:]}" if number.startswith("−") else f"{unit}{number}"
    return f"{number}{unit}" if unit in ("%", "°") else f"{number} {unit}".strip()
