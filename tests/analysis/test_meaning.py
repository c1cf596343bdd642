import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import lsviz
from lsviz.analysis.sentences.meaning import meaning
from lsviz.analysis.sentences.meaning_curves import SENTENCES
from lsviz.documents.study import study
from lsviz.examples import example
from lsviz.models.curves import CURVES
from tests.analysis.samples import fault
from tests.benchmarks.suggestions import draw

X = np.arange(21.0)
NOISE = np.random.default_rng(0).normal(size=21)


def sentence(x, y, model="line", units=(), **settings):
    table = pd.DataFrame({"t": x, "mass": y})
    table.attrs["units"] = dict(units)
    return meaning(lsviz.fit(table, model, **settings))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        (
            "Stopping distance",
            "Each extra mph of speed goes with a rise in distance of about 3.9 ft (3.1 to 4.8).",
        ),
        ("Cherry trees", "each extra inch of girth goes with a rise in volume of about 4.7 ft³ (3.6 to 5.9)"),
        ("Puromycin", "rate levels off at about 213 counts/min² for treated and 160 for untreated"),
        ("Carbon dioxide", "repeats every year"),
    ],
)
def test_the_examples(name, words):
    assert words in meaning(study(example(name)).fit)


def test_a_half_life():
    said = sentence(X, 0.5 ** (X / 12.4), "exponential decay", {"t": "days"})
    assert said == "The fitted mass halves about every 12.4 days."


def test_a_fall_is_told_as_one_with_its_interval_in_order():
    line = sm.OLS(2 * X - NOISE, sm.add_constant(X)).fit()
    expected = "a fall in mass of about ${:.2f} (${:.2f} to ${:.2f})".format(
        line.params[1], *line.conf_int()[1]
    )
    assert expected in sentence(X, NOISE - 2 * X, units={"mass": "$"})


def test_a_slope_that_may_be_zero_is_not_claimed():
    assert sentence(X, NOISE).startswith("There is no clear link with t")


def test_a_line_in_log_y_is_a_percentage_and_dates_have_their_unit():
    dates = np.datetime64("2024-01-01") + X.astype("timedelta64[D]")
    assert sentence(dates, 1.05**X, log_y=True) == "Each day goes with a rise in mass of about 5%."


def test_the_step_suits_the_range_of_x():
    assert sentence(X / 1000, X).startswith("Each extra 0.01 of t goes with a rise in mass of about 10")


@pytest.mark.parametrize(
    ("y", "model", "expected"),
    [
        (100 - (X - 8) ** 2, "quadratic", "The fitted mass peaks at about 100, near t = 8.0."),
        (X**2, "y = a*x^2", "Across the data, the fitted mass rises from about 0 to 400."),
        (0 * X + 7, "line", "The fitted mass does not change with t."),
        (0 * X + 7, "constant", "The fitted mass is 7 throughout."),
    ],
    ids=["peak", "formula", "level", "constant"],
)
def test_other_models_are_described_by_their_shape(y, model, expected):
    assert sentence(X, y, model) == expected


def test_nothing_is_said_to_halve_or_peak_that_does_not():
    assert "halves" not in sentence(X, np.exp(X / 9), "exponential decay")
    assert "dips where t is about 9" in sentence(X, -np.exp(-((X - 9) ** 2) / 8), "gaussian")


def test_peaks_are_counted_and_the_largest_is_placed():
    x = np.linspace(0, 20, 101)
    y = np.exp(-((x - 5) ** 2)) + 3 * np.exp(-((x - 14) ** 2))
    said = sentence(x, y, "2 gaussian peaks")
    assert said.startswith(
        "The curve of mass has 2 peaks. The largest, with 75% of the area, is where t is about 14"
    )


@pytest.mark.parametrize("name", CURVES)
def test_every_named_curve_has_its_own_sentence(name):
    x, _, y, _ = draw(name, 0)
    said = sentence(x, y, name)
    opening = SENTENCES[name].replace("{y}", "mass").replace("{x}", "t").partition("{")[0]
    assert said.startswith(opening if opening[0].isupper() else f"The fitted {opening}")
    assert "{" not in said


def test_a_place_outside_the_data_is_marked_and_a_fit_worse_than_flat_says_nothing():
    assert sentence(X, X / (50 + X), "michaelis-menten").endswith("outside the data.")
    assert sentence(X, 100 + NOISE, "proportional") == ""


def test_numbered_groups_are_named():
    fit = lsviz.fit({"t": X, "mass": X * (1 + X % 2), "run": X % 2}, group="run")
    assert meaning(fit).endswith("about 1 for run 0 and 2 for run 1.")


def test_a_curve_that_dives_between_the_points_is_not_said_to_rise():
    length = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1.0, 1.2]
    period = [0.91, 1.09, 1.28, 1.40, 1.57, 1.67, 1.81, 1.99, 2.21]
    assert "rises" in sentence(length, period, "quadratic")
    assert sentence(length, period, "polynomial 8") == ""


def test_a_currency_sign_goes_with_every_amount():
    assert sentence(X, 30 * X + 30 * NOISE, units={"mass": "£"}).count("£") == 3
    table = pd.DataFrame({"t": X, "y": X * (2 + X % 2), "shop": np.resize(["East", "North"], 21)})
    table.attrs["units"] = {"y": "£"}
    assert meaning(lsviz.fit(table, group="shop")).endswith("£2 for East and £3 for North.")


def figures(text):
    return [
        float(number.replace("−", "-")) for number in re.findall(r"−?\d+(?:\.\d+)?", text.replace(",", ""))
    ]


def test_a_peak_has_its_own_place_and_height_and_fiellers_interval():
    price, takings = np.array([130.0, 110, 90, 70, 50]), [10140, 17050, 22140, 22260, 19850]
    height, lowest, highest, place, low, high = figures(sentence(price, takings, "quadratic"))
    assert (height, place) == (22_560, 75.4)
    truth = sm.OLS(takings, np.vander(price, 3)).fit()
    assert [lowest, highest] == pytest.approx(truth.t_test([75.4**2, 75.4, 1]).conf_int()[0], abs=50)
    level = [x for x in np.arange(50, 130, 0.1) if truth.t_test([2 * x, 1, 0]).pvalue > 0.05]
    assert [low, high] == pytest.approx([level[0], level[-1]], abs=0.7)


def test_a_peak_far_from_zero_keeps_its_interval():
    y = 100 - (X - 8) ** 2 + NOISE
    near, far = (figures(sentence(X + origin, y, "quadratic")) for origin in (0, 20_000))
    assert np.subtract(far, near) == pytest.approx([0] * 3 + [20_000] * 3, abs=0.1)


def test_groups_claim_only_their_own_clear_links():
    table = fault("noise")
    assert meaning(lsviz.fit(table, group="class")) == "There is no clear link with hours in either group."
    table["score"] += 20 * table["hours"] * (table["class"] == "B")
    assert meaning(lsviz.fit(table, group="class")).endswith("for B, but there is no clear link for A.")


@pytest.mark.parametrize("model", ["line", "cubic", "spline 4", "fourier", "sine", "gaussian", "power"])
def test_noise_is_seldom_given_a_link(model):
    draws = (10 + np.random.default_rng(seed).normal(size=21) for seed in range(40))
    said = [sentence(X + 1, y, model) for y in draws]
    assert sum(bool(words) and "no clear" not in words for words in said) <= 4


def test_kinds_and_trends_that_do_not_clearly_differ_are_not_said_to():
    assert "no clear link" in meaning(lsviz.fit({"g": list("abc") * 7, "y": NOISE}, x="g", y="y"))
    assert "no clear rise or fall" in sentence(X, 9 * np.sin(X) + NOISE, lsviz.spec.Fourier(trend=1))


def test_part_of_one_turn_is_not_said_to_repeat():
    assert "repeats" not in meaning(lsviz.fit(fault("tide"), "fourier"))


def test_a_column_named_after_its_unit_gives_that_unit():
    table = {"Year": 1900 + X, "y": np.sin(X * 2 * np.pi / 9.86)}
    assert "every 9.86 years" in meaning(lsviz.fit(table, "sine"))
    assert meaning(lsviz.fit(table | {"y": X})).startswith("Each extra year goes with")


def test_rounding_keeps_the_leading_figures():
    assert "from about 13.5 to 4010" in sentence(X, 13.5 + 10 * X**2, "y = a + b*x^2")


@pytest.mark.parametrize("seed", range(60))
def test_whatever_a_sentence_says_of_a_shape_is_true_of_the_fit(seed):
    random = np.random.default_rng(seed)
    x = np.sort(random.uniform(0, 10, random.integers(8, 40)))
    y = np.polyval(random.normal(size=4), x / 5 - 1) + random.normal(size=x.size) * 10 ** random.uniform(
        -2, 0
    )
    fit = lsviz.fit({"t": x, "mass": 50 * y}, ("line", "quadratic", "cubic", "spline 2")[seed % 4])
    said, grid = meaning(fit), np.linspace(x[0], x[-1], 5_001)
    curve, told = fit.curve({"t": grid}), figures(said)
    if "goes with a rise" in said or "goes with a fall" in said:
        slope, sign = fit.coefficients[1], 1 if "rise" in said else -1
        ends = sorted([sign * slope.low, sign * slope.high])
        assert told == pytest.approx([sign * slope.value, *ends], rel=0.05)
        assert min(told) > 0
    elif "peaks" in said or "lowest" in said:
        turn = curve.argmax() if "peaks" in said else curve.argmin()
        assert told[0] == pytest.approx(curve[turn], rel=0.001, abs=np.ptp(curve) / 1e4)
        assert told[3] == pytest.approx(grid[turn], abs=0.01)
        assert told[1] <= told[0] <= told[2]
    elif "between about" in said:
        assert told == pytest.approx([curve.min(), curve.max()], rel=0.006, abs=np.ptp(curve) / 1e3)
    elif "from about" in said:
        assert told == pytest.approx(curve[[0, -1]], rel=0.006, abs=np.ptp(curve) / 1e3)
        assert ("rises" in said) == (curve[-1] > curve[0])
    elif said:
        assert "no clear link" in said or "could come from" in said
        band = fit.band({"t": x})
        assert band.low.max() - band.high.min() < np.median(band.high - band.low) / 2


def test_a_robust_line_past_a_wild_reading_has_its_sentence():
    assert "a rise in mass of about" in sentence(X, np.where(X == 2, 999, 2 * X + NOISE / 9), loss="huber")
