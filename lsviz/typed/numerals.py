"""Numbers as they are written: with grouped digits, a currency, a unit, or an accountant's minus.

A lone point or comma is read as the decimal mark. For 1,234 that is provisional: the caller settles it.
"""

from lsviz.arrays import Vector
from lsviz.typed.kernels import (
    Cells,
    are_ascii,
    distinct,
    extract,
    joined,
    matches,
    normalised,
    patched,
    replaced,
    substituted,
    to_floats,
    trimmed,
)
from lsviz.typed.units import CURRENCY, UNIT

PLAIN = r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?"
DOUBTFUL = r"[^\d.,]*[1-9]\d{0,2}[.,]\d{3}(?:[^\d.,eEdD][^\d]*)?"  # 1,234 has two readings.
DOLLARS_OR_POUNDS = r".*[$£].*"  # Their commas mark thousands.
FLAGS = "[ \xa0][bcdefprsuz]{1,3}"  # As statistics offices mark a break, an estimate and so on.
# After a number: a footnote's mark, a flag for provisional, estimated or revised, or an uncertainty.
NOTE = rf"{FLAGS}|(?: ?(?:[*†‡#]|\[(?:note )?\w\w?\]|\((?:[per]|est|prov)\.?\)))+| ?(?:±|\+/-) ?[\d.,]+%?"
ACCOUNTING_ZERO = r"([$£€]) *-|- *(€)"  # How a spreadsheet's accounting format shows 0.
_NUMERAL = (
    r"(?P<before>\D*?)(?P<digits>\d(?:[\d.,' ]*\d)?\.?|[.,]\d+)"
    r"(?:(?:[eEdD]| ?[×x*·] ?10\^)(?P<power>[+-]?\d+))?(?P<after>.*)"
)
_AROUND_ZERO = (
    rf"(?P<lead>[-+(]?) ?(?P<currency>{CURRENCY})? *(?P<inner>[-(]?)(?P<zero>0)"
    rf"(?P<early>[-)]?) ?(?:(?P<coin>{CURRENCY})|(?P<unit>{UNIT}))?(?P<late>[-)]?)"
)
_SPACED = r"\d{1,3}(?:[' ]\d{3})+|\d*"
_WITH_POINT = rf"(?:\d{{1,3}}(?:,\d\d\d?)*,\d{{3}}|{_SPACED})(?:\.\d*)?"  # India's 1,23,456 too.
_WITH_COMMA = rf"(?:\d{{1,3}}(?:\.\d{{3}})+|{_SPACED})(?:,\d*)?"
_PLAIN_FORMS = {"[−–—‐‑‒]": "-", "[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]": " ", "’": "'"}


def parse_numbers(cells: Cells) -> tuple[Vector, Cells, Cells]:
    """Each cell's value (NaN if it is no number), currency and unit."""
    parts = extract(_untypeset(cells), _NUMERAL)
    # What stands around the digits repeats, so its slow pattern is matched once for each form.
    forms, which = distinct(joined(parts["before"], "0", parts["after"]))
    around = extract(forms, _AROUND_ZERO)
    signs = joined(around["lead"], around["inner"], around["zero"], around["early"], around["late"])
    digits = parts["digits"]
    with_comma = matches(digits, _WITH_COMMA) & ~matches(digits, r"\d*\.\d*")
    valid = (with_comma | matches(digits, _WITH_POINT)) & matches(digits, ".+")
    valid &= matches(signs, r"[-+]?0|0-|\(0\)")[which]
    digits = replaced(replaced(digits, "'", ""), " ", "")
    bare = patched(replaced(digits, ",", ""), with_comma, replaced(replaced(digits, ".", ""), ",", "."))
    power = patched(parts["power"], matches(parts["power"], ""), "0")
    values = to_floats(patched(joined(bare, "e", power), ~valid, ""))
    values[matches(signs, r".*[-)].*")[which]] *= -1
    return values, joined(around["currency"], around["coin"]).take(which), around["unit"].take(which)


def without_notes(cells: Cells) -> Cells:
    return substituted(cells, f"(?:{NOTE})$", "")


def _untypeset(cells: Cells) -> Cells:
    cells = trimmed(cells, '="')  # ="007" keeps a spreadsheet from dropping the zeros.
    cells = substituted(cells, f"^(?:{ACCOUNTING_ZERO})$", r"0\1\2")
    if are_ascii(cells):
        return cells
    for pattern, plain in _PLAIN_FORMS.items():
        cells = substituted(cells, pattern, plain)
    if (raised := matches(cells, r".*[×x*·] ?10[⁻⁺]?[⁰¹²³⁴-⁹].*")).any():
        powers = substituted(cells, r"10([⁻⁺⁰¹²³⁴-⁹])", r"10^\1")
        cells = patched(cells, raised, replaced(normalised(powers, "NFKC"), "−", "-"))
    # Only full-width numerals are normalised, because that would also turn 10² into 102.
    full_width = matches(cells, "[-+.,0-9０-９．，－＋]+")
    return patched(cells, full_width, normalised(cells, "NFKC"))
