import io
import json
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import lsviz.cli
from lsviz.cli import main

ROOT = Path(__file__).parents[1]
CARS = str(ROOT / "lsviz" / "examples" / "cars.csv")


def fitted(capsys, *arguments):
    main(["fit", *map(str, arguments), "--json"])
    return json.loads(capsys.readouterr().out)


def test_the_default_is_a_line_through_the_first_two_columns(capsys):
    result = fitted(capsys, CARS)
    # R: summary(lm(dist ~ speed, cars))
    assert (result["n"], result["rss"], result["r_squared"]) == pytest.approx((50, 11353.52, 0.6510794))
    assert [(p["name"], round(p["value"], 4), round(p["stderr"], 4)) for p in result["parameters"]] == [
        ("intercept", -17.5791, 6.7584),
        ("slope", 3.9324, 0.4155),
    ]


def test_a_curve_by_group_with_a_parameter_fixed(capsys):
    puromycin = ROOT / "lsviz" / "examples" / "puromycin.csv"
    result = fitted(
        capsys, puromycin, "--model", "rate = V*conc/(K + conc)", "--group", "state", "--fix", "K=0.06412"
    )
    assert result["parameters"][0]["value"] == pytest.approx(212.68, abs=0.01)


def test_an_undefined_statistic_is_null(capsys, tmp_path):
    (tmp_path / "flat.csv").write_text("x,y\n1,7\n2,7\n4,7\n")
    assert fitted(capsys, tmp_path / "flat.csv", "--x", "x", "--y", "y")["r_squared"] is None


def test_an_export_never_replaces_the_data(tmp_path):
    data = tmp_path / "run.csv"
    data.write_text("x,y\n1,2\n2,3\n4,7\n")
    with pytest.raises(SystemExit, match="would replace the data"):
        main(["fit", str(data), "--export", str(data)])
    assert data.read_text() == "x,y\n1,2\n2,3\n4,7\n"


def test_a_saved_file_is_fitted_as_it_was_left(capsys):
    main(["fit", str(ROOT / "tests" / "data" / "saved" / "version-1.lsviz")])
    assert "1 edited, 1 added, 1 deleted, 1 left out" in capsys.readouterr().out


def test_an_ambiguous_file_names_the_option_that_settles_it(capsys):
    path = ROOT / "tests" / "data" / "files" / "ambiguous" / "day_or_month.csv"
    with pytest.raises(SystemExit, match="--day-first"):
        fitted(capsys, path)
    assert fitted(capsys, path, "--day-first")["n"] == 12


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "could not be opened"),
        ([CARS, "--y", "height"], "height"),
        ([CARS, "--model", "y = a*(x"], r"\^"),
    ],
)
def test_a_mistake_is_one_message(arguments, message):
    with pytest.raises(SystemExit, match=message):
        main(["fit", *arguments])


@pytest.mark.parametrize(("system", "mark"), [("win32", b"\xef\xbb\xbf"), ("linux", b"")])
def test_redirected_output_loses_nothing_to_a_code_page(monkeypatch, capsys, tmp_path, system, mark):
    (tmp_path / "run.csv").write_text("t,温度\n1,-3\n2,-5\n3,-8\n", encoding="utf-8")
    main(["fit", str(tmp_path / "run.csv")])
    text = capsys.readouterr().out
    assert "−" in text and "温度" in text

    def redirected(*flags):
        with monkeypatch.context() as patch:
            patch.setattr("lsviz.cli.sys", SimpleNamespace(platform=system, stdout=None, stderr=None))
            stream = lsviz.cli.sys.stdout = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\n")
            patch.setattr(sys, "stdout", stream)
            main(["fit", str(tmp_path / "run.csv"), *flags])
        return stream.detach().getvalue()

    assert redirected().removeprefix(mark).decode() == text.removeprefix("\ufeff")
    assert redirected().startswith(mark)
    assert "温度" in json.loads(redirected("--json").decode("ascii"))["equation"]


def test_ctrl_c_in_a_fit_is_no_traceback(monkeypatch):
    monkeypatch.setattr("lsviz.cli.fit_command.run", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(SystemExit, match="130"):
        main(["fit", CARS])
