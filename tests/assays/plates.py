"""A made-up ELISA with known concentrations, and the ways in which readers save a plate."""

import numpy as np

from lsviz.documents.commands.marking import MarkBlanks, MarkSamples, MarkStandards
from lsviz.tables import read
from lsviz.tables.opening import from_reading

LETTERS = "ABCDEFGH"
STANDARDS = np.array([1000, 500, 250, 125, 62.5, 31.25, 15.625, 0])
SAMPLES = np.array([300, 80, 2500, 4, 640, 45, 150, 22])  # In the wells, after dilution.
MARKS = (
    MarkStandards("A1:G2", "1000 pg/mL"),
    MarkStandards("H1:H2", "0"),
    MarkSamples("A3:H4", dilution="1:10"),
    MarkBlanks("G12:H12"),
)


def logistic(x, plateau=3.4, baseline=0.02, knee=260, hill=1.3, asymmetry=0.7):
    return plateau + (baseline - plateau) / (1 + (x / knee) ** hill) ** asymmetry


def elisa():
    """Standards in columns 1 and 2, samples in 3 and 4, another's wells in 6, and two blanks."""
    wells = np.full((8, 12), np.nan)
    wells[:, :2], wells[:, 2:4] = logistic(STANDARDS)[:, None], logistic(SAMPLES)[:, None]
    wells[:, 5], wells[6:, 11] = 1.5, 0
    return (wells + 0.05 + np.random.default_rng(3).normal(0, 0.008, wells.shape)).round(3)


def cells(wells):
    return [["" if np.isnan(value) else f"{value:.3f}" for value in row] for row in wells]


def grid(texts, separator=",", corner=""):
    lines = [[corner, *map(str, range(1, 13))], *([a, *row] for a, row in zip(LETTERS, texts, strict=True))]
    return "".join(separator.join(line) + "\n" for line in lines)


def opened(text, *commands):
    document = from_reading("plate.csv", read(text))
    for command in commands:
        document = command.apply(document)
    return document
