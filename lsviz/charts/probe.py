"""The handle that slides along the curve and reads off the prediction."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsviz.analysis.result import Fit
from lsviz.arrays import Vector
from lsviz.charts.axes import spread
from lsviz.charts.parts import Mark, Panel
from lsviz.charts.stage import Stage, columns_at
from lsviz.documents.study import Study
from lsviz.documents.table import cell_text, is_date, positions
from lsviz.formulas.numbers import significant, with_error
from lsviz.wording import with_unit

_LINES = 10  # A panel's height, in lines of a reading.


def first_place(study: Study) -> float | None:
    """Where the handle starts: the middle one of the fitted x values. None if it has no curve to ride."""
    if study.visible_fit is None or len(study.axes) != 1:
        return None
    x = positions(study.columns[study.axes[0]])[study.visible_fit.rows]
    return float(np.quantile(x, 0.5, method="nearest"))


def place_of(column: NDArray[Any]) -> str:
    return cell_text(column, 0) if is_date(column) else significant(column[0], 6)


def probe_marks(stage: Stage, fit: Fit, panel: Panel) -> list[Mark]:
    if stage.view.probe is None:
        return []
    (name,) = stage.study.axes
    x = np.clip([stage.view.probe], *panel.x.range)
    known = positions(fit.columns[name][fit.rows])
    beyond = "" if known.min() <= x[0] <= known.max() else ", beyond the data"
    bottom, top = panel.y.range
    marks = [Mark("rule", "sticks", x, np.array([bottom]), y2=np.array([top]))]
    readings = []
    for series in stage.series():
        at = columns_at(fit, {name: x}, series)
        band = fit.band(at)
        y, low, high = band.fit, band.predict_low, band.predict_high
        if low is None or high is None or not np.isfinite([low, high]).all():
            low = high = None
        else:
            marks.append(Mark("probe", "sticks", x, low, y2=high, colour=series.colour, width=2))
        whose = "".join(f", {value}" for value in series.fixed.values())
        text = f"At {place_of(at[name])}{whose}{beyond}: {_reading(stage, y, low, high)}"
        # The handle stays within reach where the curve leaves the chart, or has no value.
        grip = np.clip(np.nan_to_num(y, nan=bottom), bottom, top)
        marks.append(Mark("probe", "dots", x, grip, colour=series.colour, text=text, handle="probe"))
        readings.append(text)
    return marks + _labels(panel, x, readings, (known, fit.observed))


def _reading(stage: Stage, y: Vector, low: Vector | None, high: Vector | None) -> str:
    if not np.isfinite(y[0]):
        return "no value"
    unit = stage.study.document.table.units.get(stage.study.spec.y, "")
    if low is None or high is None:
        return with_unit(significant(y[0]), unit)
    value, start, end = (with_error(each[0], (high[0] - low[0]) / 2)[0] for each in (y, low, high))
    return with_unit(value, unit) + f" (95%: {start} to {end})"


def _labels(panel: Panel, x: Vector, readings: list[str], data: tuple[Vector, Vector]) -> list[Mark]:
    """The readings as a block at the top or the foot of the rule, wherever the data leave more room."""
    left, middle, right = spread(panel.x, 3)
    # A label runs towards the middle of the panel, over about half of its width.
    reach = x[0] + (right - left) / 2 * (-1 if x[0] > middle else 1)
    under = data[1][(min(x[0], reach) <= data[0]) & (data[0] <= max(x[0], reach))]
    heights = spread(panel.y, _LINES + 1)
    lines = np.searchsorted(heights, under)
    at_top = not lines.size or _LINES + 1 - lines.max() >= lines.min()
    shown = readings[:_LINES]
    first = _LINES - 1 if at_top else len(shown) - 1
    return [Mark("reading", "label", x, heights[[first - i]], text=text) for i, text in enumerate(shown)]
