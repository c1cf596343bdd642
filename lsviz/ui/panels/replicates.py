"""The offer to take several columns as replicates, and then how they are drawn."""

from lsviz.controls import predicting
from lsviz.documents.commands.replicating import Replicate, likely_replicates
from lsviz.documents.study import Study
from lsviz.ui.drawing import draw
from lsviz.ui.widgets import button, say
from lsviz.wording import listed

_LONGEST = 40  # In characters. More would push the model off the screen.


def show(study: Study) -> None:
    if names := likely_replicates(study):
        named = listed(names) if len(listed(names)) <= _LONGEST else f"{len(names)} columns"
        say(f"{named} look like replicates. Only one is fitted.", "plain")
        button("Fit them as replicates", Replicate(tuple(names)), width="stretch")
    elif study.document.view.replicates and study.fit:
        draw(predicting.points_or_means(study))
        if not study.document.plate:
            say("Each mean, SD and CV is under Predict, Replicates.")
