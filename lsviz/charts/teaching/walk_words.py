"""What the board says of a walk downhill: how far it has come, and why gradient descent crawls."""

import numpy as np
from markupsafe import Markup

from lsviz.analysis.teaching.descents import MOST_STEPS, STRETCHES, is_bottom
from lsviz.charts.html.markup import button, tag
from lsviz.charts.teaching.canvas import Canvas
from lsviz.documents.commands.settings import Set
from lsviz.documents.teaching.teaching import Teaching
from lsviz.formulas.numbers import significant
from lsviz.wording import counted, listed

_ARRIVED = 1.001  # A total within this factor of the lowest counts as the lowest.
_PLAINLY_SLOW = 10  # Steps.
_NARROW = 3


def add(canvas: Canvas) -> None:
    teaching = canvas.teaching
    canvas.say(_progress(teaching), "walk")
    if teaching.layers.landscape.method != "gradient" or len(teaching.path) <= _PLAINLY_SLOW:
        return
    if (narrowness := teaching.narrowness(teaching.ground)) < _NARROW:
        return
    cause, cure = "the valley is", Markup("Gauss–Newton allows for that.")
    if teaching.centring_helps:
        cause = "an x far from 0 makes the valley"
        cure = button("Centre x", Set("view.layers.landscape.centred", True))
    why = f"It crawls: {cause} {significant(narrowness, 2)} times as long as wide, and steps zigzag across. "
    canvas.words.append(tag("p", why, cure, data_layer="crawl"))


def _progress(teaching: Teaching) -> str:
    steps, few, here = len(teaching.path) - 1, teaching.objective.thinned, teaching.path[-1]
    count = counted(steps, "step")
    lowest = (teaching.least_squares or teaching.fit).values
    start, before, now, least = few.total(np.array([teaching.guess, teaching.path[-2], here, lowest]))
    # Ridge and Huber's loss do not make S least, and a walk knows only S.
    apart = not np.allclose(teaching.fit.values, lowest, rtol=1e-4, atol=0)
    goal = "the lowest S" if apart else "the best fit"
    if now <= _ARRIVED * least + 1e-12 * start:
        if not teaching.walk_has_ended:
            return f"Very near {goal}."
        return f"At {goal} after {count}{_against(teaching)}." + " The fit lies elsewhere." * apart
    if teaching.walk_has_ended:
        if is_bottom(few, here):
            place = f"away from {goal}{_against(teaching)}"
            return f"Stuck after {count}, {place}: no small move leads further down."
        return f"Stopped after {count}, away from {goal}: the ground slopes, but no step helps."
    if steps in STRETCHES:
        return f"Not at {goal} {'even ' * (steps == MOST_STEPS)}after {count}."
    if steps == 1 and _starts_out_of_bounds(teaching):
        return "Step 1 went back within the limits."
    return f"Step {steps:,} went {'down' if now < before else 'up: it leapt too far'}."


def _starts_out_of_bounds(teaching: Teaching) -> bool:
    low, high = teaching.objective.ends
    return bool(((teaching.guess < low) | (teaching.guess > high)).any())


def _against(teaching: Teaching) -> str:
    low, high = teaching.objective.ends
    met = np.isclose(teaching.path[-1], [low, high], rtol=1e-9, atol=0).any(axis=0) & (low < high)
    names = [teaching.fit.names[position] for position in np.flatnonzero(met)]
    return f", against the limit on {listed(names)}" if names else ""
