"""Which columns can be y, x and the groups."""

from typing import NamedTuple

from lsviz.controls.parts import Button, Choice, Part, Several, named
from lsviz.documents.commands.column_roles import (
    ChooseGroup,
    ChooseX,
    ChooseY,
    as_chosen,
    group_choices,
    row_numbering,
)
from lsviz.documents.study import Study
from lsviz.documents.table import is_text

_MOST_AT_ONCE = 30
_WIDE = 4  # Columns to spare.
_ROWS_LOOKED_AT = 1_000


class Roles(NamedTuple):
    y: Choice
    x: Several
    group: Choice | None  # Its first option is to have no groups.


def roles(study: Study) -> Roles:
    spec, names = as_chosen(study), study.listed_names()
    numeric = [name for name in names if not is_text(study.columns[name])]
    with_row = dict.fromkeys([*names, row_numbering(study.document).name])
    others = [name for name in with_row if name != spec.y or name in spec.x]
    groups = named(name for name in group_choices(study) if name in with_row)
    none = "One run at a time" if study.document.shaping.runs else "All rows together"
    group = Choice("One curve for each", ChooseGroup(), spec.group, [(none, None), *groups])
    return Roles(
        Choice("y, the value to explain", ChooseY(), spec.y, named(numeric)),
        Several("x, what it depends on", ChooseX(), list(spec.x), others),
        group if groups else None,
    )


def add_the_rest(study: Study) -> list[Part]:
    """Once there are two x, or at once for a wide table of cases, whose x is in no order.

    Text that does not repeat, such as an address, explains nothing.
    """
    spec, names = as_chosen(study), study.listed_names()
    if not spec.x or len(names) > _MOST_AT_ONCE:
        return []
    kinds, taken = group_choices(study), (spec.y, spec.group, *spec.x)
    rest = [
        name for name in names if name not in taken and (name in kinds or not is_text(study.columns[name]))
    ]
    is_wanted = len(spec.x) > 1 or (len(rest) >= _WIDE and _is_unordered(study, spec.x[0]))
    button = Button(f"Add the other {len(rest)} columns", ChooseX(added=tuple(rest)))
    return [button] if is_wanted and rest[1:] else []


def _is_unordered(study: Study, name: str) -> bool:
    """A series or a sweep mostly goes one way, even if it starts again for each run."""
    cells = study.columns.get(name)
    if cells is None or cells.dtype != float:
        return False
    first, then = cells[:-1][:_ROWS_LOOKED_AT], cells[1:][:_ROWS_LOOKED_AT]
    return bool(min((then > first).sum(), (then < first).sum()) > first.size / 3)
