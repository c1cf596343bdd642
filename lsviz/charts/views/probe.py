"""The handle that slides along the curve and reads off the prediction."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsviz.analysis.results.fit import Fit
from lsviz.arrays import Vector
from lsviz.charts.axes import spread
from lsviz.charts.layout.legend import group_names
from lsviz.charts.parts import Chart, Mark, Reading
from lsviz.charts.stage import Stage, columns_at
from lsviz.documents.commands.cells import rounded_like
from lsviz.documents.mix import needs_sliders, start
from lsviz.documents.study import Study
from lsviz.documents.table import cell_text, column_of, is_date, positions
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import significant, to_error
from lsviz.wording import with_unit

_LEVEL = "95%: "
_PLACES, _INSET = 200, 4  # Along the axis, and how many of them at each end would cut the handle in half.


def first_place(study: Study) -> float | None:
    """Where the handle starts: the middle one of the fitted x values. None with nothing to read off."""
    if study.visible_fit and needs_sliders(study):
        return start(study, study.visible_fit)
    if study.visible_fit is None or len(study.axes) != 1:
        return None
    x = positions(study.columns[study.axes[0]])[study.visible_fit.rows]
    return float(np.quantile(x, 0.5, method="nearest"))


def place_of(column: NDArray[Any]) -> str:
    return cell_text(column, 0) if is_date(column) else significant(column[0], 6)


def handle_place(stage: Stage, asked: float) -> Vector:
    """Where the handle is drawn: as asked, or else at a round value just inside the chart."""
    (name,) = stage.study.axes
    places = spread(stage.framing.column_axis(stage.study, name, log=stage.view.log_x), _PLACES)
    x = float(np.clip(asked, places[_INSET], places[-1 - _INSET]))
    pixel = np.diff(places)[_INSET if x > asked else -_INSET]
    if x != asked and pixel > 0:
        with suppress(LsvizError):  # Zoomed out past every date.
            x = rounded_like(stage.study.columns[name], x, pixel)
    return np.array([x])


def add_probe(stage: Stage, fit: Fit, chart: Chart) -> None:
    if stage.view.probe is None or needs_sliders(stage.study):
        return
    panel, (name,) = chart.panels[0], stage.study.axes
    x = handle_place(stage, stage.view.probe)
    places = x if stage.live else np.append(x, spread(panel.x, _PLACES)[[_INSET, _PLACES // 2, -1 - _INSET]])
    known = positions(fit.columns[name][fit.rows])
    first, last = known.min(), known.max()
    bottom, top = panel.y.range
    panel.marks.append(Mark("rule", "sticks", x, np.array([bottom]), y2=np.array([top])))
    column = column_of(places, fit.columns[name])
    wheres = [f"At {place_of(column[[i]])}" for i in range(places.size)]
    beyond = ["" if first <= place <= last else ", beyond the data" for place in places]
    values: dict[str, list[str]] = {}
    is_listed = bool(group_names(panel.points))
    for series in stage.series():
        band = fit.band(columns_at(fit, {name: places}, series))
        y, unknown = band.fit, np.full(places.size, np.nan)
        low, high = (unknown if end is None else end for end in (band.predict_low, band.predict_high))
        own = values[series.name] = [
            value_with_interval(stage, *each) for each in zip(y, low, high, strict=True)
        ]
        if np.isfinite(high[0] - low[0]):
            panel.marks.append(
                Mark("probe", "sticks", x, low[:1], y2=high[:1], colour=series.colour, width=2)
            )
        if series.name and not is_listed:  # Its reading needs an entry in the legend.
            panel.marks.append(Mark("curve", "line", x[:0], x[:0], colour=series.colour, text=series.name))
        spoken = f"{wheres[0]}{f', {series.name}' * bool(series.name)}{beyond[0]}: {own[0]}"
        # The handle stays within reach where the curve leaves the chart, or has no value.
        grip = np.clip(np.nan_to_num(y[:1], nan=bottom), bottom, top)
        panel.marks.append(Mark("probe", "dots", x, grip, colour=series.colour, text=spoken, handle="probe"))
    for i, (where, outside) in enumerate(zip(wheres, beyond, strict=True)):
        here = {group: own[i] for group, own in values.items()}
        if list(here) == [""]:
            chart.readings.append(Reading(f"{where}{outside}: {here['']}", {}))
        else:  # The heading says once what every group's reading would repeat.
            intervals = ", with 95% intervals" * any(_LEVEL in text for text in here.values())
            brief = {group: text.replace(_LEVEL, "") for group, text in here.items()}
            chart.readings.append(Reading(f"{where}{outside}{intervals}:", brief))


def value_with_interval(stage: Stage, y: float, low: float, high: float) -> str:
    if not np.isfinite(y):
        return "no value"
    unit = stage.study.units.get(stage.study.spec.y, "")
    if not np.isfinite(high - low):
        return with_unit(significant(y), unit)
    value, *ends = to_error([y, low, high], (high - low) / 2)
    return with_unit(value, unit) + f" ({_LEVEL}{ends[0]} to {ends[1]})"
