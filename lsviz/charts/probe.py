"""The handle that slides along the curve and reads off the prediction."""

import numpy as np

from lsviz.analysis.result import Fit
from lsviz.charts.parts import Mark, Panel
from lsviz.charts.stage import Stage, columns_at
from lsviz.documents.table import cell_text
from lsviz.formulas.numbers import significant, with_error


def probe_marks(stage: Stage, fit: Fit, panel: Panel) -> list[Mark]:
    if stage.view.probe is None:
        return []
    (name,) = stage.study.axes
    x = np.clip([stage.view.probe], *panel.x.range)
    marks = []
    for series in stage.series():
        at = columns_at(fit, {name: x}, series)
        band, colour = fit.band(at), series.colour
        if not np.isfinite(band.fit[0]):
            continue
        reading = significant(band.fit[0])
        low, high = band.predict_low, band.predict_high
        if low is not None and high is not None and np.isfinite(high - low).all():
            value, start, end = (with_error(y[0], (high[0] - low[0]) / 2)[0] for y in (band.fit, low, high))
            reading = f"{value} (likely {start} to {end})"
            marks.append(Mark("probe", "sticks", x, low, y2=high, colour=colour, width=2))
        place = cell_text(at[name], 0) if panel.x.kind == "date" else significant(x[0], 6)
        marks += [
            Mark("probe", "dots", x, band.fit, colour=colour, text="Prediction", handle="probe"),
            Mark("reading", "label", x, band.fit, text=f"At {place}: {reading}"),
        ]
    return marks
