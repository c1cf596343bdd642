"""What the engine says of a `.lsviz` file. This same source runs here and in a page's runtime."""

import json

from lsviz.documents import storage
from lsviz.documents.study import study
from lsviz.player.player import Player


def answer(file, drawn):
    document, replies = storage.loads(file), []
    if drawn:
        player = Player(document, starter=True)
        replies = [json.loads(reply) for reply in player.answer(['{"type": "hello"}'])]
    fit = player.stage.study.fit if drawn else study(document).fit
    return {
        "is_linear": fit and fit.is_linear,
        "values": fit and fit.values.tolist(),
        "errors": fit and fit.errors.tolist(),
        "fitted": fit and fit.fitted.tolist(),
        "replies": [reply["type"] for reply in replies],
        "regions": replies and replies[0]["frame"]["regions"] | {"notes": replies[-1]["html"]},
    }
