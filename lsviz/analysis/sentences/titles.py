"""Short names for models and requests, as lists of fits show them."""

from lsviz.analysis.fitting.losses import LOSSES
from lsviz.analysis.fitting.predictors import holds_categories
from lsviz.arrays import Columns
from lsviz.models.families import family_of
from lsviz.spec import Formula, Model, Spec, Terms
from lsviz.wording import listed

MEANS = "A mean for each"
STEP, WAVE = "step(", "*sin(2*pi"  # What lsviz itself writes for a jump and for a cycle.


def title(model: Model, x_count: int = 1) -> str:
    return family_of(model).title(model, x_count)


def offered_title(model: Model, x_count: int = 1) -> str:
    """For a model that lsviz built, whose terms would be too long to read on a button."""
    bases = [term.basis for term in model.terms] if isinstance(model, Terms) and x_count == 1 else []
    if bases and bases[-1].startswith(STEP):
        return "Step" if len(bases) == 2 else "Step on a trend"
    if isinstance(model, Formula) and (cycles := cycles_in(model)):
        degree = sum(f" + {name}" in model.text for name in ("slope", "bend"))
        return f"{('Sum of', 'Straight trend and', 'Quadratic trend and')[degree]} {cycles} cycles"
    return title(model, x_count)


def cycles_in(model: Model) -> int:
    return model.text.count(WAVE) if isinstance(model, Formula) else 0


def title_on(spec: Spec, columns: Columns) -> str:
    """The title, knowing which columns are text."""
    text = [name in columns and holds_categories(columns[name]) for name in spec.x]
    means = family_of(spec.model).is_straight and text == [True]
    return MEANS if means else title(spec.model, len(spec.x))


def describe(spec: Spec, name_columns: bool = False, columns: Columns | None = None) -> str:
    """The title, and whatever else could tell two fits of one model apart."""
    options, typed = spec.options, family_of(spec.model).with_named_columns
    details = [
        f"in {listed(spec.x)}" if (name_columns or len(spec.x) > 1) and not typed else "",
        f"by {spec.group}" if spec.group else "",
        f"same {listed(spec.shared)}" if spec.shared else "",
        *(f"{c.parameter} = {c.fixed:g}" for c in spec.constraints if c.fixed is not None),
        "log y" if options.log_y else "",
        "weighted" if options.sigma or options.weighting != "equal" else "",
        LOSSES[options.loss].tag,
        f"ridge {options.ridge:g}" if options.ridge else "",
    ]
    return ", ".join(filter(None, [title_on(spec, columns or {}), *details]))
