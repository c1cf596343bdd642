"""Beyond straight lines: sums of fixed shapes, too many of them, and models that need a search."""

import numpy as np

from lsviz.analysis.teaching.descents import STRETCHES
from lsviz.documents.document import Scene, changed
from lsviz.documents.shaping import HoldBack
from lsviz.documents.teaching.layers import Landscape
from lsviz.examples import example
from lsviz.lessons.lesson import asking, fitted_with, guess, invented, simulated, step
from lsviz.spec import Bumps, Formula, Fourier, Polynomial


def building_blocks() -> tuple[Scene, ...]:
    cars = example("Stopping distance")
    x = (np.arange(64) + 0.5) / 8
    noise = np.random.default_rng(0).normal(0, 0.1, x.size)
    switch = invented("On and off", x.tolist(), (np.where(x % 4 < 2, 1, -1) + noise).round(2).tolist())
    return (
        step(
            "What is a curve made of?",
            "The small chart takes this parabola apart. Drag a point, then raise the degree.",
            "The blocks 1, x and x² are fixed shapes. Least squares only chooses how much of each to add, "
            "and each new block upsets all the earlier amounts.",
            fitted_with(cars, Polynomial(2)),
            parts=True,
        ),
        step(
            "Can the blocks keep out of each other's way?",
            "Raise the degree one step at a time, and watch the equation.",
            "These blocks are orthogonal on the data. Each degree gives the same curve as powers did, "
            "but 42.98 and 20.58 stay put whatever is added.",
            fitted_with(cars, Polynomial(1, "data")),
            parts=True,
        ),
        step(
            "Must the blocks be powers?",
            "Raise the number of bumps until the curve follows the points.",
            "Any fixed shapes will do. The curve bends, but the fit is still linear: "
            "it is solved just as a line is.",
            fitted_with(simulated("wave"), Bumps(4, width=0.6)),
            asking(
                "answer",
                "Raise the number of bumps. How many would you use?",
                "Under 8",
                "8 to 12",
                "Over 12",
            ),
            parts=True,
        ),
        step(
            "Can smooth blocks make a corner?",
            "Raise the harmonics to 3, 5 and 9.",
            "Ever faster waves sharpen the corners. This is a Fourier series, and it too is least squares.",
            fitted_with(switch, Fourier(period=4, harmonics=1)),
            parts=True,
        ),
    )


def too_good() -> tuple[Scene, ...]:
    arch = changed(simulated("arch"), "shaping.hold_back", HoldBack(share=0.5))
    return (
        step(
            "Is a higher R² always better?",
            "Only the 11 solid points are fitted. Raise the degree from 1 to 10, and watch R².",
            "R² never falls. At degree 10 there is a coefficient for every point, and the fit is perfect.",
            fitted_with(arch, Polynomial(1)),
            asking(
                "answer",
                "Raise the degree from 1 to 10. Which would you trust on new points?",
                "1",
                "2",
                "5",
                "10",
            ),
        ),
        step(
            "How does it do on new points?",
            "The hollow points were held back as a test. Their sticks show how far this curve misses them. "
            "Nudge a solid point, and watch.",
            "It misses its own points by nothing, and the test points by 72. It has learnt the noise.",
            fitted_with(arch, Polynomial(10)),
            degrees=True,
        ),
        step(
            "Which degree predicts best?",
            "Move the degree to where the dashed line, the miss on the test points, is lowest.",
            "The miss on the fitted points only falls, so it cannot choose. "
            "The test picks degree 2, and these points were indeed made from a parabola.",
            fitted_with(arch, Polynomial(7)),
            degrees=True,
        ),
    )


def no_formula() -> tuple[Scene, ...]:
    wave = fitted_with(simulated("wave"), Formula("y = a*sin(w*x)"))
    near, far = guess(wave, a=0.8, w=1.65), guess(wave, a=2.0, w=1.0)
    return (
        step(
            "Why is a wave harder than a line?",
            "Slide w slowly from one end to the other, and watch S.",
            "S rises and falls many times. With w inside the sine, the landscape is no longer one bowl, "
            "and no formula gives its lowest point.",
            wave,
            guess=True,
            guessed=far,
            landscape=Landscape(on=True),
        ),
        step(
            "Can we just walk downhill?",
            "Press Play. Then choose Gauss–Newton, and play again.",
            "Gradient descent takes the steepest way, and zigzags. Gauss–Newton treats the model as linear "
            "at each step, and reaches w = 1.897 in a few.",
            wave,
            guessed=near,
            landscape=Landscape(on=True, method="gradient"),
        ),
        step(
            "Does downhill always lead to the best?",
            "Play from this start.",
            "Levenberg–Marquardt blends those two methods, and never steps up. It stops at S = 51.4, "
            "though the best is 2.98. This is a false minimum.",
            wave,
            guessed=far,
            landscape=Landscape(on=True, method="levenberg-marquardt"),
        ),
        step(
            "So how is the best fit found?",
            "Drag the purple start around the map, and see where each walk ends.",
            "Only starts in the right valley arrive. So lsviz tries many starts, and keeps the lowest.",
            wave,
            asking(
                "answer",
                "Drag the purple start to five places. How many walks reach the best fit?",
                "0 or 1",
                "2 or 3",
                "4 or 5",
            ),
            guessed=guess(wave, a=2.5, w=2.1),
            landscape=Landscape(on=True, method="levenberg-marquardt", step=STRETCHES[0]),
        ),
    )
