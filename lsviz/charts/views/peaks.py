"""Each peak on its baseline, under the data, with its number and a handle at its top."""

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.peak_table import Peak, components, peak_rows
from lsviz.arrays import Matrix, Vector
from lsviz.charts.axes import spread
from lsviz.charts.parts import Mark, Panel
from lsviz.charts.stage import Stage
from lsviz.charts.styles import DATA, FIT, GROUP_COLOURS, QUIET
from lsviz.charts.views.fit_marks import between
from lsviz.documents.commands.peaks import can_be_placed
from lsviz.documents.table import positions

_COLOURS = [colour for colour in GROUP_COLOURS if colour not in (DATA, FIT, QUIET)]
_STEPS = np.sinh(np.linspace(-4.5, 4.5, 91)) / 2  # In full widths from the centre, and closest near it.
_ACROSS = 30
_MOST_DRAWN = 60
_CROWDED = 0.15  # Of the chart's height.


def peak_marks(stage: Stage, fit: Fit, panel: Panel) -> list[Mark]:
    """Only the first group's have numbers and handles, since one start serves all groups."""
    rows, marks = peak_rows(fit), []
    if len(rows) > _MOST_DRAWN:
        return []
    groups = zip(fit.groups or (None,), stage.series(), strict=False) if rows else ()
    for place, (group, series) in enumerate(groups):
        own = [peak for peak in rows if peak.group == group]
        x = _places(fit, own, panel)
        (base, rise), across = components(fit, group, x), _on_chart(fit, x)
        centres = np.tile([peak.centre.value or 0.0 for peak in own], (len(own), 1))
        under, parts = components(fit, group, centres)
        sums = under[0] + parts.sum(axis=0)
        marks.append(Mark("baseline", "line", across[0], base[0], colour=series.colour))
        for k, peak in enumerate(own):
            colour = series.colour or _COLOURS[k % len(_COLOURS)]
            seen = np.abs(rise[k]) >= 1e-3 * np.abs(rise[k]).max()
            at, low, high = across[k, seen], base[k, seen], (base + rise)[k, seen]
            marks.append(between("peak area", at, low, high, colour))
            marks.append(Mark("peak", "line", at, high, colour=colour))
            if not place and at.size:
                top = [np.abs(rise[k, seen]).argmax()]
                # A number just under the whole curve would lie on the points, so it goes over them.
                is_near = abs(sums[k] - high[top][0]) < _CROWDED * np.ptp(panel.y.range)
                y, over = np.clip([high[top], sums[[k]] if is_near else high[top]], *panel.y.range)
                marks.append(Mark("peak", "label", at[top], over, text=str(peak.number)))
                marks += _handle(stage, peak, at[top], y, colour)
    return marks


def _handle(stage: Stage, peak: Peak, x: Vector, y: Vector, colour: str) -> list[Mark]:
    if not can_be_placed(stage.study) or stage.is_students:
        return []
    name, handle = f"Peak {peak.number}", f"peak/{peak.centre.value or 0.0!r}"
    return [Mark("handle", "dots", x, y, colour=colour, width=13, text=name, handle=handle)]


def _places(fit: Fit, peaks: list[Peak], panel: Panel) -> Matrix:
    """A row for each peak, in the model's units and inside the chart."""
    even = spread(panel.x, _ACROSS)
    if scale := fit.dates.get(fit.spec.x[0]):
        even = scale.numbers(even.astype("datetime64[ms]"))
    own = (np.r_[(each.centre.value or 0.0) + (each.width.value or 0.0) * _STEPS, even] for each in peaks)
    return np.sort(np.clip(list(own), even[0], even[-1]))


def _on_chart(fit: Fit, x: Matrix) -> Matrix:
    scale = fit.dates.get(fit.spec.x[0])
    return positions(scale.dates(x.ravel())).reshape(x.shape) if scale else x
