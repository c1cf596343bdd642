import json
from pathlib import Path

import pytest

import lsviz
from lsviz.cli import main
from lsviz.errors import LsvizError
from lsviz.tables import read

JAPANESE = Path(__file__).parents[1] / "data" / "faults" / "encoding.csv"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding):
    reading = read(("town,x,y\n" + f"{'Bern' * 25},1,2\n" * 11_000 + "Zürich,3,4\n").encode(encoding))
    assert reading.table["town"].iloc[-1] == "Zürich"
    assert ("encoding cp1252" in reading.summary) == (encoding != "utf-8") == ("encoding" in reading.summary)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_with_or_without_its_mark(encoding):
    reading = read("x\ty\n1\t2\n3\t5\n".encode(encoding))
    assert list(reading.table) == ["x", "y"] and f"encoding {encoding}" in reading.summary


def test_a_guess_is_named_and_can_be_overruled(capsys):
    assert "encoding cp1252 assumed" in lsviz.read_table(JAPANESE).attrs["summary"]
    assert list(lsviz.read_table(JAPANESE, encoding="cp932")) == ["時間(秒)", "温度(℃)"]
    options = ["--encoding", "shift_jis", "--cells", "A1:B4", "--kind", "温度(℃)=number", "--json"]
    main(["fit", str(JAPANESE), *options])
    assert json.loads(capsys.readouterr().out)["n"] == 3


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1252"])
def test_an_encoding_that_the_file_is_not_in(encoding):
    with pytest.raises(LsvizError, match=f"not in the encoding {encoding}: line 1 "):
        lsviz.read_table(JAPANESE, encoding=encoding)


@pytest.mark.parametrize("encoding", ["klingon", "", "zip", "a\0"], ids=repr)
def test_an_encoding_that_does_not_exist(encoding):
    with pytest.raises(LsvizError, match="There is no encoding"):
        lsviz.read_table(JAPANESE, encoding=encoding)
