"""Which run is on the board."""

import numpy as np

from lsviz.controls.parts import Choice, Part, named
from lsviz.documents.commands.runs import ShowRun
from lsviz.documents.study import Study


def run_on_board(study: Study) -> list[Part]:
    runs = study.document.shaping.runs
    if not (runs and study.run):
        return []
    found = runs.levels(study.columns, study.document.table)
    names = [found.names[place] for place in np.unique(found.index[study.in_any_run]).tolist() if place >= 0]
    return [Choice("Run on the board", ShowRun(), study.run, named(names), "menu")]
