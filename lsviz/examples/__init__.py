"""Data to start from, each with its story, its credit and a model that suits it."""

from dataclasses import dataclass, field
from functools import cache

from lsviz.documents.bundled import bundled
from lsviz.documents.document import Document, View
from lsviz.documents.table import Table
from lsviz.spec import Curve, Fourier, Spec

_NIST = "NIST Statistical Reference Datasets"


@dataclass(frozen=True)
class Example:
    file: str
    story: str
    credit: str
    spec: Spec
    units: dict[str, str] = field(default_factory=dict)
    view: View = field(default_factory=View)


EXAMPLES = {
    "Stopping distance": Example(
        "cars",
        "How far did cars of the 1920s take to stop?",
        "M. Ezekiel, Methods of Correlation Analysis, 1930",
        Spec(("speed",), "distance"),
        {"speed": "mph", "distance": "ft"},
    ),
    "Cherry trees": Example(
        "trees",
        "Timber in a tree, from its girth (really its diameter) and height.",
        "Ryan, Joiner and Ryan, Minitab Student Handbook, 1976",
        Spec(("girth", "height"), "volume"),
        {"girth": "in", "height": "ft", "volume": "ft³"},
    ),
    "Old Faithful": Example(
        "old_faithful",
        "The longer the geyser erupts, the longer the wait for the next one.",
        "W. Härdle, Smoothing Techniques, 1991",
        Spec(("eruption",), "waiting"),
        {"eruption": "min", "waiting": "min"},
    ),
    "US population": Example(
        "us_population",
        "The censuses from 1790 to 1970. Does growth level off?",
        "US Census Bureau",
        Spec(("year",), "population", Curve("logistic")),
        {"population": "million"},
    ),
    "Carbon dioxide": Example(
        "co2",
        "Monthly means at Mauna Loa: a rising trend and a yearly breath.",
        "C. D. Keeling and T. P. Whorf, Scripps Institution of Oceanography, 2004",
        Spec(("date",), "CO2", Fourier(harmonics=2, trend=2)),
        {"CO2": "ppm"},
    ),
    "Puromycin": Example(
        "puromycin",
        "An enzyme's speed levels off. Does the drug change where?",
        "M. A. Treloar, 1974, as given by Bates and Watts, 1988",
        Spec(("conc",), "rate", Curve("michaelis-menten"), group="state"),
        {"conc": "ppm", "rate": "counts/min²"},
    ),
    "Penguins": Example(
        "penguins",
        "Longer flippers go with heavier birds, in three species.",
        "Gorman, Williams and Fraser, 2014; Palmer Station LTER (CC0)",
        Spec(("flipper",), "mass", group="species"),
        {"flipper": "mm", "mass": "g", "bill length": "mm", "bill depth": "mm"},
    ),
    "Planets": Example(
        "planets",
        "Kepler's third law: a planet's year is a power of its distance from the Sun.",
        "Orbital elements from NASA JPL, rounded",
        Spec(("distance",), "period", Curve("power")),
        {"distance": "au", "period": "years"},
        View(log_x=True, log_y=True, confidence_band=False),
    ),
    "Ozone calibration": Example(
        "ozone",
        "An ozone monitor against a reference. Read the line backwards under Predict.",
        f"J. Norris, {_NIST}",
        Spec(("reference",), "monitor"),
    ),
    "Interference filter": Example(
        "interference",
        "A filter lets one narrow band of light through. Where is its centre?",
        f"K. Eckerle, {_NIST}",
        Spec(("wavelength",), "transmittance", Curve("gaussian")),
    ),
    "Anscombe's quartet": Example(
        "anscombe",
        "Four pairs of columns with the same line. Try y2 against x2, and so on.",
        "F. J. Anscombe, The American Statistician 27, 1973",
        Spec(("x1",), "y1"),
    ),
}
FIRST = next(iter(EXAMPLES))


@cache
def example(name: str) -> Document:
    entry = EXAMPLES[name]
    columns = bundled(__name__, entry.file)
    return Document(Table(name, columns, entry.units, entry.story, entry.credit), entry.spec, view=entry.view)
