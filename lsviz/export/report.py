"""One HTML file that needs no network: the charts, the results, the method and every altered row."""

from datetime import date
from importlib.resources import files
from itertools import groupby

import msgspec
from markupsafe import Markup

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.sentences.titles import describe
from lsviz.charts.html import equations, findings, readout
from lsviz.charts.html.runs import small_multiples
from lsviz.charts.layout.fonts import PRINT, Type
from lsviz.charts.parts import Chart, Space
from lsviz.charts.pictures.finishing import (
    cropped,
    finished,
    finished_charts,
    marker_key,
)
from lsviz.charts.pictures.limited_axes import figure_stage
from lsviz.charts.pictures.results import box_lines
from lsviz.charts.plotly.figure import CONFIG
from lsviz.charts.plotly.picture import print_template
from lsviz.charts.plotly.still import at_any_width
from lsviz.charts.stage import Stage
from lsviz.charts.styles import TYPE_SIZE
from lsviz.documents.document import changed
from lsviz.documents.holdout import unseen_miss
from lsviz.documents.runs.summarising import summary_of
from lsviz.documents.study import Study
from lsviz.documents.teaching.layers import Layers
from lsviz.errors import LsvizError
from lsviz.export.method import paragraph
from lsviz.export.rows import Change, changes, disclosure
from lsviz.export.templates import TEMPLATES
from lsviz.formulas.numbers import significant
from lsviz.uses.catalogue import kept_answers
from lsviz.uses.runs import sorted_rows
from lsviz.wording import listed

_MOST_DETAILED = 2_000  # More altered rows than this are listed by their numbers alone.


def make(study: Study, fit: DiagnosedFit) -> bytes:
    spec, table, view = fit.spec, study.document.table, study.document.view
    plain_view = msgspec.structs.replace(view, layers=Layers(), probe=None)
    stage = figure_stage(Stage(study.showing(changed(study.document, "view", plain_view))))
    altered = changes(study)
    page = TEMPLATES.get_template("report.html").render(
        title=view.title or f"{spec.y} against {listed(spec.x)}",
        subtitle=[describe(spec, columns=fit.columns), table.name, date.today().isoformat()],
        meaning=findings.sentence(fit),
        equation=equations.equation(fit, folded=False),
        is_equation_long=equations.is_unreadable(fit),
        shared_styles=Markup("".join(map(_styles, ("equation", "answer_tables")))),
        score_title=readout.score_title,
        scores=readout.scores(fit) | _test_score(study),
        is_altered=bool(altered),
        disclosure=disclosure(study),
        charts=[_figure(chart, stage) for chart in finished_charts(stage)],
        coefficients=readout.coefficients(fit, tests=True, with_button=False),
        answers=kept_answers(Stage(study.showing(changed(study.document, "view.layers", Layers())))),
        every_run=_every_run(study),
        notes=[note.text for note in fit.notes],
        method=paragraph(study, fit),
        changes=altered if len(altered) <= _MOST_DETAILED else (),
        ranges=_ranges(altered) if len(altered) > _MOST_DETAILED else {},
        credit=table.credit,
        plotly=Markup((files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")),
    )
    return page.encode()


def _every_run(study: Study) -> Markup | None:
    if not study.run:
        return None
    try:
        summary = summary_of(study)
    except LsvizError:  # The answer under Runs says why.
        return None
    return small_multiples(summary, sorted_rows(summary, study.document.view.run_order), study.run, False)


def _styles(name: str) -> str:
    return (files("lsviz") / "web" / "styles" / f"{name}.css").read_text(encoding="utf-8")


def _test_score(study: Study) -> dict[str, str]:
    try:
        miss = unseen_miss(study)
    except LsvizError:  # The app says why, and the fit stands without it.
        return {}
    return {"miss on the test set": f"±{significant(miss.test, 3)}"} if miss else {}


def _figure(chart: Chart | Space, stage: Stage) -> dict[str, object]:
    study, type = stage.study, Type(TYPE_SIZE, PRINT)
    height = 460 if isinstance(chart, Space) or len(study.axes) != 2 else 360
    height += (
        120 * (len(chart.panels) // 5) if isinstance(chart, Chart) else 0
    )  # For each further row of panels.
    look = {"template": print_template(stage.view.figure)} | (
        {"dragmode": "zoom"} if isinstance(chart, Chart) else {}
    )
    config = CONFIG | {"doubleClick": "reset", "scrollZoom": False}
    texts = box_lines(study)
    plot = at_any_width(chart, height, type, lambda *given: finished(stage, texts, *given)[:3])
    plot |= {
        "named": ["xaxis"] if isinstance(chart, Chart) and chart.panels[0].x.names else [],
        "look": look,
        "config": config,
    }
    return {
        "plot": msgspec.json.encode(plot, enc_hook=lambda array: array.tolist()).decode(),
        "caption": _caption(chart, study),
        "height": height,
    }


def _caption(chart: Chart | Space, study: Study) -> str:
    if isinstance(chart, Space):
        return "The points and the fitted surface."
    document = study.document
    below = ", with the residuals below" * document.view.residual_bars
    if len(study.axes) == 1:
        parts = [f"The points and the fit{below}."]
    elif len(study.axes) == 2:
        parts = [f"The points and the fit as they would be if the other column were at its mean{below}."]
    elif chart.panels[0].x.names:
        parts = ["The points of each group, and its fitted value."]
    else:
        parts = ["Observed against fitted, and then the effect of each column with the others held fixed."]
    roles = {mark.role for panel in chart.panels for mark in panel.marks}
    parts += ["The shaded band is the 95% interval for the curve."] * ("confidence" in roles)
    parts += ["The dashed band should hold 95% of new points."] * ("prediction" in roles)
    parts += ["An upright line marks the best x."] * ("best" in roles)
    parts += ["The strip around it is its 95% interval."] * ("near best" in roles)
    parts += [*marker_key(study), *(f"{words}." for words in cropped([chart]))]
    return " ".join(parts)


def _ranges(altered: list[Change]) -> dict[str, str]:
    """Such as {"left out": "4, 10–2500"}."""
    found: dict[str, list[str]] = {}
    for (what, _), run in groupby(enumerate(altered), lambda pair: (pair[1].what, pair[1].row - pair[0])):
        rows = [change.row + 1 for _, change in run]
        found.setdefault(what, []).append(f"{rows[0]}–{rows[-1]}" if len(rows) > 1 else str(rows[0]))
    return {what: ", ".join(runs) for what, runs in found.items()}
