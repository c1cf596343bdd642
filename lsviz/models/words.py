"""A model from the words that name it in `lsviz.fit` and on the command line."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

from lsviz.errors import LsvizError
from lsviz.models.curves import CURVES
from lsviz.models.sizes import checked
from lsviz.spec import Bumps, Curve, Formula, Fourier, Line, Model, Polynomial, Spline

FIXED: dict[str, Model] = {
    "constant": Polynomial(0),
    "line": Line(),
    "linear": Line(),
    "plane": Line(),
    "proportional": Line(intercept=False),
    "quadratic": Polynomial(2),
    "cubic": Polynomial(3),
    "quartic": Polynomial(4),
    "quintic": Polynomial(5),
}

# These take a number after the word: the degree, or how many harmonics, pieces or bumps.
SIZED: dict[str, tuple[Callable[[Any], Model], int]] = {
    "polynomial": (Polynomial, 2),
    "legendre": (lambda degree: Polynomial(degree, "legendre"), 3),
    "chebyshev": (lambda degree: Polynomial(degree, "chebyshev"), 3),
    "orthogonal": (lambda degree: Polynomial(degree, "data"), 3),
    "fourier": (lambda harmonics: Fourier(harmonics=harmonics), 1),
    "spline": (Spline, 3),
    "piecewise": (lambda pieces: Spline(pieces, degree=1), 3),
    "bumps": (Bumps, 5),
}

# Other names that people know a model by.
SYNONYMS = {"poly": "polynomial", "sigmoid": "logistic", "4pl": "dose response", "straight line": "line"}


def model_from_text(text: str) -> Model:
    """A family's word, a named curve, or else a formula."""
    words = _plain(text)
    curves = {_plain(name): name for name in CURVES}
    synonyms = SYNONYMS | {_plain(curve.title): _plain(name) for name, curve in CURVES.items()}
    words = synonyms.get(words, words)
    if words in FIXED:
        return FIXED[words]
    if words in curves:
        return Curve(curves[words])
    sized = re.fullmatch(r"([a-z]+) ?(\d{0,9})", words)
    if sized and (word := synonyms.get(sized[1], sized[1])) in SIZED:
        make, default = SIZED[word]
        return checked(make(int(sized[2] or default)))
    if re.fullmatch(r"[a-z]{4,}( [a-z]{3,})*( \d+)?", words):
        known = [*FIXED, *SIZED, *curves]
        likely = [name for name in curves if words in name] or get_close_matches(words, known, cutoff=0.7)
        cure = f"Did you mean {' or '.join(likely)}?" if likely else f"Choose from {', '.join(known)}."
        raise LsvizError(f"There is no model called “{text}”. {cure} A formula is written y = a*x + b.")
    return Formula(text)


def _plain(text: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])[-–_](?=[a-z])", " ", text.lower()).split())
