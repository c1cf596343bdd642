"""The fitted equation in the forms that other programs take, with whatever its names stand for."""

from collections.abc import Callable

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.prediction import axes, categories
from lsviz.documents.table import is_date
from lsviz.errors import LsvizError
from lsviz.export.dates import (
    excel_date,
    excel_elapsed,
    excel_if_seen,
    excel_seasons,
    python_elapsed,
    python_part,
)
from lsviz.export.excel_arithmetic import guarded
from lsviz.export.spreadsheets import LONGEST_FORMULA
from lsviz.formulas.printing import identifiers, latex_text, show
from lsviz.formulas.tree import Column, Expr
from lsviz.models.bound import indicator


def as_text(fit: Fit) -> str:
    """Each equation is on a line of its own, and can be typed back in as a formula."""
    lines = []
    for group, equation in zip(_sides(fit), fit.equations("text"), strict=True):
        lines += [equation] if group is None else [f"For {fit.spec.group} = {group}:", equation]
    return "\n".join([*lines, *(f"where {meaning}" for meaning in _meanings(fit))])


def as_latex(fit: Fit) -> str:
    """For math mode, with amsmath."""
    tests = [*_indicators(fit), *(label for season in fit.model.seasons for label in season.labels)]
    names = {name: rf"\left[{latex_text(name)}\right]" for name in tests}
    y, meanings = show(Column(fit.spec.y), "latex"), _meanings(fit)
    sides = {group: show(side, "latex", names) for group, side in _sides(fit).items()}
    if not fit.groups and not meanings:
        return f"{y} = {sides[None]}"
    lines = [
        f"{y} &= {side}" + ("" if group is None else f" && {latex_text(f'for {fit.spec.group} = {group}')}")
        for group, side in sides.items()
    ]
    lines += [f"& {latex_text(f'where {meaning}')}" for meaning in meanings]
    return "\n".join([r"\begin{aligned}", " \\\\\n".join(lines), r"\end{aligned}"])


def excel_cells(fit: Fit, row: int = 2) -> dict[str, str]:
    """Where the formula looks for each x, and then for the group: A2, B2 and so on."""
    from xlsxwriter.utility import xl_rowcol_to_cell

    return {name: xl_rowcol_to_cell(row - 1, place) for place, name in enumerate(fit.spec.inputs)}


def as_excel(fit: Fit, cells: dict[str, str] | None = None) -> str:
    """One formula for every group, which can be filled down beside the columns of `cells`."""
    cells = cells or excel_cells(fit)

    def holds(name: str, level: str) -> str:
        if is_date(fit.columns[name]):
            return f"{cells[name]}={excel_date(np.datetime64(level))}"
        quoted = level.replace('"', '""')
        return f'EXACT({cells[name]},"{quoted}")'  # A plain = would take "a" and "A" for the same.

    names = cells | {name: f"IF({holds(*test)},1,0)" for name, test in _indicators(fit).items()}
    names |= {name: excel_elapsed(cells[name], scale) for name, scale in fit.dates.items()}
    for season in fit.model.seasons:
        names |= excel_seasons(cells[season.column], season)
    formula = "NA()"
    for group, side in reversed(_sides(fit).items()):
        own = guarded(side, fit, names, {})
        formula = own if group is None else f"IF({holds(str(fit.spec.group), group)},{own},{formula})"
    for name, levels in _texts(fit).items():  # A value that was not fitted would pass for the baseline.
        formula = f"IF(OR({','.join(holds(name, level) for level in levels)}),{formula},NA())"
    for season in fit.model.seasons:
        formula = excel_if_seen(cells[season.column], season, formula)
    if len(formula) > LONGEST_FORMULA:
        raise LsvizError("This equation is too long for an Excel cell. Use fewer terms or groups.")
    return f"={formula}"


def as_python(fit: Fit) -> str:
    """A function `predict` of single values or arrays, which needs nothing from lsviz."""
    variables = identifiers(fit.spec.inputs, reserved=["predict"])

    def holds(name: str, level: str) -> str:
        kind = fit.columns[name].dtype.kind
        value = repr(level) if kind in "OU" else f"np.datetime64({level!r})" if kind == "M" else level
        return f"({variables[name]} == {value})"

    names = variables | {name: f"(1.0*{holds(*test)})" for name, test in _indicators(fit).items()}
    body = [f"{variable} = {_python_input(fit, name, variable)}" for name, variable in variables.items()]
    parts = identifiers((season.part for season in fit.model.seasons), variables.values())
    for season in fit.model.seasons:
        part, dates = parts[season.part], f'np.asarray({variables[season.column]}, dtype="datetime64[us]")'
        body.insert(0, f"{part} = {python_part(dates, season.part)}")
        names |= {label: f"({part} == {k})" for label, k in zip(season.labels, season.numbers, strict=True)}
    sides = {group: show(side, "python", names) for group, side in _sides(fit).items()}
    for season in (each for each in fit.model.seasons if not each.is_whole):
        is_known = f"np.isin({parts[season.part]}, {list(season.numbers)})"
        sides = {group: f"np.where({is_known}, {side}, np.nan)" for group, side in sides.items()}
    for name, levels in _texts(fit).items():
        is_known = f"np.isin({variables[name]}, {list(map(str, levels))!r})"
        sides = {group: f"np.where({is_known}, {side}, np.nan)" for group, side in sides.items()}
    if fit.spec.group:
        tests = ", ".join(holds(fit.spec.group, group) for group in fit.groups)
        body += ["return np.select(", f"    [{tests}],", "    ["]
        body += [*(f"        {side}," for side in sides.values()), "    ],", "    np.nan,", ")"]
    else:
        body.append(f"return {sides[None]}")
    special = any("scipy.special." in side for side in sides.values())
    head = ["import numpy as np", *["import scipy.special"] * special, "", ""]
    signature = f"def predict({', '.join(variables.values())}):"
    return "\n".join([*head, signature, *(f"    {line}" for line in body), ""])


FORMS: dict[str, Callable[[Fit], str]] = {
    "text": as_text,
    "LaTeX": as_latex,
    "Excel": as_excel,
    "Python": as_python,
}


def _sides(fit: Fit) -> dict[str | None, Expr]:
    return {group: fit.rounded(group) for group in fit.groups or (None,)}


def _texts(fit: Fit) -> dict[str, tuple[str, ...]]:
    return {name: levels for name, levels in categories(fit).items() if name != fit.spec.group}


def _indicators(fit: Fit) -> dict[str, tuple[str, str]]:
    """The inputs that stand for one value of a text predictor, with that column and value."""
    return {indicator(name, level): (name, level) for name, levels in _texts(fit).items() for level in levels}


def _meanings(fit: Fit) -> list[str]:
    dates = [f"{name} is in {scale.description}" for name, scale in fit.dates.items()]
    texts = [
        f"each {name} = ... counts 1 if it is true and 0 if not, and {name} is one of: {', '.join(levels)}"
        for name, levels in _texts(fit).items()
    ]
    return [*dates, *texts, *(season.description for season in fit.model.seasons)]


def _python_input(fit: Fit, name: str, variable: str) -> str:
    if not is_date(fit.columns[name]):
        return f"np.asarray({variable}, dtype=float)" if name in axes(fit) else f"np.asarray({variable})"
    dates = f'np.asarray({variable}, dtype="datetime64[us]")'
    return python_elapsed(dates, fit.dates[name]) if name in fit.dates else dates
