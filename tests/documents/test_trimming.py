"""A trimmed document shows what the original showed, and holds nothing else."""

import os
import re
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from lsviz import limits
from lsviz.charts.board import board
from lsviz.charts.pictures.results import box_lines
from lsviz.documents import sharing, storage
from lsviz.documents.commands.cells import Restore
from lsviz.documents.commands.scenes import at_scene
from lsviz.documents.document import Document, Scene, View, changed
from lsviz.documents.edits import Cell, Edits
from lsviz.documents.figure_settings import AxisLimits, FigureSettings, Renaming
from lsviz.documents.holdout import unseen_miss
from lsviz.documents.opening import blank
from lsviz.documents.outlook import Outlook, Zoomed
from lsviz.documents.parcel import Entry, parcel
from lsviz.documents.point_names import usual_label
from lsviz.documents.shaping import Filter, HoldBack, Shaping
from lsviz.documents.study import study
from lsviz.documents.table import Table, positions
from lsviz.documents.teaching.layers import Guess, Landscape, Layers
from lsviz.documents.trimming.trim import trim
from lsviz.errors import LsvizError
from lsviz.examples import EXAMPLES, example
from lsviz.lessons import LESSONS
from lsviz.session.session import Session
from lsviz.spec import (
    Constraint,
    Formula,
    Line,
    Numbering,
    Options,
    Polynomial,
    Spec,
    Term,
    Terms,
    Uncertainty,
)

SEEDS = range(int(os.environ.get("LSVIZ_SEEDS", 24)))
SIZE = 48
MARK = 0.000777123  # Every number that must stay behind ends in these digits.
OURS = Filter("SECRETcustomer", ("SECRETacme",))


def sales(rng, name="sales.csv"):
    """Acme's rows may go. All that is named SECRET, or ends in the mark, may not."""
    ours = rng.permutation(SIZE) < 30

    def numbers(values):
        return np.round(values, 2) + MARK * ~ours

    price, width = rng.uniform(1, 9, (2, SIZE))
    columns = {
        "SECRETcontact": np.array([f"SECRETperson{row}" for row in range(SIZE)], object),
        "SECRETcustomer": np.where(ours, "SECRETacme", "SECRETrival").astype(object),
        "day": np.datetime64("2019-03-01") + np.sort(rng.integers(0, 900, SIZE)).astype("timedelta64[D]"),
        "price": numbers(price),
        "width": numbers(width),
        "sold": numbers(9 + 2 * price + 0.3 * price**2 + width + rng.normal(size=SIZE)),
        "error": numbers(rng.uniform(0.5, 1, SIZE)),
        "region": np.where(ours, *(rng.choice(["north", other], SIZE) for other in ("south", "SECRETeast"))),
        "SECRETmargin": np.round(rng.uniform(0, 1, SIZE), 2) + MARK,
    }
    columns["region"] = columns["region"].astype(object)
    return Table(name, columns, {"price": "€", "SECRETmargin": "SECRETunit"}, "Skipped the line SECRETtitle.")


def random_fit(pick, table, test):
    x = pick.choice([("price",), ("price",), ("day",), ("area",), ("price", "width"), ("region",), ("n",)])
    models = [Line(), Polynomial(2), Formula("y = a + b x"), Terms((Term("1"), Term("width")))]
    model = Line() if x == ("region",) else pick.choice(models)
    sigmas = [None, None, Uncertainty("column", "error"), Uncertainty("percent", "SECRETmargin")]
    y = pick.choice(["sold", "sold", "takings"])
    spec = Spec(
        (*x, "SECRETmargin") if isinstance(model, Formula) else x,
        y,
        model,
        Options(sigma=pick.choice(sigmas + [Uncertainty("column", "± takings")] * (y == "takings"))),
        (Constraint("slope [SECRETeast]", 2.0), *[Constraint("intercept", 9.0)] * (pick.random() < 0.3)),
        ("twice = 2*slope", "gone = 2*SECRETmargin"),
        pick.choice([None, "region"]) if x != ("region",) else None,
        numbering=Numbering("n"),
    )
    others = [Filter("SECRETmargin", low=0.1 + MARK), Filter("price", high=8), Filter("SECRETcontact")]
    shaping = Shaping(
        ("SECRETnet = sold*SECRETmargin", "side = 2*width", "area = side*price", "takings = sold*2"),
        (("sold", Uncertainty("column", "error")), ("SECRETmargin", Uncertainty("constant"))),
        (OURS, *pick.sample(others, pick.randrange(3))),
        pick.choice([None, None, HoldBack("random"), HoldBack("last")]),
        pick.choice([None, test]),
    )
    ours = np.flatnonzero(OURS.passes(table.columns, 15)).tolist()
    theirs = sorted(set(range(SIZE)) - set(ours))
    cells = [
        Cell(pick.choice(ours), "sold", 30.5),
        Cell(pick.choice(ours), "price", pick.choice([0.5, 12.0])),
        Cell(pick.choice(ours), "day", 1.5e12),
        Cell(pick.choice(ours), "SECRETcontact", "SECRETtyped"),
        Cell(pick.choice(ours), "SECRETcustomer", "SECRETrival"),
        Cell(theirs[0], "region", "SECRETwest"),
        Cell(pick.choice(theirs), "sold", 5 + MARK),
    ]
    added = [Cell(SIZE, "price", 3.0), Cell(SIZE, "sold", 20.0), Cell(SIZE + 1, "sold", 4 + MARK)]
    added += [Cell(SIZE, "error", 1.0), Cell(SIZE + 1, "SECRETcustomer", "SECRETrival")]
    edits = Edits(deleted=frozenset(pick.sample(range(SIZE), 2)), left_out=frozenset(pick.sample(ours, 1)))
    edits = edits.with_cells(table, pick.sample(cells, pick.randrange(6)) + added * pick.randrange(2))
    document = Document(table, spec, pick.choice([Edits(), edits, edits]), shaping)
    return document if study(document).fit else random_fit(pick, table, test)


def random_view(pick, table, test):
    document = random_fit(pick, table, test)
    spec, theirs = document.spec, int(np.flatnonzero(~OURS.passes(table.columns, 15))[0])
    old = ("SECRETmargin",), "sold", Line()
    names = (("slope", "gain (1/€)"), ("SECRETmargin", "SECRETname"))
    figure = FigureSettings(
        axes=(AxisLimits("SECRETmargin", MARK), AxisLimits("sold", 0)),
        listed=("slope", "SECRETmargin"),
        unlisted=("SECRETnet",),
        renaming=pick.choice([Renaming(*old, names), Renaming(spec.x, spec.y, spec.model, names)]),
        labels=((theirs, "SECRETlabel"),),
        label_by=pick.choice([None, "SECRETcontact"]),
    )
    layers = Layers(
        squares=pick.random() < 0.3,
        guess=pick.random() < 0.3,
        guessed=Guess(*old, (("slope", MARK),)),
        landscape=Landscape(across="slope [SECRETeast]"),
    )
    zoom = (Zoomed("column/SECRETmargin/linear", 0, MARK), Zoomed("column/sold/linear", 0, 90))
    return replace(
        document,
        view=View(layers=layers, figure=figure, probe=pick.choice([None, 4.0])),
        pins=(random_fit(pick, table, test).pinned("pin"),) * pick.randrange(2),
        before=pick.choice([None, None, random_fit(pick, table, test).pinned("before")]),
        questions=(("SECRETmargin", "SECRETquestion"),),
        outlook=Outlook((*zoom, Zoomed("landscape/slope [SECRETeast]/linear", 0, 1))),
    )


def random_work(seed):
    pick, rng = Random(seed), np.random.default_rng(seed)
    tables, test = [sales(rng), sales(rng, "later.csv")], sales(rng, "test.csv")
    scenes = (Scene(f"Scene {k}", "", random_view(pick, pick.choice(tables), test)) for k in range(seed % 3))
    return replace(
        random_view(pick, tables[0], test),
        scenes=tuple(scenes),
        set_aside=(Document(sales(rng, "SECRETfile"), Spec()),),
        shelved=(Formula("y = a*SECRETmargin"),),
    )


def seen(document):
    """All that the board shows, but for what only names the columns and groups that stay behind."""
    session = Session(document)
    session.view()
    stage, shown = session.stage, session.stage.study
    drawn = board(stage)
    panels = [panel for chart in drawn.charts for panel in getattr(chart, "panels", ())]
    regions = {name: re.sub("<p>Kept, but not used.*?</p>", "", html) for name, html in drawn.regions.items()}
    return {
        "regions": regions,
        "axes": [(axis.title, axis.range, axis.kind) for panel in panels for axis in (panel.x, panel.y)],
        "marks": [(m.role, m.colour, m.text, m.x.tobytes(), m.y.tobytes()) for p in panels for m in p.marks],
        "points": [
            (p.x[p.shown].tobytes(), p.y[p.shown].tobytes(), p.used.tolist(), p.altered)
            for p in (panel.points for panel in panels)
            if p
        ],
        "box": box_lines(shown),
        "test": shown.fit and (miss := unseen_miss(shown)) and (miss.test, miss.n, miss.skipped),
        "pins": {name: fit.values.tolist() for name, fit in stage.pinned.items()},
    }


def notes(document):
    fit = study(document).fit
    return {note.code: (note.text, list(note.rows)) for note in fit.notes} if fit else {}


def views(document):
    return [document, *(scene.document for scene in document.scenes)]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_view_is_as_it_was_and_no_secret_is_left(seed):
    work = random_work(seed)
    data = storage.to_file(trim(work).document)
    assert not re.findall(rb".{0,40}(?:SECRET|77712).{0,20}", data)
    for before, after in zip(views(work), views(storage.loads(data)), strict=True):
        assert seen(after) == seen(before)
        assert seen(Restore().apply(after)) == seen(Restore().apply(before))
        # That note is a test of every spare column of text, so it depends on which are there.
        own, former = notes(after), notes(before)
        assert own == former or own.get("unused-column") != former.get("unused-column")


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_look_the_same(name):
    assert seen(trim(example(name)).document) == seen(example(name))


@pytest.mark.parametrize("number", range(len(LESSONS)))
def test_the_lessons_keep_their_layers(number):
    lesson = LESSONS[number].opening()
    for before, after in zip(views(lesson), views(trim(lesson).document), strict=True):
        assert after.view.layers == before.view.layers


def acme(x="price", **fields):
    return Document(
        sales(np.random.default_rng(0)), Spec((x,), "sold"), shaping=Shaping(filters=(OURS,)), **fields
    )


def test_a_chosen_value_that_was_filtered_out_stays_behind():
    for region, sent in (("north", 2), ("SECRETeast", 0)):
        asked = acme(questions=(("slid region", region), ("when region", region)))
        assert len(parcel(changed(asked, "spec.x", ("price", "region"))).document.questions) == sent


def test_the_sender_is_told_what_goes_and_what_stays():
    sent = parcel(acme())
    staying = ("SECRETcontact", "SECRETcustomer", "day", "width", "error", "region", "SECRETmargin")
    rows = "18 rows that you filtered out"
    assert sent.entries == (Entry("sales.csv, 30 rows", ("price", "sold"), (rows, *staying)),)
    assert sent.remarks == ("In the page, no note or hover label can mention a column that stays.",)
    assert list(sent.document.table.columns) == ["price", "sold", "(filter)"]
    assert np.isfinite(sent.document.table.columns["sold"]).sum() == 30
    whole = parcel(acme(), everything=True)
    assert whole.document.table.about and whole.entries[0][::2] == ("sales.csv, 48 rows", ())
    assert whole.remarks == ("Rows that you filtered out go in too.",)


def test_a_test_file_is_listed_and_trimmed_like_the_data():
    sent = parcel(changed(acme(), "shaping.test_table", sales(np.random.default_rng(1), "test.csv")))
    assert [entry[:2] for entry in sent.entries][1:] == [("test.csv, 30 rows", ("price", "sold"))]


def test_altered_points_stay_marked_and_the_sender_knows_that_their_old_values_go():
    first, second, third = np.flatnonzero(OURS.passes(acme().table.columns, 15))[:3].tolist()
    cells = (Cell(first, "sold", 1.0), Cell(second, "SECRETcontact", "SECRETtyped"))
    sent = parcel(acme(edits=Edits(cells, deleted=frozenset([third]))))
    assert study(sent.document).alterations == "2 edited, 1 deleted"
    assert sent.remarks[0].startswith("Also in the file: the old values of 2 edited rows and 1 deleted row")


def test_a_date_of_a_filtered_row_goes_only_if_the_equation_counts_from_it():
    whole = changed(acme("day"), "shaping.filters", ())
    days = positions(whole.table.columns["day"])
    late, early = (
        parcel(changed(whole, "shaping.filters", (Filter("day", **end),)))
        for end in ({"low": days[30]}, {"high": days[-2]})
    )
    assert late.remarks[0].startswith("day keeps 1 date from filtered rows") and len(early.remarks) == 1


def test_a_labelled_point_takes_its_own_name_and_no_other():
    row = int(np.flatnonzero(OURS.passes(acme().table.columns, 15))[0])
    sent = parcel(changed(acme(), "view.figure.labels", ((row, ""),))).document
    assert sent.view.figure.labels == ((row, usual_label(study(acme()), row)),)
    assert re.findall(rb"SECRET\w*", storage.dumps(sent)) == [b"SECRETperson%d" % row]


@pytest.mark.parametrize("everything", [False, True])
def test_a_page_opens_on_its_first_scene_and_a_view_that_is_no_scene_stays(everything):
    hidden = changed(example("Stopping distance"), "view.layers.hide_fit", True)
    work = replace(acme(), scenes=(Scene("Guess", "", hidden),), questions=(("x", "SECRET"),))
    sent = parcel(work, everything)
    assert sent.document.scene == 0 and sent.hides_a_fit and b"SECRET" not in storage.dumps(sent.document)
    assert "is not a scene, so it stays here" in sent.remarks[1]
    assert parcel(at_scene(work, 0), everything).remarks == ("The page holds 1 scene, and opens on “Guess”.",)
    assert not parcel(acme()).hides_a_fit


@pytest.mark.parametrize(
    "path, value",
    [
        ("spec.model", Formula("y = a*(")),
        ("shaping.formulas", ("a = b",)),
        ("shaping.filters", (Filter("?"),)),
    ],
)
def test_a_fault_that_hides_what_is_used_is_named(path, value):
    work = replace(acme(), scenes=(Scene("Second", "", changed(acme(), path, value)),))
    with pytest.raises(LsvizError, match="cannot tell which data “Second” uses"):
        parcel(work)
    assert parcel(work, everything=True).document.scenes == work.scenes


def test_a_blank_start_goes_without_its_deleted_points():
    start = changed(blank(), "spec.constraints", (Constraint("intercept", 0.0),))
    assert parcel(start).document.spec == start.spec
    cells = [Cell(row, name, value) for row, value in enumerate([1.0, 2.5, MARK]) for name in "xy"]
    work = replace(start, edits=Edits(deleted=frozenset([2])).with_cells(start.table, cells))
    data = storage.dumps(parcel(work).document)
    assert b"777" not in data and seen(storage.loads(data)) == seen(work)


def test_numbers_with_a_slip_in_a_filtered_row_are_still_numbers():
    table = acme().table
    ours = OURS.passes(table.columns, 15) & (np.arange(SIZE) < 15)
    typed = np.array([*map(str, table.columns["price"][:-1]), "SECRETslip"], object)
    work = Document(
        Table("slips", table.columns | {"price": typed, "ours": ours * 1.0}, {}),
        Spec(("twice",), "sold"),
        shaping=Shaping(("twice = 2*price",), filters=(Filter("ours", low=1),)),
    )
    data = storage.dumps(parcel(work).document)
    assert b"SECRET" not in data and study(work).fit and seen(storage.loads(data)) == seen(work)


def test_too_many_cells_are_refused_with_the_cure(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_CELLS", 3 * SIZE)
    assert parcel(acme())
    with pytest.raises(LsvizError, match="Send only what the charts use"):
        parcel(acme(), everything=True)
    with pytest.raises(LsvizError, match=r"counting rows that are filtered out.*fewer rows"):
        parcel(changed(acme(), "spec.group", "region"))


def test_the_report_is_not_trimmed_and_share_says_what_it_names():
    assert "The report names each point's SECRETcontact and your filters." in sharing.exported(study(acme()))
    assert not sharing.exported(study(example("Stopping distance")))
