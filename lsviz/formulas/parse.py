"""Reading typed formulas. The text is only ever matched against a grammar, never run."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from lsviz import limits
from lsviz.formulas import algebra
from lsviz.formulas.grammar import build
from lsviz.formulas.mistakes import FormulaError, nearest
from lsviz.formulas.scan import QUOTED, Piece, scan, unquote
from lsviz.formulas.symbols import FUNCTION_WORDS, plain, quote
from lsviz.formulas.tree import Column, Expr, fold
from lsviz.formulas.vocabulary import Vocabulary
from lsviz.formulas.words import Reader

__all__ = ["Equation", "FormulaError", "parse_definition", "parse_expression", "parse_formula", "quote"]

_Aliases = tuple[tuple[str, str], ...]

_DEFINED_NAME = re.compile(rf"\s*(?:({QUOTED.pattern})\s*|([^=\"“`]*))=")
_ARITHMETIC = {"add", "sub", "mul", "div", "neg"}
_LONGEST_CHAIN = limits.PARAMETERS + limits.FORMULA_DEPTH


class Equation(NamedTuple):
    left: Expr | None  # None when the formula does not say which column it predicts.
    right: Expr


def parse_formula(text: str, columns: Iterable[str], aliases: Mapping[str, str] | None = None) -> Equation:
    """A model such as `rate = Vmax*conc/(Km + conc)`, in which whatever is not known is a parameter.

    `aliases` says which columns x, x1, x2 and y stand for. A column's own name wins over an alias.
    """
    return _formula(text, tuple(columns), tuple((aliases or {}).items()))


def parse_expression(text: str, columns: Iterable[str], aliases: Mapping[str, str] | None = None) -> Expr:
    """The same, without a left side."""
    return _expression(text, tuple(columns), tuple((aliases or {}).items()))


def split_definition(text: str) -> tuple[str, int]:
    """A quantity's name, and where its formula starts. Without a left side, it is named by its own text."""
    head = _DEFINED_NAME.match(text[: limits.FORMULA_CHARACTERS])
    start = head.end() if head else 0
    name = head and (unquote(head[1]) if head[1] else head[2]).strip()
    return name or text[start:].strip(), start


def parse_definition(
    text: str, names: Iterable[str], aliases: Mapping[str, str] | None = None, allows_dates: bool = False
) -> tuple[str, Expr]:
    """A new quantity such as `g = 4*pi^2/slope`, made only of `names`, which become Column nodes."""
    return _definition(text, tuple(names), tuple((aliases or {}).items()), allows_dates)


def plainest(column: str, short: str, columns: Iterable[str]) -> str:
    """For an example: the column's short name without quotes, if that is read as the column."""
    with suppress(FormulaError):
        if parse_definition(short, columns)[1] == Column(column) and "=" not in short:
            return short
    return quote(column)


@lru_cache(maxsize=256)
def _formula(text: str, columns: tuple[str, ...], alias_pairs: _Aliases) -> Equation:
    vocabulary, aliases = _vocabulary(columns), dict(alias_pairs)
    pieces = _scan(text, vocabulary)
    left = None
    equals = next((index for index, piece in enumerate(pieces) if piece.kind == "EQUALS"), None)
    if equals is not None:
        head, arguments = _without_arguments(pieces[:equals])
        left = _left(Reader(text, vocabulary, aliases, allows_parameters=False), head, bool(arguments))
        if len(arguments) == 1 and "x" in aliases and not vocabulary.matches(arguments[0]):
            aliases.setdefault(arguments[0], aliases["x"])  # f(t) = … says that t is the variable.
        pieces = pieces[equals + 1 :]
    response = algebra.columns(left) if left else _chosen_response(aliases)
    right = _read(Reader(text, vocabulary, aliases, response), pieces)
    if not algebra.columns(right):
        _refuse_misspelt_column(text, pieces, [column for column in columns if column not in response])
    return Equation(left, right)


@lru_cache(maxsize=512)
def _expression(text: str, columns: tuple[str, ...], alias_pairs: _Aliases) -> Expr:
    vocabulary, aliases = _vocabulary(columns), dict(alias_pairs)
    return _read(Reader(text, vocabulary, aliases, _chosen_response(aliases)), _scan(text, vocabulary))


@lru_cache(maxsize=256)
def _definition(
    text: str, names: tuple[str, ...], alias_pairs: _Aliases, allows_dates: bool
) -> tuple[str, Expr]:
    vocabulary, (name, start) = _vocabulary(names), split_definition(text)
    reader = Reader(text, vocabulary, dict(alias_pairs), allows_parameters=False, allows_dates=allows_dates)
    return name, _read(reader, _scan(text, vocabulary, start))


_vocabulary = lru_cache(maxsize=16)(Vocabulary)


def _chosen_response(aliases: Mapping[str, str]) -> tuple[str, ...]:
    return (aliases["y"],) if "y" in aliases else ()


def _scan(text: str, vocabulary: Vocabulary, start: int = 0) -> list[Piece]:
    if len(text) > limits.FORMULA_CHARACTERS:
        message = f"A formula can have {limits.FORMULA_CHARACTERS:,} characters at most. Shorten it."
        raise FormulaError(message, text[: limits.FORMULA_CHARACTERS], limits.FORMULA_CHARACTERS)
    return scan(text, vocabulary, start)


def _without_arguments(pieces: list[Piece]) -> tuple[list[Piece], list[str]]:
    """Take the variables off a left side such as f(x) or N(t), but not off log(y)."""
    kinds = " ".join("WORD" if piece.kind == "NAME" else piece.kind for piece in pieces)
    if re.fullmatch("WORD _OPEN WORD( _COMMA WORD)* _CLOSE", kinds) and (
        pieces[0].kind == "NAME" or plain(pieces[0].text).lower() not in FUNCTION_WORDS
    ):
        return pieces[:1], [plain(piece.text) for piece in pieces[2::2]]
    return pieces, []


def _left(reader: Reader, pieces: list[Piece], had_arguments: bool) -> Expr | None:
    if not pieces:
        return None
    name = pieces[0].text
    if len(pieces) == 1 and not reader.vocabulary.matches(name):
        if name.lower() in ("y", "ŷ"):
            return Column(reader.aliases["y"]) if "y" in reader.aliases else None
        if had_arguments and len(name) == 1:
            return None
    try:
        left = _read(reader, pieces)
    except FormulaError as error:
        message = f"{error} The left side names the column to predict; parameters go on the right."
        raise FormulaError(message, error.text, error.position) from None
    if not algebra.columns(left):
        message = "The left side names no column. Start with the column to predict, as in y = a*x + b."
        raise FormulaError(message, reader.text, pieces[0].start)
    return left


def _refuse_misspelt_column(text: str, pieces: list[Piece], columns: list[str]) -> None:
    for piece in pieces:
        if piece.kind == "WORD" and len(piece.text) > 2 and (close := nearest(piece.text, columns, 0.75)):
            message = f"The formula uses no column. By “{piece.text}”, did you mean {quote(close)}?"
            raise FormulaError(message, text, piece.start)


def _read(reader: Reader, pieces: list[Piece]) -> Expr:
    text = reader.text
    if not pieces:
        raise FormulaError("The formula is missing. Type one, such as a*x + b.", text, len(text))
    for piece in pieces:
        if piece.kind == "EQUALS":
            raise FormulaError(f"This “{piece.text}” is one too many. Remove it.", text, piece.start)
    expr = build(text, reader.terms(pieces))
    if excess := _excess(expr):
        raise FormulaError(f"A formula can have {excess} at most. Simplify it.", text, pieces[0].start)
    return expr


def _excess(expr: Expr) -> str | None:
    """The limit that a formula is past, if any."""

    def deepest(ignored: Collection[str] = ()) -> int:
        return fold(expr, lambda _: 0, lambda function, depths: max(depths) + (function not in ignored))

    if len(algebra.parameters(expr)) > limits.PARAMETERS:
        return f"{limits.PARAMETERS} parameters"
    if deepest(_ARITHMETIC) > limits.FORMULA_DEPTH:
        return f"{limits.FORMULA_DEPTH} functions or powers inside one another"
    if deepest() > _LONGEST_CHAIN:
        return f"{_LONGEST_CHAIN} terms in a row"
    return None
