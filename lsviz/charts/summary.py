"""A fit at a glance, in HTML that needs no script or style sheet: its equation, chart and coefficients."""

import base64

from markupsafe import Markup, escape

from lsviz.analysis.results.equation_terms import as_in_equation
from lsviz.analysis.results.fit import Fit
from lsviz.charts.board import board
from lsviz.charts.html import readout
from lsviz.charts.html.equations import Equations, headline, set_in
from lsviz.charts.html.markup import join, tag
from lsviz.charts.parts import Chart
from lsviz.charts.stage import Stage
from lsviz.charts.svg import chart_picture
from lsviz.formulas.typeset import Medium

_INK = "#747b88"  # An image cannot take the page's colour, and this reads on white and on black.
_WIDTH, _HEIGHT, _ROW_OF_TILES = 480, 340, 150
_LONGEST_EQUATIONS = 600  # Characters.
_TABLE = "table-layout:auto;margin:0 0 0.6em"
_CELL = "padding:0.2em 0.6em;text-align:right"  # marimo leaves a table's cells touching.
_RAISED = Medium(lambda words: str(escape(words)), "<sup>{0}</sup>")


def summary(stage: Stage) -> Markup:
    """The chart is an image, since a notebook that is not trusted loses its inline SVG."""
    study, fit, chart = stage.study, stage.fit, board(stage, with_text=False).charts[0]
    tiles = len(chart.panels) if isinstance(chart, Chart) and not chart.rows else 1
    width, height = _WIDTH + 200 * (tiles > 4), max(_HEIGHT, _ROW_OF_TILES * -(-tiles // 3))
    svg = base64.b64encode(chart_picture(chart, width, height, _INK).encode()).decode()
    image = Markup('<img src="data:image/svg+xml;base64,{}" width="{}" alt="Chart of {}">')
    remarks = [f"Points: {study.alterations}"] * bool(study.alterations) + readout.omissions(study)
    remarks += [readout.allowed_for(fit), *(note.text for note in fit.solver_notes)] if fit else []
    small = " ".join(f"{each.removesuffix('.')}." for each in remarks if each)
    beside = tag("div", _numbers(fit) if fit else None, tag("p", tag("small", small)), style="max-width:34em")
    return tag(
        "div",
        _equations(fit) if fit else tag("p", study.problem),
        tag(
            "div",
            tag("div", image.format(svg, width, study.spec.y)),
            beside,
            style="display:flex;flex-wrap:wrap;gap:1em",
        ),
        class_="tex2jax_ignore mathjax_ignore",  # Two dollar signs in names are not LaTeX.
    )


def _equations(fit: Fit) -> Markup:
    lines, key = set_in(_RAISED, fit, fit.right_sides)
    whole = headline(Equations([f"<b>{line}</b>" for line in lines], key))
    is_long = sum(map(len, lines)) > _LONGEST_EQUATIONS
    return tag("details", tag("summary", "Equation"), whole) if is_long else whole


def _numbers(fit: Fit) -> Markup | None:
    if not fit.outcome.solution.converged:
        return None
    estimates = (*as_in_equation(fit)[0], *fit.quantities)
    rows = [_row("td", readout.estimate_cells(each)) for each in estimates]
    table = tag("table", tag("thead", _row("th", readout.HEADER)), tag("tbody", *rows), style=_TABLE)
    scores = ", ".join(
        f"{name} = {value}".replace(" ", "\xa0") for name, value in readout.scores(fit).items()
    )
    return join([table, tag("p", scores)])


def _row(kind: str, cells: list[str]) -> Markup:
    return tag("tr", *(tag(kind, cell, style=_CELL) for cell in cells[:4]))
