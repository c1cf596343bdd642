"""The equation as people see it: typeset, without units in its names, and steady while the points move."""

import html
import re

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given

from lsviz.charts.board import board
from lsviz.charts.html import equations
from lsviz.charts.html.what_if import changes, what_if
from lsviz.charts.plotly.picture import picture
from lsviz.charts.plotly.raised_text import MARKED, with_exponents
from lsviz.charts.stage import Stage
from lsviz.documents import storage
from lsviz.documents.commands.cells import LeaveOut, Move, Position
from lsviz.documents.document import Document, changed
from lsviz.documents.study import study
from lsviz.documents.table import Table, positions
from lsviz.examples import example
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.parse import parse_expression
from lsviz.formulas.typeset import typeset
from lsviz.spec import Curve, Formula, Line, Polynomial, Spec
from lsviz.typed.units import unit_in
from lsviz.uses.answer import rounded
from tests.formulas.trees import COLUMNS, PARAMS, seeded, trees

YEARS = np.arange(1990.0, 2021)
NOISE = np.random.default_rng(0).normal(size=YEARS.size)
LENGTHS = np.array([0.2, 0.4, 0.6, 0.8, 1.0])


def document(columns, model=None):
    *x, y = columns
    table = Table("t", columns, {name: unit for name in columns if (unit := unit_in(name))})
    return Document(table, spec=Spec(tuple(x), y, model or Line()))


def spoken(markup):
    return (
        html.unescape(re.sub("<[^>]*>", "", str(markup).replace("</p>", " | ")))
        .strip(" |")
        .replace("\xa0", " ")
    )


def heading(work, **settings):
    return board(Stage(study(work), **settings)).regions["equation"]


def form(fit):
    """The equation with its coefficients blanked, and its origins left in."""
    text = spoken(equations.equation(fit))
    return re.sub(r"(?:= | [+−] |power \()−?[\d.,]+(?:×10[⁻⁰¹²³⁴-⁹]+)?(?![\d.,]*\))", " #", text)


def moved(work, row, **values):
    return Move(row, tuple(Position(name, value, 1e-3) for name, value in values.items())).apply(work)


def rows(markup):
    cells = (re.findall("<t[hd].*?>(.*?)</t[hd]>", row) for row in str(markup).split("<tr>")[1:])
    return {spoken(name): rest for name, *rest in cells}


PENDULUM = document({"L (m)": LENGTHS, "T (s)": 2 * LENGTHS**0.5}, Formula('a*"L (m)"^b'))


@seeded
@given(trees)
def test_what_is_typeset_reads_back_as_the_same_formula(tree):
    values = [], []
    for medium in (equations.STACKED, equations.LEVEL):
        text = spoken(typeset(tree, medium)).replace(" to the power ", "^").replace(" over ", "/")
        if "|" in typeset(tree, medium):  # Bars within bars are ambiguous to the parser alone.
            return
        with np.errstate(all="ignore"):
            values[0].append(evaluate(parse_expression(text, COLUMNS), COLUMNS, PARAMS))
            values[1].append(evaluate(tree, COLUMNS, PARAMS))
    np.testing.assert_allclose(*values, rtol=1e-9)


@pytest.mark.parametrize(
    ("formula", "fractions", "words"),
    [
        ("a*x/(b + x)", 1, "a·x over (b + x)"),
        ("a*sqrt(x/b)", 1, "a·√(x over b)"),
        ("a*(1 + x/b)", 0, "a·(1 + x/b)"),
        ("a/(1 + exp(-x/b))", 1, "a over (1 + e to the power (−x/b))"),
        ("exp(-(x - a)^2/b)", 0, "exp(−(x − a)²/b)"),
        ("79580 + 4054*(x - 2005)", 0, "79,580 + 4,054·(x − 2005)"),
        ("2620000 + 0.000012*x", 0, "2,620,000 + 1.2×10⁻⁵·x"),
    ],
)
def test_only_what_is_outside_brackets_is_stacked(formula, fractions, words):
    text = typeset(parse_expression(formula, ["x"]), equations.STACKED)
    assert (text.count("lsviz-fraction"), spoken(text)) == (fractions, words)


def test_units_leave_the_names_and_a_power_is_raised():
    shown = heading(PENDULUM)
    assert spoken(shown) == "T = 2·L to the power 0.5 | where T is in s, L in m" and "<sup>" in shown
    assert study(PENDULUM).fit.equation == '"T (s)" = 2*"L (m)"^0.5'
    notes = [note["text"] for note in picture(Stage(study(PENDULUM))).figure["layout"]["annotations"]]
    assert any("T = 2·L<sup>0.5</sup>, where T is in s, L in m" in note for note in notes)


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        ("T (K)", "T (°C)", "T (°C) = 2·T (K)"),
        ("T", "T (°C)", "T (°C) = 2·T"),
        ("score (mock)", "mass [kg]", "mass = 2·score (mock) | where mass is in kg"),
        ("w / cm", "h (cm)", "h = 2·w | where h and w are in cm"),
        ("<b>{0}</b> (m)", "y", "y = 2·(<b>{0}</b>) | where <b>{0}</b> is in m"),
    ],
)
def test_names_stay_apart_and_stay_text(x, y, words):
    shown = heading(document({x: LENGTHS, y: 2 * LENGTHS}))
    assert spoken(shown) == words and "<b>" not in shown


def test_a_column_that_is_named_by_its_formula_loses_the_unit_inside():
    work = document({"T (s)": LENGTHS, "L (m)": LENGTHS, "T (s)^2": 4 * LENGTHS})
    assert spoken(heading(changed(work, "spec.x", ("L (m)",)))) == "T² = 4·L | where T is in s, L in m"


def test_an_exponent_that_is_wrapped_stays_raised():
    text = typeset(parse_expression("2^(a*c + b)", []), MARKED).replace("+ ", "+<br>")
    assert with_exponents(text) == "2<sup>a·c +</sup><br><sup>b</sup>"


DAYS = np.datetime64("2024-03-01", "ms") + np.arange(YEARS.size) * np.timedelta64(1, "D")


@pytest.mark.parametrize(
    ("x", "model"),
    [
        (YEARS, Line()),
        (YEARS, Polynomial(2)),
        (YEARS, Curve("exponential growth")),
        (YEARS + 1.7e9, Line()),
        (DAYS, Line()),
    ],
)
def test_the_form_holds_through_a_drag_and_what_if_keeps_every_coefficient(x, model):
    work = document({"x": x, "y": 50 * np.exp(0.03 * (YEARS - 1990)) + NOISE}, model)
    before = last = study(work).fit
    first, step = positions(x)[0], np.diff(positions(x))[0]
    for pull in range(1, 9):
        now = moved(work, 0, x=first - pull * step, y=50 + 7.0 * pull)
        last = study(now, previous=last).fit
        assert form(last) == form(before)
    for released in (now, LeaveOut(frozenset(range(11))).apply(work)):
        stage = Stage(study(released), before=before)
        assert form(stage.fit) == form(before)
        assert len(changes(stage, before, stage.fit)) == len(before.names) + 2


def test_a_mistyped_date_gives_up_the_origin_and_what_if_still_has_the_slope():
    months = np.datetime64("2015-01-01", "ms") + np.arange(YEARS.size) * np.timedelta64(90, "D")
    work = document({"x": np.append(np.datetime64("1915-01-01", "ms"), months[1:]), "y": YEARS + NOISE})
    stage = Stage(study(moved(work, 0, x=positions(months)[0])), before=study(work).fit)
    assert stage.fit.key == ("x is in years since 2015-01-01",)
    assert [row[0] for row in changes(stage, stage.before, stage.fit)] == ["slope", "R²", "typical miss"]
    assert "since 1915" in what_if(stage)


def test_the_table_has_the_numbers_of_a_centred_equation():
    y = 100 + 0.2 * (YEARS - 2000) ** 2 + NOISE
    work = changed(document({"Year": YEARS, "y": y}, Polynomial(2)), "spec.options.errors", "textbook")
    regions = board(Stage(study(work))).regions
    table = rows(regions["coefficients"])
    centred, plain = (sm.OLS(y, np.vander(x, 3, increasing=True)).fit() for x in (YEARS - 2005, YEARS))
    names = ["at Year = 2005", "Year − 2005", "(Year − 2005)²"]
    assert list(table) == ["term", *names, "multiplied out", "intercept", "Year"]
    for shown, truth in ((names, centred), (["intercept", "Year"], plain)):
        for name, *numbers in zip(shown, truth.params, truth.bse, strict=False):
            full = [float(re.search('title="(.*?)"', cell)[1]) for cell in table[name][:2]]
            assert full == pytest.approx(numbers, rel=1e-5)
    assert "(Year − 2005)²" in spoken(regions["equation"])
    assert not re.search("from 0|variate", "".join(regions.values()))


def test_a_value_ends_where_its_error_does():
    table = rows(board(Stage(study(example("Stopping distance")))).regions["coefficients"])
    assert list(map(spoken, table["slope"])) == ["3.93", "0.42", "3.10 to 4.77"]
    assert 'title="3.932408759"' in table["slope"][0]


def test_a_forecast_is_alike_across_its_row():
    row = rounded(2_623_456, (2_391_000, 2_855_900), (2_560_111, 2_686_801), (9e5, np.inf), (None, None))
    assert row == ["2,623,000", "2,391,000 to 2,856,000", "2,560,000 to 2,687,000", "at least 900,000", "—"]


@pytest.mark.parametrize(
    ("choice", "presenting", "hidden", "parts"),
    [
        ("both", True, False, (True, True)),
        ("sentence", True, False, (False, True)),
        ("equation", True, False, (True, False)),
        ("auto", True, True, (True, False)),
        ("sentence", True, True, (False, True)),  # Asked for by name, it outranks Hide the notes.
        ("sentence", False, False, (True, False)),
    ],
)
def test_a_room_has_the_sentence(choice, presenting, hidden, parts):
    work = changed(
        changed(example("Stopping distance"), "view.heading", choice), "view.layers.hide_notes", hidden
    )
    shown = heading(storage.loads(storage.dumps(work)), presenting=presenting)
    assert ("3.932·speed" in shown, "Each extra mph" in shown) == parts


def residual_plot(work):
    return board(Stage(study(work))).charts[0].panels[1].marks[1]


def test_the_residual_plot_has_dots_where_an_x_repeats():
    twice, once = (document({"x": np.array([1.0, 2, last, 4, 5]), "y": NOISE[:5]}) for last in (2, 3))
    assert [residual_plot(work).shape for work in (twice, once)] == ["dots", "sticks"]
    assert residual_plot(twice).y == pytest.approx(study(twice).fit.residuals)
    assert residual_plot(moved(twice, 2, x=3)).shape == "dots"
    assert residual_plot(changed(twice, "view.residual_plot", "bars")).shape == "sticks"


def test_very_many_dots_are_thinned_and_keep_their_extremes():
    y = np.random.default_rng(1).normal(size=20_000)
    work = changed(document({"x": np.arange(20_000.0), "y": y}), "view.residual_plot", "dots")
    dots, residuals = residual_plot(work), study(work).fit.residuals
    assert dots.y.size < 2_000 and (dots.y.min(), dots.y.max()) == (residuals.min(), residuals.max())
