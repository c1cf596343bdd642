"""The library's front: pandas and convenient arguments in, and the same fits that the app makes out."""

import dataclasses
from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any, TypedDict, Unpack

import msgspec
import numpy as np
import pandas as pd
from msgspec.structs import replace

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.fitting.date_scales import since_1970
from lsviz.analysis.fitting.predictors import holds_categories, loosely_read
from lsviz.analysis.forecast import forecast
from lsviz.analysis.results.peak_table import Peak, peak_rows
from lsviz.analysis.selection.suggest import shortlist
from lsviz.arrays import Columns, Progress
from lsviz.documents.document import Document
from lsviz.documents.numbering import check_numbering, new_numbering, with_row_numbers
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.models.model_names import model_from_text
from lsviz.spec import Constraint, Formula, Model, Options, Polynomial, Spec, Uncertainty
from lsviz.tables import default_roles, to_columns

AnyTable = pd.DataFrame | Mapping[str, Any]
Sigma = str | float | Uncertainty | None


class Settings(TypedDict, total=False):
    """The keywords of `fit`. docs/reference/library.md describes each."""

    x: str | Sequence[str] | None
    y: str | None
    row_start: float
    row_step: float
    sigma: Sigma
    sigma_x: Sigma
    absolute_sigma: bool
    loss: str
    ridge: float
    x_min: Any
    x_max: Any
    log_y: bool
    weighting: str
    errors: str
    fixed: Mapping[str, float]
    bounds: Mapping[str, tuple[float | None, float | None]]
    start: Mapping[str, float]
    constraints: Sequence[Constraint]
    quantities: str | Sequence[str]
    group: str | None
    shared: str | Sequence[str]


class PandasFit(DiagnosedFit):
    """`lsviz.Fit`: the engine's fit, with the members that take or give pandas."""

    @property
    def params(self) -> "pd.Series[float]":
        return pd.Series(self.values, index=list(self.names), copy=True)

    @property
    def stderr(self) -> "pd.Series[float]":
        return pd.Series(self.errors, index=list(self.names), copy=True)

    @property
    def peaks(self) -> pd.DataFrame:
        """A row for each peak: centre, height, width at half height, area and share, with standard errors."""
        if not (rows := peak_rows(self)):
            raise LsvizError('This fit has no table of peaks. Fit a model such as "peaks" or "5 peaks".')
        names = [name for name in Peak._fields[2:] if getattr(rows[0], name)]
        cells = {
            f"{name}{ending}": [getattr(getattr(peak, name), part) for peak in rows]
            for name in names
            for ending, part in (("", "value"), (" stderr", "stderr"))
        }
        index = pd.MultiIndex.from_tuples([peak[:2] for peak in rows], names=[self.spec.group, "peak"])
        return pd.DataFrame(cells, index if self.groups else index.droplevel(0), dtype=float)

    def predict(self, table: AnyTable) -> pd.DataFrame:
        """`Band`'s five fields as columns, on the table's own index."""
        table = as_frame(table)
        band = self.band(to_columns(table))._asdict()
        return pd.DataFrame({name: np.nan if v is None else v for name, v in band.items()}, index=table.index)

    def forecast(self, periods: int) -> pd.DataFrame:
        """The next periods: x, any group, then `predict`'s columns. `attrs["total"]` has their sum."""
        ahead = forecast(self, periods)
        rows = pd.DataFrame(ahead.rows)
        table = pd.concat([rows, self.predict(rows)], axis=1)
        table.attrs["total"] = ahead.total()._asdict()
        return table

    def _repr_html_(self) -> str:
        from lsviz.charts.stage import Stage  # The charts load only where a fit is shown.
        from lsviz.charts.summary import summary

        document = Document(Table("", self.columns, self.units), self.request)
        offered = self.used.copy()  # A fit does not know why it lacks the other rows, which are drawn hollow.
        offered[self.missing] = True
        return str(summary(Stage(dataclasses.replace(study(document, lambda *_, **__: self), use=offered))))


class Suggestions(list[PandasFit]):
    """Fits, best first. `verdict` says in words how clear the choice is."""

    def __init__(self, fits: Sequence[PandasFit], verdict: str) -> None:
        super().__init__(fits)
        self.verdict = verdict


def fit(table: AnyTable, model: str | Model = "line", **settings: Unpack[Settings]) -> PandasFit:
    """Fit a model to a table by least squares.

    `model` is a family's word ("line", "cubic", "spline 5"), a named curve ("exponential decay"), a formula
    ("rate = Vmax*conc/(Km + conc)") or a record from `lsviz.spec`. Bad input raises `LsvizError`.
    """
    table = as_frame(table)
    columns = _Snapshot(table)
    spec = make_spec(columns, model, **settings)
    columns.update(with_row_numbers(columns, spec.numbering))
    return PandasFit.of(columns, spec, units=table.attrs.get("units", {}), profiled=True)


def suggest(
    table: AnyTable, *, progress: Progress | None = None, **settings: Unpack[Settings]
) -> Suggestions:
    """The few models that suit the table best, fitted without slips. The keywords are those of `fit`."""
    flat = fit(table, Polynomial(0), **settings)
    found = shortlist(flat.columns, flat.spec, units=flat.units, progress=progress)
    use = ~np.isin(np.arange(len(flat.used)), found.left_out)
    fits = []
    for trial in found.fits:
        with suppress(LsvizError):  # A row outside the sample, or an option, may rule a model out.
            spec = replace(trial.spec, options=flat.spec.options)
            whole = PandasFit.of(flat.columns, spec, use=use, units=flat.units, previous=trial, profiled=True)
            fits.append(dataclasses.replace(whole, origin=None))  # The trial saw only a sample's noise.
    return Suggestions(fits or [flat], found.verdict)


def as_frame(table: AnyTable) -> pd.DataFrame:
    try:
        return table if isinstance(table, pd.DataFrame) else pd.DataFrame(table)
    except (TypeError, ValueError):
        raise LsvizError(
            "The data must be a table: a DataFrame, or a dict of columns of one length."
        ) from None


class _Snapshot(dict[str, Any]):
    """A table's columns, not copied. While a view of the table lives, pandas copies it before any write."""

    def __init__(self, table: pd.DataFrame) -> None:
        self._view = table.copy(deep=False)
        super().__init__(to_columns(self._view))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def make_spec(columns: Columns, model: str | Model = "line", **settings: Unpack[Settings]) -> Spec:
    """The request that `fit` makes of these arguments."""
    known = Settings.__annotations__.keys()
    if unknown := settings.keys() - known:
        raise LsvizError(f"There is no setting called “{min(unknown)}”. Choose from: {', '.join(known)}.")
    model = model_from_text(model) if isinstance(model, str) else model
    given: dict[str, Any] = {key: value for key, value in settings.items() if value is not None}
    options = {key: value for key, value in given.items() if key in Options.__struct_fields__}
    options |= {key: _uncertainty(options[key], columns) for key in ("sigma", "sigma_x") if key in options}
    options |= {key: _position(options[key]) for key in ("x_min", "x_max") if key in options}
    counting = {part: given[key] for part in ("start", "step") if (key := f"row_{part}") in given}
    row = new_numbering(columns).name
    x = _several(given.get("x", row if counting else ()))
    x, y = _roles(columns, x, str(given.get("y", "")), given, model)
    if counting and row not in x:
        raise LsvizError(
            f"A start and a step are for the row's number. Leave them out, or give “{row}” as x."
        )
    request = {
        "x": x,
        "y": y,
        "model": model,
        "options": options,
        "constraints": [*given.get("constraints", ()), *_constraints(given)],
        "quantities": _several(given.get("quantities", ())),
        "group": given.get("group"),
        "shared": _several(given.get("shared", ())),
        "numbering": {"name": row, **counting} if row in x else None,
    }
    try:
        spec = msgspec.convert(msgspec.to_builtins(request, enc_hook=float), Spec)
    except (msgspec.ValidationError, TypeError, ValueError) as error:
        raise LsvizError(f"A setting is not valid: {error}.") from None
    if spec.numbering:
        check_numbering(spec.numbering)
    return spec


def _roles(
    columns: Columns, x: tuple[str, ...], y: str, given: dict[str, Any], model: Model
) -> tuple[tuple[str, ...], str]:
    """What was not chosen comes from the first usable columns that have no other job."""
    if x and y:
        return x, y
    taken = {value for key in ("sigma", "sigma_x", "group") if isinstance(value := given.get(key), str)}
    # Numbers with a slip in them still count, so that the slip is reported and not passed over.
    spare = {
        name: loosely_read(cells) if cells.dtype.kind == "O" and not holds_categories(cells) else cells
        for name, cells in columns.items()
        if name not in taken
    }
    try:
        first, second = default_roles(spare)
    except LsvizError:
        if isinstance(model, Formula):  # It may name its own columns.
            return x, y
        raise
    numeric = [name for name, cells in spare.items() if cells.dtype.kind == "f" and not np.isnan(cells).all()]
    first = first if first in spare else new_numbering(columns).name
    y = y or next((name for name in (second, *numeric) if name not in x), second)
    return x or (second if first == y else first,), y


def _constraints(given: dict[str, Any]) -> list[Constraint]:
    try:
        return [
            *(Constraint(name, fixed=value) for name, value in given.get("fixed", {}).items()),
            *(Constraint(name, low=low, high=high) for name, (low, high) in given.get("bounds", {}).items()),
            *(Constraint(name, start=value) for name, value in given.get("start", {}).items()),
        ]
    except (AttributeError, TypeError, ValueError):
        raise LsvizError(
            "Give fixed and start as {name: value}, and bounds as {name: (low, high)}."
        ) from None


def _uncertainty(sigma: Sigma, columns: Columns) -> Uncertainty | None:
    if isinstance(sigma, Uncertainty):
        return sigma
    if not isinstance(sigma, str | Real):
        raise LsvizError(
            "Give an uncertainty as a column's name, a number, a percentage such as “5%”, or “counts”."
        )
    text = str(sigma)
    if isinstance(sigma, str) and sigma in columns:
        return Uncertainty("column", text)
    if text == "counts":
        return Uncertainty("counts")
    try:
        amount = float(text.removesuffix("%"))
    except ValueError:
        return Uncertainty("column", text)
    if not amount > 0:
        raise LsvizError(f"An uncertainty must be above zero, and {text} is not.")
    return Uncertainty("percent" if text.endswith("%") else "constant", amount=amount)


def _position(limit: Any) -> float:
    """A number as it is, and a date in milliseconds since 1970."""
    if isinstance(limit, Real):
        return float(limit)
    try:
        return float(since_1970(pd.Timestamp(limit).tz_localize(None).to_datetime64()))
    except (TypeError, ValueError):
        raise LsvizError(f"“{limit}” cannot be an end of the range of x. Give a number or a date.") from None


def _several(names: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, [names] if isinstance(names, str | Real) else names)))
