"""The marks of a fit along one x axis: its curve, bands, residuals and error bars."""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from lsviz.analysis.results.fit import Band, Fit
from lsviz.analysis.sentences.phrases import at_rest
from lsviz.arrays import Vector
from lsviz.charts.axes import spread
from lsviz.charts.parts import Axis, Chart, Mark, Panel
from lsviz.charts.stage import Stage, columns_at
from lsviz.charts.views.strips import reach_by_strip
from lsviz.documents.table import column_of, is_date, positions
from lsviz.models.cadence import cadence_of
from lsviz.spec import Fourier

MOST_STICKS = 1_200  # More would hide the points, and merge into one another.
_STRIPS = 300
_ALL = slice(None)
_LEAST_SAMPLES, _MOST_SAMPLES = 200, 1_200
_MOST_PERIODS = 5_000


def samples(fit: Fit, axis: Axis) -> Vector:
    """Enough places to show any wiggle that the data can support."""
    if fit.r is not None and axis.kind != "log":
        return spread(axis, 80)
    if fit.model.seasons and axis.kind == "date" and (periods := _periods(fit, axis)) is not None:
        return periods
    model, wanted = fit.spec.model, fit.n // 2
    if fit.model.peaks:  # One may be only a few rows wide.
        wanted = max(2 * fit.n, 60 * fit.model.peaks.count)
    elif fit.model.seasons:
        wanted = _MOST_SAMPLES
    elif fit.family.is_flexible:
        wanted = 12 * fit.rank
    elif isinstance(model, Fourier) and model.period and axis.kind == "linear":
        waves = model.harmonics * (axis.range[1] - axis.range[0]) / model.period
        wanted = round(min(wanted, 16 * waves))
    even = spread(axis, min(max(_LEAST_SAMPLES, wanted), _MOST_SAMPLES))
    if not fit.family.is_formula or len(fit.spec.x) > 1 or fit.n > _LEAST_SAMPLES:
        return even
    # Doses crowd at one end, where the curve may do most of its climb, or begin, between two even places.
    measured = positions(fit.columns[fit.spec.x[0]][fit.rows])
    return np.union1d(even, measured[(even[0] < measured) & (measured < even[-1])])


def _periods(fit: Fit, axis: Axis) -> Vector | None:
    """Seasons are drawn from one period's value to the next. As steps, they would hide their points."""
    dates = fit.columns[fit.model.seasons[0].column]
    if not (cadence := cadence_of(dates[fit.rows])):
        return None
    first, last = cadence.periods(column_of(axis.range, dates))
    return positions(cadence.at(np.arange(first - 1, last + 2))) if last - first < _MOST_PERIODS else None


def curve_marks(stage: Stage, fit: Fit, name: str, panel: Panel) -> list[Mark]:
    x, view = samples(fit, panel.x), stage.view
    marks = []
    for series in stage.series():
        at = columns_at(fit, {name: x}, series)
        band = fit.band(at) if view.confidence_band or view.prediction_band else Band(fit.curve(at))
        keep = _ALL if fit.is_linear else _until_it_leaves(x, band.fit, fit, name, panel.y)
        marks += band_marks(stage, x, band, series.colour, keep)
    return marks


def band_marks(stage: Stage, x: Vector, band: Band, colour: str | None, keep: slice = _ALL) -> list[Mark]:
    """The curve, over whichever of its bands are switched on."""
    marks = [
        between(role, x[keep], low[keep], high[keep], colour)
        for role, wanted, low, high in (
            ("prediction", stage.view.prediction_band, band.predict_low, band.predict_high),
            ("confidence", stage.view.confidence_band, band.low, band.high),
        )
        if wanted and low is not None and high is not None
    ]
    return [*marks, Mark("curve", "line", x[keep], band.fit[keep], colour=colour)]


def _until_it_leaves(x: Vector, y: Vector, fit: Fit, name: str, up: Axis) -> slice:
    """Past the data, a curve ends once it is well out of view: after a pole it would come back."""
    (low, high), measured = up.range, positions(fit.columns[name][fit.rows])
    gone = np.flatnonzero((y < low - (high - low) / 2) | (y > high + (high - low) / 2))
    before, after = gone[x[gone] < measured.min()], gone[x[gone] > measured.max()]
    return slice(before[-1] if before.size else None, after[0] + 1 if after.size else None)


def other_curve(
    stage: Stage, other: Fit, name: str, axis: Axis, text: str = "", colour: str = ""
) -> list[Mark]:
    """Another fit of the same columns, dashed. Nothing if it is a fit of other columns."""
    if other.spec.y != stage.study.spec.y or name not in other.spec.x:
        return []
    x = samples(other, axis)
    by_group = stage.study.colour_by in other.spec.inputs
    marks = []
    for series in stage.series()[: None if by_group else 1]:
        if all(value in other.columns[column][other.rows] for column, value in series.fixed.items()):
            y = other.curve(columns_at(other, {name: x}, series))
            marks.append(Mark("faint", "line", x, y, colour=colour or None, text=text))
    return marks


def stick_marks(
    stage: Stage, fit: Fit, x: Vector, adjust: Callable[[Vector], Vector] = np.asarray
) -> list[Mark]:
    """Residual bars from the points, and error bars through them. `x` runs over the fitted rows."""
    if fit.n > MOST_STICKS:
        return []
    marks, observed, colours = [], adjust(fit.observed), stage.by_colour(fit)
    if stage.view.residual_bars:
        ends = adjust(fit.fitted)
        marks += [
            Mark("residual", "sticks", x[own], observed[own], y2=ends[own], colour=c) for c, own in colours
        ]
    if fit.sigma is None:
        return marks
    for colour, own in colours:
        across, up = x[own], observed[own]
        low, high = _ends(up, fit.sigma[own], stage.view.log_y)
        marks.append(Mark("error", "whiskers", across, low, y2=high, colour=colour))
        if fit.sigma_x is not None and not is_date(fit.columns[fit.spec.x[0]]):
            low, high = _ends(across, fit.sigma_x[own], stage.view.log_x)
            marks.append(Mark("error", "whiskers", low, up, high, up, colour))
    return marks


def _ends(middle: Vector, sigma: Vector, log: bool) -> tuple[Vector, Vector]:
    """On a log axis, a bar that reaches 0 runs off the chart."""
    return np.maximum(middle - sigma, 1e-30 * middle) if log else middle - sigma, middle + sigma


def wants_dots(stage: Stage, name: str) -> bool:
    """Bars merge where an x repeats. The table as opened decides, so that a drag cannot change the plot."""
    fit, table, chosen = stage.study.fit, stage.study.document.table, stage.view.residual_plot
    if chosen != "auto" or fit is None or fit.n > MOST_STICKS:
        return chosen == "dots"
    rest = at_rest(fit)
    opened = rest.rows[rest.rows < table.size] if name in table.columns else rest.rows[:0]
    x = table.columns[name][opened] if opened.size else rest.columns[name][rest.rows]
    return np.unique(x, equal_nan=False).size < x.size


def residual_marks(stage: Stage, fit: Fit, panel: Panel, name: str, residuals: Vector) -> list[Mark]:
    """While the axis is held still for a drag, a dot that outruns it stays at its edge, as a bar does."""
    axis, x, as_dots = panel.x, positions(fit.columns[name]), wants_dots(stage, name)
    x = x if fit.n == x.size else x[fit.rows]
    if as_dots and stage.live:
        residuals = np.clip(residuals, *panel.y.range)
    marks = [Mark("rule", "line", np.array(axis.range), np.zeros(2))]
    for colour, own in stage.by_colour(fit) if fit.n <= MOST_STICKS else [(None, _ALL)]:
        mark = (_dots if as_dots else _bars)(axis, x[own], residuals[own], fit.n)
        marks.append(replace(mark, colour=colour))
    return marks


def _bars(axis: Axis, x: Vector, residuals: Vector, count: int) -> Mark:
    """`count` is that of all colours together."""
    if x.size <= _STRIPS:
        width = 5 if count <= 60 else 3 if count <= 150 else 1.5
        return Mark("bar", "sticks", x, np.zeros(x.size), y2=residuals, width=width)
    # Bars that share a strip would cover one another, so only its longest two are drawn.
    edges = spread(axis, _STRIPS + 1)
    bottom, top = reach_by_strip(axis, x, residuals, _STRIPS)
    middles = (edges[:-1] + edges[1:]) / 2
    return Mark("bar", "sticks", middles, bottom, y2=top, width=1.75)


def _dots(axis: Axis, x: Vector, residuals: Vector, count: int) -> Mark:
    """Of very many, a fair sample and the furthest two in each strip."""
    if x.size > MOST_STICKS:
        sample, edges = np.random.default_rng(0).choice(x.size, MOST_STICKS), spread(axis, _STRIPS + 1)
        furthest = np.concatenate(reach_by_strip(axis, x, residuals, _STRIPS))
        middles, found = np.tile((edges[:-1] + edges[1:]) / 2, 2), np.abs(furthest) > 0
        x, residuals = np.append(x[sample], middles[found]), np.append(residuals[sample], furthest[found])
    return Mark("bar", "dots", x, residuals, width=7 if count <= 60 else 5 if count <= 300 else 3)


def residual_axis(stage: Stage, residuals: Vector, y: Axis) -> Axis:
    largest = float(max(residuals.max(initial=0), -residuals.min(initial=0)))
    # An exact fit's residuals are rounding errors, which must not fill the panel.
    height = y.range[1] - y.range[0]
    reach = largest if largest > 1e-9 * height else height / 10
    key = f"residual/{y.key}/{hash(stage.study.spec.x)}"  # The same for every model, so that they compare.
    if key not in stage.framing.held or largest > stage.framing.held[key][1]:
        reach *= 1.2  # Room for a drag to show.
    return stage.framing.axis(key, "residual", np.array([-reach, reach]))


def with_residuals(stage: Stage, views: list[Panel], bars: list[Panel]) -> Chart:
    return (
        Chart("main", [*views, *bars], (3.75, 1)) if stage.view.residual_bars else Chart("main", views, (1,))
    )


def held_mark(stage: Stage, x: Vector) -> list[Mark]:
    """`x` runs over all of the table's rows."""
    if stage.held is None:
        return []
    y = positions(stage.study.columns[stage.study.spec.y][[stage.held]])
    return [Mark("held", "dots", x[[stage.held]], y)]


def between(role: str, x: Vector, low: Vector, high: Vector, colour: str | None) -> Mark:
    known = np.isfinite(low) & np.isfinite(high)
    x, low, high = x[known], low[known], high[known]
    return Mark(role, "area", np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]), colour=colour)
