"""Small pictures of curves, for galleries."""

import base64
from collections.abc import Sequence

import numpy as np

from lsviz.arrays import Vector
from lsviz.charts.styles import DATA, FIT

Pair = tuple[Vector, Vector]

_WIDTH, _HEIGHT, _EDGE = 120, 64, 5
_MOST_DOTS = 120


def thumbnail(curves: Sequence[Pair], points: Pair | None = None) -> str:
    """As a data URL."""
    return "data:image/svg+xml;base64," + base64.b64encode(small_svg(curves, points).encode()).decode()


def small_svg(curves: Sequence[Pair], points: Pair | None = None) -> str:
    """Framed on the points if there are any."""
    frame = points or curves[0]

    def pixels(pair: Pair) -> list[str]:
        x, y = (
            (v - np.nanmin(f)) / (np.nanmax(f) - np.nanmin(f) or 1) for v, f in zip(pair, frame, strict=True)
        )
        x, y = _EDGE + x * (_WIDTH - 2 * _EDGE), _EDGE + (1 - np.clip(y, -1, 2)) * (_HEIGHT - 2 * _EDGE)
        return [f"{a:.1f} {b:.1f}" for a, b in zip(x, y, strict=True) if np.isfinite(a + b)]

    paths = [("M" + "L".join(pixels(curve)), FIT, 1.5 if points else 2.5) for curve in curves]
    if points:
        step = 1 + points[0].size // _MOST_DOTS
        paths.insert(
            0, ("".join(f"M{dot}h0" for dot in pixels((points[0][::step], points[1][::step]))), DATA, 3)
        )
    body = "".join(f'<path d="{d}" stroke="{colour}" stroke-width="{width}"/>' for d, colour, width in paths)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'fill="none" stroke-linecap="round">{body}</svg>'
    )
