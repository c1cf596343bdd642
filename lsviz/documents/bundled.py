"""The CSV files of the examples and lessons. They are clean, so they need no reader."""

import csv
from contextlib import suppress
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsviz.arrays import Columns


def bundled(package: str, name: str) -> Columns:
    rows = csv.reader((files(package) / f"{name}.csv").read_text("utf-8").splitlines())
    return {heading: _column(cells) for heading, *cells in zip(*rows, strict=True)}


def _column(cells: list[str]) -> NDArray[Any]:
    with suppress(ValueError):
        return np.array([float(cell or "nan") for cell in cells])
    with suppress(ValueError):
        return np.array(cells, "datetime64[us]")
    return np.array([cell or None for cell in cells], object)
