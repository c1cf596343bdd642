"""The columns of a blank start, which hold numbers or text according to what is typed in them."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsviz.documents.commands.column_roles import row_numbering, with_roles
from lsviz.documents.document import Document, changed
from lsviz.documents.study import outline
from lsviz.documents.table import cell_text, is_blank, is_text
from lsviz.errors import LsvizError
from lsviz.typed import Entry, are_words

# With no numbers before them, 7A is a class and M is male, rather than a current and a missing value.
_GROUP = re.compile(r"\s*(?:\d{1,2}[A-Fa-f]|M)\s*")


def as_typed_so_far(
    document: Document, name: str, typed: dict[int, str]
) -> tuple[dict[int, str], NDArray[Any]]:
    """The cells to read, and the kind to read them as. A change of kind has the whole column read again.

    Among the numbers of x or y a word is a slip, and is left to be refused.
    """
    column, spec = document.edits.applied_to(document.table)[name], document.spec
    filled = np.flatnonzero(~is_blank(column)).tolist()
    if not is_text(column) and not _labels(typed, bool(filled)).any():
        return typed, column
    every = {row: cell_text(column, row) for row in filled} | typed
    kept = {row: text for row, text in every.items() if row not in document.edits.deleted and text.strip()}
    labels = _labels(kept, False)
    if not is_text(column) and name in (*spec.x, spec.y) and not labels.all():
        return typed, column
    if is_text(column) and labels.any():
        return typed, column
    return dict.fromkeys(every, "") | kept, np.empty(0, object if labels.any() else float)


def with_numbers_to_fit(before: Document, after: Document) -> Document:
    """The first columns of numbers are fitted, unless the user has chosen others that are still numbers."""
    was, kinds = (each.edits.kinds(each.table) for each in (before, after))
    if all(map(is_text, kinds.values())):
        raise LsvizError("A fit needs a column of numbers. Type numbers here, or add one under Column names.")
    spec, turned = after.spec, {name for name in kinds if kinds[name].dtype != was[name].dtype}
    spoilt = any(is_text(kinds[name]) for name in turned & {*spec.x, spec.y})
    if spec.y and not spoilt and not (turned and (*spec.x, spec.y) == _first_roles(before)):
        return after
    x, y = _first_roles(after)
    if x not in kinds:
        after = changed(after, "spec.numbering", row_numbering(after))
    return with_roles(outline(after), x=(x,), y=y)


def _first_roles(document: Document) -> tuple[str, str]:
    kinds = document.edits.kinds(document.table)
    first, *others = sorted(kinds, key=lambda name: is_text(kinds[name]))
    second = others[0] if others else row_numbering(document).name
    return (first, second) if others and not is_text(kinds[second]) else (second, first)


def _labels(texts: dict[int, str], among_numbers: bool) -> NDArray[np.bool_]:
    if not texts:
        return np.zeros(0, bool)
    groups = [not among_numbers and bool(_GROUP.fullmatch(text)) for text in texts.values()]
    return are_words([Entry("", text) for text in texts.values()]) | groups
