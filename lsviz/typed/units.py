"""Recognising units: in a name, on a row of their own, or after a number."""

import re
from collections.abc import Container

_SCALABLE = "m|g|s|A|K|mol|Hz|N|Pa|J|W|Wh|Ah|C|V|F|Ω|Ω|[oO]hms?|S|T|H|L|l|M|eV|bar|cal|rad|lx|Bq|Gy|Sv|B"
_WORDS = (
    "(?:kilo|centi|milli|micro|nano)?(?:second|meter|metre|gram|volt|amp|ampere|watt|newton|liter|litre)s?"
    "|(?:sec|min|minute|hr|hour|day|week|month|yr|year|mile|lb|pound|count|joule|tonne|radian|pixel|dollar)s?"
    "|deg(?:ree)?s?(?: ?[cfkt]| celsius| fahrenheit)?|celsius|fahrenheit|kelvin|hertz|percent"
    "|(?:euro|tesla|pascal|coulomb|farad|acre|hectare|knot|gallon|ton|cent)s?|siemens|gauss"
    "|inch(?:es)?|feet|in|mi|yd|oz|mph|kph|rpm|psi|atm|torr|mmhg|pp[mbt]|db[mv]|lux|cps"
    "|cpm|bpm|px|a\\.u\\.|usd|eur|gbp"
)
# Not dB or fT, which a prefix already gives: with two readings, dB/dB/dB… would take for ever to fail.
_SIGNS = "h|ft|F[tT]|db|D[bB]|[°º] ?[CF]?|℃|%|‰|Å"
_FACTOR = rf"(?:[fpnuµμmcdhkMG]?(?:{_SCALABLE})|(?i:{_WORDS})|{_SIGNS})(?:\^?-?[1-4]|⁻?[¹²³])?"
UNIT = rf"(?:1?/)?{_FACTOR}(?:[/·*]{_FACTOR})*"
CURRENCY = r"(?:[A-Z]{1,2})?\$|[€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|kr\.?|zł|Kč"

# Found on a units row, under columns that have no unit.
_NO_UNIT = (
    r"[-–—]+|(?i:units?|none|n/a|text|sequence|unitless|[ymdhs]{2,4}(?:[-/.: ][ymdhs]{2,4})+)|YYYY|MM|DD"
)
# Units on a units row, but too short or too common to be trusted after a number.
_ROW_ONLY = (
    r"(?i:d|y|ha|mo|dy|mn|au|abs|od|ph|rfu|rlu|[fn]tu|fnu|nm|people|persons|(?:thousand|million|billion)s?|arb\.?.*"
    r"|(?:sekunde|minute|stunde)n|tage|jahre|grad|(?:kilo)?gramm|prozent|mio\.?|mrd\.?)"
)
_UNCERTAINTY = r"(?:±|\+/-) ?[\d.,]+ ?"  # As in "± 0.5 cm" under a name.
_ON_ROW = (
    rf"{UNIT}(?: {UNIT})*|[kM]?(?:{CURRENCY})|{_NO_UNIT}|{_ROW_ONLY}|[(\[].*[)\]]"
    rf"|\w+/{UNIT}|{UNIT}/\w+|%.*|.* per .*|{_UNCERTAINTY}.*|10\^-?\d+ .*"
    rf"|(?:\S+ )*[a-zµ]{{1,4}}(?:\^-[1-4]|⁻[¹²³])(?: \S+)*|{UNIT}(?: [a-z]+-[1-4])+"
)
_BRACKETED = r"\(((?:[^()]|\([^()]*\)){1,20})\)|\[([^\[\]]{1,20})\]"
_FUNCTION = r"(?i)(?:^|[^a-z])(?:re|im|ln|log\d*|exp|sqrt|sin|cos|tan)$"
_PER = r"(?i).*(?:price|cost|pay|sales|[$€£]).*|.*/(?:yr|year|month|week|day|hour|minute|second)|d\w/d\w"
_PLURAL = r".*[a-zA-Z]{3}[^\Waisu]s"  # Cells and Beats, but not Stress or Radius.
LONGEST = 40


def looks_like_unit(cell: str) -> bool:
    return len(cell) <= LONGEST and re.fullmatch(_ON_ROW, cell) is not None


def is_surely_unit(cell: str) -> bool:
    """Such as mg/l or °C, which nobody takes for a name."""
    return looks_like_unit(cell) and bool(re.fullmatch(UNIT, cell) and re.search("[/°µμ]", cell))


def unit_on_row(cell: str) -> str:
    bare = cell[1:-1].strip() if re.fullmatch(_BRACKETED, cell) else cell
    bare = re.sub(f"^{_UNCERTAINTY}%?", "", bare)
    return "" if re.fullmatch(_NO_UNIT, bare) else bare


def unit_in(name: str, others: Container[str] = ()) -> str:
    """The "s" of "time (s)", "time [s]", "time / s" or "time/s". Beside a column h, G(h) is a function."""
    name = name.replace("（", " (").replace("）", ")")
    found = [
        inside
        for match in re.finditer(_BRACKETED, name)
        if _may_be_unit(inside := (match[1] or match[2]).strip(), name[: match.start()], others)
    ]
    if (after := re.search(r"(?: /|,) ([^(,]+)", name)) and looks_like_unit(after[1].strip()):
        found.append(after[1].strip())
    # As in freq/Hz; but m/s is no quantity, and price/kg is not in kilograms.
    quantity, _, unit = name.partition("/")
    is_rate = re.fullmatch(_PER, name) or re.fullmatch(f"(?:.* )?{UNIT}|{_PLURAL}", quantity)
    if re.fullmatch(UNIT, unit) and not is_rate:
        found.append(unit)
    return unit_on_row(max(reversed(found), key=looks_like_unit, default=""))


def without_unit(name: str, unit: str) -> str:
    """The "time" of "time (s)". A name that does not end in that unit stays whole."""
    endings = (f"({unit})", f"[{unit}]", f"（{unit}）", f" / {unit}", f", {unit}")
    return next((name.removesuffix(ending).strip() for ending in endings if name.endswith(ending)), name)


def _may_be_unit(inside: str, before: str, others: Container[str]) -> bool:
    if not before.endswith(" "):  # Time(s) has a unit, but log(s) and Re(Y) are functions.
        is_variable = inside in others or inside in ("Y", "y")
        return looks_like_unit(inside) and not re.search(_FUNCTION, before) and not is_variable
    is_name = inside[:3].istitle() and re.fullmatch(r"(?:[^\W\d]|[ .,'-]){3,}", inside)
    if is_name or inside in ("UK", "US", "USA", "EU"):  # A place, say, unless it is Deg C or Million Tonnes.
        return any(len(word) > 1 and looks_like_unit(word) for word in inside.split())
    return not re.search(r"\d{4}|^\d+$|: ", inside)  # A year, a number, a remark.
