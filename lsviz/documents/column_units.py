"""The units of new columns, as they follow from those of the measured ones."""

from collections.abc import Sequence

from lsviz.documents.document import Document
from lsviz.documents.table import is_date, is_text
from lsviz.formulas import algebra
from lsviz.formulas.dimensions import Unit, Units, read_unit, written_unit
from lsviz.formulas.known_units import converted, known_unit, known_units
from lsviz.formulas.parse import split_definition
from lsviz.typed.units import unit_in


def column_units(document: Document) -> dict[str, Unit]:
    table = document.table
    known = {name: read_unit(text) for name, text in table.units.items() if text and name in table.columns}
    measured = Units(known)
    for name, formula in document.new_columns():
        sources = algebra.columns(formula)
        cells = (table.columns[each] for each in sources if each in table.columns)
        if any(is_date(column) or is_text(column) for column in cells):
            continue
        unit = measured.of(converted(formula, known_units(sources, table.units)))
        if name in given_names(document.shaping.formulas) and (own := unit_in(name)):
            unit = read_unit(own)
        if unit is not None:
            known[name] = unit
    return known


def shown_units(document: Document) -> dict[str, str]:
    """The table's, and those of new columns that are named by their formulas, as T^2 is.

    A name of the user's may stand for a change of unit, as in C = T − 273.15. And a model would convert
    a column that had an angle's or a temperature's unit, which it must not do to a new one.
    """
    if not document.shaping.formulas:
        return document.table.units
    own = {*document.own_names, *given_names(document.shaping.formulas)}
    made = {name: written_unit(unit) for name, unit in column_units(document).items() if name not in own}
    return document.table.units | {
        name: unit
        for name, unit in made.items()
        if unit and not (known_unit(name, unit, True) or known_unit(name, "", True))
    }


def given_names(definitions: Sequence[str]) -> list[str]:
    """Without those that are named by their formulas, in which a bracket such as sqrt(g)'s holds no unit."""
    return [name for name, start in map(split_definition, definitions) if start]
