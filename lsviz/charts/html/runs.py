"""Every run as a small picture, and a table whose titles sort it."""

from collections.abc import Sequence

import msgspec
import numpy as np
from markupsafe import Markup

from lsviz.analysis.runs.summary import Row
from lsviz.charts.html.markup import body, button, join, tag
from lsviz.charts.html.thumbnails import small_svg
from lsviz.documents.commands.runs import ShowRun
from lsviz.documents.commands.settings import Set
from lsviz.documents.runs.names import shortened
from lsviz.documents.runs.summarising import RunsSummary

_WIDEST_NAME = 24  # In characters. A longer one wraps.


def small_multiples(summary: RunsSummary, rows: Sequence[Row], chosen: str, can_choose: bool) -> Markup:
    """Each is framed on its own points. They are inline, since a browser makes a document of each image."""
    pictures, short = summary.pictures, shortened([row.name for row in rows])

    def card(row: Row) -> Markup:
        if row.name not in pictures:
            sketch = summary.sketches.get(row.name)
            has_dots = sketch and np.isfinite(sketch.points[0] + sketch.points[1]).any()
            pictures[row.name] = small_svg(sketch.curves, sketch.points) if sketch and has_dots else ""
        picture = Markup(pictures[row.name]) or tag("i", "no points")
        is_button = can_choose and row.name in summary.sketches
        return tag(
            "button" if is_button else "div",
            picture,
            tag("span", short[row.name]),
            aria_label=is_button and row.name,
            type=is_button and "button",
            title=f"{row.name}: {row.note}" if row.note else row.name,
            aria_current=row.name == chosen and "true",
            data_failed=not row.values and "",
            data_action=is_button and msgspec.json.encode(ShowRun(row.name)).decode(),
            data_shows=is_button and "board",
        )

    return tag("div", join(map(card, rows)), class_="lsviz-multiples", role="group", aria_label="Every run")


def sortable(table: Sequence[Sequence[str]], order: int, is_noted: bool) -> Markup:
    def title(place: int, words: str) -> Markup:
        way = {place: "ascending", -place: "descending"}.get(order)
        return tag(
            "th",
            button(words, Set("view.run_order", -place if order == place else place)),
            scope="col",
            aria_sort=way,
        )

    head = tag("thead", tag("tr", join(title(*each) for each in enumerate(table[0], 1))))
    whole = tag(
        "table",
        head,
        body(table[1:]),
        class_="lsviz-grid lsviz-answers lsviz-runs",
        style=f"--names: {min(max(len(row[0]) for row in table), _WIDEST_NAME) + 1}ch",
        data_noted=is_noted and "",
    )
    return tag("div", whole, class_="lsviz-scroll", tabindex=0, role="group", aria_label="The table of runs")
