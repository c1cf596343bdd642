"""How far a fit can be trusted: single points, misleading summaries, and the luck of the sample."""

from lsviz.documents.document import Scene, changed
from lsviz.documents.teaching.layers import Sampling
from lsviz.examples import example
from lsviz.lessons.foundations import TEN_X, TEN_Y
from lsviz.lessons.lesson import asking, invented, step
from lsviz.spec import Spec

_SEED = 56  # A typical hundred: its first interval catches the truth, and so do 95 in all.


def one_point() -> tuple[Scene, ...]:
    middle = invented("An outlier in the middle", (*TEN_X, 5.5), (*TEN_Y, 12))
    in_line = invented("A far point in line", (*TEN_X, 20), (*TEN_Y, 14))
    astray = invented("A far point astray", (*TEN_X, 20), (*TEN_Y, 4))
    return (
        step(
            "Does an outlier tilt the line?",
            "Drag the highest point straight down, and up again.",
            "The line rises and falls, but its slope stays at 0.635. "
            "A point at the mean of x sits on the pivot of a see-saw.",
            middle,
            asking("predict", "Where will the line go if the highest point drops straight to the bottom?"),
        ),
        step(
            "What about a point far out?",
            "Drag the farthest point down to the bottom.",
            "The line follows it. The further a point is from the mean of x, the more leverage it has.",
            in_line,
            asking("predict", "Where will the line go if the farthest point drops to the bottom?"),
        ),
        step(
            "Would the residuals warn you?",
            "Click or tap the far point, then press Leave out.",
            "Its residual was not even the longest, because it had pulled the line to itself. "
            "Yet without it the slope goes from 0.136 to 0.635. Check such a point before you drop it.",
            astray,
            asking(
                "answer",
                "Tap the far point, and try Leave out. Should it stay out?",
                "Yes",
                "No",
                "I need to know more",
            ),
        ),
    )


def same_numbers() -> tuple[Scene, ...]:
    quartet = example("Anscombe's quartet")
    first, second, third, fourth = (changed(quartet, "spec", Spec((f"x{n}",), f"y{n}")) for n in range(1, 5))
    return (
        step(
            "Is this a good fit?",
            "Note the equation and R²: about 3 + 0.5x, and 0.67.",
            "The points scatter evenly about the line, and the residuals show no pattern. A line suits them.",
            first,
        ),
        step(
            "New points. What has changed?",
            "Check the equation and R² again. Then look at the chart of residuals.",
            "The numbers are the same, but the residuals form an arch. These points follow a curve.",
            second,
            asking(
                "answer",
                "At x = 18, how will this line's prediction be?",
                "Too low",
                "About right",
                "Too high",
            ),
        ),
        step(
            "The same numbers once more?",
            "Drag the highest point down among the others.",
            "Ten points lie on an almost perfect line. One outlier was hiding it.",
            third,
        ),
        step(
            "And where does this slope come from?",
            "Drag the lone point up and down.",
            "The line follows that point. Four stories, one set of numbers: always look at the chart.",
            fourth,
            asking("answer", "Drag the lone point. What would you measure next, to be surer of the slope?"),
        ),
    )


def how_sure() -> tuple[Scene, ...]:
    cars = example("Stopping distance")
    return (
        step(
            "What if we measured fifty other cars?",
            "Suppose the orange line is the truth. Press Draw one a few times.",
            "Each gold sample comes from the same truth with new noise, and each has a slope of its own.",
            cars,
            asking("sample", "Measure fifty cars of your own. Does your interval catch the true slope?"),
            sampling=Sampling(on=True, seed=_SEED, drawn=1),
        ),
        step(
            "How far do the slopes scatter?",
            "Press Draw a hundred.",
            "They pile up around the true 3.93, and scatter by about 0.4. "
            "That is the slope's ± error, which a fit works out from one sample alone.",
            cars,
            sampling=Sampling(on=True, seed=_SEED),
        ),
        step(
            "What does 95% mean?",
            "Each thin bar is one sample's 95% interval. Count the thick ones, which miss the truth. "
            "Then press Start again, and Draw a hundred.",
            "About 95 in 100 catch it. With real data you never know whether yours is one of them.",
            cars,
            sampling=Sampling(on=True, seed=_SEED, drawn=100),
        ),
        step(
            "How can we be surer?",
            "Change N from 50 to 200. Then halve the Noise.",
            "Four times the points halve the scatter, and so does half the noise. "
            "The intervals narrow, and still about 95 catch the truth.",
            cars,
            sampling=Sampling(on=True, seed=_SEED, drawn=100),
        ),
    )
