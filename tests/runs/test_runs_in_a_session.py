"""Runs as a piece of work: opened, changed, kept and handed on."""

import json

import msgspec
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lsviz.charts.html import readout
from lsviz.charts.stage import Stage
from lsviz.documents import storage
from lsviz.documents.commands.cells import Add, LeaveOut, Position, Type, Typed
from lsviz.documents.commands.column_roles import ChooseGroup
from lsviz.documents.commands.filtering import FilterBy, HoldOut, KeepValues, Limit
from lsviz.documents.commands.peaks import RangePeaks
from lsviz.documents.commands.remodelling import Constrain
from lsviz.documents.commands.runs import OpenResults, ShareAmongRuns, ShowRun
from lsviz.documents.commands.settings import Set
from lsviz.documents.commands.stacking import Stack, like_runs
from lsviz.documents.document import Document, changed
from lsviz.documents.parcel import parcel
from lsviz.documents.runs.names import numbers_in
from lsviz.documents.runs.record import Runs
from lsviz.documents.runs.summarising import summary_of
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.formulas.parse import quote
from lsviz.player.player import Player
from lsviz.session import wire
from lsviz.spec import Curve, Formula, Line, Seasons, Spec
from lsviz.ui.visits.requests import Answer, ChooseSheets, ReadAgain, Take
from lsviz.ui.visits.upload import Upload
from lsviz.ui.visits.visitor import Visitor
from lsviz.uses.catalogue import kept_answers
from tests.analysis.sales import monthly
from tests.runs.test_fit_each import T, decays

DECAY = Formula("y = a*exp(-k*t)")
FILES = {f"{name}.csv": table.to_csv(index=False) for name, table in decays().items()}


def dropped(files, visitor=None):
    visitor, parts = visitor or Visitor(), [text.encode() for text in files.values()]
    listed = json.dumps([[name, len(part)] for name, part in zip(files, parts, strict=True)])
    visitor.arrived = Upload("files", b"".join([listed.encode(), b"\n", *parts]))
    visitor.carry_out(Take("files", "runs"))
    return visitor


def after(document, *commands):
    for command in commands:
        document = command.apply(document)
    return document


def rows(document):
    return {row.name: row for row in summary_of(study(document)).rows}


@pytest.fixture
def work():
    bad = {"9C.csv": "t,y\n1,2\n", "notes.txt": "Secret words.", "other.csv": "t,z\n1,2\n2,3\n3,5\n"}
    return changed(dropped(FILES | bad).document, "spec.model", DECAY)


def test_the_board_and_the_table_agree_on_each_run_through_edits(work):
    point = (Position("t", 5.0, 0.01), Position("y", 9.0, 0.01))
    work = after(work, ShowRun("30C"), Add(point), ShowRun("40C"), LeaveOut(frozenset([50])), HoldOut("last"))
    for name in decays():
        fit, row = study(ShowRun(name).apply(work)).fit, rows(work)[name]
        assert (row.n, row.values["k"][0]) == (fit.n, pytest.approx(fit.values[1], rel=1e-7))
    assert [rows(HoldOut().apply(work))[name].n for name in decays()] == [21, 22, 20]
    assert "far from the curve" in rows(work)["30C"].note
    assert readout.omissions(study(HoldOut().apply(work))) == ["This is the run “40C”"]


def test_each_run_has_its_own_mean_of_a_column():
    work = changed(dropped(FILES).document, "shaping.formulas", ("share = y/mean(y)",))
    found = rows(changed(work, "spec.y", "share"))
    for name, table in decays().items():
        assert found[name].values["slope"][0] == pytest.approx(
            stats.linregress(T, table.y / table.y.mean()).slope
        )


def test_runs_that_share_a_parameter_keep_their_own_means():
    work = changed(dropped(FILES).document, "shaping.formulas", ("share = y/mean(y)",))
    shared = ShareAmongRuns(("slope",)).apply(changed(work, "spec.y", "share"))
    expected = np.concatenate([table.y / table.y.mean() for table in decays().values()])
    assert study(shared).fit.observed == pytest.approx(expected)


@pytest.mark.parametrize(
    "commands",
    [
        (FilterBy(("Month",)), Limit("filter", "Month", "low", "2023-03-01")),
        (Type((Typed(0, "Month", "2020-11-01"),)),),
    ],
)
def test_the_table_counts_dates_as_the_board_does(commands):
    files = {f"{seed}.csv": monthly(seed=seed).to_csv(index=False) for seed in (1, 2)}
    work = after(dropped(files).document, *commands)
    assert [value for value, _ in rows(work)["1"].values.values()] == pytest.approx(study(work).fit.values)


def test_runs_whose_seasons_differ_in_kind_say_so():
    steep = monthly(multiplied=False).assign(Sales=lambda table: table.Sales + 400 * np.arange(48))
    tables = {"a": monthly(), "b": monthly(seed=2), "c": steep}
    work = dropped({f"{name}.csv": table.to_csv(index=False) for name, table in tables.items()}).document
    found = rows(changed(work, "spec.model", Seasons()))
    assert [name for name, row in found.items() if "to compare them" in row.note] == ["c"]
    assert found["c"].note.startswith("It has added seasons by month, where others have multiplied")


def test_an_edit_is_noted_and_only_its_run_is_fitted_again(work):
    before, edited = rows(work), rows(LeaveOut(frozenset([30])).apply(work))
    assert (edited["30C"].n, edited["30C"].note) == (20, "Points: 1 left out.")
    assert edited["20C"] is before["20C"]
    assert rows(changed(work, "spec.options.x_max", 4.0))["20C"].n == 9


def test_rates_keep_their_unit_and_give_the_activation_energy():
    rates = {
        f"run{k}_{c}C.csv": 1e6 * np.exp(-38_000 / 8.314462618 / (c + 273.15))
        for k, c in enumerate(range(10, 50, 5))
    }
    files = {
        name: pd.DataFrame({"t (s)": T, "A": np.exp(-k * T)}).to_csv(index=False) for name, k in rates.items()
    }
    work = changed(dropped(files).document, "spec.model", Curve("exponential decay"))
    assert "rate (s⁻¹)" in kept_answers(Stage(study(work)))[0].full[0]
    fit = study(
        changed(changed(OpenResults().apply(work), "spec.y", "rate"), "spec.model", Curve("arrhenius"))
    ).fit
    assert fit.values[fit.names.index("Ea")] == pytest.approx(38_000, rel=1e-5)


def test_a_column_that_is_named_after_each_sample_is_one_column():
    files = {name: text.replace("t,y", f"t,sample {name}") for name, text in FILES.items()}
    work = dropped(files).document
    assert rows(work) == rows(dropped(FILES).document)
    assert "“value”" in work.table.about


def test_what_the_reader_did_to_any_file_is_told():
    coded = decays()["40C"].assign(y=lambda table: table.y.mask(T == 5, -9999)).to_csv(index=False)
    assert "(40C)" in dropped(FILES | {"40C.csv": coded}).document.table.about


def test_reading_the_files_again_keeps_the_work():
    visitor = dropped(FILES)
    work = after(visitor.document, ShowRun("30C"), FilterBy(("run",)), KeepValues(("30C",), column="run"))
    visitor.go_to(visitor.history.then(Set("view.title", "Mine").apply(work)))
    visitor.carry_out(ReadAgain("last_row", 10))
    assert (visitor.document.view.title, visitor.document.shaping) == ("Mine", work.shaping)
    assert study(visitor.document).fit.n == 9


def test_failed_runs_say_why_and_survive_saving(work):
    found = rows(storage.loads(storage.dumps(work)))
    assert {name for name, row in found.items() if row.values} == set(decays())
    assert "no column “y”" in found["other"].note
    assert found["9C"].note
    assert found["notes"].note


def test_the_answer_is_sorted_with_blanks_last(work):
    (answer,) = kept_answers(Stage(study(Set("view.run_order", -3).apply(work))))
    assert [row[0] for row in answer.full[:4]] == ["run", "40C", "30C", "20C"]


def test_sharing_makes_one_fit_and_can_be_undone():
    work = changed(dropped(FILES).document, "spec.model", DECAY)
    shared = ShareAmongRuns(("a",)).apply(work)
    assert len({row.values["a"] for row in rows(shared).values()}) == 1
    assert study(shared).fit.n == 63
    with pytest.raises(LsvizError, match="one fit"):
        ShowRun("30C").apply(shared)
    assert ShareAmongRuns(removed=("a",)).apply(shared) == work


def test_the_results_open_as_rate_against_temperature(work):
    results = OpenResults().apply(work)
    assert (results.spec.x, results.spec.y) == (("temperature",), "k")
    assert results.table.units == {"temperature": "°C"}
    assert "“20C” gives 20." in results.table.about
    assert all(f"“{name}”" in results.table.about for name in ("9C", "notes", "other"))
    rates = [rows(work)[name].values["k"][0] for name in decays()]
    slope = study(results).fit.coefficients[study(results).fit.names.index("slope")].value
    assert slope == pytest.approx(stats.linregress([20, 30, 40], rates).slope)


@pytest.mark.parametrize(
    ("names", "values", "unit"),
    [
        (["exp7_run-1_25.5C", "exp7_run-2_-5C"], [25.5, -5], "°C"),
        (["500nM", "2uM", "blank"], [500, 2000, np.nan], "nM"),
        (["0p5mM_rep1", "2mM_rep2", "4mM_rep1 (1)"], [0.5, 2, 4], "mM"),
        (["pH7_rep2", "pH8_rep1"], [7, 8], ""),
        (["30min", "2 h"], [30, 120], "min"),
        (["30 min", "1 hr", "2 hours", "1day"], [30, 60, 120, 1440], "min"),
        (["500 mL_a", "2 mL_a"], [500, 2], "mL"),
        ([".5mM", "c_.25mM", "run.2mM"], [0.5, 0.25, 2], "mM"),
        (["25C", "300K", "35°C"], [25, np.nan, 35], "°C"),
        (["500nm", "2uM", "10uM"], [np.nan, 2, 10], "uM"),
        (["1A", "2B", "3C"], [1, 2, 3], ""),
        (["pH 6,5", "pH 7"], [6.5, 7], ""),
        (["1,000", "250"], [1000, 250], ""),
        (["run-1", "run-10"], [1, 10], ""),
        (["25a", "25b", "30a"], [25, 25, 30], ""),
        (["c=1e-3", "c=1e-2"], [0.001, 0.01], ""),
    ],
)
def test_the_number_in_a_name(names, values, unit):
    first = numbers_in(names)[0]
    np.testing.assert_array_equal(first.values, values)
    assert first.unit == unit


def test_a_live_page_has_the_table_and_nothing_of_filtered_runs(work):
    work = after(work, ShowRun("30C"), FilterBy(("run",)), KeepValues(("20C", "40C"), column="run"))
    sent = parcel(work)
    saved = storage.dumps(sent.document)
    assert b"30C" not in saved
    assert b"Secret" not in saved
    assert b'"notes"' not in saved
    assert b'"notes"' in (whole := storage.dumps(parcel(FilterBy(removed=("run",)).apply(work)).document))
    assert b"Secret" not in whole
    assert "every run" in " ".join(sent.remarks)
    assert rows(sent.document)["40C"].values == rows(work)["40C"].values
    assert "40C" in wire.encode(Player(storage.loads(saved)).view()["around"]["panels"]["Runs"])


def test_a_live_page_keeps_a_value_that_only_another_run_uses():
    files = {
        f"{name}.csv": table.assign(kind=np.resize(["p", name], T.size)).to_csv(index=False)
        for name, table in decays().items()
    }
    work = after(dropped(files | {"short.csv": "t,y,kind\n1,2,p\n"}).document, ChooseGroup("kind"))
    work = after(work, Constrain("fixed", "slope [40C]", 1.0), Constrain("fixed", "slope [gone]", 1.0))
    for run in ("20C", "short"):
        sent = parcel(ShowRun(run).apply(work)).document
        assert (rows(sent)["40C"], len(sent.spec.constraints)) == (rows(work)["40C"], 1)


def test_the_players_table_outlasts_a_failed_run_and_hides_with_the_fit(work):
    def panel(document):
        return wire.encode(Player(document).view()["around"]["panels"]["Runs"])

    assert "±" in panel(ShowRun("9C").apply(work))
    assert "±" not in panel(changed(work, "view.layers.hide_fit", True))


def test_the_next_file_of_the_same_shape_keeps_the_model_and_the_range():
    visitor = Visitor()
    visitor.open_file(Upload("a.csv", FILES["20C.csv"]))
    ranged = Limit("fit", "t", "high", "4").apply(changed(visitor.document, "spec.model", DECAY))
    visitor.go_to(visitor.history.then(after(ranged, LeaveOut(frozenset([0])), Set("view.title", "Of a"))))
    visitor.open_file(Upload("b.csv", FILES["30C.csv"]))
    assert (visitor.document.spec, visitor.document.view.title) == (ranged.spec, "")
    assert study(visitor.document).fit.n == 9
    assert visitor.message.text == "The model and the range of x are kept from a.csv."
    assert dropped(FILES, visitor).document.spec == ranged.spec
    assert dropped(FILES, visitor).message.text == "The model and the range of x are kept from files."
    visitor.open_file(Upload("later.csv", "t,y\n11,3\n12,2\n13,1.5\n"))
    assert (visitor.document.spec.model, visitor.document.spec.options.x_max) == (DECAY, None)
    visitor.open_file(Upload("else.csv", "t,z\n11,3\n12,2\n13,1.5\n"))
    assert visitor.document.spec.model == Line()


def test_the_next_file_keeps_a_dragged_range_and_a_column_of_runs():
    long = pd.concat(table.assign(well=name) for name, table in decays().items()).to_csv(index=False)
    visitor = Visitor()
    visitor.open_file(Upload("a.csv", long))
    work = changed(changed(visitor.document, "spec.model", DECAY), "shaping.runs", Runs("well", "30C"))
    visitor.go_to(visitor.history.then(RangePeaks("t", (0, 4), 0.1).apply(work)))
    visitor.open_file(Upload("b.csv", long))
    assert [row.n for row in rows(visitor.document).values()] == [9] * 3
    assert visitor.message.text == "The model and the range of x are kept from a.csv."


def test_a_doubtful_file_is_read_as_the_others_are_or_raises_one_question():
    doubtful = "x;y\n1;1,200\n2;2,300\n3;3,100\n"
    settled = dropped({"a.csv": doubtful, "b.csv": "x;y\n1;1,25\n2;2,5\n3;3,1\n"}).document
    assert settled.table.columns["y"][0] == 1.2
    dates = "day,y\n01/02/2024,1\n03/04/2024,2\n05/06/2024,4\n05/07/2024,5\n"
    visitor = dropped({"a.csv": dates, "b.csv": dates})
    visitor.carry_out(Answer(next(iter(visitor.unread.question.answers.values()))))
    assert len(rows(visitor.document)) == 2


def test_chosen_sheets_are_runs(tmp_path):
    with pd.ExcelWriter(book := tmp_path / "book.xlsx") as writer:
        for name, table in decays().items():
            table.to_excel(writer, sheet_name=name, index=False)
    visitor = Visitor()
    visitor.open_file(Upload("book.xlsx", book.read_bytes()))
    visitor.carry_out(ChooseSheets(tuple(decays())))
    visitor.go_to(visitor.history.then(changed(visitor.document, "spec.model", DECAY)))
    visitor.carry_out(ChooseSheets(removed=("30C",)))
    assert [round(row.values["k"][0], 1) for row in rows(visitor.document).values()] == [0.2, 0.8]
    visitor.carry_out(ChooseSheets(removed=("20C",)))
    assert (visitor.document.shaping.runs, visitor.document.table.size) == (None, 21)


def test_files_with_no_x_count_their_own_rows():
    work = dropped({"a.csv": "y\n1\n2.1\n3\n", "b.csv": "y\n2\n4.1\n6\n"}).document
    assert work.table.columns[work.spec.x[0]].tolist() == [1, 2, 3] * 2


def wide(count):
    columns = {f"well {k}": k * T + np.sin(7 * T + k) for k in range(count)}
    return Document(Table("wide", {"t": T} | columns, {}), Spec(("t",), "well 0")), tuple(columns)


def test_numbered_columns_are_offered_as_runs_and_keep_a_formula():
    document, names = wide(6)
    assert (like_runs(study(document)), like_runs(study(wide(5)[0]))) == ([*names], [])
    typed = changed(document, "spec.model", Formula(f"{quote('well 0')} = k*t + c"))
    assert rows(Stack(names, as_runs=True).apply(typed))["well 4"].values["k"][0] == pytest.approx(4, abs=0.2)


def test_many_groups_get_a_row_each_and_too_many_become_runs():
    document, names = wide(20)
    groups = Stack(names).apply(document)
    assert readout.coefficients(study(groups).fit).count("<tr>") == 21
    for work in (groups, Stack(names, as_runs=True).apply(document), ShowRun("well 3").apply(groups)):
        row, line = rows(work)["well 7"], stats.linregress(T, document.table.columns["well 7"])
        assert (row.values["slope"][0], row.r_squared) == pytest.approx((line.slope, line.rvalue**2))
    document, names = wide(120)
    runs = Stack(names).apply(document)
    assert sum(bool(row.values) for row in rows(runs).values()) == 120
    long = msgspec.structs.replace(runs, shaping=document.shaping)
    assert ChooseGroup("series").apply(long).shaping.runs.column == "series"
    long = changed(long, "shaping.formulas", ("each = value*2",))
    with pytest.raises(LsvizError, match="at most 500 runs"):
        ChooseGroup("each").apply(long)


def test_long_names_are_shortened_on_the_page_and_a_lone_failure_is_named():
    files = {
        f"2026-03-04 batch of dye {name}": text for name, text in (FILES | {"9C.csv": "t,y\n1,2\n"}).items()
    }
    document = changed(dropped(files).document, "spec.model", DECAY)
    assert document.table.name.startswith("2026-03-04 batch of dye, ")
    (answer,) = kept_answers(Stage(study(document)))
    assert (answer.shown[1][0], answer.full[1][0]) == ("…9C", "2026-03-04 batch of dye 9C")
    assert answer.remarks[0].text.startswith("1 of 4 could not be fitted: …9C. ")
    assert OpenResults().apply(document).table.name.endswith("without 1 failed run")
