"""The lessons. Each is a list of scenes, just as a teacher keeps them, so all of this package is data."""

from lsviz.lessons import curves, foundations, measuring, trust
from lsviz.lessons.lesson import Lesson

LESSONS = (
    Lesson("Guess the line", foundations.guess_the_line),
    Lesson("Why squares?", foundations.why_squares),
    Lesson("One point can move the line", trust.one_point),
    Lesson("Same numbers, different stories", trust.same_numbers),
    Lesson("By hand: three points and the normal equations", foundations.by_hand, tab="Working"),
    Lesson("From a line to a plane", foundations.line_to_plane),
    Lesson("Curves from building blocks", curves.building_blocks),
    Lesson("Too good to be true", curves.too_good),
    Lesson("How sure is the slope?", trust.how_sure),
    Lesson("When there is no formula", curves.no_formula),
    Lesson("Measure yourselves", measuring.arm_span),
)
