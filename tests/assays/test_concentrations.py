"""From a plate's file to its concentrations, against lmfit and the curve's own inverse."""

import io
import json
from functools import cache
from pathlib import Path

import lmfit
import numpy as np
import openpyxl
import pytest
from scipy import optimize, stats

from lsviz.cells.plate import WELLS
from lsviz.charts.pictures.finishing import marker_key
from lsviz.charts.stage import Stage
from lsviz.cli import main
from lsviz.documents import storage
from lsviz.documents.commands.marking import (
    ChooseReference,
    ClearWells,
    LeaveOutWells,
    MarkBlanks,
    MarkLike,
    MarkSamples,
    MarkStandards,
)
from lsviz.documents.commands.remodelling import Remodel
from lsviz.documents.commands.settings import Set
from lsviz.documents.document import changed
from lsviz.documents.opening import next_in_series, set_up_like
from lsviz.documents.parcel import parcel
from lsviz.documents.shaping import Filter
from lsviz.documents.sharing import contents
from lsviz.documents.study import study
from lsviz.errors import LsvizError
from lsviz.export.files import FORMATS
from lsviz.player.player import Player
from lsviz.session.commands import Undo
from lsviz.session.session import Session
from lsviz.spec import Curve, Line, Polynomial
from lsviz.uses.catalogue import kept_answers
from tests.assays.plates import MARKS, SAMPLES, STANDARDS, cells, elisa, grid, logistic, opened
from tests.session.sending import send

READINGS = elisa()
FILE = grid(cells(READINGS))
NET = READINGS - READINGS[6:, 11].mean()
QUICK = Remodel(Polynomial(2))


def table(solved, title="Samples"):
    header, *rows = next(each for each in kept_answers(Stage(solved)) if each.title == title).full
    return [dict(zip((name.split(" (")[0] for name in header), row, strict=True)) for row in rows]


@cache
def five_parameters():
    curve = Remodel(Curve("five-parameter logistic"))
    ours = study(opened(FILE, *MARKS, curve, Set("spec.options.errors", "textbook")))
    theirs = lmfit.Model(logistic).fit(NET[:, :2].ravel(), x=np.repeat(STANDARDS, 2))
    return ours, theirs


def inverse(y, plateau, baseline, knee, hill, asymmetry):
    return knee * (((baseline - plateau) / (y - plateau)) ** (1 / asymmetry) - 1) ** (1 / hill)


def test_the_five_parameter_curve_matches_lmfit_with_a_zero_standard():
    ours, theirs = five_parameters()
    assert ours.fit.n == 16
    for each in ours.fit.coefficients:
        assert each.value == pytest.approx(theirs.params[each.name].value, rel=1e-3)
        assert each.stderr == pytest.approx(theirs.params[each.name].stderr, rel=1e-2)
    half = (theirs.values["plateau"] + theirs.values["baseline"]) / 2
    assert ours.fit.quantities[0].value == pytest.approx(inverse(half, **theirs.values), rel=1e-3)


def test_samples_have_their_dilution_interval_and_cv():
    ours, theirs = five_parameters()
    rows, t = table(ours), stats.t.ppf(0.975, 11)

    def excess(x, mean):
        at = np.array([x])
        reach = t * np.sqrt(
            theirs.eval_uncertainty(x=at, sigma=0.6827)[0] ** 2 / stats.t.ppf(0.84135, 11) ** 2
            + theirs.redchi / 2
        )
        return abs(theirs.eval(x=at)[0] - mean) - reach

    for place in (0, 1, 4, 5, 6, 7):
        wells, row = NET[place, 2:4], rows[place]
        x, singly = inverse(wells.mean(), **theirs.values), inverse(wells, **theirs.values)
        assert row["concentration"] == pytest.approx(10 * x, rel=1e-4)
        assert row["concentration"] == pytest.approx(10 * SAMPLES[place], rel=0.05)
        assert row["CV"] == pytest.approx(100 * singly.std(ddof=1) / singly.mean(), rel=1e-3)
        if place in (0, 1):
            ends = [10 * optimize.brentq(excess, x, far * x, wells.mean()) for far in (0.5, 2)]
            assert [row["low"], row["high"]] == pytest.approx(ends, rel=1e-3)
    assert [(row["concentration"], row["note"]) for row in rows[2:4]] == [
        (None, "above the standards"),
        (None, "below the standards"),
    ]
    assert [row[3] for row in kept_answers(Stage(ours))[0].shown[3:5]] == ["> 10,000", "< 156.2"]
    assert kept_answers(Stage(ours))[0].lead == "8 samples. See the notes on S3 and S4."


def test_each_standard_has_its_recovery():
    ours, theirs = five_parameters()
    *rows, zero = table(ours, "Standards")
    expected = 100 * inverse(NET[:7, :2].mean(axis=1), **theirs.values) / STANDARDS[:7]
    assert [row["recovery"] for row in rows] == pytest.approx(expected, rel=1e-4)
    assert (zero["concentration"], zero["recovery"]) == (0, None)
    straight = study(opened(FILE, *MARKS, Remodel(Line())))
    assert "outside 80–120%" in table(straight, "Standards")[-2]["note"]
    assert "does not give back" in kept_answers(Stage(straight))[0].html


def test_a_bradford_assay_in_rows_with_a_typed_list():
    doses, wells = np.array([0, 125, 250, 500, 750, 1000, 1500]), np.full((8, 12), np.nan)
    wells[:3, :7] = 0.3 + 9e-4 * doses - 2e-7 * doses**2 + np.array([[-0.004], [0], [0.004]])
    wells[3:6, :2] = [0.3 + 9e-4 * x - 2e-7 * x**2 for x in (400, 1200)]
    standards = MarkStandards("A1:C7", "0, 125, 250, 500, 750, 1000, 1500 µg/mL")
    document = opened(grid(cells(wells)), standards, MarkSamples("D1:F12", "liver\n=kidney<b>", "5 20"))
    assert document.spec.model == Polynomial(2)
    solved = study(document)
    assert solved.units["concentration"] == "µg/mL"
    found = {row["sample"]: row["concentration"] for row in table(solved)}
    assert found == pytest.approx({"liver": 2000, "=kidney<b>": 24000}, rel=2e-3)
    assert "=kidney&lt;b&gt;" in kept_answers(Stage(solved))[0].html


def test_results_follow_a_well_that_is_left_out_and_undo():
    session = send(Session(opened(FILE)), *MARKS)
    assert session.document.spec.model == Curve("dose-response") and session.document.view.log_x
    before = table(study(send(session, QUICK).document))
    first = table(study(send(session, LeaveOutWells("A3"), LeaveOutWells("H12")).document))[0]
    assert (first["n"], first["CV"], first["note"]) == (1, None, "A3 left out")
    assert first["mean net signal"] == pytest.approx(READINGS[0, 3] - READINGS[6, 11])
    assert study(send(session, LeaveOutWells("A1")).document).fit.n == 15
    assert table(study(storage.loads(storage.dumps(send(session, *[Undo()] * 3).document)))) == before


def test_an_overflow_is_told_beside_its_sample():
    texts = cells(READINGS)
    texts[2][2:4], texts[0][0] = ["OVRFLW"] * 2, "OVRFLW"
    solved = study(parcel(opened(grid(texts), *MARKS, QUICK)).document)
    assert (table(solved)[2]["concentration"], table(solved)[2]["note"]) == (None, "OVRFLW in C3, C4")
    assert table(solved, "Standards")[0]["note"] == "OVRFLW in A1"


def test_the_results_reach_every_export(tmp_path, capsys):
    solved = study(document := opened(FILE, *MARKS, QUICK))
    expected = table(solved)[0]["concentration"]
    book = openpyxl.load_workbook(io.BytesIO(FORMATS[".xlsx"].make(solved)))
    assert book["Samples"]["F2"].value == pytest.approx(expected)
    assert {"Standards", "Lack of fit"} <= set(book.sheetnames)
    assert book.active.title == "Samples"
    assert "<h2>Samples</h2>" in FORMATS[".html"].make(solved).decode()
    assert "not a standard" in FORMATS[".csv"].make(solved).decode()
    (tmp_path / "plate.lsviz").write_bytes(storage.to_file(document))
    main(["fit", str(tmp_path / "plate.lsviz"), "--json"])
    assert json.loads(capsys.readouterr().out)["answers"]["Samples"]["table"][1][5] == pytest.approx(expected)
    assert "samples' names" in contents(solved)


@pytest.mark.parametrize("filters", [(), (Filter("concentration", high=600),)])
def test_a_live_page_keeps_the_samples_and_no_unmarked_well(filters):
    document = changed(opened(FILE, *MARKS, QUICK, LeaveOutWells("H12")), "shaping.filters", filters)
    sent = parcel(document)
    kept = storage.loads(storage.dumps(sent.document))
    assert table(study(kept)) == table(study(document))
    standards = table(study(document), "Standards")
    assert table(study(kept), "Standards") == standards
    assert standards[0]["note"] == "A1, A2 left out" * bool(filters)
    assert np.isnan(kept.table.columns["signal"].reshape(8, 12)[:, 5]).all()
    assert "concentrations of 8 samples" in " ".join(sent.remarks)
    assert "not marked" in sent.entries[0].staying[0]
    assert "above the standards" in str(Player(kept).view()["around"]["panels"]["Concentrations"])


def marked(*commands):
    return {WELLS[well.row]: (well.name or well.amount) for well in opened(FILE, *commands).plate.wells}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (MarkStandards("D2:A1", "27", "3"), {"D1": 27, "D2": 27, "A2": 1}),
        (MarkStandards("A1:B4", "1e3ng/mL", "1:10", True), {"A1": 1000, "B1": 1000, "B3": 10, "A4": 0}),
        (MarkStandards("A1:D1", "2,5; 1,25; 0,5; 0"), {"A1": 2.5, "B1": 1.25, "D1": 0}),
        (MarkStandards("A1:D1", "8,4,2,1"), {"A1": 8, "D1": 1}),
        (MarkStandards("A1:B2", "5 1"), {"A2": 5, "B1": 1}),
        (MarkStandards("A1:G2", "1 000 pg/mL"), {"A2": 1000, "B1": 500}),
        (MarkStandards("A1:G2", "0,5"), {"A2": 0.5, "B1": 0.25}),
        (MarkStandards("H1:H2", "0"), {"H1": 0, "H2": 0}),
        (MarkStandards("A1:B4", "8", replicates="2 side by side"), {"A2": 8, "B1": 4, "A3": 2}),
        (MarkSamples("A1:B4", "mouse", replicates="2 in a column"), {"B1": "mouse 1", "A4": "mouse 4"}),
    ],
)
def test_wells_are_divided_as_meant(command, expected):
    assert expected.items() <= marked(command).items()


def test_a_sample_that_is_marked_again_keeps_its_name_and_place():
    wells = opened(FILE, *MARKS, MarkSamples("B3:B4", dilution="50x"), ClearWells("C3:H4")).plate.wells
    assert [(well.name, well.amount) for well in wells if well.name] == [("S1", 10)] * 2 + [("S2", 50)] * 2


def test_a_series_may_end_in_its_blank():
    for text in ("1000", "1000 500 250 125 62.5 31.25 15.625"):
        solved = study(opened(FILE, MarkStandards("A1:H2", text, ends_in_blank=True), QUICK))
        assert solved.fit.observed == pytest.approx(READINGS[:7, :2].ravel() - READINGS[7, :2].mean())


@pytest.mark.parametrize("names", ["a\tb\r\nc\t\r\n", "a\ta\tb\tb\nc\tc\t\t\n"])
def test_pasted_names_lie_as_the_plate_does(names):
    wells = marked(MarkSamples("B4:A1", names, replicates="2 side by side"))
    assert wells == {"A1": "a", "A2": "a", "A3": "b", "A4": "b", "B1": "c", "B2": "c"}


def test_pasted_dilutions_run_along_the_rows():
    plate = opened(FILE, MarkSamples("A1:B2", dilution="2\t3 4\t5", replicates="None")).plate
    assert {WELLS[well.row]: well.amount for well in plate.wells} == {"A1": 2, "A2": 3, "B1": 4, "B2": 5}


@pytest.mark.parametrize(
    ("text", "folds"),
    [
        ("1:10,1:100", [10, 100]),
        ("10x,100x", [10, 100]),
        ("2, 4", [2, 4]),
        ("10 100", [10, 100]),
        ("1:1,000", [1000, 1000]),
        ("1:10 000", [10_000, 10_000]),
    ],
)
def test_dilutions_are_neither_joined_nor_split(text, folds):
    plate = opened(FILE, MarkSamples("A1:A2", dilution=text, replicates="None")).plate
    assert [well.amount for well in plate.wells] == folds


@pytest.mark.parametrize("text", ["2,4", "10,100", "2 500"])
def test_what_could_be_one_number_or_two_is_asked_about(text):
    for command in (MarkSamples("A1:A2", dilution=text, replicates="None"), MarkStandards("A1:G2", text)):
        with pytest.raises(LsvizError, match="one number or a list"):
            marked(command)


def test_names_left_in_the_box_never_join_two_samples():
    wells = marked(MARKS[0], MarkSamples("A3:B4", "mouse"), MarkSamples("C3:D4", "mouse"))
    assert [wells[f"{letter}3"] for letter in "ABCD"] == ["mouse 1", "mouse 2", "mouse 3", "mouse 4"]
    with pytest.raises(LsvizError, match="“liver” already"):
        marked(MARKS[0], MarkSamples("A3:B4", "liver, lung"), MarkSamples("C3:D4", "liver, lung"))


def test_the_next_plate_takes_the_marks_only_when_asked_and_never_the_names():
    first = opened(FILE, *MARKS, MarkSamples("A3:H4", "patient"), QUICK)
    second = next_in_series(first, opened(grid(cells(2 * READINGS))))
    assert second.spec.model == Line() and not second.plate.wells
    ours, theirs = table(study(MarkLike(first.plate, first.spec.model).apply(second))), table(study(first))
    assert [row["sample"] for row in ours] == [f"S{number}" for number in range(1, 9)]
    assert ours[0]["concentration"] == pytest.approx(theirs[0]["concentration"])


def test_a_plate_of_the_same_name_does_not_take_the_last_ones_samples():
    first, second = opened(FILE, *MARKS), opened(grid(cells(2 * READINGS)))
    assert not set_up_like(first, second, same_sheet=False, same_rows=False).plate.wells
    assert set_up_like(first, second, same_sheet=True, same_rows=True).plate == first.plate


def test_a_list_of_wells_with_its_own_contents_is_a_table():
    lines = (f"{well},sample,{row / 7:.3f}\n" for row, well in enumerate(WELLS))
    assert study(opened("well,content,signal\n" + "".join(lines))).fit.n == 96


def test_a_second_wavelength_is_subtracted_well_by_well():
    smudges = np.random.default_rng(0).uniform(0, 0.3, (8, 12)).round(3)
    text = f"450\n{grid(cells(READINGS + smudges))}\n570\n{grid(cells(smudges))}"
    sent = parcel(opened(text, ChooseReference("signal 570"), *MARKS, QUICK)).document
    for ours, theirs in zip(table(study(sent)), table(study(opened(FILE, *MARKS, QUICK))), strict=True):
        assert ours == pytest.approx(theirs)


def test_a_plate_with_no_marks_is_not_fitted_against_its_rows(tmp_path, capsys):
    paths = [str(tmp_path / name) for name in ("a.csv", "b.csv")]
    for path in paths:
        Path(path).write_text(FILE)
    for files in (paths[:1], paths):
        with pytest.raises(SystemExit) as stop:
            main(["fit", *files])
        assert "is a plate" in f"{stop.value}{capsys.readouterr().err}"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (MarkBlanks(), "Choose some wells"),
        (MarkStandards("A1:H2"), "Type the highest"),
        (MarkStandards("A1:H2", "3 2 1"), "16 wells cannot be shared evenly among 3"),
        (MarkStandards("A1:H2", "-5"), "none below 0"),
        (MarkStandards("A1:H2", "5", "0.5"), "how many times"),
        (MarkStandards("A1:B2", "1 ng/mL 500 pg/mL"), "more than one unit"),
        (MarkStandards("A6:B6", "1 ng/mL"), "are in pg/mL"),
        (MarkSamples("A6:B8"), "do not divide"),
        (MarkSamples("A9:B10"), "no readings"),
        (MarkSamples("A3:H4", "a, b"), "2 names for 8 samples"),
        (MarkSamples("A3:H4", "a\tb\nc\td\ne\tf"), "3 × 2 names do not lie over 8 × 2"),
    ],
)
def test_bad_marks_are_refused_with_their_cause(command, words):
    with pytest.raises(LsvizError, match=words):
        opened(FILE, MARKS[0], command)


def test_too_few_standards_give_no_concentration():
    assert "two or more standards" in str(study(opened(FILE, MarkStandards("A1:A2", "5"))).problem)
    solved = study(opened(FILE, MarkStandards("A1:B2", "5 1"), MarkSamples("A3:A4"), QUICK))
    assert "too few standards" in kept_answers(Stage(solved))[0].remarks[0].text


def test_a_series_marked_from_the_wrong_end_is_questioned():
    solved = study(opened(FILE, MarkStandards("H1:A2", "1000"), QUICK, MARKS[2]))
    assert "from the other end" in kept_answers(Stage(solved))[0].html


def test_a_sample_outside_the_standards_is_exported_with_its_limit():
    limits = [row["out of range"] for row in table(five_parameters()[0])]
    assert limits == [None, None, "> 10,000", "< 156.2", None, None, None, None]


def test_wells_that_are_not_drawn_get_no_key_to_hollow_points():
    assert marker_key(study(opened(FILE, *MARKS, QUICK))) == []
    assert marker_key(study(opened(FILE, *MARKS, QUICK, LeaveOutWells("A1")))) == [
        "Hollow points were not fitted."
    ]


def test_where_scatter_grows_with_the_signal_no_interval_is_lopsided_without_a_note():
    wells = np.repeat(
        logistic(np.column_stack([STANDARDS, np.geomspace(30, 300, 40).reshape(8, 5)])), 2, axis=1
    )
    noted = 0
    for seed in range(8):
        text = grid(cells(wells * np.random.default_rng(seed).normal(1, 0.02, wells.shape)))
        standards = MarkStandards("A1:H2", "1000", ends_in_blank=True)
        for row in table(study(opened(text, standards, MarkSamples("A3:H12")))):
            noted += "disagree" in row["note"]
            below, above = np.diff([row["low"], row["concentration"], row["high"]])
            assert row["note"] or below < 2 * above
    assert noted < 8


def test_wells_that_disagree_widen_their_interval_and_say_so():
    wells = READINGS.copy()
    wells[0, 2] += 0.12
    row = table(study(opened(grid(cells(wells)), *MARKS, Remodel(Curve("five-parameter logistic")))))[0]
    assert "disagree" in row["note"]
    assert row["low"] < 10 * SAMPLES[0] < row["high"]
