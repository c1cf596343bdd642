"""The letters and words of mathematics, which both reading and printing need to know."""

import re

from lsviz.formulas.functions import NAMED_FUNCTIONS

GREEK = dict(
    zip(
        re.findall(
            r"\w+",
            "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
            "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega",
        ),
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        strict=True,
    )
)

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵅᵝᵞ"
UNRAISED = "0123456789+-()abcdefghijklmnoprstuvwxyzαβγ"
FRACTIONS = "½⅓⅔¼¾"

_NEVER_IN_WORDS = RAISED + FRACTIONS + "π"
WORD = re.compile(rf"[^\W\d{_NEVER_IN_WORDS}](?:_\{{\w+\}}|[^\W{_NEVER_IN_WORDS}])*")

# Every way to type a function, in lower case, and its key in FUNCTIONS.
FUNCTION_WORDS = {name: name for name in NAMED_FUNCTIONS} | {
    "ln": "log",
    "lg": "log10",
    "log_10": "log10",
    "log_2": "log2",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "sgn": "sign",
    "heaviside": "step",
    "pow": "pow",
    "power": "pow",
    "√": "sqrt",
}

# Subscripts are lowered, and the micro sign becomes the Greek letter that it looks like.
_SAME_LETTERS = str.maketrans("₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢₖₗₘₙₒₚᵣₛₜₓµ", "0123456789aehiklmnoprstxμ", "{}")


def plain(word: str) -> str:
    """One spelling for a name however it was typed: a₁ is a1, and V_{max} is V_max."""
    return word.translate(_SAME_LETTERS)


def is_bare(name: str) -> bool:
    """Whether a name is read as itself when it is typed without quotes."""
    return bool(WORD.fullmatch(name)) and name.lower() not in FUNCTION_WORDS and name not in ("e", "pi")


def quote(name: str) -> str:
    """A column's name as it is typed in a formula."""
    return name if is_bare(name) else '"' + name.replace('"', '""') + '"'
