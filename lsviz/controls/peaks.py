"""The settings of Peaks. Whatever is left to the data says what they chose."""

from typing import Any

from lsviz.controls.parts import Button, Choice, Group, Part
from lsviz.documents.commands.peaks import CountPeaks, RangePeaks
from lsviz.documents.commands.remodelling import Adjust
from lsviz.documents.study import Study
from lsviz.models.peaks import SHAPES
from lsviz.spec import MOST_PEAKS, Peaks

_BASELINES = ("Flat", "Sloping", "Curved", "Cubic", "Degree 4", "Degree 5")
_DIRECTIONS = {"All one way": "same", "Up": "up", "Down": "down", "Up and down": "both"}


def settings(study: Study, model: Peaks) -> list[Part]:
    def choice(label: str, name: str, options: dict[Any, str]) -> Choice:
        found = options.get(getattr(study.spec.model, name, None)) if study.fit else None
        chosen = getattr(model, name)
        automatic = f"Automatic: {found}" if chosen is None and found else "Automatic"
        command = CountPeaks() if name == "count" else Adjust("Peaks", name)
        return Choice(label, command, chosen, [(automatic, None), *((b, a) for a, b in options.items())])

    ranged = (rule.column for rule in study.document.shaping.filters if rule.is_set and not rule.values)
    return [
        Group(
            [
                Button("Back to the whole range", RangePeaks(x), look="secondary")
                for x in ranged
                if x in study.axes
            ]
        ),
        choice("Number of peaks", "count", {count: str(count) for count in range(1, MOST_PEAKS + 1)}),
        choice("Shape", "shape", {name: shape.title for name, shape in SHAPES.items()}),
        choice("Baseline", "baseline", dict(enumerate(_BASELINES))),
        Choice("They point", Adjust("Peaks", "direction"), model.direction, list(_DIRECTIONS.items())),
    ]
