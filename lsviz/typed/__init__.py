"""How numbers, times, dates and units are spelled, and the reading of typed values, with NumPy alone.

The file reader runs these same functions on Arrow's arrays: see `kernels`.
"""

from lsviz.typed.entries import Entry, are_words, read_entries
from lsviz.typed.options import UNSETTLED, ReadOptions
from lsviz.typed.units import unit_in

__all__ = ["UNSETTLED", "Entry", "ReadOptions", "are_words", "read_entries", "unit_in"]
