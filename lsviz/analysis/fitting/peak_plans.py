"""Between a model of peaks and the search for them: units, the user's values, and which way they point."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count as counting

import numpy as np
from msgspec import structs

from lsviz.analysis.fitting.problem import Problem
from lsviz.analysis.fitting.solve_rows import SolveRows, Values
from lsviz.arrays import Matrix, Progress
from lsviz.models.bound import PeakSum
from lsviz.models.peaks import BASELINE, NUMBERED, SHAPES
from lsviz.solver.bounds import allowed
from lsviz.solver.search import peak_census
from lsviz.solver.search.peak_descent import CENTRE, WIDTH, Bands, Trace
from lsviz.solver.search.peak_search import Tick, cost, quickly, thoroughly
from lsviz.solver.search.search_rows import SearchRows
from lsviz.spec import MOST_PEAKS, Constraint, Peaks

Rules = Mapping[str, Constraint]

_SEARCHED_ROWS = 2_500
_CONTENDS = 2.0  # A direction whose quick fit costs up to this many times the best is searched in full.
_OVERRULES = 12.0  # In n·log(cost): by how much the less likely direction must win.
_COUNTED_GROUPS = 3


def found_peaks(peaks: PeakSum, points: SolveRows, rules: Rules, progress: Progress | None) -> Values:
    """Values for every parameter, near the best. Peaks are numbered from the left."""
    finder, tick = _Finder(peaks, points, rules), _ticker(progress)
    starts = [finder.started(finder.trace(peaks.shape, peaks.degree, sign)) for sign in finder.signs]
    quick = [quickly(trace, start, peaks.count, tick) for trace, start in starts]
    least = min(map(cost, quick))
    rivals = [
        (bands.cost * math.exp(place * _OVERRULES / len(trace.x)), place, bands)
        for place, ((trace, start), rough) in enumerate(zip(starts, quick, strict=True))
        if not place or rough.cost <= _CONTENDS * least
        for bands in [thoroughly(trace, start, rough, tick)]
    ]
    return finder.values(min(rivals)[2])


def one_way(peaks: PeakSum, rules: Rules, values: Values, endings: Iterable[str] = ("",)) -> Rules:
    """With limits that keep the heights on the side where they are. `endings` are the groups', as " [A]"."""
    limited = dict(rules)
    for ending in () if peaks.direction == "both" else endings:
        names = [f"height{k}{ending * (f'height{k}' not in values)}" for k in range(1, peaks.count + 1)]
        is_up = peaks.direction == "up" or (peaks.direction == "same" and sum(values[n] for n in names) >= 0)
        if {_side(rules[name]) for name in names if name in rules} - {0, 1 if is_up else -1}:
            continue  # The user has asked for a height on the other side.
        for name in names:
            rule = rules.get(name, Constraint(name))
            if rule.fixed is None and (rule.low if is_up else rule.high) is None:
                limited[name] = structs.replace(rule, **{"low" if is_up else "high": 0.0})
    return limited


def with_peaks_chosen(problem: Problem, progress: Progress | None = None) -> Problem:
    if problem.again is None:
        return problem
    return problem.again(structs.replace(problem.request, model=_proposed(problem, progress)))


def _proposed(problem: Problem, progress: Progress | None) -> Peaks:
    """The model with the number, shape and baseline that it leaves open taken from the data."""
    model, peaks, tick = problem.spec.model, problem.model.peaks, _ticker(progress)
    assert isinstance(model, Peaks)
    assert peaks
    points = SolveRows.of(problem)
    if problem.model.plain is not None:
        points = points.unlogged()
    groups = [points.only(problem.members(group)) for group in problem.groups.levels or (None,)]
    clearest = sorted(groups, key=lambda rows: -np.ptp(rows.y))[:_COUNTED_GROUPS]
    rules = {each.parameter: each for each in problem.model.constraints}
    rules |= {name: rule for name, rule in problem.constraints.items() if name in BASELINE}
    choices = [_choice(model, _Finder(replace(peaks, starts=()), rows, rules), tick) for rows in clearest]
    chosen = max(choices, key=lambda each: each.count or 0)
    # A value that the user has given to a parameter calls for that parameter.
    given = [each.parameter for each in problem.request.constraints]
    numbers = [int(found[2]) for found in map(NUMBERED.fullmatch, given) if found and len(found[2]) < 3]
    count = max([chosen.count or 1, *(number for number in numbers if number <= MOST_PEAKS)])
    return structs.replace(chosen, count=model.count or count)


def _choice(model: Peaks, finder: "_Finder", tick: Tick) -> Peaks:
    """The pure shapes are each searched from nothing. The other choices start from the better one's peaks."""
    tried: dict[tuple[str, int, int], tuple[Trace, Bands]] = {}

    def attempt(
        shape: str, degree: int, sign: int, start: Matrix | None = None, recount: bool = True
    ) -> None:
        trace = finder.trace(shape, degree, sign)
        bands = trace.flat() if start is None else trace.descend(*trace.with_heights(start), 40)
        if model.count is None and recount:
            bands = peak_census.counted(trace, bands, MOST_PEAKS, tick)
        elif model.count and start is None:
            bands = thoroughly(trace, bands, quickly(trace, bands, model.count, tick), tick)
        tried[shape, degree, sign] = trace, bands

    def best() -> tuple[str, int, int]:
        share = max(peak_census.independence(bands) for _, bands in tried.values())
        return min(tried, key=lambda key: peak_census.score(*tried[key], share))

    first, *others = [model.shape] if model.shape else ["gaussian", "lorentzian"]
    degree = 1 if model.baseline is None else model.baseline
    for sign in finder.signs[: 1 if finder.is_lopsided else None]:
        attempt(first, degree, sign)
    sign = best()[2]
    for shape in others:
        attempt(shape, degree, sign)
        attempt("pseudo-voigt", degree, sign, tried[best()][1].peaks)
    for other in (0, 2, 3) if model.baseline is None else ():
        attempt(best()[0], other, sign, tried[best()][1].peaks)
    if best() not in [(shape, degree, sign) for shape in (first, *others)]:
        for shape in (first, *others):  # The winner may only have got the peaks out of a poor place.
            attempt(shape, degree, sign, tried[best()][1].peaks)
    if model.count is None:
        (_, degree, _), rich = best(), tried[best()][1]
        trace = finder.trace(model.shape or "pseudo-voigt", degree, sign)
        plain = peak_census.unpatched(trace, trace.descend(rich.base, rich.peaks, 10), tick)
        if len(plain) < len(rich):
            tried.clear()
            for shape in [model.shape] if model.shape else SHAPES:
                attempt(shape, degree, sign, plain.peaks, recount=False)
    shape, degree, _ = key = best()
    return structs.replace(model, count=len(tried[key][1]), shape=shape, baseline=degree)


def _ticker(progress: Progress | None) -> Tick:
    rounds = counting(1)

    def tick() -> None:
        if progress:
            progress((done := next(rounds)) / (done + 40))  # How many there will be is not known.

    return tick


class _Finder:
    """One curve's rows, in units that keep the search's numbers near 1."""

    def __init__(self, peaks: PeakSum, points: SolveRows, rules: Rules) -> None:
        self.peaks, self.rules = peaks, rules
        x = points.variables[peaks.column]
        self.origin = peaks.origin if peaks.degree else float(x.min() / 2 + x.max() / 2)
        self.span, self.level = float(np.ptp(x)) or 1.0, float(np.median(points.y))
        self.size = float(np.ptp(points.y)) or 1.0
        scaled = {"x": (x - self.origin) / self.span}, (points.y - self.level) / self.size
        self.rows = SearchRows.of(*scaled, points.sigma).in_order().averaged(_SEARCHED_ROWS)
        self.placed = dict(self._placed())
        # Peaks are the few points far to one side of the rest.
        misses = self.trace("gaussian", 1, 0).flat().misses / self.rows.weight
        skew = float(np.mean(misses**3) / (np.mean(misses**2) ** 1.5 or 1.0))
        self.is_lopsided = abs(skew) > 1
        likely = -1 if skew < 0 else 1
        self.signs = {"up": [1], "down": [-1], "both": [0], "same": [likely, -likely]}[peaks.direction]
        # To put a height on one side is to ask for a peak there.
        if sides := {_side(self._rule(f"height{k}")) for k in range(1, peaks.count + 1)} - {0}:
            self.signs = [*sides] if len(sides) == 1 and sides <= {*self.signs} else [0]

    def trace(self, shape: str, degree: int, sign: int) -> Trace:
        x, rows = self.rows.columns["x"], self.rows
        ends = np.array([allowed(self._rule(name)) for name in BASELINE[: degree + 1]], dtype=float)
        ends[0] -= self.level
        gaps = np.diff(np.unique(x))
        limits = [
            (0 if sign > 0 else -np.inf, 0 if sign < 0 else np.inf),
            (x[0] - 0.1, x[-1] + 0.1),
            (np.quantile(gaps, 0.1) / 2 if gaps.size else 0.5, 1.0),
            SHAPES[shape].mix,
        ]
        scales = self.span ** np.arange(degree + 1)[:, None] / self.size
        weight = rows.weight / rows.weight.max()
        return Trace(x, rows.y, weight, ends * scales, np.array(limits, dtype=float), np.empty((0, 2)))

    def started(self, trace: Trace) -> tuple[Trace, Bands]:
        """With the peaks that the user has placed. One whose width is not known is tried at several."""
        if not self.placed:
            return trace, trace.flat()
        ends = np.array([allowed(self._rule(f"centre{number}")) for number in self.placed], dtype=float)
        ends = (ends - self.origin) / self.span
        trace = replace(trace, places=np.where(np.isfinite(ends), ends, trace.limits[CENTRE]))
        centres, widths = np.array(list(self.placed.values())).T
        known = widths[~np.isnan(widths)] / self.span
        usual = float(np.median(known)) if known.size else 0.1 / len(widths)
        found = []
        for share in (1.0, 0.4, 0.15, 2.5) if known.size < widths.size else (1.0,):
            sizes = np.where(np.isnan(widths), share * usual, widths / self.span)
            rows = np.c_[np.ones(len(sizes)), (centres - self.origin) / self.span, sizes, 0.5 + 0 * sizes]
            found.append(trace.descend(*trace.with_heights(rows), 40))
        # A wide start may slide off to a larger peak than the one that was pointed at.
        wanted = (centres - self.origin) / self.span
        near = [each for each in found if (abs(each.peaks[:, CENTRE] - wanted) < each.peaks[:, WIDTH]).all()]
        return trace, min(near or found, key=cost)

    def values(self, bands: Bands) -> dict[str, float]:
        numbers, order = range(1, self.peaks.count + 1), np.argsort(bands.peaks[:, CENTRE]).tolist()
        # A peak whose centre the user has spoken of keeps its number.
        kept = {number: row for row, number in enumerate(self.placed) if self._centre(number) is not None}
        rest = (row for row in order if row not in kept.values())
        base = bands.base * self.size / self.span ** np.arange(len(bands.base))
        base[0] += self.level
        values = dict(zip(BASELINE, base.tolist(), strict=False))
        scales = [self.size, self.span, self.span / SHAPES[self.peaks.shape].half_width, 1.0]
        for number in numbers:
            peak = bands.peaks[kept[number] if number in kept else next(rest)] * scales
            peak[CENTRE] += self.origin
            own = zip(("height", "centre", "width", "mix"), peak.tolist(), strict=True)
            values |= {f"{name}{number}": value for name, value in own}
        return values

    def _rule(self, name: str) -> Constraint:
        return self.rules.get(name, Constraint(name))

    def _centre(self, number: int) -> float | None:
        rule, x = self._rule(f"centre{number}"), self.rows.columns["x"]
        low, high = allowed(rule)
        first, last = x[[0, -1]] * self.span + self.origin
        if rule.fixed is None and rule.start is not None:
            return float(np.clip(rule.start, low, high))
        is_open = low < first and last < high
        return None if is_open else float(np.clip((max(low, first) + min(high, last)) / 2, low, high))

    def _placed(self) -> Iterator[tuple[int, tuple[float, float]]]:
        """By number, the centre and half width of each peak that has a place to start. NaN if not known."""
        peaks, x = self.peaks, self.rows.columns["x"]
        starts = peaks.starts if len(peaks.starts) <= peaks.count else ()
        for number in range(1, peaks.count + 1):
            centre, width = self._centre(number), math.nan
            with suppress(IndexError):
                start = starts[number - 1]
                if x[0] - 0.11 <= (start.centre - self.origin) / self.span <= x[-1] + 0.11:
                    centre, width = start.centre if centre is None else centre, start.half_width or width
            rule = self._rule(f"width{number}")
            if given := rule.fixed or rule.start:
                width = abs(given) * SHAPES[peaks.shape].half_width
            if centre is not None:
                yield number, (centre, width)


def _side(rule: Constraint) -> int:
    low, high = allowed(rule)
    return 1 if low >= 0 < high else -1 if high <= 0 > low else int(np.sign(rule.start or 0))
