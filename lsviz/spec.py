"""What the user asks to be fitted. These records are stored in `.lsviz` files and links as they stand."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Positive = Annotated[float, Meta(gt=0)]
MOST_PEAKS = 20


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    """An immutable value that is checked against its annotations when it is read from JSON."""


class Line(Record, frozen=True, tag="line"):
    intercept: bool = True


class Polynomial(Record, frozen=True, tag="polynomial"):
    degree: Annotated[int, Meta(ge=0, le=20)] = 2
    basis: Literal["powers", "legendre", "chebyshev", "data"] = "powers"
    products: bool = False
    intercept: bool = True


class Fourier(Record, frozen=True, tag="fourier"):
    period: Positive | None = None  # In x's unit. None: found from the data, or a year for dates.
    harmonics: Annotated[int, Meta(ge=1, le=50)] = 1
    trend: Annotated[int, Meta(ge=0, le=5)] = 0  # The degree of the polynomial underneath.
    products: bool = False


class Seasons(Record, frozen=True, tag="seasons"):
    each: Literal["auto", "month", "quarter", "weekday", "weekday and month"] = "auto"
    combine: Literal["auto", "added", "multiplied"] = "auto"
    trend: Annotated[int, Meta(ge=0, le=3)] = 1  # The degree of the polynomial underneath.
    growth: Literal["auto", "amount", "percentage"] = "auto"  # Of a line under multiplied seasons.


class Spline(Record, frozen=True, tag="spline"):
    pieces: Annotated[int, Meta(ge=1, le=50)] = 3
    degree: Annotated[int, Meta(ge=1, le=3)] = 3  # 1 gives piecewise lines.
    products: bool = False


class Bumps(Record, frozen=True, tag="bumps"):
    count: Annotated[int, Meta(ge=1, le=50)] = 5
    width: Positive = 1.0  # As a multiple of the bumps' spacing.
    products: bool = False


class PeakStart(Record, frozen=True):
    centre: float
    half_width: Positive | None = None  # At half height.


class Peaks(Record, frozen=True, tag="peaks"):
    """A count, shape or baseline of None is found from the data."""

    count: Annotated[int, Meta(ge=1, le=MOST_PEAKS)] | None = None
    shape: Literal["gaussian", "lorentzian", "pseudo-voigt"] | None = "gaussian"
    baseline: Annotated[int, Meta(ge=0, le=5)] | None = 0  # The degree of the polynomial underneath.
    direction: Literal["same", "up", "down", "both"] = "same"  # "same" is all up or all down.
    starts: Annotated[tuple[PeakStart, ...], Meta(max_length=MOST_PEAKS)] = ()  # Where the user put them.


class Term(Record, frozen=True):
    basis: str  # φ, in the columns or x, x1, x2.
    coefficient: str = "α"  # ψ, in one parameter of any name.


class Terms(Record, frozen=True, tag="terms"):
    terms: tuple[Term, ...] = (Term("1"), Term("x"))


class Curve(Record, frozen=True, tag="curve"):
    name: str  # A key of the catalogue of named curves.
    both_ways: bool = False  # Its peaks may point up and down, as they could in version 1.


class Formula(Record, frozen=True, tag="formula"):
    text: str


Model = Line | Polynomial | Fourier | Seasons | Spline | Bumps | Peaks | Terms | Curve | Formula


class Uncertainty(Record, frozen=True):
    """One standard deviation for each value."""

    kind: Literal["column", "constant", "percent", "counts"]
    column: str = ""
    amount: Positive = 1.0


class Constraint(Record, frozen=True):
    parameter: str
    fixed: float | None = None
    low: float | None = None
    high: float | None = None
    start: float | None = None


class Options(Record, frozen=True):
    sigma: Uncertainty | None = None
    sigma_x: Uncertainty | None = None
    absolute_sigma: bool = True  # Trust the uncertainties' size, not only their proportions.
    loss: Literal["squares", "huber", "absolute", "perpendicular"] = "squares"
    ridge: Annotated[float, Meta(ge=0)] = 0.0
    x_min: float | None = None  # For dates, milliseconds since 1970, as on the chart.
    x_max: float | None = None
    log_y: bool = False
    weighting: Literal["equal", "1/y", "1/y^2"] = "equal"  # By the fitted value, in place of `sigma`.
    errors: Literal["auto", "textbook"] = "auto"  # "auto" allows for what the misses show.


class Numbering(Record, frozen=True):
    """A column that counts the table's rows."""

    name: str
    start: float = 1.0
    step: float = 1.0


class Spec(Record, frozen=True):
    x: tuple[str, ...] = ()
    y: str = ""
    model: Model = Line()
    options: Options = Options()
    constraints: tuple[Constraint, ...] = ()
    quantities: tuple[str, ...] = ()  # Such as "g = 4*pi^2/slope".
    group: str | None = None
    shared: tuple[str, ...] = ()  # Parameters that every group has in common.
    numbering: Numbering | None = None

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that a prediction needs."""
        return (*self.x, self.group) if self.group else self.x

    @property
    def aliases(self) -> dict[str, str]:
        """The columns that x, x1, x2 and y stand for in a formula."""
        aliases = {f"x{position}": name for position, name in enumerate(self.x, start=1)}
        if self.x:
            aliases["x"] = self.x[0]
        return aliases | ({"y": self.y} if self.y else {})
