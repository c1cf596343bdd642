"""The workbook's own chart. It reads cells that are formulas, so it follows the data and the coefficients.

Its words are read from cells too, since XlsxWriter would take a name such as Data!A1 for a reference.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from lsviz.analysis.results.fit import Band, Fit
from lsviz.arrays import Rows, Vector
from lsviz.charts.axes import spread, titled
from lsviz.charts.layout.ticks import round_ends
from lsviz.charts.parts import Axis
from lsviz.charts.pictures.limited_axes import figure_stage
from lsviz.charts.stage import Stage, columns_at
from lsviz.charts.styles import DATA, FIT, QUIET
from lsviz.charts.views.fit_marks import samples
from lsviz.charts.views.forecast import room_across, room_up
from lsviz.documents.derived import DAY
from lsviz.documents.forecasting import drawn_forecast
from lsviz.documents.study import Study
from lsviz.documents.table import is_date, positions
from lsviz.export.dates import EXCEL_FIRST_DAY, excel_serial
from lsviz.export.rows import Listing, disclosure

MOST_POINTS = 5_000  # Spreadsheets crawl with more.
ROWS_COVERED = 23
_SIZE = {"width": 760, "height": 440}
_SYMBOLS = ("circle", "square", "triangle", "diamond")
_YEAR = 365.25
_NAMES = ("x axis", "y axis", "title")


class _Run(NamedTuple):
    """Neighbouring rows of a sheet, which are one series."""

    name: str
    colour: str
    rows: Rows


@dataclass(eq=False)
class WorkbookChart:
    """With one x it has the points and the curve. With any other number, observed against fitted."""

    study: Study
    fit: Fit
    listed: Listing

    def __post_init__(self) -> None:
        self.stage: Stage = figure_stage(Stage(self.study))
        self.x = self.study.axes[0] if len(self.study.axes) == 1 else None
        if self.x and is_date(cells := self.listed.columns[self.x]) and (cells < EXCEL_FIRST_DAY).any():
            self.x = None  # The Data sheet holds these dates as text.
        self.series = self.stage.series() if self.x else []
        forecast = drawn_forecast(self.study)
        self.ahead = room_across(forecast)
        view, self.up = self.stage.view, self.stage.y_axis(room_up(forecast))
        self.across = self.up
        if self.x:
            self.across = self.stage.framing.column_axis(
                self.study, self.x, view.x_label, view.log_x, self.ahead
            )

    def curve(self) -> Listing | None:
        """Rows along each group's curve, for a sheet with the same formulas as the data's."""
        if self.x is None:
            return None
        axis, measured = self.across, positions(self.fit.columns[self.x][self.fit.rows])
        extended = measured.max() + self.stage.view.extend * np.ptp(measured)
        ends = np.clip([measured.min(), max([extended, *(x.max() for x in self.ahead)])], *axis.range)
        typed = self.stage.view.figure.limits_of(self.x)
        low, high = np.where([typed.low is None, typed.high is None], ends, axis.range).tolist()
        if self.fit.model.seasons:  # From period to period, as on the board.
            x = samples(self.fit, Axis("", "", (low, high), axis.kind))
            x = x[(low <= x) & (x <= high)]
        else:
            x = spread(Axis("", "", (low, high), axis.kind), samples(self.fit, axis).size)
        parts = [columns_at(self.fit, {self.x: x}, series) for series in self.series]
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        y = self.fit.curve(columns)
        if self.up.kind == "log":
            y = np.where(y > 0, y, np.nan)
        return Listing(np.arange(y.size), columns, np.empty(0), y, np.ones(y.size, dtype=bool), Band(y))

    def insert(self, book: Any, sheet: Any, row: int, curve: Listing | None) -> None:
        """Adds the Points sheet, and puts the chart in `sheet` from that row down."""
        cells, chart = book.add_worksheet("Points"), book.add_chart({"type": "scatter"})
        runs, step = self._runs()
        self._write_points(book, cells, runs)
        words = [self.across.title if self.x else f"fitted {self.up.title}", self.up.title, self._title(step)]
        words += [*(run.name for run in runs), "fit"]
        cells.write_string(0, 6, "the chart's words", book.add_format({"bold": True, "bottom": 1}))
        cells.set_column(0, 6, 18)
        for place, text in enumerate(words, 1):
            cells.write_string(place, 6, text)

        first = 1
        for index, run in enumerate(runs):
            chart.add_series(
                self._points(run, index, first) | {"name": ["Points", len(_NAMES) + 1 + index, 6]}
            )
            first += run.rows.size
        lines = self._lines(curve)
        for line in lines:
            chart.add_series(line | {"name": ["Points", len(words), 6], "marker": {"type": "none"}})

        (x, y), y_name = self._places(), self.study.spec.y
        chart.set_x_axis(self._axis(self.across, self.x or y_name, x) | {"name": ["Points", 1, 6]})
        chart.set_y_axis(self._axis(self.up, y_name, y) | {"name": ["Points", 2, 6]})
        chart.set_title({"name": ["Points", 3, 6], "name_font": {"size": 11, "bold": False}})
        # Each curve has its points' colour, so the legend need not name it again.
        repeats = list(range(len(runs), len(runs) + len(lines))) if len(lines) > 1 else []
        chart.set_legend({"position": "bottom", "delete_series": repeats})
        chart.set_size(_SIZE)
        sheet.insert_chart(row, 0, chart, {"description": "The points and the fit"})

    def _runs(self) -> tuple[list[_Run], int]:
        """The Data sheet's rows, by group and with those not fitted last. Also how many each stands for."""
        x, y = self._places()
        drawable = np.isfinite(x) & np.isfinite(y)
        for axis, values in ((self.across, x), (self.up, y)):
            drawable &= values > 0 if axis.kind == "log" else True
        fitted = drawable & np.isin(self.listed.rows, self.fit.rows)
        step = math.ceil(np.count_nonzero(drawable) / MOST_POINTS) or 1
        runs = []
        for series in self.stage.series():
            own = fitted.copy()
            for name, value in series.fixed.items():
                own &= self.listed.columns[name] == value
            runs.append(_Run(series.name or "points", series.colour or DATA, np.flatnonzero(own)[::step]))
        runs.append(_Run("not fitted", "", np.flatnonzero(drawable & ~fitted)[::step]))
        return [run for run in runs if run.rows.size], step

    def _places(self) -> tuple[Vector, Vector]:
        if self.x is None:
            return self.listed.band.fit, self.listed.observed
        cells = self.listed.columns[self.x]
        return excel_serial(cells) if is_date(cells) else cells, self.listed.observed

    def _write_points(self, book: Any, sheet: Any, runs: list[_Run]) -> None:
        names, rows = (
            list(self.listed.columns),
            np.concatenate([np.empty(0, int), *(run.rows for run in runs)]),
        )
        sources = (names.index(self.x) if self.x else len(names), names.index(self.fit.spec.y))
        titles = [self.x or "fitted", self.fit.spec.y]
        date = book.add_format({"num_format": "yyyy-mm-dd hh:mm"}) if self.across.kind == "date" else None
        for place, (source, values) in enumerate(zip(sources, self._places(), strict=True)):
            for line, row in enumerate(rows.tolist(), 1):
                formula = f"Data!{xl_col_to_name(source)}{row + 2}"
                sheet.write_formula(line, place, formula, None if place else date, float(values[row]))
        for name, sigma in self._sigmas().items():
            whole = np.zeros(self.study.shown.size)
            whole[self.fit.rows] = sigma
            sheet.write_column(1, len(titles), whole[self.listed.rows[rows]].tolist())
            titles.append(f"± {name}")
        for place, title in enumerate(titles):
            title = titled(title, self.fit.units.get(title, ""))
            sheet.write_string(
                0, place, title, book.add_format({"bold": True, "bottom": 1, "align": "right"})
            )

    def _sigmas(self) -> dict[str, Vector]:
        """That of y, and then that of x."""
        sigma_x = self.fit.sigma_x if self.x and self.across.kind != "date" else None
        given = ((self.fit.spec.y, self.fit.sigma), (self.x or "", sigma_x))
        return {name: sigma for name, sigma in given if sigma is not None}

    def _points(self, run: _Run, index: int, first: int) -> dict[str, Any]:
        def column(place: int) -> list[Any]:
            return ["Points", first, place, first + run.rows.size - 1, place]

        marker = {
            "type": _SYMBOLS[index % len(_SYMBOLS)] if run.colour else "circle",
            "size": 6 if self.listed.rows.size <= 300 else 3,
            "border": {"color": run.colour or QUIET},
            "fill": {"color": run.colour} if run.colour else {"none": True},
        }
        series = {"categories": column(0), "values": column(1), "marker": marker, "line": {"none": True}}
        for place, name in enumerate(self._sigmas() if run.colour else (), 2):
            letter = xl_col_to_name(place)
            cells = f"=Points!${letter}${first + 1}:${letter}${first + run.rows.size}"
            bars = {
                "type": "custom",
                "plus_values": cells,
                "minus_values": cells,
                "line": {"color": run.colour},
            }
            series["x_error_bars" if name == self.x else "y_error_bars"] = bars
        return series

    def _lines(self, curve: Listing | None) -> list[dict[str, Any]]:
        if curve is None:
            count = sum(run.rows.size for run in self._runs()[0])
            fitted = ["Points", 1, 0, max(count, 1), 0]
            return [{"categories": fitted, "values": fitted, "line": {"color": FIT, "width": 2}}]
        names, size, lines = list(curve.columns), curve.rows.size // len(self.series), []
        for index, series in enumerate(self.series):
            first, last = index * size + 1, (index + 1) * size
            x, y = (["Curve", first, place, last, place] for place in (names.index(self.x or ""), len(names)))
            lines.append({"categories": x, "values": y, "line": {"color": series.colour or FIT, "width": 2}})
        return lines

    def _title(self, step: int) -> str:
        notes = disclosure(self.study)[0 if self.study.alterations else 1 :]
        notes += [f"One point in {step:,} is drawn."] * (step > 1)
        usual = f"{self.fit.spec.y} against {self.x or 'its fitted value'}"
        return "\n".join(filter(None, [self.stage.view.title or usual, " ".join(notes)]))

    def _axis(self, axis: Axis, column: str, values: Vector) -> dict[str, Any]:
        """A spreadsheet would start most axes at 0, and counts its marks from whichever end it is given."""
        typed, look = self.stage.view.figure.limits_of(column), _scale(axis, values)
        if axis.kind == "date":
            look["num_format"] = _date_format(axis)
        for key, end, given in zip(("min", "max"), axis.range, (typed.low, typed.high), strict=True):
            if end == given:
                look[key] = _serial(end) if axis.kind == "date" else end
        grid = {"visible": True, "line": {"color": "#e6e8ec"}}
        plain = {"num_format": "General", "label_position": "low", "name_font": {"bold": False}}
        return plain | {"major_gridlines": grid, "crossing": look["min"]} | look


def _scale(axis: Axis, values: Vector) -> dict[str, Any]:
    low, high = axis.range
    if axis.kind == "date" and high - low > 2 * _YEAR * DAY:
        first = np.datetime64(round(low), "ms").astype("datetime64[Y]")
        start = max(float(excel_serial(first)) + 1, 0)  # On the 2nd, so that leap years move no mark back.
        return {
            "min": start,
            "max": _serial(high),
            "major_unit": _YEAR * math.ceil((high - low) / DAY / _YEAR / 9),
        }
    if axis.kind == "date":
        return {"min": _serial(low), "max": _serial(high)}
    start, end = round_ends(axis)
    start = start if (values < 0).any() or high <= 0 else max(start, 0)
    return {"min": start, "max": end} | ({"log_base": 10} if axis.kind == "log" else {})


def _serial(place: float) -> float:
    return float(excel_serial(np.datetime64(round(place), "ms")))


def _date_format(axis: Axis) -> str:
    days = (axis.range[1] - axis.range[0]) / DAY
    forms = {2 * _YEAR: "yyyy", 8: "yyyy-mm-dd", 0.1: "mm-dd hh:mm", 0: "hh:mm:ss"}
    return next(form for longer_than, form in forms.items() if days > longer_than)
