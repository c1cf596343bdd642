"""The prediction at the sliders' mix: in words over the chart and beside the sliders, and as marks."""

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.prediction import beyond_data
from lsviz.charts.parts import Chart, Mark, Panel, Reading
from lsviz.charts.stage import Stage
from lsviz.charts.views.probe import value_with_interval
from lsviz.documents.mix import Mix, as_row, mix, spans
from lsviz.documents.study import Study
from lsviz.formulas.numbers import significant, to_error
from lsviz.typed.units import without_unit
from lsviz.wording import listed, with_unit

MIX_ROLES = _ROLE, _RULE = "mix", "setting"
_BEYOND = ", beyond the data"


def panels_by_x(study: Study, chart: Chart) -> dict[str, Panel]:
    """Past two x, the first panel is of observed against fitted, and the last x may have none."""
    return dict(zip(study.axes, chart.panels[len(study.axes) > 2 :], strict=False))


def why_beyond(fit: Fit, values: Mix) -> str:
    """Empty within the data."""
    if not beyond_data(fit, as_row(fit, values))[0]:
        return ""
    outside = [name for name, span in spans(fit).items() if not span.low <= float(values[name]) <= span.high]
    return f"Beyond the data in {listed(outside)}." if outside else "Beyond the data: no row has such a mix."


def readout(study: Study, fit: Fit) -> list[str]:
    """Always four lines, so that the sliders under them hold still."""
    values, unit = mix(study, fit), study.units.get(fit.spec.y, "")
    y, low, high, new_low, new_high = _band(fit, values)
    value, intervals = significant(y), ["", ""]
    if np.isfinite(new_high - new_low + high - low):
        value, *ends = to_error([y, new_low, new_high, low, high], (high - low) / 2)
        intervals = [
            f"One new value (95%): {ends[0]} to {ends[1]}",
            f"Their average (95%): {ends[2]} to {ends[3]}",
        ]
    return [
        with_unit(value, unit) if np.isfinite(y) else "No value here",
        *intervals,
        why_beyond(fit, values),
    ]


def add_mix(stage: Stage, fit: Fit, chart: Chart, with_reading: bool = True) -> None:
    study = stage.study
    values = mix(study, fit)
    y, _, _, low, high = _band(fit, values)
    places = [(panel, float(values[name])) for name, panel in panels_by_x(study, chart).items()]
    for panel, x in places:
        bottom, top = panel.y.range
        panel.marks.append(Mark(_RULE, "sticks", np.array([x]), np.array([bottom]), y2=np.array([top])))
    for panel, x in places if len(study.axes) in (1, 2) else [(chart.panels[0], y)]:
        at, handle = np.array([x]), "probe" * (len(study.axes) == 1)
        if np.isfinite(high - low):
            panel.marks.append(Mark(_ROLE, "sticks", at, np.array([low]), y2=np.array([high]), width=2))
        if np.isfinite(y):
            panel.marks.append(
                Mark(_ROLE, "dots", at, np.array([y]), text=handle and "Read off", handle=handle)
            )
    if with_reading:
        name = without_unit(fit.spec.y, study.units.get(fit.spec.y, ""))
        said = f"Predicted {name}: {value_with_interval(stage, y, low, high)}"
        chart.readings.append(Reading(said + _BEYOND * bool(why_beyond(fit, values)), {}))
        chart.readings.append(Reading(f"{said}{_BEYOND} 000", {}))  # Room for wherever the sliders go.


def bare(chart: Chart) -> Chart:
    """Only the axes and the labels, which is all that a slider's frame needs."""
    panels = [Panel(each.x, each.y, [m for m in each.marks if m.shape == "label"]) for each in chart.panels]
    return Chart(chart.name, panels, chart.rows)


def _band(fit: Fit, values: Mix) -> list[float]:
    return [np.nan if part is None else float(part[0]) for part in fit.band(as_row(fit, values))]
