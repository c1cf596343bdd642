"""What least squares is: guessing, squaring, solving by hand, and adding a second x."""

from msgspec.structs import replace

from lsviz.documents.document import Scene, changed
from lsviz.documents.teaching.layers import Landscape
from lsviz.examples import example
from lsviz.lessons.lesson import asking, guess, invented, step

TEN_X = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
TEN_Y = (2.6, 2.2, 4.5, 3.4, 5.6, 4.6, 7.3, 5.9, 6.8, 8.7)


def guess_the_line() -> tuple[Scene, ...]:
    points = invented("Ten points", TEN_X, TEN_Y)
    rough = guess(points, intercept=3.5, slope=0.3)
    return (
        step(
            "Which line suits these points?",
            "Drag the two purple handles until the dashed line looks right.",
            "Each stick is a residual: observed minus fitted. Square them all and add them up, "
            "and you have one score, S. Lower is better.",
            points,
            asking("guess", "Which line suits these points?"),
            hide_fit=True,
            guess=True,
        ),
        step(
            "How low can the score go?",
            "Here is someone else's try, with each residual drawn as its square. "
            "Shrink the total area as far as you can, then press Reveal the best fit.",
            "Under 7 is a good try. No line at all can beat the best fit: it has the least squares.",
            points,
            asking("guess", "How small can you make the total area of the squares?"),
            hide_fit=True,
            guess=True,
            guessed=rough,
            squares=True,
        ),
        step(
            "Is there only one best line?",
            "Every place on the map is a line. Drag the purple dot to the bluest ground.",
            "The ground is one bowl, with one bottom: intercept 1.667 and slope 0.635, where S is 6.42.",
            points,
            guess=True,
            guessed=rough,
            landscape=Landscape(on=True),
        ),
    )


def why_squares() -> tuple[Scene, ...]:
    points = invented("Ten points", TEN_X, TEN_Y)
    stray = invented("Ten points, one astray", TEN_X, (*TEN_Y[:8], 1.0, TEN_Y[9]))
    return (
        step(
            "Why not just add up the residuals?",
            "Compare the sticks above this line with those below it. Then tilt the line, and watch S.",
            "The line was plainly wrong, yet its residuals added up to 0: 13.1 up and 13.1 down. "
            "Squares are never negative, so S is not fooled.",
            points,
            asking("answer", "Besides squaring them, how could you stop the residuals from cancelling?"),
            hide_fit=True,
            guess=True,
            guessed=guess(points, intercept=7.36, slope=-0.4),
        ),
        step(
            "What do squares care about most?",
            "Drag the lowest point up to the others, and back down.",
            "Twice the residual makes four times the square. So the line leans towards a stray point, "
            "and this one has pulled the slope from 0.635 down to 0.389.",
            stray,
            asking("predict", "Where will the line go if the lowest point moves up among the others?"),
            squares=True,
        ),
        step(
            "Could we measure residuals another way?",
            "The fit now makes the plain lengths least. Drag the lowest point up and down, "
            "then try Perpendicular.",
            "Lengths hardly mind how far a stray point strays. Each rule has its own best line. "
            "Squares are the usual choice because they lead to a formula, and suit bell-shaped noise.",
            changed(stray, "spec.options.loss", "absolute"),
            squares=True,
        ),
        step(
            "How much does the line explain?",
            "Compare the grey squares of the flat line at the mean with the fit's orange ones. "
            "Then drag a point away from the line.",
            "The fit takes S from 39.7 down to 6.42. The share removed, 83.8%, is called R².",
            points,
            squares=True,
            flat=True,
        ),
    )


def by_hand() -> tuple[Scene, ...]:
    points = invented("Three points", (0, 2, 4), (1, 1.9, 3.2))
    return (
        step(
            "What is special about the bottom?",
            "Move one slider at a time, until neither can lower S. On the map, you are walking down a bowl.",
            "At the bottom the ground is level both ways. That happens when the residuals add up to 0, "
            "and so do x times the residuals. These two rules are the normal equations.",
            points,
            asking("guess", "Move one slider at a time, until neither can lower S."),
            hide_fit=True,
            guessed=guess(points, intercept=2.0, slope=-0.2),
            landscape=Landscape(on=True),
        ),
        step(
            "What are the equations here?",
            "On paper, add up x, x², y and xy for the points (0, 1), (2, 1.9) and (4, 3.2).",
            "Σ means the sum. With intercept b and slope m, the two rules become "
            "3b + (Σx)m = Σy and (Σx)b + (Σx²)m = Σxy. Put your four sums in.",
            points,
            asking("answer", "What are Σx, Σx², Σy and Σxy for (0, 1), (2, 1.9) and (4, 3.2)?"),
            hide_fit=True,
        ),
        step(
            "Can you solve them?",
            "Take twice 3b + (Σx)m = Σy from (Σx)b + (Σx²)m = Σxy, and b drops out. "
            "Type your b as the intercept and your m as the slope, then press Reveal the best fit.",
            "If your answer is right, S falls to 0.0267, and no other line does better. "
            "The residuals' standard deviation is then s = √(S/(n − 2)) = 0.163.",
            points,
            asking(
                "guess",
                "Solve 3b + (Σx)m = Σy and (Σx)b + (Σx²)m = Σxy. Type b as the intercept, m as the slope.",
            ),
            hide_fit=True,
            guess=True,
            squares=True,
        ),
        step(
            "How can you check the answer?",
            "The residuals are 1/15, −2/15 and 1/15. Add them up, and then add up x times each. "
            "Now drag a point straight up, and compare the three again.",
            "They keep the ratio 1 : −2 : 1, so both sums stay 0. For any number of points the rules are "
            "written Aᵀr = 0. The lsviz app works them through with matrices, in its Working tab.",
            points,
        ),
    )


def line_to_plane() -> tuple[Scene, ...]:
    trees = example("Cherry trees")
    # Across the usual ranges, one pixel of a slider would move this plane right past the goal.
    ranges = (("intercept", -80.0, -30.0), ("girth", 3.0, 6.0), ("height", 0.0, 0.6))
    return (
        step(
            "How much timber is in a tree?",
            "Find the two trees with a girth of 12.9 inches, one well above the line and one below.",
            "Girth alone gives R² = 0.935, but cannot tell these two apart. One is 11 feet taller.",
            changed(trees, "spec.x", ("girth",)),
        ),
        step(
            "What if we use height too?",
            "Turn the 3D view until you see the orange sheet edge on.",
            "With two x columns the line becomes a plane. The residuals are still measured straight up, "
            "and R² rises to 0.948.",
            trees,
        ),
        step(
            "Can you place the plane yourself?",
            "This plane is too low, and ignores height. Slide height to about 0.3, "
            "then bring S under 450 with the other sliders.",
            "A plane has one slope for each x. Change a slope, and the intercept must make up for it.",
            trees,
            asking("guess", "Slide height to about 0.3. Then how low can you bring S?"),
            hide_fit=True,
            guess=True,
            guessed=replace(guess(trees, intercept=-45.0, girth=4.5, height=0.0), ranges=ranges),
        ),
        step(
            "What does each slope mean?",
            "Drag a tree left or right in the chart of height, and watch both slopes.",
            "Of two trees with the same girth, the one a foot taller has 0.34 ft³ more timber. "
            "On its own, height would claim 1.54, since tall trees also tend to be thick.",
            trees,
        ),
    )
