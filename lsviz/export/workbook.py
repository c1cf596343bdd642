"""A workbook in which fitted values and residuals are formulas of the coefficient cells.

Text is always written as text, and no formula holds any of it: a level of a category is read from a title.
"""

import io
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import xlsxwriter
from numpy.typing import NDArray
from xlsxwriter.utility import xl_col_to_name

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.fitting.predictors import labels, loosely_read
from lsviz.analysis.forecast import Forecast
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.statistics import Estimate
from lsviz.charts.axes import titled
from lsviz.charts.html import readout
from lsviz.charts.stage import Stage
from lsviz.documents.document import changed
from lsviz.documents.forecasting import drawn_forecast
from lsviz.documents.study import Study
from lsviz.documents.table import cell_text, is_date, is_text
from lsviz.documents.teaching.layers import Layers
from lsviz.errors import LsvizError
from lsviz.export.dates import EXCEL_FIRST_DAY, excel_elapsed, excel_if_seen, excel_seasons, excel_serial
from lsviz.export.live import LiveModel, live_model
from lsviz.export.method import paragraph
from lsviz.export.rows import Listing, changes, disclosure, listing
from lsviz.export.spreadsheets import LONGEST_FORMULA
from lsviz.export.workbook_chart import ROWS_COVERED, WorkbookChart
from lsviz.formulas import algebra
from lsviz.formulas.printing import show
from lsviz.models.bound import indicator, weighted_sum
from lsviz.uses import forecasting
from lsviz.uses.answer import Answer
from lsviz.uses.catalogue import kept_answers

MOST_BYTES = 950_000_000  # Of memory: it is put together there, so that no visitor's data reach the disk.
_CELL_BYTES, _CHARACTER_BYTES = 300, 5  # What XlsxWriter takes at its peak.
_RESULTS = 4  # fitted, residual, row and status
_OPENED_AT = ("Runs", "Peaks", "Samples")  # The fit is only the way to these, so the workbook opens at them.
_ROW = "#"  # Stands for the row's number in a formula.


class _SheetColumn(NamedTuple):
    title: str
    values: Sequence[Any]  # Beside a formula, its result, for viewers that do not calculate.
    formulas: Sequence[str] | None = None
    style: str = "General"


def make(study: Study, fit: DiagnosedFit) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        model = live_model(fit)
        cells, room = _fit_sheet(book, study, fit, model)
        chart = WorkbookChart(study, fit, listing(study, fit))
        sheets = {"Data": list(_data(chart.listed, fit, model, cells))}
        if altered := changes(study):
            numbers, whats, details = zip(*altered, strict=True)
            numbered = _SheetColumn("row", [row + 1 for row in numbers])
            sheets["Changes"] = [numbered, _SheetColumn("change", whats), _SheetColumn("values", details)]
        if curve := chart.curve():
            sheets["Curve"] = list(_data(curve, fit, model, cells))
        _check_memory([column for columns in sheets.values() for column in columns])
        for name, columns in sheets.items():
            _table_sheet(book, name, columns)
        revealed = study.showing(changed(study.document, "view.layers", Layers()))
        forecast = drawn_forecast(revealed)
        for answer in kept_answers(Stage(revealed)):
            columns = [_SheetColumn(str(title), cells) for title, *cells in zip(*answer.full, strict=True)]
            if forecast and answer.title == forecasting.ROWS:
                columns = _forecast(forecast, columns, model, cells)
            elif forecast and isinstance(answer, forecasting.Sums):
                columns = _sums(forecast, answer, columns)
            _answer_sheet(book, answer, columns)
            if answer.title in _OPENED_AT and answer.full:
                book.get_worksheet_by_name(answer.title).activate()
        chart.insert(book, book.get_worksheet_by_name("Fit"), room, curve)
    return file.getvalue()


def _check_memory(columns: list[_SheetColumn]) -> None:
    """Long formulas and texts can outweigh the cells, which `files` has already counted."""
    rows = len(columns[0].values)
    formulas = Counter(formula for column in columns for formula in column.formulas or ())
    texts = {cell for column in columns for cell in column.values if isinstance(cell, str)}
    characters = sum(len(formula.replace(_ROW, str(rows))) * count for formula, count in formulas.items())
    characters += sum(len(text) for text in texts)
    needed = _CELL_BYTES * sum(len(column.values) for column in columns) + _CHARACTER_BYTES * characters
    if needed > MOST_BYTES:
        raise LsvizError(
            f"Workbook: there is room for about {rows * MOST_BYTES // needed:,} rows of these formulas and "
            f"texts, and the table has {rows:,}. Export it as CSV, or filter the rows."
        )


def _fit_sheet(book: Any, study: Study, fit: DiagnosedFit, model: LiveModel) -> tuple[dict[str, str], int]:
    """Returns the address of each coefficient that the formulas use, and the row left for the chart."""
    sheet = book.add_worksheet("Fit")
    sheet.set_column(0, 0, 26)
    sheet.set_column(1, 5, 20)
    heading = book.add_format({"bold": True, "bottom": 1})
    over_numbers = book.add_format({"bold": True, "bottom": 1, "align": "right"})
    live = book.add_format({"bg_color": "#FFF2CC"})
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    row = 0

    def line(*cells: Any, styles: Sequence[Any] = ()) -> None:
        nonlocal row
        for column, cell in enumerate(cells):
            _write(sheet, row, column, cell, styles[column] if column < len(styles) else None)
        row += 1

    def prose(text: str) -> None:
        sheet.set_row(row, min(15 * math.ceil(len(text) / 95) + 3, 409))
        sheet.merge_range(row, 0, row, 4, "", wrapped)
        line(text, styles=[wrapped])

    def coefficient(name: str, value: float | None, *rest: float | str | None, is_live: bool) -> None:
        if is_live:
            addresses[name], value = f"Fit!$B${row + 1}", model.values[name]
        line(name, value, *rest, styles=[None, live if is_live else None])

    addresses: dict[str, str] = {}
    titles = [heading, *[over_numbers] * 5]
    figures = ["value", "standard error", "low 95%", "high 95%", *["textbook error"] * bool(fit.allowance)]

    def errors(each: Estimate, textbook: Estimate) -> list[float | str | None]:
        ends = ["no limit" if end in (-math.inf, math.inf) else end for end in (each.low, each.high)]
        return [each.stderr, *ends, textbook.stderr if fit.allowance else None]

    for text in (*readout.equation_lines(fit), *(f"where {text}" for text in fit.where)):
        line(text, styles=[book.add_format({"bold": True})])
    line(" ".join(disclosure(study)))
    line()
    line("coefficient", *figures, styles=titles)
    for each, textbook in zip(fit.coefficients, fit.textbook.coefficients, strict=True):
        coefficient(each.name, each.value, *errors(each, textbook), is_live=not model.is_centred)
    if fit.allowance:
        line(readout.allowed_for(fit))
    if model.is_centred:
        line()
        prose("Those would lose digits in a spreadsheet, so its formulas use the same curve about a centre.")
        line("term", "coefficient", styles=titles)
        for name in model.values:
            coefficient(name, None, is_live=True)
    if fit.quantities:
        line()
        line("derived", *figures, styles=titles)
        for each, textbook in zip(fit.quantities, fit.textbook.quantities, strict=True):
            line(each.name, each.value, *errors(each, textbook))
    line()
    scores = {"n": fit.n, "R²": fit.r_squared, "typical miss": fit.typical_miss, "χ²": fit.chi2}
    for name, score in scores.items():
        if score is not None:
            line(name, score)
    line()
    prose("Change a shaded cell, and the chart and the Data sheet follow. New data do not redo the fit.")
    room, row = row, row + ROWS_COVERED
    for text in (*(note.text for note in fit.notes), paragraph(study, fit)):
        prose(text)
    return addresses, room


def _data(
    listed: Listing, fit: Fit, model: LiveModel, coefficients: dict[str, str], gap: int = 0
) -> Iterator[_SheetColumn]:
    """The table's columns and the results, then the steps on the way to them. A curve has no y.

    The formulas expect `gap` other columns to be put before the steps.
    """
    has_y = fit.spec.y in listed.columns
    numeric = (*fit.problem.sample.encoding.numeric, fit.spec.y)
    for name, cells in listed.columns.items():
        title = name if is_text(cells) else titled(name, fit.units.get(name, ""))
        yield _given(title, cells, name in numeric)

    cells_of = {name: f"{xl_col_to_name(k)}{_ROW}" for k, name in enumerate(listed.columns)}
    first = len(cells_of)
    steps = _steps(listed, fit, cells_of, first + (_RESULTS if has_y else 1) + gap)
    curves = {group: model.formula(group, cells_of, coefficients) for group in fit.groups or [None]}
    last_row = str(listed.rows.size + 1)
    if any(len(curve.replace(_ROW, last_row)) > LONGEST_FORMULA for curve in curves.values()):
        raise LsvizError("This model is too long for a spreadsheet's cell. Export it as CSV or as a script.")
    groups = labels(listed.columns[fit.spec.group]) if fit.spec.group else [None] * listed.rows.size

    yield _SheetColumn("fitted", listed.band.fit.tolist(), [curves.get(group, "") for group in groups])
    if has_y:
        residuals = [f"{cells_of[fit.spec.y]}-{xl_col_to_name(first)}{_ROW}"] * listed.rows.size
        yield _SheetColumn("residual", (listed.observed - listed.band.fit).tolist(), residuals)
        yield _SheetColumn("row", (listed.rows + 1).tolist())
        yield _SheetColumn("status", listed.status.tolist())
    yield from steps


def _given(title: str, cells: NDArray[Any], is_numeric: bool) -> _SheetColumn:
    if is_text(cells) and is_numeric:  # Numbers with a slip among them.
        numbers = loosely_read(cells)
        return _SheetColumn(title, np.where(np.isnan(numbers), cells, numbers).tolist())
    if not is_date(cells):
        return _SheetColumn(title, cells.tolist())
    if (cells < EXCEL_FIRST_DAY).any():
        return _SheetColumn(title, [cell_text(cells, row) for row in range(cells.size)])
    days = excel_serial(cells)
    return _SheetColumn(title, days.tolist(), style="yyyy-mm-dd" + " hh:mm:ss" * bool((days % 1 > 0).any()))


def _steps(listed: Listing, fit: Fit, cells: dict[str, str], first: int) -> list[_SheetColumn]:
    """A column for each number that the model reads and the table does not hold. Each is added to `cells`."""
    values = fit.model.variables(fit.inputs({name: c[listed.readable] for name, c in listed.columns.items()}))
    steps: list[_SheetColumn] = []

    def next_cell() -> str:
        return f"{xl_col_to_name(first + len(steps))}{_ROW}"

    def add(name: str, title: str, formula: str | None) -> None:
        results = np.full(listed.rows.size, np.nan)
        results[listed.readable] = values[name]
        cells[name] = next_cell()
        steps.append(_SheetColumn(title, results.tolist(), [formula] * results.size if formula else None))

    for season in fit.model.seasons:
        cell, is_text_there = cells[season.column], (listed.columns[season.column] < EXCEL_FIRST_DAY).any()
        for label, test in excel_seasons(cell, season).items():
            add(label, label, None if is_text_there else excel_if_seen(cell, season, test))
    for name, scale in fit.dates.items():
        formula = excel_elapsed(cells[name], scale)
        is_text_there = (listed.columns[name] < EXCEL_FIRST_DAY).any()
        add(name, f"{name} in {scale.description}", None if is_text_there else formula)
    for name, levels in fit.problem.sample.encoding.levels.items():
        for level in levels if name != fit.spec.group else ():
            its_title, own_title = (cell.replace(_ROW, "$1") for cell in (cells[name], next_cell()))
            test = f'EXACT({its_title}&" = "&{cells[name]},{own_title})'
            add(indicator(name, level), indicator(name, level), f"IF({test},1,0)")
    for function, spelling in fit.model.spellings.items():
        label = algebra.columns(function)[0]
        add(label, label, show(weighted_sum(spelling), "excel", cells))
    return steps


def _forecast(
    forecast: Forecast, plain: list[_SheetColumn], model: LiveModel, coefficients: dict[str, str]
) -> list[_SheetColumn]:
    """The answer's columns, with real dates, and values that follow the coefficients."""
    value, size = len(forecast.rows), len(forecast.band.fit)
    none = np.empty(0)
    listed = Listing(np.arange(size), dict(forecast.rows), none, none, np.ones(size, bool), forecast.band)
    rest = plain[value + 1 :]
    live = list(_data(listed, forecast.timeline.fit, model, coefficients, len(rest)))
    return [*live[:value], live[value]._replace(title=plain[value].title), *rest, *live[value + 1 :]]


def _sums(forecast: Forecast, answer: forecasting.Sums, plain: list[_SheetColumn]) -> list[_SheetColumn]:
    """The totals and the averages, from the forecast's own sheet."""
    values, own = xl_col_to_name(len(forecast.rows)), xl_col_to_name(answer.column)
    sums, averages = [], []
    for part in answer.parts:
        stretches = np.flatnonzero(np.diff(part, prepend=False, append=False)).reshape(-1, 2)
        ranges = (f"SUM({forecasting.ROWS}!{values}{a + 2}:{values}{b + 1})" for a, b in stretches)
        sums.append("+".join(ranges))
        averages.append(f"{own}{_ROW}/{np.unique(forecast.timing.periods[part]).size}")
    live = {answer.column: sums, len(plain) - 1: averages}
    return [column._replace(formulas=live.get(place)) for place, column in enumerate(plain)]


def _answer_sheet(book: Any, answer: Answer, columns: list[_SheetColumn]) -> None:
    """Its words stand beside the table, which can then be sorted."""
    words = [*filter(None, [answer.lead]), *(remark.text for remark in answer.remarks)]
    sheet = _table_sheet(book, answer.title, columns)
    if answer.full and len(columns) > len(answer.full[0]):  # The steps on the way to a formula.
        sheet.set_column(len(answer.full[0]), len(columns) - 1, None, None, {"hidden": True})
    fixed = "The intervals" if any(column.formulas for column in columns) else "These values"
    for row, text in enumerate([*words, f"{fixed} do not follow the coefficient cells."]):
        sheet.write_string(row + 1, len(columns) + 1, text)


def _table_sheet(book: Any, name: str, columns: list[_SheetColumn]) -> Any:
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    styles = []
    for place, column in enumerate(columns):
        texts = [cell for cell in column.values[:100] if isinstance(cell, str)]
        sheet.set_column(place, place, min(max(12, *map(len, (column.title, column.style, *texts))) + 2, 60))
        look = {"align": "left", "indent": 1} if texts else {"align": "right"}
        # A style costs time in every cell, and plain numbers need none.
        styled = texts or column.style != "General"
        styles.append(book.add_format(look | {"num_format": column.style}) if styled else None)
        _write(sheet, 0, place, column.title, book.add_format(look | {"bold": True, "bottom": 1}))
    for row, cells in enumerate(zip(*(column.values for column in columns), strict=True), start=1):
        for place, (column, cell) in enumerate(zip(columns, cells, strict=True)):
            if column.formulas is None:
                _write(sheet, row, place, cell, styles[place])
            elif math.isfinite(cell):
                sheet.write_formula(
                    row, place, column.formulas[row - 1].replace(_ROW, str(row + 1)), None, cell
                )
    return sheet


def _write(sheet: Any, row: int, column: int, cell: str | float | None, style: Any) -> None:
    """Never XlsxWriter's own `write`, which takes text that looks like a formula or a link for one."""
    if isinstance(cell, str):
        sheet.write_string(row, column, cell, style)
    elif cell is not None and math.isfinite(cell):
        sheet.write_number(row, column, cell, style)
