"""The table of peaks that stands beside the chart, in place of the coefficients."""

from markupsafe import Markup

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.peak_table import peak_rows
from lsviz.charts.html import readout
from lsviz.charts.html.markup import grid, join, tag


def peak_table(fit: Fit, remarks: bool) -> Markup:
    """Empty for another model. It has room only for each value over its error."""
    if not (rows := peak_rows(fit)):
        return Markup()
    width = tag("abbr", "width", title="The full width at half height")
    header = ["centre", "height", width, "area", *["% area"] * bool(rows[0].share)]
    tables = []
    for group in fit.groups or (None,):
        lines = (
            [peak.number, *map(readout.stacked, peak[2 : 2 + len(header)])]  # type: ignore[arg-type]
            for peak in rows
            if peak.group == group
        )
        caption = None if group is None else tag("p", tag("b", group))
        tables += [caption, grid(["peak", *header], lines, "lsviz-by-group")]
    return join([readout.choice_of_errors(fit, True, False) if remarks or fit.allowance else None, *tables])
