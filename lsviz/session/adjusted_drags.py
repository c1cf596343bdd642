"""A point dropped in a side view: the value that will be drawn there, once the fit has followed it."""

import math

import numpy as np
from msgspec.structs import replace

from lsviz.charts.views.adjusted import adjustment, adjusts
from lsviz.documents.commands.cells import Add, Move, Position
from lsviz.documents.study import Study, study
from lsviz.errors import LsvizError

_MOST_FITS = 5
# A point that decides the fit almost alone can hardly be moved in a side view. It lags behind the hand, since
# keeping up would take a wild value.
_LEAST_RESPONSE = 0.2


def as_measured(drag: Move | Add, shown: Study) -> Move | Add:
    """The same drag, in the table's own values. They are found by the secant method."""
    field = "to" if isinstance(drag, Move) else "at"
    given: tuple[Position, ...] = getattr(drag, field)
    wanted = next(position for position in given if position.adjusted_along)
    document, name = shown.document, wanted.adjusted_along
    rows = np.array([drag.row if isinstance(drag, Move) else document.table.size + document.edits.added])

    def at(value: float, pixel: float = wanted.pixel) -> Move | Add:
        measured = Position(wanted.column, value, pixel)
        return replace(drag, **{field: tuple(measured if each is wanted else each for each in given)})

    if name not in shown.axes or not adjusts(shown):
        raise LsvizError("The chart had changed by then, so that point was not moved.")
    value = wanted.value  # A new point gets the other x's mean, where nothing is adjusted.
    if isinstance(drag, Move):
        drag.apply(document)  # Refuses a row that is not there.
        value = float(adjustment(shown, name, rows).undone(np.array([value]))[0])
    if not math.isfinite(value):
        raise LsvizError("That point has no place in this chart. Change it in the table.")

    last: tuple[float, float] | None = None
    for _ in range(_MOST_FITS):
        tried = study(at(value, wanted.pixel / 1000).apply(document), previous=shown.fit)
        if tried.fit is None:
            break
        miss = float(adjustment(tried, name, rows)(np.array([value]))[0]) - wanted.value
        if not abs(miss) > wanted.pixel / 2:
            break
        response = (miss - last[1]) / (value - last[0]) if last else 1.0
        if last and response < _LEAST_RESPONSE:
            value = last[0] - last[1] / _LEAST_RESPONSE * max(response / _LEAST_RESPONSE, 0)
            break
        is_exact = last is not None and tried.fit.is_linear and tried.fit.loss.is_smooth
        last, value = (value, miss), value - miss / response
        if is_exact and not document.view.log_y:
            break
    return at(value)
