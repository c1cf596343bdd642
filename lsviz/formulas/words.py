"""What each word of a formula means: a column, a parameter, a constant, a function, or a few run together."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from lsviz.formulas.calendar import DATE_PARTS
from lsviz.formulas.functions import COLUMN_FUNCTIONS
from lsviz.formulas.grammar import Terminal
from lsviz.formulas.mistakes import FormulaError, UnknownName, nearest
from lsviz.formulas.scan import Piece, number
from lsviz.formulas.symbols import FUNCTION_WORDS, GREEK, plain, quote
from lsviz.formulas.tree import Column, Number, Parameter
from lsviz.formulas.vocabulary import Vocabulary, squeeze

# Names that stay whole even when a column is called by their last letter.
_CUSTOMARY = {*GREEK, "Km", "Ki", "Kd", "Ka", "Ea", "cost"}
# Functions whose names are just as likely to be parameters, when no bracket follows.
_ALSO_NAMES = {"min", "max", "step", "sign", "power", "pow"}

_SYMBOL = re.compile(rf"(?:{'|'.join(GREEK)}|[^\W\d_])(?:_?\d+)?")
_GLUED_FUNCTIONS = sorted(FUNCTION_WORDS.keys() - _ALSO_NAMES - {"lg", "abs"}, key=len, reverse=True)
_AROUND_FUNCTION = re.compile(rf"(.*?)({'|'.join(_GLUED_FUNCTIONS)})(\d*)(.*)")
_LIKE_A_COEFFICIENT = re.compile(r"[^_]{1,2}([\d_].*)?|.(max|min|mid|inf)")
_STARTS_A_VALUE = {"NUMBER", "WORD", "NAME", "_OPEN", "_OPEN_BAR"}
_ENDS_A_VALUE = {"NUMBER", "WORD", "NAME", "_CLOSE"}
_NOTHING = Piece("", "", 0)

_Test = Callable[[str], bool]


@dataclass(frozen=True)
class Reader:
    """Reads one side of a formula."""

    text: str
    vocabulary: Vocabulary
    aliases: Mapping[str, str]
    response: Collection[str] = ()
    allows_parameters: bool = True
    allows_dates: bool = False

    def terms(self, pieces: list[Piece]) -> list[Terminal]:
        # Whether kt is k·t depends on whether t is a column, and that on the formula's other names.
        # So split wherever a column is possible, settle the names, and split again knowing them.
        possible = _split(pieces, self._may_be_column, self._may_be_column)
        names = [
            piece.text
            for piece, following in _with_following(possible)
            if piece.kind == "WORD" and not self._is_reserved(piece.text, following)
        ]
        quoted = [
            column for piece in pieces if piece.kind == "NAME" for column in self._columns_for(piece, {})
        ]
        settled = self.vocabulary.settle(names + quoted, self.aliases, self.response)
        inputs = {name for name, columns in settled.items() if columns[0] not in self.response}
        pieces = _split(pieces, settled.__contains__, inputs.__contains__)
        if not self.allows_parameters:
            self._refuse_x_as_times(pieces)
        terms = [self._term(piece, following, settled) for piece, following in _with_following(pieces)]
        for word, bracket, inside, end in zip(terms, terms[1:], terms[2:], terms[3:], strict=False):
            # Nobody multiplies two columns as season(Date).
            is_call = (word.piece.kind, bracket.kind, end.kind) == ("WORD", "_OPEN", "_CLOSE")
            if is_call and isinstance(word.meaning, Column) and isinstance(inside.meaning, Column):
                self._refuse_unknown_function(word.piece, bracket.piece, is_column=True)
        return terms

    def _refuse_x_as_times(self, pieces: list[Piece]) -> None:
        """In price x 0.2, the letter would stand for the x column, and give a wrong answer in silence."""
        for before, piece, after in zip(pieces, pieces[1:], pieces[2:], strict=False):
            is_between = before.kind in _ENDS_A_VALUE and after.kind in _STARTS_A_VALUE - {"_OPEN_BAR"}
            is_letter = piece.kind == "WORD" and piece.text in ("x", "X") and not self.vocabulary.matches("x")
            is_algebra = (piece.glued and before.kind == "NUMBER") or plain(
                before.text
            ).lower() in FUNCTION_WORDS
            if is_letter and is_between and not is_algebra:  # As in 2x sin(x), and sin x cos x.
                as_column = " For the x column, write *x*." * ("x" in self.aliases)
                raise self._mistake(f"To multiply, write * in place of {piece.text}.{as_column}", piece)

    def _may_be_column(self, name: str) -> bool:
        is_alias = name in self.aliases or squeeze(name).lower() in self.aliases
        return is_alias or bool(self.vocabulary.matches(name))

    def _is_reserved(self, word: str, following: Piece) -> bool:
        """Whether a word is a function or a constant here. A column's exact name yields only to a call."""
        name = plain(word).lower()
        is_function = name in FUNCTION_WORDS or (self.allows_dates and name in COLUMN_FUNCTIONS)
        if is_function and following.text == "(" and following.kind == "_OPEN":
            return True
        if word in self.vocabulary.columns or self.vocabulary.same_case(word):
            return False
        if name in FUNCTION_WORDS:
            return name not in _ALSO_NAMES and not self.vocabulary.matches(word)
        return word in ("pi", "π") or (word == "e" and following.kind == "_CARET")

    def _term(self, piece: Piece, following: Piece, settled: Mapping[str, list[str]]) -> Terminal:
        if piece.kind == "NUMBER":
            if math.isinf(value := number(piece)):
                raise self._mistake(f"{piece.text} is too large. Keep numbers below 1e308.", piece)
            return Terminal("NUMBER", Number(value), piece)
        if piece.kind not in ("WORD", "NAME"):
            return Terminal(piece.kind, None, piece)
        if piece.kind == "WORD" and self._is_reserved(piece.text, following):
            return self._reserved(piece, following)
        columns = self._columns_for(piece, settled)
        if len(columns) > 1:
            choices = " or ".join(quote(column) for column in columns[:4])
            raise self._mistake(f"“{piece.text}” could mean {choices}. Type the one that you mean.", piece)
        if columns:
            return Terminal("SYMBOL", Column(columns[0]), piece)
        if piece.kind == "WORD" and following.kind == "_OPEN":
            self._refuse_unknown_function(piece, following)
        if piece.kind == "NAME" or not self.allows_parameters:
            message = f"Nothing here is called “{piece.text}”. {self.vocabulary.hint(piece.text)}"
            raise UnknownName(message, self.text, piece.start)
        return Terminal("SYMBOL", Parameter(piece.text), piece)

    def _columns_for(self, piece: Piece, settled: Mapping[str, list[str]]) -> list[str]:
        return self.vocabulary.matches(piece.text) if piece.kind == "NAME" else settled.get(piece.text, [])

    def _reserved(self, piece: Piece, following: Piece) -> Terminal:
        name = plain(piece.text).lower()
        if name in COLUMN_FUNCTIONS:
            return Terminal("FUNCTION", name, piece)
        if name not in FUNCTION_WORDS:
            return Terminal("_E", None, piece) if name == "e" else Terminal("SYMBOL", Number(math.pi), piece)
        raised = following.kind == "_CARET" and name != "exp"
        if following.kind not in _STARTS_A_VALUE and not raised:
            raise self._mistake(f"{piece.text} needs something to work on, as in {piece.text}(x).", piece)
        return Terminal("FUNCTION", FUNCTION_WORDS[name], piece)

    def _refuse_unknown_function(self, piece: Piece, bracket: Piece, is_column: bool = False) -> None:
        """a(x + 1) and Vmax(x + 1) are products, but sine(x) and gauss(x) are surely meant as functions."""
        word = piece.text
        if word.lower() in COLUMN_FUNCTIONS and bracket.glued:
            message = f"{word}(…) works only in a new column. Add one under Shape the data, and use that."
            raise self._mistake(f"{message} To multiply, write {word}*(…).", piece)
        known = (FUNCTION_WORDS.keys() - _ALSO_NAMES) | (
            COLUMN_FUNCTIONS.keys() if self.allows_dates else set()
        )
        close = nearest(word, known, likeness=0.66) if len(word) > 2 and not is_column else None
        close = "mean" if self.allows_dates and word.lower() in ("average", "avg") else close
        coefficient = _LIKE_A_COEFFICIENT.fullmatch(word) or (word in GREEK and word.lower() != "gamma")
        misspelt = close and not (coefficient and word.isalpha())
        if misspelt or (bracket.glued and not coefficient):
            cure = f"Did you mean {close}?" if close else "Some that exist are exp, ln, sqrt, sin and abs."
            if self.allows_dates and not close:
                cure += f" A date has {', '.join(DATE_PARTS)}."
            message = f"There is no function called {word}. {cure} To multiply, write {word}*(…)."
            raise self._mistake(message, piece)

    def _mistake(self, message: str, piece: Piece) -> FormulaError:
        return FormulaError(message, self.text, piece.start)


def _with_following(pieces: list[Piece]) -> Iterator[tuple[Piece, Piece]]:
    return zip(pieces, [*pieces[1:], _NOTHING], strict=False)


def _split(pieces: list[Piece], is_column: _Test, is_input: _Test) -> list[Piece]:
    """Only inputs are split off a word: with y as the response, the ay of y = ay·x is a name."""
    parts = []
    for piece, following in _with_following(pieces):
        if piece.kind != "WORD" or is_column(piece.text):
            parts.append(piece)
            continue
        start = piece.start
        for part in _parts(plain(piece.text), following, is_input):
            kind = "NUMBER" if part.isdecimal() else "WORD"
            parts.append(Piece(kind, part, start, piece.glued or start > piece.start))
            start += len(part)
    return parts


def _parts(word: str, following: Piece, is_column: _Test) -> list[str]:
    """The words that were run together in mx, Ae^x, Asin(x) or lnx. Most words are only themselves."""
    if (
        word in _CUSTOMARY
        or word in FUNCTION_WORDS
        or (word.lower() in COLUMN_FUNCTIONS and following.text == "(")
    ):
        return [word]
    raised_e = word.endswith("e") and following.kind == "_CARET"
    if raised_e and (factors := _factors(word[:-1], is_column)):
        return [*factors, "e"]
    if match := _AROUND_FUNCTION.fullmatch(word):
        before, function, digits, after = match.groups()
        outside, inside = _factors(before, is_column), _factors(after, is_column)
        has_argument = (
            is_column(inside[-1]) if inside else not (digits or after) and following.kind == "_OPEN"
        )
        if has_argument and (outside or not before):
            return [*outside, function, *filter(None, [digits]), *inside]
    return _factors(word, is_column) or [word]


def _factors(word: str, is_column: _Test) -> list[str]:
    """The symbols of a product such as a1x or pift, in which only the first (after pi) is not a column."""
    symbols: list[str] = _SYMBOL.findall(word)
    columns = symbols[2:] if symbols[:1] == ["pi"] and is_column(symbols[-1]) else symbols[1:]
    return symbols if "".join(symbols) == word and all(map(is_column, columns)) else []
