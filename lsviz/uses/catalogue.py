"""Every use of a fit. The app, the player, the exports and the command line all read this list."""

from lsviz.analysis.results.fit import Fit
from lsviz.charts.stage import Stage
from lsviz.uses import (
    assay,
    backwards,
    forecasting,
    forwards,
    optimising,
    peaks,
    ranking,
    replicates,
    runs,
    sliding,
    testing,
)
from lsviz.uses.answer import Answer, Use

USES = (
    assay.USE,
    peaks.USE,
    forwards.USE,
    backwards.USE,
    forecasting.USE,
    ranking.USE,
    sliding.USE,
    optimising.USE,
    testing.USE,
    replicates.USE,
)


def offered(stage: Stage) -> list[Use]:
    fit = stage.fit
    return [use for use in USES if fit and use.is_offered(stage, fit)]


def asked(stage: Stage) -> list[Use]:
    fit = stage.fit
    return [use for use in offered(stage) if fit and use.is_asked(stage, fit)]


def likeliest(stage: Stage, fit: Fit) -> Use:
    """The one to open on. Whoever fits seasons is on the way to a forecast."""
    uses = offered(stage)
    seasonal = [forecasting.USE] if fit.model.seasons and forecasting.USE in uses else []
    return [*asked(stage), *seasonal, *uses][0]


def kept_answers(stage: Stage) -> list[Answer]:
    """Those that are part of the work."""
    fit = stage.fit
    return [
        *runs.answers(stage),
        *(answer for use in asked(stage) if fit for answer in use.answers(stage, fit)),
    ]
