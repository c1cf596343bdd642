"""The error landscape over two parameters, with the guess on it and the walk downhill from there."""

import numpy as np

from lsviz.analysis.teaching.terrain import Terrain
from lsviz.arrays import Matrix, Vector
from lsviz.charts.axes import spread
from lsviz.charts.html.markup import tag
from lsviz.charts.parts import Axis, Chart, Mark, Panel, Range, Space
from lsviz.charts.plotly import traces3d
from lsviz.charts.styles import DATA, FIT, GUESS, WALK
from lsviz.charts.teaching import walk_words
from lsviz.charts.teaching.canvas import Canvas, coarse
from lsviz.documents.outlook import SpaceName
from lsviz.documents.teaching.teaching import Teaching
from lsviz.errors import LsvizError

_NAME = "landscape"
_IN_3D: SpaceName = "landscape in 3D"
_TORCH = 0.11  # While the fit is hidden, the ground shows this far around the guess, as a share of each axis.
_MOST_TRAILS = 12
_MESH = 48
_LIFT = 0.03  # Of the height. The mesh's facets lie above a valley's floor, and would bury a dot.
_MOST_FOOTPRINTS = 100  # Of a longer walk, this many first ones, and about as many of the rest.


def add(canvas: Canvas) -> None:
    teaching = canvas.teaching
    landscape, names = teaching.layers.landscape, teaching.fit.names
    if not landscape.on:
        return
    if not teaching.plane:
        raise LsvizError("Every parameter is fixed, so there is no landscape.")
    ground = teaching.ground
    held = ground.inward(teaching.path[-1] if teaching.layers.shows_guess else teaching.fit.values)
    terrain = Terrain(ground, held, [names.index(name) for name in teaching.plane])
    # The axes make room for the whole walk before it is played.
    route = ground.inward(teaching.route)
    axes = [_axis(canvas, name, route[:, names.index(name)]) for name in teaching.plane]
    if len(axes) == 1:
        canvas.board.charts.append(_profile(canvas, terrain, *axes))
    elif not landscape.surface:
        canvas.board.charts.append(_map(teaching, terrain, *axes))
    elif canvas.with_spaces:
        canvas.board.charts.append(_surface(canvas, terrain, *axes))
    if len(teaching.path) > 1:
        canvas.curves("trail", teaching.path[1:-1][-_MOST_TRAILS:])
        canvas.curves("latest", teaching.path[-1])
        canvas.sheet(teaching.path[-1], WALK)
        walk_words.add(canvas)
    if key := _key(teaching):
        canvas.words.append(tag("p", key, class_="lsviz-quiet"))


def _axis(canvas: Canvas, name: str, route: Vector) -> Axis:
    teaching, study = canvas.teaching, canvas.stage.study
    low, high, _ = teaching.spans_on(teaching.ground)[name]
    near = np.clip(route, 1.5 * low - high / 2, 1.5 * high - low / 2)  # A wild leap may leave the map.
    title = f"{name}, with x centred" if name in teaching.ground.remixed else name
    key = f"{_NAME}/{id(study.document.table)}/{hash((study.spec.x, study.spec.y, study.spec.model))}/{title}"
    return canvas.stage.framing.axis(key, title, np.append(near, [low, high, route[0]]))


def _lit(teaching: Teaching, terrain: Terrain, *axes: Axis) -> list[Range]:
    """The part of each axis over which the ground is shown."""
    if not teaching.hidden:
        return [axis.range for axis in axes]
    reaches = (_TORCH * (axis.range[1] - axis.range[0]) for axis in axes)
    return [(at - reach, at + reach) for at, reach in zip(terrain.held[terrain.plane], reaches, strict=True)]


def _map(teaching: Teaching, terrain: Terrain, across: Axis, up: Axis) -> Chart:
    lit = _lit(teaching, terrain, across, up)
    outlines = None if teaching.hidden else terrain.ellipses(lit[0], lit[1])
    if outlines is None:
        outlines = terrain.contours(lit[0], lit[1], few=teaching.hidden)
    marks = [Mark("contour", "area", coarse(x, across), coarse(y, up)) for x, y in outlines]
    best, path = (places[..., terrain.plane] for places in _places(teaching))
    return Chart(_NAME, [Panel(across, up, marks + _travellers(teaching, best, path))])


def _profile(canvas: Canvas, terrain: Terrain, across: Axis) -> Chart:
    """With one parameter the landscape is a curve."""
    teaching = canvas.teaching
    up = _height_axis(canvas, terrain.heights(spread(across, 50)), across)
    x = np.linspace(*_lit(teaching, terrain, across)[0], 200)
    ground = Mark("part", "line", coarse(x, across), coarse(terrain.heights(x), up), colour=DATA)
    best, path = (_with_heights(terrain, places) for places in _places(teaching))
    path[:, 1] = np.fmin(path[:, 1], up.range[1])
    return Chart(_NAME, [Panel(across, up, [ground, *_travellers(teaching, best, path)])])


def _places(teaching: Teaching) -> tuple[Matrix, Matrix]:
    """The fit and the walk, on the ground. An odd stride keeps to both sides of a zigzag."""
    path, first = teaching.path, _MOST_FOOTPRINTS
    stride = (len(teaching.route) // first) | 1
    shown = np.vstack([path[:-1][:first], path[first:-1:stride], path[-1:]])
    return teaching.ground.inward(teaching.fit.values[None]), teaching.ground.inward(shown)


def _travellers(teaching: Teaching, best: Matrix, path: Matrix) -> list[Mark]:
    x, y = path.T
    marks = []
    if not teaching.hidden and np.isfinite(best).all():
        lowest = best[:, 0], best[:, 1]
        marks += [Mark("lowest", "dots", *lowest), Mark("label", "label", *lowest, text="best fit")]
    if len(path) > 1:
        marks += [
            Mark("walk", "sticks", x[:-1], y[:-1], x[1:], y[1:]),
            Mark("footprint", "dots", x[1:], y[1:]),
        ]
    if teaching.layers.shows_guess:
        marks.append(Mark("handle", "dots", x[:1], y[:1], text="Your guess", handle=_NAME))
    return marks


def _surface(canvas: Canvas, terrain: Terrain, across: Axis, deep: Axis) -> Space:
    teaching = canvas.teaching
    whole = terrain.heights(spread(across, 12), spread(deep, 12))
    up = _height_axis(canvas, whole, across, deep)
    x, y = (np.linspace(*ends, _MESH) for ends in _lit(teaching, terrain, across, deep))
    ground = traces3d.sheet(x.tolist(), y.tolist(), coarse(terrain.heights(x, y), up), DATA, 0.5)
    ground |= {"colorscale": [[0, DATA], [0.3, "#a9cbea"], [1, "#e3edf7"]], "cmin": 0, "cmax": up.range[1]}
    ground["contours"]["z"] |= {"show": True, "color": DATA}

    def on_ground(values: Matrix, colour: str, size: int) -> traces3d.Trace:
        lifted = _with_heights(terrain, values) + np.array([0, 0, _LIFT * up.range[1]])
        dots = {"mode": "lines+markers", "marker": {"color": colour, "size": size}}
        return traces3d.path(lifted, colour, 5) | dots

    traces, (best, path) = [ground], _places(teaching)
    if not teaching.hidden:
        traces.append(on_ground(best, FIT, 5))
    if teaching.layers.shows_guess:
        traces += [on_ground(path, WALK, 3), on_ground(path[:1], GUESS, 7)]
    return Space(_IN_3D, (across, deep, up), traces, canvas.stage.study.document.outlook.angle_of(_IN_3D))


def _with_heights(terrain: Terrain, values: Matrix) -> Matrix:
    return np.column_stack([values[:, terrain.plane], terrain.objective.total(values)])


def _height_axis(canvas: Canvas, heights: Matrix, *over: Axis) -> Axis:
    """From zero, and not from the lowest ground, to where the walls would dwarf the valley."""
    known, bowl = heights[np.isfinite(heights)], len(over) == 2 and canvas.teaching.fit.is_linear
    top = np.quantile(known, 0.55 if bowl else 0.9) if known.size else 1.0
    return canvas.stage.framing.axis("/".join(["S", *(axis.key for axis in over)]), "S", np.array([0, top]))


def _key(teaching: Teaching) -> str:
    layers, few = teaching.layers, teaching.objective.thinned
    place = "the walk's" if len(teaching.path) > 1 else "your guess's" if layers.shows_guess else "the fit's"
    sentences = {
        "Bluer ground is lower.": len(teaching.plane) == 2 and len(teaching.path) == 1,
        "While the fit is hidden, you see only the ground around your guess.": teaching.hidden,
        f"The other parameters are held at {place} values.": len(few.free) > 2,
        f"The landscape and the walk use {few.target.size:,} of the rows.": few.weight > 1,
        teaching.no_walk: layers.landscape.method and teaching.no_walk,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)
