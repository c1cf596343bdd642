"""The boxes that put each use's question."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.results.prediction import axes
from lsviz.charts.stage import Stage
from lsviz.controls import deciding, forecasting, sliders
from lsviz.controls.parts import Box, Choice, Part, named
from lsviz.documents import topics
from lsviz.documents.commands.settings import Ask, Set
from lsviz.documents.questions import every_level
from lsviz.documents.study import Study
from lsviz.uses import backwards, forwards, optimising, replicates, sliding
from lsviz.uses.answer import Answer, Use, heading
from lsviz.uses.forecasting import USE as FORECAST


def _lines(stage: Stage, label: str, about: str, hint: str, send: str) -> Box:
    return Box(label, Ask(about), topics.typed(stage.study.document, about), hint, "lines", send)


def _forwards(stage: Stage, fit: DiagnosedFit) -> list[Part]:
    label = "; ".join(heading(fit, name) for name in axes(fit) or fit.spec.x)
    hint = f"Such as {forwards.example(stage, fit)}\nOne on each line, or paste cells"
    return [_lines(stage, label, topics.at(fit.spec), hint, "Predict y")]


def _backwards(stage: Stage, fit: DiagnosedFit) -> list[Part]:
    name, others = backwards.unknown_and_given(stage, fit)
    parts: list[Part] = [Choice("Solve for", Ask(topics.SOLVE_FOR), name, named(axes(fit)))]
    parts *= len(axes(fit)) > 1
    for other, text in others.items():
        label, command = f"When {heading(fit, other)} is", Ask(topics.when(other))
        levels = every_level(fit).get(other)
        parts.append(Choice(label, command, text, named(levels)) if levels else Box(label, command, text))
    label, hint = (
        f"Measured {heading(fit, fit.spec.y)}",
        "One sample on each line, with any repeats side by side",
    )
    return [_lines(stage, label, topics.measured(fit.spec), hint, "Find x"), *parts]


def points_or_means(study: Study, label: str = "Show replicates as") -> list[Part]:
    options = [("Points", "points"), ("Mean ± SD", "means")]
    choice = Choice(label, Set("view.replicates"), study.document.view.replicates, options, "pills")
    return [choice] if len(study.axes) == 1 else []


_QUESTIONS: dict[Use, Callable[[Stage, DiagnosedFit], list[Part]]] = {
    forwards.USE: _forwards,
    backwards.USE: _backwards,
    replicates.USE: lambda stage, _: points_or_means(stage.study, "On the chart"),
    FORECAST: forecasting.question,
    sliding.USE: lambda stage, _: sliders.of_x(stage.study, with_readout=True),
    optimising.USE: deciding.best_question,
}


def answers(use: Use, stage: Stage, fit: DiagnosedFit) -> Sequence[Answer]:
    """Under the sliders, their own readout takes the table's place, since it follows the hand."""
    found = use.answers(stage, fit)
    return [replace(each, shown=()) for each in found] if use is sliding.USE else found


def question(use: Use, stage: Stage, fit: DiagnosedFit) -> list[Part]:
    return _QUESTIONS[use](stage, fit) if use in _QUESTIONS else []
