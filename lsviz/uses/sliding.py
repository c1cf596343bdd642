"""The prediction where the sliders stand."""

from dataclasses import replace

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.charts.stage import Stage
from lsviz.documents.mix import as_row, has_mix, mix
from lsviz.uses.answer import Answer, Use
from lsviz.uses.forwards import predictions


def _work_out(stage: Stage, fit: DiagnosedFit) -> list[Answer]:
    """Down the page, since twenty x would not fit across it."""
    answer = predictions(fit, as_row(fit, mix(stage.study, fit)))
    shown = [["column", "value"], *(list(pair) for pair in zip(*answer.shown, strict=True) if pair[1])]
    return [replace(answer, title="At the sliders", shown=shown)]


USE = Use(
    "Sliders",
    _work_out,
    lambda stage, _: stage.view.probe is not None,
    lambda stage, _: has_mix(stage.study),
)
