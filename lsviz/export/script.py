"""A Python script that makes the same fit again with NumPy and SciPy alone.

Users' text reaches it only as a string literal, a comment of printable characters, or a made-up variable.
"""

import ast
import inspect
import textwrap
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsviz.analysis.fitting.fitted_weights import POWERS
from lsviz.analysis.fitting.predictors import labels, numbers
from lsviz.analysis.forecast import Forecast
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.normal_equations import System
from lsviz.documents.forecasting import drawn_forecast
from lsviz.documents.study import Study
from lsviz.documents.table import cell_text
from lsviz.export.dates import python_elapsed
from lsviz.export.method import paragraph
from lsviz.export.script_allowance import allowance_lines
from lsviz.export.script_model import METHODS, ScriptModel, literal
from lsviz.export.templates import TEMPLATES
from lsviz.formulas import algebra
from lsviz.formulas.printing import show
from lsviz.formulas.tree import Column, Number
from lsviz.models.response import WORKING
from lsviz.solver.linear_model import LinearSolution
from lsviz.solver.robust import HUBER_CORNER, MAD_PER_SIGMA
from lsviz.spec import Uncertainty

_WIDTH = 100
_CLEAR_MISS = 20  # In median misses: far past the corner of Huber's loss.
_SIGMA = "\0sigma"


@np.errstate(all="ignore")
def make(study: Study, fit: Fit) -> bytes:
    model, options = ScriptModel(System(fit)), fit.spec.options
    ahead = list(_forecast(model, drawn_forecast(study)))
    text = partial(
        TEMPLATES.get_template("script.py.jinja").render,
        target="target" if fit.model.inverse else model.variables[fit.spec.y],
        model=model,
        x=model.arguments,
        preparation=list(_preparation(model)),
        loss="squares" if fit.outcome.exact else options.loss,
        penalty=_array("penalty", map(literal, np.sqrt(model.system.penalty))) if options.ridge else [],
        variance=(variance := _variance(fit)),
        reweighting=list(_reweighting(model)),
        allowance=list(allowance_lines(model)) if variance else [],
        is_ascii="".join([*ahead, *model.names, *(name for name, _, _ in model.held)]).isascii(),
        forecast=ahead,
        huber=(HUBER_CORNER, MAD_PER_SIGMA),
    )
    outline = text(about=[], data=[], modules=[], sources=[])  # To see what it calls.
    sources = _sources(outline)
    modules = sorted({name.split(".")[1] for name in _calls(outline, *sources) if name.startswith("scipy.")})
    data = [line for name in model.columns for line in _column(model, name, fit.columns[name][fit.rows])]
    return text(about=_comment(paragraph(study, fit)), data=data, modules=modules, sources=sources).encode()


def _calls(*codes: str) -> set[str]:
    nodes = ast.walk(ast.parse("\n".join(codes)))
    return {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}


def _sources(code: str) -> list[str]:
    """The methods that the code calls, each after those that it calls, and without their types."""
    sources = []
    for name in sorted(_calls(code) & METHODS.keys()):
        parameters = inspect.signature(METHODS[name]).parameters.values()
        bare = inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in parameters])
        source = f"def {name}{bare}:\n" + inspect.getsource(METHODS[name]).partition(":\n")[2].rstrip()
        sources += [*_sources(source), source]
    return list(dict.fromkeys(sources))


def _comment(text: str) -> list[str]:
    printable = "".join(character if character.isprintable() else " " for character in text)
    return [f"# {line}" for line in textwrap.wrap(printable, _WIDTH - 2)]


def _array(variable: str, items: Iterable[str], more: str = "") -> list[str]:
    lines = [""]
    for item in items:
        if len(lines[-1]) + len(item) > _WIDTH - 6:
            lines.append("")
        lines[-1] += f" {item},"
    if len(lines) == 1 and len(variable + lines[0] + more) < _WIDTH - 15:
        return [f"{variable} = np.array([{lines[0][1:-1]}]{more})"]
    return [f"{variable} = np.array([", *(f"   {line}" for line in lines if line), f"]{more})"]


def _forecast(model: ScriptModel, forecast: Forecast | None) -> Iterator[str]:
    """The values and their sum, in a function so that the fitted points keep their names."""
    if forecast is None or not model.names:
        return
    fit, known = model.system.fit, np.isfinite(forecast.band.fit)
    if not known.any():
        return
    rows = {name: cells[known] for name, cells in forecast.rows.items()}
    height = f"model(params, {model.arguments})"
    if fit.model.inverse is not None:
        height = show(fit.model.inverse, "python", model.variables | {WORKING.name: height})
    titles = (", ".join(cell_text(cells, row) for cells in rows.values()) for row in range(known.sum()))
    lines = [
        *(line for name, cells in rows.items() for line in _column(model, name, cells)),
        *_array("names", map(repr, titles)),
        f"return dict(zip(names, {height}))",
    ]
    yield from ("def forecast():", *(f"    {line}" for line in lines), "", "")
    yield from ("for name, value in forecast().items():", '    print(f"forecast for {name}: {value:.10g}")')
    if known.all() and not forecast.timeline.has_repeats:
        yield 'print(f"forecast total: {sum(forecast().values()):.10g}")'


def _column(model: ScriptModel, name: str, cells: NDArray[Any]) -> list[str]:
    fit, variable = model.system.fit, model.variables[name]
    title = _comment(name) if variable != name else []
    if name in fit.problem.sample.encoding.levels:
        return title + _array(variable, map(repr, labels(cells).tolist()))
    if name not in fit.dates:
        return title + _array(variable, map(literal, numbers(name, cells)), ", dtype=float")
    dates = map(repr, np.datetime_as_string(cells, unit="auto").tolist())
    return [
        *title,
        *_array(variable, dates, ", dtype='datetime64[us]'"),
        f"{variable} = {python_elapsed(variable, fit.dates[name])}",
    ]


def _preparation(model: ScriptModel) -> Iterator[str]:
    fit, variables = model.system.fit, model.variables
    options, y = fit.spec.options, variables[fit.spec.y]
    if options.weighting == "equal":
        yield f"sigma = {_uncertainty(options.sigma, y, variables)}"
    else:
        start = f"np.maximum(np.abs({y}), 0.01 * np.abs({y}).mean())"
        yield f"sigma = {start} ** {POWERS[options.weighting]}  # A first guess."
    if model.moves_x:
        yield f"sigma_x = {_uncertainty(options.sigma_x, variables[fit.spec.x[0]], variables)}"
    if fit.model.inverse is not None:
        yield f"target = {show(fit.model.left, 'python', variables)}  # This is what is fitted."
        if options.sigma:
            yield f"sigma = {_on_fitted_scale(fit, variables | {_SIGMA: 'sigma'})}  # On that scale."
    if fit.loss.reweight:
        yield from _drawn_in(fit, "target" if fit.model.inverse else y)


def _on_fitted_scale(fit: Fit, variables: dict[str, str]) -> str:
    """An uncertainty in y, carried through the left side."""
    column, nudge = Column(fit.spec.y), algebra.mul(Number(1e-4), Column(_SIGMA))
    above, below = (
        show(algebra.substitute(fit.model.left, {column: move(column, nudge)}), "python", variables)
        for move in (algebra.add, algebra.sub)
    )
    return f"np.abs({above} - ({below})) / 0.0002"


def _reweighting(model: ScriptModel) -> Iterator[str]:
    """One round's change of the weights that come from the fitted value."""
    fit, variables = model.system.fit, model.variables
    if (power := POWERS.get(fit.spec.options.weighting)) is None:
        return
    yield f"height = model(params, {model.arguments})"
    if fit.model.inverse is None:
        yield f"sizes = np.abs(height) ** {power}"
    else:
        yield f"height = {show(fit.model.inverse, 'python', variables | {WORKING.name: 'height'})}"
        stretch = _on_fitted_scale(fit, variables | {fit.spec.y: "height", _SIGMA: "height"})
        yield f"sizes = np.abs(height) ** {power - 1} * {stretch}"
    yield "sigma = np.sqrt(sigma * sizes)  # Half way, so that it cannot swing."


def _drawn_in(fit: Fit, target: str) -> Iterator[str]:
    """The script starts from least squares, which a wild reading would capture."""
    curve = fit.outcome.solution.predict(fit.problem.variables, fit.n)
    misses, sigma = fit.outcome.misses, 1.0 if fit.outcome.sigma is None else fit.outcome.sigma
    reach = (
        _CLEAR_MISS * np.median(np.abs(misses)) * sigma if np.median(np.abs(misses)) else np.ptp(curve) / 10
    )
    wild = np.flatnonzero(np.abs(misses * sigma) > np.maximum(reach, np.ptp(curve)))
    if wild.size and not fit.outcome.exact:
        yield "# Wild readings, drawn in. A robust fit feels only which side of the curve they are on."
        nearer = curve + np.sign(misses) * reach
        yield from (f"{target}[{row}] = {literal(nearer[row])}" for row in wild)


def _uncertainty(rule: Uncertainty | None, of: str, variables: dict[str, str]) -> str:
    if rule is None:
        return f"np.ones(len({of}))  # Every point counts alike."
    return {
        "column": variables.get(rule.column, ""),
        "constant": f"np.full(len({of}), {rule.amount!r})",
        "percent": f"np.abs({of}) * {rule.amount!r} / 100",
        "counts": f"np.sqrt({of})",
    }[rule.kind]


def _variance(fit: Fit) -> str:
    """Where the standard errors' scale comes from, if lsviz gives them."""
    solution = fit.outcome.solution
    # lsviz's errors allow for a parameter that a search saw run away, which the script holds still.
    adrift = solution.runaway and not isinstance(solution, LinearSolution)
    if fit.variance is None or solution.factor.unseen.size or adrift or np.isinf(fit.errors).any():
        return ""
    return "known" if fit.outcome.variance_known else fit.spec.options.loss
