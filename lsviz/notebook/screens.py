"""One player on several screens: a widget may be shown twice, in two tabs, or again after a reload."""

import json
from typing import Any

from lsviz.charts.parts import Size
from lsviz.player.player import Player
from lsviz.session import conversation


class Screens:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._sizes: dict[str, dict[str, Size]] = {}

    def answer(self, screen: str, message: dict[str, Any]) -> list[str]:
        """A notebook delivers each message once, and in order."""
        player, number = self._player, self._player.acknowledged
        if self._sizes.get(screen, player.sizes) != player.sizes:
            player.sizes = self._sizes[screen]
            conversation.view_after(player, [])  # A drag's frames keep to the last view's layout.
        for entry in message.get("entries", ()):  # Two screens may have chosen the same number.
            number = entry["number"] = max(entry["number"], number + 1)
        replies = list(player.answer([json.dumps(message)]))
        self._sizes[screen] = player.sizes
        return replies
