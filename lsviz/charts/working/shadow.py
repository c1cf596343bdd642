"""ŷ as the shadow of y on the span of A's columns: the matrix that casts it, and three points in space."""

from collections.abc import Iterator

import numpy as np

from lsviz.analysis.results.normal_equations import System
from lsviz.arrays import Matrix, Vector
from lsviz.charts.parts import Axis, Space
from lsviz.charts.plotly import traces3d
from lsviz.charts.plotly.figure import plain_in_3d
from lsviz.charts.styles import DATA, FIT, QUIET, RESIDUAL
from lsviz.charts.working.typesetting import MOST_COLUMNS, Notation, Passage, is_small, matrix
from lsviz.formulas.numbers import significant

_FEW_DECIMALS = 3  # So that ten columns fit across the page.
_LEAST_HEIGHT = 0.6  # Of y's length. A shorter r is stretched to this, which leaves the right angle true.
# How far along each arrow its name goes, and on which side: several arrows end at one place.
_LABELS = {DATA: (0.6, "top center"), FIT: (1.0, "middle right"), RESIDUAL: (0.6, "middle right")}


def projection(system: System, say: Notation) -> Iterator[Passage]:
    fit = system.fit
    if system.is_linear and fit.loss.is_smooth and not fit.spec.options.ridge:
        if fit.n == 3 and fit.rank in (1, 2) and system.y.any():
            yield _picture(system, say)
        yield from _matrix(system, say)


def _matrix(system: System, say: Notation) -> Iterator[Passage]:
    fit = system.fit
    inverse = "-1" if fit.rank == len(system.free) else "+"
    shown = [f"P = {say.a}({say.gram})^{{{inverse}}} {say.at}{say.weight}"]
    words = "One matrix, P, turns any y into its fit. It depends on x" + (
        " and the weights." if say.weight else " alone."
    )
    if is_small(fit.n, fit.n):
        whole = system.projector()
        wide = r"\small" + matrix(np.round(whole, _FEW_DECIMALS))
        shown.append(f"= {matrix(whole) if fit.n <= MOST_COLUMNS else wide}")
    else:
        words += f" It has {fit.n:,} rows and as many columns, and is written out for up to 10 points."
    yield Passage(words, shown)
    yield Passage(
        "A shadow's shadow is itself. P's diagonal holds each point's leverage, and adds up to the number "
        "of independent terms.",
        [r"\hat y = Py", "r = (I - P)y", "P^2 = P", rf"\operatorname{{trace}} P = {fit.rank}"],
    )


def _picture(system: System, say: Notation) -> Passage:
    fit = system.fit
    root = np.sqrt(system.weights)
    columns = system.matrix * root[:, None]
    turn = _turn(columns, system.fitted * root, system.residuals * root)
    shadow, miss = turn @ (system.fitted * root), turn @ (system.residuals * root)
    reach = float(np.linalg.norm(shadow + miss))
    stretch = max(1.0, _LEAST_HEIGHT * reach / miss[2]) if miss[2] else 1.0

    origin, y, high = np.zeros(3), shadow + miss, reach / stretch
    traces = [
        *(
            _segment(name, origin, 0.7 * reach * turn @ column / np.linalg.norm(column), QUIET, 3)
            for name, column in zip(system.names, columns.T, strict=True)
            if column.any()
        ),
        _segment("y", origin, y, DATA),
        _segment("ŷ", origin, shadow, FIT),
        _segment("r", shadow, y, RESIDUAL),
    ]
    if miss[2]:
        back, up = -0.1 * shadow, np.array([0, 0, 0.1 * high])
        traces.append(traces3d.path(shadow + np.array([back, back + up, up]), RESIDUAL, 3))
    ends = np.array([[trace["x"], trace["y"]] for trace in traces])
    side = 0.58 * max(float(np.ptp(ends[:, 0])), float(np.ptp(ends[:, 1])))
    ranges = [(centre - side, centre + side) for centre in (ends.min((0, 2)) + ends.max((0, 2))) / 2]
    if fit.rank == 2:
        traces.append(traces3d.sheet(ranges[0], ranges[1], np.zeros((2, 2)), FIT, 0.15))
    ranges.append((-0.3 * side / stretch, max(1.7 * side / stretch, 1.1 * miss[2])))
    titles = ("along ŷ", "across", "along r")
    first, second, third = (Axis(f"working/{t}", t, span) for t, span in zip(titles, ranges, strict=True))

    flat = "plane" if fit.rank == 2 else "line"
    words = (
        f"Three values of y make one arrow in space. Every possible fit lies in the {flat} of {say.letter}'s "
        f"{say.term}s, turned here to be the floor. The nearest is ŷ, straight under y, so r stands at a "
        "right angle to it. Drag to look around."
    )
    if system.is_weighted:
        words += " Each entry is multiplied by the square root of its weight."
    if stretch > 1.05:
        words += f" Heights are stretched {significant(stretch, 2)} times."
    return Passage(words, Space("working", (first, second, third), traces))


def _turn(columns: Matrix, fitted: Vector, miss: Vector) -> Matrix:
    """The rotation that lays ŷ along the first axis and the columns' span on the floor, with r upright."""
    span = np.linalg.svd(columns / (np.abs(columns).max(axis=0) + np.finfo(float).tiny))[0]
    up = miss / np.linalg.norm(miss) if miss.any() else span[:, 2]
    along = fitted if np.linalg.norm(fitted) > 1e-9 * np.linalg.norm(miss) else span[:, 0]
    along = along / np.linalg.norm(along)
    return np.array([along, np.cross(up, along), up])


def _segment(name: str, start: Vector, end: Vector, colour: str, width: int = 7) -> traces3d.Trace:
    label, side = _LABELS.get(colour, (1.0, "top center" if end[1] > 0 else "bottom center"))
    return traces3d.path(np.array([start, start + label * (end - start), end]), colour, width) | {
        "name": plain_in_3d(name),
        "mode": "lines+text",
        "text": ["", plain_in_3d(name), ""],
        "textposition": side,
        "textfont": {"color": colour, "size": 14 if colour == QUIET else 20},
    }
