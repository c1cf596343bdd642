"""Which columns can be y, x and the groups."""

from typing import NamedTuple

from lsviz.controls.parts import Choice, Several, named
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
