"""The axes of a picture: fitted afresh to the data, zoomed as on the screen, then held to typed limits."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lsviz.arrays import Vector
from lsviz.charts.axes import Framing
from lsviz.charts.parts import Axis, Range
from lsviz.charts.stage import Stage
from lsviz.documents.document import changed
from lsviz.documents.figure_settings import AxisLimits
from lsviz.documents.study import Study
from lsviz.documents.table import FIRST_DATE, LAST_DATE

_FARTHEST = 1e300
_NARROWEST = 1e-12  # As a share of the ends' size. Any less leaves nothing to draw between them.


@dataclass
class LimitedFraming(Framing):
    unused: dict[str, str] = field(default_factory=dict)  # Why a column's limits are not, by its name.

    def column_axis(
        self, study: Study, name: str, title: str = "", log: bool = False, reach: Sequence[Vector] = ()
    ) -> Axis:
        axis = super().column_axis(study, name, title, log, reach)
        typed = study.document.view.figure.limits_of(name)
        ends = [
            end if end is not None and _has_a_place(end, axis) else None for end in (typed.low, typed.high)
        ]
        if ends != [typed.low, typed.high]:
            why = "A log axis cannot reach 0" if axis.kind == "log" else "An axis cannot reach so far"
            self.unused[name] = f"{why}, so that limit of {name} is not used."
        low, high = _completed(AxisLimits(name, *ends), axis)
        least = max(_NARROWEST * max(abs(low), abs(high)), 1 / _FARTHEST)
        if high - low > least and _has_a_place(low, axis):
            return replace(axis, range=(low, high))
        if ends != [None, None]:
            self.unused[name] = f"The limits of {name} are not used until the first is below the second."
        return axis


def figure_stage(stage: Stage) -> Stage:
    """It owes nothing to what the board showed before, so that a link or a reload gives the same figure."""
    study, residuals = stage.study, stage.view.figure.residuals
    if residuals is not None:
        study = study.showing(changed(study.document, "view.residual_bars", residuals))
    framing = LimitedFraming(zoomed=stage.framing.zoomed)
    return replace(stage, study=study, framing=framing, without=None, held=None)


def _has_a_place(end: float, axis: Axis) -> bool:
    if axis.kind == "date":
        return FIRST_DATE <= end < LAST_DATE
    return (1 / _FARTHEST if axis.kind == "log" else -_FARTHEST) <= end <= _FARTHEST


def _completed(typed: AxisLimits, axis: Axis) -> Range:
    """One end that is past all of the data takes the other along."""
    low, high = axis.range
    if typed.low is not None and typed.high is not None:
        return typed.low, typed.high
    if typed.low is not None:
        moved = typed.low * (high / low) if axis.kind == "log" else typed.low + (high - low)
        return typed.low, high if typed.low < high else min(moved, _FARTHEST)
    if typed.high is not None:
        moved = typed.high * (low / high) if axis.kind == "log" else typed.high - (high - low)
        return low if typed.high > low else moved, typed.high
    return low, high
