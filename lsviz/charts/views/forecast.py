"""A forecast on the chart: a dot for each period, inside the band where its value should fall."""

import numpy as np

from lsviz.analysis.fitting.predictors import labels
from lsviz.analysis.forecast import Forecast
from lsviz.arrays import Vector
from lsviz.charts.parts import Mark, Panel
from lsviz.charts.stage import Stage, columns_at
from lsviz.charts.views.fit_marks import between
from lsviz.documents.table import positions

MOST_DOTS = 120
_MOST_ROOM = 3  # Times the range of y.


def room_across(forecast: Forecast | None) -> list[Vector]:
    return [positions(forecast.x)] if forecast else []


def room_up(forecast: Forecast | None) -> list[Vector]:
    """As far as leaves the data readable."""
    if forecast is None:
        return []
    band, y = forecast.band, forecast.timeline.fit.observed
    room = _MOST_ROOM * np.ptp(y)
    heights = (each for each in (band.fit, band.predict_low, band.predict_high) if each is not None)
    return [np.clip(each, y.min() - room, y.max() + room) for each in heights]


def forecast_marks(stage: Stage, forecast: Forecast | None, panel: Panel) -> list[Mark]:
    if forecast is None:
        return []
    line, x, marks = forecast.timeline, positions(forecast.x), []
    if not stage.view.extend:  # Which shades it already.
        start = (positions(line.cadence.at(np.array([line.last])))[0] + x[0]) / 2
        end, (bottom, top) = panel.x.range[1], panel.y.range
        marks.append(
            Mark("shade", "area", np.array([start, end, end, start]), np.array([bottom, bottom, top, top]))
        )
    going = [
        {name: labels(line.fit.columns[name][[row]]) for name in line.kinds}
        for row in line.firsts[line.going]
    ]
    for series in stage.series():
        rows = columns_at(line.fit, {line.name: x}, series)
        if not any(all(labels(rows[name][:1]) == cells[name] for name in cells) for cells in going):
            continue
        band = line.fit.band(rows)
        if band.predict_low is not None and band.predict_high is not None and not stage.view.prediction_band:
            marks.append(between("prediction", x, band.predict_low, band.predict_high, series.colour))
        if x.size <= MOST_DOTS:
            known = np.isfinite(band.fit)
            marks.append(Mark("forecast", "dots", x[known], band.fit[known], colour=series.colour))
    return marks
