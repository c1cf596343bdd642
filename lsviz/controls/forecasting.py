"""How far ahead to forecast."""

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.charts.stage import Stage
from lsviz.controls.parts import Box, Button, Part
from lsviz.documents import topics
from lsviz.documents.commands.settings import Ask
from lsviz.documents.forecasting import timeline, typed_count
from lsviz.uses.forecasting import periods, unit


def question(stage: Stage, _: DiagnosedFit) -> list[Part]:
    if not (line := timeline(stage.study)):
        return []
    about, text, usual = topics.ahead(stage.study.spec), typed_count(stage.study), line.cadence.usual_count
    box = Box(f"{unit(line).capitalize()}s ahead", Ask(about), text, f"Such as {usual}")
    if text:
        return [box, Button("Remove the forecast", Ask(about))]
    return [box, Button(f"The next {periods(line, usual)}", Ask(about, str(usual)), look="primary")]
