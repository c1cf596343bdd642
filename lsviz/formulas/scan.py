"""Cutting typed text into numbers, words, columns' names and signs, with its brackets matched."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from lsviz import limits
from lsviz.formulas.mistakes import FormulaError
from lsviz.formulas.symbols import FRACTIONS, RAISED, UNRAISED, WORD
from lsviz.formulas.vocabulary import Vocabulary, squeeze


class Piece(NamedTuple):
    kind: str  # A terminal of the grammar; or WORD, still to be interpreted; or NAME, surely a column's.
    text: str
    start: int
    glued: bool = False  # No space comes before it.


QUOTED = re.compile(r""""(?:[^"]|"")*"|“[^”]*”|'[^']*'|‘[^’]*’|`[^`]*`""")

_PATTERNS = {
    "NAME": QUOTED.pattern,
    "NUMBER": rf"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?|[{FRACTIONS}]",
    "RAISED": f"[{RAISED}]+",
    "WORD": f"{WORD.pattern}|[π√]",
    "_CARET": r"\^|\*\*",
    "_PLUS": r"\+",
    "_MINUS": "[-−–—‐]",
    "_TIMES": "[*×·⋅∙•∗]",
    "_OVER": "[/÷∕⁄]",
    "_OPEN": r"[(\[{]",
    "_CLOSE": r"[)\]}]",
    "BAR": r"\|",
    "_COMMA": "[,;]",
    "EQUALS": "[=~≈]",
}
_PIECE = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()))
_RUNS_ON = re.compile(rf"{WORD.pattern}|\.?\d")
_LOWERED = str.maketrans(RAISED, UNRAISED)
_PARTNERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_ENDS_A_VALUE = {"NUMBER", "WORD", "NAME", "_CLOSE", "_CLOSE_BAR"}

_STRAY_SIGNS = {
    "\"“”'‘’`": "This quotation mark has no partner. Put one at each end of the column's name.",
    "%": "A formula cannot use %. Write 5% as 0.05.",
    "<>≤≥": "A formula cannot compare values. For a jump at c use step(x - c); for a bend, max(x - c, 0).",
    "\\": "A formula cannot use \\. Write it without LaTeX commands, such as a*sin(x)/b.",
    "°": "Angles are in radians. Write 30° as 30*pi/180.",
}


def scan(text: str, vocabulary: Vocabulary, start: int = 0) -> list[Piece]:
    return _match_brackets(text, list(_pieces(text, vocabulary, start)))


def unquote(quoted: str) -> str:
    return quoted[1:-1].replace('""', '"') if quoted[0] == '"' else quoted[1:-1]


def number(piece: Piece) -> float:
    if piece.text in FRACTIONS:
        return unicodedata.numeric(piece.text)
    return float(piece.text.replace("−", "-"))


def _pieces(text: str, vocabulary: Vocabulary, position: int) -> Iterator[Piece]:
    phrase_ends = _phrase_ends(text, vocabulary)
    while position < len(text):
        if text[position].isspace() or unicodedata.category(text[position]) == "Cf":
            position += 1
            continue
        glued = not text[position - 1 : position].isspace()
        match = _PIECE.match(text, position)
        end = match.end() if match else position
        if (phrase_end := phrase_ends.get(position, 0)) > end:
            end = phrase_end
            yield Piece("NAME", text[position:end], position, glued)
        elif match is None:
            raise FormulaError(_stray(text[position]), text, position)
        elif match.lastgroup == "RAISED":
            yield from (Piece("_CARET", match[0], position), Piece("_OPEN", "(", position))
            for inner in _PIECE.finditer(match[0].translate(_LOWERED)):
                yield Piece(str(inner.lastgroup), inner[0], position + inner.start(), glued=True)
            yield Piece("_CLOSE", ")", end - 1)
        else:
            written = unquote(match[0]) if match.lastgroup == "NAME" else match[0]
            yield Piece(str(match.lastgroup), written, position, glued)
        position = end


def _phrase_ends(text: str, vocabulary: Vocabulary) -> dict[int, int]:
    """From where to where the text spells a column such as Time (s), whatever its case and spacing."""
    if not vocabulary.phrases:
        return {}
    letters = [(at, letter) for at, typed in enumerate(text) for letter in squeeze(typed).casefold()]
    squeezed = "".join(letter for _, letter in letters)
    ends: dict[int, int] = {}
    for first, (start, _) in enumerate(letters):
        for length in vocabulary.phrase_lengths:
            if first + length <= len(letters) and squeezed[first : first + length] in vocabulary.phrases:
                end = letters[first + length - 1][0] + 1
                if not (text[end - 1].isalnum() and _RUNS_ON.match(text, end)):
                    ends.setdefault(start, end)
    return ends


def _stray(sign: str) -> str:
    for signs, message in _STRAY_SIGNS.items():
        if sign in signs:
            return message
    shown = f"“{sign}”" if sign.isprintable() else "this character"
    return f"A formula cannot use {shown}. Remove it, or if it is part of a column's name, quote the name."


def _match_brackets(text: str, pieces: list[Piece]) -> list[Piece]:
    """Check that brackets pair up, and tell the bars that open |x| from those that close it."""
    unclosed: list[Piece] = []

    def refuse_unclosed() -> None:
        if unclosed:
            bracket = unclosed[-1]
            message = f"This “{bracket.text}” is never closed. Add a “{_PARTNERS[bracket.text]}”."
            raise FormulaError(message, text, bracket.start)

    for index, piece in enumerate(pieces):
        if piece.kind == "BAR":
            closes = unclosed and unclosed[-1].text == "|" and pieces[index - 1].kind in _ENDS_A_VALUE
            piece = pieces[index] = piece._replace(kind="_CLOSE_BAR" if closes else "_OPEN_BAR")
        if piece.kind.startswith("_OPEN"):
            unclosed.append(piece)
            if len(unclosed) > limits.FORMULA_DEPTH:
                message = f"Brackets can go {limits.FORMULA_DEPTH} deep at most. Simplify the formula."
                raise FormulaError(message, text, piece.start)
        elif piece.kind.startswith("_CLOSE") and not unclosed:
            message = f"This “{piece.text}” closes nothing. Remove it, or add its opening bracket."
            raise FormulaError(message, text, piece.start)
        elif piece.kind.startswith("_CLOSE") and _PARTNERS[unclosed[-1].text] == piece.text:
            unclosed.pop()
        elif piece.kind.startswith("_CLOSE") or piece.kind == "EQUALS":
            refuse_unclosed()
    refuse_unclosed()
    return pieces
