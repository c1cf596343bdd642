"""Files and pasted cells as people have them → a table, with a record of what was skipped or assumed.

`text` and `workbooks` give a `Grid` of cells, `layout` finds the table in it, and `values` reads its cells
by the spellings in `lsviz.typed`.
"""

from lsviz.documents.first_roles import default_roles
from lsviz.tables.frames import to_columns
from lsviz.tables.reader import Reading, read, read_table
from lsviz.typed.options import AmbiguousFile, ReadOptions

__all__ = ["AmbiguousFile", "ReadOptions", "Reading", "default_roles", "read", "read_table", "to_columns"]
