"""Text made to fit a width: wrapped between words, and shortened only if that is not enough."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lsviz.charts.layout.fonts import Type

_IDEOGRAPHS = "\u2e80-\u9fff\uf900-\ufaff"
# A line may end after a space, an ideograph, or a sign that joins two words. A short unit stays whole.
_WORD = re.compile(
    rf"\([^()]{{1,12}}\)\S* *|.+?(?: +|$|(?<=[{_IDEOGRAPHS}_])(?![ )）])|(?<=[^\W\d][-/.])(?=[^\W\d]{{2}}))"
)
# What no break or cut may part: a number, or a character with its accents and joiners.
_ATOM = re.compile(
    r"[−-]?\d+(?:[.,]\d+)*(?:e[−+-]?\d+|×10[⁻⁰¹²³⁴-⁹]+)?|.(?:[\u0300-\u036f\ufe0f\U0001f3fb-\U0001f3ff]|\u200d.)*"
)
_LONGEST = 400  # Characters. No chart has room for more, and trying would take long.


@dataclass(frozen=True)
class Block:
    lines: tuple[str, ...]
    type: Type
    harmed: bool = False  # It is shortened, or broken inside a word.

    @property
    def width(self) -> float:
        return max(map(self.type.width, self.lines), default=0)

    @property
    def height(self) -> float:
        return len(self.lines) * self.type.line


def wrapped(text: str, type: Type, width: float) -> Block:
    """All of the text, in as few lines as it takes, and those about equally long."""
    text = " ".join(text.split())
    if type.width(text) <= width:
        return Block((text,) if text else (), type)
    words = _WORD.findall(text)
    pieces = [piece for word in words for piece in _pieces(word, type, width)]
    lines = _filled(pieces, type, width)
    for share in (0.6, 0.7, 0.8, 0.9) if len(pieces) == len(words) else ():
        evener = _filled(pieces, type, share * width)
        if len(evener) == len(lines):
            return Block(evener, type)
    return Block(lines, type, len(pieces) > len(words))


def fitted(text: str, type: Type, width: float, most_lines: int = 1) -> Block:
    """Wrapped, or else without its middle: names differ at their ends, and a unit comes last."""

    def fits(block: Block) -> bool:
        return len(block.lines) <= most_lines and block.width <= width

    if len(text) <= _LONGEST and fits(whole := wrapped(text, type, width)):
        return whole
    atoms = _ATOM.findall(" ".join(text.split()))
    best, low, high = Block((), type), 0, min(len(atoms) - 1, _LONGEST)
    while low <= high:
        kept = (low + high) // 2
        block = wrapped(_shortened(atoms, kept), type, width)
        best, low, high = (block, kept + 1, high) if fits(block) else (best, low, kept - 1)
    return Block(best.lines, type, harmed=True)


def shrunk(text: str, type: Type, width: float, most_lines: int = 1) -> Block:
    """For numbers and equations, which are never shortened: in type as small as it takes."""
    while True:
        block = wrapped(text, type, width)
        if type.size < 1 or (len(block.lines) <= most_lines and block.width <= width and not block.harmed):
            return block
        type = Type(0.95 * type.size, type.font, type.bold)


def _shortened(atoms: list[str], kept: int) -> str:
    unit = len(atoms) - max((i for i, atom in enumerate(atoms) if atom in "(["), default=0)
    tail = unit if atoms[-1] in ")]" and unit <= kept // 2 else kept // 3
    return "".join(atoms[: kept - tail]).rstrip() + "…" + "".join(atoms[len(atoms) - tail :]).lstrip()


def _pieces(word: str, type: Type, width: float) -> Iterator[str]:
    if type.width(word.rstrip()) <= width:
        yield word
    else:
        yield from _ATOM.findall(word)


def _filled(pieces: list[str], type: Type, width: float) -> tuple[str, ...]:
    lines, used = [""], 0.0
    for piece in pieces:
        if lines[-1] and piece != " " and used + type.width(piece.rstrip()) > width:
            lines.append("")
            used = 0.0
        lines[-1] += piece
        used += type.width(piece)
    return tuple(line.strip() for line in lines)
