"""The teaching layers that are switched on, and their settings."""

from lsviz.spec import Record


class Layers(Record, frozen=True):
    hide_fit: bool = False
