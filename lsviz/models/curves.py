"""The named curves. Each is one record, which the gallery, the fit and the tests all read."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from lsviz.arrays import Vector
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.origins import counted_from, far_origin
from lsviz.formulas.parse import parse_expression
from lsviz.formulas.tree import Column, Expr
from lsviz.models.peaks import SHAPES
from lsviz.spec import Constraint


@dataclass(frozen=True)
class BoundCurve:
    expression: Expr
    constraints: tuple[Constraint, ...]
    quantities: dict[str, Expr]  # In the expression's parameters.


@dataclass(frozen=True)
class NamedCurve:
    name: str  # As users type it.
    title: str
    formula: str  # In x.
    parameters: dict[str, tuple[str, float]]  # What each means, and its value in the sketch.
    quantities: dict[str, str] = field(default_factory=dict)
    positive: tuple[str, ...] = ()  # Where a negative value would belie the curve's name.
    shifts: bool = False  # Whether moving x's origin changes only the parameters' values.
    peaks: tuple[int, str] = (0, "")  # How many, and their shape.

    @property
    def meanings(self) -> dict[str, str]:
        return {name: meaning for name, (meaning, _) in self.parameters.items()}

    def sketch(self) -> tuple[Vector, Vector]:
        """The typical shape, for the gallery."""
        x = np.linspace(0.1, 10, 100)
        typical = {name: value for name, (_, value) in self.parameters.items()}
        return x, evaluate(parse_expression(self.formula, ("x",)), {"x": x}, typical)

    def bind(self, x_name: str, x: Vector) -> BoundCurve:
        """The curve in this column. Far from 0 it is written about an origin, or e^(rate·x) overflows."""
        return BoundCurve(
            _written_in(self.formula, x_name, far_origin(x) if self.shifts else 0.0),
            tuple(Constraint(name, low=0.0) for name in self.positive),
            {name: parse_expression(text, ()) for name, text in self.quantities.items()},
        )


@lru_cache(maxsize=128)  # Many runs then share one tree, and what is worked out about it.
def _written_in(formula: str, x_name: str, origin: float) -> Expr:
    return algebra.substitute(parse_expression(formula, ("x",)), {Column("x"): counted_from(x_name, origin)})


def _peaks(key: str) -> list[NamedCurve]:
    """One, two and three peaks on a baseline. In the texts, # stands for a peak's number."""
    kind, shape, width, full_width, area, *_ = SHAPES[key]
    curves = []
    for count, word in enumerate(("", "two ", "three "), 1):
        marks = [str(number) for number in range(1, count + 1)] if count > 1 else [""]
        parameters = {"baseline": ("the level away from the peaks", 0.0)}
        quantities = {}
        for index, mark in enumerate(marks):
            peak = f"peak {mark}" if mark else "the peak"
            parameters |= {
                f"height{mark}": (f"the height of {peak} above the baseline", 1 - index / 4),
                f"centre{mark}": (f"the x at the top of {peak}", 10 * (index + 1) / (count + 1)),
                f"width{mark}": (f"{width} of {peak}", 1.2 / count),
            }
            quantities[f"full width at half height {mark}".strip()] = full_width.replace("#", mark)
            quantities[f"area {mark}".strip()] = area.replace("#", mark)
        title = f"{word.capitalize()}{kind} peaks" if word else f"{kind} peak"
        formula = " + ".join(["baseline", *(shape.replace("#", mark) for mark in marks)])
        name = f"{word}{kind.lower()}s" if word else kind.lower()
        curves.append(NamedCurve(name, title, formula, parameters, quantities, peaks=(count, key)))
    return curves


_WAVE_QUANTITIES = {"period": "2*pi/omega", "frequency": "omega/(2*pi)"}

_CATALOGUE = [
    NamedCurve(
        "exponential growth",
        "Exponential growth",
        "initial*exp(rate*x)",
        {"initial": ("the value at the origin of x", 1), "rate": ("the growth rate, per unit of x", 0.35)},
        {"doubling time": "log(2)/rate", "percent growth per unit": "100*(exp(rate) - 1)"},
        positive=("rate",),
        shifts=True,
    ),
    NamedCurve(
        "exponential decay",
        "Exponential decay",
        "initial*exp(-rate*x)",
        {"initial": ("the value at the origin of x", 1), "rate": ("the decay rate, per unit of x", 0.4)},
        {"half-life": "log(2)/rate", "time constant": "1/rate"},
        positive=("rate",),
        shifts=True,
    ),
    NamedCurve(
        "exponential approach",
        "Approach to a limit",
        "limit + (initial - limit)*exp(-rate*x)",
        {
            "limit": ("the level at which it settles", 1),
            "initial": ("the value at the origin of x", 0),
            "rate": ("how fast the gap closes, per unit of x", 0.5),
        },
        {"half-life": "log(2)/rate", "time constant": "1/rate"},
        positive=("rate",),
        shifts=True,
    ),
    NamedCurve(
        "two exponentials",
        "Two exponentials",
        "amount1*exp(-rate1*x) + amount2*exp(-rate2*x)",
        {
            "amount1": ("the slow part at the origin of x", 1),
            "rate1": ("the slow part's decay rate", 0.12),
            "amount2": ("the fast part at the origin of x", 1.5),
            "rate2": ("the fast part's decay rate", 2),
        },
        {"slow half-life": "log(2)/rate1", "fast half-life": "log(2)/rate2"},
        shifts=True,
    ),
    NamedCurve(
        "power",
        "Power law",
        "scale*x^exponent",
        {"scale": ("the value at x = 1", 1), "exponent": ("the percent change in y for 1% more x", 2)},
        {"factor when x doubles": "2^exponent"},
    ),
    NamedCurve(
        "logarithm",
        "Logarithm",
        "intercept + slope*log(x)",
        {"intercept": ("the value at x = 1", 0), "slope": ("the rise when x is multiplied by e", 1)},
        {"rise when x doubles": "slope*log(2)"},
    ),
    NamedCurve(
        "logistic",
        "Logistic",
        "capacity/(1 + exp(-rate*(x - midpoint)))",
        {
            "capacity": ("the level of the plateau", 1),
            "rate": ("the growth rate while y is small", 1.2),
            "midpoint": ("the x at half the plateau", 5),
        },
        {"steepest slope": "capacity*rate/4", "time from 10% to 90%": "log(81)/rate"},
    ),
    NamedCurve(
        "gompertz",
        "Gompertz",
        "capacity*exp(-exp(-rate*(x - inflection)))",
        {
            "capacity": ("the level of the plateau", 1),
            "rate": ("how fast growth slows, per unit of x", 0.7),
            "inflection": ("the x of the steepest growth", 3),
        },
        {"steepest slope": "capacity*rate/exp(1)", "end of the lag": "inflection - 1/rate"},
    ),
    NamedCurve(
        "michaelis-menten",
        "Michaelis–Menten",
        "Vmax*x/(Km + x)",
        {"Vmax": ("the rate at saturation", 1), "Km": ("the x at half that rate", 1.5)},
        {"initial slope": "Vmax/Km"},
        positive=("Km",),
    ),
    NamedCurve(
        "hill",
        "Hill",
        "plateau*(x/EC50)^hill/(1 + (x/EC50)^hill)",
        {
            "plateau": ("the response at saturation", 1),
            "EC50": ("the dose that gives half the plateau", 3),
            "hill": ("the steepness (Hill coefficient)", 3),
        },
        {"EC10": "EC50/9^(1/hill)", "EC90": "EC50*9^(1/hill)"},
        positive=("EC50",),
    ),
    NamedCurve(
        "dose-response",
        "Dose–response",
        "plateau + (baseline - plateau)/(1 + (x/EC50)^hill)",
        {
            "plateau": ("the response to a very large dose", 0.1),
            "baseline": ("the response to no dose", 1),
            "EC50": ("the dose halfway between them", 4),
            "hill": ("the steepness (Hill coefficient)", 4),
        },
        {"EC10": "EC50/9^(1/hill)", "EC90": "EC50*9^(1/hill)", "span": "plateau - baseline"},
        positive=("EC50",),
    ),
    NamedCurve(
        "five-parameter logistic",
        "Five-parameter logistic",
        "plateau + (baseline - plateau)/(1 + (x/knee)^hill)^asymmetry",
        {
            "plateau": ("the response to a very large dose", 1),
            "baseline": ("the response to no dose", 0.1),
            "knee": ("the dose about which it bends, and the EC50 if it is symmetric", 2),
            "hill": ("the steepness", 4),
            "asymmetry": ("1 if both ends level off alike, and less for a slow approach to the plateau", 0.4),
        },
        {"EC50": "knee*(2^(1/asymmetry) - 1)^(1/hill)", "span": "plateau - baseline"},
        positive=("knee", "hill", "asymmetry"),
    ),
    *_peaks("gaussian"),
    *_peaks("lorentzian"),
    NamedCurve(
        "sine",
        "Sine wave",
        "mean + amplitude*sin(omega*x + phase)",
        {
            "mean": ("the level about which it swings", 0),
            "amplitude": ("the size of the swing to either side", 1),
            "omega": ("the angular frequency, in radians per unit of x", 1.5),
            "phase": ("the angle at the origin of x, in radians", 0),
        },
        _WAVE_QUANTITIES,
        shifts=True,
    ),
    NamedCurve(
        "damped sine",
        "Damped sine wave",
        "mean + amplitude*exp(-damping*x)*sin(omega*x + phase)",
        {
            "mean": ("the level at which it settles", 0),
            "amplitude": ("the size of the swing at the origin of x", 1),
            "damping": ("the swing's decay rate, per unit of x", 0.3),
            "omega": ("the angular frequency, in radians per unit of x", 2.5),
            "phase": ("the angle at the origin of x, in radians", 0),
        },
        _WAVE_QUANTITIES | {"half-life": "log(2)/damping", "quality factor": "omega/(2*damping)"},
        shifts=True,
    ),
    NamedCurve(
        "arrhenius",
        "Arrhenius",
        "prefactor*exp(-Ea/(8.314462618*x))",
        {
            "prefactor": ("the rate at an infinite temperature", 1),
            "Ea": ("the activation energy in J/mol, for x in kelvin or marked °C or °F", 250),
        },
        {"activation energy in kJ/mol": "Ea/1000"},
    ),
    NamedCurve(
        "broken line",
        "Line with a break",
        "level + slope1*min(x - breakpoint, 0) + slope2*max(x - breakpoint, 0)",
        {
            "level": ("the value at the break", 0),
            "slope1": ("the slope before the break", 0.2),
            "breakpoint": ("the x at which the slope changes", 6),
            "slope2": ("the slope after the break", 1.5),
        },
        {"change of slope": "slope2 - slope1"},
    ),
    NamedCurve(
        "smooth step",
        "Smooth step",
        "before + jump/(1 + exp(-rate*(x - midpoint)))",
        {
            "before": ("the level before the step", 1),
            "jump": ("the change from that level to the next", 1),
            "rate": ("the steepness, per unit of x", 2.5),
            "midpoint": ("the x halfway through the step", 5),
        },
        {"level after": "before + jump", "width from 10% to 90%": "log(81)/rate"},
        positive=("rate",),
    ),
]

CURVES: dict[str, NamedCurve] = {curve.name: curve for curve in _CATALOGUE}
