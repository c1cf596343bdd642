"""The Working tab's content: the derivation, then the same steps in the user's own numbers."""

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.normal_equations import System
from lsviz.charts.working.by_hand import plane, school_method
from lsviz.charts.working.calculation import calculation, checks
from lsviz.charts.working.derivation import derivation
from lsviz.charts.working.iterations import iterations
from lsviz.charts.working.shadow import projection
from lsviz.charts.working.standard_errors import standard_errors
from lsviz.charts.working.typesetting import Notation, Passage, Section


@np.errstate(all="ignore")
def working(fit: Fit, by_columns: bool = False) -> list[Section]:
    """`by_columns` writes each point as a column of X, and not as a row of A."""
    system = System(fit)
    if not system.free:
        return [
            Section(
                "The method", [Passage("Every parameter is fixed or at a limit: nothing is left to solve.")]
            )
        ]
    letter = "J" if not system.is_linear else "X" if by_columns else "A"
    weighted = system.is_weighted and fit.loss.is_smooth
    say = Notation(by_columns, letter, "W " if weighted else "")
    parts = {
        "The method": derivation(system, say),
        "With your numbers": calculation(system, say),
        "The iterations": iterations(system, say),
        "Checks": checks(system, say),
        "The standard errors": standard_errors(system, say),
        "The projection": projection(system, say),
        "The plane": plane(system),
        "By hand": school_method(system),
    }
    sections = (Section(title, list(steps)) for title, steps in parts.items())
    return [section for section in sections if section.steps]
