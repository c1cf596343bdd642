"""`lsviz.fit_each` and `lsviz fit` on many runs, against lmfit, SciPy and one fit at a time."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import lsviz
from lsviz.cli import main
from lsviz.errors import LsvizError
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.parse import parse_expression
from lsviz.models.curves import CURVES
from tests.benchmarks.runs import plates, with_lmfit

T = np.linspace(0, 10, 21)


def decays(rates=(0.2, 0.4, 0.8)):
    noise = np.random.default_rng(1)
    return {
        f"{20 + 10 * k}C": pd.DataFrame(
            {"t": T, "y": (5 + k) * np.exp(-rate * T) + noise.normal(0, 0.05, T.size)}
        )
        for k, rate in enumerate(rates)
    }


def test_values_and_errors_are_lmfits():
    tables = plates(40)
    ours, theirs = lsviz.fit_each(tables, "dose-response", errors="textbook"), with_lmfit(tables)
    assert list(ours.index) == list(tables)
    assert (ours["n"] == 24).all()
    for name in ("plateau", "baseline", "EC50", "hill"):
        assert (abs(ours[name] - theirs[name]) < 2e-3 * theirs[f"{name} stderr"]).all()
        assert np.allclose(ours[f"{name} stderr"], theirs[f"{name} stderr"], rtol=2e-3)
    assert np.allclose(ours["r_squared"], theirs["r_squared"], atol=1e-9)
    assert np.allclose(ours["EC90"], ours["EC50"] * 9 ** (1 / ours["hill"]))


@pytest.mark.parametrize(
    "name", ["dose-response", "exponential decay", "michaelis-menten", "gaussian", "logistic"]
)
def test_each_row_is_the_fit_of_that_run_alone(name):
    """The runs differ in shape, sign, noise and length, so another's values can be a misleading start."""
    curve, random, tables = CURVES[name], np.random.default_rng(2), {}
    for run in range(14):
        x = np.sort(random.uniform(0.1, 10, random.integers(12, 40)))
        truth = {key: value * random.uniform(0.4, 1.8) for key, (_, value) in curve.parameters.items()}
        y = evaluate(parse_expression(curve.formula, ("x",)), {"x": x}, truth) * random.choice([1, 1, 50, -1])
        tables[run] = {
            "x": x,
            "y": y + random.normal(0, np.ptp(y) * random.choice([0.01, 0.04, 0.2]), x.size),
        }
    result = lsviz.fit_each(tables, name)
    for run, table in tables.items():
        alone = lsviz.fit(table, name)
        for each in (*alone.coefficients, *alone.quantities):
            if each.stderr:
                assert abs(result.loc[run, each.name] - each.value) < 1e-5 * each.stderr
                assert result.loc[run, f"{each.name} stderr"] == pytest.approx(each.stderr, rel=1e-4)


def test_uncertainties_fixed_values_and_the_range_apply_to_each_run():
    tables = {name: table.assign(s=0.05 + T / 100) for name, table in decays().items()}
    settings = {"sigma": "s", "fixed": {"c": 0.01}, "x_max": 8, "errors": "textbook"}
    result = lsviz.fit_each(tables, "y = a*exp(-k*t) + c", **settings)
    for name, table in tables.items():
        t, y, s = table[table.t <= 8].to_numpy().T
        values, spread = optimize.curve_fit(
            lambda t, a, k: a * np.exp(-k * t) + 0.01, t, y, [5, 0.3], s, True
        )
        assert np.allclose(result.loc[name, ["a", "k"]].to_numpy(float), values, rtol=1e-6)
        assert result.loc[name, "k stderr"] == pytest.approx(spread[1, 1] ** 0.5, rel=1e-4)


def test_a_shared_parameter_is_scipys_joint_fit():
    tables = decays([0.4] * 3)
    result = lsviz.fit_each(tables, "y = a*exp(-k*t)", shared="k")
    y = np.concatenate([table.y for table in tables.values()])
    values, _ = optimize.curve_fit(lambda _, k, *a: np.outer(a, np.exp(-k * T)).ravel(), y, y, [0.3, 5, 5, 5])
    assert np.allclose(result["k"], values[0], rtol=1e-6)
    assert np.allclose(result["a"], values[1:], rtol=1e-6)


def test_a_run_that_was_broken_off_does_not_stop_those_that_share():
    tables, model = decays(), "y = a*exp(-k*t) + c"
    result = lsviz.fit_each(tables | {"short": tables["20C"][:1]}, model, shared="c")
    assert result["k"][:3].tolist() == pytest.approx(lsviz.fit_each(tables, model, shared="c")["k"].tolist())
    assert "too few points" in result.loc["short", "note"]


def test_groups_are_runs_and_a_blank_is_pointed_out():
    tables = decays() | {"blank": pd.DataFrame({"t": T, "y": np.sin(7 * T)})}
    long = pd.concat(dict(enumerate(tables.values())), names=["well"]).reset_index("well")
    result = lsviz.fit_each(long.groupby("well"))
    assert result["slope"].tolist() == pytest.approx(
        [stats.linregress(T, t.y).slope for t in tables.values()]
    )
    assert ["flat line" in note for note in result["note"]] == [False, False, False, True]


def test_a_run_that_fails_says_why_and_stops_no_other():
    tables = decays()
    for table in tables.values():
        table.attrs["units"] = {"t": "s"}
    minutes = tables["20C"].copy()
    minutes.attrs["units"] = {"t": "min"}
    bad = {"short": tables["20C"][:1], "other": {"a": T, "b": T}, "minutes": minutes, "junk": 3, "empty": {}}
    result = lsviz.fit_each(bad | tables, "y = a*exp(-k*t)")
    assert result["k"].notna().tolist() == [False] * 5 + [True] * 3
    for name, words in zip(bad, ["at least 2", "no column", "in min", "a table", "no columns"], strict=True):
        assert words in result.loc[name, "note"]


def test_a_run_that_counts_x_from_another_origin_says_so():
    years = {name: np.arange(start, 2020.0) for name, start in {"a": 2000, "b": 2001, "c": 2012}.items()}
    tables = {
        name: pd.DataFrame({"x": x, "y": 5 * np.exp((x - 2000) / 20) + np.sin(x) / 99})
        for name, x in years.items()
    }
    notes = lsviz.fit_each(tables, "exponential growth").note
    assert notes["c"].startswith("It has x counted from 2012, where others have x counted from 2000.")


def test_the_limits_are_on_one_run_and_on_their_number():
    tables, shares = {k: {"x": T, "y": k * T + np.sin(7 * T)} for k in range(501)}, []
    with pytest.raises(LsvizError, match="at most 500 runs"):
        lsviz.fit_each(tables)
    del tables[500]
    result = lsviz.fit_each(tables, progress=shares.append)
    assert result.loc[499, "slope"] == pytest.approx(stats.linregress(T, tables[499]["y"]).slope)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    with pytest.raises(LsvizError, match="At most 30 runs can share"):
        lsviz.fit_each(tables, shared="slope")


def test_a_bad_request_is_refused_once_and_a_parameter_may_be_called_n():
    with pytest.raises(LsvizError, match="nope"):
        lsviz.fit_each(decays(), y="nope")
    result = lsviz.fit_each(decays(), "y = n*exp(-k*t)")
    assert result["n"].round().tolist() == [5, 6, 7]
    assert result["n′"].tolist() == [21] * 3


@pytest.fixture
def files(tmp_path):
    for name, table in decays().items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    (tmp_path / "=bad.csv").write_text("Nothing was measured.")
    return sorted(map(str, tmp_path.iterdir()))


def test_the_command_writes_one_row_for_each_file(files, tmp_path, capsys):
    main(["fit", *files, "--model", "y = a*exp(-k*t)", "--export", str(out := tmp_path / "summary.csv")])
    written, expected = pd.read_csv(out, index_col="run"), lsviz.fit_each(decays(), "y = a*exp(-k*t)")
    assert list(written.columns) == list(expected.columns)
    assert np.allclose(written.loc[expected.index, "k"], expected["k"], rtol=1e-7)
    assert written.loc["'=bad", "note"]
    printed = capsys.readouterr()
    assert "1 of 4 could not be fitted" in printed.out
    assert "Fitting the runs" in printed.err
    with pytest.raises(SystemExit, match="replace the data"):
        main(["fit", *files, "--export", files[1]])


def test_patterns_sheets_and_a_column_give_the_same_runs(files, tmp_path, capsys):
    with pd.ExcelWriter(book := tmp_path / "book.xlsx") as writer:
        for name, table in decays().items():
            table.to_excel(writer, sheet_name=name, index=False)
    pd.concat(decays(), names=["bath"]).droplevel(1).to_csv(long := tmp_path / "long.txt")
    slopes = [stats.linregress(T, table.y).slope for table in decays().values()]
    pd.DataFrame({"t": T} | {name: t.y for name, t in decays().items()}).to_csv(
        wide := tmp_path / "w.txt", index=False
    )
    for words in (
        [tmp_path / "*C.csv"],
        [book, "--each-sheet"],
        [long, "--each", "bath"],
        [wide, "--each-column"],
    ):
        main(["fit", *map(str, words), "--json"])
        assert [run["slope"] for run in json.loads(capsys.readouterr().out)["runs"]] == pytest.approx(slopes)


def test_the_workbook_and_the_report_hold_every_run(files, tmp_path):
    for ending in ("xlsx", "html"):
        main(["fit", *files[::-1], "--export", str(tmp_path / f"all.{ending}")])
    assert pd.read_excel(tmp_path / "all.xlsx", "Runs", engine="calamine")["slope"].count() == 3
    report = (tmp_path / "all.html").read_text(encoding="utf-8")
    assert all(f">{name}</th>" in report and f"<span>{name}</span>" in report for name in decays())


def test_runs_on_different_days_say_what_their_rates_are_per():
    tables = {
        day: table.assign(t=pd.Timestamp(day) + pd.to_timedelta(table.t, unit="min"))
        for day, table in zip(("2024-03-04", "2024-03-05"), decays().values(), strict=False)
    }
    found = lsviz.fit_each(tables, "exponential decay")
    assert found.rate.tolist() == pytest.approx([0.2 * 60, 0.4 * 60], rel=0.03)
    assert found.note.str.startswith("t is in hours since 2024-03-04 00:00:00.").all()
