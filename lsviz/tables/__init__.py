"""Files and pasted cells as people have them → a table, with a record of what was skipped or assumed.

`delimited` and `workbook` give a `Grid` of cells, `layout` finds the table in it, and `columns` reads its
values. `frames`, `roles` and `typed` serve a table that is already open.
"""

from lsviz.tables.frames import to_columns
from lsviz.tables.options import AmbiguousFile, ReadOptions
from lsviz.tables.reader import Reading, read, read_table
from lsviz.tables.roles import default_roles

__all__ = [
    "AmbiguousFile",
    "ReadOptions",
    "Reading",
    "default_roles",
    "read",
    "read_table",
    "to_columns",
]
