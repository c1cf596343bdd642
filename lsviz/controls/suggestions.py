"""The best few of the sensible models, as cards to choose from."""

from collections.abc import Callable, Hashable
from typing import Any

from msgspec.structs import replace

from lsviz.analysis.selection.suggest import Shortlist, shortlist
from lsviz.charts.html.suggestions import caption, sketch
from lsviz.controls.parts import Card
from lsviz.documents.commands.remodelling import Amend
from lsviz.documents.study import Study
from lsviz.spec import Line
from lsviz.wording import counted

LABEL = "Suggest a model"


def key(study: Study) -> Hashable:
    """All that the shortlist depends on."""
    document = study.document
    return document.table, replace(document.pinned(""), spec=replace(study.spec, model=Line()))


def found(study: Study, run: Callable[..., Any]) -> Shortlist:
    """`run` is given a function and its arguments, and may call it elsewhere."""
    spec, units = replace(study.spec, model=Line()), study.document.table.units
    result: Shortlist = run(shortlist, study.columns, spec, use=study.use, units=units)
    return result


def cards(study: Study, best: Shortlist) -> list[Card]:
    def change(wanted: Any) -> Amend:
        wanted = replace(wanted, options=study.spec.options)
        return Amend.between(study.spec, wanted, study.document.spec, best.left_out)

    return [
        Card(
            caption(fit), sketch(fit), change(fit.request), counted(fit.rank, "parameter"), place < best.tied
        )
        for place, fit in enumerate(best.fits)
    ]
