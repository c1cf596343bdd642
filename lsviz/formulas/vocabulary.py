"""The ways in which a table's columns may be typed, and which of a formula's names mean them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from lsviz.formulas.mistakes import nearest
from lsviz.formulas.symbols import FUNCTION_WORDS, WORD, plain, quote

_UNIT = re.compile(r"(?<=\S)\s*(\([^()]*\)|\[[^\[\]]*\])$")
_SHORT = 2  # Up to this length, case tells symbols apart: V is not v, and Km is not km.


def squeeze(name: str) -> str:
    return "".join(plain(name).replace("_", " ").split())


def _needs_quotes(name: str, known_words: Collection[str]) -> bool:
    """Whether a name such as 2020, 1/T or log(x) already means something else in a formula."""
    if WORD.fullmatch(name):
        return False
    return all(word in known_words for word in WORD.findall(name)) or name.lstrip()[0] in "+-−*/^=~,|()]"


class Vocabulary:
    """A table's column names, indexed by how they may be typed."""

    def __init__(self, columns: tuple[str, ...]) -> None:
        self.columns = dict.fromkeys(columns)
        self._same_case: dict[str, list[str]] = defaultdict(list)
        self._any_case: dict[str, list[str]] = defaultdict(list)
        # Names of several words or with signs in them, squeezed and in lower case.
        self.phrases: set[str] = set()
        unitless = {column: _UNIT.sub("", column) for column in self.columns}
        words = {*self.columns, *unitless.values(), *FUNCTION_WORDS}
        for column in self.columns:
            # A unit after a space makes a name, even where its letters are columns too: x (m).
            if _needs_quotes(unitless[column] if " " in column else column, words):
                continue
            for spelling in {column, unitless[column]}:
                self._same_case[squeeze(spelling)].append(column)
                self._any_case[squeeze(spelling).casefold()].append(column)
                if not WORD.fullmatch(spelling):
                    self.phrases.add(squeeze(spelling).casefold())
        self.phrase_lengths = sorted({len(phrase) for phrase in self.phrases if phrase}, reverse=True)

    def matches(self, name: str) -> list[str]:
        """The columns that a name fits best: exactly, or without the unit, or else in another case."""
        if name in self.columns:
            return [name]
        return self.same_case(name) or self._any_case.get(squeeze(name).casefold(), [])

    def same_case(self, name: str) -> list[str]:
        return self._same_case.get(squeeze(name), [])

    def unused(self, name: str) -> str:
        """For a parameter of a formula that lsviz writes, which no column may be taken for."""
        return self.unused(f"{name}0") if self.matches(name) else name

    def hint(self, name: str) -> str:
        """What to type instead of a name that is not known."""
        holding = [column for column in self.columns if name.casefold() in WORD.findall(column.casefold())]
        if close := holding[0] if len(holding) == 1 else nearest(name, self.columns):
            return f"Did you mean {quote(close)}?"
        names = [quote(column) for column in self.columns]
        if not names:
            return "Use numbers only."
        return f"Use one of these: {', '.join(names[:8])}{', …' if len(names) > 8 else '.'}"

    def settle(
        self, names: Iterable[str], aliases: Mapping[str, str], response: Collection[str]
    ) -> dict[str, list[str]]:
        """The columns that each name stands for, the surest readings first. Parameters are left out.

        `response` holds the columns being predicted, which are never guessed at: in v = V·S, V is not v.
        """

        def inputs(columns: Iterable[str]) -> list[str]:
            return [column for column in columns if column not in response]

        names = list(dict.fromkeys(names))
        settled = {name: [name] for name in names if name in self.columns}

        def accept(readings: Mapping[str, list[str]]) -> None:
            # In exp(−t/T) the column t is already spoken for, so T is something else.
            taken = {column for columns in settled.values() for column in columns}
            for name, columns in readings.items():
                if free := [column for column in columns if len(name) > _SHORT or column not in taken]:
                    settled.setdefault(name, free)

        for name in names:  # x and y, unless a column is called x (m) or X.
            if name in aliases and not name[-1].isdigit():
                settled.setdefault(name, inputs(self.matches(name)) or [aliases[name]])
        accept({name: inputs(self.same_case(name)) for name in names})
        loose = {name: inputs(self.matches(name)) for name in names if name not in settled}
        accept({name: columns for name, columns in loose.items() if len(name) > _SHORT})
        for name in loose:  # X, x₁ or x1. In (x − x1)², x1 cannot be the same column as x.
            if (alias := squeeze(name).lower()) in aliases:
                accept({name: loose[name] or inputs([aliases[alias]])})
        if not settled:  # Otherwise the c of a·x + c would be taken for an unrelated column C.
            chosen = {name: columns for name, columns in loose.items() if set(columns) & {*aliases.values()}}
            accept(chosen or loose)
        return settled
