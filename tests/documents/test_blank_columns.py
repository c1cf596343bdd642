import pytest

from lsviz import LsvizError
from lsviz.documents import storage
from lsviz.documents.commands.cells import Delete, Paste
from lsviz.documents.commands.column_roles import ChooseGroup
from lsviz.documents.commands.naming import NameColumns, StartAfresh
from lsviz.documents.opening import blank
from lsviz.documents.study import study
from lsviz.player.learning import OpenBlank
from lsviz.session.commands import Undo
from lsviz.ui.visits.visitor import Visitor
from tests.documents.strategies import typing
from tests.session.sending import send


def typed(names, *rows):
    """A cell at a time."""
    document = NameColumns(names).apply(blank())
    for row, texts in enumerate(rows):
        for name, text in zip(document.table.columns, texts.split(), strict=True):
            document = typing((row, name, text)).apply(document)
    return storage.loads(storage.dumps(document))


@pytest.mark.parametrize(("one", "other"), [("7A", "7B"), ("M", "F"), ("1", "control"), ("May", "June")])
def test_a_class_types_its_names_and_groups(one, other):
    rows = [f"Ann {x} {k * x} {group}" for x in (1, 2, 4) for group, k in [(one, 2), (other, 3)]]
    document = typed("name, height, span, group", *rows)
    assert (document.spec.x, document.spec.y) == (("height",), "span")
    assert study(document).columns["group"].tolist() == [one, other] * 3
    fit = study(ChooseGroup("group").apply(document)).fit
    assert sorted(fit.values) == pytest.approx([0, 0, 2, 3], abs=1e-9)


@pytest.mark.parametrize(
    ("names", "row", "roles"),
    [
        ("name, class, height, span", "Ann 7A 150 148", ("height", "span")),
        ("height, class", "150 7A", ("class", "height")),
        ("period", "0,91", ("row number", "period")),
        ("t, d", "5s 3m", ("t", "d")),
    ],
)
def test_the_first_numbers_are_fitted(names, row, roles):
    spec = typed(names, row).spec
    assert (*spec.x, spec.y) == roles


def test_a_slip_among_fitted_numbers_is_refused():
    with pytest.raises(LsvizError, match=r"Row 2, y: .* not a number"):
        typed("x, y", "1 2", "2 four")
    with pytest.raises(LsvizError, match="needs a column of numbers"):
        typed("x, y", "one two")
    with pytest.raises(LsvizError, match=r"Row 1, x: .* not a number"):
        Paste(0, ("x", "y"), "height\tspan\n150\t148").apply(blank())


def test_a_column_is_numbers_again_once_its_words_are_mended():
    slipped = typed("x, y, z", "1 2 1,5", "2 3 oops", "3 5 oh")
    mended = typing((1, "z", "2,5")).apply(Delete(frozenset([2])).apply(slipped))
    assert study(storage.loads(storage.dumps(mended))).columns["z"][:2].tolist() == [1.5, 2.5]
    assert typing((0, "y", "2")).apply(typed("x, y", "1 two")).spec == blank().spec


def test_starting_afresh_loses_nothing():
    visitor = send(Visitor(), OpenBlank(), NameColumns("a, b"), typing((0, "a", "1")), StartAfresh())
    assert (list(visitor.document.table.columns), visitor.document.edits.added) == (["x", "y"], 0)
    kept = [storage.loads(entry["text"]).edits.added for entry in visitor.to_keep(0)["entries"]]
    assert kept == [1, 0]
    assert send(visitor, Undo()).document.edits.added == 1
