"""One player on several screens: a widget may be shown twice, in two tabs, or again after a reload."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from lsviz.charts.parts import Size
from lsviz.player.player import Player
from lsviz.session import conversation


@dataclass
class _Screen:
    heard: int = 0  # The serial number of its last message.
    sizes: dict[str, Size] = field(default_factory=dict)


class Screens:
    def __init__(self, player: Player) -> None:
        self.player = player
        self._screens: dict[str, _Screen] = defaultdict(_Screen)
        self._last: _Screen | None = None

    def answer(self, name: str, messages: list[tuple[int, dict[str, Any]]]) -> list[str]:
        """Requests can overtake one another in marimo, so each repeats the unanswered commands."""
        player, screen = self.player, self._screens[name]
        if screen is not self._last and screen.sizes != player.sizes and screen.heard:
            player.sizes = screen.sizes
            conversation.view_after(player, [])  # A drag's frames keep to the last view's layout.
        texts, number = [], player.acknowledged
        for serial, message in messages:
            if serial > screen.heard:
                screen.heard = serial
                for entry in message.get("entries", ()):  # Two screens may have chosen the same number.
                    number = entry["number"] = max(entry["number"], number + 1)
                texts.append(json.dumps(message))
        replies = list(player.answer(texts))
        screen.sizes, self._last = dict(player.sizes), screen
        return replies
