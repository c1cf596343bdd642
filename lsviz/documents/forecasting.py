"""The forecast that a document asks for, which both the chart and the answers show."""

from lsviz.analysis.forecast import Forecast, Timeline, end_of
from lsviz.documents import topics
from lsviz.documents.study import Study
from lsviz.documents.teaching.memory import remembered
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
    digits = text.removesuffix("s").removesuffix(line.cadence.unit).strip()
    count = int(digits) if digits.isdecimal() and len(digits) < 10 else None
    return line.next(count)


def drawn_forecast(study: Study) -> Forecast | None:
    try:
        return asked_forecast(study)
    except LsvizError:
        return None
