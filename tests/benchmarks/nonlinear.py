"""Nonlinear fits with no starting values, beside SciPy's curve_fit from 50 random starts and lmfit."""

import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import lmfit
import numpy as np
import pandas as pd
import scipy.special
from scipy.optimize import curve_fit

import lsviz
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.parse import parse_expression
from lsviz.formulas.printing import show
from tests.benchmarks.timing import seconds, verdict
from tests.solver.search.problems import FAMILIES, NIST, Problem, digits, generated, published

Row = tuple[str, str, str, str]

STARTS = 50
# The search was not developed on these seeds.
UNSEEN_SEEDS = range(1000, 1006)
UNITS = [(1e5, 1e5), (1e-5, 1e-5), (1e5, 1e-5), (1e-5, 1e5)]
LARGE = {
    "decay": ("c + a*exp(-k*x)", {"c": 1.0, "a": 5.0, "k": 0.7}),
    "logistic": ("a/(1 + exp(-k*(x - m)))", {"a": 4.0, "k": 1.3, "m": 4.5}),
    "peak": ("c + h*exp(-((x - m)/s)^2/2)", {"c": 1.0, "h": 3.0, "m": 4.0, "s": 0.8}),
    "damped sine": ("a*exp(-k*x)*sin(w*x + p)", {"a": 3.0, "k": 0.3, "w": 2.0, "p": 0.5}),
}


def run(field: Path | None) -> list[Row]:
    nist = published(NIST)
    others = published(field) if field else []
    with warnings.catch_warnings(action="ignore"):
        rows = _published(nist, others)
        if others:
            rows.append(_other_units(others))
        return [*rows, _generated(), *(_large(name, *case) for name, case in LARGE.items())]


def _lsviz(problem: Problem) -> dict:
    return problem.solve().values


def _compiled(problem: Problem) -> tuple[tuple[str, ...], Callable]:
    """The formula as plain NumPy code, as a user of the peers would write it."""
    names = algebra.parameters(problem.expr)
    scope = {"np": np, "scipy": scipy, **problem.columns}
    return names, eval(f"lambda _, {', '.join(names)}: {show(problem.expr, 'python')}", scope)


def _random_starts(problem: Problem) -> dict:
    names, model = _compiled(problem)
    rng = np.random.default_rng(0)
    fits = [dict.fromkeys(names, 1.0)]
    for _ in range(STARTS):
        start = rng.choice([-1, 1], len(names), p=[0.25, 0.75]) * 10 ** rng.uniform(-3, 3, len(names))
        with suppress(RuntimeError, ValueError):
            fits.append(dict(zip(names, curve_fit(model, None, problem.y, start)[0], strict=True)))
    return min(fits, key=lambda values: np.nan_to_num(problem.rss_at(values), nan=np.inf))


def _lmfit(problem: Problem) -> dict:
    names, model = _compiled(problem)
    params = lmfit.create_params(**dict.fromkeys(names, 1.0))
    with suppress(ValueError):
        params = lmfit.minimize(lambda at: problem.y - model(None, *np.array(at)), params).params
    return params.valuesdict()


def _timed(method: Callable, problems: list[Problem]) -> tuple[list, float]:
    start = time.perf_counter()
    answers = [method(problem) for problem in problems]
    return answers, time.perf_counter() - start


def _solved(problems: list[Problem], answers: list[dict]) -> int:
    return sum(problem.is_solved_by(values) for problem, values in zip(problems, answers, strict=True))


def _published(nist: list[Problem], others: list[Problem]) -> list[Row]:
    runs = [_timed(method, nist + others) for method in (_lsviz, _random_starts, _lmfit)]
    on_nist, on_others = (
        [answers[part] for answers, _ in runs] for part in (slice(len(nist)), slice(len(nist), None))
    )

    def count(work: str, scores: list[int], total: int) -> Row:
        peers = f"curve_fit from {STARTS} starts {scores[1]}, lmfit {scores[2]}"
        return work, f"{scores[0]} of {total}", peers, verdict(scores[0] == total)

    accuracy = [[digits(*pair) for pair in zip(nist, answers, strict=True)] for answers in on_nist]
    rows = [
        count("NIST nonlinear: best sum of squares", [_solved(nist, each) for each in on_nist], len(nist)),
        count(
            f"NIST nonlinear: ≥ 8 digits (lsviz's worst: {min(accuracy[0]):.1f})",
            [sum(found >= 8 for found in each) for each in accuracy],
            len(nist),
        ),
    ]
    if others:
        rows.append(count("Published problems", [_solved(others, each) for each in on_others], len(others)))
    ours, random, single = (taken for _, taken in runs)
    return [
        *rows,
        (
            f"Time for those {len(nist + others)} problems, parsing included",
            f"{ours:.2f} s",
            f"curve_fit from {STARTS} starts {random:.1f} s, lmfit {single:.2f} s",
            f"{ours / random:.2f} of curve_fit: {verdict(ours <= random / 4)}",
        ),
    ]


def _other_units(problems: list[Problem]) -> Row:
    # A formula with no free amplitude has y's units written into it.
    scalable = [problem for problem in problems if _has_amplitude(problem)]
    rescaled = [problem.in_units(*factors) for problem in scalable for factors in UNITS]
    ours, peer = (_solved(rescaled, _timed(method, rescaled)[0]) for method in (_lsviz, _lmfit))
    work = "Published problems, x and y × 10⁵ and 10⁻⁵"
    return work, f"{ours} of {len(rescaled)}", f"lmfit {peer}", verdict(ours == len(rescaled))


def _has_amplitude(problem: Problem) -> bool:
    return any(algebra.linear_terms(problem.expr, [name]) for name in problem.values)


def _generated() -> Row:
    problems = [generated(family, seed) for family in FAMILIES for seed in UNSEEN_SEEDS]
    # The peer takes seconds over each, so it gets the shortest formulas' first cases only.
    few = [problem for problem in problems[:: len(UNSEEN_SEEDS)] if len(problem.values) <= 5]
    ours = _solved(problems, _timed(_lsviz, problems)[0])
    peer = _solved(few, _timed(_random_starts, few)[0])
    return (
        "Generated hard cases: as good as the true values",
        f"{ours} of {len(problems)}",
        f"curve_fit from {STARTS} starts {peer} of {len(few)} with at most 5 parameters",
        f"{ours / len(problems):.0%}",
    )


def _large(name: str, formula: str, truth: dict) -> Row:
    rng = np.random.default_rng(0)
    columns = {"x": rng.uniform(0, 10, 1_000_000)}
    y = evaluate(parse_expression(formula, ("x",)), columns, truth) + rng.normal(0, 0.3, 1_000_000)
    problem = Problem(name, formula, columns, y, truth, np.inf)
    names, model = _compiled(problem)
    start = [truth[parameter] * (1.2 if index % 2 else 0.8) for index, parameter in enumerate(names)]

    table = pd.DataFrame(columns | {"y": y})
    own, peer = partial(lsviz.fit, table, f"y = {formula}"), partial(curve_fit, model, None, y, start)
    values, found, ours, theirs = own().params.to_dict(), peer()[0], seconds(own), seconds(peer)
    as_good = problem.rss_at(values) <= problem.rss_at(dict(zip(names, found, strict=True))) * (1 + 1e-10)
    return (
        f"1,000,000 rows, no starts: {name}",
        f"{ours * 1000:.0f} ms",
        f"one curve_fit started 20% off {theirs * 1000:.0f} ms",
        f"{ours / theirs:.2f} of curve_fit: {verdict(as_good and ours < theirs)}",
    )
