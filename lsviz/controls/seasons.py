"""Under Cycle: the choice of waves or seasons, where the dates call for it, and the seasons' settings."""

from msgspec.structs import replace

from lsviz.analysis.fitting.sample import Origins, take_sample
from lsviz.controls.parts import Choice, Part
from lsviz.documents.commands.remodelling import Adjust, Remodel
from lsviz.documents.study import Study
from lsviz.errors import LsvizError
from lsviz.models import seasons
from lsviz.models.bound import Predictor
from lsviz.spec import Fourier, Line, Seasons, Spec

_TRENDS = ("None", "A line", "A quadratic", "A cubic")


def made_of(study: Study, model: Fourier | Seasons) -> list[Part]:
    if isinstance(model, Fourier) and not any(map(seasons.are_called_for, _predictors(study))):
        return []
    waves = model if isinstance(model, Fourier) else Fourier(trend=model.trend)
    own = model if isinstance(model, Seasons) else Seasons(trend=min(max(model.trend, 1), len(_TRENDS) - 1))
    return [Choice("Made of", Remodel(Fourier()), model, [("Waves", waves), ("Seasons", own)], "pills")]


def settings(study: Study, model: Seasons) -> list[Part]:
    fit = study.fit
    possible = next(filter(None, map(seasons.choices, _predictors(study))), ())
    found = " and ".join(season.part for season in fit.model.seasons) if fit else ""
    way = ("multiplied" if fit.model.inverse else "added") if fit else ""

    def choice(label: str, name: str, options: tuple[str, ...], settled: str) -> Choice:
        chosen = getattr(model, name)
        automatic = f"Automatic: {settled}" if chosen == "auto" and settled else "Automatic"
        named = [(each.capitalize(), each) for each in dict.fromkeys([*options, chosen]) if each != "auto"]
        return Choice(label, Adjust("Seasons", name), chosen, [(automatic, "auto"), *named])

    trends = [(trend, degree) for degree, trend in enumerate(_TRENDS)]
    grows: list[Part] = []
    if (
        way == "multiplied"
        and model.trend == 1
        and len(seasons.growths(replace(study.spec, model=Seasons()))) > 1
    ):
        settled = "percentage" if fit and fit.is_linear else "amount"
        grows = [choice("It changes by a steady", "growth", ("amount", "percentage"), settled)]
    return [
        choice("A figure for each", "each", possible, found),
        choice("Added or multiplied", "combine", ("added", "multiplied"), way),
        Choice("On top of a trend", Adjust("Seasons", "trend"), model.trend, trends),
        *grows,
    ]


def _predictors(study: Study) -> tuple[Predictor, ...]:
    """Even while the model is at fault, so that it can be mended."""
    if study.fit:
        return study.fit.problem.sample.predictors
    try:
        return take_sample(
            study.columns, Spec(study.spec.x, study.spec.y, Line()), study.use, Origins()
        ).predictors
    except LsvizError:
        return ()
