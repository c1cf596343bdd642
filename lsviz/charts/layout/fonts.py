"""How wide a text is, in the screen's font and in a picture's."""

import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

LEADING = 1.3  # From one line to the next, in ems. It is Plotly's.
SMALLEST = 9.0  # Pixels. Type is not shrunk below this.

_CHARACTERS = (
    "".join(map(chr, range(32, 127)))
    + "−×²³¹⁰⁴⁵⁶⁷⁸⁹⁻°±·…€£¥µ÷–—‘’“”₀₁₂₃₄→ßæøłđı"
    + "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩαβγδεζηθικλμνξοπρςστυφχψω"
    + "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯабвгдежзийклмнопрстуфхцчшщъыьэюяі"
)
# Their advances, in hundredths of an em.
_SOURCE_SANS = """
20 29 43 50 50 83 61 25 31 31 42 50 25 31 25 35 50 50 50 50 50 50 50 50 50 50 25 25 50 50 50 43 85 55 59 57
62 53 50 62 66 27 48 58 49 73 65 67 57 67 57 54 54 65 52 79 52 48 54 31 35 31 50 50 55 51 56 46 56 50 30 51
55 25 25 50 26 83 55 55 56 56 35 42 34 55 47 72 45 47 43 31 24 31 50 50 50 37 37 37 37 37 37 37 37 37 37 37
33 50 25 95 50 50 50 57 50 48 80 25 25 43 43 37 37 37 37 37 62 58 78 55 30 57 25 55 59 50 59 53 54 66 67 27
58 52 73 65 54 67 65 57 54 54 48 72 52 70 68 56 57 49 53 45 43 54 53 27 50 50 57 48 43 54 59 55 44 55 46 51
68 48 69 70 55 58 59 50 64 53 83 55 66 66 58 63 73 66 67 65 57 57 54 52 74 52 65 60 88 88 72 80 58 57 91 59
51 55 51 41 54 50 69 46 57 57 50 53 64 57 55 56 56 46 46 47 74 45 56 52 75 76 60 68 49 46 74 52 25
"""
_ARIAL = """
28 28 36 56 56 89 67 19 34 34 39 59 28 34 28 28 56 56 56 56 56 56 56 56 56 56 28 28 59 59 59 56 102 67 67 73
73 67 61 78 73 28 50 67 56 84 73 78 67 78 73 67 61 73 67 95 67 67 61 28 28 28 47 56 34 56 56 50 56 56 28 56
56 23 23 50 23 84 56 56 56 56 34 50 28 56 50 73 50 50 50 34 26 34 59 59 59 34 34 34 40 43 42 42 37 43 43 53
40 55 34 100 56 56 56 58 55 56 100 23 23 34 34 42 34 39 41 41 100 61 89 61 23 56 28 67 67 55 67 67 61 73 78
28 67 67 84 73 65 78 73 67 62 61 67 80 67 84 75 58 58 50 56 45 44 56 56 23 50 50 58 50 45 56 69 57 49 62 40
55 65 53 72 78 67 66 67 55 68 67 93 61 72 72 59 66 84 73 78 72 67 73 61 64 76 67 74 67 92 94 80 89 66 72 101
73 56 58 54 37 59 56 67 46 56 56 44 59 69 56 56 55 56 50 46 50 83 50 58 52 81 83 63 72 52 51 75 55 23
"""
# Other characters come from whatever font the system has, so these are generous.
_OTHER_LETTER, _IDEOGRAPH, _EMOJI = 0.85, 1.05, 1.4
_FIRST_SYMBOL = "\u2190"


@dataclass(frozen=True, eq=False)
class Font:
    family: str  # As CSS names it.
    advances: dict[str, float]
    bolder: float  # The most that bold adds to a character, in ems.


def _font(family: str, advances: str, bolder: float) -> Font:
    return Font(family, {c: int(n) / 100 for c, n in zip(_CHARACTERS, advances.split(), strict=True)}, bolder)


# A picture or a report cannot load the page's web font. Helvetica and Liberation Sans have Arial's widths.
PRINT = _font("Arial, Helvetica, sans-serif", _ARIAL, 0.06)
SCREEN = _font(f'"Source Sans", {PRINT.family}', _SOURCE_SANS, 0.03)


@dataclass(frozen=True)
class Type:
    size: float  # In pixels.
    font: Font = SCREEN
    bold: bool = False

    @property
    def line(self) -> float:
        return LEADING * self.size

    def width(self, text: str) -> float:
        """In pixels, and never less than a browser draws."""
        return self.size * _ems(text, self.font, self.bold)

    def times(self, share: float) -> "Type":
        return replace(self, size=max(round(share * self.size, 1), min(self.size, SMALLEST)))


@lru_cache(4096)
def _ems(text: str, font: Font, bold: bool) -> float:
    total = sum(font.advances.get(character) or _unlisted(character, font) for character in text)
    return 1.02 * total + bold * font.bolder * len(text)


def _unlisted(character: str, font: Font) -> float:
    kind = unicodedata.category(character)
    if kind in ("Mn", "Me", "Cf"):
        return 0
    if kind == "So" and character >= _FIRST_SYMBOL:
        return _EMOJI
    if kind[0] != "L" or unicodedata.east_asian_width(character) in "WF":
        return _IDEOGRAPH
    unaccented = unicodedata.normalize("NFD", character)[0]
    return font.advances.get(unaccented, _IDEOGRAPH if kind == "Lu" else _OTHER_LETTER) + 0.03
