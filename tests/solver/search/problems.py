"""Problems for the search: published ones read from a folder, and hard ones generated from a seed."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.parse import parse_expression
from lsviz.solver.nonlinear import solve_nonlinear

NIST = Path(__file__).parents[2] / "data" / "nist"


@dataclass(frozen=True)
class Problem:
    name: str
    formula: str
    columns: dict
    y: np.ndarray
    values: dict  # Certified, published, or those that generated the data.
    rss: float  # A fit that is no worse than this has found the optimum.

    def __str__(self):
        return self.name

    @property
    def expr(self):
        return parse_expression(self.formula, tuple(self.columns))

    def solve(self, **options):
        return solve_nonlinear(self.expr, self.columns, self.y, **options)

    def rss_at(self, values):
        with np.errstate(all="ignore"):
            return float(np.sum((self.y - evaluate(self.expr, self.columns, values)) ** 2))

    def is_solved_by(self, values):
        return self.rss_at(values) <= self.rss * (1 + 1e-6) + 1e-22 * float(self.y @ self.y)

    def in_units(self, x_factor, y_factor):
        columns = {name: x * x_factor for name, x in self.columns.items()}
        return replace(self, columns=columns, y=self.y * y_factor, rss=self.rss * y_factor**2)


def digits(problem, values):
    """The correct significant digits of the worst parameter."""
    return min(-np.log10(abs(values[name] / true - 1) + 1e-16) for name, true in problem.values.items())


def published(folder):
    problems = []
    for record in json.loads((folder / "problems.json").read_text(encoding="utf-8")):
        if record.get("kind") == "linear":
            continue
        table = pd.read_csv(folder / record["file"])
        columns = {name: table[name].to_numpy(float) for name in table}
        y = evaluate(parse_expression(record["response"], tuple(columns)), columns)
        values = {
            name: float(value["value"] if isinstance(value, dict) else value)
            for name, value in record["parameters"].items()
        }
        rss = float(record.get("rss") or record["best_rss"])
        problems.append(Problem(record["name"], record["formula"], columns, y, values, rss))
    return problems


def _peaks(rng, count, shape):
    """Neighbours are 1.2 to 3 widths apart, so most merge into shoulders."""
    widths = rng.uniform(0.025, 0.07, count)
    centres = np.cumsum(rng.uniform(1.2, 3, count) * widths)
    centres += rng.uniform(0.4, 0.6) - centres.mean()
    values = {"c": rng.normal(0, 0.3)}
    for i in range(count):
        values |= {f"h{i}": rng.uniform(0.3, 1), f"m{i}": centres[i], f"s{i}": widths[i]}
    return " + ".join(["c", *(shape.replace("#", str(i)) for i in range(count))]), values


def _narrow_peaks(rng):
    values = {"c": 0.2, "g": rng.normal(0, 0.3)}
    for i, centre in enumerate(rng.permutation(9)[:4]):
        values |= {
            f"h{i}": rng.uniform(0.2, 1),
            f"m{i}": (centre + 1) / 10,
            f"s{i}": rng.uniform(0.004, 0.012),
        }
    return " + ".join(["c + g*x", *(GAUSSIAN.replace("#", str(i)) for i in range(4))]), values


def _waves(rng, count, gap):
    cycles = rng.uniform(5, 40) + np.cumsum(rng.uniform(*gap, count))
    values = {"c": rng.normal()}
    for i in range(count):
        values |= {f"a{i}": rng.uniform(0.3, 1), f"w{i}": 2 * np.pi * cycles[i], f"p{i}": rng.uniform(-3, 3)}
    return " + ".join(["c", *(f"a{i}*sin(w{i}*x + p{i})" for i in range(count))]), values


def _uniform(formula, **ranges):
    return lambda rng: (formula, {name: rng.uniform(*limits) for name, limits in ranges.items()})


GAUSSIAN = "h#*exp(-((x - m#)/s#)^2/2)"
LORENTZIAN = "h#/(1 + ((x - m#)/s#)^2)"
SIZE, ANGLE, MIDDLE = (0.5, 2), (-3, 3), (0.25, 0.75)

# Each gives a formula and its values for x from 0 to 1.
FAMILIES: dict[str, Callable] = {
    "two overlapping Gaussians": lambda rng: _peaks(rng, 2, GAUSSIAN),
    "three overlapping Gaussians": lambda rng: _peaks(rng, 3, GAUSSIAN),
    "three overlapping Lorentzians": lambda rng: _peaks(rng, 3, LORENTZIAN),
    "five overlapping Gaussians": lambda rng: _peaks(rng, 5, GAUSSIAN),
    "four narrow peaks": _narrow_peaks,
    "two close frequencies": lambda rng: _waves(rng, 2, (0.4, 1.5)),
    "three frequencies": lambda rng: _waves(rng, 3, (0.8, 10)),
    "chirp": _uniform("a*sin(w*x + k*x^2 + p)", a=SIZE, w=(10, 100), k=(20, 150), p=ANGLE),
    "modulated wave": _uniform(
        "a*(1 + m*cos(v*x))*sin(w*x + p)", a=SIZE, m=MIDDLE, v=(8, 30), w=(90, 250), p=ANGLE
    ),
    "wave packet": _uniform(
        "a*exp(-((x - m)/s)^2)*cos(2*pi*(x - d)/T)", a=SIZE, m=MIDDLE, s=(0.06, 0.2), d=SIZE, T=(0.02, 0.08)
    ),
    "damped wave on a decay": _uniform(
        "a*exp(-k*x)*sin(w*x + p) + b*exp(-r*x)", a=SIZE, k=(2, 12), w=(30, 200), p=ANGLE, b=(1, 5), r=(1, 6)
    ),
    "squared sine": _uniform("c + a*sin(w*x + p)^2", c=SIZE, a=SIZE, w=(10, 100), p=ANGLE),
    "diffraction": _uniform("a*(sin(w*(x - m))/(w*(x - m)))^2 + c", a=SIZE, w=(15, 80), m=MIDDLE, c=SIZE),
    "step": _uniform("a + b*x + h*step(x - m)", a=SIZE, b=ANGLE, h=SIZE, m=(0.05, 0.95)),
    "two steps": _uniform(
        "a + g*step(x - m) + h*step(x - n)", a=SIZE, g=SIZE, m=(0.1, 0.45), h=ANGLE, n=(0.5, 0.9)
    ),
    "two corners": _uniform(
        "a + b*x + g*max(x - m, 0) + h*max(x - n, 0)",
        a=SIZE,
        b=ANGLE,
        g=(2, 5),
        m=(0.1, 0.45),
        h=(-6, -2),
        n=(0.5, 0.9),
    ),
    "delayed rise": _uniform(
        "c + a*step(x - m)*(1 - exp(-(x - m)/T))", c=SIZE, a=SIZE, m=MIDDLE, T=(0.03, 0.3)
    ),
    "two sigmoids": _uniform(
        "a/(1 + exp(-k*(x - m))) + b*tanh((x - n)/s)",
        a=SIZE,
        k=(15, 90),
        m=(0.2, 0.5),
        b=ANGLE,
        n=(0.5, 0.8),
        s=(0.01, 0.1),
    ),
    "three decays": _uniform(
        "a*exp(-x/r) + b*exp(-x/s) + c*exp(-x/t)",
        a=SIZE,
        r=(0.01, 0.03),
        b=SIZE,
        s=(0.08, 0.15),
        c=SIZE,
        t=(0.5, 2),
    ),
    "skewed peak": _uniform(
        "a*exp(-k*(x - m))*erfc((m - x)/s) + c", a=SIZE, k=(4, 20), m=(0.2, 0.6), s=(0.01, 0.08), c=SIZE
    ),
    "Fano resonance": _uniform(
        "a*(q + (x - m)/g)^2/(1 + ((x - m)/g)^2) + c", a=SIZE, q=ANGLE, m=MIDDLE, g=(0.01, 0.08), c=SIZE
    ),
    "driven oscillator": _uniform("a/sqrt((m^2 - x^2)^2 + (g*x)^2)", a=SIZE, m=MIDDLE, g=(0.01, 0.2)),
    "rational": _uniform(
        "(a + b*x + c*x^2)/(1 + d*x + g*x^2)", a=SIZE, b=ANGLE, c=ANGLE, d=(-4, 2), g=(5, 12)
    ),
    "no linear coefficient": _uniform("exp(a + b*x + c*x^2)", a=(-20, 20), b=(2, 10), c=(-15, -3)),
    "compound growth": _uniform("a*(1 + r)^x + c", a=SIZE, r=(1, 30), c=ANGLE),
    "threshold power": _uniform("a*(x + m)^b + c", a=SIZE, m=(0.01, 0.3), b=(-2, 0.7), c=SIZE),
}
# Their formulas absorb a shift of x without overflowing.
SHIFTABLE = (
    "Gaussians",
    "Lorentzians",
    "peaks",
    "frequencies",
    "step",
    "corners",
    "sigmoids",
    "sine",
    "packet",
)


def generated(family, seed):
    """Even or uneven x, in any units, and far from 0 where the formula allows. The truth sets the bar."""
    rng = np.random.default_rng([seed, *family.encode()])
    formula, values = FAMILIES[family](rng)
    rows = int(rng.choice([150, 300, 700]))
    x = np.linspace(0, 1, rows) if seed % 2 else rng.random(rows)
    curve = evaluate(parse_expression(formula, ("x",)), {"x": x}, values)
    y = curve + rng.normal(0, rng.choice([0.003, 0.02, 0.06]) * curve.std(), rows)
    if seed % 3 == 0 and any(word in family for word in SHIFTABLE):
        x = x + 200
    x = x * 10 ** rng.uniform(0 if "growth" in family else -4, 4)
    return Problem(f"{family} {seed}", formula, {"x": x}, y, values, float(np.sum((y - curve) ** 2)))
