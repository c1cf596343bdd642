"""A command changes what it names in the document as it is then, and nothing else."""

import numpy as np
import pytest

from lsviz.documents import sharing, storage
from lsviz.documents.commands.cells import Delete, Paste
from lsviz.documents.commands.column_roles import ChooseGroup, ChooseX, ChooseY
from lsviz.documents.commands.filtering import FilterBy, KeepValues, Limit
from lsviz.documents.commands.naming import NameColumns
from lsviz.documents.commands.pins import AddPin, UsePin
from lsviz.documents.commands.remodelling import Adjust, Amend, ChooseTerms, Constrain, Derive, Remodel
from lsviz.documents.commands.reshaping import Define, SetUncertainty
from lsviz.documents.commands.scenes import KeepScene, Step
from lsviz.documents.commands.settings import Ask, Set
from lsviz.documents.document import changed
from lsviz.documents.opening import blank, following
from lsviz.documents.study import study
from lsviz.errors import LsvizError
from lsviz.examples import example
from lsviz.spec import Constraint, Curve, Formula, Fourier, Line, Polynomial, Terms
from tests.documents.strategies import typing

CARS, PENGUINS = example("Stopping distance"), example("Penguins")
FAST = (FilterBy(("speed",)), Limit("filter", "speed", "low", "24"))  # Rows 45 to 49.


def after(*commands, start=CARS):
    for command in commands:
        start = command.apply(start)
    return start


@pytest.mark.parametrize(
    ("commands", "read"),
    [
        ([Constrain("fixed", "slope", "90,5")], lambda d: d.spec.constraints[0].fixed),
        ([FilterBy(("speed",)), Limit("filter", "speed", "low", "90,5")], lambda d: d.shaping.filters[0].low),
        ([Limit("fit", "speed", "high", " 90,50 ")], lambda d: d.spec.options.x_max),
        ([Set("spec.options.ridge", "9,05e1")], lambda d: d.spec.options.ridge),
        ([Set("view.layers.sampling.noise", "90,5")], lambda d: d.view.layers.sampling.noise),
        ([Remodel(Fourier()), Adjust("Fourier", "period", "90,5")], lambda d: d.spec.model.period),
        (
            [
                SetUncertainty("sigma", "y", "kind", value="constant"),
                SetUncertainty("sigma", "y", "amount", value="90,5"),
            ],
            lambda d: d.spec.options.sigma.amount,
        ),
    ],
)
def test_every_number_box_reads_as_the_table_does(commands, read):
    assert read(after(*commands)) == after(typing((0, "speed", "90,5"))).edits.cells[0].value == 90.5


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (Constrain("fixed", "slope", "1,234"), "^The comma in 1,234 could mark"),
        (Set("spec.options.ridge", "lots"), '^"lots" is not a number'),
        (Set("spec.options.ridge", "-1"), "of 0 or more"),
        (Set("view.layers.sampling.size", "2,5"), "a whole number from 2"),
        (ChooseY("mass"), "no column called “mass”"),
    ],
)
def test_a_refusal_names_its_cause(command, words):
    with pytest.raises(LsvizError, match=words):
        command.apply(CARS)


def test_choices_in_a_row_all_hold():
    bounded = after(Constrain("low", "slope", "1"), Constrain("high", "slope", "3"))
    assert bounded.spec.constraints == (Constraint("slope", low=1, high=3),)
    roles = after(
        ChooseY("bill length"),
        ChooseX(("bill depth",)),
        Remodel(Polynomial()),
        ChooseGroup("sex"),
        start=PENGUINS,
    )
    assert (roles.spec.y, roles.spec.inputs) == ("bill length", ("flipper", "bill depth", "sex"))
    assert roles.spec.model == Polynomial()
    terms = after(Remodel(Terms()), ChooseTerms(("x²",)), ChooseTerms(("√x",)), ChooseTerms(removed=("1",)))
    assert [term.basis for term in terms.spec.model.terms] == ["x", "x²", "√x"]


def test_a_cure_keeps_what_was_set_since_it_was_offered():
    cure = Amend.between(CARS.spec, changed(CARS.spec, "model", Polynomial()), CARS.spec)
    cured = after(
        Set("spec.options.loss", "huber"), Constrain("fixed", "intercept", "0"), Derive("h = 2*slope"), cure
    )
    assert (cured.spec.model, cured.spec.options.loss) == (Polynomial(), "huber")
    assert study(cured).fit.values[0] == 0 and study(cured).resting == ("h = 2*slope",)


def test_settings_rest_under_another_model_and_wake_under_their_own():
    line = after(Constrain("fixed", "slope", "4"), Derive("twice = 2*slope"))
    curved = after(Remodel(Curve("power")), start=line)
    assert study(curved).fit.values == pytest.approx(study(after(Remodel(Curve("power")))).fit.values)
    assert after(Remodel(Line()), start=curved).spec == line.spec


def test_each_kind_of_model_and_the_questions_come_back_from_a_file():
    typed = Formula("y = a*x^b")
    left = storage.loads(storage.dumps(after(Remodel(typed), Remodel(Line()), Ask("at speed", "30\n40"))))
    assert Remodel(Formula("y = a + b*x"), recall=True).apply(left).spec.model == typed
    assert dict(left.questions) == {"at speed": "30\n40"}


def test_a_pinned_model_is_used_on_todays_data():
    pinned = after(
        Remodel(Polynomial()),
        AddPin(),
        AddPin(),
        Remodel(Line()),
        typing((50, "speed", "30"), (50, "distance", "150")),
    )
    (pin,) = pinned.pins
    x, y = (
        np.append(column, more) for column, more in zip(CARS.table.columns.values(), (30, 150), strict=True)
    )
    assert study(UsePin(pin.name).apply(pinned)).fit.values == pytest.approx(np.polyfit(x, y, 2)[::-1])


@pytest.mark.parametrize("late", [ChooseX(("bill length",)), ChooseGroup("bill length")], ids=["x", "group"])
def test_a_column_that_has_just_become_y_is_refused_another_part(late):
    with pytest.raises(LsvizError, match="“bill length” is now y"):
        after(ChooseY("bill length"), late, start=PENGUINS)


def test_a_pinned_model_brings_back_the_column_that_it_needs():
    pinned = after(
        Define(value="v2 = speed^2"), ChooseX(("v2",), alone=True), AddPin(), Define("v2 = speed^2")
    )
    assert study(UsePin(pinned.pins[0].name).apply(pinned)).fit.spec.x == ("v2",)


def test_a_paste_goes_over_the_rows_that_the_table_lists():
    some = after(FilterBy(("speed",)), KeepValues(("4", "25"), column="speed"))
    pasted = Paste(1, ("distance",), "11\n22\n33").apply(some)
    assert [(cell.row, cell.value) for cell in pasted.edits.cells] == [(1, 11), (49, 22), (50, 33)]


def test_a_row_typed_outside_the_filter_stays_in_the_table_and_out_of_the_fit():
    typed = study(after(*FAST, typing((50, "speed", "3"), (50, "distance", "9"), (45, "speed", "5"))))
    assert typed.listed_rows().tolist() == [45, 46, 47, 48, 49, 50]
    assert typed.fit.rows.tolist() == [46, 47, 48, 49]


def test_what_is_shared_is_what_the_sender_is_told():
    talk = after(KeepScene(), Remodel(Formula("y = secret*x")), Remodel(Line()), start=PENGUINS)
    private = following(talk, example("Planets"))
    stepped = after(
        Step(1), Delete(frozenset([0])), start=changed(following(private, CARS), "set_aside", (private,))
    )
    assert b"Planets" in storage.dumps(stepped)
    assert not any(
        word in storage.dumps(sharing.shareable(each))
        for word in (b"Planets", b"secret", b"speed")
        for each in (talk, stepped)
    )
    assert sharing.contents(study(stepped)) == (
        "A link or a file holds all of “Penguins”, with 3 columns not on the chart "
        "(bill length, bill depth and sex), "
        "1 row that you filtered out or deleted and 1 scene. "
        "Your unsaved views stay here: keep one as a scene to send it."
    )
    assert "the whole of “Penguins” (344 rows of species, " in sharing.contents(study(private))


def test_share_owns_up_to_a_label_that_the_picture_no_longer_shows():
    labelled = changed(after(Delete(frozenset([0]))), "view.figure.labels", ((0, "Ann's car"),))
    assert "that you typed for the picture" in sharing.contents(study(labelled))
    assert "picture" not in sharing.contents(study(changed(labelled, "view.figure.labels", ((0, ""),))))


def test_a_formula_changed_twice_before_it_is_drawn_again_is_still_one_column():
    twice = after(
        Define(value="speed^2"), *(Define("speed^2", text, (0, 1)) for text in ("speed^3", "speed^4"))
    )
    assert twice.shaping.formulas == ("speed^4",)
    removal = Define("speed^4", "", (0, 2))
    assert after(Define(value="1/speed"), removal, removal, start=twice).shaping.formulas == ("1/speed",)


def test_a_filter_follows_its_column_to_a_new_name():
    named = after(FilterBy(("x",)), NameColumns("t, d"), start=blank())
    assert [rule.column for rule in named.shaping.filters] == ["t"]
