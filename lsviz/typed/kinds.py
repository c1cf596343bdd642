"""What a cell holds, and what a column of such cells is."""

import numpy as np
from numpy.typing import NDArray

from lsviz.arrays import Mask, Vector
from lsviz.typed.dates import DATE as DATE_PATTERN
from lsviz.typed.kernels import (
    Cells,
    are_blank,
    cast_iso,
    cast_plain,
    distinct,
    matches,
    picked,
    stripped,
    substituted,
)
from lsviz.typed.numerals import ACCOUNTING_ZERO, FLAGS, NOTE, PLAIN, parse_numbers, without_notes
from lsviz.typed.times import TIME as TIME_PATTERN
from lsviz.typed.units import CURRENCY

Kinds = NDArray[np.int8]

# Ordered so that everything above TEXT is a value. A NOTED number has a footnote's mark or the like after it,
# and a MEASURE has a unit, such as 5 kg or 12%.
BLANK, MISSING, TEXT, NUMBER, NOTED, MONEY, MEASURE, DATE, TIME = range(9)
_ALSO_FITS = {NUMBER: (NOTED, MONEY), MEASURE: (NUMBER,), DATE: (), TIME: (MEASURE,)}

LONGEST_VALUE = 100  # Python's time to match a pattern grows faster than the text does.
NOT_AVAILABLE = (
    r"NA|NaN|nan|NaT|<NA>|(?i:n/a|null)|#(?:N/A|NV|N/D|[A-Z_]+(?:/0)?[!?])|#¡[A-Z/0]+!|Err:\d+|#{3,}"
)
_LIKE_A_NUMBER = rf"(?:\PL*(?:{CURRENCY}))?\PL*[0-9０-９][^:]*|{ACCOUNTING_ZERO}"
_MARKER = (
    rf"{NOT_AVAILABLE}|[-–—−.*?_:/…]+|M+|:{FLAGS}"
    r"|(?i:n\.? ?[ad]\.?|n/d|nan|missing|no data|[-+]?(?:inf(?:inity)?|∞)|-?1\.#(?:inf|ind|qnan)0*)"
)


def classify(cells: Cells) -> tuple[Kinds, Vector]:
    """Each cell's kind, and its value if it is a number."""
    kinds, values = classify_uniform(cells) or classify_mixed(stripped(cells))
    kinds[are_blank(cells)] = BLANK
    return kinds, values


def classify_uniform(cells: Cells) -> tuple[Kinds, Vector] | None:
    """The quick way, for a column of plain numerals or ISO dates."""
    if (values := cast_plain(cells)) is not None:
        return kinds_of_numbers(values), values
    if cast_iso(cells) is not None:
        return np.full(len(cells), DATE, np.int8), np.full(len(cells), np.nan)
    return None


def kinds_of_numbers(values: Vector) -> Kinds:
    kinds = np.full(len(values), NUMBER, np.int8)
    kinds[~np.isfinite(values)] = MISSING
    return kinds


def classify_mixed(cells: Cells) -> tuple[Kinds, Vector]:
    """The cells must have been trimmed."""
    kinds, values = np.full(len(cells), NUMBER, np.int8), np.full(len(cells), np.nan)
    plain = matches(cells, PLAIN)
    values[plain] = cast_plain(picked(cells, plain))
    others, which = distinct(picked(cells, ~plain))  # Labels repeat: read each once.
    others = substituted(others, rf"(?s)^.{{{LONGEST_VALUE}}}.+", "words")
    other_kinds, other_values = _classify_written(others)
    kinds[~plain], values[~plain] = other_kinds[which], other_values[which]
    kinds[np.isinf(values)] = MISSING
    return kinds, values


def _classify_written(cells: Cells) -> tuple[Kinds, Vector]:
    kinds, values = np.full(len(cells), TEXT, np.int8), np.full(len(cells), np.nan)
    kinds[matches(cells, _MARKER)] = MISSING
    kinds[matches(cells, "")] = BLANK
    with_digits = matches(cells, f".*[0-9０-９].*|{ACCOUNTING_ZERO}") & (kinds == TEXT)
    if not with_digits.any():
        return kinds, values
    timed = with_digits & matches(cells, TIME_PATTERN)
    kinds[timed] = np.where(matches(picked(cells, timed), r"\d+:\d(?:[.,]\d+)?"), TEXT, TIME)  # Not 1:5.
    kinds[with_digits & matches(cells, DATE_PATTERN)] = DATE
    numeral = with_digits & (kinds != DATE) & matches(cells, _LIKE_A_NUMBER)
    if numeral.any():
        values[numeral], currency, unit = parse_numbers(picked(cells, numeral))
        signed = np.select([matches(unit, ".+"), matches(currency, ".+")], [MEASURE, MONEY], NUMBER)
        kinds[numeral] = np.where(np.isnan(values[numeral]), kinds[numeral], signed)
    noted = np.flatnonzero((kinds == TEXT) & matches(cells, rf"[-+−\d.,' ]*\d(?:{NOTE})"))
    if noted.size:
        values[noted] = parse_numbers(without_notes(cells.take(noted)))[0]
        kinds[noted] = np.where(np.isnan(values[noted]), TEXT, NOTED)
    return kinds, values


def column_kind(kinds: Kinds) -> int:
    """The kind of value that most of the cells hold; TEXT if they are words, BLANK if they hold nothing."""
    if kinds.size and (kinds == NUMBER).all():
        return NUMBER
    counts = {kind: np.count_nonzero(kinds == kind) for kind in range(TEXT, TIME + 1)}
    if not any(counts.values()):
        return BLANK
    counts[NUMBER] += counts.pop(NOTED) + counts.pop(MONEY)
    best = max((NUMBER, MEASURE, DATE, TIME), key=counts.__getitem__)
    return best if 2 * np.count_nonzero(fits(kinds, best)) > sum(counts.values()) else TEXT


def fits(kinds: Kinds, kind: int) -> Mask:
    """Which cells can be values in a column of this kind."""
    found: Mask = kinds == kind
    for other in _ALSO_FITS[kind]:
        found |= kinds == other
    return found
