"""Axes that hold still while the user edits, and move only when the data no longer suit them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from lsviz.analysis.sentences.symbols import as_written
from lsviz.arrays import Vector
from lsviz.charts.parts import Axis, Range
from lsviz.documents.forecasting import typed_count
from lsviz.documents.outlook import OF_A_COLUMN
from lsviz.documents.study import Study
from lsviz.documents.table import is_date, positions

_MARGIN = 0.07
_LEAST_FILL = 0.2  # Data that span less of an axis than this get a new one.
_BLANK = (-0.5, 10.5)
_SAMPLE = 200  # If this many values are whole numbers, the rest are taken to be.


@dataclass
class Framing:
    """The ranges on the screen by axis key, from which the next chart's axes are chosen."""

    held: Mapping[str, Range] = field(default_factory=dict)
    zoomed: Mapping[str, Range] = field(default_factory=dict)  # By the name of the axis.
    # "frozen" during a gesture; "grow" just after one, when nothing may close in under the hand.
    mode: Literal["free", "grow", "frozen"] = "free"
    chosen: dict[str, Range] = field(default_factory=dict)
    is_zoomed: bool = False  # Any axis that has been asked for is.

    def axis(
        self,
        key: str,
        title: str,
        values: Vector,
        kind: Literal["linear", "log", "date"] = "linear",
        column: str | None = None,
        name: str = "",
    ) -> Axis:
        if key not in self.chosen:
            self.chosen[key] = self._range(key, values, kind == "log")
        some = values[:_SAMPLE]
        whole = self.mode != "frozen" and some.size > 2 and not (np.floor(some) < some).any()
        name = f"{name or key.partition('/')[0] + '/' + title}/{kind}"
        zoom = self.zoomed.get(name)
        zoom = zoom if zoom and zoom[0] < zoom[1] and (kind != "log" or zoom[0] > 0) else None
        self.is_zoomed |= bool(zoom)
        return Axis(key, title, zoom or self.chosen[key], kind, column, whole=whole, name=name)

    def column_axis(
        self, study: Study, name: str, title: str = "", log: bool = False, reach: Sequence[Vector] = ()
    ) -> Axis:
        """`reach` gives more values to take in. What they depend on is in the key."""
        table, column = study.document.table, study.columns[name]
        values = positions(column) if study.shown.all() else positions(column)[study.shown]
        values = np.concatenate([values, *reach]) if reach else values
        kind: Literal["linear", "log", "date"] = "date" if is_date(column) else "log" if log else "linear"
        question = study.document.view.question
        shape = study.document.shaping, study.spec.numbering, question and question.at, typed_count(study)
        return self.axis(
            f"{id(table)}/{name}/{kind}/{study.document.view.extend}/{hash(shape)}",
            title or column_title(study, name),
            values,
            kind,
            name if name in table.columns else None,
            OF_A_COLUMN + name,
        )

    def _range(self, key: str, values: Vector, log: bool) -> Range:
        held = self.held.get(key)
        if held and self.mode == "frozen":
            return held
        placeable = np.isfinite(values) & (values > 0) if log else np.isfinite(values)
        values = values if placeable.all() else values[placeable]
        if not values.size:
            return held or ((1, 10) if log else _BLANK)
        low, high = float(values.min()), float(values.max())
        if held and held[0] <= low and high <= held[1]:
            fill = math.log(high / low) / math.log(held[1] / held[0]) if log else (high - low) / _span(held)
            if self.mode == "grow" or low == high or fill >= _LEAST_FILL:
                return held
        if log:
            low, high = _padded(math.log10(low), math.log10(high))
            return 10 ** max(low, -307), 10 ** min(high, 308)
        return _padded(low, high)


def column_title(study: Study, name: str) -> str:
    """A new column reads as in the equation, T² (s²), and not as it was typed."""
    is_own = name in study.document.own_names
    return titled(name if is_own else as_written(name, study.units), study.units.get(name, ""))


def titled(name: str, unit: str) -> str:
    written = any(f"{opening}{unit}{closing}" in name for opening, closing in ("()", "[]"))
    return name if written or not unit else f"{name} ({unit})"


def spread(axis: Axis, count: int) -> Vector:
    """Evenly spaced places along an axis, as it is drawn."""
    low, high = axis.range
    steps = np.arange(count) / (count - 1)
    return low * (high / low) ** steps if axis.kind == "log" else low + (high - low) * steps


def _span(limits: Range) -> float:
    return limits[1] - limits[0]


def _padded(low: float, high: float) -> Range:
    margin = _MARGIN * (high - low) or abs(low) / 10 or 1.0
    return low - margin, high + margin
