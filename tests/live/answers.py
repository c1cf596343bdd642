"""What the engine says of a `.lsviz` file. This same source runs here and in a page's runtime."""

import json

from lsviz.documents import storage
from lsviz.player.player import Player


def answer(file):
    player = Player(storage.loads(file), starter=True)
    replies = [json.loads(reply) for reply in player.answer(['{"type": "hello"}'])]
    fit = player.stage.study.fit
    return {
        "is_linear": fit.is_linear,
        "values": fit.values.tolist(),
        "replies": [reply["type"] for reply in replies],
        "regions": replies[0]["frame"]["regions"] | {"notes": replies[-1]["html"]},
    }
