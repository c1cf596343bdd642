"""The first document for a file that has been read."""

from lsviz.documents.document import Document
from lsviz.documents.first_table import first_document, table_of
from lsviz.documents.table import Table
from lsviz.tables import Reading, to_columns


def table_from(name: str, reading: Reading) -> Table:
    return table_of(name, to_columns(reading.table), reading)


def from_reading(name: str, reading: Reading) -> Document:
    return first_document(table_from(name, reading))
