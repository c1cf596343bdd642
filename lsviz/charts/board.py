"""The board: the charts that suit the study, and the regions of text around them."""

from markupsafe import Markup

from lsviz.analysis.results.fit import Fit
from lsviz.charts.asking import add_class
from lsviz.charts.html import equations, findings, readout
from lsviz.charts.html.markup import button, join, tag
from lsviz.charts.html.peaks import peak_table
from lsviz.charts.html.what_if import what_if
from lsviz.charts.parts import Board, Chart, Space
from lsviz.charts.plotly.point_traces import MOST_POINTS
from lsviz.charts.stage import Stage
from lsviz.charts.teaching import add_layers
from lsviz.charts.views import means
from lsviz.charts.views.adjusted import adjusts
from lsviz.charts.views.best import add_best
from lsviz.charts.views.categories import category_chart
from lsviz.charts.views.many_x import partial_plots
from lsviz.charts.views.one_x import curve_chart
from lsviz.charts.views.sliding import add_mix
from lsviz.charts.views.two_x import side_views, surface
from lsviz.documents import goals
from lsviz.documents.commands.cells import Restore
from lsviz.documents.mix import needs_sliders


def board(stage: Stage, with_spaces: bool = True, with_text: bool = True) -> Board:
    """The landscape in 3D, and a long equation with its coefficients, sit out some frames of a drag."""
    drawn = Board(_charts(stage), _regions(stage, with_text))
    _add_decisions(stage, drawn.charts[-1])
    add_layers(stage, drawn, with_spaces)
    add_class(stage, drawn)
    return drawn


def _charts(stage: Stage) -> list[Chart | Space]:
    count = len(stage.study.axes)
    if not count and (categories := category_chart(stage)):
        return [categories]
    if count not in (1, 2):
        return [partial_plots(stage)]
    return [curve_chart(stage)] if count == 1 else [surface(stage), side_views(stage)]


def _add_decisions(stage: Stage, chart: Chart | Space) -> None:
    if stage.fit and isinstance(chart, Chart):
        if goals.is_asked(stage.study, stage.fit):
            add_best(stage, stage.fit, chart)
        if stage.view.probe is not None and needs_sliders(stage.study) and not stage.is_students:
            add_mix(stage, stage.fit, chart)


def _regions(stage: Stage, with_text: bool) -> dict[str, Markup]:
    study, fit = stage.study, stage.fit
    regions = {
        "scores": readout.score_list(readout.scores(fit), stage.view.layers.any_on) if fit else Markup(),
        "derived": readout.derived(fit) if fit else Markup(),
        "meaning": findings.meaning(stage) + means.agreement(stage),
        "change": what_if(stage),
        "alterations": _alterations(stage),
    }
    if with_text or fit is None:
        regions["equation"] = _headline(stage, fit) if fit else findings.problem(study)
        remarks = not stage.view.layers.hide_notes
        regions["coefficients"] = _estimates(fit, stage.view.tests, remarks) if fit else Markup()
    if not stage.live:
        regions["footnote"] = _footnote(stage)
    return regions


def _estimates(fit: Fit, tests: bool, remarks: bool) -> Markup:
    return (not tests and peak_table(fit, remarks)) or readout.coefficients(fit, tests, remarks=remarks)


def _headline(stage: Stage, fit: Fit) -> Markup:
    """A room does not see the column beside the chart, so its sentence comes here."""
    wanted = equations.heading(stage.study) if stage.presenting else "equation"
    sentence = findings.in_words(stage) if wanted != "equation" else None
    if wanted == "sentence" and sentence:
        return equations.headline(equations.Equations([], ""), sentence=sentence)
    if not stage.presenting and equations.is_unreadable(fit):
        return equations.on_request(fit)
    return equations.equation(fit, sentence=sentence)


def _alterations(stage: Stage) -> Markup:
    summary = stage.study.alterations
    restore = None if stage.audience and stage.audience.as_given else button("Restore original", Restore())
    return join([tag("span", summary), restore]) if summary else Markup()


def _footnote(stage: Stage) -> Markup:
    lines = readout.assumptions(stage.fit) if stage.fit else []
    if stage.fit and any(each.is_lopsided for each in stage.fit.coefficients):
        lines.append("An interval is lopsided where the data limit one side better than the other")
    lines += readout.omissions(stage.study) + readout.resting(stage.study)
    if means.shows_means(stage.study):
        lines.append(means.KEY)
    if stage.study.shown.sum() > MOST_POINTS:
        lines.append("All rows are fitted; the chart shows their density and the extreme points")
    if len(stage.study.axes) == 2 and adjusts(stage.study):
        lines.append("Each side view shows where the points would be if the other column were at its mean")
    elif len(stage.study.axes) == 2 and stage.fit:
        lines.append("Each side view cuts the surface at the other column's mean")
    if len(stage.study.axes) > 2 and stage.fit:
        lines.append("Each adjusted plot shows one column's effect, with the others held at their means")
    return join(tag("p", f"{line}.") for line in lines)
