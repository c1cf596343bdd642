"""The controls of What matters and Best x."""

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.results.prediction import axes
from lsviz.charts.stage import Stage
from lsviz.controls.parts import Box, Choice, Part, Switch, named
from lsviz.controls.sliders import level_choice
from lsviz.documents import goals, topics
from lsviz.documents.commands.grips import Grip
from lsviz.documents.commands.settings import Ask
from lsviz.documents.mix import HOLD, as_row, mix
from lsviz.documents.table import cell_text
from lsviz.uses import optimising, ranking
from lsviz.uses.answer import heading

_WAYS = [("Greatest", goals.GREATEST), ("Least", goals.LEAST), ("Off", goals.OFF)]


def keep_ranking(stage: Stage, fit: DiagnosedFit) -> Switch:
    is_kept, values = ranking.is_kept(stage, fit), (ranking.NO, ranking.YES)
    return Switch("In the report and the live page", Ask(topics.RANKED), is_kept, values, "tick")


def best_question(stage: Stage, fit: DiagnosedFit) -> list[Part]:
    study, spec = stage.study, fit.spec
    varied = goals.varied(study, fit)
    parts: list[Part] = [
        Choice("Find the", Ask(topics.goal(spec)), goals.way(study, fit), _WAYS, "pills"),
        Box(
            "Expression, if not the curve itself",
            Ask(topics.objective(spec)),
            goals.typed(study, fit),
            f"Such as {optimising.example(fit)}",
        ),
    ]
    if len(axes(fit)) > 1:
        options = [("All together", goals.ALL), *named(axes(fit))]
        parts.append(
            Choice("Vary", Ask(topics.varied(spec)), goals.ALL if varied[1:] else varied[0], options)
        )
    for name, value in mix(study, fit).items():
        if name in (*varied, goals.split_by(fit)):
            continue
        label, command = f"When {heading(fit, name)} is", Grip(HOLD + name)
        if isinstance(value, str):
            parts.append(level_choice(fit, name, label, command, value))
        else:
            parts.append(Box(label, command, cell_text(as_row(fit, {name: value})[name], 0)))
    return parts
