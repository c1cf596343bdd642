"""The forecast that a document asks for, which both the chart and the answers show."""

from lsviz.analysis.forecast import Forecast, Timeline, end_of, forecast
from lsviz.analysis.results.memory import remembered
from lsviz.documents import topics
from lsviz.documents.commands.settings import Ask
from lsviz.documents.study import Study
from lsviz.errors import LsvizError


def timeline(study: Study) -> Timeline | None:
    if (fit := study.visible_fit) is None:
        return None
    end = remembered(fit, "end of the data", None, lambda: end_of(fit, study.shown))
    return Timeline(fit, *end) if end else None


def typed_count(study: Study) -> str:
    return topics.typed(study.document, topics.ahead(study.spec)).strip()


def asked_forecast(study: Study) -> Forecast | None:
    """LsvizError if what was typed is not a number of periods."""
    text = typed_count(study)
    if not text or not (line := timeline(study)):
        return None
    digits = text.lower().removesuffix("s").removesuffix(line.cadence.unit).strip()
    return line.next(int(digits) if digits.isdecimal() and len(digits) < 10 else None)


def with_forecast(study: Study, count: str) -> Study:
    """LsvizError if there can be none."""
    assert study.fit
    asked = study.showing(Ask(topics.ahead(study.spec), count).apply(study.document))
    if not asked_forecast(asked):
        forecast(study.fit, 0)  # It says why.
    return asked


def drawn_forecast(study: Study) -> Forecast | None:
    try:
        return asked_forecast(study)
    except LsvizError:
        return None
