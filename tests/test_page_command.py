import re
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from lsviz.cli import main
from lsviz.documents import storage
from lsviz.documents.document import changed
from lsviz.errors import LsvizError
from lsviz.examples import FIRST, example
from lsviz.live.work import Work
from lsviz.player.locks import Locks
from lsviz.spec import Polynomial

PENGUINS = Path(__file__).parents[1] / "lsviz" / "examples" / "penguins.csv"


def work_in(path):
    return Work.unpacked(re.search(r'id="lsviz-work">([^<]*)', Path(path).read_text(encoding="utf-8"))[1])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shown.lsviz").write_bytes(storage.to_file(example(FIRST)))
    Path("table.html").write_text("t,d\n1,3\n2,5\n3,6\n")


def test_a_table_is_sent_with_its_model_and_only_its_used_columns(capsys):
    main(["page", str(PENGUINS), "--x", "flipper", "--y", "mass", "--model", "quadratic", "--out", "a.html"])
    work, said = work_in("a.html"), capsys.readouterr().out
    assert list(work.document.table.columns) == ["flipper", "mass"]
    assert (work.document.spec.model, work.locks, work.starter) == (Polynomial(2), Locks(), False)
    assert "Goes in:    flipper, mass\n  Stays here: species, bill length, bill depth, sex\n" in said
    assert "courtesy" not in said


def test_saved_work_is_sent_whole_and_locked_on_request(capsys):
    Path("quiz.lsviz").write_bytes(
        storage.to_file(changed(example("Penguins"), "view.layers.hide_fit", True))
    )
    main(["page", "quiz.lsviz", "--all-data", "--lock-data", "--lock-reveal", "--out", "a.html"])
    work = work_in("a.html")
    assert len(work.document.table.columns) == 6 and work.document.view.layers.hide_fit
    assert work.locks == Locks(True, True) and "courtesy" in capsys.readouterr().out


def test_with_no_file_it_writes_the_starter_page():
    main(["page", "--out", "lsviz.html"])
    assert work_in("lsviz.html").starter


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("table.html --out table.html", "would replace the data"),
        ("shown.lsviz --out shown.lsviz", "would replace the data"),
        ("shown.lsviz --out talk.pdf", "must end in .html"),
        ("shown.lsviz --out nowhere/a.html", "no folder nowhere"),
        ("shown.lsviz --model cubic --out a.html", "holds its own model"),
        ("shown.lsviz --lock-reveal --out a.html", "No fit is hidden"),
        ("table.html --model cubic --out a.html", "at least 4 points"),
        ("missing.csv --out table.html", "could not be opened"),
        ("--lock-data --out a.html", "need a FILE"),
        ("--model cubic --out a.html", "need a FILE"),
        ("shown.lsviz --out table.html", "could not be reached"),
    ],
)
def test_a_mistake_is_named_and_no_file_is_touched(arguments, message, monkeypatch):
    monkeypatch.setattr("lsviz.live.runtime.fetch", Mock(side_effect=LsvizError("PyPI could not be reached")))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(SystemExit, match=message):
        main(["page", *arguments.split()])
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_help_does_not_wait_for_the_engine():
    code = "import sys, lsviz.cli.page_command as page; page.parser(); assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=PENGUINS.parents[2])
