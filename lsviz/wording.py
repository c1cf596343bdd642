"""Counts, lists and amounts as they read in a sentence."""

from collections.abc import Sequence

import numpy as np


def counted(count: int | np.integer, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * int(count != 1)


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def with_unit(number: str, unit: str) -> str:
    if unit in ("$", "£", "€", "¥"):
        return f"−{unit}{number[1:]}" if number.startswith("−") else f"{unit}{number}"
    return f"{number}%" if unit == "%" else f"{number} {unit}".strip()
