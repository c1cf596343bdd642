"""Exponents in a picture's equation. Two characters without width mark them while its lines are wrapped."""

import re

from lsviz.formulas.typeset import Medium

_UP, _DOWN = "\N{INTERLINEAR ANNOTATION ANCHOR}", "\N{INTERLINEAR ANNOTATION TERMINATOR}"

MARKED = Medium(lambda name: re.sub(f"[{_UP}{_DOWN}]", "", name), f"{_UP}{{0}}{_DOWN}")


def with_exponents(text: str) -> str:
    """For Plotly, which needs an exponent that runs over a line's end to be opened again."""
    lines, depth = [], 0
    for line in text.split("<br>"):
        opened, depth = depth, max(depth + line.count(_UP) - line.count(_DOWN), 0)
        lines.append(
            "<sup>" * opened + line.replace(_UP, "<sup>").replace(_DOWN, "</sup>") + "</sup>" * depth
        )
    return "<br>".join(lines)
