"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from lsviz.cli import main
from lsviz.documents import storage
from lsviz.documents.study import study

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(language):
    return [
        pytest.param(block, id=page.stem)
        for page in PAGES
        for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    ]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "lsviz" / "examples", tmp_path / "lsviz" / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(code, checkout, capsys):
    exec(code, {})
    assert capsys.readouterr().out or "assert" in code


@pytest.mark.parametrize("script", [block for block in blocks("sh") if "lsviz fit" in block.values[0]])
def test_command_line_examples_run(script, checkout, capsys):
    for arguments in re.findall(r"lsviz (fit .*)", script):
        main(shlex.split(arguments, comments=True))
        assert " = " in capsys.readouterr().out


@pytest.mark.parametrize("text", blocks("json"))
def test_the_example_file_opens(text):
    assert study(storage.loads(text)).fit.values == pytest.approx([14 / 15, 0.55])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in readme] == []
