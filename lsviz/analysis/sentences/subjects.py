"""What a column measures, as far as its name and unit tell."""

import re
from typing import Literal

from lsviz.analysis.results.fit import Fit
from lsviz.typed.units import unit_in

Subject = Literal["temperature", "time", "dose", "spectrum"]

TIME_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")
# For each, the pattern of its units and that of the words in its names.
_SUBJECTS: dict[Subject, tuple[str, str]] = {
    "temperature": (
        r"K|[°º] ?[CF]|℃|(?i:deg(rees?)? ?[cfk]|kelvin|celsius|fahrenheit)",
        "temp|temperature|kelvin",
    ),
    "time": (
        rf"[mµμn]?s|h|d|(?i:(sec|min|hr|yr|{'|'.join(TIME_UNITS)})s?)",
        rf"time|age|date|({'|'.join(TIME_UNITS)})s?",
    ),
    "dose": (r"[mµμunp]?(M|(g|mol)/(kg|[mµμd]?[lL]))|pp[mb]", "dose|conc|concentration|substrate"),
    "spectrum": (r"cm\^?[-−⁻][1¹]|1/cm|m/z|°? ?2θ", "raman|wavenumbers?|2θ|2theta"),
}


def subject_of_x(fit: Fit) -> Subject | None:
    name = fit.spec.x[0]
    if name in fit.dates:
        return "time"
    unit = fit.units.get(name) or unit_in(name)
    words = re.findall(r"2θ|2[Tt]heta|[A-Z]?[a-z]+|[A-Z]+", name)
    by_unit = (subject for subject, (units, _) in _SUBJECTS.items() if re.fullmatch(units, unit))
    by_name = (
        subject
        for subject, (_, names) in _SUBJECTS.items()
        if any(re.fullmatch(names, word.lower()) for word in words)
    )
    by_letter: dict[str, Subject] = {"T": "temperature", "t": "time"}
    return next(by_unit, None) or next(by_name, None) or by_letter.get(name)
