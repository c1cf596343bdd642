"""Replicates on the board: their means in place of the points, and what they say of the curve."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.replicates import LackOfFit, lack_of_fit, replicates_of
from lsviz.arrays import Vector
from lsviz.charts.html.markup import tag
from lsviz.charts.parts import Mark, Panel
from lsviz.charts.stage import Stage
from lsviz.charts.views.fit_marks import MOST_STICKS
from lsviz.documents.study import Study
from lsviz.formulas.numbers import p_value, significant

KEY = "Each point is the mean of its replicates, with a bar of one standard deviation to either side"
_LEVEL = 0.05
_SIZE = 9


def shows_means(study: Study) -> bool:
    is_wanted = study.document.view.replicates == "means" and len(study.axes) == 1
    found = replicates_of(study.fit) if is_wanted and study.fit else None
    return found is not None and found.counts.size <= MOST_STICKS


def reach_of_means(study: Study) -> list[Vector]:
    found = replicates_of(study.fit) if study.fit and shows_means(study) else None
    return [found.means - found.deviations, found.means + found.deviations] if found else []


def draw_means(stage: Stage, panel: Panel, x: Vector) -> None:
    """`x` runs over the table's rows. Those that are not fitted stay as hollow points."""
    fit = stage.study.fit
    found = replicates_of(fit) if fit else None
    assert fit and found and panel.points
    panel.points = replace(panel.points, shown=panel.points.shown & ~fit.used)
    panel.marks = [mark for mark in panel.marks if mark.role not in ("residual", "error")]
    for colour, own in stage.by_colour(fit):
        sets = np.unique(found.sets[own])
        across, means, deviations = x[fit.rows[found.firsts[sets]]], found.means[sets], found.deviations[sets]
        placed = (across > 0 if panel.x.kind == "log" else True) & (
            means > 0 if panel.y.kind == "log" else True
        )
        placed, low = placed & np.isfinite(means), means - deviations
        low = np.maximum(low, 1e-30 * means) if panel.y.kind == "log" else low
        barred = placed & (deviations > 0)
        panel.marks += [
            Mark(
                "error",
                "whiskers",
                across[barred],
                low[barred],
                y2=(means + deviations)[barred],
                colour=colour,
            ),
            Mark("dot", "dots", across[placed], means[placed], colour=colour, width=_SIZE),
        ]


def verdict(test: LackOfFit) -> str:
    p = p_value(test.p)
    figure = f"p {p}" if p.startswith("<") else f"p = {p}"
    if test.p < _LEVEL:
        return f"The curve misses by more than the replicates differ (lack of fit, {figure})."
    return f"The replicates show no lack of fit ({figure})."


def agreement(stage: Stage) -> Markup:
    """Beside the chart, once the user has said that there are replicates."""
    fit: Fit | None = stage.fit if stage.view.replicates and not stage.view.layers.hide_notes else None
    found = replicates_of(fit) if fit else None
    if not (fit and found):
        return Markup()
    test, cv = lack_of_fit(fit, found), found.typical_cv
    parts = [verdict(test)] if test else []
    if cv is not None:
        parts.append(f"{'Their' if test else 'The replicates’'} typical CV is {significant(cv, 2)}%.")
    return tag("p", " ".join(parts)) if parts else Markup()
