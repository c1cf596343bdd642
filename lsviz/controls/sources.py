"""Where an example's data come from."""

from lsviz.charts.html.markup import tag
from lsviz.controls.parts import Part, Text
from lsviz.documents.table import Table


def credit(table: Table) -> list[Part]:
    story = tag("p", table.about, " ", tag("cite", f"Data: {table.credit}."), class_="lsviz-quiet")
    return [Text(story)] if table.credit else []
