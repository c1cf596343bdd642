"""A fit's numbers as they read in a sentence: rounded to what is known, and with their units."""

import math
from collections.abc import Callable, Sequence

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.statistics import Estimate
from lsviz.analysis.sentences.readings import Reading
from lsviz.analysis.sentences.subjects import TIME_UNITS
from lsviz.analysis.sentences.symbols import as_written
from lsviz.formulas.numbers import Rounded, alike, as_fine_as, rounded, rounded_by, significant, to_figures
from lsviz.models.bound import Predictor
from lsviz.typed.units import without_unit
from lsviz.wording import listed, with_unit

MOST_LISTED = 3
_SINGULAR = {f"{unit}s": unit for unit in (*TIME_UNITS, "mile")} | {"in": "inch"}


def at_rest(fit: Fit) -> Fit:
    """For a frame of a drag, which has no time for profiles, the fit that it began with."""
    return fit.origin if isinstance(fit.origin, Fit) and not fit.profiled else fit


def awaits_intervals(fit: Fit) -> bool:
    """Whether the parameters' intervals will be replaced when the drag ends."""
    return not fit.is_linear and at_rest(fit) is not fit


def interval_end(end: float, value: float, error: float, figures: int = 2) -> Rounded:
    """A profile's end can be far nearer to the value than the error suggests, and to 0 as well."""
    is_lopsided = abs(end - value) < 1.5 * error
    scale = min(error, abs(end - value) / 2, abs(end) or error) if is_lopsided else error
    if not math.isfinite(end):
        return ""
    written = rounded_by(end, scale or error, figures)
    # Which side of 0 it lies on decides what the sentence says, so it reads as it does there.
    return rounded(end, 2) if written == 0 and abs(end) > error / 500 else written


class Phrases:
    def __init__(self, fit: Fit) -> None:
        self.fit, self.predictors = fit, fit.problem.sample.predictors
        self.y, self.y_unit = self.bare(fit.spec.y), fit.units.get(fit.spec.y, "")
        self.x_unit = self._unit(self.predictors[0].name) if self.predictors else ""
        self.x_span_unit = self.x_unit or self._counted(fit.spec.x[0]) or f"units of {fit.spec.x[0]}"
        self.has_one_curve = fit.problem.sample.lone_x is not None and not fit.groups

    def estimates(self, name: str) -> list[Estimate]:
        """A parameter or a derived quantity: one estimate, or one for each group."""
        found = [estimate for estimate in self.fit.coefficients if estimate.parameter == name]
        return found or [estimate for estimate in self.fit.quantities if estimate.parameter == name]

    def number(self, value: float, unit: str, digits: int = 3) -> str:
        return with_unit(significant(value, digits), unit)

    def ends(self, first: float, second: float) -> tuple[str, str]:
        """Two values of y, with enough digits to tell them apart."""
        blur = abs(first - second) / 10
        one, other = alike(_rounded(value, blur, 3) for value in (first, second))
        return with_unit(one, self.y_unit), with_unit(other, self.y_unit)

    def height(self, y: Reading, scale: float) -> str:
        """A height of the curve, whose range is `scale`."""
        blur = min(scale / 10, (y.high - y.low) / 2)
        return self._with_interval(
            _rounded(y.value, blur, 4), y, self.y_unit, lambda end: _rounded(end, blur)
        )

    def amount(
        self, estimates: Sequence[Estimate], unit: str, scale: Callable[[float], float] = float
    ) -> str:
        """“about 3.9 ft (3.1 to 4.8)”, or for groups “about 213 ft for A and 160 for B”."""
        return self._amount(estimates, unit, scale, _rounded)

    def every(self, estimates: Sequence[Estimate]) -> str:
        """A length of x that recurs: “about every 12.4 days (11.9 to 13.0)”."""
        return self.amount(estimates, self.x_span_unit).replace(" ", " every ", 1)

    def places(self, estimates: Sequence[Estimate]) -> str:
        """The same for a place along x, which may be a date."""
        if not self.fit.dates:
            return self.amount(estimates, self.x_unit)
        return self._amount(estimates, "", float, lambda value, _: self._date(value))

    def place(self, at: Reading) -> str:
        x = self.predictors[0]
        if self.fit.dates:
            return self._with_interval(self._date(at.value), at, "", self._date)
        blur = min((x.high - x.low) / 20, (at.high - at.low) / 2)
        where = self._with_interval(
            _rounded(at.value, blur, 3), at, self.x_unit, lambda end: _rounded(end, blur)
        )
        return f"{self.bare(x.name)} = {where}"

    def step(self, x: Predictor) -> tuple[float, str]:
        """A round step that suits the column, and its words: “each extra mph of speed”."""
        span, unit, name = x.high - x.low, self._unit(x.name), self.bare(x.name)
        one = _SINGULAR.get(unit, unit)
        if x.name in self.fit.dates:
            return 1.0, f"each {one}"
        counted = "" if unit else self._counted(x.name)
        if 1 <= span < 2_000 or not span:
            return (
                1.0,
                f"each extra {_SINGULAR[counted]}" if counted else f"each extra {one or 'unit'} of {name}",
            )
        step = 10.0 ** math.floor(math.log10(span / 2))
        return step, f"each extra {self.number(step, unit or counted)}" + ("" if counted else f" of {name}")

    def group(self, label: str | None) -> str:
        """“run 2”, not “2”."""
        name = self.fit.spec.group or ""
        return f"{label}" if self.fit.columns[name].dtype.kind == "O" else f"{name} {label}"

    def _counted(self, name: str) -> str:
        """The unit of a column that is named after it, such as Year."""
        plural = f"{name.lower().removesuffix('s')}s"
        return plural if plural in _SINGULAR else ""

    def _unit(self, name: str) -> str:
        scale = self.fit.dates.get(name)
        return scale.unit if scale else self.fit.units.get(name, "")

    def bare(self, name: str) -> str:
        """Without the unit, which the sentence gives beside the number."""
        short = without_unit(name, self.fit.units.get(name, "")) or name
        return as_written(name, self.fit.units) if short == name else short

    def _date(self, value: float) -> str:
        return self.fit.dates[self.predictors[0].name].written(value)

    def _amount(
        self,
        estimates: Sequence[Estimate],
        unit: str,
        scale: Callable[[float], float],
        write: Callable[[float, float], Rounded],
    ) -> str:
        def reading(estimate: Estimate) -> Reading:
            value, low, high = estimate.value or 0.0, estimate.low, estimate.high
            if low is None and high is None:
                return Reading(scale(value), math.nan, math.nan)
            ends = scale(-math.inf if low is None else low), scale(math.inf if high is None else high)
            return Reading(scale(value), min(ends), max(ends))

        def written(estimate: Estimate) -> Rounded:
            own = reading(estimate)
            return write(own.value, _blur(own))

        if len({estimate.value for estimate in estimates}) == 1:
            own, error = reading(estimates[0]), estimates[0].stderr
            if awaits_intervals(self.fit):
                return f"about {with_unit(alike([written(estimates[0])])[0], unit)}"

            def end(at: float) -> Rounded:
                """A lone limit is the whole finding, so it reads as in the table."""
                if error and math.isinf(own.high - own.low) and (scale, write) == (float, _rounded):
                    return interval_end(at, own.value, error)
                return write(at, _blur(own))

            return f"about {self._with_interval(written(estimates[0]), own, unit, end)}"
        many = len(estimates) > MOST_LISTED
        if many:
            ordered = sorted(estimates, key=lambda estimate: scale(estimate.value or 0.0))
            estimates = [ordered[0], ordered[-1]]
        units = [unit, *[_repeated(unit)] * (len(estimates) - 1)]
        parts = [
            f"{with_unit(text, own)} for {self.group(estimate.group)}"
            for estimate, text, own in zip(estimates, alike(map(written, estimates)), units, strict=True)
        ]
        return f"{'between' if many else 'about'} {listed(parts)}"

    def _with_interval(
        self, value: Rounded, reading: Reading, unit: str, write: Callable[[float], Rounded]
    ) -> str:
        finite = (as_fine_as(value, end, write(end)) for end in reading[1:] if math.isfinite(end))
        middle, *limits = alike([value, *finite])
        ends = [with_unit(end, _repeated(unit)) for end in limits]
        opening = "" if len(ends) == 2 else "at least " if math.isfinite(reading.low) else "at most "
        return with_unit(middle, unit) + (
            f" ({opening}{' to '.join(ends)})" if ends and ends != ends[:1] * 2 else ""
        )


def _blur(reading: Reading) -> float:
    """To the nearer end, since a lopsided interval may pin one side down well."""
    reaches = [abs(end - reading.value) for end in reading[1:] if end != reading.value]
    return min(reaches, default=0.0)


def _repeated(unit: str) -> str:
    """A sign such as £ or % goes with every number."""
    return "" if " " in with_unit("1", unit) else unit


def _rounded(value: float, blur: float, least: int = 2) -> Rounded:
    """To the first digit that is in doubt, or the second if the doubt is slight. Three where none is.

    However wide the doubt, the `least` figures are right, since 13.5 is not about 10.
    """
    if not 0 < blur < math.inf:
        return rounded(value, max(least, 3))
    place = math.floor(math.log10(to_figures(blur * 10 / 3, 2))) - 1
    is_finer = abs(value) > blur / 1_000 and math.floor(math.log10(abs(value))) - least + 1 < place
    if is_finer and to_figures(value, least) != round(value, -place):
        return rounded(value, least)
    return rounded_by(value, blur * 10 / 3)
