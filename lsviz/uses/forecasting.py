"""The next periods, their total, and how the same model would have done on the last ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.forecast import Backtest, Forecast, Timeline
from lsviz.analysis.results.totals import Total
from lsviz.arrays import Mask
from lsviz.charts.stage import Stage
from lsviz.documents.forecasting import asked_forecast, timeline, typed_count
from lsviz.documents.table import cell_text, is_date
from lsviz.formulas.numbers import UNDEFINED, significant
from lsviz.uses.answer import BEYOND, Answer, Cell, Remark, Use, heading, hint, rounded, warnings
from lsviz.uses.forwards import predictions
from lsviz.wording import counted, listed, with_unit

_MOST_YEARS = 5
_ALIKE = 1.1  # Two misses within this factor are about the same.
_NOTABLE = 0.1  # A share of the interval.
_TEST = "Test of the forecast"
_TOTAL = "Forecast total"
ROWS = "Forecast"


@dataclass(frozen=True)
class Sums(Answer):
    """Totals, which a workbook can add up for itself."""

    parts: Sequence[Mask] = ()  # For each, the forecast's rows that are in it.
    column: int = 0


def unit(line: Timeline) -> str:
    """A column of numbers may be named after its step, as Year is."""
    name, cadence = line.name.lower().removesuffix("s"), line.cadence
    is_named = name in ("year", "quarter", "month", "week", "day", "hour")
    return name if is_named and cadence.kind == "number" and cadence.step == 1 else cadence.unit


def periods(line: Timeline, count: int) -> str:
    """As it follows "the next"."""
    return unit(line) if count == 1 else counted(count, unit(line))


def _is_offered(stage: Stage, fit: DiagnosedFit) -> bool:
    """Round prices or areas have a step too, but their rows do not go up by it."""
    if (line := timeline(stage.study)) is None:
        return False
    if line.cadence.kind != "number" or _is_asked(stage, fit) or unit(line) != line.cadence.unit:
        return True
    moves = np.abs(np.diff(line.cadence.periods(fit.problem.sample.inputs[line.name])))
    return bool((moves == 1).sum() > (moves > 1).sum())


def _is_asked(stage: Stage, _: DiagnosedFit) -> bool:
    return bool(typed_count(stage.study))


def _work_out(stage: Stage, fit: DiagnosedFit) -> list[Answer]:
    if (forecast := asked_forecast(stage.study)) is None:
        return hint("A forecast gives each period that follows the data, and their total with its interval.")
    totals = [_totals(forecast)] if len(forecast.band.fit) > 1 else []
    return [*totals, _rows(stage, fit, forecast), _tested(forecast)]


def _rows(stage: Stage, fit: DiagnosedFit, forecast: Forecast) -> Answer:
    answer = predictions(fit, forecast.rows, stage.rivals)
    # A period comes once, so only the interval for one new value applies. And all are beyond the data.
    value, line = len(forecast.rows), forecast.timeline
    shown = [[*row[: value + 2], *row[value + 3 : -1], row[-1].replace(BEYOND, "")] for row in answer.shown]
    full = [
        [*row[: value + 1], *row[value + 3 : -1], str(row[-1]).replace(BEYOND, "")] for row in answer.full
    ]
    shown[0][value + 1], full[0][value + 1 : value + 3] = "95% interval", ["low", "high"]
    for place, row in enumerate(shown[1:]):
        row[0] = _label(forecast, place % len(forecast.x))
    remarks = answer.remarks if forecast.band.low is None else warnings(fit, beyond=True)
    return Answer(ROWS, shown, full, [*_faults(forecast), *remarks], f"Each {unit(line)}:")


def _label(forecast: Forecast, place: int) -> str:
    x = forecast.x
    return (is_date(x) and forecast.timeline.cadence.label(x[place])) or cell_text(x, place)


def _faults(forecast: Forecast) -> Iterator[Remark]:
    line, fit, values = forecast.timeline, forecast.timeline.fit, forecast.band.fit
    if not np.isfinite(values).all():
        why = "The curve has no value for some of these rows."
        if not all(season.is_whole for season in fit.model.seasons):
            why = "The data have no row in some of these seasons. Add one, or fit a cycle of waves."
        elif fit.model.seasons:
            why = "The trend falls to 0 within this time. Let it change by a steady percentage instead."
        yield Remark(why, "problem")
    if ended := [name for k, name in enumerate(line.series_names) if k not in line.going]:
        recent = periods(line, line.cadence.usual_count)
        yield Remark(f"Left out, for having no row in the last {recent}: {listed(ended)}.", "plain")
    if (values < 0).any() and not (fit.observed < 0).any():
        yield Remark("The forecast goes below 0, which the data never do. Try another model.", "problem")


def _spans(forecast: Forecast) -> Iterator[tuple[str, Mask]]:
    """All the periods, and each calendar year that lies wholly among them."""
    line, x = forecast.timeline, forecast.x
    yield f"Next {periods(line, len(x))}", np.ones(len(x), bool)
    if x.dtype.kind == "M" and line.cadence.unit != "year":
        years = line.cadence.at(line.last + np.arange(len(x) + 2)).astype("datetime64[Y]")
        whole = [year for year in np.unique(years) if years[0] < year < years[-1]]
        spans = ((f"Year {year}", years[1:-1] == year) for year in whole[:_MOST_YEARS])
        yield from ((name, inside) for name, inside in spans if not inside.all())


def _totals(forecast: Forecast) -> Answer:
    line, series = forecast.timeline, forecast.timing.series
    fit, names, count = line.fit, line.series_names, len(forecast.x)
    if line.has_repeats:
        why = (
            f"There is no total, since the table has several rows for each {unit(line)}. If they are regions "
            "or the like, fit one curve for each. Otherwise add them up first."
        )
        return Answer(_TOTAL, remarks=[Remark(why, "problem")])
    parts = [([names[k]], series == k) for k in line.going] if line.kinds else []
    parts.insert(0, (["All together"] * bool(parts), series >= 0))
    wanted = [
        ([span, *name], own & np.tile(inside, len(line.going)), int(inside.sum()))
        for span, inside in _spans(forecast)
        for name, own in parts
    ]
    found = [(cells, forecast.total(rows), size) for cells, rows, size in wanted]
    header = ["period", *[", ".join(line.kinds)] * bool(line.kinds), f"total {heading(fit, fit.spec.y)}"]
    average = f"per {unit(line)}"
    shown = [[*cells, *_rounded(total), _rounded(total, size)[0]] for cells, total, size in found]
    full: list[list[Cell]] = [[*cells, *total, total.value / size] for cells, total, size in found]
    first, last = (_label(forecast, row) for row in (0, count - 1))
    return Sums(
        _TOTAL,
        [[*header, "95% interval", average], *shown],
        [[*header, "low", "high", average], *full],
        list(_remarks(forecast, found[0][1])),
        f"From {first} to {last}:" if count > 1 else f"{first}:",
        [rows for _, rows, _ in wanted],
        len(header) - 1,
    )


def _rounded(total: Total, divisor: int = 1) -> list[str]:
    if not np.isfinite(total.value):
        return [UNDEFINED, UNDEFINED]
    if total.low is None or total.high is None:
        return rounded(total.value / divisor, (None, None))
    return rounded(total.value / divisor, (total.low / divisor, total.high / divisor))


def _remarks(forecast: Forecast, total: Total) -> Iterator[Remark]:
    if total.low is None or total.high is None:
        return
    line, rival = forecast.timeline, forecast.rival
    runs = f", and for neighbouring {unit(line)}s that miss together" * forecast.totals.allows_for_runs
    yield Remark(f"The interval allows for scatter and for the curve's uncertainty{runs}.")
    other = rival.totals.of(np.ones(len(forecast.band.fit), bool)).value if rival else np.nan
    if rival and abs(other - total.value) > _NOTABLE * (total.high - total.low):
        figure = with_unit(_rounded(total._replace(value=other))[0], line.fit.units.get(line.fit.spec.y, ""))
        yield Remark(
            f"It is widened because the trend might change by a steady {rival.growth} instead. "
            f"The total would then be about {figure}."
        )


def _tested(forecast: Forecast) -> Answer:
    line, test = forecast.timeline, forecast.backtest
    if test is None:
        return Answer(_TEST, remarks=[Remark("There are too few rows to try this model on the last ones.")])
    y_unit, actual = line.fit.units.get(line.fit.spec.y, ""), float(test.observed.sum())
    repeating = "repeating the last value" if test.cycle == "value" else f"repeating the {test.cycle} before"
    rows = [
        (
            name,
            float(np.abs(values - test.observed).mean()),
            float(values.sum()),
            float(values.sum()) - actual,
        )
        for name, values in (("This model", test.modelled), (repeating.capitalize(), test.repeated))
    ]

    rounding = 1e-9 * np.abs(test.observed).sum()

    def size(value: float, digits: int = 3) -> str:
        return with_unit(significant(value if abs(value) > rounding else 0.0, digits), y_unit)

    def gap(value: float) -> str:
        if abs(value) <= rounding:
            return "none"
        is_share = actual > 0 and test.observed.min() >= 0
        amount = f"{significant(100 * abs(value) / actual, 2)}%" if is_share else size(abs(value))
        return f"{amount} too {'high' if value > 0 else 'low'}"

    header = ["forecast by", "average miss", "total", "miss of the total"]
    shown = [[name, size(miss), size(total, 4), gap(error)] for name, miss, total, error in rows]
    gaps = f" in {counted(len(test.observed), 'row')}" * bool(
        len(test.observed) != test.periods * len(line.going)
    )
    return Answer(
        _TEST,
        [header, *shown],
        [header, *rows],
        [_verdict(test, rows[0][1], rows[1][1], repeating)],
        f"Fitted without the last {periods(line, test.periods)}, "
        f"whose real total was {size(actual, 4)}{gaps}:",
    )


def _verdict(test: Backtest, modelled: float, repeated: float, repeating: str) -> Remark:
    rounding = 1e-9 * np.abs(test.observed).max()
    if modelled > _ALIKE * repeated + rounding:
        return Remark(f"This model would have done worse than {repeating}.", "problem")
    how = "better than" if repeated > _ALIKE * modelled + rounding else "about as well as"
    return Remark(f"This model would have done {how} {repeating}.", "plain")


USE = Use("Forecast", _work_out, _is_asked, _is_offered)
