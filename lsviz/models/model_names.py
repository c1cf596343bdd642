"""A model from the words that name it in `lsviz.fit` and on the command line."""

import re
from difflib import get_close_matches

from msgspec.structs import replace

from lsviz.errors import LsvizError
from lsviz.models.curves import CURVES
from lsviz.models.families import FAMILIES, family_of
from lsviz.models.peaks import from_words
from lsviz.ranges import checked
from lsviz.spec import Curve, Formula, Model

FIXED = {word: model for family in FAMILIES.values() for word, model in family.words.items()}
SIZED = {word: model for family in FAMILIES.values() for word, model in family.sized_words.items()}

# Other names that people know a model by.
SYNONYMS = {
    "poly": "polynomial",
    "sigmoid": "logistic",
    "4pl": "dose response",
    "5pl": "five parameter logistic",
    "straight line": "line",
}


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
    if peaks := from_words(words):
        return peaks
    sized = re.fullmatch(r"([a-z]+) ?(\d{0,9})", words)
    if sized and (word := synonyms.get(sized[1], sized[1])) in SIZED:
        size = {family_of(SIZED[word]).sliders[0].name: int(sized[2])} if sized[2] else {}
        return checked(replace(SIZED[word], **size))
    if re.fullmatch(r"[a-z]{4,}( [a-z]{3,})*( \d+)?", words):
        known = [*FIXED, *SIZED, *curves, "peaks"]
        likely = [name for name in curves if words in name] or get_close_matches(words, known, cutoff=0.7)
        cure = f"Did you mean {' or '.join(likely)}?" if likely else f"Choose from {', '.join(known)}."
        raise LsvizError(f"There is no model called “{text}”. {cure} A formula is written y = a*x + b.")
    return Formula(text)


def _plain(text: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])[-–_](?=[a-z])", " ", text.lower()).split())
