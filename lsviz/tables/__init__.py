"""Files and pasted cells as people have them → a table, with a record of what was skipped or assumed.

`text` and `workbooks` give a grid of cells, which the rules in `lsviz.cells` read.
"""

from lsviz.documents.first_roles import default_roles
from lsviz.tables.frames import to_columns
from lsviz.tables.reader import Reading, read, read_table
from lsviz.typed.options import AmbiguousFile, ReadOptions

__all__ = ["AmbiguousFile", "ReadOptions", "Reading", "default_roles", "read", "read_table", "to_columns"]
