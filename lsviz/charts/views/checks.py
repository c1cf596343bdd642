"""The evidence for or against a fit: four small charts of its misses, and its further statistics."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from lsviz import numerics
from lsviz.analysis.results.fit import Fit
from lsviz.arrays import Vector
from lsviz.charts.axes import Framing, titled
from lsviz.charts.html.markup import grid
from lsviz.charts.parts import Axis, Chart, Mark, Panel
from lsviz.charts.stage import Stage, over_all_rows
from lsviz.charts.styles import DATA
from lsviz.charts.views.fit_marks import MOST_STICKS
from lsviz.formulas.numbers import UNDEFINED, p_value, significant
from lsviz.formulas.printing import show

MOST_BINS = 41


class Evidence(NamedTuple):
    title: str
    reading: str  # What a sound fit looks like here.
    chart: Chart


def has_misses(fit: Fit) -> bool:
    return not fit.outcome.exact and 0 < fit.rss < math.inf


def evidence(stage: Stage, fit: Fit) -> list[Evidence]:
    """For a fit that has misses. They are shown as they were minimised."""
    panels = {
        ("Misses against the fit", "Should be a level, even band."): _against_fitted,
        ("Histogram of the misses", "Should be one hump, roughly like the bell."): _histogram,
        ("Normal quantile plot", "Should follow the line, ends included."): _quantiles,
        ("Influence of each row", "Near 1 or above, one row steers the fit."): _influence,
    }
    return [Evidence(*words, Chart(words[0], [draw(stage, fit)])) for words, draw in panels.items()]


def further_scores(fit: Fit) -> Markup:
    rows = [
        ("Adjusted R²", significant(fit.adjusted_r_squared, 4)),
        ("AICc", UNDEFINED if fit.aicc is None else f"{fit.aicc:.2f}".replace("-", "−")),
        ("Sum of squared misses", significant(fit.rss, 6)),
        ("Degrees of freedom", f"{fit.dof:,}"),
    ]
    return grid(["score", "value"], rows)


def anova_table(fit: Fit) -> Markup | None:
    if (anova := fit.split_of_squares) is None:
        return None

    def row(name: str, squares: float, dof: int) -> list[str]:
        return [name, significant(squares, 6), f"{dof:,}", significant(squares / dof, 6)]

    return grid(
        ["ANOVA", "sum of squares", "degrees of freedom", "mean square", "F", "p"],
        [
            [
                *row("Explained", anova.regression_ss, anova.regression_dof),
                significant(anova.f),
                p_value(anova.p),
            ],
            [*row("Left over", anova.residual_ss, anova.residual_dof), "", ""],
            [*row(f"Total, about {anova.against}", anova.total_ss, anova.total_dof)[:3], "", "", ""],
            *_allowed_test(fit),
        ],
    )


def _allowed_test(fit: Fit) -> list[list[str]]:
    """Its F is no ratio of the mean squares, so it has a row of its own."""
    anova = fit.anova
    if not (fit.allowance and anova and anova.f is not None):
        return []
    name = f"Allowing for {fit.allowance.words}"
    dofs = f"{anova.regression_dof:,} and {significant(anova.error_dof, 3)}"
    return [[name, "", dofs, "", significant(anova.f), p_value(anova.p)]]


def _against_fitted(stage: Stage, fit: Fit) -> Panel:
    across = _axis(titled(f"fitted {fit.spec.y}", fit.units.get(fit.spec.y, "")), fit.fitted)
    across, misses = replace(across, brief="fitted"), fit.working_residuals
    up = _axis(_miss_title(fit), np.array([-1, 1]) * np.abs(misses).max())
    zero = Mark("rule", "line", np.array(across.range), np.zeros(2))
    return _scatter(stage, fit, Panel(across, up, [zero]), fit.fitted, misses)


def _histogram(stage: Stage, fit: Fit) -> Panel:
    misses = fit.working_residuals
    reach = float(np.abs(misses).max())
    # An odd count puts one bar astride zero.
    bins = min(2 * round(fit.n ** (1 / 3)) + 1, MOST_BINS)
    counts, edges = np.histogram(misses, bins, (-reach, reach))
    outline = np.column_stack([np.zeros(bins), counts, counts, np.zeros(bins)]).ravel()
    x, spread = np.linspace(-reach, reach, 81), _spread(fit)
    bell = (
        fit.n * (edges[1] - edges[0]) / (spread * math.sqrt(2 * math.pi)) * np.exp(-((x / spread) ** 2) / 2)
    )
    marks = [
        Mark("confidence", "area", np.repeat(edges, 4)[2:-2], outline, colour=DATA, width=1.25),
        Mark("faint", "line", x, bell),
    ]
    return Panel(
        _axis(_miss_title(fit), x),
        Axis("rows", "rows", (0, 1.1 * max(counts.max(), bell.max())), whole=True),
        marks,
    )


def _quantiles(stage: Stage, fit: Fit) -> Panel:
    misses = fit.working_residuals
    expected = np.empty(fit.n)
    # Blom's approximation to the mean of each ordered value of a normal sample.
    expected[np.argsort(misses)] = numerics.normal_quantile((np.arange(fit.n) + 0.625) / (fit.n + 0.25))
    across = _axis("normal quantile", expected)
    ends = np.array(across.range)
    line = Mark("faint", "line", ends, ends * _spread(fit))
    return _scatter(stage, fit, Panel(across, _axis(_miss_title(fit), misses), [line]), expected, misses)


def _influence(stage: Stage, fit: Fit) -> Panel:
    name, pull = "Cook's distance", fit.cooks_distance
    if pull is None or not np.isfinite(pull).all():  # Undefined at a point that the curve must pass through.
        name, pull = "leverage", np.nan_to_num(fit.leverage, nan=1.0)
    rows = fit.rows.astype(np.float64) + 1
    sticks = [Mark("residual", "sticks", rows, np.zeros(fit.n), y2=pull)] if fit.n <= MOST_STICKS else []
    panel = Panel(_axis("row", rows), _axis(name, np.array([0, pull.max()])), sticks)
    return _scatter(stage, fit, panel, rows, pull)


def _scatter(stage: Stage, fit: Fit, panel: Panel, x: Vector, y: Vector) -> Panel:
    panel.points = stage.points(over_all_rows(fit, x), over_all_rows(fit, y))
    return panel


def _axis(title: str, values: Vector) -> Axis:
    return Framing().axis(title, title, values)


def _spread(fit: Fit) -> float:
    return math.sqrt(fit.rss / fit.n)


def _miss_title(fit: Fit) -> str:
    if fit.outcome.sigma is not None:
        return "miss ÷ uncertainty"
    if fit.model.inverse is not None:
        return f"miss in {show(fit.model.left, 'display')}"
    return titled("miss", fit.units.get(fit.spec.y, ""))
