"""Which run is on the board, and the player's panel of runs."""

import numpy as np

from lsviz.charts.stage import Stage
from lsviz.controls.parts import Choice, Part, Text
from lsviz.documents.commands.runs import ShowRun
from lsviz.documents.runs.names import shortened
from lsviz.documents.study import Study
from lsviz.uses.runs import answers


def run_on_board(study: Study) -> list[Part]:
    runs = study.document.shaping.runs
    if not (runs and study.run):
        return []
    found = runs.levels(study.columns, study.document.table)
    names = [found.names[place] for place in np.unique(found.index[study.in_any_run]).tolist() if place >= 0]
    options = [(short, name) for name, short in shortened(names).items()]
    return [Choice("Run on the board", ShowRun(), study.run, options, "menu")]


def runs_panel(stage: Stage) -> list[Part]:
    return [*run_on_board(stage.study), *(Text(answer.html) for answer in answers(stage))]
