"""Naming the columns of a blank start, adding more, and starting again."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np
from msgspec.structs import replace

from lsviz.documents.commands.blank_columns import with_numbers_to_fit
from lsviz.documents.commands.command import Edit
from lsviz.documents.document import Document
from lsviz.documents.opening import blank, following
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.spec import Spec
from lsviz.typed import unit_in

_MOST_COLUMNS = 12


class NameColumns(Edit, frozen=True):
    value: str = ""

    def apply(self, document: Document) -> Document:
        return document if document.table.size else with_column_names(document, self.value)


class StartAfresh(Edit, frozen=True):
    """A new table, and so a new piece of work: the browser keeps the old one."""

    aimed = True

    def apply(self, document: Document) -> Document:
        return following(document, blank())


def renaming(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """A name that stays keeps its column, and a new one takes over from the one that stood there.

    The same names in another order are headings that were the wrong way round.
    """
    if set(old) == set(new[: len(old)]):
        return dict(zip(old, new, strict=False))
    names = {name: name for name in old if name in new}
    for _, start, stop, new_start, new_stop in SequenceMatcher(a=old, b=new).get_opcodes():
        gone = (name for name in old[start:stop] if name not in new)
        come = (name for name in new[new_start:new_stop] if name not in old)
        names |= zip(gone, come, strict=False)
    return names


def with_column_names(document: Document, text: str) -> Document:
    """`text` lists the names with commas between."""
    names = [" ".join(name.split()) for name in text.split(",") if name.strip()]
    if not 1 <= len(set(names)) == len(names) <= _MOST_COLUMNS:
        raise LsvizError(f"Give from 1 to {_MOST_COLUMNS} different names, with commas between them.")
    units = {name: unit for name in names if (unit := unit_in(name, names))}
    table = Table(document.table.name, {name: np.empty(0) for name in names}, units)
    renamed = renaming([*document.table.columns], names)
    cells = (
        replace(cell, column=renamed[cell.column]) for cell in document.edits.cells if cell.column in renamed
    )
    made = [each.name for each in document.new_columns()]
    if made != [each.name for each in replace(document, table=table).new_columns()]:
        raise LsvizError("A new column's formula uses the old names. Remove it under Shape the data first.")
    spec = document.spec
    if spec.numbering and spec.numbering.name in names:
        raise LsvizError(f"There is already a column called “{spec.numbering.name}”. Give another name.")
    renamed |= {name: name for name in (*made, *document.own_names) if name not in document.table.columns}
    if {*spec.inputs, spec.y} <= renamed.keys():
        x, group = tuple(renamed[name] for name in spec.x), spec.group and renamed[spec.group]
        spec = replace(spec, x=x, y=renamed[spec.y], group=group)
    else:
        spec = Spec(numbering=spec.numbering)
    edits = replace(document.edits, cells=tuple(cells))
    filters = (
        replace(rule, column=renamed[rule.column])
        for rule in document.shaping.filters
        if rule.column in renamed
    )
    shaping = replace(document.shaping, filters=tuple(filters))
    named = replace(document, table=table, spec=spec, edits=edits, shaping=shaping, pins=(), before=None)
    if pool := document.pool:
        team, kept = renamed.get(pool.team, ""), [renamed.get(name, "") for name in pool.columns]
        added = (name for name in names if name not in renamed.values())
        pool = replace(pool, columns=(*kept, *added), team=team, teams=pool.teams if team else ())
        named = replace(named, pool=pool)
    return with_numbers_to_fit(named, named)
