"""What matters, the sliders and Best x, against statsmodels, Fieller's interval and simulation."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import optimize, stats

from lsviz.analysis.decisions.drivers import drivers
from lsviz.analysis.decisions.flips import flips
from lsviz.analysis.sentences.meaning import meaning
from lsviz.charts.board import board
from lsviz.charts.stage import Stage
from lsviz.charts.views.sliding import readout
from lsviz.controls import sliders
from lsviz.controls.roles import add_the_rest
from lsviz.documents import goals, topics
from lsviz.documents.commands.cells import Move, Position
from lsviz.documents.commands.grips import Grip
from lsviz.documents.commands.settings import Ask
from lsviz.documents.document import Document, changed
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.documents.trimming.trim import trim
from lsviz.errors import LsvizError
from lsviz.examples import example
from lsviz.export import summary
from lsviz.export.files import FORMATS
from lsviz.player.panels import ChooseUse
from lsviz.player.player import Player
from lsviz.session.previews import Preview, Previewer
from lsviz.spec import Formula, Fourier, Line, Options, Polynomial, Spec
from lsviz.uses import catalogue, optimising, ranking
from tests.classroom.desks import Class


def work(data, model=None, group=None, **options):
    columns = {
        name: np.asarray(cells, object if isinstance(cells[0], str) else None) for name, cells in data.items()
    }
    x = tuple(name for name in columns if name not in ("y", group))
    spec = Spec(x, "y", model or Line(), Options(errors="textbook", **options), group=group)
    return Document(Table("data", columns, {}), spec)


def asking(document, way="greatest", of=""):
    spec = study(document).spec
    return Ask(topics.objective(spec), of).apply(Ask(topics.goal(spec), way).apply(document))


def best(document, way="greatest", of="", label=""):
    shown = study(asking(document, way, of))
    return goals.optima(shown.fit, goals.goal(shown, shown.fit))[label]


def answer(use, document):
    stage = Stage(study(document))
    return use.answers(stage, stage.fit)[0]


def said(found):
    return " ".join([found.lead, *(text for text, _ in found.remarks), *(row[-1] for row in found.shown)])


def fieller(ols, top, bottom, shift=0.0):
    """The values of x at which (top + x·bottom)·coefficients + shift is not significant."""
    b, cov, t = ols.params.to_numpy(), ols.cov_params().to_numpy(), stats.t.ppf(0.975, ols.df_resid)
    top, bottom = np.array(top), np.array(bottom)
    u, v = top @ b + shift, bottom @ b
    terms = [
        v * v - t * t * bottom @ cov @ bottom,
        2 * (u * v - t * t * top @ cov @ bottom),
        u * u - t * t * top @ cov @ top,
    ]
    return -u / v, *sorted(np.roots(terms))


def houses(n=80):
    random = np.random.default_rng(1)
    area, age = random.uniform(50, 250, n).round(), random.uniform(0, 60, n).round()
    rooms, town = (area / 45 + random.normal(0, 0.6, n)).round(), random.choice(["Ayr", "Bude", "Cork"], n)
    y = 100 + 3 * area - age - 20 * rooms + 40 * (town == "Cork") + random.normal(0, 15, n)
    return {"area": area, "age": age, "rooms": rooms, "town": town.tolist(), "y": y}


def hump(seed=0, n=25, noise=1.5):
    x = np.linspace(1, 10, n)
    return {"x": x, "y": 40 - 0.6 * (x - 6.5) ** 2 + np.random.default_rng(seed).normal(0, noise, n)}


def yields(seed, noise):
    """A slanting ridge, whose top is at a = 174 and b = 37."""
    a, b = (grid.ravel() for grid in np.meshgrid(np.linspace(150, 190, 5), np.linspace(20, 50, 4)))
    y = 88 - 0.02 * (a - 174) ** 2 - 0.03 * (b - 37) ** 2 + 0.03 * (a - 174) * (b - 37)
    y += np.random.default_rng(seed).normal(0, noise, y.size)
    return work({"a": a, "b": b, "y": y}, Polynomial(2, products=True))


# What matters.


def test_a_straight_driver_is_its_coefficient_times_its_usual_range():
    ols = smf.ols("y ~ area + age + rooms + town", pd.DataFrame(houses())).fit()
    found = {each.name: each for each in drivers(study(work(houses())).fit)}
    assert next(iter(found)) == "area"
    for name in ("area", "age", "rooms"):
        span = np.ptp(np.quantile(houses()[name], [0.1, 0.9], method="nearest"))
        assert found[name].change == pytest.approx(ols.params[name] * span)
        assert found[name].reach == pytest.approx(np.ptp(ols.conf_int().loc[name]) / 2 * span)
    sizes = [abs(each.change) for each in found.values()]
    assert sizes == sorted(sizes, reverse=True)
    town = found["town"]
    test = ols.t_test("town[T.Cork]" + " - town[T.Bude]" * (town.start == "Bude"))
    widened = min(stats.t.ppf(1 - 0.025 / 3, ols.df_resid), np.sqrt(2 * stats.f.ppf(0.95, 2, ols.df_resid)))
    assert (town.end, town.change) == ("Cork", pytest.approx(test.effect.item()))
    assert town.reach == pytest.approx(widened * test.sd.item(), rel=1e-5)


def test_with_log_y_a_driver_is_in_the_units_of_y():
    frame = pd.DataFrame(houses())
    ols = smf.ols("np.log(y) ~ area + age + rooms + town", frame).fit()
    top = drivers(study(work(houses(), log_y=True)).fit)[0]
    ends = [frame.assign(area=end) for end in (top.start, top.end)]
    designs = [smf.ols(ols.model.formula, end).exog for end in ends]
    low, high = (np.exp(design @ ols.params.to_numpy()) for design in designs)
    slope = (high @ designs[1] - low @ designs[0]) / len(frame)
    assert top.change == pytest.approx((high - low).mean())
    assert top.reach == pytest.approx(np.ptp(ols.t_test(slope).conf_int()) / 2)


def test_a_hump_matters_though_its_ends_are_level():
    a, b = np.tile(np.linspace(-1, 1, 11), 11), np.repeat(np.linspace(-1, 1, 11), 11)
    y = -10 * a**2 + b + np.random.default_rng(0).normal(0, 0.01, a.size)
    top, other = drivers(study(work({"a": a, "b": b, "y": y}, Polynomial(2))).fit)
    assert (top.name, top.turns, other.turns) == ("a", True, False)
    assert (abs(top.change), other.change) == pytest.approx((6.4, 1.6), abs=0.02)


def test_a_flipped_sign_is_blamed_on_the_right_column():
    fit = study(work(houses())).fit
    [flip] = flips(fit, drivers(fit))
    alone = smf.ols("y ~ rooms", pd.DataFrame(houses())).fit().params["rooms"]
    assert (flip.driver.name, flip.causes) == ("rooms", ("area",))
    assert flip.alone == pytest.approx(alone * (flip.driver.end - flip.driver.start))
    reason = "The reason is area: it tends to be higher where rooms is higher, and that goes with higher y."
    assert reason in said(answer(ranking.USE, work(houses())))


def test_simpsons_paradox_is_blamed_on_the_text_column():
    columns = example("Penguins").table.columns
    length, depth = (next(columns[name] for name in columns if part in name) for part in ("length", "depth"))
    document = work({"length": length, "species": columns["species"], "y": depth})
    assert "The reason is species" in said(answer(ranking.USE, document))


def test_a_copied_column_is_not_ranked():
    found = answer(ranking.USE, work(houses() | {"feet": houses()["area"] * 10.76}))
    assert {row[0] for row in found.shown if "cannot be told" in row[-1]} == {"area", "feet"}


# The sliders.


def slid(document, **values):
    for name, value in values.items():
        document = Grip(f"slide/{name}", value=value).apply(study(document))
    return document


def test_a_frame_of_a_slider_has_the_prediction_and_changes_nothing():
    player = Player(slid(work(houses()), age=20.0, rooms=3.0, town="Cork"))
    assert [part.label for part in player.view()["around"]["levers"][0].sliders] == ["area", "age", "rooms"]
    before, ols = player.document, smf.ols("y ~ area + age + rooms + town", pd.DataFrame(houses())).fit()
    row = ols.get_prediction(
        pd.DataFrame([{"area": 140, "age": 20, "rooms": 3, "town": "Cork"}])
    ).summary_frame()

    def frame(area):
        return Previewer(player).answer(Preview(1, Grip("slide/area", value=area)))["frame"]

    value, new, _, beyond = frame(140.0)["readout"]
    assert (float(value), beyond) == (pytest.approx(row["mean"][0], abs=0.05), "")
    assert new.endswith(f"{row.obs_ci_lower[0]:.1f} to {row.obs_ci_upper[0]:.1f}")
    assert frame(245.0)["readout"][3] == "Beyond the data: no row has such a mix."
    assert frame(400.0)["readout"][3] == "Beyond the data in area."
    assert "beyond the data" in " ".join(label.text for label in frame(400.0)["labels"]["main"])
    assert {mark.role for marks in frame(140.0)["marks"]["main"] for mark in marks} == {"mix", "setting"}
    assert player.document is before


def test_a_student_gets_no_prediction_that_is_not_drawn():
    pupil = Class(changed(slid(work(houses()), age=20.0), "view.free", True)).pupil("Ada")
    pupil.view()
    for action in Grip("slide/area", value=400.0), Move(0, (Position("y", 300.0, 1.0),)):
        assert "readout" not in (Previewer(pupil).answer(Preview(1, action))["frame"] or {})


def test_copied_columns_that_disagree_are_beyond_the_data():
    document = work(houses() | {"double": 2 * houses()["area"]})
    agreeing, apart = (study(slid(document, area=150.0, double=each)) for each in (300.0, 310.0))
    assert [bool(readout(each, each.fit)[3]) for each in (agreeing, apart)] == [False, True]


def test_a_slider_of_dates_shows_dates_and_refuses_words():
    days = np.datetime64("2024-01-01") + np.arange(80) * np.timedelta64(3, "D")
    document = slid(work({"day": days, "age": houses()["age"], "y": houses()["y"]}), day="2024-03-05")
    slider = sliders.of_x(study(document))[0].sliders[0]
    assert (slider.stops[0], slider.stops[slider.value]) == ("2024-01-01", "2024-03-05")
    with pytest.raises(LsvizError, match="soon"):
        slid(document, day="soon")


# Best x.


@pytest.mark.parametrize("log_y", [False, True])
def test_a_vertex_has_fiellers_interval(log_y):
    ols = smf.ols(f"{'np.log(y)' if log_y else 'y'} ~ x + I(x**2)", pd.DataFrame(hump())).fit()
    found = best(work(hump(), Polynomial(2), log_y=log_y))
    assert found.best[0][:3] == pytest.approx(fieller(ols, [0, 1, 0], [0, 0, 2]), rel=1e-5)
    there = ols.get_prediction(pd.DataFrame({"x": [found.best[0].x]})).summary_frame()
    expected = there[["mean", "mean_ci_lower", "mean_ci_upper"]].to_numpy()[0]
    assert (found.value, found.low, found.high) == pytest.approx(np.exp(expected) if log_y else expected)


def test_the_most_profitable_price():
    price = np.linspace(5, 20, 30)
    data = {"price": price, "y": 200 - 9 * price + np.random.default_rng(0).normal(0, 6, 30)}
    ols = smf.ols("y ~ price", pd.DataFrame(data)).fit()
    found = best(work(data), of="(price - 4)*fitted")
    assert found.best[0][:3] == pytest.approx(fieller(ols, [1, -4], [0, 2]), rel=1e-5)
    x = found.best[0].x
    assert (found.low, found.high) == pytest.approx(ols.t_test([x - 4, x * (x - 4)]).conf_int()[0])
    assert found.fitted_ends == pytest.approx(ols.t_test([1, x]).conf_int()[0])
    logged = smf.ols("np.log(y) ~ price", pd.DataFrame(data)).fit()
    found = best(work(data, log_y=True), of="price*fitted")
    assert found.best[0][1:3] == pytest.approx(-1 / logged.conf_int().loc["price"].to_numpy(), rel=1e-5)


def test_intervals_cover_the_truth():
    found = [best(work(hump(seed), Polynomial(2))) for seed in range(150)]
    assert 0.9 < np.mean([each.best[0].low < 6.5 < each.best[0].high for each in found]) < 0.99
    assert 0.9 < np.mean([each.low < 40 < each.high for each in found]) < 0.99


@pytest.mark.parametrize("formula", ["y = a - b*abs(x - c)", "y = a*exp(-((x - c)/b)^2)"])
def test_a_fitted_peak_has_the_interval_of_its_centre(formula):
    x = np.linspace(1, 10, 60)
    curve = (
        (lambda x, a, b, c: a - b * abs(x - c))
        if "abs" in formula
        else (lambda x, a, b, c: a * np.exp(-(((x - c) / b) ** 2)))
    )
    y = curve(x, 20, 2, 6.1) + np.random.default_rng(0).normal(0, 0.5, 60)
    values, covariance = optimize.curve_fit(curve, x, y, [20, 2, 6.1])
    found = best(work({"x": x, "y": y}, Formula(formula))).best[0]
    assert found.x == pytest.approx(values[2], abs=1e-4)
    assert (found.high - found.low) / 2 == pytest.approx(
        stats.t.ppf(0.975, 57) * covariance[2, 2] ** 0.5, rel=0.02
    )


def test_two_x_on_a_slanting_ridge():
    random = np.random.default_rng(0)
    a, b = random.uniform(-2, 2, (2, 200))
    data = {"a": a, "b": b, "y": -((a - 0.5) ** 2) - b**2 + 1.7 * (a - 0.5) * b + random.normal(0, 0.1, 200)}
    ols = smf.ols("y ~ a + b + I(a**2) + I(b**2) + a:b", pd.DataFrame(data)).fit()

    def top(c):
        return np.linalg.solve([[2 * c[3], c[5]], [c[5], 2 * c[4]]], -c[1:3])

    found = best(work(data, Polynomial(2, products=True)))
    assert [each.x for each in found.best] == pytest.approx(top(ols.params.to_numpy()), abs=1e-5)
    draws = [top(c) for c in random.multivariate_normal(ols.params, ols.cov_params(), 4_000)]
    expected = np.quantile(draws, [0.025, 0.975], axis=0).T
    assert np.array([each[1:3] for each in found.best]) == pytest.approx(expected, abs=0.004)


def test_an_x_that_noise_puts_at_an_edge_does_not_narrow_the_others_interval():
    found = [best(yields(seed, 6)).best for seed in range(120)]
    covered = [a.low <= 174 <= a.high for a, b in found if b.edge]
    assert len(covered) > 10
    assert np.mean(covered) > 0.6


@pytest.mark.parametrize("of", ["abs(fitted - 30)", "(fitted - 30)^2"])
def test_the_x_nearest_a_target_has_fiellers_interval(of):
    data = {"x": hump()["x"], "y": 6 * hump()["x"] + np.random.default_rng(0).normal(0, 4, 25)}
    ols, found = smf.ols("y ~ x", pd.DataFrame(data)).fit(), best(work(data), "least", of)
    assert found.best[0][:3] == pytest.approx(fieller(ols, [1, 0], [0, 1], -30), rel=1e-5)


def test_each_group_has_its_own_best_within_its_own_range():
    x = hump()["x"]
    data = {"x": np.append(x, x + 20), "kind": ["p"] * 25 + ["q"] * 25, "y": np.append(hump()["y"], x)}
    document = work(data, Polynomial(2), "kind")
    assert best(document, label="p").best[0].x == pytest.approx(best(work(hump(), Polynomial(2))).best[0].x)
    assert best(document, label="q").best[0][::3] == (30, 1)


def test_the_best_date_is_a_date():
    days = np.datetime64("2024-01-01") + np.arange(25) * np.timedelta64(1, "D")
    y = -((np.arange(25) - 10.5) ** 2) + np.random.default_rng(0).normal(0, 0.1, 25)
    document = asking(work({"day": days, "y": y}, Polynomial(2)))
    assert answer(optimising.USE, document).shown[1][1] == "2024-01-11"
    [dot] = [
        m
        for m in board(Stage(study(document))).charts[0].panels[0].marks
        if (m.role, m.shape) == ("best", "dots")
    ]
    assert dot.x[0] == pytest.approx(np.datetime64("2024-01-11T12", "ms").astype(float), abs=4e6)


WAVE = {"x": np.linspace(0, 30, 90), "y": np.sin(np.linspace(0, 30, 90)) + hump(n=90)["y"] / 100}
POLE = {"x": np.arange(1.0, 11), "y": 1 / (np.arange(1.0, 11) - 5.43) + 0.01 * np.cos(np.arange(10))}


@pytest.mark.parametrize(
    ("document", "way", "of", "words"),
    [
        (work(hump()), "greatest", "", "A straight model has no peak"),
        (work(hump(), Polynomial(2)), "least", "", "The best lies at the edge of the data"),
        (work(hump(), Polynomial(2)), "least", "", "Within the data, y is least where x is 1."),
        (work(hump(), Polynomial(0)), "least", "", "makes no difference"),
        (work(WAVE, Fourier(2 * np.pi)), "greatest", "", "about as good near"),
        (work(POLE, Formula("y = a/(x - c)")), "greatest", "", "runs off without limit"),
        (work(hump()), "greatest", "sqrt(-fitted)", "no value within the data"),
        (work(hump()), "greatest", "x^2", "does not use the curve"),
        (work(hump()), "greatest", "cost*fitted", "Nothing here is called “cost”"),
        (work(houses()), "greatest", "town*fitted", "holds text"),
        (work(houses()), "least", "abs(fitted - 400)", "Choose one column under Vary"),
        (work(houses()), "greatest", "", "beyond the data"),
    ],
)
def test_it_says_when_there_is_no_plain_peak(document, way, of, words):
    assert words in said(answer(optimising.USE, asking(document, way, of)))


# As part of the work.


def test_each_is_offered_where_it_applies():
    def offered(document):
        return {use.name for use in catalogue.offered(Stage(study(document)))} & {
            "What matters",
            "Sliders",
            "Best x",
        }

    assert offered(work(hump())) == {"Best x"}
    assert offered(work({name: houses()[name] for name in ("town", "y")})) == set()
    assert len(offered(work(houses()))) == 3


def test_round_prices_in_no_order_are_offered_no_forecast():
    def is_offered(x):
        stage = Stage(study(work({"price": x, "y": np.sqrt(x)})))
        return "Forecast" in {use.name for use in catalogue.offered(stage)}

    steps = np.arange(1.0, 31)
    assert is_offered(steps)
    assert not is_offered(np.random.default_rng(0).permutation(steps))


def test_one_click_adds_the_other_columns_that_can_explain():
    document = work(houses() | {"address": [f"{number} High Street" for number in range(80)]})
    assert not add_the_rest(study(changed(document, "spec.x", ("area",))))
    two = changed(document, "spec.x", ("area", "age"))
    [button] = add_the_rest(study(two))
    assert button.command.apply(two).spec.x == ("area", "age", "rooms", "town")


def test_a_wide_table_of_cases_is_offered_the_rest_at_once_and_a_series_is_not():
    wide = houses() | {"floors": np.arange(80.0) % 3}
    assert add_the_rest(study(changed(work(wide), "spec.x", ("area",))))
    assert not add_the_rest(study(changed(work(wide | {"area": np.arange(80.0)}), "spec.x", ("area",))))


def test_the_sentence_names_a_text_column_that_matters():
    assert meaning(study(work(houses())).fit).endswith("and town.")
    assert "town" not in meaning(study(work(houses() | {"town": ["Ayr", "Bude"] * 40})).fit)


@pytest.mark.parametrize("name", ["Unit price (£)", "price", "price = list - rebate", "sin"])
def test_the_example_for_best_x_works_as_it_stands(name):
    document = work({name: hump()["x"], "y": 100 - 9 * hump()["x"]})
    typed = optimising.example(study(document).fit)
    assert best(document, of=typed).best[0].x == pytest.approx(100 / 18)


def test_the_letter_x_as_times_is_not_taken_for_the_x_column():
    with pytest.raises(LsvizError, match=r"write \* in place of x"):
        best(work({"price": hump()["x"], "y": hump()["y"]}), of="price x fitted")


def test_past_two_x_the_ranking_is_kept_until_it_is_turned_down():
    def kept(document):
        return [each.title for each in catalogue.kept_answers(Stage(study(document)))]

    many = work(houses())
    two = changed(many, "spec.x", ("area", "rooms"))
    assert kept(many) == kept(Ask(topics.RANKED, "yes").apply(two)) == ["What matters"]
    assert kept(two) == kept(Ask(topics.RANKED, "no").apply(many)) == []


def test_they_reach_every_export_and_survive_trimming():
    document = Ask(topics.RANKED, "yes").apply(
        asking(slid(work(houses()), area=120.0), of="<b> = fitted/area")
    )
    titles = ["What matters", "At the sliders", "Best x"]
    answers = json.loads(summary.as_json(study(document)))["answers"]
    assert list(answers) == titles
    assert json.loads(summary.as_json(study(trim(document).document)))["answers"] == answers
    assert (
        openpyxl.load_workbook(io.BytesIO(FORMATS[".xlsx"].make(study(document)))).sheetnames[-4:-1] == titles
    )
    report = FORMATS[".html"].make(study(document)).decode()
    assert all(f"<h2>{title}</h2>" in report for title in titles)
    assert "Where &lt;b&gt; is greatest" in report
    player = Player(document)
    for name, words in [("What matters", "sign flips"), ("Sliders", "slide/area"), ("Best x", "is greatest")]:
        assert (words in str(player.view()["around"]["panels"]["Predict"])) == (name == "What matters")
        player.carry_out(ChooseUse(name))
        assert words in str(player.view()["around"]["panels"]["Predict"])
    fewer = trim(changed(document, "spec.x", ("age", "rooms"))).document
    assert "area" not in repr(fewer.questions)
